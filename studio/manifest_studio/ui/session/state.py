"""This is the only module that touches Streamlit's session state.

A page keeps what it must remember in a class of its own, which `state_of` fetches. The values of
Streamlit's own widgets are kept apart from that, because Streamlit drops a widget's value after any
run that does not draw the widget.
"""

# ruff: noqa: TID251

from collections.abc import Hashable
from typing import Any, TypeVar

import streamlit as st

_T = TypeVar("_T")


def state_of(kind: type[_T], *scope: Hashable) -> _T:
    """Returns this session's instance of a class, which is made without arguments on first use.

    Each `scope`, such as a project's id, has an instance of its own.
    """
    states, key = _states(), (kind, *scope)
    if key not in states:
        states[key] = kind()
    state: _T = states[key]
    return state


def replace_state(state: object, *scope: Hashable) -> None:
    """Makes `state` the instance that `state_of` returns for its class and scope."""
    _states()[(type(state), *scope)] = state


def widget_value(key: str, default: _T) -> _T:
    """Returns a widget's latest value, or `default` if the widget is not on the page.

    A handler calls this when it runs, because a press can come before the page is redrawn.
    """
    value: _T = st.session_state.get(key, default)
    return value


def set_widget_value(key: str, value: object) -> None:
    """Sets a widget's value. It must be called before the widget is drawn in this run."""
    st.session_state[key] = value


def has_widget(key: str) -> bool:
    """Tells whether Streamlit still holds a value for the widget."""
    return key in st.session_state


def _states() -> dict[tuple[Hashable, ...], Any]:
    states: dict[tuple[Hashable, ...], Any] = st.session_state.setdefault("states", {})
    return states

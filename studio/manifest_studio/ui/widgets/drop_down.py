"""Draws a drop-down list that keeps its choice when the words for that choice change."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeVar

import streamlit as st

from manifest_studio.i18n import translated
from manifest_studio.ui.session.state import set_widget_value, state_of, widget_value

_T = TypeVar("_T")


@dataclass
class _LastDrawn:
    words: list[str] = field(default_factory=list)


def choose(label: str, options: Mapping[_T, str], key: str, start: _T | None = None) -> _T:
    """Returns the chosen option, which is at first `start`, or else the first one."""
    words = keep_choice(options, key, start)
    return st.selectbox(translated(label), list(words), format_func=words.__getitem__, key=key)


def keep_choice(options: Mapping[_T, str], key: str, start: _T | None = None) -> dict[_T, str]:
    """Prepares one of Streamlit's choices for drawing, and returns its options' words.

    A browser knows such a choice only by its words. After a change of language it would show
    the old ones, and the choice would then be lost. Setting the value again sends the new words.
    """
    words = {option: translated(text) for option, text in options.items()}
    chosen, last_drawn = widget_value(key, None), state_of(_LastDrawn, key)
    if chosen not in words:
        set_widget_value(key, next(iter(words)) if start is None else start)
    elif last_drawn.words != list(words.values()):
        set_widget_value(key, chosen)
    last_drawn.words = list(words.values())
    return words

"""Fields that show a decision which is kept elsewhere, and report when it is changed."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal

import streamlit as st

from manifest_studio.draft import digest_of


def widget_key(*identity: object) -> str:
    return f"adding-{digest_of(identity)[:16]}"


def key_showing(key: str, value: object) -> str:
    """The key of a widget that shows `value`, which is a new one if the value changed elsewhere.

    A widget in a closed expander never hears of a new value, and would send its old one back as
    if the officer had chosen it.
    """
    generation = st.session_state.get(f"{key}-generation", 0)
    if st.session_state.get(f"{key}-{generation}", value) != value:
        generation = st.session_state[f"{key}-generation"] = generation + 1
    return f"{key}-{generation}"


def decision_field(
    key: str,
    label: str,
    value: str,
    on_change: Callable[[str], None],
    options: Mapping[str, str] | None = None,
    placeholder: str = "",
    label_visibility: Literal["visible", "collapsed"] = "visible",
) -> None:
    """A list where there are `options`, and otherwise a text. The label is Markdown."""
    key = key_showing(key, value)

    def changed() -> None:
        # A browser may send back the value of a widget that has gone, which is no new choice.
        if (chosen := (st.session_state[key] or "").strip()) != value:
            on_change(chosen)

    if options:
        words = {**options, value: options.get(value, value)}
        st.selectbox(
            label,
            words,
            list(words).index(value),
            format_func=lambda option: words.get(option, option),
            key=key,
            on_change=changed,
            label_visibility=label_visibility,
        )
    else:
        st.text_input(
            label,
            value,
            key=key,
            on_change=changed,
            placeholder=placeholder,
            autocomplete="off",
            label_visibility=label_visibility,
        )


def in_two_columns(fields: Sequence[Callable[[], None]]) -> None:
    """Row by row, so that Tab follows the order in which they are read."""
    for start in range(0, len(fields), 2):
        for column, draw_field in zip(st.columns(2), fields[start : start + 2], strict=False):
            with column:
                draw_field()

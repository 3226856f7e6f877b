"""Fields that show a decision which is kept elsewhere, and report when it is changed."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal

import streamlit as st

from manifest_studio.draft import digest_of


def widget_key(*identity: object) -> str:
    return f"adding-{digest_of(identity)[:16]}"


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
    # Setting it on every run would wipe out what is being typed.
    if st.session_state.get(key) != value:
        st.session_state[key] = value

    def changed() -> None:
        on_change((st.session_state[key] or "").strip())

    if options:
        words = {**options, value: options.get(value, value)}
        st.selectbox(
            label,
            words,
            format_func=lambda option: words.get(option, option),
            key=key,
            on_change=changed,
            label_visibility=label_visibility,
        )
    else:
        st.text_input(
            label,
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

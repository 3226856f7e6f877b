"""A table of text that saves each cell as it is changed.

The editor forgets its edits whenever it is given other rows. So it keeps the rows that it started
with, and starts afresh only when the store holds something that it did not put there.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from manifest_studio.ui.view import View, attempt

Row = dict[str, str]


@dataclass
class _State:
    columns: list[str]
    start: list[Row]
    saved: list[Row]
    generation: int


def draw(
    view: View,
    name: str,
    titles: Mapping[str, str],
    rows: list[Row],
    save: Callable[[list[Row], list[Row]], None],
    fixed: Sequence[str] = (),
    choices: Mapping[str, list[str]] | None = None,
) -> None:
    """`save` gets the rows before and after. With `fixed` columns, no row can come or go."""
    identity = f"grid-{view.project.id}-{name}"
    state: _State | None = st.session_state.get(identity)
    is_drawn = state and f"{identity}-{state.generation}" in st.session_state
    if not (state and is_drawn and state.saved == rows and state.columns == list(titles)):
        generation = state.generation + 1 if state else 0
        state = st.session_state[identity] = _State(list(titles), rows, rows, generation)
    key = f"{identity}-{state.generation}"

    def changed() -> None:
        after = _edited(state.start, st.session_state[key])
        save(state.saved, after)
        state.saved = after

    st.data_editor(
        pd.DataFrame(state.start, columns=list(titles), dtype="string").fillna(""),
        key=key,
        on_change=attempt(changed),
        hide_index=True,
        num_rows="fixed" if fixed or view.is_read_only else "dynamic",
        disabled=view.is_read_only or list(fixed),
        column_config={
            column: st.column_config.SelectboxColumn(title, options=choices[column])
            if choices and column in choices
            else st.column_config.TextColumn(title)
            for column, title in titles.items()
        },
    )


def _edited(start: list[Row], edits: dict[str, Any]) -> list[Row]:
    kept = (
        row | edits["edited_rows"].get(at, {})
        for at, row in enumerate(start)
        if at not in edits["deleted_rows"]
    )
    rows = (
        {name: text.strip() for name, text in row.items() if text and text.strip()}
        for row in (*kept, *edits["added_rows"])
    )
    return list(filter(None, rows))


def with_changes(present: list[Row], before: list[Row], after: list[Row]) -> list[Row]:
    """`after`, with the rows that a colleague has added or changed meanwhile."""
    theirs = [row for row in present if row not in before and row not in after]
    return [row for row in after if row in present or row not in before] + theirs

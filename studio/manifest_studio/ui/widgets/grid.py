"""Draws a table of text. A cell is sent when its writer leaves it, with what it held before."""

import csv
import io
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import streamlit as st

from manifest_server.common.words import fold, quoted
from manifest_studio.design.draft import digest_of, free_key
from manifest_studio.design.edits import EditRefused
from manifest_studio.i18n import tr
from manifest_studio.ui.session import commands
from manifest_studio.ui.session.state import state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import components

GridRow = dict[str, str]

_ROWS_AT_ONCE = 40


@dataclass
class _Table:
    """Gives each row a key that lasts while it is edited, so that the cursor stays in it."""

    rows: dict[str, GridRow] = field(default_factory=dict)
    blank: str = ""
    """This is the key of the empty last row."""
    known: dict[tuple[str, str], str] = field(default_factory=dict)
    """This holds what the person last wrote in each cell, or was told that it holds."""

    def follow(self, rows: list[GridRow], first_column: str) -> None:
        """Takes the rows as they now are. A row with the same first cell keeps its key."""
        earlier: dict[str | None, list[str]] = {}
        for key, row in self.rows.items():
            earlier.setdefault(row.get(first_column), []).append(key)
        taken, self.rows = {*self.rows, self.blank}, {}
        for row in rows:
            keys = earlier.get(row.get(first_column))
            key = keys.pop(0) if keys else free_key(digest_of(row)[:12], taken)
            self.rows[key] = row
            taken.add(key)
        if not self.blank or self.blank in self.rows:
            self.blank = free_key("new", taken)

    def with_block(
        self, key: str, columns: list[str], block: list[list[str]]
    ) -> dict[str, GridRow]:
        """Returns the rows with `block` written into `columns`, from the row `key` downwards."""
        if key not in self.rows and key != self.blank:
            raise EditRefused(tr("That row has been changed or removed meanwhile."))
        rows = dict(self.rows)
        below = iter(list(rows)[list(rows).index(key) :] if key in rows else [key])
        for cells in block:
            key = next(below, None) or free_key("pasted", rows)
            row = rows.get(key, {}) | dict(zip(columns, map(str.strip, cells), strict=False))
            rows[key] = {column: text for column, text in row.items() if text}
        return {key: row for key, row in rows.items() if row}

    def require_seen(self, key: str, column: str, base: str) -> None:
        """Refuses, once, to write over a value that the person has not seen."""
        present = self.rows.get(key, {}).get(column, "")
        if present not in (base, self.known.get((key, column))):
            self.known[key, column] = present
            raise EditRefused(
                tr("A colleague wrote {text} here. Save again to replace it.", text=quoted(present))
            )


def draw(
    view: View,
    name: str,
    titles: Mapping[str, str],
    rows: list[GridRow],
    save: Callable[[list[GridRow], list[GridRow]], None],
    fixed: Sequence[str] = (),
    choices: Mapping[str, list[str]] | None = None,
) -> None:
    """Draws the grid. `save` gets the rows before and after.

    With `fixed` columns, no row comes or goes.
    """
    control, columns = f"grid-{digest_of([view.project.id, name])[:16]}", list(titles)
    table = state_of(_Table, control)
    table.follow(rows, columns[0])

    def keep(after: dict[str, GridRow]) -> None:
        if fixed:
            after = {key: after[key] for key in table.rows}
        save(list(table.rows.values()), list(after.values()))
        table.rows = after

    def enter(command: commands.Command) -> None:
        key, column = command["target"]["cell"]
        table.require_seen(key, column, command["base"])
        keep(table.with_block(key, [column], [[command["value"]]]))
        table.known[key, column] = command["value"].strip()

    def paste(key: str, column: str, text: str) -> None:
        block = list(csv.reader(io.StringIO(text, newline=""), csv.excel_tab))
        keep(table.with_block(key, columns[columns.index(column) :], block))

    def remove(key: str) -> None:
        keep({row_key: row for row_key, row in table.rows.items() if row_key != key})

    commands.offer(control, enter)
    commands.offer(f"{control}-paste", lambda command: paste(*command["value"]))
    commands.offer(f"{control}-remove", lambda command: remove(command["value"]))
    can_grow = not (fixed or view.is_read_only)
    components.part(
        "grid",
        control,
        columns=list(titles.items()),
        rows=[*_rows_in_view(table.rows, control), *([(table.blank, {})] if can_grow else [])],
        fixed=columns if view.is_read_only else fixed,
        choices=choices or {},
        canGrow=can_grow,
    )


def _rows_in_view(rows: dict[str, GridRow], control: str) -> list[tuple[str, GridRow]]:
    """Returns the rows to show. A long table gets a search box and pages."""
    matches = list(rows.items())
    if len(matches) <= _ROWS_AT_ONCE:
        return matches
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = fold(st.text_input(tr("Find a row"), key=f"find-{control}", live=True))
        matches = [(key, row) for key, row in matches if wanted in fold(" ".join(row.values()))]
        pages = math.ceil(len(matches) / _ROWS_AT_ONCE)
        page = st.pagination(pages, key=f"page-{control}") if pages > 1 else 1
    return matches[(page - 1) * _ROWS_AT_ONCE : page * _ROWS_AT_ONCE]


def with_changes(
    present: list[GridRow], before: list[GridRow], after: list[GridRow]
) -> list[GridRow]:
    """Returns `after`, with the rows that a colleague has added or changed meanwhile."""
    theirs = [row for row in present if row not in before and row not in after]
    return [row for row in after if row in present or row not in before] + theirs

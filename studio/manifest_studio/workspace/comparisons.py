"""Stores each project's last comparison with a running server."""

from typing import NamedTuple

from manifest_studio.workspace.editing import Editing
from manifest_studio.workspace.stored_texts import json_columns, load_json


class Comparison(NamedTuple):
    address: str
    created_at: float
    design: str
    """This is a digest of what was compared."""
    summary: str
    differences: list[str]
    findings: list[str]


def save(editing: Editing, comparison: Comparison) -> None:
    result = json_columns([comparison.summary, comparison.differences, comparison.findings])
    with editing.acting():
        editing.workspace.database.rows(
            "INSERT OR REPLACE INTO comparisons VALUES (?, ?, ?, ?, ?, ?)",
            *(editing.project, comparison.address, comparison.created_at, comparison.design),
            *result,
        )


def last_comparison(editing: Editing) -> Comparison | None:
    query = "SELECT address, at, design, result, result_messages FROM comparisons WHERE project = ?"
    if (row := editing.workspace.database.row(query, editing.project)) is None:
        return None
    address, created_at, design, *result = row
    return Comparison(address, created_at, design, *load_json(*result))

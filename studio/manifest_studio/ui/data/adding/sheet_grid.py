"""The sheet as a grid that can be pointed at, with what is selected and its corrections."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import streamlit as st
from pydantic import TypeAdapter

from manifest_server.errors import ExplainedError
from manifest_studio.ingest.sheet_view import pointing, sentences
from manifest_studio.ingest.sheet_view.answers import Decisions
from manifest_studio.ingest.sheet_view.parts import SheetMap
from manifest_studio.ingest.sheet_view.pointing import Action
from manifest_studio.ingest.sheet_view.rows import Selection
from manifest_studio.ingest.sheet_view.window import COLUMNS, ROWS
from manifest_studio.ui.data.adding.pending import PendingLoad
from manifest_studio.ui.data.adding.proposal import Proposal
from manifest_studio.ui.data.adding.widgets import widget_key

ASSETS = Path(__file__).parents[2] / "assets"

_grid = st.components.v2.component(
    "sheet_grid",
    js=(ASSETS / "sheet.js").read_text(encoding="utf-8"),
    css=(ASSETS / "sheet.css").read_text(encoding="utf-8"),
    isolate_styles=False,
)


@dataclass(frozen=True)
class Position:
    """Where the officer is on a sheet, as the browser reports it."""

    top: int
    left: int
    selection: Selection
    level: str = ""
    """The key of a level that was picked in the legend, which then stands for the selection."""


_POSITIONS = TypeAdapter(Position)


def draw(pending: PendingLoad, sheet_map: SheetMap, proposal: Proposal) -> None:
    _fragment(pending, pending.decisions, sheet_map, proposal)


@st.fragment
def _fragment(
    pending: PendingLoad, seen: Decisions, sheet_map: SheetMap, proposal: Proposal
) -> None:
    """Moving about the sheet redraws only this. A correction redraws the whole page."""
    if pending.decisions is not seen:
        st.rerun()
    sheet = sheet_map.rows.sheet
    key = widget_key(pending.id, sheet.name, pending.card.visit)
    reported = st.session_state.get(key, {}).get("position")
    position = _POSITIONS.validate_python(reported) if reported else _start(sheet_map)
    level = next((level for level in sheet_map.levels if level.key == position.level), None)
    if level and sheet_map.table:
        explanation = sentences.explain_level(level)
        actions = pointing.level_actions(sheet_map.table, level)
    else:
        explanation = sentences.explain(sheet_map, position.selection, proposal.load.batch)
        actions = pointing.actions_for(sheet_map, position.selection)
    data = {
        "name": sheet.tab or sheet.name,
        "key": key,
        "size": {"rows": ROWS, "columns": COLUMNS},
        "window": proposal.window(sheet_map, position.top, position.left),
        "position": asdict(position),
        "sentence": explanation.sentence,
        "detail": explanation.detail,
        "actions": [_as_data(action) for action in actions],
        "lastAction": pending.last_action,
        "refusal": pending.refusal,
    }

    def moved() -> None:
        pending.refusal = ""

    def acted() -> None:
        if asked := st.session_state[key].get("action"):
            _take(pending, actions, asked)

    _grid(key=key, data=data, on_position_change=moved, on_action_change=acted)


def _start(sheet_map: SheetMap) -> Position:
    first = sheet_map.first_figure
    top = 1 if first.top < ROWS // 2 else first.top - ROWS // 4
    return Position(top, 0 if first.left < COLUMNS // 2 else first.left - COLUMNS // 4, first)


def _as_data(action: Action) -> dict[str, Any]:
    return {
        "subject": action.subject,
        "label": action.label,
        "current": action.is_current,
        "prompt": action.prompt,
        "text": action.text,
        "options": list(action.options.items()),
    }


def _take(pending: PendingLoad, offered: list[Action], asked: dict[str, str]) -> None:
    if asked["id"] == pending.last_action:
        return
    pending.last_action, pending.refusal = asked["id"], ""
    for action in offered:
        if (action.subject, action.label) == (asked["subject"], asked["label"]):
            try:
                request = action.change(pending.decisions.request, asked["text"])
            except ExplainedError as error:
                pending.refusal = str(error)
            else:
                pending.correct(f"{action.label.rstrip('…')} ({action.subject})", request)
            return

"""Draws the sheet as a grid that can be pointed at, with corrections for the selection."""

from dataclasses import asdict
from typing import Any

from pydantic import TypeAdapter

from manifest_server.common.errors import ExplainedError
from manifest_server.common.messages import join_texts
from manifest_studio.ingest.sheet_view import corrections, sentences
from manifest_studio.ingest.sheet_view.corrections import Correction
from manifest_studio.ingest.sheet_view.parts import SheetMap
from manifest_studio.ingest.sheet_view.window import COLUMNS, ROWS
from manifest_studio.ui.data.adding.pending import PendingLoad, Position
from manifest_studio.ui.data.adding.proposal import Proposal
from manifest_studio.ui.session import commands
from manifest_studio.ui.widgets import components

_POSITIONS = TypeAdapter(Position)


def draw(pending: PendingLoad, sheet_map: SheetMap, proposal: Proposal) -> None:
    sheet, card = sheet_map.rows.sheet, pending.card
    position = card.positions.get(sheet.name) or _start(sheet_map)
    level = next((level for level in sheet_map.levels if level.key == position.level), None)
    if level and sheet_map.table:
        explanation = sentences.explain_level(level)
        actions = corrections.level_corrections(sheet_map.table, level)
    else:
        explanation = sentences.explain(sheet_map, position.selection, proposal.load.batch)
        actions = corrections.corrections_for(sheet_map, position.selection)

    def move(command: commands.Command) -> None:
        card.positions[sheet.name] = _POSITIONS.validate_python(command["value"])
        pending.refusal = ""

    key = pending.key(sheet.name, card.visit)
    # Named for what is selected, because the sheet arrives before its drawing is whole.
    correction = pending.key(key, asdict(position), len(pending.history))
    commands.offer(key, move)
    commands.offer(correction, lambda command: _correct(pending, actions, *command["value"]))
    components.part(
        "sheet",
        key,
        name=sheet.tab or sheet.name,
        size={"rows": ROWS, "columns": COLUMNS},
        window=proposal.window(sheet_map, position.top, position.left),
        position=asdict(position),
        sentence=explanation.sentence,
        detail=explanation.detail,
        actions=[_as_data(action) for action in actions],
        correction=correction,
        refusal=pending.refusal,
    )


def _start(sheet_map: SheetMap) -> Position:
    first = sheet_map.first_figure
    top = 1 if first.top < ROWS // 2 else first.top - ROWS // 4
    return Position(top, 0 if first.left < COLUMNS // 2 else first.left - COLUMNS // 4, first)


def _as_data(action: Correction) -> dict[str, Any]:
    return {
        "id": action.id,
        "subject": action.subject,
        "label": action.button,
        "current": action.is_current,
        "prompt": action.prompt,
        "text": action.text,
        "options": list(action.options.items()),
    }


def _correct(
    pending: PendingLoad, offered: list[Correction], correction_id: str, text: str
) -> None:
    pending.refusal = ""
    action = next(action for action in offered if action.id == correction_id)
    try:
        request = action.change(pending.decisions.request, text)
    except ExplainedError as error:
        pending.refusal = str(error)
    else:
        pending.correct(join_texts("", [action.label, " (", action.subject, ")"]), request)

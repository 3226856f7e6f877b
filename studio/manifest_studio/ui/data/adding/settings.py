"""Draws a table's seldom needed settings behind one button."""

from dataclasses import replace
from functools import partial

import streamlit as st

from manifest_server.common.words import quoted
from manifest_studio.i18n import tr
from manifest_studio.ingest.choices import SETTINGS
from manifest_studio.ingest.containers.sheet import Sheet
from manifest_studio.ingest.pipeline.planned_tables import PlannedTable
from manifest_studio.ui.data.adding.pending import PendingLoad
from manifest_studio.ui.widgets import controls

_SHOWN = [name for name in SETTINGS if name != "use"]


def draw(pending: PendingLoad, table: PlannedTable | None, sheet: Sheet) -> None:
    # Its fields are drawn only while it is open, because each one slows every redraw.
    popover = st.popover(
        tr("Settings"), icon=":material/tune:", key="table-settings", on_change="rerun"
    )
    if not popover.open:
        return
    with popover, st.container(width=660):
        fields = [partial(_setting, pending, table, name) for name in _SHOWN] if table else []
        if sheet.encoding:
            fields.append(partial(_encoding, pending, sheet))
        controls.in_two_columns(fields)


def _setting(pending: PendingLoad, table: PlannedTable, name: str) -> None:
    setting = SETTINGS[name]

    def choose(answer: str) -> None:
        request = pending.decisions.request.choosing(table.key, name, answer)
        pending.correct(tr("the setting {title}", title=quoted(setting.title)), request)

    proposed = {"title": table.plan.title, "series": table.plan.series} if table.plan else {}
    key = pending.key(table.key, "setting", name)
    value = getattr(table.choices, name)
    if setting.options:
        options = [("", tr("Work it out")), *setting.options.items()]
        controls.choice(setting.title, options, value, choose, key=key)
    else:
        controls.line(setting.title, value, choose, key=key, placeholder=proposed.get(name, ""))


def _encoding(pending: PendingLoad, sheet: Sheet) -> None:
    def choose(encoding: str) -> None:
        encodings = {**pending.decisions.encodings, sheet.name: encoding}
        pending.decide(tr("the encoding"), replace(pending.decisions, encodings=encodings))

    key = pending.key(sheet.name, "encoding")
    named = pending.decisions.encodings.get(sheet.name, "")
    label = tr("Encoding of the file, if its letters look wrong")
    controls.line(label, named, choose, key=key, placeholder=sheet.encoding)

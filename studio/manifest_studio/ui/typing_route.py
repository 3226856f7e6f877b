"""What the page tells of a text that is still being typed. Nothing here is stored.

After a save, Streamlit redraws the whole page three times before a finding shows, so the page asks
for the findings first. It also says what a field held when typing began, which Streamlit does not.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from manifest_server.errors import ExplainedError
from manifest_studio.draft import Address
from manifest_studio.edits import fields
from manifest_studio.edits.items import require_item
from manifest_studio.ui.findings_panel import by_item, panel
from manifest_studio.workspace.editing import LONGEST_TEXT, Editing


@dataclass
class OpenForm:
    """What one browser has on its page. Only that browser is told the token."""

    editing: Editing
    item: Address
    token: str
    widgets: dict[str, tuple[Address, Callable[[str], Any]]] = field(default_factory=dict)
    typing_began_with: dict[str, str] = field(default_factory=dict)

    def findings_with(self, widget: str, text: str) -> str:
        address, meant = self.widgets[widget]
        draft = self.editing.draft()
        require_item(draft, fields.holder_of(address))
        draft = fields.write(draft, address, meant(text))
        return panel(draft, by_item(draft), self.item, can_edit=True)


_open_forms: WeakValueDictionary[str, OpenForm] = WeakValueDictionary()


def open_form(editing: Editing, item: Address) -> OpenForm:
    """The browser tab's own, which lives until the tab closes or opens another item."""
    form: OpenForm | None = st.session_state.get("open_form")
    if form is None or (form.editing, form.item) != (editing, item):
        form = st.session_state["open_form"] = OpenForm(editing, item, secrets.token_urlsafe())
        _open_forms[form.token] = form
    return form


async def _typing(request: Request) -> Response:
    form = _open_forms.get(request.headers.get("x-form", ""))
    widget, length = request.headers.get("x-widget", ""), request.headers.get("content-length", "")
    if form is None or widget not in form.widgets:
        return Response(status_code=404)
    if not length.isdigit() or int(length) > LONGEST_TEXT:
        return Response(status_code=413)
    text = (await request.body()).decode(errors="replace")
    if request.path_params["moment"] == "begins":
        form.typing_began_with[widget] = text
        return Response(status_code=204)
    try:
        return HTMLResponse(await run_in_threadpool(form.findings_with, widget, text))
    except ExplainedError:  # the save that follows says why
        return Response(status_code=409)


ROUTE = Route("/typing/{moment}", _typing, methods=["POST"])

"""A page fetches its scripts, findings and news here without a redraw. Nothing is stored."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route

from manifest_server.common.errors import ExplainedError
from manifest_studio.design.draft import Address
from manifest_studio.design.edits import fields
from manifest_studio.design.edits.items import require_item
from manifest_studio.design.edits.notation import Notation
from manifest_studio.i18n import Translator, reader_translator, reading_with, translated
from manifest_studio.ui.session.state import state_of
from manifest_studio.ui.widgets.findings_panel import Panel
from manifest_studio.workspace.editing import LONGEST_TEXT, Editing

_SCRIPTS = {file.name: file for file in (Path(__file__).parents[1] / "assets").glob("*.js")}


@dataclass
class _OpenPage:
    """Says what one browser tab shows."""

    editing: Editing
    item: Address
    translator: Translator

    def findings_with(self, address: Address, notation: Notation, text: str) -> str:
        """Returns the findings that the draft would have with this text in the field."""
        fields.require_in_a_form(address)
        draft = self.editing.draft()
        require_item(draft, fields.holder_of(address))
        draft = fields.write(draft, address, notation.value_of(text))
        return Panel(self.editing.workspace, draft, can_edit=True).beside(self.item)


@dataclass
class _Registration:
    """Keeps a session's open page alive, since the routes hold it only weakly."""

    token: str = field(default_factory=secrets.token_urlsafe)
    page: _OpenPage | None = None


_open_pages: WeakValueDictionary[str, _OpenPage] = WeakValueDictionary()


def token_for(editing: Editing, item: Address) -> str:
    """Returns the token by which a tab's scripts use these routes while its session lasts."""
    registration = state_of(_Registration)
    registration.page = _open_pages[registration.token] = _OpenPage(
        editing, item, reader_translator()
    )
    return registration.token


def _script(request: Request) -> Response:
    if (file := _SCRIPTS.get(request.path_params["name"])) is None:
        return Response(status_code=404)
    return FileResponse(file, media_type="text/javascript", headers={"Cache-Control": "no-cache"})


def _activity(request: Request) -> Response:
    if (page := _open_pages.get(request.headers.get("x-page", ""))) is None:
        return JSONResponse(None)
    return JSONResponse(page.editing.workspace.activity(page.editing.project))


async def _findings(request: Request) -> Response:
    """Returns the findings on a text that is being typed, which a redraw would give much later."""
    if (page := _open_pages.get(request.headers.get("x-page", ""))) is None:
        return Response(status_code=404)
    length = request.headers.get("content-length", "")
    if not length.isdigit() or int(length) > LONGEST_TEXT:
        return Response(status_code=413)
    try:
        typed = await request.json()
        target = typed["target"]
        entry = tuple(target["address"]), Notation(*target["notation"]), str(typed["text"])
    except (ValueError, KeyError, TypeError):
        return Response(status_code=400)
    # The tab's language, which may not be the one that another tab has since put in the cookie.
    with reading_with(page.translator):
        try:
            return JSONResponse({"html": await run_in_threadpool(page.findings_with, *entry)})
        except ExplainedError as error:
            return JSONResponse({"problem": translated(str(error))})


ROUTES = Mount(
    "/page",
    routes=[
        Route("/scripts/{name}", _script),
        Route("/activity", _activity, methods=["POST"]),
        Route("/findings", _findings, methods=["POST"]),
    ],
)

"""A browser sends files to this route, which keeps them for its session."""

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from manifest_server.common.errors import reason_of
from manifest_studio.i18n import tr
from manifest_studio.ui.session.uploads import most_megabytes, uploads_with

PATH = "/upload"


async def _receive(request: Request) -> Response:
    if (uploads := uploads_with(request.headers.get("x-page", ""))) is None:
        return PlainTextResponse(tr("The page was out of date. Choose the file again."), 404)
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or int(length) > most_megabytes() * 10**6:
        limit = tr("A file may have up to {megabytes:,} MB.", megabytes=most_megabytes())
        return PlainTextResponse(limit, 413)
    try:
        return PlainTextResponse(await uploads.receive(request.stream()))
    except ClientDisconnect:
        return Response(status_code=400)
    except OSError as error:
        problem = tr("The studio could not store it: {cause}.", cause=reason_of(error))
        return PlainTextResponse(problem, 507)


ROUTE = Route(PATH, _receive, methods=["PUT"])

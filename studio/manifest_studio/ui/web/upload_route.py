"""A browser sends files to this route, which keeps them for its session."""

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from manifest_studio.ui.session.uploads import most_megabytes, uploads_with

PATH = "/upload"


async def _receive(request: Request) -> Response:
    if (uploads := uploads_with(request.headers.get("x-page", ""))) is None:
        return PlainTextResponse("The page was out of date. Choose the file again.", 404)
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or int(length) > most_megabytes() * 10**6:
        return PlainTextResponse(f"A file may have up to {most_megabytes():,} MB.", 413)
    try:
        return PlainTextResponse(await uploads.receive(request.stream()))
    except ClientDisconnect:
        return Response(status_code=400)
    except OSError as error:
        return PlainTextResponse(f"The studio could not store it: {error.strerror}.", 507)


ROUTE = Route(PATH, _receive, methods=["PUT"])

"""Answers each request in its reader's language, and keeps their choice in a cookie."""

from urllib.parse import urlencode

from starlette.requests import HTTPConnection, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from manifest_studio.i18n import Languages, accepted_languages, reading_with
from manifest_studio.ui.web.guard import LONGEST_COOKIE_SECONDS

COOKIE = "manifest_studio_language"
PATH = "/language"
PARAMETER = "language"


class ReaderLanguage:
    """Sets the language in which the routes and the refusals answer a request."""

    def __init__(self, app: ASGIApp, languages: Languages) -> None:
        self._app = app
        self._languages = languages

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        accepted = accepted_languages(request.headers.get("accept-language", ""))
        with reading_with(self._languages.best_for([request.cookies.get(COOKIE, ""), *accepted])):
            await self._app(scope, receive, send)


def choice_route(languages: Languages) -> Route:
    """Returns the route that remembers a language, and leads back to the page that was open."""

    def remember(request: Request) -> Response:
        query = dict(request.query_params)
        code = query.pop(PARAMETER, "")
        response = RedirectResponse(f"./?{urlencode(query)}".removesuffix("?"), 303)
        if code in languages.translators:
            response.set_cookie(COOKIE, code, max_age=LONGEST_COOKIE_SECONDS, httponly=True)
        return response

    return Route(PATH, remember)

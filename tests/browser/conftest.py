from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import sync_playwright

from manifest_studio.people import Person, Role
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing
from tests.browser.driving import Officer, Studio, chromium_path, launch_chromium
from tests.browser.relay import Relay
from tests.support import skip_unless_in_ci


# For each module, not the session: Playwright keeps an event loop running that async tests need.
@pytest.fixture(scope="module")
def browser():
    if chromium_path() is None:
        skip_unless_in_ci("needs Chromium on PATH, or one named in MANIFEST_STUDIO_CHROMIUM")
    with sync_playwright() as playwright, closing(launch_chromium(playwright)) as browser:
        yield browser


@pytest.fixture(scope="session")
def _running_studio(tmp_path_factory):
    with Studio(tmp_path_factory.mktemp("workspace")) as studio:
        yield studio


@pytest.fixture
def studio(browser, _running_studio):
    """On a workspace that is as good as new. Starting a studio for each test would take minutes."""
    if _running_studio.process.poll() is not None:
        _running_studio.start()
    _running_studio.empty()
    return _running_studio


@pytest.fixture
def locale():
    """The browser's language. A test sets another with `parametrize("locale", ["fr-FR"])`."""
    return "en-US"


@pytest.fixture
def visit(browser, locale):
    """Opens an address in a browser of its own, which may have its own `locale`."""
    with ExitStack() as stack:

        def visit(url=None, **options):
            usual = {"viewport": {"width": 1366, "height": 768}, "locale": locale}
            context = browser.new_context(**usual | options)
            return Officer(stack.enter_context(context), url)

        yield visit


@pytest.fixture
def officer(studio, visit):
    return visit(studio.url)


@pytest.fixture
def relay(studio):
    with Relay(studio.port) as relay:
        yield relay


@pytest.fixture
def lagging(relay, visit):
    """An officer whose replies the relay can hold back."""
    return visit(relay.url)


@pytest.fixture
def colleague(studio):
    """Works on the running studio's project without a browser."""
    with closing(Workspace(studio.folder)) as workspace:
        person = Person("the colleague's browser", "Test colleague", role=Role.PUBLISHER)
        yield Editing(workspace, workspace.projects()[0].id, person)

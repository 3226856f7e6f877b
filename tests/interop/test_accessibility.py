"""axe-core on every page and tab. See scripts/interop."""

from pathlib import Path

import pytest

from tests.browser.conftest import _running_studio, browser, locale, studio, visit  # noqa: F401
from tests.browser.driving import every_view

pytestmark = pytest.mark.interop

AXE = Path(__file__).parent / "node_modules" / "axe-core" / "axe.min.js"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_nothing_serious(studio, visit, scheme):  # noqa: F811
    officer = visit(studio.url, color_scheme=scheme)
    officer.retype("Description", "Finds things, so that findings and changes are drawn too.")
    officer.page.evaluate(AXE.read_text(encoding="utf-8"))
    found = {
        (violation["id"], node["html"][:200], node["failureSummary"][-220:]): view
        for view in every_view(officer)
        for violation in officer.page.evaluate("axe.run({resultTypes: ['violations']})")[
            "violations"
        ]
        for node in violation["nodes"]
        if node["impact"] in ("serious", "critical")
    }
    print(*found.items(), sep="\n")
    assert found == {}

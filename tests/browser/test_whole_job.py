"""From a browser to a server installed somewhere else, and the studio installed somewhere else."""

import shutil
import sys
import zipfile
from contextlib import closing

import pytest
from mcp import Client, StdioServerParameters
from playwright.sync_api import expect

from tests.browser.driving import Studio, beside_the_browser
from tests.support import REPOSITORY, installed_in_new_environment, run

pytestmark = pytest.mark.thorough

WORDING = (
    "Get one series' official figures for an area. Returns each value with its status, unit and "
    "source. Use this once search_series has given the identifier."
)


def test_reword_export_install_and_ask(officer, tmp_path):
    officer.open("get_observations")
    officer.retype("Description", "Gets figures.")
    officer.sees("The description is too short")
    officer.go("Publish")
    expect(officer.button("Download the server")).to_be_disabled()
    officer.click("Go to the field")
    officer.retype("Description", WORDING)
    officer.go("Publish")
    folder = tmp_path / "unpacked"
    with zipfile.ZipFile(officer.download("Download the server").path()) as archive:
        archive.extractall(folder)

    programs = installed_in_new_environment(f"{folder}[test]", tmp_path / "environment")
    absent = (
        "import importlib.util as u; print([*map(u.find_spec, ('streamlit', 'pandas', "
        "'manifest_studio'))])"
    )
    assert run(programs / "python", "-c", absent).strip() == "[None, None, None]"
    assert "3 passed" in run(programs / "python", "-m", "pytest", cwd=folder)

    async def ask():
        server = StdioServerParameters(
            command=str(programs / "manifest-server"),
            args=[str(folder)],
            env={"MANIFEST_SERVER_CACHE": str(tmp_path / "cache")},
        )
        arguments = {"idno": "LF_UNEMP_PCT", "ref_area": "NAT", "start_period": "2025-Q2"}
        async with Client(server) as client:
            return await client.list_tools(), await client.call_tool("get_observations", arguments)

    listing, answer = beside_the_browser(ask())
    assert listing.tools[2].description == WORDING
    (figure,) = answer.structured_content["observations"]
    assert (figure["TIME_PERIOD"], figure["OBS_VALUE"], figure["OBS_STATUS"]) == (
        "2025-Q2",
        6.1,
        "P",
    )


def clean_copy(folder):
    """Copies the source without its compiled catalogues, so that only the build can supply them."""
    left_out = shutil.ignore_patterns("*.mo", "__pycache__", ".venv", ".git", ".*_cache")
    return shutil.copytree(REPOSITORY, folder, ignore=left_out)


@pytest.mark.parametrize("origin", ["wheel", "git", "editable"])
def test_the_studio_runs_installed_and_from_another_folder(origin, visit, tmp_path):
    if origin == "wheel":
        source = clean_copy(tmp_path / "source")
        run(sys.executable, "-m", "uv", "build", "--wheel", "--out-dir", tmp_path, source)
        (requirement,) = tmp_path.glob("*.whl")
    elif origin == "editable":
        requirement = f"--editable={clean_copy(tmp_path / 'source')}"
    elif (REPOSITORY / ".git").exists():
        requirement = f"manifest-studio @ git+{REPOSITORY.as_uri()}"
    else:
        pytest.skip("this copy is not a git checkout")
    pins = ("--constraint", REPOSITORY / "constraints.txt")
    programs = installed_in_new_environment(requirement, tmp_path / "environment", *pins)
    with closing(Studio(tmp_path / "elsewhere", [programs / "manifest-studio"]).start()) as studio:
        officer = visit(studio.url)
        expect(officer.field("Description")).to_be_in_viewport()
        officer.does_not_see("Deploy")  # shown unless the bundled settings were found
        officer.go("Publish")
        with zipfile.ZipFile(officer.download("Download the server").path()) as archive:
            assert {"manifest_server/LICENSE", "data/series.csv"} <= set(archive.namelist())
        for locale, heading in (("fr", "Contrôle de la"), ("es", "Comprobación del diseño")):
            visit(studio.url, locale=locale).sees(heading)

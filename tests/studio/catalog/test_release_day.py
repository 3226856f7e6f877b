"""Fetching a table from its address, and reading it by its plan."""

import json
import tempfile
from pathlib import Path

import pytest

from manifest_server.common.errors import ExplainedError, InputError
from manifest_server.outbound.hosts import Hosts
from manifest_server.outbound.web import MOST_BYTES
from manifest_studio.catalog.contents import contents_of
from manifest_studio.catalog.edits import published_tables, releases, tables
from manifest_studio.catalog.edits.releases import FetchOutcome
from manifest_studio.cli import main
from manifest_studio.ingest.choices import LoadRequest, OpenQuestions
from manifest_studio.ingest.downloads import download, table_address
from manifest_studio.ingest.pipeline.file_batch import open_batch
from manifest_studio.people import Person, Role
from manifest_studio.workspace.editing import Editing
from tests.support import shared
from tests.support.loopback import serving

RAIN = "Series,Year,Value\nRAIN,2021,1.5\nRAIN,2022,2.5\nRAIN,2023,3.5\n"
NEXT = RAIN.replace("3.5", "3.6") + "RAIN,2024,4.5\n"
PX = """CHARSET="ANSI";
CODEPAGE="iso-8859-1";
LANGUAGE="sv";
MATRIX="BE0101N1";
TITLE="Folkmängd efter region och år";
CONTENTS="Folkmängd";
UNITS="antal";
DECIMALS=0;
STUB="region";
HEADING="år";
VALUES("region")="Skåne län","Örebro län";
VALUES("år")={years};
TIMEVAL("år")=TLIST(A1),{years};
DATA=
{data};
"""


@pytest.fixture
def site():
    """An office's website. A test sets `site.reply` to what every address gives."""
    with serving(lambda asked: site.reply) as site:
        site.hosts = Hosts({site.url: None})
        yield site


class Desk:
    def __init__(self, editing, site, folder):
        self.editing, self.site, self.folder = editing, site, folder

    @property
    def contents(self):
        return contents_of(self.editing.workspace, self.editing.draft())

    def load(self, content, name="rain.csv", address=""):
        """Takes the proposed answer to every question."""
        scratch = Path(tempfile.mkdtemp(dir=self.folder))
        (file := scratch / "file").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        batch = open_batch({name: file}, scratch)
        request = LoadRequest(addresses={name: self.site.url + address} if address else {})
        for _ in range(3):
            try:
                return tables.load_into_draft(self.editing, batch, request, scratch)
            except OpenQuestions as asked:
                request = request.accepting(asked.questions)
        pytest.fail("The proposals do not settle the questions.")

    def fetch(self, reply, hosts=None):
        self.site.reply, before = reply, self.editing.draft().content
        (fetched,) = releases.fetch_into_draft(self.editing, hosts or self.site.hosts, self.folder)
        assert (self.editing.draft().content != before) == (fetched.outcome is FetchOutcome.LOADED)
        return fetched


@pytest.fixture
def desk(editing, site, tmp_path):
    return Desk(editing, site, tmp_path)


@pytest.fixture
def rain(desk):
    desk.load(RAIN, address="/files/rain.csv")
    return desk


def test_a_release_is_loaded_in_one_step_and_then_is_no_news(rain):
    fetched = rain.fetch(NEXT)
    assert fetched.message.startswith("1 figure added, 1 revised and 2 unchanged")
    assert [table.latest_period for table in rain.contents.tables] == ["2024"]
    assert rain.fetch(NEXT).outcome is FetchOutcome.UNCHANGED
    assert [asked.path for asked in rain.site.asked] == ["/files/rain.csv"] * 2
    rain.editing.undo()
    assert [table.latest_period for table in rain.contents.tables] == ["2023"]


def test_the_same_figures_saved_another_way_are_no_news(rain):
    saved = "\ufeff" + RAIN.replace(",", ";").replace("\n", "\r\n")
    assert rain.fetch(saved).outcome is FetchOutcome.UNCHANGED


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("Series,Sex,Year,Value\nRAIN,F,2024,1\nRAIN,M,2024,2\n", 'columns that are new: "sex"'),
        ("Shop,Month,Sales,Staff\nA,2024-01,1,2\n", "No table in the file has the title or"),
        ("Series,Year,Value\nSNOW,2023,1.5\n", "none of the series that the table had"),
        (RAIN + "RAIN,2023,9.5\n", "has a different figure"),
        (b"%PDF-1.7 and so on", "is not a table"),
    ],
)
def test_a_file_that_does_not_fit_changes_nothing_and_is_kept(rain, file, cause):
    fetched = rain.fetch(file)
    assert fetched.outcome is FetchOutcome.MISFIT
    assert cause in fetched.message
    assert fetched.file.path.read_bytes() == (file if isinstance(file, bytes) else file.encode())


def test_another_table_with_the_same_columns_does_not_pass_for_the_next_release(desk):
    births = "Year,Value\n2021,10\n2022,11\n2023,12\n"
    desk.load(births, "births.csv")
    (table,) = desk.contents.tables
    published_tables.set_address(desk.editing, [table.id], f"{desk.site.url}/get?id=7")
    deaths = desk.fetch("Year,Value\n2021,70\n2022,71\n2023,72\n2024,73\n")
    assert (deaths.outcome, "mostly other figures" in deaths.message) == (FetchOutcome.MISFIT, True)
    assert desk.fetch(births + "2024,13\n").outcome is FetchOutcome.LOADED
    assert [(own.id, own.latest_period) for own in desk.contents.tables] == [(table.id, "2024")]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((404, "Gone"), "There is nothing at"),
        ((403, "No"), "HTTP 403"),
        ((503, "Later", {"Retry-After": "3600"}), "is down (HTTP 503)"),
        ((200, "<!DOCTYPE html><p>Sign in", {"Content-Type": "text/html"}), "gives a web page"),
        ((200, ""), "an empty file"),
        ((200, NEXT[:-4], {"Content-Length": len(NEXT)}), "broke off"),
    ],
)
def test_an_address_that_gives_no_file_says_why(rain, reply, cause):
    fetched = rain.fetch(reply)
    assert (fetched.outcome, fetched.file) == (FetchOutcome.FAILED, None)
    assert cause in fetched.message


def test_a_file_past_the_limit_is_refused(site, tmp_path):
    site.reply = b"1" * (MOST_BYTES + 1)
    with pytest.raises(InputError, match="has over 30 MB"):
        download(site.url, site.hosts, tmp_path)


def test_only_allowed_hosts_are_asked_also_after_a_redirect(rain):
    assert "not among the hosts" in rain.fetch(NEXT, Hosts()).message
    assert rain.site.asked == []
    with serving(lambda asked: NEXT) as other:
        assert "not among the hosts" in rain.fetch((302, "", {"Location": other.url})).message
    assert other.asked == []


def test_a_viewer_cannot_fetch(rain):
    viewer = Editing(rain.editing.workspace, rain.editing.project, Person("v", role=Role.VIEWER))
    with pytest.raises(ExplainedError):
        releases.fetch_into_draft(viewer, rain.site.hosts, rain.folder)
    assert rain.site.asked == []


@pytest.mark.parametrize(
    ("path", "disposition"),
    [
        # As PxWeb's SavedQueryHandler and PxWebApi's SavedQueryApiController answer.
        ("/sq/12345", "attachment; filename=BE0101N1.px"),
        ("/savedqueries/12345/data?lang=sv&outputFormat=px", 'inline; filename="BE0101N1.px"'),
    ],
)
def test_a_pxweb_saved_query_continues_a_table_that_came_as_a_file(desk, path, disposition):
    first = PX.format(years='"2022","2023"', data="10 11\n20 21").encode("latin-1")
    # A saved query of the latest periods moves on, and the earlier figures are kept.
    later = PX.format(years='"2023","2024"', data="11 12\n21 22").encode("latin-1")
    desk.load(first, "BE0101N1_20240222-101500.px")
    (table,) = desk.contents.tables
    published_tables.set_address(desk.editing, [table.id], desk.site.url + path)
    kind = "application/octet-stream; charset=iso-8859-1"
    fetched = desk.fetch((200, later, {"Content-Type": kind, "Content-Disposition": disposition}))
    assert fetched.message.startswith("2 figures added, 0 revised and 2 unchanged")
    assert desk.site.asked[0].target == path
    assert [(own.id, own.latest_period) for own in desk.contents.tables] == [(table.id, "2024")]
    assert [held.values for held in desk.contents.summaries.values()] == [6]


@pytest.mark.parametrize(
    ("path", "disposition", "name"),
    [
        ("/a/pr%C3%A9ts%202024.csv?v=2", "", "préts 2024.csv"),
        (
            "/get",
            "attachment; filename*=UTF-8''v%C3%A4estö.csv".replace("ö", "%C3%B6"),
            "väestö.csv",
        ),
        ("/get", 'attachment; filename="../../up.csv"', "up.csv"),
        ("/", "", "download"),
    ],
)
def test_a_file_is_named_by_its_server_or_else_by_its_address(
    site, tmp_path, path, disposition, name
):
    site.reply = 200, RAIN, {"Content-Disposition": disposition}
    file = download(site.url + path, site.hosts, tmp_path)
    assert (file.name, file.path.parent) == (name, tmp_path)


def test_the_charset_that_the_server_names_is_used(desk):
    table = "Series,Area,Year,Value\nPOP,Muş,{},1.5\nPOP,Ağrı,{},2.5\n"
    desk.load(table.format(2023, 2023), "pop.csv", "/pop.csv")
    body = table.format(2024, 2024).encode("cp1254")
    fetched = desk.fetch((200, body, {"Content-Type": "text/csv; charset=windows-1254"}))
    assert (fetched.outcome, fetched.report.tally.codes_added) == (FetchOutcome.LOADED, {})


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("stats.example.org/a.csv", "is not an address like"),
        ("file:///data/a.csv", "is not an address like"),
        ("https://me:word@stats.example.org/a.csv", "cannot hold a name or a password"),
        ("https://stats.example.org/a.csv?lang=en&api_key=1", 'Leave "api_key" out'),
    ],
)
def test_an_address_that_cannot_be_published_is_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        table_address(typed)


def test_a_pasted_address_is_tidied():
    typed = " https://stats.example.org/Table 1.xlsx?lang=en#top\n"
    assert table_address(typed) == "https://stats.example.org/Table%201.xlsx?lang=en"


@pytest.mark.thorough
def test_a_real_workbook_gives_the_tables_that_have_its_address(desk):
    april, may = (shared(f"corpus/tables/indec/sh_ipc_{month}_26.xls") for month in ("04", "05"))
    desk.load(april.read_bytes(), april.name)
    first, second, *_ = desk.contents.tables
    address = f"{desk.site.url}/sh_ipc.xls"
    published_tables.set_address(desk.editing, [first.id], address)
    fetched = desk.fetch(may.read_bytes())
    assert fetched.outcome is FetchOutcome.LOADED, fetched.message
    assert [table.latest_period for table in desk.contents.tables[:2]] == ["2026-04", "2026-03"]
    assert second.id in [table.id for table in fetched.unaddressed]

    published_tables.set_address(desk.editing, [table.id for table in fetched.unaddressed], address)
    fetched = desk.fetch(may.read_bytes())
    assert fetched.outcome is FetchOutcome.LOADED, fetched.message
    assert desk.contents.table(second.id).latest_period == "2026-04"
    assert desk.fetch(may.read_bytes()).outcome is FetchOutcome.UNCHANGED


def test_the_command_loads_what_fits_and_names_what_does_not(tmp_path, capsys):
    project, files = (
        tmp_path / "project",
        {"/rain.csv": RAIN, "/snow.csv": RAIN.replace("RAIN", "SNOW")},
    )
    main(["new", str(project)])
    for path, text in files.items():
        (file := tmp_path / path[1:]).write_text(text)
        assert main(["load", str(project), str(file)]) == 0

    def refresh():
        capsys.readouterr()
        status = main(["refresh", str(project)])
        stored = {file.name: file.read_bytes() for file in project.rglob("*") if file.is_file()}
        return status, "".join(capsys.readouterr()), stored

    assert refresh()[:2] == (
        0,
        "No table has an address. Give one in the studio, under the table's Release.\n",
    )
    with serving(lambda asked: files[asked.path]) as site:
        plans = json.loads((file := project / "data/readings.json").read_text())
        addresses = {
            plan["id"]: site.url + path for plan, path in zip(plans["readings"], files, strict=True)
        }
        file.write_text(json.dumps(plans | {"addresses": addresses}))
        status, said, at_first = refresh()
        assert (status, said.count("No figure is new or revised.")) == (0, 2)

        files["/snow.csv"] = "Series,Sex,Year,Value\nSNOW,F,2024,1\nSNOW,M,2024,2\n"
        status, said, stored = refresh()
        assert (status, stored) == (2, at_first)
        assert "SNOW no longer fits its plan" in said
        assert 'columns that are new: "sex"' in said

        files["/rain.csv"] = NEXT
        status, said, stored = refresh()
    assert status == 2
    assert "RAIN: 1 figure added, 1 revised" in said
    assert b"RAIN,NAT,2024,4.5" in stored["observations.csv"]
    assert json.loads(stored["readings.json"])["addresses"] == addresses

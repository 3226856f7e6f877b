import json
from datetime import date, timedelta

import pytest

from manifest_server import read_project
from manifest_server.check import acceptance_for
from manifest_server.runtime.gaps import ANSWERED_BY
from manifest_studio import projects
from manifest_studio.catalog import check
from manifest_studio.catalog.edits import breakdowns, tables
from manifest_studio.catalog.edits.codes import merge_codes
from manifest_studio.catalog.edits.totals import with_total
from manifest_studio.cli import main
from manifest_studio.common import bundled
from manifest_studio.design.edits import items
from manifest_studio.export.files import write_files
from manifest_studio.export.server import project_files
from manifest_studio.i18n import bundled_translator
from manifest_studio.publishing.readiness import readiness
from manifest_studio.review.approvals import Review
from manifest_studio.settings import Settings
from manifest_studio.workspace.editing import Editing
from tests.support import doc_page, example_manifest, shared
from tests.support.loading import load_text
from tests.support.projects import put_data

SOUND = {
    "idno": "BIRTHS",
    "name": "Live births",
    "measurement_unit": "Births",
    "SOURCE_URL": "https://statistics.example/births",
    "license": "CC BY 4.0",
    "RELEASE": "2025-03-01",
    "citation_requirement": "The office",
    "table": "T1",
}
HEADER = "SERIES,REF_AREA,TIME_PERIOD,OBS_VALUE\n"


def series(*changes):
    records = [SOUND | change for change in changes or [{}]]
    columns = list(dict.fromkeys(name for record in records for name in record))
    rows = [columns, *([record.get(name, "") for name in columns] for record in records)]
    return "".join(",".join(row) + "\n" for row in rows)


def figures(*values, area="NAT", idno="BIRTHS"):
    return "".join(f"{idno},{area},{2015 + year},{value}\n" for year, value in enumerate(values))


def by_sex(*codes):
    return "SERIES,SEX,TIME_PERIOD,OBS_VALUE\n" + "".join(f"BIRTHS,{c},2020,5\n" for c in codes)


@pytest.fixture
def own(editing):
    """An office's project with the template's tools."""
    project = projects.start_from_template(editing.workspace, editing.person, "statistics")
    return Editing(editing.workspace, project, editing.person)


def found(editing):
    return check.check_draft(editing.workspace, editing.draft())


def found_in(editing, **data):
    put_data(editing, **{"series": series(), "observations": HEADER + figures(5, 6, 7)} | data)
    return found(editing)


def rules(findings):
    return [finding.rule for finding in findings if not finding.accepted_because]


def test_the_examples_have_no_findings(editing, capsys):
    assert found(editing) == []
    assert main(["check", "--data", "--strict", str(bundled.DOCUMENTS_EXAMPLE)]) == 0
    assert "0 errors, 0 warnings, 0 suggestions" in capsys.readouterr().out


def by_place(*places, series="Unemployment rate"):
    return "Indicator,Area,Year,Value\n" + "".join(f"{series},{p},2023,5.5\n" for p in places)


@pytest.mark.parametrize("name", ["Unemployment rate", "Taux de chômage", "Desempleo"])
def test_an_example_may_give_a_name_that_is_the_series_identifier(own, name):
    load_text(own, by_place("North", series=name))
    assert own.draft().tool("@get_observations").example["idno"] == name
    assert "example-name-for-code" not in rules(found(own))
    address = ("tools", "@get_observations", "example", "@idno")
    own.apply("Changed the example", lambda draft: draft.set(address, "Live births"))
    assert rules(found(own)).count("example-name-for-code") == 1


@pytest.mark.parametrize(
    "name",
    "National total|Whole country|Ensemble du pays|Total national|Total nacional|Total país"
    "|Todo el país".split("|"),
)
def test_a_place_named_as_the_whole_country_is_proposed_as_it(own, name):
    load_text(own, by_place("North", name, "National Capital Region"))
    (finding,) = (finding for finding in found(own) if finding.rule == "national-missing")
    assert f'"{name}" seems to be the whole country' in finding.message
    assert "parece ser el total del país" in bundled_translator("es").render(finding.message)


def test_data_on_many_countries_promises_no_national_figure_until_it_has_one(own, tmp_path):
    def description():
        return own.draft().tool("@get_observations").inputs["ref_area"].description

    load_text(own, by_place("Kenya", "Pérou", "España", "High income"))
    assert "whole country" not in description()
    assert "national-missing" not in rules(found(own))
    merge_codes(own, "REF_AREA", [["Kenya"]], tmp_path, is_whole_country=True)
    assert "Leave it out for the whole country" in description()


YESTERDAY = date.today() - timedelta(1)
FAULTS = {
    "series-empty": {"observations": HEADER + figures("", "")},
    "name-missing": {
        "series": series({"idno": "B_01", "name": ""}),
        "observations": HEADER + figures(5, idno="B_01"),
    },
    "name-not-alone": {"series": series({"name": "Mujeres"})},
    "name-repeated": {
        "series": series({}, {"idno": "B2"}),
        "observations": HEADER + figures(5) + figures(5, idno="B2"),
    },
    "unit-missing": {"series": series({"measurement_unit": ""})},
    "source-missing": {"series": series({"SOURCE_URL": ""})},
    "licence-missing": {"series": series({"license": ""})},
    "release-date-missing": {"series": series({"RELEASE": ""})},
    "citation-missing": {"series": series({"citation_requirement": ""})},
    "national-missing": {
        "observations": HEADER + figures(5, area="North") + figures(6, area="South")
    },
    "codes-unlabelled": {"observations": by_sex("_T", "1", "2")},
    "place-twice": {
        "observations": HEADER + figures(5) + "BIRTHS,01-TOTAL DEL PAÍS,2021,6\n",
    },
    "places-as-breakdown": {"observations": by_sex("_T", "Mendoza", "Chubut", "Salta")},
    "total-unmarked": {"observations": by_sex("Both sexes", "Female", "Male")},
    "total-missing": {"observations": by_sex("Female", "Male")},
    "value-out-of-line": {"observations": HEADER + figures(5.1, 5.3, 5200, 5.4)},
    "fractions-as-percent": {
        "series": series({"name": "Unemployment rate", "measurement_unit": "%"}),
        "observations": HEADER + figures(0.072, 0.069, 0.07),
    },
    "release-overdue": {"calendar": f"SERIES,RELEASE\nBIRTHS,{YESTERDAY}\n"},
}


@pytest.mark.parametrize("rule", FAULTS)
def test_each_fault_in_the_data_gives_its_finding_and_no_other(own, rule):
    assert rules(found_in(own, **FAULTS[rule])) == [rule]


@pytest.mark.parametrize(
    "data",
    [
        {},
        {"observations": HEADER + figures(1.2, -0.4, 0.001, 2.2, 1.9)},
        {"observations": HEADER + figures(1, 9, 80, 700, 6000, 50000)},
        {"observations": HEADER + figures(0, 0, 4000, 4100)},
        {
            "observations": HEADER
            + "BIRTHS,,2020-01-01,9\nBIRTHS,,2020-01-02,9\nBIRTHS,,2020,3300\n"
        },
        {
            "observations": "SERIES,TIME_PERIOD,OBS_VALUE,UNIT_MULT\n"
            "BIRTHS,2019,5100,0\nBIRTHS,2020,5200,0\nBIRTHS,2021,5.3,3\n"
        },
        {
            "series": series({"name": "Monthly change in prices", "measurement_unit": "%"}),
            "observations": HEADER + figures(0.2, 0.4, 0.1),
        },
        {
            "observations": HEADER + figures(5, area="AR") + figures(2, area="North"),
            "codes": "codelist,code,label,national\nREF_AREA,AR,Argentina,yes\n",
        },
        {"observations": by_sex("_T", "14 to 18", "NEW SOUTH WALES", "10-CATAMARCA", "男")},
        {"calendar": f"SERIES,RELEASE\nBIRTHS,{date.today()}\nBIRTHS,2025-03-01\n"},
    ],
)
def test_sound_data_has_no_findings(own, data):
    assert found_in(own, **data) == []


@pytest.mark.parametrize(
    ("values", "odd"),
    [
        ((5100, 5.2, 5300, 5400), "5.2 in 2016"),
        ((5.1, 5.2, 5.3, 5400), "5400 in 2018"),
        ((5100, 5.2, 5.3, 5.4), "5100 in 2015"),
        ((5.1, 5200), "5200 in 2016"),
        ((7.1, 7.2, 0.073, 7.4), "0.073 in 2017"),
        ((-1.2, 0.8, 2.1, 1900), "1900 in 2018"),
    ],
)
def test_the_figure_that_is_out_of_line_is_named(own, values, odd):
    (finding,) = found_in(own, observations=HEADER + figures(*values))
    assert f" is {odd}" in finding.detail


def test_saying_that_a_breakdown_has_no_total_settles_it(own):
    found_in(own, **FAULTS["total-missing"])
    own.apply("No total", lambda draft: with_total(draft, "SEX", None))
    assert found(own) == []


def test_a_tables_series_share_one_finding_that_leads_to_the_first(own):
    lacking = [{"idno": f"S{n}", "name": f"Name {n}", "license": ""} for n in range(6)]
    rows = "".join(figures(5, idno=record["idno"]) for record in lacking)
    (finding,) = found_in(own, series=series(*lacking), observations=HEADER + rows)
    assert "S1, S2, S3 and 2 more" in finding.detail
    assert check.remedy_of(own.draft(), finding) == ("data", "T1", "series", "S0", "license")


def test_an_accepted_warning_holds_until_its_cause_changes(own):
    (finding,) = found_in(own, **FAULTS["value-out-of-line"])
    check.accept(own, [finding], "A census year")
    tables.edit_series(own, "Rename", {"BIRTHS": {"name": "All live births"}})
    own.apply("Title", lambda draft: draft.set(("tools", "@search_series", "title"), "Find"))
    (accepted,) = found(own)
    assert accepted.accepted_because == "A census year"
    another = HEADER + figures(5.1, 5.3, 5200, 5.4, 5.5, 5.6, 5700)
    assert rules(found_in(own, observations=another)) == ["value-out-of-line"]


@pytest.mark.parametrize(
    ("rule", "fingerprint"),
    [
        ("name-not-alone", "522e16a2cdf9"),
        ("place-twice", "32d95ac300de"),
        ("total-unmarked", "2361844c4209"),
        ("value-out-of-line", "3943696ba387"),
    ],
)
def test_stored_acceptances_keep_their_fingerprints(own, rule, fingerprint):
    (finding,) = found_in(own, **FAULTS[rule])
    assert acceptance_for(finding, own.draft().manifest.raw)["fingerprint"] == fingerprint


@pytest.mark.parametrize("rule", FAULTS)
def test_each_finding_on_the_data_reads_in_spanish(own, rule):
    (finding,) = found_in(own, **FAULTS[rule])
    for text in (finding.title, finding.detail, finding.why):
        spanish = bundled_translator("es").render(text)
        assert spanish != text
        assert {"the", "is", "and", "of", "in"}.isdisjoint(spanish.lower().split())


@pytest.mark.parametrize("stem", ["thesaurus", "calendar"])
def test_a_small_table_that_becomes_unreadable_is_reported(own, stem):
    assert found_in(own) == []
    findings = found_in(own, **{stem: "one,two\nCPI,prices\n"})
    assert rules(findings) == ["source-unusable"] * 4
    assert f"{stem}.csv" in findings[0].detail


def test_damaged_stored_plans_are_reported(example, capsys):
    (example / "data" / "readings.json").write_text("<<<<<<< HEAD\n{}")
    assert main(["check", "--data", str(example)]) == 1
    assert "readings.json" in capsys.readouterr().out


def test_accepting_a_warning_on_the_design_keeps_those_on_the_data(own):
    check.accept(own, found_in(own, **FAULTS["licence-missing"]), "Not decided")
    own.apply("Outputs", lambda draft: draft.set(("tools", "@search_series", "outputs"), []))
    check.accept(own, [finding for finding in found(own) if finding.tool], "Any will do")
    assert rules(found(own)) == []
    check.reopen(own, found(own)[0])
    assert len(own.draft().manifest.raw["accepted"]) == len(rules(found(own))) == 1


def test_publish_and_the_command_give_the_panels_findings(own, tmp_path, capsys):
    own.apply("Add", lambda draft: items.add_item(draft, "tools", "new"))
    findings = found_in(own, series=series({"license": "", "RELEASE": ""}))
    assert {"tool-unanswered", "licence-missing", "release-date-missing"} <= set(rules(findings))
    ready = readiness(Review(own, Settings(), own.workspace.head(own.project)))
    shown = [shortfall.message for requirement in ready for shortfall in requirement.shortfalls]
    assert shown == [finding.message for finding in findings]

    write_files(project_files(own.workspace.laid_out(own.draft())), tmp_path / "folder")
    assert main(["check", str(tmp_path / "folder"), "--data", "--format", "json"]) == 1
    printed = json.loads(capsys.readouterr().out)["findings"]
    assert [entry["message"] for entry in printed] == shown
    (licence,) = (entry for entry in printed if entry["rule"] == "licence-missing")
    assert (licence["file"], licence["line"]) == ("data/series.csv", 2)


def test_without_the_option_the_command_ignores_the_data(tmp_path, capsys):
    assert main(["new", str(tmp_path / "new")]) == 0
    assert main(["check", str(tmp_path / "new"), "--strict"]) == 0
    assert main(["check", str(tmp_path / "new"), "--data"]) == 1
    assert "the project has no data yet" in capsys.readouterr().out


def test_a_manifest_alone_has_no_findings_for_lacking_a_binding(tmp_path):
    (tmp_path / "tool_manifest.json").write_text(json.dumps(example_manifest()))
    assert main(["check", str(tmp_path), "--data", "--strict"]) == 0


def test_tables_that_cannot_be_served_mark_every_tool(own):
    findings = found_in(own, observations=HEADER + figures("1,5"))
    assert rules(findings) == ["source-unusable"] * 4
    assert "observations.csv, line 2" in findings[0].detail
    assert check.remedy_of(own.draft(), findings[0]) == ("data", "")


def test_an_input_named_after_a_columns_position_is_found(own):
    rows = "SERIES,COLUMN_2,TIME_PERIOD,OBS_VALUE\nBIRTHS,_T,2020,5\nBIRTHS,Twins,2020,1\n"
    found_in(own, observations=rows)
    own.apply("Offer", lambda draft: breakdowns.offer(draft, "COLUMN_2"))
    assert rules(found(own)) == ["input-unnamed"]


def test_no_fix_leaves_an_imported_api_unable_to_be_served(editing, tmp_path):
    source = shared("corpus/openapi/worldbank_data360.json")
    main(["import", str(source), "-o", str(tmp_path / "api")])
    draft = projects.draft_of(editing.workspace, read_project(tmp_path / "api"))
    editing.apply("Import", lambda _: draft)
    while mendable := [finding for finding in found(editing) if finding.fix]:
        check.apply_fix(editing, mendable[0])
    findings = {finding.rule: finding for finding in found(editing)}
    assert "output-not-given" not in findings
    assert '"Answered by"' in findings["provenance-missing"].detail
    assert check.remedy_of(editing.draft(), findings["provenance-missing"])[-1] == ANSWERED_BY


def test_a_thousandfold_revision_is_found_until_it_is_mended(tmp_path, capsys):
    def load(*values):
        (file := tmp_path / "births.csv").write_text(HEADER + figures(*values))
        assert main(["load", str(tmp_path / "project"), str(file), "--accept"]) == 0
        capsys.readouterr()
        main(["check", str(tmp_path / "project"), "--data", "--format", "json"])
        printed = json.loads(capsys.readouterr().out)["findings"]
        return [entry["message"] for entry in printed if "out-of-line" in entry["rule"]]

    main(["new", str(tmp_path / "project")])
    assert load(5.1, 5.2, 5.3) == load(5.1, 5.2, 5.4) == []
    (message,) = load(5100, 5200, 5400, 5500)
    assert "3 figures of BIRTHS about 1,000 times larger" in message
    assert load(5100, 5200, 5400, 5500) == [message]
    assert load(5.1, 5.2, 5.4, 5.5) == []
    assert len(load(5.1, 5200, 5.4, 5.5)) == 1


def test_every_rule_is_documented():
    for rule in check.RULES:
        assert f"| `{rule.id}` | {rule.severity} |" in doc_page("project-check.md")

"""One list of places: merging, remembering a merge, and answering to former codes."""

import asyncio

import pytest

from manifest_server.common.errors import ExplainedError
from manifest_studio import projects
from manifest_studio.catalog import bindings
from manifest_studio.catalog.check import check_draft
from manifest_studio.catalog.contents import contents_of
from manifest_studio.catalog.edits import codes
from manifest_studio.catalog.edits.totals import with_total
from manifest_studio.catalog.places import codes_of, proposed_merges
from manifest_studio.design.edits import EditRefused
from manifest_studio.ingest.choices import OpenQuestions
from manifest_studio.people import Person, Role
from manifest_studio.review.comparing import ProjectDifferences
from manifest_studio.workspace.editing import Editing
from tests.support import connected
from tests.support.loading import load_text

HEADER = "SERIES,REF_AREA,TIME_PERIOD,OBS_VALUE\n"
COUNTRY = ["Total", "Nacional", "01-TOTAL DEL PAÍS"]
THREE_SPELLINGS = (
    HEADER + "A,Total,2020,1\nA,Salta,2020,2\nB,Nacional,2020,3\nB,Salta,2020,4\n"
    "C,01-TOTAL DEL PAÍS,2020,5\nC,Jujuy,2020,6\n"
)
FIGURES = ("tools", "@get_observations")


@pytest.fixture
def editing(workspace):
    person = Person("a browser", role=Role.PUBLISHER)
    return Editing(workspace, projects.start_from_template(workspace, person, "statistics"), person)


@pytest.fixture
def merge(editing, tmp_path):
    def merge(kept, *others, codelist="REF_AREA", **options):
        codes.merge_codes(editing, codelist, [[kept, *others]], tmp_path, **options)

    return merge


def contents(editing):
    return contents_of(editing.workspace, editing.draft())


def listed(editing, codelist="REF_AREA"):
    return codes_of(contents(editing), codelist)


def answers(editing, *calls):
    """The values that a real client gets for each call."""

    async def ask():
        async with connected(editing.workspace.laid_out(editing.draft())) as client:
            return [await client.call_tool("get_observations", call) for call in calls]

    results = asyncio.run(ask())
    assert not any(result.is_error for result in results), results
    return [[row["OBS_VALUE"] for row in r.structured_content["observations"]] for r in results]


def test_three_spellings_become_the_whole_country_in_one_step(editing, merge):
    load_text(editing, THREE_SPELLINGS)
    before = editing.draft()
    assert proposed_merges(contents(editing)) == [COUNTRY]
    merge(*COUNTRY, is_whole_country=True)
    assert set(listed(editing)) == {"Total", "Salta", "Jujuy"}
    assert ProjectDifferences.between(editing.workspace, before, editing.draft()).figures == {}
    calls = [{"idno": "B"}, {"idno": "B", "ref_area": "Nacional"}]
    assert answers(editing, *calls, {"idno": "C", "ref_area": COUNTRY[2]}) == [[3], [3], [5]]
    editing.undo()
    assert editing.draft().content == before.content


def test_later_releases_remember_the_merge(editing, merge):
    load_text(editing, THREE_SPELLINGS)
    merge(*COUNTRY, is_whole_country=True)
    report = load_text(editing, THREE_SPELLINGS + "B,NACIONAL ,2021,7\n")
    assert any('"Nacional" as "Total"' in remark for remark in report.remarks)
    load_text(editing, "SERIES,TIME_PERIOD,OBS_VALUE\nD,2020,8\n", "no-areas.csv")
    assert set(listed(editing)) == {"Total", "Salta", "Jujuy"}
    assert answers(editing, {"idno": "B"}, {"idno": "D", "ref_area": "Total"}) == [[3, 7], [8]]
    with pytest.raises(ExplainedError, match="different figure"):
        load_text(editing, HEADER + "B,Nacional,2022,1\nB,Total,2022,2\n")


def test_figures_without_an_area_join_the_place_that_is_the_whole_country(editing, merge):
    load_text(editing, "SERIES,TIME_PERIOD,OBS_VALUE\nD,2020,8\n", "no-areas.csv")
    load_text(editing, THREE_SPELLINGS)
    merge("Nacional", is_whole_country=True)
    assert "NAT" not in listed(editing)
    assert editing.draft().tool(FIGURES[1]).example["ref_area"] == "Nacional"
    assert answers(editing, {"idno": "D", "ref_area": "NAT"}, {"idno": "D"}) == [[8], [8]]
    merge("Total", is_whole_country=True)
    assert listed(editing)["Total"] == {"national": "yes", "aliases": "NAT"}
    assert listed(editing)["Nacional"] == {}


def test_different_figures_for_one_key_are_refused_and_not_proposed(editing, merge):
    load_text(editing, HEADER + "A,Córdoba,2020,1\nA,14-Cordoba,2020,2\n")
    before = editing.draft()
    assert proposed_merges(contents(editing)) == []
    with pytest.raises(EditRefused, match='2020, "Córdoba" has 1 and "14-Cordoba" has 2'):
        merge("Córdoba", "14-Cordoba")
    assert editing.draft().content == before.content


def test_all_proposals_are_merged_in_one_step(editing, tmp_path):
    load_text(editing, THREE_SPELLINGS + "D,66-SALTA,2020,7\nD,38-JUJUY,2020,8\n")
    typed = {"38-JUJUY": {"parent": "66-SALTA"}, "Salta": {"parent": "Nacional"}}
    codes.describe_codes(editing, "REF_AREA", typed)
    codes.merge_codes(editing, "REF_AREA", proposed_merges(contents(editing)), tmp_path)
    parents = {code: row.get("parent") for code, row in listed(editing).items()}
    assert parents == {"Total": None, "Salta": "Total", "Jujuy": "Salta"}
    assert answers(editing, {"idno": "D", "ref_area": "Salta+38-JUJUY"}) in ([[7, 8]], [[8, 7]])


def test_a_figure_that_both_codes_have_is_kept_once(editing, merge):
    load_text(editing, HEADER + "A,X,2020,1.0\nA,Y,2020,1\nA,X,2021,\nA,Y,2021,2\n")
    merge("X", "Y")
    assert answers(editing, {"idno": "A", "ref_area": "Y"}) == [[1, 2]]


def test_totals_examples_and_descriptions_follow_a_breakdowns_merge(editing, merge):
    rows = "A,Both,2020,3\nA,F,2020,1\nB,MF_0,2020,9\nB,F,2020,4\n"
    load_text(editing, "SERIES,SEX,TIME_PERIOD,OBS_VALUE\n" + rows)
    key = editing.draft().input_keys(FIGURES[1])["sex"]
    schema = (*FIGURES, "inputs", key, "schema")
    editing.apply(
        "Named the codes",
        lambda draft: (
            with_total(draft, "SEX", "Both")
            .set((*FIGURES, "example", key), "Both+F")
            .set((*FIGURES, "description"), 'Both sexes come with "Both".')
            .set((*schema, "enum"), ["Both", "F", "Both+F"])
        ),
    )
    merge("MF_0", "Both", codelist="SEX")
    draft = editing.draft()
    assert bindings.totals_of(draft) == {"SEX": "MF_0"}
    assert contents(editing).series["A"]["total:SEX"] == "MF_0"
    assert draft.get((*FIGURES, "example", key)) == "MF_0+F"
    assert draft.get((*FIGURES, "description")) == 'Both sexes come with "MF_0".'
    assert draft.get((*schema, "enum"))[-1] == "MF_0"
    assert answers(editing, {"idno": "A"}, {"idno": "A", "sex": "Both"}) == [[3], [3]]


def test_a_merged_number_with_another_meaning_is_asked_about(editing, merge):
    header = "SERIES,KIND,KIND label,TIME_PERIOD,OBS_VALUE\n"
    load_text(editing, header + "A,1,Men,2020,3\nA,2,Women,2020,4\nB,M,Men,2020,5\n")
    merge("M", "1", codelist="KIND")
    with pytest.raises(OpenQuestions, match='"Urban" in the file and "Men"'):
        load_text(editing, header + "C,1,Urban,2020,6\nC,3,Rural,2020,7\n", "towns.csv")


def test_parents_and_spellings_are_checked_as_they_are_typed(editing, merge):
    load_text(editing, THREE_SPELLINGS)
    codes.add_code(editing, "REF_AREA", "NOA")
    typed = {"NOA": {"label": "Noroeste", "parent": "total"}, "Jujuy": {"aliases": "JY | Jujui"}}
    codes.describe_codes(editing, "REF_AREA", typed)
    codes.describe_codes(editing, "REF_AREA", {"Salta": {"parent": "Noroeste"}})
    for cells, cause in (
        ({"parent": "Salta"}, "which lies in it"),
        ({"parent": "Total"}, "in itself"),
        ({"parent": "Noroest"}, 'Did you mean "Noroeste"'),
        ({"aliases": "jy"}, 'already names "Jujuy"'),
        ({"aliases": "Nacional"}, "merge them"),
    ):
        with pytest.raises(ExplainedError, match=cause):
            codes.describe_codes(editing, "REF_AREA", {"Total": cells})
    merge("Nacional", "Total")
    assert listed(editing)["NOA"]["parent"] == "Nacional"
    calls = {"idno": "C", "ref_area": "jujui"}, {"idno": "A", "ref_area": "NOA/*"}
    assert answers(editing, *calls) == [[6], [2]]


@pytest.mark.parametrize(
    "rows",
    [
        "Northern Region,3,4\n  Salta,1,2\n  Jujuy,2,2\nSouthern Region,5,6\n  Chubut,5,6\n",
        "Northern Region,,\nSalta,1,2\nJujuy,2,2\nSouthern Region,,\nChubut,5,6\n",
    ],
    ids=["indents", "sections"],
)
def test_a_sheets_layout_gives_the_parents(editing, rows):
    load_text(editing, "Population by province\n\nProvince,2020,2021\n" + rows, series="POP")
    assert {code: row["parent"] for code, row in listed(editing).items() if "parent" in row} == {
        "Salta": "Northern Region",
        "Jujuy": "Northern Region",
        "Chubut": "Southern Region",
    }


def test_rows_that_line_up_under_of_which_are_not_its_parts(editing):
    rows = "Industry,9,9\n  Of which: Food,1,2\n      Textiles,2,2\nServices,5,6\n  Trade,1,1\n"
    load_text(editing, "Value added\n\nActivity,2020,2021\n" + rows, series="VA")
    parents = {code: row.get("parent") for (_, code), row in contents(editing).codes.items()}
    assert (parents["Trade"], parents.get("Textiles")) == ("Services", None)


def test_a_table_of_codes_keeps_its_parents_spellings_and_country(editing):
    load_text(editing, THREE_SPELLINGS)
    rows = "REF_AREA,Total,All,,AR,yes\nREF_AREA,Salta,,Total,,\n"
    load_text(editing, "codelist,code,label,parent,aliases,national\n" + rows, "codes.csv")
    assert listed(editing)["Total"] == {"label": "All", "aliases": "AR", "national": "yes"}
    assert listed(editing)["Salta"] == {"parent": "Total"}


def test_a_dismissed_proposal_stays_away_until_another_code_joins_it(editing):
    def warns():
        findings = check_draft(editing.workspace, editing.draft())
        return "place-twice" in [finding.rule for finding in findings]

    load_text(editing, HEADER + "A,Total,2020,1\nA,Salta,2020,2\nB,Nacional,2020,3\n")
    assert warns()
    codes.dismiss_merge(editing, "REF_AREA", ["Total", "Nacional"])
    assert proposed_merges(contents(editing)) == []
    assert not warns()
    load_text(editing, HEADER + "A,Total,2021,1\nA,Salta,2021,2\n")
    assert proposed_merges(contents(editing)) == []
    load_text(editing, THREE_SPELLINGS)
    assert [set(group) for group in proposed_merges(contents(editing))] == [set(COUNTRY)]

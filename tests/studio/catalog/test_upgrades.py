"""Earlier designs are offered what the templates now teach, and new ones grow with their data."""

import shutil
from dataclasses import replace

import pytest

from manifest_server import list_tools, read_project
from manifest_server.sources.base import Parameter
from manifest_server.sources.shapes import AnswerShape
from manifest_server.sources.tables import cache, operations
from manifest_studio.catalog.edits import breakdowns
from manifest_studio.catalog.edits.design_updates import fit_design_to_tables
from manifest_studio.clients.in_memory import call_tool
from manifest_studio.common import bundled
from manifest_studio.design import templates
from manifest_studio.design.diff import Bump, changes_between
from manifest_studio.design.draft import Draft
from manifest_studio.design.edits import items
from manifest_studio.design.edits.upgrades import upgrade_for
from manifest_studio.design.questions import TrialQuestion
from manifest_studio.trial.grading import Grader
from tests.support import REPOSITORY, draft_of, example_draft, example_manifest

FIGURES = ("tools", "@get_observations")
AREA = (*FIGURES, "inputs", "@ref_area", "schema")


@pytest.fixture
def released():
    project = read_project(REPOSITORY / "tests/released/0.1/project")
    return Draft.of(project.manifest, project.binding, {})


def test_the_templates_need_no_upgrade_and_have_no_finding():
    for template in templates.TEMPLATES.values():
        assert upgrade_for(template.draft()) is None
        assert not template.draft().findings
        for tool in list_tools(template.draft().project()):
            assert tool["annotations"].items() >= {
                ("openWorldHint", False),
                ("destructiveHint", False),
            }


def test_a_project_of_release_0_1_gets_the_templates_words_without_breaking_a_caller(released):
    after, template = upgrade_for(released)(released), templates.statistics_template()
    assert "give * for all" in after.tool("@get_observations").inputs["sex"].description
    after, released = (breakdowns.withdraw(draft, "SEX") for draft in (after, released))
    for name in ("description", "inputs", "annotations"):
        assert (
            after.tool("@get_observations").raw[name]
            == template.tool("@get_observations").raw[name]
        )
    assert (
        after.tool("@list_code_values").description
        == template.tool("@list_code_values").description
    )
    assert "Never rank a total among its parts." in after.manifest.resources[0].content
    assert max(change.bump for change in changes_between(released, after)) == Bump.MINOR
    assert not after.findings
    assert upgrade_for(after) is None


def test_an_officers_own_words_and_choices_are_kept(released):
    own = "The code of the district that the gauge stands in"
    edited = released.set((*AREA, "description"), own)
    edited = edited.set((*FIGURES, "annotations"), {"openWorldHint": True})
    after = upgrade_for(edited)(edited)
    assert after.get((*AREA, "description")).startswith(f"{own}. A name will do too. Join several")
    assert after.get((*FIGURES, "annotations", "openWorldHint")) is True
    listed = released.set((*AREA, "enum"), ["NAT"])
    assert upgrade_for(listed)(listed).get(AREA) == listed.get(AREA)


def test_the_example_as_release_0_1_worded_it_leaves_no_fiction_with_real_data(released):
    guidance = ("resources", "@stats://guidance", "text")
    steps = released.get(guidance).partition("\n")[2].partition("\n\nFor how figures")[0]
    old = items.remove(example_draft(), (*FIGURES, "inputs", "@latest"))
    old = old.set(guidance, example_draft().get(guidance).partition("\n")[0] + "\n" + steps)
    for key in ("@ref_area", "@sex", "@age"):
        old = old.set((*FIGURES, "inputs", key, "schema", "description"), "A code.")
    ready = templates.TEMPLATES["statistics"].in_place_of_example(old)
    assert ready.get(guidance) == templates.statistics_template().get(guidance)


def test_an_input_named_latest_that_is_a_breakdown_stays_one():
    manifest = example_manifest()
    manifest["tools"][2]["inputs"]["latest"] = {"type": "string", "codelist": "LATEST"}
    draft = draft_of(manifest)
    assert draft.binding.of_tool(draft.tool(FIGURES[1])).inputs["latest"] == "breakdown:LATEST"


def test_many_tables_share_one_filter(tmp_path):
    (data := tmp_path / "data").mkdir()
    draft, known = templates.statistics_template(), []
    for number in range(30):
        (data / f"series-{number}.csv").write_text(f"idno\nS{number}\n")
        (data / f"observations-{number}.csv").write_text(
            f"SERIES,KIND_{number},TIME_PERIOD,OBS_VALUE\nS{number},,2024,3\nS{number},A,2024,2\n"
        )
        if number < 7 or number == 29:
            with cache.opened(data) as index:
                draft, known = fit_design_to_tables(draft, index, known), index.facts["breakdowns"]
    own = [f"kind_{number}" for number in range(5)]
    assert list(draft.tool(FIGURES[1]).inputs)[5:] == [*own, "filter"]
    assert not draft.findings
    arguments = {"idno": "S29", "filter": "KIND_29=A"}
    outcome = call_tool(draft.project(tmp_path), None, "get_observations", arguments)
    assert [row["OBS_VALUE"] for row in outcome.structured["observations"]] == [2]


def test_a_declared_operation_is_listed_given_an_example_and_served(monkeypatch, tmp_path):
    async def count_areas(tables, call):
        return {"total": len(tables.index.areas(tables.index.series(call.arguments["idno"])))}

    operation = replace(
        operations.METADATA,
        name="count_areas",
        parameters={"idno": Parameter("The series", required=True)},
        answer=AnswerShape(("total",)),
        handler=count_areas,
    )
    monkeypatch.setitem(operations.OPERATIONS, operation.name, operation)
    draft = draft_of(
        {
            "server": "s",
            "version": "1.0.0",
            "tools": [{"name": "count_areas", "inputs": {"idno": {"type": "string"}}}],
        }
    )
    with cache.opened(shutil.copytree(bundled.EXAMPLE / "data", tmp_path / "data")) as index:
        project = fit_design_to_tables(draft, index, []).project(tmp_path)
    (tool,) = list_tools(project)
    assert tool["outputSchema"]["required"] == ["total"]
    assert tool["inputSchema"]["examples"] == [{"idno": "FS_UNDERNOURISH_PCT"}]
    assert call_tool(project, None, "count_areas", {"idno": "POP_TOTAL"}).structured == {"total": 5}


@pytest.mark.parametrize(
    ("arguments", "verdict"),
    [
        ({"ref_area": "Northern Region+SOUTH", "latest": "1", "end_period": 2024}, "right"),
        ({"ref_area": "SOUTH+NORTH", "sex": "*"}, "right"),
        ({"ref_area": "NORTH"}, "invalid_arguments"),
        ({"ref_area": "NORTH+Atlantis"}, "invented_code"),
    ],
)
def test_a_trial_reads_a_call_as_the_server_does(arguments, verdict):
    question = TrialQuestion(
        "North against south?", ("get_observations",), {"ref_area": "NORTH+SOUTH"}, ""
    )
    with cache.opened(bundled.EXAMPLE / "data") as index:
        grader = Grader(example_draft().project(), index)
        result = grader.grade_first_call(
            question, "get_observations", {"idno": "POP_TOTAL", **arguments}
        )
    assert result.verdict == verdict, result.detail

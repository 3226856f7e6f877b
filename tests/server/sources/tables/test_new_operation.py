"""An operation on the tables needs only its declaration and its place in OPERATIONS."""

import shutil

import pytest

from manifest_server import list_tools
from manifest_server.common.messages import tr
from manifest_server.sources import KINDS
from manifest_server.sources.shapes import AnswerShape, ListField, OutputField
from manifest_server.sources.tables import cache
from manifest_server.sources.tables.operations import OPERATIONS, TableOperation
from manifest_server.sources.tables.operations.lookup import SERIES, find_series
from manifest_studio.catalog.edits.design_updates import fit_design_to_tables
from manifest_studio.clients.in_memory import call_tool
from manifest_studio.common import bundled
from tests.support import draft_of


async def list_areas(tables, call):
    areas = tables.index.areas(find_series(tables.index, call))
    rows = [{"code": area, "is_national": area in tables.index.whole_country} for area in areas]
    return {"area_count": len(rows), "areas": rows}


AREAS = TableOperation(
    "list_areas",
    tr("List the areas of a series"),
    {"idno": SERIES},
    AnswerShape(
        fields=("area_count",),
        rows=ListField("areas", ("code", "is_national")),
        new_fields={
            "area_count": OutputField(tr("Number of areas"), "integer"),
            "areas": OutputField(tr("Areas that have figures"), "array"),
            "is_national": OutputField(tr("Whether it is the whole country"), "boolean"),
        },
    ),
    lambda answer: ", ".join(row["code"] for row in answer["areas"]),
    handler=list_areas,
    example=lambda _, sample: {"idno": sample.idno},
)


@pytest.fixture
def project(monkeypatch, tmp_path):
    monkeypatch.setitem(OPERATIONS, AREAS.name, AREAS)
    tool = {"name": "list_areas", "inputs": {"idno": {"type": "string"}}, "required": ["idno"]}
    draft = draft_of({"server": "office", "version": "1.0.0", "tools": [tool]})
    with cache.opened(shutil.copytree(bundled.EXAMPLE / "data", tmp_path / "data")) as index:
        return fit_design_to_tables(draft, index, []).project(tmp_path)


def test_it_is_offered_and_listed_with_an_example_and_its_own_fields(project):
    assert all(AREAS.name in KINDS[kind].operations({}) for kind in ("tables", "sdmx"))
    assert AREAS.answer.meaning_of("area_count") == "Number of areas"
    (tool,) = list_tools(project)
    assert tool["inputSchema"]["examples"] == [{"idno": "FS_UNDERNOURISH_PCT"}]
    assert tool["outputSchema"]["properties"]["area_count"] == {
        "anyOf": [{"type": "integer"}, {"type": "null"}],
        "description": "Number of areas",
    }


def test_a_client_accepts_its_answer_and_is_told_of_a_wrong_series(project):
    reply = call_tool(project, None, "list_areas", {"idno": "POP_TOTAL"})
    assert not reply.is_error, reply.text
    assert reply.structured["area_count"] == 5
    assert sum(row["is_national"] for row in reply.structured["areas"]) == 1
    assert "NORTH" in reply.text
    reply = call_tool(project, None, "list_areas", {"idno": "POP_TOTL"})
    assert reply.is_error
    assert "The nearest: POP_TOTAL" in reply.text

"""Questions about several places, put to SDMX services in both versions of the REST API."""

import re
from dataclasses import replace

import pytest

from manifest_server.outbound.hosts import ANY_HOST
from manifest_studio.catalog.edits import dataflows
from manifest_studio.clients.in_memory import call_tool
from manifest_studio.ingest.sdmx.structures import ListedDataflow, Service, read_structure
from tests.support import recorded_sdmx, shared
from tests.support.loopback import serving

MORTALITY = "CME_MRY0T4"
APIS = {"2.1": recorded_sdmx.unicef, "3.0": recorded_sdmx.unicef_on_rest_3}


@pytest.fixture(scope="module")
def structure():
    """UNICEF's, which places only regions. Here Kenya and Ethiopia have a parent too."""
    shared("corpus/statistics")

    def with_parents(asked):
        reply = recorded_sdmx.unicef(asked)
        if not asked.path.startswith("/dataflow/"):
            return reply
        parent = b'<str:Parent><Ref id="UNICEF_ESA"/></str:Parent>'
        return re.sub(rb'( id="(?:KEN|ETH)">.*?)(?=</str:Code>)', rb"\1" + parent, reply)

    with serving(with_parents) as service:
        listed = ListedDataflow("UNICEF", "CME", "1.0", "")
        return read_structure(Service(service.url, "2.1"), listed, ANY_HOST)


@pytest.fixture
def connect(editing, structure):
    with serving(None) as service:

        def connect(api="2.1"):
            service.answer = APIS[api]
            flow = replace(structure.flow, address=service.url, api=api)
            dataflows.connect(editing, [replace(structure, flow=flow)], ANY_HOST)
            project = editing.workspace.laid_out(editing.draft())

            def ask(tool="get_observations", **arguments):
                service.asked.clear()
                outcome = call_tool(project, ANY_HOST, tool, arguments)
                return outcome.text if outcome.is_error else outcome.structured

            return service, ask

        yield connect


def figures(answer):
    assert isinstance(answer, dict), answer
    return {
        row.get("REF_AREA", answer["REF_AREA"]): (row["TIME_PERIOD"], row["OBS_VALUE"])
        for row in answer["observations"]
    }


def newest_recorded():
    return {
        area: (period, float(line[13]))
        for (area, *key, period), line in sorted(recorded_sdmx.unicef_rows()[1].items())
        if key == [MORTALITY, "_T", "_T"]
    }


@pytest.mark.parametrize("api", APIS)
def test_each_question_takes_one_search_one_call_and_one_request(connect, api):
    service, ask = connect(api)
    idno = ask("search_series", query="under-five mortality rate")["results"][0]["idno"]
    newest = newest_recorded()
    answers = {}
    for asked, areas in {
        "*": newest,
        "Brazil+Kenya": ["BRA", "KEN"],
        "brésil": ["BRA"],
        "UNICEF_SSA/*": ["UNICEF_ESA", "UNICEF_WCA"],
        "UNICEF_ESA/*": ["ETH", "KEN"],
    }.items():
        answers[asked] = ask(idno=idno, ref_area=asked, latest=1)
        assert figures(answers[asked]) == {area: newest[area] for area in areas}
        assert [request.query["lastNObservations"] for request in service.asked] == ["1"]
    assert "2023 for BRA; 2020 for KEN" in answers["Brazil+Kenya"]["notice"]
    marked = {row["REF_AREA"] for row in answers["*"]["observations"] if "total_over" in row}
    assert marked == {"WORLD", "UNICEF_SSA", "UNICEF_ECA", "UNICEF_ESA"}
    assert "does not say where every area lies" in answers["*"]["notice"]
    by_sex = ask(idno=idno, ref_area="BRA", sex="Female+Male", start_period=2020, end_period=2020)
    assert [row["SEX"] for row in by_sex["observations"]] == ["F", "M"]
    assert by_sex["observations"][0]["OBS_VALUE"] == 13.1817699535802


def test_a_service_with_other_habits_gives_the_same_latest(connect):
    service, ask = connect()

    def refusing(asked):
        return (501, "") if "lastNObservations" in asked.query else recorded_sdmx.unicef(asked)

    def ignoring(asked):
        return recorded_sdmx.unicef(replace(asked, target="/data/UNICEF,CME,1.0/all"))

    newest = newest_recorded()
    for service.answer in (refusing, ignoring):
        answer = ask(idno=MORTALITY, ref_area="BRA+KEN", latest=1)
        assert figures(answer) == {area: newest[area] for area in ("BRA", "KEN")}

    def without_the_newest_value(asked):
        return recorded_sdmx.unicef(asked).replace(f"2023,{newest['BRA'][1]}", "2023,NaN")

    service.answer = without_the_newest_value
    answer = ask(idno=MORTALITY, ref_area="*", latest=1)
    assert (figures(answer)["BRA"][0], len(figures(answer))) == ("2022", len(newest))
    assert service.asked[-1].target.endswith(f"/BRA.{MORTALITY}._T._T")

    service.answer = lambda asked: (403, "")
    assert "does not mean that there is no such" in ask(idno=MORTALITY, ref_area="*", latest=1)


def test_an_area_without_figures_is_named(connect):
    _, ask = connect()
    answer = ask(idno=MORTALITY, ref_area="Brazil+Kenya", start_period="2023")
    assert list(figures(answer)) == ["BRA"]
    assert "a figure for REF_AREA KEN" in answer["notice"]
    nothing = ask(idno=MORTALITY, ref_area="Brazil+Kenya", end_period="1950", latest=1)
    assert "from 1990 to 2023" in nothing["notice"]

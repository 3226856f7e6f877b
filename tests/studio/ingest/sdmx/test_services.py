"""SDMX services on loopback, connected in the studio and asked through a real client."""

import time
from dataclasses import replace

import pytest

from manifest_server import InputError, check_manifest
from manifest_server.outbound import web
from manifest_server.outbound.hosts import ANY_HOST
from manifest_studio.catalog.edits import dataflows, tables
from manifest_studio.clients.in_memory import call_tool
from manifest_studio.export.obstacles import failing_examples, obstacles_to_export
from manifest_studio.ingest.sdmx.structures import find_dataflows, read_structure
from tests.support import recorded_sdmx, shared
from tests.support.loopback import serving
from tests.support.recorded_sdmx import recorded


@pytest.fixture(autouse=True)
def _recordings():
    """Asked for here, because the service's own thread cannot skip a test."""
    shared("corpus/statistics")


def connect(editing, service, flow_id, **roles):
    found, flows = find_dataflows(service.url + "/", ANY_HOST)
    structure = read_structure(found, next(flow for flow in flows if flow.id == flow_id), ANY_HOST)
    structure = replace(structure, flow=replace(structure.flow, **roles))
    idnos = dataflows.connect(editing, [structure], ANY_HOST)
    project = editing.workspace.laid_out(editing.draft())
    assert [finding.message for finding in check_manifest(project.manifest)] == []
    assert obstacles_to_export(project) == failing_examples(project, ANY_HOST) == []
    return idnos


def ask(editing, idno, period=None, **arguments):
    periods = {"start_period": period, "end_period": period}
    project = editing.workspace.laid_out(editing.draft())
    outcome = call_tool(
        project, ANY_HOST, "get_observations", {"idno": idno, **periods, **arguments}
    )
    return outcome.text if outcome.is_error else outcome.structured


def values(answer):
    assert isinstance(answer, dict), answer
    return [row["OBS_VALUE"] for row in answer["observations"]]


def test_unicef(editing):
    with serving(recorded_sdmx.unicef) as service:
        assert len(connect(editing, service, "CME")) == 5  # of the 738 in its shared code list
        for area, period, codes, value in recorded_sdmx.UNDER_FIVE_MORTALITY:
            assert values(ask(editing, "CME_MRY0T4", period, ref_area=area, **codes)) == [value]
        answer = ask(editing, "CME_MRM0", "2020", ref_area="USA")
        assert service.asked[-1].target.endswith(
            "/USA.CME_MRM0._T._T?startPeriod=2020&endPeriod=2020"
        )
        assert values(answer) == [3.63811577117753]
        assert answer["UNIT_MEASURE"] == "Deaths per 1,000 live births"
        assert "from 1990 to 2023" in ask(editing, "CME_MRY0T4", "1950", ref_area="BRA")["notice"]
        assert "has data for USA" in ask(editing, "CME_MRM0", ref_area="KEN")["notice"]
        assert "ref_area is needed" in ask(editing, "CME_MRM0")


def test_the_ecb_which_has_no_area_and_ignores_the_key(editing):
    with serving(recorded_sdmx.ecb) as service:
        assert connect(editing, service, "EXR") == ["EXR"]
        answer = ask(editing, "EXR", currency="USD")
        assert (len(values(answer)), values(answer)[0], values(answer)[-1]) == (
            252,
            1.16078,
            1.111345,
        )
        assert (answer["REF_AREA"], answer["UNIT_MEASURE"]) == ("NAT", "US dollar")
        assert answer["notes"]["TITLE"] == "US dollar/Euro"
        assert values(ask(editing, "EXR", "2019-12", currency="USD")) == [1.111345]
        yen = ask(editing, "EXR", "2019", currency="JPY")
        assert (values(yen), yen["notice"]) == (
            [],
            "No data for CURRENCY JPY in NAT. There is data for USD.",
        )


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("data", "multiplier"), [("DER_data_csv10.csv", None), ("DER_data_ss21.xml", 6)]
)
def test_the_bis_on_rest_3(editing, data, multiplier):
    with serving(recorded_sdmx.bis(data)) as service:
        (idno,) = connect(editing, service, "WEBSTATS_DER_DATAFLOW")
        inputs = list(editing.draft().manifest.tools[2].inputs)[5:19]
        key = dict(zip(inputs, "A.U.A.B.5J.A.1E.A.HKD.TO1.A.A.3.C".split("."), strict=True))
        answers = [ask(editing, idno, period, **key) for period in ("2002", "2004", "2007")]
        assert list(map(values, answers)) == [[None], [14206.490766], [29929.036014]]
        assert answers[0]["observations"][0]["OBS_STATUS"] == "M"
        assert answers[1].get("UNIT_MULT") == multiplier
        assert service.asked[-1].target.endswith("3.C.*?c%5BTIME_PERIOD%5D=ge:2007+le:2007")


def test_insee_whose_structure_lacks_code_lists(editing):
    with serving(recorded_sdmx.insee) as service:
        connect(editing, service, "IPI-2010-A21", series="PRODUIT")
        assert values(ask(editing, "B", "2015-10", nature="BRUT")) == [105.61]
        assert values(ask(editing, "B", "2015-10", nature="CVS-CJO")) == [94.54]
        assert values(ask(editing, "B", "2014", nature="BRUT", freq="A")) == [92.31]


def test_a_dataflow_whose_period_is_an_ordinary_dimension(editing):
    def cbs(asked):
        if not asked.path.startswith("/data/"):
            return recorded("sdmx_cbs/dataflows.xml")
        return "DATAFLOW,Perioden,Topics,OBS_VALUE\nF,2010JJ00,Azie_8,1\nF,2020JJ00,Azie_8,2\n"

    with serving(cbs) as service:
        connect(editing, service, "DF_70203ned")
        assert values(ask(editing, "DF_70203ned", "2020", topics="Azie_8")) == [2]
        assert service.asked[-1].target.endswith("/.Azie_8")


def test_refreshing_keeps_the_officers_words_and_removing_can_be_undone(editing):
    with serving(recorded_sdmx.ecb) as service:
        connect(editing, service, "EXR")
        typed = {"name": "Euro rates", "license": "Free reuse"}
        tables.edit_series(editing, "Edit", {"EXR": typed})
        before = tables.catalog_of(editing.workspace, editing.draft()).tables()
        dataflows.refresh(editing, "EXR", ANY_HOST)
        assert tables.catalog_of(editing.workspace, editing.draft()).tables() == before
        dataflows.disconnect(editing, "EXR")
        assert not tables.has_data(editing.draft())
        editing.undo()
        assert ask(editing, "EXR", "2019-12")["license"] == "Free reuse"


HEADER = "DATAFLOW,FREQ,CURRENCY,TIME_PERIOD,OBS_VALUE,OBS_STATUS,OBS_CONF\n"
ROW = "ECB:EXR(1.0),M,USD,2019-12,"


@pytest.fixture
def with_data_reply(editing):
    with serving(recorded_sdmx.ecb) as service:
        connect(editing, service, "EXR")

        def ask_with(reply):
            def answer(asked):
                if not asked.path.startswith("/data/"):
                    return recorded_sdmx.ecb(asked)
                return reply(asked) if callable(reply) else reply

            service.answer = answer
            return ask(editing, "EXR", "2019", currency="USD")

        yield ask_with


def test_each_way_of_saying_no_data(with_data_reply):
    yen = HEADER + ROW.replace("USD", "JPY: Yen") + "1,A,F\n"
    no_results = '<Error><ErrorMessage code="100"/></Error>'
    for reply in ((404, "No results"), (204, ""), "", HEADER, no_results):
        answer = with_data_reply(lambda asked, none=reply: none if "USD" in asked.path else yen)
        assert values(answer) == []
        assert answer["notice"] == "No data for CURRENCY USD in NAT. There is data for JPY."


def test_an_outage_is_never_no_data(with_data_reply, monkeypatch):
    monkeypatch.setattr(web, "_FIRST_PAUSE", 0)
    for reply in (
        (500, "Traceback at internal-host"),
        (503, ""),
        (403, ""),
        (404, "<html>Maintenance</html>"),
        (429, "", {"Retry-After": "120"}),
        "<html><body>Maintenance</body></html>",
        '{"message": "Maintenance"}',
        HEADER + ROW[:-8],
        (200, HEADER + ROW + "1.1", {"Content-Length": 999}),
        HEADER + ROW + "1,A,F\n" + ROW + "2,A,F\n",
    ):
        message = with_data_reply(reply)
        assert "does not mean that there is no such figure" in message, reply
        assert "internal-host" not in message
        assert "127.0.0.1" not in message
    assert "in 120 seconds" in with_data_reply((429, "", {"Retry-After": "120"}))
    assert "no figures at all" in with_data_reply((404, '{"message": "no route"}'))


def test_too_large_says_how_to_narrow(with_data_reply):
    for reply in ((413, ""), recorded("eurostat/footer_413.xml")):
        assert "too large. Ask for fewer periods, or give freq" in with_data_reply(reply)


@pytest.mark.thorough
def test_a_busy_service_is_asked_again_when_it_says(with_data_reply):
    times = []

    def busy_once(asked):
        times.append(time.monotonic())
        return (429, "", {"Retry-After": "1"}) if len(times) == 1 else HEADER + ROW + "1.5,A,F\n"

    assert values(with_data_reply(busy_once)) == [1.5]
    assert times[1] - times[0] >= 1


def test_dialects_missing_values_and_confidential_values(with_data_reply):
    def plain_csv_only(asked):
        return HEADER + ROW + "1.5,A,F\n" if asked.headers["accept"] == "text/csv" else (406, "")

    both = "STRUCTURE;ACTION;CURRENCY: Currency;TIME_PERIOD: Time;OBS_VALUE\n"
    both += (
        "dataflow;I;USD: US: dollar;2019-12: 2019-12;1,5\ndataflow;D;USD: US: dollar;2019-11;9\n"
    )
    for reply, expected in (
        (plain_csv_only, [1.5]),
        (both, [1.5]),
        (HEADER + ROW + "NaN,M,F\n", [None]),
        (HEADER + ROW + "0,M,F\n", [None]),
        (HEADER + ROW + "7,A,C\n", [None]),
        (HEADER + ROW + "7,Q,F\n", [None]),
    ):
        assert values(with_data_reply(reply)) == expected


def test_an_address_that_is_no_sdmx_service_says_so():
    with serving(lambda asked: "<html>Welcome</html>") as service:
        with pytest.raises(InputError, match="did not answer with SDMX structures"):
            find_dataflows(service.url, ANY_HOST)
        for address in (f"{service.url}?key=1", service.url.replace("//", "//a:b@"), "ftp://x"):
            with pytest.raises(InputError, match="address"):
                find_dataflows(address, ANY_HOST)
        assert len(service.asked) == 2

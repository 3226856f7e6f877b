"""SDMX messages written by the standards' rules give the same figures, loaded or asked live."""

import pytest

from manifest_server import InputError
from manifest_server.outbound.hosts import ANY_HOST
from manifest_server.sources.sdmx import digest
from manifest_server.sources.sdmx.failures import UnknownCodes
from manifest_studio.clients.in_memory import call_tool
from manifest_studio.ingest.choices import OpenQuestions
from tests.support import sdmx_services
from tests.support.loading import load_text
from tests.support.loopback import serving
from tests.support.sdmx_services import FAULT, QUEUED, project_on

OUTAGE = "does not mean that there is no such figure"
HEADER = "REF_AREA,SEX,TIME_PERIOD,OBS_VALUE\n"


def answer_of(project, **arguments):
    arguments = {"idno": "S", "ref_area": "KE", **arguments}
    outcome = call_tool(project, ANY_HOST, "get_observations", arguments)
    return outcome.text if outcome.is_error else outcome.structured


def figures(answer, *more):
    assert isinstance(answer, dict), answer
    names = ("TIME_PERIOD", "OBS_VALUE", *more)
    return [tuple(map(row.get, names)) for row in answer["observations"]]


@pytest.fixture
def live(tmp_path):
    with serving(None) as service:

        def ask(reply, **arguments):
            service.answer = reply if callable(reply) else lambda _: reply
            service.asked.clear()
            return answer_of(project_on(service.url, tmp_path), **arguments)

        ask.asked = service.asked
        yield ask


@pytest.fixture(params=["loaded", "live"])
def served(request):
    """Gives the answer for the women of KE, from a file or from a reply."""

    def ask(text, **arguments):
        if request.param == "live":
            return request.getfixturevalue("live")(text, sex="F", **arguments)
        editing = request.getfixturevalue("editing")
        load_text(editing, text)
        return answer_of(editing.workspace.laid_out(editing.draft()), sex="F", **arguments)

    return ask


def message(attributes, *rows, start=("DATAFLOW", "A:S(1.0)")):
    header = f"{start[0]},REF_AREA,SEX,TIME_PERIOD,OBS_VALUE,{attributes}\n"
    return header + "".join(f"{start[1]},{row}\n" for row in rows)


@pytest.mark.parametrize(
    "start", [("DATAFLOW", "A:S(1.0)"), ("STRUCTURE,STRUCTURE_ID", "dataflow,A:S(1.0)")]
)
def test_attribute_rows_apply_without_an_action_and_a_tilde_is_no_code(served, start):
    text = message(
        "UNIT_MULT,CONF_STATUS",
        *("KE,F,2018,1,,#N/A", "KE,F,2019,2,3,", "KE,F,2020,3,#N/A,", "KE,F,2021,#N/A,,"),
        *("KE,M,2018,4,,", "UG,F,2018,5,,"),
        *("~,~,~,,9,", "KE,~,~,,6,", "~,F,2020,,,C", "~,M,~,,,C"),
        start=start,
    )
    assert figures(served(text), "UNIT_MULT")[:2] == [("2018", 1, 6), ("2019", 2, 3)]
    assert figures(served(text))[2:] == [("2020", None), ("2021", None)]


@pytest.mark.parametrize("is_shared", [False, True])
def test_january_to_march_is_the_third_quarter_of_a_year_from_july(served, is_shared):
    own = "" if is_shared else "--07-01"
    rows = [f"KE,F,2019-Q3,1,{own}", f"KE,F,2020-Q1,2,{own}", "KE,M,2020-Q1,3,"]
    text = message("REPORTING_YEAR_START_DAY", *rows, *["KE,F,~,,--07-01"] * is_shared)
    answer = served(text, start_period="2020-01", end_period="2020-03")
    assert figures(answer) == [("2020-Q1", 1)]
    assert "--07-01" not in str(answer)


def test_a_calendar_year_keeps_the_start_day_that_came_with_it(served):
    answer = served(message("REPORTING_YEAR_START_DAY", "KE,F,2019,1,--07-01", "KE,M,2019,2,"))
    assert (figures(answer), "--07-01" in str(answer)) == ([("2019", 1)], True)


def test_a_time_range_is_its_days(served):
    rows = (
        "KE,F,2019-07-01/P1Y,1,A",
        "KE,F,2020-07-01T00:00:00/P1Y,2,A",
        "KE,M,2019-07-01/P1Y,3,A",
    )
    answer = served(message("OBS_STATUS", *rows), start_period="2020")
    assert figures(answer) == [("2020-07/2021-06", 2)]


def test_a_zero_that_stands_for_nothing_is_missing(served):
    statuses = ("K", "bm", "dz", "N", "A")
    rows = [f"KE,F,{2010 + n},0,{status}" for n, status in enumerate(statuses)]
    answer = served(message("OBS_STATUS", *rows, "KE,F,2020,7,K", "KE,M,2020,1,A"))
    assert [value for _, value in figures(answer)] == [None, None, None, 0, 0, 7]


def test_extra_cells_are_never_a_figure(live, editing):
    text = message("OBS_STATUS", "KE,F,2019,5,", "KE,F,2020,1,234,567,")
    assert OUTAGE in live(text)
    with pytest.raises((InputError, OpenQuestions), match="line 3"):
        load_text(editing, text)


def test_a_service_that_goes_by_the_reporting_years_name_is_asked_for_the_year_before(live):
    def by_name(asked):
        rows = ("KE,_T,2019-Q3,1,--07-01", "KE,_T,2020-Q1,2,--07-01")
        start = asked.query["startPeriod"]
        return message("REPYEARSTART", *(row for row in rows if row[6:10] >= start))

    answer = live(by_name, start_period="2020", end_period="2020")
    assert figures(answer) == [("2020-Q1", 1), ("2020-Q3", 2)]


def test_a_date_with_a_time_of_day_is_within_its_day(served):
    rows = ("KE,F,2020-01-15T00:00:00,1,A", "KE,F,2020-01-16T00:00:00,2,A", "KE,M,2020-01-16,3,A")
    answer = served(message("OBS_STATUS", *rows), start_period="2020-01-16")
    assert [(period[:10], value) for period, value in figures(answer)] == [("2020-01-16", 2)]


def test_statistics_canadas_c_is_a_grade_and_its_x_withholds(editing):
    header = "REF_DATE,GEO,DGUID,UOM,SCALAR_FACTOR,VECTOR,COORDINATE,VALUE,STATUS,SYMBOL,DECIMALS\n"
    row = "{},Canada,2016A000011124,Persons,units,v1,1,{},{},,0\n"
    rows = [(2018, 5, "A"), (2019, 6, "C"), (2020, "", "x"), (2021, "", "F")]
    load_text(editing, header + "".join(row.format(*cells) for cells in rows), series="S")
    project = editing.workspace.laid_out(editing.draft())
    answer = call_tool(project, ANY_HOST, "get_observations", {"idno": "S", "ref_area": "*"})
    assert figures(answer.structured or answer.text, "OBS_STATUS") == [
        ("2018", 5, "A"),
        ("2019", 6, "C"),
        ("2020", None, "x"),
        ("2021", None, "F"),
    ]


def test_moments_of_one_day_are_each_a_figure(live):
    text = HEADER + "KE,_T,2020-01-15T16:00:00Z,2\nKE,_T,2020-01-15T10:30:00Z,1\n"
    assert figures(live(text)) == [("2020-01-15T10:30:00", 1), ("2020-01-15T16:00:00", 2)]
    assert figures(live(text, latest=1)) == [("2020-01-15T16:00:00", 2)]


def xml(body, prolog="", footer=""):
    return f"{prolog}<StructureSpecificData>{body}{footer}</StructureSpecificData>"


SERIES = '<Series REF_AREA="KE" SEX="_T"><Obs TIME_PERIOD="2019-Q3" OBS_VALUE="1"/></Series>'


def test_a_reply_that_may_be_cut_in_its_last_value_is_asked_for_as_sdmx_ml(live):
    cut = HEADER + "KE,_T,2020,12"
    assert "broke off in the middle of a line" in live(cut)
    whole = xml(f"<DataSet>{SERIES}</DataSet>")
    answer = live(lambda asked: cut if "csv" in asked.headers["accept"] else whole)
    assert figures(answer) == [("2019-Q3", 1)]


def test_sdmx_ml_lends_the_attributes_of_its_data_set_and_groups(live):
    group = '<Group REF_AREA="KE" UNIT_MULT="3"/>'
    text = xml(f'<DataSet REPORTING_YEAR_START_DAY="--07-01">{SERIES}{group}</DataSet>')
    assert figures(live(text), "UNIT_MULT") == [("2020-Q1", 1, 3)]


def test_sdmx_ml_that_cannot_be_read_whole_is_an_outage(live):
    whole = f"<DataSet>{SERIES}</DataSet>"
    for text in (
        xml(whole, '<?xml version="1.0" encoding="no-such"?>'),
        xml(whole, '<?xml version="1.0" encoding="shift_jis"?>'),
        xml(whole, '<!DOCTYPE a [<!ENTITY b "c">]>'),
        xml(whole, footer='<Footer><Message code="500" severity="Error"/></Footer>'),
        xml(whole)[:-9],
    ):
        assert OUTAGE in live(text), text


@pytest.mark.parametrize(
    "service", [sdmx_services.eurostat, sdmx_services.without_results, sdmx_services.oecd]
)
@pytest.mark.parametrize(
    ("arguments", "notice", "requests"),
    [
        ({"start_period": "2030"}, "from 2019 to 2020", 2),
        ({"start_period": "2030", "latest": 1}, "from 2019 to 2020", 2),
        ({"ref_area": "TZ"}, "has data for KE", 3),
        ({"sex": "M"}, "No data for SEX M in KE", 2),
    ],
)
def test_what_a_service_lacks_is_no_data_after_few_requests(
    live, service, arguments, notice, requests
):
    answer = live(service, **arguments)
    assert (figures(answer), len(live.asked)) == ([], requests)
    assert notice in answer["notice"]


def test_one_area_that_eurostat_lacks_does_not_cost_the_others(live):
    answer = live(sdmx_services.eurostat, ref_area="KE+TZ+UG", start_period="2020")
    assert figures(answer, "REF_AREA") == [("2020", 5, "KE"), ("2020", 5, "UG")]
    assert "TZ" in answer["notice"]
    assert UnknownCodes("").rest_of({"geo": ["KE", "TZ"], "sex": ["T"]}, "TIME") == {"sex": ["T"]}


def test_a_code_that_one_dimension_lacks_is_still_asked_for_in_another():
    lacking = UnknownCodes(sdmx_services.NOT_ALLOWED.format("AGE=TOTAL, SEX=X"))
    key = {"age": ["TOTAL", "Y15"], "sex": ["TOTAL", "X"]}
    assert lacking.rest_of(key, "TIME_PERIOD") == {"age": ["Y15"], "sex": ["TOTAL"]}


def test_too_much_for_eurostat_says_how_to_narrow_after_one_request(live):
    for reply in (QUEUED, (413, FAULT.format(413, "EXTRACTION_TOO_BIG"))):
        text = live(reply)
        assert ("too large. Ask for fewer periods" in text, len(live.asked)) == (True, 1)
        assert ("in a few minutes" in text) == (reply is QUEUED)
    assert OUTAGE in live((400, FAULT.format(150, "Some other fault of meaning")))


def test_a_long_reply_is_read_by_a_worker_with_the_same_results(live):
    text = HEADER + "".join(f"KE,_T,{year},{year}\n" for year in range(1000, 5000))
    assert figures(live(text, start_period="4999")) == [("4999", 4999)]
    assert "does not fit its header" in live(text + "KE,_T,5000,1,234\n")


def test_a_reply_with_too_many_lines_of_figures_is_refused(live, monkeypatch):
    monkeypatch.setattr(digest, "MOST_SLICES", 1)
    assert "too large" in live(HEADER + "KE,_T,2020,1\nKE,F,2020,1\n")

"""JSON APIs, bound as docs/apis.md binds them, on recordings and on their own descriptions."""

import json
import re

import pytest

from manifest_server.manifest.binding import parse_binding
from manifest_server.manifest.project import Project
from manifest_server.outbound import web
from manifest_server.outbound.hosts import ANY_HOST
from manifest_server.sources.api import paging
from manifest_studio.clients.in_memory import call_tool
from tests.support import REPOSITORY, shared
from tests.support.loopback import serving

PAGE = (REPOSITORY / "docs" / "apis.md").read_text(encoding="utf-8")
WORLD_BANK, DATA360, NADA = re.findall("```yaml\n(.*?)```", PAGE, re.DOTALL)[:3]


def ask(binding, answer, **arguments):
    binding = parse_binding(binding.encode(), "binding.yaml")
    (settings,) = binding.sources.values()
    ((name, operation),) = next(iter(binding.operations.values())).items()
    inputs = {parameter: {"type": "string"} for parameter in operation.parameters}
    manifest = {"server": "s", "version": "1.0.0", "tools": [{"name": name, "inputs": inputs}]}
    with serving(answer) as service:
        settings["address"] = service.url
        outcome = call_tool(Project(manifest, binding, REPOSITORY), ANY_HOST, name, arguments)
    return outcome.text if outcome.is_error else outcome.structured, service.asked


def world_bank(*names, **arguments):
    replies = [shared(f"corpus/statistics/wb_api/{name}.json").read_bytes() for name in names]
    last = [{"page": 2, "pages": 2, "total": 4}, None]
    arguments = {"ref_area": "JPN", "idno": "NY.GDP.MKTP.CD", **arguments}
    return ask(WORLD_BANK, lambda _: replies.pop(0) if replies else last, **arguments)


def figures(answer):
    return {
        (row["REF_AREA"], row["TIME_PERIOD"]): row["OBS_VALUE"] for row in answer["observations"]
    }


def test_the_world_banks_recordings_give_their_known_values():
    answer, asked = world_bank("gdp_JPN_USA_page1of3", "gdp_all_page1", start="2018", end="2020")
    found = figures(answer)
    assert [found["JPN", year] for year in ("2018", "2019", "2020")] == [
        4954806619995.19,
        5081769542379.77,
        None,
    ]
    assert found["ARB", "2019"] == 2817414584665.11
    assert (answer["RELEASE"], answer["license"]) == ("2021-05-25", "CC BY 4.0")
    assert (
        asked[1].target
        == "/country/JPN/indicator/NY.GDP.MKTP.CD?format=json&per_page=500&date=2018:2020&page=2"
    )
    assert "with 100 of 122 rows" in answer["notice"]


def test_the_world_banks_error_with_status_200_is_an_error_and_its_empty_reply_is_not():
    assert (
        "refused the request: The provided parameter value is not valid"
        in world_bank("error_http200")[0]
    )
    empty, _ = ask(WORLD_BANK, lambda _: [{"pages": 0, "total": 0}, None], ref_area="A", idno="B")
    assert (empty["observations"], empty["notice"]) == ([], "No data for these inputs.")
    assert "start and end together" in world_bank("gdp_all_page1", start="2018")[0]


def test_a_service_that_ignores_the_page_gives_no_row_twice():
    answer, _ = world_bank("gdp_2018_2019_perpage2", "gdp_2018_2019_perpage2")
    assert len(answer["observations"]) == 2
    assert "2 of 4 rows" in answer["notice"]


def data360(values, per_page=2, **more):
    def answer(asked):
        skip = int(asked.query.get("skip", 0))
        rows = [
            {
                "TIME_PERIOD": 2000 + index,
                "OBS_VALUE": value,
                "REF_AREA": "KEN",
                "UNIT_MULT": "",
                "OBS_CONF": "PU",
            }
            | more
            for index, value in enumerate(values)
        ]
        return {"count": len(rows), "value": rows[skip : skip + per_page]}

    return answer


def test_data360s_pages_are_followed_and_its_texts_become_figures():
    answer, asked = ask(
        DATA360, data360(["1.50", None, "<2.5", "0", ""], UNIT_MULT="3"), INDICATOR="X"
    )
    assert list(figures(answer).values()) == [1.5, None, None, 0, None]
    assert [request.query.get("skip") for request in asked] == [None, "2", "4"]
    assert (
        answer["observations"][2]["OBS_VALUE_TEXT"],
        answer["observations"][0]["UNIT_MULT"],
    ) == ("<2.5", 3)
    assert "notice" not in answer
    withheld, _ = ask(DATA360, data360(["7"], OBS_CONF="C"), INDICATOR="X")
    assert list(figures(withheld).values()) == [None]


def test_it_says_when_it_stopped_or_cut():
    answer, asked = ask(DATA360, data360(["1"] * 30), INDICATOR="X")
    assert (len(asked), answer["notice"]) == (
        5,
        "Stopped after 5 pages, with 10 of 30 rows. Ask for less at a time.",
    )
    answer, _ = ask(DATA360, data360(["1"] * 900, per_page=1000), INDICATOR="X")
    assert f"Cut after {len(answer['observations'])} of 900 rows" in answer["notice"]


def test_nadas_pages_and_errors():
    def nada(asked):
        if asked.query["sk"] == "bad":
            return {"status": "error", "message": "Unknown filter"}
        rows = [{"idno": f"S{asked.query.get('page', 1)}", "title": "T"}]
        return {"result": {"found": "2", "total": "9000", "rows": rows}}

    answer, _ = ask(NADA, nada, query="rain")
    assert answer == {"results": [{"idno": "S1", "name": "T"}, {"idno": "S2", "name": "T"}]}
    assert "refused the request: Unknown filter" in ask(NADA, nada, query="bad")[0]


@pytest.mark.parametrize(
    "reply",
    [
        (500, {"message": "db down"}),
        (503, ""),
        (401, {"message": "db down"}),
        (400, {"message": "db down at 10.0.0.5 in /srv/app/main.py"}),
        (404, "<html>db down</html>"),
        "<html>db down</html>",
        {"value": "db down"},
        {"errors": [{"message": "timed out"}], "value": None},
        {"Status": "REQUEST_NOT_PROCESSED", "Message": ["limit"], "value": []},
        {"value": None, "message": "Database unavailable"},
        (202, {"value": []}),
        {"count": 1, "value": [{"TIME_PERIOD": "2020", "renamed": 1}]},
    ],
    ids=range(12),
)
def test_a_failure_is_never_no_data_and_shows_no_insides(reply, monkeypatch):
    monkeypatch.setattr(web, "_FIRST_PAUSE", 0)
    first = data360(["1"] * 3)
    message, _ = ask(
        DATA360, lambda asked: reply if "skip" in asked.query else first(asked), INDICATOR="X"
    )
    assert "does not mean that there is no such figure" in message
    assert "db down" not in message


LINKED = """
sources:
  api:
    kind: api
    operations:
      get_rows:
        path: /rows
        rows: /rows
        outputs: {TIME_PERIOD: {row: /t}, OBS_VALUE: {row: /v}}
        paging: %s
"""


@pytest.mark.parametrize(
    "paging",
    [
        "{style: link}",
        "{style: link, next: /link}",
        "{style: cursor, next: /token, parameter: after}",
    ],
)
def test_links_and_tokens_are_followed_and_rows_that_look_alike_are_flagged(paging):
    def answer(asked):
        if "after" in asked.query:
            return {"rows": [{"t": "2020", "v": 2, "sex": "M"}], "link": None}
        first = {"rows": [{"t": "2020", "v": 1, "sex": "F"}], "link": "?after=x", "token": "x"}
        return 200, first, {"Link": '</rows?after=x>; rel="next"'}

    found, _ = ask(LINKED % paging, answer)
    assert [row["OBS_VALUE"] for row in found["observations"]] == [1, 2]
    assert "none of them can be taken for the total" in found["notice"]


ROW = {"t": "2020", "v": 1}


@pytest.mark.parametrize(
    ("paging", "replies", "rows", "notice"),
    [
        ("{}", [{"rows": [ROW], "next": "/rows?page=2"}], 1, "there may be more"),
        ("{}", [(206, {"rows": [ROW]})], 1, "there may be more"),
        (
            "{style: cursor, next: /n, parameter: c}",
            [{"rows": [], "n": "b"}, {"rows": [ROW], "n": False}],
            1,
            "",
        ),
        (
            "{style: page, parameter: p, pages: /n}",
            [{"rows": [ROW], "n": 3}, {"rows": None}],
            1,
            "there may be more",
        ),
        (
            "{style: page, parameter: p}",
            [{"rows": [ROW]}, (404, {"detail": "Invalid page."})],
            1,
            "",
        ),
    ],
)
def test_an_answer_is_whole_or_says_that_it_is_not(paging, replies, rows, notice):
    found, _ = ask(LINKED % paging, lambda _: replies.pop(0))
    assert (len(found["observations"]), replies) == (rows, [])
    assert notice in found["notice"] if notice else "notice" not in found


def test_pages_that_count_from_zero_and_rows_that_are_announced_and_not_sent():
    def spring(asked):
        page = int(asked.query.get("p", 0))
        return {"number": page, "n": 2, "rows": [{"t": 2020 + page, "v": page}]}

    found, _ = ask(LINKED % "{style: page, parameter: p, pages: /n}", spring)
    assert [row["OBS_VALUE"] for row in found["observations"]] == [0, 1]
    assert "sent none" in ask(LINKED % "{total: /n}", lambda _: {"n": 40, "rows": None})[0]
    unscaled, _ = ask(
        DATA360, lambda _: {"value": [{"TIME_PERIOD": "2020", "OBS_VALUE": "1"}]}, INDICATOR="X"
    )
    assert "did not send REF_AREA, UNIT_MULT and CONF_STATUS" in unscaled["notice"]


def test_a_link_to_another_host_is_not_followed():
    with serving(lambda _: {}) as other:
        message, _ = ask(
            LINKED % "{style: link, next: /link}",
            lambda _: {"rows": [{"t": 1, "v": 1}], "link": other.url},
        )
    assert ("another host" in message, other.asked) == (True, [])


def test_a_withheld_figure_says_why_and_a_grade_of_c_withholds_nothing():
    withheld, _ = ask(DATA360, data360(["7"], OBS_STATUS="C"), INDICATOR="X")
    assert list(figures(withheld).values()) == [None]
    assert 'Figures marked "C" are given as null' in withheld["notice"]
    graded, _ = ask(
        DATA360 + "        statuses: grades\n", data360(["7"], OBS_STATUS="C"), INDICATOR="X"
    )
    assert (list(figures(graded).values()), "notice" in graded) == ([7], False)


def test_the_sample_reply_in_data360s_description_is_served():
    description = json.loads(shared("corpus/openapi/worldbank_data360.json").read_bytes())
    reply = description["paths"]["/data360/data"]["get"]["responses"]["200"]
    rows = reply["content"]["application/json"]["examples"]["sample"]["value"]["value"]
    answer, _ = ask(DATA360, lambda _: {"count": len(rows), "value": rows}, INDICATOR="X")
    assert {row["OBS_CONF"] for row in rows} == {"PU"}
    assert list(figures(answer).values()) == [float(row["OBS_VALUE"]) for row in rows]
    assert (figures(answer)["ARB", "1970"], "notice" in answer) == (38.7168, False)


@pytest.mark.parametrize(("status", "served"), [("K", None), ("bm", None), ("dz", None), ("A", 0)])
def test_a_zero_is_missing_where_its_status_says_so(status, served):
    answer, _ = ask(DATA360, data360(["0"], OBS_STATUS=status), INDICATOR="X")
    assert list(figures(answer).values()) == [served]


SINGLE = """
sources:
  api:
    kind: api
    operations:
      get_figure:
        path: /figure
        parameters: {version: {in: header, name: %s}}
        outputs: {OBS_VALUE: {reply: /data}}
"""


def test_a_single_figure_that_is_null_beside_a_failure_is_an_outage():
    binding = SINGLE % "X-Version"
    failure = {"data": None, "message": "Database unavailable"}
    assert "said: Database unavailable. This does not mean" in ask(binding, lambda _: failure)[0]
    assert ask(binding, lambda _: {"data": None, "message": "OK"})[0] == {"OBS_VALUE": None}


@pytest.mark.parametrize("name", ["Host", "Content-Length", "Año"])
def test_an_input_cannot_become_a_header_that_http_sets_or_forbids(name):
    message, asked = ask(SINGLE % name, lambda _: {"data": 1}, version="1")
    assert (isinstance(message, str), asked) == (True, [])


def test_long_pages_are_read_by_a_worker_with_the_same_results(monkeypatch):
    service = data360(["1.50", "2", None])
    in_place, _ = ask(DATA360, service, INDICATOR="X")
    monkeypatch.setattr(paging, "document_of", None)  # which only a worker now has
    padded = data360(["1.50", "2", None], COMMENT_OBS="x" * web.MOST_BYTES_READ_IN_PLACE)
    assert ask(DATA360, padded, INDICATOR="X")[0] == in_place

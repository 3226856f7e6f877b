"""Tidy tables that are not the example's."""

import asyncio

import pytest

from manifest_server import InputError, read_project
from manifest_server.runtime import open_runtime
from tests.support import connected

HEADER = "SERIES,REF_AREA,SEX,AGE,TIME_PERIOD,OBS_VALUE,OBS_STATUS\n"
BREAKDOWNS = "POP_TOTAL,NAT,F,Y,2000,1,A\n"  # the example's inputs need these two to exist


@pytest.fixture
def ask(example):
    def ask(table, tool="get_observations", **arguments):
        (example / "data/observations.csv").write_text(HEADER + BREAKDOWNS, encoding="utf-8")
        (example / "data/observations-more.csv").write_bytes(
            table if isinstance(table, bytes) else table.encode()
        )
        with open_runtime(read_project(example)):
            pass  # a fault in the tables is raised here, outside the client's task group

        async def call():
            async with connected(example) as client:
                return await client.call_tool(tool, arguments or {"idno": "PR_CPI"})

        result = asyncio.run(call())
        return result.content[0].text if result.is_error else result.structured_content

    return ask


def values(answer):
    return [row["OBS_VALUE"] for row in answer["observations"]]


@pytest.mark.parametrize("total", ["_T", "T", "TOTAL", "Total", ""])
def test_each_usual_total_is_found_wherever_its_row_is(ask, total):
    table = f"{HEADER}PR_CPI,NAT,M,,2020,1,\nPR_CPI,NAT,{total},,2020,2,\nPR_CPI,NAT,F,,2020,3,\n"
    assert values(ask(table)) == [2]
    assert values(ask(table, idno="PR_CPI", sex="_T")) == [2]


def test_without_a_total_every_row_comes_with_its_code(ask):
    table = f"{HEADER}PR_CPI,NAT,M,,2020,1,\nPR_CPI,NAT,F,,2020,3,\n"
    answer = ask(table)
    assert [(row["SEX"], row["OBS_VALUE"]) for row in answer["observations"]] == [
        ("M", 1),
        ("F", 3),
    ]
    assert "no total over SEX" in answer["notice"]
    assert values(ask(table, idno="PR_CPI", sex="_T")) == []


def test_the_binding_can_say_which_code_is_the_total(ask, example):
    (example / "binding.yaml").write_text(
        "sources: {tables: {kind: tables, totals: {SEX: 00, AGE: null}}}"
    )
    rows = ["T,T,2020,1", "00,T,2020,2", "00,Y,2020,3"]
    assert values(ask(HEADER + "".join(f"PR_CPI,NAT,{row},\n" for row in rows))) == [2, 3]


def test_a_unit_that_differs_by_row_is_never_passed_off_as_one(ask):
    table = "SERIES,UNIT_MEASURE,TIME_PERIOD,OBS_VALUE\nPR_CPI,T,2020,1\nPR_CPI,KG,2020,1000\n"
    answer = ask(table)
    assert [row["UNIT_MEASURE"] for row in answer["observations"]] == ["T", "KG"]
    assert answer["UNIT_MEASURE"].startswith("differs by row")


def test_codes_stay_text_and_an_area_is_never_guessed(ask):
    table = f"{HEADER}PR_CPI,NA,,,2020,1,\nPR_CPI,004,,,2020,2,\n"
    assert values(ask(table, idno="PR_CPI", ref_area="NA")) == [1]
    assert values(ask(table, idno="PR_CPI", ref_area="004")) == [2]
    assert "ref_area is needed" in ask(table)


def test_one_code_in_two_unicode_spellings_is_one_code(ask):
    table = f"{HEADER}PR_CPI,RÉ,,,2020,1,\nPR_CPI,RE\u0301,,,2021,2,\n"
    assert values(ask(table, idno="PR_CPI", ref_area="RÉ")) == [1, 2]


def test_bounds_attributes_and_multipliers_travel_with_their_row(ask):
    table = "SERIES,TIME_PERIOD,OBS_VALUE,UNIT_MULT,attribute:NOTE\n"
    table += "PR_CPI,2020,<2.5,3,Small\nPR_CPI,2021,9007199254740993,0,\n"
    answer = ask(table)
    first, second = answer["observations"]
    assert first == {
        "TIME_PERIOD": "2020",
        "OBS_VALUE": None,
        "OBS_STATUS": None,
        "OBS_VALUE_TEXT": "<2.5",
        "UNIT_MULT": 3,
        "NOTE": "Small",
    }
    assert (second["OBS_VALUE"], second["UNIT_MULT"]) == (9007199254740993, 0)
    assert "UNIT_MULT" not in answer


def test_a_long_answer_is_cut_between_periods_and_says_how_to_go_on(ask):
    rows = [f"PR_CPI,NAT,{sex},,{year},{year},\n" for year in range(1700, 2000) for sex in "FMX"]
    first = ask(HEADER + "".join(rows))
    assert first["notice"].endswith("call again with start_period 1866.")
    rest = ask(HEADER + "".join(rows), idno="PR_CPI", start_period="1866")
    assert len(values(first) + values(rest)) == len(rows)


@pytest.mark.parametrize(
    "table",
    [
        "\ufeffSERIES,TIME_PERIOD,OBS_VALUE\r\nPR_CPI,2020,1.5\r\n",
        "Prices, as of May\n\nseries; Time Period ;obs_value;\n\n PR_CPI ;2020;1.5;\n;;;\n",
        "OBS_VALUE\tSERIES\tTIME_PERIOD\n1.5\tPR_CPI\t2020\n1.5\tPR_CPI\t2020",
    ],
)
def test_a_table_as_people_save_it_reads_the_same(ask, table):
    assert values(ask(table)) == [1.5]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (
            f"{HEADER}PR_CPI,NAT,,,2020,1,\nPR_CPI,,_T,,2020,2,\n",
            "line 3: an earlier row has the same",
        ),
        (f'{HEADER}PR_CPI,NAT,,,2020,"1,5",\n', 'line 2: the value "1,5" is not a plain number'),
        (f"{HEADER}PR_CPI,NAT,,,2020,1,5,A\n", "line 2: the row has 8 cells"),
        (f"{HEADER}PR_CPI,NAT,,,2020,nan,\n", "not a plain number"),
        (f"{HEADER}PR_CPI,NAT,,,01/02/2020,1,\n", 'the period "01/02/2020"'),
        (f"{HEADER}OTHER,NAT,,,2020,1,\n", '"OTHER" is not in data/series.csv'),
        (f'{HEADER}PR_CPI,NAT,,,2020,"1,\n', "a quote is not closed"),
        ("SERIES,TIME_PERIOD,OBS_VALUE,CONF_STATUS\nPR_CPI,2020,7,C\n", "must not hold it"),
        ("SERIES,TIME_PERIOD,OBS_VALUE,obs_conf\nPR_CPI,2020,7,N\n", "must not hold it"),
        ("SERIES,TIME_PERIOD,OBS_VALUE,UNIT_MULT\nPR_CPI,2020,7,1000\n", "not a power of ten"),
        ("SERIES,TIME_PERIOD,OBS_VALUE,OBS_VALUE\n", "a name of its own"),
        ("SERIES,YEAR,OBS_VALUE\n", "no header row with the columns"),
        (f"{HEADER}PR_CPI,Côte,,,2020,1,\n".encode("cp1252"), "not UTF-8"),
    ],
)
def test_what_could_give_a_wrong_figure_is_refused(ask, table, message):
    with pytest.raises(InputError, match=message):
        ask(table)


@pytest.mark.parametrize("query", ["失业", "失业率是多少", "ว่างงาน"])
def test_search_reads_scripts_without_spaces(ask, example, query):
    (example / "data/series-more.csv").write_text(
        "idno,name,name@th\nZH,城镇失业率,อัตราการว่างงาน\n", encoding="utf-8"
    )
    assert [one["idno"] for one in ask(HEADER, "search_series", query=query)["results"]] == ["ZH"]


@pytest.mark.anyio
async def test_a_running_server_follows_its_tables_and_never_serves_broken_ones(example, caplog):
    table = example / "data/observations.csv"
    arguments = {"idno": "FS_UNDERNOURISH_PCT", "end_period": "2022"}
    before = sorted(example.rglob("*"))
    async with connected(example) as client:
        assert values(
            (await client.call_tool("get_observations", arguments)).structured_content
        ) == [8.4]
        table.write_text(table.read_text().replace("2022,8.4", "2022,8.6"))
        assert values(
            (await client.call_tool("get_observations", arguments)).structured_content
        ) == [8.6]
        table.write_text(table.read_text().replace("2022,8.6", "2022,secret"))
        result = await client.call_tool("get_observations", arguments)
    assert result.is_error
    assert "secret" not in result.content[0].text
    assert "line 2" in caplog.text
    assert sorted(example.rglob("*")) == before


def test_without_a_cache_folder_it_still_answers(ask, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MANIFEST_SERVER_CACHE", str(tmp_path / "file" / "cache"))
    assert values(ask(f"{HEADER}PR_CPI,NAT,,,2020,1,\n")) == [1]

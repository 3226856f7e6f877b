"""Tidy tables that are not the example's."""

import asyncio
import random
from contextlib import closing

import pytest

from manifest_server import InputError, read_project
from manifest_server.runtime import open_runtime
from manifest_server.sources.base import Call
from manifest_server.sources.tables import files
from manifest_server.sources.tables.source import TableSource
from manifest_server.statistics.figures import is_withheld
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
        (f'{HEADER}PR_CPI,NAT,,,2020,"1\n2",\n', "not a plain number"),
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
    assert [result["idno"] for result in ask(HEADER, "search_series", query=query)["results"]] == [
        "ZH"
    ]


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


def add_series(example, columns, cells):
    (example / "data/series-more.csv").write_text(f"idno,{columns}\nNEW,{cells}\n")


BY_SEX = HEADER + "".join(
    f"NEW,{area},{sex},,2020,{value},\n"
    for area, sex, value in [("NAT", "T", 1), ("NAT", "ALL", 2), ("NAT", "00", 3), ("KE", "T", 4)]
)


@pytest.mark.parametrize(
    ("binding", "own", "expected"),
    [
        ("{}", "ALL", [2]),
        ("{SEX: 00}", "ALL", [3]),
        ("{SEX: F}", "ALL", [2]),
        ("{SEX: F}", "", [1]),
        ("{}", "GONE", [1]),
        ("{SEX: null}", "ALL", [1, 2, 3]),
    ],
)
def test_a_series_own_total_comes_after_the_bindings(ask, example, binding, own, expected):
    (example / "binding.yaml").write_text(
        f"sources: {{tables: {{kind: tables, totals: {binding}}}}}"
    )
    add_series(example, "Total:sex", own)
    assert values(ask(BY_SEX, idno="NEW")) == expected
    if len(expected) == 1:
        assert values(ask(BY_SEX, idno="NEW", sex="_T")) == expected


def test_an_area_without_the_series_total_gets_no_other_in_its_place(ask, example):
    add_series(example, "total:SEX", "ALL")
    assert "no total over SEX" in ask(BY_SEX, idno="NEW", ref_area="KE")["notice"]


def test_totals_and_the_owning_table_are_not_fields(example):
    add_series(example, "total:SEX,table,footnotes", "ALL,prices,Rebased in 2020.")
    with closing(TableSource(example / "data", {})) as source:
        for fields in (source.capabilities().fields, source.index.series("NEW").record):
            assert {"total:SEX", "table", "footnotes"} & set(fields) == {"footnotes"}


@pytest.mark.parametrize(
    "status",
    [
        *("Low confidence", "Not suppressed", "Non confidentiel", "non-confidential"),
        *("Unsuppressed", "No confidencial", "nicht vertraulich", "Secretariat estimate"),
    ],
)
def test_a_negation_withholds_nothing(status):
    assert not is_withheld(status)


@pytest.mark.parametrize(
    "status",
    [
        *("Confidentiel", "Confidencial", "Not disclosed", "Undisclosed", "Given in confidence"),
        *("Not available, suppressed", "Not confidential but suppressed", "Secret statistique"),
        *("Low confidence; c", "Casino confidential"),
    ],
)
def test_other_words_for_secrecy_still_withhold(status):
    assert is_withheld(status)


MARKED = "SERIES,TIME_PERIOD,OBS_VALUE,OBS_STATUS,CONF_STATUS\n"


@pytest.mark.parametrize("marks", ["C,F", "Suppressed,F", "A,PU", "A,Public"])
def test_a_free_figure_is_served_without_its_mark(ask, marks):
    (row,) = ask(f"{MARKED}PR_CPI,2020,7,{marks}\n")["observations"]
    assert row == {"TIME_PERIOD": "2020", "OBS_VALUE": 7, "OBS_STATUS": marks.split(",")[0]}


@pytest.mark.parametrize("marks", ["Q,F", "E Q,F", "C,PU", "C,", "A,Not public"])
def test_only_an_f_overrules_a_status_and_never_a_q(ask, marks):
    with pytest.raises(InputError, match="must not hold it"):
        ask(f"{MARKED}PR_CPI,2020,7,{marks}\n")


def test_in_a_live_reply_an_f_overrules_nothing():
    assert is_withheld("C", "F")


@pytest.mark.anyio
@pytest.mark.parametrize("blank_breakdown", [False, True])
async def test_each_figure_is_answered_in_its_own_unit(example, blank_breakdown):
    add_series(example, "measurement_unit", "tonnes")
    (example / "data/observations-more.csv").write_text(
        "SERIES,TIME_PERIOD,OBS_VALUE,attribute:UNIT_MEASURE,UNIT_MEASURE\n"
        "NEW,2019,900,kg\nNEW,2020,950,kg\nNEW,2021,1.0,\nNEW,2022,1.1,tonnes\n"
        + "NEW,1990,5,,BAGS\n"
        * blank_breakdown
    )
    async with connected(example) as client:

        async def between(start, end):
            arguments = {"idno": "NEW", "start_period": start, "end_period": end}
            result = await client.call_tool("get_observations", arguments)
            return result.structured_content, result.content[0].text

        mixed, text = await between("2020", "2021")
        assert [row["UNIT_MEASURE"] for row in mixed["observations"]] == ["kg", "tonnes"]
        assert mixed["UNIT_MEASURE"].startswith("differs by row")
        assert "2020: 950 (UNIT_MEASURE kg)\n2021: 1.0 (UNIT_MEASURE tonnes)" in text
        for start, end, unit, other in [
            ("2019", "2020", "kg", "tonnes"),
            ("2020", "2020", "kg", "tonnes"),
            ("2021", "2021", "tonnes", "kg"),
            ("2021", "2022", "tonnes", "kg"),
        ]:
            answer, text = await between(start, end)
            assert answer["UNIT_MEASURE"] == unit
            assert f"UNIT_MEASURE: {unit}" in text
            assert other not in text


@pytest.mark.anyio
async def test_the_records_unit_and_scale_follow_the_rows(example):
    add_series(example, "measurement_unit,UNIT_MULT", "tonnes,3")
    (example / "data/observations-more.csv").write_text(
        "SERIES,TIME_PERIOD,OBS_VALUE,attribute:UNIT_MEASURE,UNIT_MULT\nNEW,2019,900,kg,0\n"
    )
    with closing(TableSource(example / "data", {})) as source:
        answer = await source.answer(Call("get_observations", {"idno": "NEW"}, {}, {}))
    assert (answer["measurement_unit"], answer["power_code"]) == ("kg", "0")


@pytest.mark.parametrize(
    ("faulty", "message"),
    [
        ("PR_CPI,A7,,,2020,2,\nOTHER,,,,2020,1,\n", "line 302: an earlier row"),
        ("PR_CPI,B,,,2020,x,\nPR_CPI,B,,,soon,1,\n", 'line 302: the value "x"'),
        ("PR_CPI,B,,,soon,1,\nPR_CPI,B,,,2020,1,,9\n", 'line 302: the period "soon"'),
        ('PR_CPI,"B\nC",,,2020,1,\n\nPR_CPI,A7,,,2020,1,\nOTHER,,,,2020,1,\n', "line 306: the ser"),
    ],
)
def test_the_first_fault_among_many_rows_is_the_one_reported(ask, faulty, message):
    rows = [f"PR_CPI,A{number},,,2020,1,\n" for number in range(600)]
    with pytest.raises(InputError, match=message):
        ask("".join([HEADER, *rows[:300], faulty, *rows[300:]]))


def test_a_series_covers_the_periods_that_have_a_value(example):
    rows = ["A,,,2018,", "B,,,2019-Q2,1", "A,,,2019/2021,1", "B,,,2020,1", "A,,,2022,"]
    (example / "data/observations.csv").write_text(
        HEADER + "".join(f"PR_CPI,{row},\n" for row in rows)
    )
    with closing(TableSource(example / "data", {})) as source:
        record = source.index.series("PR_CPI").record
    assert (record["time_period_start"], record["time_period_end"]) == ("2019/2021", "2019/2021")


@pytest.mark.parametrize("seed", range(40))
def test_batches_hold_what_rows_do(tmp_path, seed):
    draw = random.Random(seed)
    size = draw.choice([1, 30, 1000])
    cells = ["a", "1.5"] * 8 + ["", " b ", "e\u0301", "\u00a0c", '"d,\ne"', '"f""g"']
    ending = draw.choice(["\n", "\r\n", "\r"])
    lines = [",".join(draw.choices(cells, k=draw.choice([3] * 9 + [0, 2]))) for _ in range(30)]
    file = tmp_path / "observations.csv"
    file.write_bytes(ending.join(["SERIES,TIME_PERIOD,OBS_VALUE", *lines]).encode())
    with files.open_table(file, files.OBSERVATIONS) as table:
        expected = [(table.line, *row[:-1]) for row in table.rows()]
    with files.open_table(file, files.OBSERVATIONS) as table:
        batches = (zip(b.lines, *b.columns.values(), strict=True) for b in table.batches(size))
        assert [row for batch in batches for row in batch] == expected

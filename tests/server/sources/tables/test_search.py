"""Finding series by the words that people use."""

import csv
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manifest_server.sources.tables.search import SeriesSearch, write_search_index
from manifest_server.sources.tables.search.bitmaps import Tally, bitmap_of
from manifest_server.sources.tables.search.languages import term_of
from manifest_studio.common import bundled
from tests.support import connected, doc_sample, shared

NAMES = {
    "U_YF": "Unemployment, youth female (% of labor force)",
    "U_F": "Unemployment, female (% of labor force)",
    "U": "Unemployment, total (% of labor force)",
    "LF": "Labor force, total",
    "GDP_PC": "Gross domestic product per capita",
    "SAVINGS": "Savings (% of gross domestic product)",
    "GDP": "Gross domestic product (constant prices)",
    "ARMS": "Arms imports",
    "IMPORTS": "Imports of goods and services",
    "GRANTS": "Grants received from other governments",
    "REVENUE": "Revenue, excluding grants",
    "HCE": "Healthcare expenditure",
    "RAIN": "Average rain fall",
    "QSW": "Quarried stone weight (grade 1)",
    "PRICES": "Consumer price index",
    "EMPLOYERS": "Employers",
    "EMPLOYMENT": "Employment in the whole economy",
}
LABELS = {
    ("PRODUCT", "01"): ["Food and non-alcoholic beverages", "Produits alimentaires"],
    ("PRODUCT", "02"): ["Pet food"],
    ("PRODUCT", "03"): ["Clothing and footwear"],
    ("PRODUCT", "X"): ["All items excluding energy"],
    **{("REF_AREA", name[0]): [f"{name} Region"] for name in ("North", "South", "East", "West")},
}
CODES = {
    "PRICES": {"PRODUCT": ["01", "02", "03", "X"], "REF_AREA": ["N", "S"]},
    "LF": {"REF_AREA": ["N", "S", "E", "W"]},
}


@pytest.fixture
def search_of(tmp_path):
    with closing(sqlite3.connect(":memory:")) as database:

        def search_of(series=NAMES):
            records = {
                idno: {"idno": idno, **(fields if isinstance(fields, dict) else {"name": fields})}
                for idno, fields in series.items()
            }
            entries = [(record, CODES.get(idno, {})) for idno, record in records.items()]
            write_search_index(database, tmp_path, entries, LABELS)
            return SeriesSearch(database, records.__getitem__)

        yield search_of


def found(search, query, limit=5):
    return [result["idno"] for result in search.answer(query, limit)["results"]]


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("unemployment", "U"),
        ("What was the unemployment rate in 2020?", "U"),
        ("female unemployment", "U_F"),
        ("young women out of work", "U_YF"),
        ("labour force", "LF"),
        ("workforce", "LF"),
        ("GDP", "GDP"),
        ("gdp per person", "GDP_PC"),
        ("PIB par habitant", "GDP_PC"),
        ("desempleo de las mujeres", "U_F"),
        ("chomeurs", "U"),
        ("desempleadas", "U"),
        ("inflación", "PRICES"),
        ("imports", "IMPORTS"),
        ("grants", "GRANTS"),
        ("health care spending", "HCE"),
        ("rainfall", "RAIN"),
        ("employment", "EMPLOYMENT"),
        ("u_yf", "U_YF"),
        ("figures of GDP_PC, please", "GDP_PC"),
    ],
)
def test_the_series_that_is_meant_comes_first(search_of, query, best):
    assert found(search_of(), query)[:1] == [best]


@pytest.mark.parametrize(
    ("query", "best", "read_as"),
    [
        ("unemplyment", "U", "unemployment"),
        ("savnigs", "SAVINGS", "saving"),
        ("unemp", "U", "unemployment"),
        ("stoneweight", "QSW", "stone weight"),
        ("CPIX", None, None),
        ("Spain", None, None),
        ("bitcoin 1", None, None),
    ],
)
def test_a_guess_at_an_unknown_word_is_told(search_of, query, best, read_as):
    answer = search_of().answer(query, 1)
    assert [result["idno"] for result in answer["results"]] == ([best] if best else [])
    assert (f'was read as "{read_as}"' in answer["notice"]) == bool(best)


def test_initials_find_a_name(search_of):
    assert found(search_of({"1": "Quarried stone weight", "2": "Stone"}), "QSW") == ["1"]


@pytest.mark.parametrize(
    "spellings",
    [
        *("labour labor", "enrolment enrollment", "fertilisers fertilizer", "litres liter"),
        *("programmes program", "defence defense", "anaemia anemia", "diarrhoea diarrhea"),
        *("urbanisation urbanization", "ageing aging", "taxes tax", "subsidies subsidy"),
    ],
)
def test_spellings_of_one_word_are_one_term(spellings):
    assert len(set(map(term_of, spellings.split()))) == 1


@pytest.mark.parametrize("words", ["aids aid", "four for", "hour hor", "goods good"])
def test_different_words_stay_different_terms(words):
    assert len(set(map(term_of, words.split()))) == 2


def test_all_words_come_before_some_however_long_the_name(search_of):
    long = "Tonnage of quarried slate, granite and marble carried by coastal barges in winter"
    search = search_of({"SOME": {"name": "Slate", "headline": "yes"}, "ALL": long})
    assert found(search, "slate barges") == ["ALL", "SOME"]


@pytest.mark.parametrize(
    ("names", "query"),
    [
        (["Zahl der Wohnungen", "Ausgaben für die Forschung"], "Wohnung"),
        (["Número de embarcações", "Valor das pescas no país"], "embarcação"),
        (["Численность безработных", "Ввод жилья по регионам"], "безработные"),
        (["Chevaux de trait", "Taux de chômage"], "cheval"),
        (["Embarcaciones de recreo", "Tasa de paro"], "embarcacion"),
    ],
)
def test_words_are_stemmed_in_the_catalogues_language(search_of, names, query):
    answer = search_of(dict(zip("AB", names, strict=True))).answer(query, 5)
    assert ([result["idno"] for result in answer["results"]], answer["notice"]) == (["A"], None)


def test_a_translation_is_stemmed_in_its_own_language(search_of):
    search = search_of({"A": {"name": "Homes", "name@de-AT": "Wohnungen"}, "B": "The rest"})
    assert search.answer("Wohnung", 5)["notice"] is None


def test_an_english_query_finds_a_spanish_catalogue(search_of):
    search = search_of({"J": "Tasa de paro juvenil", "P": "Tasa de paro", "N": "Nacimientos"})
    assert found(search, "unemployment rate") == ["P", "J"]


@pytest.mark.parametrize(
    ("query", "best", "codes"),
    [
        ("food prices", "PRICES", ["01"]),
        ("pet food prices", "PRICES", ["02"]),
        ("prix des vêtements", "PRICES", ["03"]),
        ("food prices in the North", "PRICES", ["01", "N"]),
        ("labour force, east and west", "LF", ["E", "W"]),
        ("labour force by region", "LF", []),
        ("energy prices", "PRICES", []),
        ("prices in the West", "PRICES", []),
    ],
)
def test_a_result_names_the_codes_that_the_query_asks_for(search_of, query, best, codes):
    first = search_of().answer(query, 5)["results"][0]
    assert first["idno"] == best
    assert sorted(code["code"] for code in first.get("matched_codes", [])) == codes


def test_a_headline_comes_first_unless_a_variant_is_named(search_of):
    search = search_of(
        {
            "SPREAD": "Interest spread",
            "POLICY": {"name": "Central bank interest", "headline": "Yes"},
            "DEPOSIT": "Deposit interest",
        }
    )
    assert found(search, "interest")[0] == "POLICY"
    assert found(search, "deposit interest")[0] == "DEPOSIT"


def test_a_keyword_outranks_a_name_that_says_more(search_of):
    search = search_of({"V": "Job vacancies", "E": {"name": "People in work", "keywords": "jobs"}})
    assert found(search, "jobs") == ["E", "V"]


def test_the_offices_own_words_lead_on_to_ours(search_of, tmp_path):
    own = doc_sample("search.md", "csv") + "Paycheck Gap|PG,jobless\nhalf a row\n"
    (tmp_path / "thesaurus.csv").write_text(own, encoding="utf-8")
    search = search_of()
    assert [found(search, query)[0] for query in ("women on the dole", "pg")] == ["U_F", "U"]


def test_a_miss_says_what_the_server_holds_headlines_first(search_of):
    answer = search_of(NAMES | {"Z": {"name": "Zinc", "headline": "yes"}}).answer("bitcoin", 5)
    assert (answer["results"], answer["total"]) == ([], 0)
    assert "holds 18 series, such as: Zinc (Z); Unemployment, total" in answer["notice"]


def test_a_partial_match_says_what_it_lacks(search_of):
    answer = search_of().answer("bitcoin price", 5)
    assert (answer["results"][0]["idno"], answer["unmatched_words"]) == ("PRICES", "bitcoin")
    assert 'lacks "bitcoin"' in answer["notice"]


@pytest.mark.parametrize(
    ("given_", "meant"),
    [("gdp_pc", "GDP_PC"), ("EMPLOYMNET", "EMPLOYMENT"), ("JOBLESS_WOMEN", "U_F")],
)
def test_a_wrong_identifier_leads_to_the_right_one(search_of, given_, meant):
    assert search_of().nearest(given_)[0] == meant


def test_any_text_gets_an_ordered_answer(search_of):
    search = search_of(NAMES | {"SIGNS": "?!", "LITTLE": "of the", "BRACKETS": "(%)"})
    words = st.sampled_from("the rate % GDP_PC food north of per capita 15+ 失业 ß".split())

    @settings(max_examples=60)
    @given(st.lists(words | st.text(max_size=8), max_size=40).map(" ".join))
    def check(query):
        answer = search.answer(query, 3)
        scores = [result["score"] for result in answer["results"]]
        assert scores == sorted(scores, reverse=True)
        assert len(scores) == min(answer["total"], 3)
        assert len(search.nearest(query)) <= 3

    check()


@given(st.lists(st.tuples(st.sets(st.integers(0, 40)), st.integers(0, 200)), max_size=8))
@settings(max_examples=40)
def test_a_tally_ranks_as_adding_up_would(awards):
    tally = Tally()
    for positions, points in awards:
        tally.add(bitmap_of(positions, 41), points)
    sums = [(n, sum(points for held, points in awards if n in held)) for n in range(41)]
    assert tally.best(2**41 - 1, 41) == sorted(sums, key=lambda pair: -pair[1])


@pytest.mark.anyio
async def test_a_client_gets_the_codes_and_the_words_that_did_not_match():
    async with connected(bundled.EXAMPLE) as client:
        query = {"query": "jobless women in the Highlands of Mars"}
        result = await client.call_tool("search_series", query)
    first = result.structured_content["results"][0]
    codes = {code["codelist"]: code["code"] for code in first["matched_codes"]}
    assert (first["idno"], codes) == ("LF_UNEMP_PCT", {"SEX": "F", "REF_AREA": "HIGH"})
    assert result.structured_content["unmatched_words"] == "mars"
    assert "HIGH" in result.content[0].text


@pytest.mark.embeddings
def test_meaning_finds_what_the_words_do_not_and_nothing_for_nonsense(search_of, monkeypatch):
    monkeypatch.delenv("MANIFEST_SERVER_EMBEDDINGS")
    search = search_of()
    assert search.meanings.is_ready(None), search.meanings.failure
    assert found(search, "Arbeitslosigkeit")[0] in ("U", "U_F", "U_YF")
    assert found(search, "xqzzy") == []


def test_a_real_catalogue_is_searched_well(search_of):
    def rows(name):
        with shared(f"corpus/catalogue/{name}").open(encoding="utf-8", newline="") as stream:
            return list(csv.DictReader(stream))

    search, queries = (
        search_of({row["idno"]: row for row in rows("series.csv")}),
        rows("queries.csv"),
    )
    hits = [
        [n in row["expected"].split("|") for n in found(search, row["query"])] for row in queries
    ]
    assert sum(any(hit[:1]) for hit in hits) >= 0.8 * len(queries)
    assert sum(map(any, hits)) >= 0.95 * len(queries)

"""The small tables that are easily misread, and offices' own, with the right reading of each."""

import importlib.util
from types import SimpleNamespace

import pytest

from manifest_studio.cli import main
from tests.support import shared

S = ("--series", "S")
NORTH, SOUTH, ACCEPT = {"REF_AREA": "North"}, {"REF_AREA": "South"}, "--accept"

# A file's options, and figures that it must give: the period, the value and other cells of the row.
RIGHT = {
    "unit-by-sheet.xlsx": (
        S,
        [("2022", "5200", {"unit": "thousand euros"}), ("2023", "5.4", {"unit": "million euros"})],
    ),
    "sheets-levels-and-shares.xlsx": (
        S,
        [("2022", "0.72", {"unit": ""}), ("2022", "250", {"unit": "in billion francs"})],
    ),
    "unit-in-row.csv": (
        (),
        [("2022", "5.1", {"unit": "%"}), ("2022", "520", {"unit": "thousands"})],
    ),
    "multiplier-as-factor.csv": (
        (),
        [
            ("2022", value, {"UNIT_MULT": power})
            for value, power in (("5200", "0"), ("31", "3"), ("540", "1"))
        ],
    ),
    "scale-is-for-display.csv": ((), [("2019", "12345000000", {"UNIT_MULT": ""})]),
    "change-heading.xlsx": (S, [("2023", "9.1", {"SERIES": "S.% change", "unit": "%"})]),
    "name-and-unit-above.xlsx": (
        (),
        [("2022-Q1", "201.5", {"name": "Total Output", "unit": "Billions of Dollars"})],
    ),
    "format-percent.xlsx": (S, [("2022", "5.2", {"unit": "%"})]),
    "format-thousands.xlsx": (S, [("2022", "706.012", {"unit": "thousand hectares"})]),
    "superscript.xlsx": (S, [("2022", "40.5", {"attribute:FOOTNOTE": "Footnote 2"})]),
    "format-masks.xlsx": (S, [("2023", "", SOUTH | {"OBS_STATUS": "c"})]),
    "formula-errors.xlsx": (S, [("2023", "", {"REF_AREA": "Total"})]),
    "code-with-zeros.xlsx": (
        S,
        [("2023", "1.5", {"REF_AREA": "004"}), ("2023", "2.5", {"REF_AREA": "036"})],
    ),
    "negative-in-brackets.xlsx": (S, [("2022", "-356", {})]),
    "confidential-french.csv": (S, [("2022", "", {"REF_AREA": "B"}), ("2022", "12", {})]),
    "confidential-suppression.csv": (S, [("2022", "", {"REF_AREA": "B"})]),
    "confidential-note.csv": (S, [("2022", "", {"REF_AREA": "B"})]),
    "not-confidential.csv": (S, [("2022", value, {}) for value in ("12", "3", "4")]),
    "status-words.csv": (S, [("2022", value, {}) for value in ("12", "13", "14")]),
    "public-as-pu.csv": ((), [("2022", "38.7", {})]),
    "attribute-rows.csv": ((), [("2022", "5", {"UNIT_MULT": "6"}), ("2022", "", {"SERIES": "B"})]),
    "quarter-as-number.csv": (S, [("2023-Q4", "13", {})]),
    "quarter-by-frequency.csv": (S, [("2023-Q4", "13", {})]),
    "quarter-in-own-column.csv": (S, [("2023-Q1", "202.5", {"unit": "Mill. EUR"})]),
    "quarter-as-last-month.csv": ((*S, "--frequency", "quarter"), [("2022-Q2", "106.5", {})]),
    "year-week.csv": (S, [("2024-W10", "1510", {})]),
    "dutch-weeks.csv": (S, [("2022-W02", "39", {})]),
    "two-frequencies.csv": ((), [("2022", "500", {}), ("2023-02", "2", {})]),
    "french-quarters.csv": (S, [("2023-Q4", "4.4", {}), ("2024-Q1", "10.5", {})]),
    "french-quarters-t4-first.csv": (S, [("2022-Q4", "11", {}), ("2023-Q3", "94", {})]),
    "trimestre.csv": ((), [("2003-Q4", "46.3", {}), ("2004-Q1", "39.5", {})]),
    "year-rows.xlsx": ((), [("2019-02", "132.6", {}), ("2020-01", "-2", {"unit": "%"})]),
    "year-once-then-months.xlsx": ((), [("2022-12", "173", {}), ("2023-02", "120", {})]),
    "year-with-first-month.xlsx": (
        (),
        [("2022", "103", {}), ("2023-04", "105.2", {}), ("2024-02", "108.4", {})],
    ),
    "day-by-year.csv": (S, [("2020-01-02", "29", {})]),
    "year-total-among-quarters.csv": (S, [("2023", "30", {})]),
    "marked-years.xlsx": (
        S,
        [("2023", "12", {"OBS_STATUS": "P"}), ("2024", "13", {"OBS_STATUS": "E"})],
    ),
    "chinese-years.csv": (S, [("2017", "310.5", {"REF_AREA": "东山省"})]),
    "date-with-time.xlsx": (S, [("2024-01", "101", {})]),
    "one-date-column.csv": ((*S, ACCEPT), [("2020-12-31", "1100", {"REF_AREA": "Nordland"})]),
    "date-above-header.csv": (S, [("2023", "4111", NORTH), ("2023", "7675", SOUTH)]),
    "section-headings.xlsx": (
        (),
        [
            ("2021/2022", "580", {"SECTION": "FARMING", "unit": "$m"}),
            ("2021/2022", "910", {"SECTION": "MINING"}),
        ],
    ),
    "two-tables.xlsx": (
        S,
        [("2022-01", "98.1", {"unit": "Index"}), ("2023-03", "0.7", {"unit": ""})],
    ),
    "year-in-two-titles.csv": (
        S,
        [("2019-01-01", "14", {"CATEGORY": "Män"}), ("2020-01-03", "13", {"CATEGORY": "Kvinnor"})],
    ),
    "census-column.csv": (
        (*S, ACCEPT),
        [("2020", "50120", {"CATEGORY": "Census"}), ("2020", "50310", NORTH)],
    ),
    "area-not-named.csv": (S, [("2010", "400", {"REF_AREA": "Norte"})]),
    "estimates-after.csv": (
        S,
        [("2022", "3.21", {"OBS_STATUS": ""}), ("2023", "3.25", {"OBS_STATUS": "E"})],
    ),
    "code-label-pairs.csv": (
        (*S, ACCEPT),
        [("2022", "51.3", {"REF_AREA": "IT", "SEXISTAT1": "2", "GENDER": ""})],
    ),
    "same-name-in-two-branches.csv": (
        S,
        [
            ("2020", "300", {"CATEGORIES": "Assets: Loans"}),
            ("2020", "120", {"CATEGORIES": "Liabilities: Loans"}),
        ],
    ),
    "gb18030.csv": ((*S, "--encoding", "gb18030"), [("2016", "290.1", {"REF_AREA": "东山省"})]),
}


def case(name):
    return shared("cases/tables") / name


@pytest.mark.parametrize("name", RIGHT)
def test_its_figures(folder, name):
    options, expected = RIGHT[name]
    folder.load(case(name), *options)
    for period, value, cells in expected:
        assert folder.has(period, value, **cells), folder.rows()


@pytest.mark.parametrize(
    ("name", "named", "absent"),
    [
        ("change-column.xlsx", '"2022-2023" (a change', "9.1"),
        ("hidden-row.xlsx", "(hidden): row 3", "7"),
        ("hidden-row.xlsx", '"2024" (hidden)', "3"),
        ("formula-errors.xlsx", "C4 holds the error #DIV/0!", "0"),
        ("formula-errors.xlsx", "C5 holds a formula that was never calculated", "0"),
        ("legend-below.csv", "a legend", "0"),
        ("summary-rows.csv", '"Latest 12 months" is not a period', "1540"),
        ("contents-sheet.xlsx", "sheet Contents has no table", "1"),
    ],
)
def test_what_is_left_out_is_named(folder, name, named, absent):
    assert named in folder.load(case(name), *S)
    values = [row["OBS_VALUE"] for row in folder.rows()]
    assert values
    assert absent not in values


@pytest.mark.parametrize(
    ("name", "option"),
    [
        ("text-with-dots.xlsx", "--decimal"),
        ("sentinel.csv", "--missing"),
        ("quarter-as-last-month.csv", "--frequency quarter"),
        ("one-fiscal-year.csv", "--frequency year"),
        ("blank-area.csv", "--blanks"),
        ("gb18030.csv", "--encoding"),
        ("cut-last-row.csv", "the last row is cut"),
    ],
)
def test_it_asks_or_refuses(folder, name, option):
    assert option in folder.refusal(case(name), *S)


def test_masked_rows_are_left_out_and_named(folder):
    printed = folder.load(case("masked-key.csv"), *S, "--set", "TIME_PERIOD=2024")
    assert '("Postcode" is masked): lines 3-4' in printed.replace("its ", "")
    assert [(row["POSTCODE"], row["OBS_VALUE"]) for row in folder.rows()] == [("AB12CD", "40")]


@pytest.mark.parametrize("name", ["unit-changes", "unit-appears", "rebased"])
def test_two_units_never_stand_as_one(folder, name):
    folder.load(case(f"{name}-1.csv"), *S)
    assert "another unit" in folder.refusal(case(f"{name}-2.csv"), *S)


def test_two_files_keep_their_own_units(folder):
    folder.load([case("unit-by-file-1.csv"), case("unit-by-file-2.csv")], *S)
    assert folder.has("2020", "5200", unit="thousand euros")
    assert folder.has("2022", "5.4", unit="million euros")


def test_tables_with_the_same_headings_stay_apart(folder):
    for name in ("same-layout", "unrelated-tables"):
        folder.load(case(f"{name}-1.csv"))
        folder.load(case(f"{name}-2.csv"))
    assert folder.has("2021", "410", REF_AREA="Norte")
    assert folder.has("2021", "530", REF_AREA="Norte")
    assert folder.has("2021", "41", name="Gestorbene, männlich")
    assert folder.has("2022-01", "310", name="Geborene, männlich")


def test_next_releases(folder):
    folder.load(case("status-column-1.csv"))
    folder.load(case("status-column-2.csv"))
    assert folder.figure("Nombre de mariages", "2024-03") == (472, "A")
    assert folder.figure("Nombre de mariages", "2024-04") == (610, "P")
    folder.load(case("footnoted-area-1.xlsx"), *S)
    folder.load(case("footnoted-area-2.xlsx"))
    assert folder.figure("S", "2023", ref_area="Central") == (3599.9, None)
    assert not any("¹" in row["REF_AREA"] for row in folder.rows())


def test_each_table_has_its_own_totals(folder):
    folder.load(case("totals-differ-1.xlsx"))
    folder.load(case("totals-differ-2.xlsx"))
    assert (folder.figures("Employed")["2022"], folder.figures("Unemployed")["2022"]) == (1000, 100)


@pytest.mark.thorough
def test_the_offices_own_tables_are_read_rightly_or_asked_about(capsys, monkeypatch):
    def run(command, **options):
        capsys.readouterr()
        status = main(list(map(str, command[1:])))
        return SimpleNamespace(returncode=status, stderr=capsys.readouterr().err)

    monkeypatch.setattr("sys.dont_write_bytecode", True)
    spec = importlib.util.spec_from_file_location("scorer", shared("tools") / "score_tables.py")
    spec.loader.exec_module(scorer := importlib.util.module_from_spec(spec))
    scorer.subprocess = SimpleNamespace(run=run)  # in this process, which is five times as quick
    tally = scorer.score_all(shared("corpus/tables") / "INDEX.json", "manifest-studio")
    assert tally["wrong"] == tally["refused"] == 0

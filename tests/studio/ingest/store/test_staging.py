"""Staging merges new figures with earlier ones, whatever is spilled to disk on the way."""

import csv
import random
from collections import Counter
from contextlib import closing

import numpy as np
import pytest

from manifest_server.common.errors import InputError
from manifest_server.statistics.periods import parse_period
from manifest_studio.ingest.store.change_counts import MergeOutcome
from manifest_studio.ingest.store.chunk import EncodedColumn, ObservationColumns, PartialKey
from manifest_studio.ingest.store.staging import BreakdownUse, ConflictingFigures, Staging

UNIT = "attribute:UNIT_MEASURE"
HEADER = "SERIES,REF_AREA,TIME_PERIOD,OBS_VALUE,OBS_STATUS"
USUAL = {"SERIES": "X", "REF_AREA": "", "TIME_PERIOD": "2020", "OBS_VALUE": "", "OBS_STATUS": ""}


def chunk_of(rows, first_line=2):
    rows = [USUAL | row for row in rows]
    columns = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        cells = [row.get(name, "") for row in rows]
        texts = ["unused", *dict.fromkeys(cells)]
        columns[name] = EncodedColumn(texts, np.array([texts.index(cell, 1) for cell in cells]))
    return ObservationColumns(columns, np.arange(first_line, first_line + len(rows)))


def figure(period, value, **cells):
    return {"TIME_PERIOD": str(period), "OBS_VALUE": str(value), **cells}


class Bench:
    def __init__(self, folder, staging):
        self.folder, self.staging = folder, staging

    def new(self, *rows, origin=1, first_line=2):
        self.staging.add(chunk_of(rows, first_line), origin)

    def earlier(self, *lines):
        file = self.folder / "observations.csv"
        file.write_bytes("\n".join(lines).encode())
        self.staging.add_earlier(file)

    def write(self, keep=True, unit_in_series=(), earlier_attributes=None):
        file, done = self.folder / "merged.csv", []
        self.tally = self.staging.write(
            file,
            set() if keep else set(self.staging.breakdowns(is_new=True)),
            done.append,
            unit_in_series=set(unit_in_series),
            earlier_attributes=earlier_attributes or {},
        )
        assert sum(done) == self.staging.count()
        return file.read_bytes().decode().removesuffix("\n").split("\n")


@pytest.fixture(params=[1, 10**6], ids=["spilled", "in memory"])
def bench(request, tmp_path):
    with closing(Staging(tmp_path, spill_bytes=request.param)) as staging:
        yield Bench(tmp_path, staging)
    assert not list(tmp_path.glob("staging*"))


def test_nothing_staged_gives_a_header(bench):
    assert bench.write() == [HEADER]


def test_rows_are_in_order_of_slice_and_time_with_the_total_last(bench):
    bench.new(figure(2020, 1), figure("2020-Q1", 2, SEX="_T"), figure(2021, 3, SEX="F"))
    bench.new(figure(2019, 4, SERIES="A", REF_AREA="KE"), origin=2)
    assert bench.write() == [
        "SERIES,REF_AREA,SEX,TIME_PERIOD,OBS_VALUE,OBS_STATUS",
        "A,KE,,2019,4,",
        "X,NAT,F,2021,3,",
        "X,NAT,_T,2020-Q1,2,",
        "X,NAT,_T,2020,1,",
    ]


def test_cells_are_quoted_only_where_needed_and_blank_attributes_are_left_out(bench):
    notes = ["plain é", 'a "b", c', "two\r\nlines"]
    bench.new(*(figure(2020 + n, n, UNIT_MULT="", **{"attribute:N": notes[n]}) for n in range(3)))
    assert bench.write() == [
        f"{HEADER},attribute:N",
        "X,NAT,2020,0,,plain é",
        'X,NAT,2021,1,,"a ""b"", c"',
        'X,NAT,2022,2,,"two',
        'lines"',
    ]


def test_a_release_is_tallied_and_can_be_written_again_without_the_earlier(bench):
    bench.new(figure(2019, "5.0"), figure(2020, 7), figure(2021, 8), figure(2022, 9))
    bench.new(figure(2017, "", OBS_STATUS="Q"), figure(2022, 1, REF_AREA="NEW"))
    bench.earlier(
        "A title",
        "series; time period;obs_value;ref_area",
        *("X;2017;123;", "X;2018;4;OLD", " X ;2019;5", "", "X;2020;6;", "X;2021;;", "Y;2000;1;FAR"),
    )
    assert len(bench.write()) == 9
    tally = bench.tally
    assert tally.counts == {"X": {"added": 3, "revised": 2, "unchanged": 1, "kept": 1}}
    assert tally.revisions == [
        "X, NAT, 2017: a figure is now no value [Q]",
        "X, NAT, 2020: 6 is now 7",
    ]
    assert (tally.rows, tally.new_periods) == (8, ["2021", "2022"])
    assert (tally.codes_added, tally.codes_gone) == ({"REF_AREA": ["NEW"]}, {"REF_AREA": ["OLD"]})
    assert bench.write(keep=False)[-1] == "Y,FAR,2000,1,"
    assert (bench.tally.rows, bench.tally.total(MergeOutcome.REMOVED)) == (7, 1)


def test_long_whole_numbers_are_compared_exactly(bench):
    bench.new(figure(2020, 10**20 + 1), figure(2021, "+.5"), figure(2022, "<5"))
    bench.earlier(HEADER, f"X,,2020,{10**20},", "X,,2021,5e-1,", "X,,2022,5,")
    bench.write()
    assert bench.tally.counts["X"] == {"revised": 2, "unchanged": 1}


def test_an_earlier_row_without_a_period_is_refused_with_its_line(bench):
    with pytest.raises(InputError, match='line 3: "soon" is not a period'):
        bench.earlier(HEADER, "X,,2020,1,", "X,,soon,1,")


def test_repeats_are_dropped_and_an_empty_row_gives_way(bench):
    bench.new(figure(2020, 1), figure(2020, "1.0"), figure(2021, "", **{UNIT: "kg"}))
    bench.new(figure(2021, 2), figure(2021, ""), figure(2022, 3), figure(2022, 3), origin=2)
    assert bench.write() == [HEADER, "X,NAT,2020,1,", "X,NAT,2021,2,", "X,NAT,2022,3,"]
    assert bench.tally.repeats == {1: [3], 2: [5]}


@pytest.mark.parametrize(
    ("first", "second", "shown"),
    [
        ({}, {"OBS_VALUE": "2", "UNIT_MULT": "3"}, ("1", "2 × 10^3")),
        ({UNIT: "kg"}, {UNIT: "t"}, ("1 kg", "1 t")),
        ({}, {"OBS_VALUE": "", "OBS_STATUS": "Q"}, ("a figure", "no value [Q]")),
    ],
)
def test_two_figures_for_one_key_conflict(bench, first, second, shown):
    bench.new(figure(2020, 1, SEX="F") | second, origin=2, first_line=5)
    bench.new(figure(2020, 1, SEX="F") | first, first_line=9)
    with pytest.raises(ConflictingFigures) as caught:
        bench.write()
    conflict = caught.value
    assert (conflict.series, conflict.key) == ("X", "X, NAT, SEX F, 2020")
    assert (conflict.first, conflict.second) == ((1, 9, shown[0]), (2, 5, shown[1]))


def test_a_deletion_takes_only_what_stands_above_it(bench):
    bench.new(figure(2020, 1, SEX="F"), figure(2020, 2))
    bench.new(figure(2020, 3, SEX="F"), first_line=6)
    bench.earlier(HEADER, "X,,2018,7,", "X,,2019,8,", "Y,,2019,9,", "Z,,2019,9,")
    scopes = [
        PartialKey("X", "", {"SEX": "F"}, None, 5),
        PartialKey("", "NAT", {"SEX": "_T"}, parse_period("2019"), 7),
        PartialKey("Z", "", {}, None, 8),
    ]
    bench.staging.delete(scopes, 1)
    assert bench.write()[1:] == [
        "X,NAT,F,2020,3,",
        "X,NAT,_T,2018,7,",
        "X,NAT,_T,2020,2,",
        "Y,NAT,,2019,9,",
    ]


def test_breakdowns_are_reported_for_new_and_earlier_figures_apart(bench):
    bench.new(figure(2020, 1, SEX="F", AGE="Y1", URBAN=""))
    bench.new(figure(2020, 1, SEX="M"))
    bench.earlier(f"{HEADER},SEX,AGE", "X,,2019,1,,_T,", "Y,,2019,1,,,Y1")
    assert bench.staging.breakdowns(True) == {"X": BreakdownUse({"SEX", "AGE", "URBAN"}, {"SEX"})}
    assert bench.staging.breakdowns(False) == {"X": ({"SEX"}, set()), "Y": ({"AGE"}, {"AGE"})}


def test_units_move_between_the_series_and_its_figures(bench):
    bench.new(figure(2021, 3, **{UNIT: "people"}))
    bench.earlier(f"{HEADER},UNIT_MULT", "X,,2019,1,,6", "X,,2020,2,,", "Y,,2020,2,,")
    assert bench.write(keep=False, unit_in_series="X")[0] == HEADER
    earlier = {"X": {UNIT: "households", "UNIT_MULT": "3"}}
    assert bench.write(unit_in_series="X", earlier_attributes=earlier) == [
        f"{HEADER},{UNIT},UNIT_MULT",
        "X,NAT,2019,1,,households,6",
        "X,NAT,2020,2,,households,3",
        "X,NAT,2021,3,,,",
        "Y,NAT,2020,2,,,",
    ]


def test_a_unit_changes_only_within_a_slice(bench):
    new = {"CONTINUED": 2021, "REPLACED": 2020, "ELSEWHERE": 2021, "SAME": 2021, "RESENT": 2020}
    bench.new(*(figure(year, 1, SERIES=idno, **{UNIT: "t"}) for idno, year in new.items()))
    bench.earlier(
        f"{HEADER},{UNIT}",
        *("CONTINUED,,2020,1,,kg", "REPLACED,,2020,1,,kg", "ELSEWHERE,KE,2020,1,,kg"),
        *("SAME,,2020,1,,t", "RESENT,,2019,1,,kg", "RESENT,,2020,1,,t"),
    )
    bench.write(unit_in_series=new)
    assert bench.tally.unit_changes == {"CONTINUED", "REPLACED"}
    assert bench.tally.revisions == ["REPLACED, NAT, 2020: 1 kg is now 1 t"]


def model(earlier, new, keep):
    """Merges two dictionaries from (series, area, sex, period) to a value."""
    loaded = {key[0] for key in new}
    merged = {key: value for key, value in earlier.items() if keep or key[0] not in loaded} | new
    counts = Counter(
        "kept" if keep else "removed" for key in earlier.keys() - new if key[0] in loaded
    )
    for key, value in new.items():
        was = earlier.get(key)
        counts["unchanged" if was == value else "revised" if was else "added"] += 1
    had = {(key[0], key[3]) for key, value in earlier.items() if value}
    has = {(key[0], key[3]) for key, value in new.items() if value}
    known = {key[0] for key in earlier}
    periods = sorted({period for series, period in has - had if series in known})
    return [[*key, merged[key], ""] for key in sorted(merged)], counts, periods


@pytest.mark.parametrize("seed", range(25))
def test_staging_agrees_with_a_model(tmp_path, seed):
    draw = random.Random(seed)

    def cube(series):
        parts = (series, ["K", "K,E", "NAT", "É"], ["F", "M", "_T"], ["2019", "2020", "2021"])
        keys = (tuple(map(draw.choice, parts)) for _ in range(draw.randint(1, 80)))
        return {key: draw.choice(["", "1", "2.50", "<3"]) for key in keys}

    earlier, new, keep = cube(["A", "AB", "B"]), cube(["A", "B", "C"]), draw.random() < 0.5
    names = ["SERIES", "REF_AREA", "SEX", "TIME_PERIOD", "OBS_VALUE"]
    rows = [dict(zip(names, (*key, value), strict=True)) for key, value in new.items()]
    repeats = draw.choices(rows, k=5)
    with (tmp_path / "observations.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([names, *((*key, value) for key, value in earlier.items())])
    with closing(Staging(tmp_path, spill_bytes=draw.choice([800, 3000, 10**6]))) as staging:
        bench = Bench(tmp_path, staging)
        for start in range(0, len(rows), 17):
            bench.new(*rows[start : start + 17], first_line=start + 2)
        bench.new(*repeats, origin=2)
        staging.add_earlier(tmp_path / "observations.csv")
        written = list(csv.reader(bench.write(keep)))[1:]
    counts = Counter({outcome: bench.tally.total(outcome) for outcome in MergeOutcome})
    assert (written, counts, bench.tally.new_periods) == model(earlier, new, keep)
    assert bench.tally.repeats == {2: [2, 3, 4, 5, 6]}

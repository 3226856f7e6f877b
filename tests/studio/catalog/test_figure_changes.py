"""Two states of the data, compared figure by figure."""

import csv
import io
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from manifest_studio.catalog.figures.pairs import FigureOutcome
from manifest_studio.design.diff import Bump, overall_bump
from manifest_studio.i18n import bundled_translator, reading_with
from manifest_studio.review import reports
from manifest_studio.review.comparing import ProjectDifferences

HEADER = "SERIES,REF_AREA,SEX,TIME_PERIOD,OBS_VALUE,OBS_STATUS\n"
SERIES = "idno,name,measurement_unit,license,table\nPOP,Population,People,CC0,people\n"
ROWS = ["POP,N,F,2020,100,", "POP,N,F,2021,110,", "POP,N,F,2022,120,P", "POP,S,_T,2022,50,"]


def table(*rows, header=HEADER):
    return header + "".join(f"{row}\n" for row in rows)


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    def compared(old=None, **new):
        folders = []
        for files in (old or {}, (old or {}) | new):
            folders.append(folder := tmp_path_factory.mktemp("project"))
            (folder / "data").mkdir()
            (folder / "tool_manifest.json").write_text('{"server": "s", "tools": []}')
            for stem, text in ({"series": SERIES, "observations": table(*ROWS)} | files).items():
                if text is not None:
                    (folder / "data" / f"{stem.replace('_', '-')}.csv").write_bytes(text.encode())
        return ProjectDifferences.on_disk(*folders)

    return compared


def sentences(differences):
    return [change.sentence for change in differences.changes]


def bump(differences):
    return overall_bump(change.bump for change in differences.changes)


def test_new_periods_revisions_and_removals_are_told_by_table(compared):
    rows = ["POP,N,F,2020,101,", "POP,N,F,2021,55,", "POP,N,F,2022,120,", "POP,N,F,2023,125,"]
    differences = compared(observations=table(*rows, "POP,S,_T,2021,49,"))
    assert sentences(differences) == [
        "Added 1 period, with 1 figure: 2023.",
        "Added 1 figure in periods that the table had already.",
        "Revised 2 figures, in 2020 and 2021. The largest revision is from 110 to 55, "
        "in N, F, 2021.",
        "Removed 1 figure, in 2022.",
        "Changed the status of 1 figure.",
    ]
    revised = differences.figures["people"].having(FigureOutcome.REVISED, 9)
    assert [figure.size for figure in revised] == ["-50.0%", "+1.0%"]
    added = differences.figures["people"].having(FigureOutcome.ADDED, 9)
    assert [(figure.previous, figure.size) for figure in added] == [("120", "+4.2%"), ("", "")]
    assert bump(differences) is Bump.PATCH


@pytest.mark.parametrize(
    "files",
    [
        {"observations": table(*reversed(ROWS))},
        {"observations": table(*ROWS[:2]), "observations_more": table(*ROWS[2:])},
        {"observations": None, "observations_people": table(*ROWS)},
        {"observations": table(*ROWS).replace("_T", "").replace(",", ";").replace("\n", "\r\n")},
        {"observations": "\ufeffA title\n\n" + table(*ROWS, ",,,,,", ROWS[0]).replace(",", ", ")},
    ],
)
def test_the_same_figures_in_other_files_are_no_change(compared, files):
    assert sentences(compared(**files)) == [
        "The data's files were written again. No figure or description changed."
    ]


def test_a_series_that_is_split_over_files_is_compared_whole(compared):
    old = {"observations_more": table("POP,S,_T,2023,51,")}
    differences = compared(old, observations=table(*ROWS, "POP,N,F,2023,125,"))
    assert sentences(differences) == ["Added 1 figure in periods that the table had already."]


def test_a_merge_revises_nothing_and_breaks_no_call(compared):
    differences = compared(
        observations=table(*ROWS).replace(",S,", ",N,"),
        codes="codelist,code,aliases\nREF_AREA,N,S\n",
    )
    assert differences.figures == {}
    assert [sentence[:31] for sentence in sentences(differences)] == [
        'Merged "S" into "N", in REF_ARE'
    ]
    assert bump(differences) is Bump.PATCH


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({"series": SERIES + "X,Other,,,people\n"}, {"series": SERIES}, Bump.MAJOR),
        ({}, {"observations": table(*ROWS[:3])}, Bump.MAJOR),
        (
            {"codes": "codelist,code,aliases\nREF_AREA,N,Nord\n"},
            {"codes": "codelist,code\nREF_AREA,N\n"},
            Bump.MAJOR,
        ),
        ({}, {"series": SERIES + "X,Other,,,people\n"}, Bump.MINOR),
        ({}, {"observations": table(*ROWS, "POP,E,F,2022,1,")}, Bump.MINOR),
        ({}, {"observations": table(*ROWS[1:])}, Bump.PATCH),
        ({}, {"codes": "codelist,code,label\nREF_AREA,N,North\n"}, Bump.PATCH),
    ],
)
def test_what_no_longer_answers_is_a_breaking_change(compared, old, new, expected):
    assert bump(compared(old, **new)) is expected


def test_a_new_unit_name_or_licence_is_shown_old_against_new(compared):
    series = SERIES.replace("Population,People,CC0", "Residents,Persons,CC BY")
    assert [(c.sentence, c.old, c.new) for c in compared(series=series).changes] == [
        ("Changed the unit of POP.", "People", "Persons"),
        ("Changed the name of POP.", "Population", "Residents"),
        ("Changed the licence of POP.", "CC0", "CC BY"),
    ]


def test_a_multiplier_revises_the_figures_unless_they_follow_it(compared):
    series = SERIES.replace("table\n", "table,UNIT_MULT\n").replace("people\n", "people,3\n")
    figures = compared(series=series).figures["people"]
    assert (figures.far_count, figures.leading.size) == (4, "× 1,000")
    assert figures.leading.new_text.endswith("× 10^3")
    scaled = ["POP,N,F,2020,0.1,", "POP,N,F,2021,0.11,", "POP,N,F,2022,.12,P", "POP,S,,2022,0.05,"]
    figures = compared(series=series, observations=table(*scaled)).figures["people"]
    assert figures.counts == {FigureOutcome.RESTATED: 4}


@pytest.mark.parametrize(
    ("old", "new", "far"),
    [
        ("100 110 120", "100 110000 120", ["110000"]),
        ("100 110 120", "100 0.11 120", ["0.11"]),
        ("100 110 120", "100 1100 120", ["1100"]),
        ("100 110 120", "100 0 120", ["0"]),
        ("100 110 120", "100 110 120 130000", ["130000"]),
        ("100 110000 120", "100 110 120", []),
        ("1.2 0.001 -0.8", "0.001 0.9 -0.8", []),
        ("1 2 0", "0 2 1", []),
        ("100 <5 120", "100 110 <5", []),
    ],
)
def test_what_is_far_out_of_line(compared, old, new, far):
    def line(values):
        return table(*(f"POP,N,F,{2020 + n},{value}," for n, value in enumerate(values.split())))

    figures = compared({"observations": line(old)}, observations=line(new)).figures["people"]
    assert [figure.new.value for figure in figures.far_out_of_line(9)] == far


def test_long_whole_numbers_are_told_apart(compared):
    old, new = (table(f"POP,N,F,2020,1234567890123456789{digit},") for digit in "12")
    assert compared({"observations": old}, observations=new).figures["people"].counts == {
        FigureOutcome.REVISED: 1
    }


def test_a_figure_that_is_now_confidential_is_shown_nowhere(compared):
    old = {"observations": table(*ROWS, "POP,N,F,2023,987,")}
    differences = compared(old, observations=table(*ROWS, "POP,N,F,2023,,Q"))
    figures = differences.figures["people"]
    shown = [reports.as_text(differences), reports.as_json(differences)]
    shown += [
        differences.full_list().as_csv().decode(),
        str(figures.named.chart_of(figures.leading)),
    ]
    assert "was a figure, now no value [Q]" in shown[0]
    assert not any("987" in text for text in shown)


def test_data_that_cannot_be_read_is_still_a_change(compared):
    differences = compared(observations=table("POP,N,F,last year,1,"))
    assert '"last year", which is not a period' in reports.as_text(differences)
    assert (bump(differences), differences.figures) == (Bump.PATCH, {})


def test_the_reports_list_the_revisions(compared):
    differences = compared(observations=table(*ROWS).replace("110", "110000"))
    assert "! N, F, 2021: was 110, now 110,000 (× 1,000)" in reports.as_text(differences)
    report = json.loads(reports.as_json(differences))
    assert {"bump", "kind", "tool", "message"} <= report["changes"][0].keys()
    assert report["tables"][0]["far_out_of_line"] == [
        {
            "series": "POP",
            "area": "N",
            "breakdowns": "SEX=F",
            "period": "2021",
            "old": {"value": "110", "unit": "People"},
            "new": {"value": "110000", "unit": "People"},
        }
    ]


def test_text_stays_text_in_the_full_list(compared):
    full_list = compared(
        series=SERIES.replace("Population", "=1+1"), observations=table(*ROWS, "POP,004,,2022,-5,")
    ).full_list()
    figure, name = csv.DictReader(io.StringIO(full_list.as_csv().decode("utf-8-sig")))
    assert (figure["Name"], figure["Area"], figure["New"]) == ("'=1+1", "'004", "-5")
    assert (name["Change"], name["Old"], name["New"]) == ("name", "Population", "'=1+1")
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(full_list.content())).get_sheet_by_index(0)
    assert sheet.to_python()[1][3:6] == ["POP", "=1+1", "004"]


releases = st.dictionaries(
    st.tuples(st.sampled_from("NS"), st.sampled_from(["F", "_T"]), st.integers(2020, 2022)),
    st.sampled_from(["", "0", "1", "-1", "2.5", "<3", "4000"]),
)


@settings(max_examples=40)
@given(releases, releases)
def test_every_figure_is_accounted_for(compared, old, new):
    def written(figures):
        rows = [f"POP,{area},{sex},{year},{v}," for (area, sex, year), v in figures.items()]
        return table(*random.Random(len(rows)).sample(rows, len(rows)))

    differences = compared({"observations": written(old)}, observations=written(new))
    listed = csv.DictReader(io.StringIO(differences.full_list().as_csv().decode("utf-8-sig")))
    found = {
        (row["Area"], row["Breakdowns"][4:] or "_T", int(row["Period"])): (row["Old"], row["New"])
        for row in listed
    }
    assert found == {
        key: (old.get(key, ""), new.get(key, ""))
        for key in old | new
        if old.get(key) != new.get(key)
    }
    assert "Version bump" in reports.as_text(differences)


def test_changes_read_in_french_and_figures_keep_their_decimal_point(compared):
    old = {"observations": table("POP,NAT,_T,2020,12345.6,", "POP,NAT,_T,2021,7,")}
    new = table("POP,NAT,_T,2020,13000.5,", "POP,NAT,_T,2021,,C")
    differences, french = compared(old, observations=new), bundled_translator("fr")
    assert french.render(sentences(differences)[0]) == (
        "1 chiffre révisé (2020). La plus forte révision va de 12\u202f345.6 à 13\u202f000.5 "
        "(Ensemble du pays, 2020)."
    )
    revised, withheld = differences.figures["people"].first(2)
    assert french.render(revised.size).split() == ["+5,3", "%"]
    assert french.render(withheld.old_text) == "un chiffre"


def test_the_full_list_is_in_the_language_of_the_page_that_offered_it(compared):
    differences = compared(observations=table("POP,N,F,2020,101,", *ROWS[1:]))
    with reading_with(bundled_translator("es")):
        full_list = differences.full_list()
    header, row = csv.reader(io.StringIO(full_list.as_csv().decode("utf-8-sig")))
    assert (header[:2], row[:2]) == (["Cuadro", "Cambio"], ["Population", "revisada"])

"""The table of status codes, and SDMX periods, against the lists and examples of the standards."""

import pytest

from manifest_server.statistics.reporting_periods import calendar_period
from manifest_server.statistics.statuses import StatusEffect, StatusScheme, effect_of

EFFECTS = {
    StatusEffect.NONE: "A|B|E|N|P|W|b|bep|bdu|n|p"
    "|Constant price|Revised since May|im Mai|Low confidence",
    StatusEffect.MISSING: "H|K|L|M|O|m|z|bm|dz|bdm|B K|[z]"
    "|M: Missing|Data included in another category",
    StatusEffect.WITHHELD: "Q|C|c|bc|cd|x|@C|b@C|E Q|Q: Missing value; suppressed|M c|Confidential",
}


@pytest.mark.parametrize("effect", StatusEffect)
def test_each_code_has_its_effect_alone_joined_and_in_words(effect):
    statuses = EFFECTS[effect].split("|")
    assert {status: effect_of(status) for status in statuses} == dict.fromkeys(statuses, effect)


def test_a_grade_of_quality_withholds_nothing_but_statistics_canadas_x_does():
    effects = [effect_of(status, StatusScheme.GRADES) for status in "ACEx"]
    assert effects == [
        StatusEffect.NONE,
        StatusEffect.NONE,
        StatusEffect.NONE,
        StatusEffect.WITHHELD,
    ]


@pytest.mark.parametrize(
    ("written", "year_start", "period"),
    [
        # The worked examples of the technical notes.
        ("2010-Q2", "--07-01", "2010-Q4"),
        ("2011-W36", "--07-01", "2012-W10"),  # 5 to 11 March
        ("2000-01-01T00:00:00/P2M", "", "2000-01/2000-02"),
        ("2006-06-05-05:00/P5D", "", "2006-06-05/2006-06-09"),
        ("2006-Q3-05:00", "--07-01-05:00", "2007-Q1"),
        ("2006-05:00", "", "2006"),
        ("2006-06-05T10:30:00Z", "", "2006-06-05T10:30:00"),
        ("2019-07-01/P1Y", "", "2019-07/2020-06"),
        ("2019-01-01/P1Y", "", "2019"),
        ("2019-01-31/P1M", "", "2019-01-31/2019-02-27"),
        ("2019-01-01T13:00:00/PT1H", "", "2019-01-01T13:00:00"),
        ("2019-A1", "--04-06", "2019-04-06/2020-04-05"),
        ("2019-S2", "--07-01", "2020-S1"),
        ("2019-T1", "--07-01", "2019-07/2019-10"),
        ("2019-Q1", "--02-01", "2019-02/2019-04"),
        ("2019-M07", "--07-01", "2020-01"),
        ("2019-D366", "--07-01", "2020-06-30"),
        ("2019-Q3", "--01-01", "2019-Q3"),
        # A calendar period is one whatever the reporting year.
        ("2019", "--07-01", "2019"),
        ("2019-07", "--07-01", "2019-07"),
        ("2019-Q5", "--07-01", None),
        ("2020-D366", "--07-01", None),
        ("2019-Q1", "July", None),
        ("2019-07-01/P0D", "", None),
        ("2019-07-01/P99999999999Y", "", None),
    ],
)
def test_an_sdmx_period_is_named_as_the_calendar_names_it(written, year_start, period):
    assert calendar_period(written, year_start) == period

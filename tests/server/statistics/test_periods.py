from datetime import date

import pytest

from manifest_server.statistics.periods import parse_period


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("2024", "2024-01-01", "2024-12-31"),
        ("2024-A1", "2024-01-01", "2024-12-31"),
        ("2024-S2", "2024-07-01", "2024-12-31"),
        ("2024-T2", "2024-05-01", "2024-08-31"),
        ("2024-Q1", "2024-01-01", "2024-03-31"),
        ("2020 q4", "2020-10-01", "2020-12-31"),
        ("2024-02", "2024-02-01", "2024-02-29"),
        ("2012M01", "2012-01-01", "2012-01-31"),
        ("2025-W01", "2024-12-30", "2025-01-05"),
        ("2024-D060", "2024-02-29", "2024-02-29"),
        ("2024-03-15", "2024-03-15", "2024-03-15"),
        ("2019-04/2020-03", "2019-04-01", "2020-03-31"),
    ],
)
def test_a_period_is_the_days_it_covers(text, first, last):
    assert [str(date.fromordinal(day)) for day in parse_period(text)] == [first, last]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "24",
        "0000",
        "2024-Q5",
        "2024-Q0",
        "2024-13",
        "2023-D366",
        "2024/2020",
        "01/02/2024",
        "2019/20",
    ],
)
def test_anything_else_is_no_period(text):
    assert parse_period(text) is None

"""Charts the logged calls by day or by week, coloured by their outcome."""

from collections import Counter
from datetime import date, timedelta

import pandas as pd
import streamlit as st

from manifest_studio.common.markup import tag
from manifest_studio.i18n import tr, translated, trc
from manifest_studio.ui.widgets.figures import chart_config
from manifest_studio.usage.reports import OUTCOMES
from manifest_studio.usage.summary import Usage

_FEWEST_DAYS = 7
_MOST_DAYS_SHOWN_SINGLY = 60
_COLOURS = ("#2f78c4", "#8fb8e0", "#d97706", "#d92d20", "#6b7280")


def draw(usage: Usage) -> None:
    if not usage.calls:
        return
    last = max(usage.days)
    first = min(*usage.days, last - timedelta(_FEWEST_DAYS - 1))
    is_weekly = (last - first).days > _MOST_DAYS_SHOWN_SINGLY

    def bar_of(day: date) -> str:
        start = day - timedelta(day.weekday() if is_weekly else 0)
        # Translators: a date under a chart's bar. Keep the year, since it tells the bars apart.
        return tr("{day:%Y-%m-%d}", day=start)

    outcome_words = {outcome: translated(words) for outcome, words in OUTCOMES.items()}
    calls: Counter[tuple[str, str]] = Counter()
    for day, outcomes in usage.days.items():
        for outcome, count in outcomes.items():
            calls[bar_of(day), outcome_words[outcome]] += count
    table = pd.DataFrame(
        [(*bar, count) for bar, count in calls.items()], columns=["start", "outcome", "calls"]
    )
    days = (first + timedelta(offset) for offset in range((last - first).days + 1))
    titles = {
        "start": trc("the first day of a chart's bar", "From"),
        "outcome": tr("Outcome"),
        "calls": tr("Calls"),
    }
    encoding = {
        "x": {
            "field": "start",
            "type": "ordinal",
            "title": None,
            "scale": {"domain": list(dict.fromkeys(map(bar_of, days)))},
            "axis": {"labelAngle": 0, "labelOverlap": "greedy", "labelSeparation": 12},
        },
        "y": {"field": "calls", "type": "quantitative", "title": None, "axis": {"tickMinStep": 1}},
        "color": {
            "field": "outcome",
            "title": None,
            "scale": {"domain": list(outcome_words.values()), "range": _COLOURS},
            "legend": {"orient": "bottom", "columns": 2},
        },
        "tooltip": [{"field": field, "title": title} for field, title in titles.items()],
    }
    st.html(tag("h2", tr("Calls by week") if is_weekly else tr("Calls by day"), css="ms-title"))
    bars = {"mark": "bar", "encoding": encoding, "height": 280, "config": chart_config()}
    st.vega_lite_chart(table, bars)

"""Shows what people asked the published server, with a remedy for each failure."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from enum import StrEnum
from typing import Any

import pandas as pd
import streamlit as st

from manifest_server.common.errors import InputError
from manifest_server.common.words import printable, quoted, shortened
from manifest_server.serving.usage_log import VARIABLE
from manifest_server.sources.tables.search import is_headline
from manifest_studio.catalog.contents import contents_of
from manifest_studio.catalog.edits import search_words
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.ui.data.search import choose_series_for
from manifest_studio.ui.session.actions import run_slowly
from manifest_studio.ui.session.navigation import go_to
from manifest_studio.ui.session.state import replace_state, state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import components, controls
from manifest_studio.ui.widgets.text import action, note
from manifest_studio.usage import remedies, reports
from manifest_studio.usage.logs import MOST_MEGABYTES
from manifest_studio.usage.replay import Replay, replay
from manifest_studio.usage.summary import ProblemKind, Usage, UsageProblem, usage_in

_LINES = 10
_MORE_LINES = 40
_FEWEST_DAYS = 7
_DAYS_SHOWN_SINGLY = 60
_COLOURS = ("#2f78c4", "#8fb8e0", "#d97706", "#d92d20", "#6b7280")
_SEARCHES = (ProblemKind.NO_RESULT, ProblemKind.PARTIAL_RESULT)


class _Verb(StrEnum):
    """Says what a button in a list of problems does."""

    SHOW_MORE = "more"
    TOGGLE_REMEDY = "open"
    ADD_QUESTION = "question"
    REWORD = "reword"


@dataclass
class _Session:
    """Holds the usage logs and what was done about them. They never enter the workspace."""

    usage: Usage | None = None
    uploader: int = 0
    replay: Replay | None = None
    replayed_revision: int = 0
    mending: UsageProblem | None = None
    mended: list[UsageProblem] = field(default_factory=list)
    lines: dict[ProblemKind, int] = field(default_factory=dict)


def draw(view: View) -> None:
    session = state_of(_Session, view.project.id)
    if (usage := session.usage) is None:
        _bring_logs(view, session)
        return
    _overview(view, session, usage)
    problems, popular = st.columns([2, 1], gap="large")
    with popular:
        _chart(usage)
        _series(view, usage)
    with problems:
        for kind in ProblemKind:
            _section(view, session, kind, usage.problems(kind))
        if not usage.problems():
            st.html(note("good", "Every call in these logs was answered."))


def _bring_logs(view: View, session: _Session) -> None:
    st.html(
        prose(
            "See what people ask your published server, and mend what it could not answer. Ask "
            "whoever runs the server to set ",
            tag("span", VARIABLE, css="ms-name"),
            " and to send you the files that it writes. They are not saved in the studio.",
        )
    )
    uploads: list[Any] = st.file_uploader(
        "Usage logs, from any number of replicas",
        accept_multiple_files=True,
        key=f"usage-logs-{view.project.id}-{session.uploader}",
        max_upload_size=MOST_MEGABYTES,
    )

    def read() -> None:
        session.usage = usage_in((file.name, io.BytesIO(file.getvalue())) for file in uploads)

    controls.button(
        "Show what people asked",
        type="primary",
        on_click=run_slowly,
        args=("Reading the logs", read),
        disabled=not uploads,
    )


def _overview(view: View, session: _Session, usage: Usage) -> None:
    def replay_now() -> None:
        revision = view.workspace.head(view.project.id)
        project = view.workspace.laid_out(view.workspace.draft(revision))
        session.replay = replay(usage, project, view.settings.hosts)
        session.replayed_revision, session.mending, session.mended = revision, None, []

    def forget() -> None:
        replace_state(_Session(uploader=session.uploader + 1), view.project.id)

    outcomes = usage.outcomes
    chips = (
        tag("span", f"{words}: {outcomes[outcome]:,}", css="ms-chip")
        for outcome, words in reports.OUTCOMES.items()
        if outcomes[outcome]
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(join_html(prose(reports.span_of(usage)), tag("div", *chips, css="ms-chips")))
        if usage.problems():
            controls.button(
                "Replay the failed calls",
                type="primary",
                on_click=run_slowly,
                args=("Replaying the calls", replay_now),
                help="Makes them again on the draft. Some may be requests to your own services.",
            )
        controls.button("Bring other logs", on_click=forget)
    with st.container():
        if result := session.replay:
            is_current = session.replayed_revision == view.revision
            tone = "good" if is_current and result.succeeded == result.replayed else "suggestion"
            since = "" if is_current else " The draft has changed since, so replay them again."
            st.html(note(tone, reports.replay_in_words(result), since))


def _chart(usage: Usage) -> None:
    if not usage.calls:
        return
    last = max(usage.days)
    first = min(*usage.days, last - timedelta(_FEWEST_DAYS - 1))
    is_weekly = (last - first).days > _DAYS_SHOWN_SINGLY

    def bar_of(day: date) -> date:
        return day - timedelta(day.weekday() if is_weekly else 0)

    rows = [
        {"From": str(bar_of(day)), "Outcome": reports.OUTCOMES[outcome], "Calls": count}
        for day, outcomes in usage.days.items()
        for outcome, count in outcomes.items()
    ]
    table = pd.DataFrame(rows).groupby(["From", "Outcome"], as_index=False).sum()
    bars = pd.date_range(bar_of(first), last, freq="7D" if is_weekly else "D").strftime("%Y-%m-%d")
    encoding = {
        "x": {
            "field": "From",
            "type": "ordinal",
            "title": None,
            "scale": {"domain": list(bars)},
            "axis": {"labelAngle": 0, "labelOverlap": "greedy", "labelSeparation": 12},
        },
        "y": {"field": "Calls", "type": "quantitative", "title": None, "axis": {"tickMinStep": 1}},
        "color": {
            "field": "Outcome",
            "title": None,
            "scale": {"domain": list(reports.OUTCOMES.values()), "range": _COLOURS},
            "legend": {"orient": "bottom", "columns": 2},
        },
        "tooltip": [{"field": name} for name in ("From", "Outcome", "Calls")],
    }
    st.html(tag("h2", "Calls by week" if is_weekly else "Calls by day", css="ms-title"))
    st.vega_lite_chart(table, {"mark": "bar", "encoding": encoding, "height": 280})


def _series(view: View, usage: Usage) -> None:
    series, lines = contents_of(view.workspace, view.draft).series, []
    for idno, count in usage.series.most_common(_LINES):
        record = series.get(idno, {})
        name = record.get("name", printable(shortened(idno)))
        can_mark = idno in series and not (is_headline(record) or view.is_read_only)
        mark = action("Mark as headline", idno, aria_label=f"Mark as headline: {name}")
        lines.append(_line(count, prose(name), mark if can_mark else ""))
    if lines:
        components.markup(
            "usage-series",
            join_html(
                tag("h2", "Series most asked for", css="ms-title"), tag("ul", *lines, css="ms-list")
            ),
            lambda pressed: search_words.set_headline(view.editing, pressed[0], True),
        )


def _section(
    view: View, session: _Session, kind: ProblemKind, problems: list[UsageProblem]
) -> None:
    """Draws the lines as two lists, so that the choice for an open line stands under it."""
    shown = problems[: session.lines.get(kind, _LINES)]

    def act(pressed: list[str]) -> None:
        what, problem = pressed[0], shown[int(pressed[1])]
        if what == _Verb.SHOW_MORE:
            session.lines[kind] = len(shown) + _MORE_LINES
        elif what == _Verb.TOGGLE_REMEDY:
            session.mending = None if session.mending is problem else problem
        elif what == _Verb.ADD_QUESTION:
            remedies.add_question(view.editing, problem)
        elif address := remedies.field_to_reword(view.draft, problem):
            go_to(address)

    if not shown:
        return
    lines = [_problem(view, session, problem, str(n)) for n, problem in enumerate(shown)]
    cut = next((n + 1 for n, problem in enumerate(shown) if problem is session.mending), 0)
    title = tag("h2", reports.TITLES[kind], css="ms-title")
    more = action(f"Show more ({len(problems) - len(shown):,} left)", _Verb.SHOW_MORE, "0")
    end = more if len(problems) > len(shown) else ""
    with st.container(gap="xsmall"):
        above = tag("ul", *(lines[:cut] if cut else lines), css="ms-list")
        components.markup(f"usage-{kind.name}", join_html(title, above, "" if cut else end), act)
        if cut:
            with st.container(border=True):
                _choose_remedy(view, session, shown[cut - 1])
            below = tag("ul", *lines[cut:], css="ms-list")
            components.markup(f"usage-{kind.name}-rest", join_html(below, end), act)


def _choose_remedy(view: View, session: _Session, problem: UsageProblem) -> None:
    def done() -> None:
        session.mending = None
        session.mended.append(problem)

    try:
        if problem.kind is ProblemKind.UNKNOWN_CODE:
            _choose_code(view, problem, done)
        else:
            choose_series_for(view, problem.subject, "usage", done)
    except InputError as error:
        st.html(note("error", str(error)))


def _choose_code(view: View, problem: UsageProblem, then: Callable[[], None]) -> None:
    codelist, spelling = problem.example.codelist, problem.subject
    name = st.text_input("Find it by its name", key="usage-code", autocomplete="off", live=True)
    label = f"Add {quoted(spelling)}" if len(spelling) < 24 else "Add this spelling"
    lines = [
        tag(
            "li",
            prose(tag("strong", title), f" {code}"),
            action(label, code, aria_label=f"{label}: {title}"),
            css="ms-row",
        )
        for code, title in remedies.codes_like(view.editing, codelist, spelling, name.strip())
    ]

    def add(pressed: list[str]) -> None:
        remedies.add_spelling(view.editing, codelist, pressed[0], spelling)
        then()

    choices = tag("ul", *lines, css="ms-list") if lines else prose("No code has that name.")
    components.markup("usage-codes", choices, add)


def _problem(view: View, session: _Session, problem: UsageProblem, number: str) -> Html:
    call = problem.example
    subject = printable(shortened(problem.subject, 120))
    tool = printable(shortened(call.tool))
    title, detail = subject, ""
    if problem.kind is ProblemKind.UNKNOWN_CODE:
        detail = printable(shortened(call.codelist))
    elif problem.kind not in _SEARCHES:
        title = " · ".join(filter(None, [tool, subject]))
        arguments = "; ".join(f"{name}={value}" for name, value in call.arguments.items())
        detail = printable(shortened(call.message or arguments, 200))
    text = tag(
        "div",
        prose(tag("strong", title), " ", _state(session, problem)),
        tag("p", detail, css="ms-quiet", dir="auto") if detail else "",
    )
    buttons = (
        action(label, what, number, aria_label=f"{label}: {title}")
        for label, what in _remedies(view, session, problem)
    )
    return _line(problem.count, text, *buttons)


def _remedies(view: View, session: _Session, problem: UsageProblem) -> Iterator[tuple[str, _Verb]]:
    if view.is_read_only:
        return
    if session.mending is problem:
        yield "Close", _Verb.TOGGLE_REMEDY
    elif problem.kind is ProblemKind.UNKNOWN_CODE:
        yield "Add as a spelling", _Verb.TOGGLE_REMEDY
    elif problem.kind in _SEARCHES and remedies.is_for_series(problem):
        yield "Add to a series", _Verb.TOGGLE_REMEDY
    if problem.kind in _SEARCHES:
        if remedies.can_become_a_question(view.draft, problem):
            yield "Add as a trial question", _Verb.ADD_QUESTION
    elif problem.kind in (ProblemKind.WRONG_CALL, ProblemKind.NO_FIGURES) and (
        address := remedies.field_to_reword(view.draft, problem)
    ):
        yield "Reword the input" if "inputs" in address else "Reword the tool", _Verb.REWORD


def _state(session: _Session, problem: UsageProblem) -> str:
    if any(problem is mended for mended in session.mended):
        return tag("span", "Added to the draft", css="ms-chip ms-suggestion")
    succeeded, made = session.replay.result_of(problem) if session.replay else (0, 0)
    if not made:
        return ""
    if succeeded == made:
        return tag("span", "Now succeeds", css="ms-chip ms-good")
    words = f"Now succeeding: {succeeded:,} of {made:,}" if succeeded else "Still fails"
    return tag("span", words, css="ms-chip ms-warning")


def _line(count: int, text: Html, *buttons: str) -> Html:
    counted = tag("div", tag("span", f"{count:,} ×", css="ms-count"), text, css="ms-counted")
    return tag("li", counted, tag("div", *buttons, css="ms-chips ms-buttons"), css="ms-row")

"""Shows what people asked the published server, with a remedy for each failure."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import streamlit as st

from manifest_server.common.errors import InputError
from manifest_server.common.messages import sentences
from manifest_server.common.words import printable, quoted, shortened
from manifest_server.serving.usage_log import VARIABLE
from manifest_server.sources.tables.search import is_headline
from manifest_studio.catalog.contents import contents_of
from manifest_studio.catalog.edits import search_words
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.i18n import reader_translator, tr, trn
from manifest_studio.ui.data.search import choose_series_for
from manifest_studio.ui.session.actions import run_slowly
from manifest_studio.ui.session.navigation import go_to
from manifest_studio.ui.session.state import replace_state, state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.trying import usage_chart
from manifest_studio.ui.widgets import components, controls
from manifest_studio.ui.widgets.text import action, note
from manifest_studio.usage import remedies, reports
from manifest_studio.usage.logs import MOST_MEGABYTES
from manifest_studio.usage.replay import Replay, replay
from manifest_studio.usage.summary import SEARCHES, ProblemKind, Usage, UsageProblem, usage_in

_LINES = 10
_MORE_LINES = 40
_LONGEST_SPELLING_ON_A_BUTTON = 23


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
    upload_number: int = 0
    """It is part of the uploader's key, so a new number gives an empty uploader."""
    replay: Replay | None = None
    replayed_revision: int = 0
    mending: UsageProblem | None = None
    """The choice of a remedy is open under this problem."""
    mended: list[UsageProblem] = field(default_factory=list)
    lines_shown: dict[ProblemKind, int] = field(default_factory=dict)


def draw(view: View) -> None:
    session = state_of(_Session, view.project.id)
    if (usage := session.usage) is None:
        _draw_upload(view, session)
        return
    _draw_overview(view, session, usage)
    problems, popular = st.columns([2, 1], gap="large")
    with popular:
        usage_chart.draw(usage)
        _draw_popular_series(view, usage)
    with problems:
        for kind in ProblemKind:
            _draw_problems(view, session, kind, usage.problems(kind))
        if not usage.problems():
            st.html(note("good", tr("Every call in these logs was answered.")))


def _draw_upload(view: View, session: _Session) -> None:
    st.html(
        prose(
            tr(
                "See what people ask your published server, and mend what it could not answer. Ask "
                "whoever runs the server to set {variable} and to send you the files that it "
                "writes. They are not saved in the studio.",
                variable=tag("span", VARIABLE, css="ms-name"),
            )
        )
    )
    uploads: list[Any] = st.file_uploader(
        tr("Usage logs, from any number of replicas"),
        accept_multiple_files=True,
        key=f"usage-logs-{view.project.id}-{session.upload_number}",
        max_upload_size=MOST_MEGABYTES,
    )

    def read() -> None:
        session.usage = usage_in((file.name, io.BytesIO(file.getvalue())) for file in uploads)

    controls.button(
        tr("Show what people asked"),
        type="primary",
        on_click=run_slowly,
        args=(tr("Reading the logs"), read),
        disabled=not uploads,
    )


def _draw_overview(view: View, session: _Session, usage: Usage) -> None:
    def replay_now() -> None:
        revision = view.workspace.head(view.project.id)
        project = view.workspace.laid_out(view.workspace.draft(revision))
        session.replay = replay(usage, project, view.settings.hosts)
        session.replayed_revision, session.mending, session.mended = revision, None, []

    def forget() -> None:
        replace_state(_Session(upload_number=session.upload_number + 1), view.project.id)

    outcomes = usage.outcomes
    chips = (
        tag(
            "span",
            tr("{outcome}: {calls:,}", outcome=words, calls=outcomes[outcome]),
            css="ms-chip",
        )
        for outcome, words in reports.OUTCOMES.items()
        if outcomes[outcome]
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(join_html(prose(reports.span_in_words(usage)), tag("div", *chips, css="ms-chips")))
        if usage.problems():
            controls.button(
                tr("Replay the failed calls"),
                type="primary",
                on_click=run_slowly,
                args=(tr("Replaying the calls"), replay_now),
                help=tr(
                    "Makes them again on the draft. Some may be requests to your own services."
                ),
            )
        controls.button(tr("Bring other logs"), on_click=forget)
    with st.container():
        if result := session.replay:
            is_current = session.replayed_revision == view.revision
            tone = "good" if is_current and result.succeeded == result.replayed else "suggestion"
            advice = "" if is_current else tr("The draft has changed since, so replay them again.")
            st.html(note(tone, sentences(reports.replay_in_words(result), advice)))


def _draw_popular_series(view: View, usage: Usage) -> None:
    series, lines = contents_of(view.workspace, view.draft).series, []
    for idno, count in usage.series.most_common(_LINES):
        record = series.get(idno, {})
        name = record.get("name", printable(shortened(idno)))
        can_mark = idno in series and not (is_headline(record) or view.is_read_only)
        mark = _button(tr("Mark as headline"), name, idno)
        lines.append(_counted_line(count, prose(name), mark if can_mark else ""))
    if lines:
        components.markup(
            "usage-series",
            join_html(
                tag("h2", tr("Series most asked for"), css="ms-title"),
                tag("ul", *lines, css="ms-list"),
            ),
            lambda pressed: search_words.set_headline(view.editing, pressed[0], True),
        )


def _draw_problems(
    view: View, session: _Session, kind: ProblemKind, problems: list[UsageProblem]
) -> None:
    """Draws the lines as two lists, so that the choice for an open line stands under it."""
    shown = problems[: session.lines_shown.get(kind, _LINES)]

    def act(pressed: list[str]) -> None:
        verb, problem = pressed[0], shown[int(pressed[1])]
        if verb == _Verb.SHOW_MORE:
            session.lines_shown[kind] = len(shown) + _MORE_LINES
        elif verb == _Verb.TOGGLE_REMEDY:
            session.mending = None if session.mending is problem else problem
        elif verb == _Verb.ADD_QUESTION:
            remedies.add_question(view.editing, problem)
        elif address := remedies.field_to_reword(view.draft, problem):
            go_to(address)

    if not shown:
        return
    lines = [_problem_line(view, session, problem, index) for index, problem in enumerate(shown)]
    cut = next((index + 1 for index, problem in enumerate(shown) if problem is session.mending), 0)
    title = tag("h2", reports.TITLES[kind], css="ms-title")
    hidden = len(problems) - len(shown)
    label = trn("Show more ({count:,} left)", "Show more ({count:,} left)", hidden)
    end = action(label, _Verb.SHOW_MORE, "0") if hidden else ""
    with st.container(gap="xsmall"):
        above = tag("ul", *(lines[:cut] if cut else lines), css="ms-list")
        components.markup(f"usage-{kind.name}", join_html(title, above, "" if cut else end), act)
        if cut:
            with st.container(border=True):
                _draw_remedy(view, session, shown[cut - 1])
            below = tag("ul", *lines[cut:], css="ms-list")
            components.markup(f"usage-{kind.name}-rest", join_html(below, end), act)


def _draw_remedy(view: View, session: _Session, problem: UsageProblem) -> None:
    def done() -> None:
        session.mending = None
        session.mended.append(problem)

    try:
        if problem.kind is ProblemKind.UNKNOWN_CODE:
            _draw_code_choice(view, problem, done)
        else:
            choose_series_for(view, problem.subject, "usage", done)
    except InputError as error:
        st.html(note("error", str(error)))


def _draw_code_choice(view: View, problem: UsageProblem, then: Callable[[], None]) -> None:
    codelist, spelling = problem.example.codelist, problem.subject
    name = st.text_input(tr("Find it by its name"), key="usage-code", autocomplete="off", live=True)
    if len(spelling) <= _LONGEST_SPELLING_ON_A_BUTTON:
        label = tr("Add {word}", word=quoted(spelling))
    else:
        label = tr("Add this spelling")
    lines = [
        tag(
            "li",
            prose(tag("strong", title), f" {code}"),
            _button(label, title, code),
            css="ms-row",
        )
        for code, title in remedies.codes_like(view.editing, codelist, spelling, name.strip())
    ]

    def add(pressed: list[str]) -> None:
        remedies.add_spelling(view.editing, codelist, pressed[0], spelling)
        then()

    choices = tag("ul", *lines, css="ms-list") if lines else prose(tr("No code has that name."))
    components.markup("usage-codes", choices, add)


def _problem_line(view: View, session: _Session, problem: UsageProblem, index: int) -> Html:
    call = problem.example
    subject = printable(shortened(problem.subject, 120))
    tool = printable(shortened(call.tool))
    title, detail = subject, ""
    if problem.kind is ProblemKind.UNKNOWN_CODE:
        detail = printable(shortened(call.codelist))
    elif problem.kind not in SEARCHES:
        title = " · ".join(filter(None, [tool, subject]))
        arguments = "; ".join(f"{name}={value}" for name, value in call.arguments.items())
        detail = printable(shortened(call.message or arguments, 200))
    text = tag(
        "div",
        prose(tag("strong", title), " ", _progress_chip(session, problem)),
        tag("p", detail, css="ms-quiet", dir="auto") if detail else "",
    )
    buttons = (
        _button(label, title, verb, str(index))
        for label, verb in _remedies_for(view, session, problem)
    )
    return _counted_line(problem.count, text, *buttons)


def _remedies_for(
    view: View, session: _Session, problem: UsageProblem
) -> Iterator[tuple[str, _Verb]]:
    """Yields the label and the verb of each button that a problem's line offers."""
    if view.is_read_only:
        return
    if session.mending is problem:
        yield tr("Close"), _Verb.TOGGLE_REMEDY
    elif problem.kind is ProblemKind.UNKNOWN_CODE:
        yield tr("Add as a spelling"), _Verb.TOGGLE_REMEDY
    elif problem.kind in SEARCHES and remedies.is_for_series(problem):
        yield tr("Add to a series"), _Verb.TOGGLE_REMEDY
    if problem.kind in SEARCHES:
        if remedies.can_become_a_question(view.draft, problem):
            yield tr("Add as a trial question"), _Verb.ADD_QUESTION
    elif problem.kind in (ProblemKind.WRONG_CALL, ProblemKind.NO_FIGURES) and (
        address := remedies.field_to_reword(view.draft, problem)
    ):
        label = tr("Reword the input") if "inputs" in address else tr("Reword the tool")
        yield label, _Verb.REWORD


def _progress_chip(session: _Session, problem: UsageProblem) -> str:
    """Returns a chip that says what a remedy or the replay has done for a problem, if anything."""
    if any(problem is mended for mended in session.mended):
        return tag("span", tr("Added to the draft"), css="ms-chip ms-suggestion")
    succeeded, replayed = session.replay.result_of(problem) if session.replay else (0, 0)
    if not replayed:
        return ""
    if succeeded == replayed:
        return tag("span", tr("Now succeeds"), css="ms-chip ms-good")
    if not succeeded:
        return tag("span", tr("Still fails"), css="ms-chip ms-warning")
    words = tr(
        "Now succeeding: {succeeded:,} of {replayed:,}", succeeded=succeeded, replayed=replayed
    )
    return tag("span", words, css="ms-chip ms-warning")


def _counted_line(count: int, text: Html, *buttons: str) -> Html:
    times = tag("span", f"{reader_translator().number(count)} ×", css="ms-count")
    counted = tag("div", times, text, css="ms-counted")
    return tag("li", counted, tag("div", *buttons, css="ms-chips ms-buttons"), css="ms-row")


def _button(label: str, subject: str, *reported: str) -> Html:
    """Returns a button that a screen reader tells from its like by the subject of its line."""
    aria_label = tr("{action}: {subject}", action=label, subject=subject)
    return action(label, *reported, aria_label=aria_label)

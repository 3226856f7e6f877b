"""Shows one trial's results beside an earlier trial's or another assistant's."""

from dataclasses import dataclass

import streamlit as st

from manifest_server.common.words import counted
from manifest_studio.common.markup import Html, join_html, literal, prose, tag
from manifest_studio.design.labels import label
from manifest_studio.review.agenda import format_time
from manifest_studio.trial import mending, own_assistants, records, tallies
from manifest_studio.trial.grading import VERDICTS, TrialResult, Verdict
from manifest_studio.trial.records import Trial
from manifest_studio.ui.session.actions import run_slowly
from manifest_studio.ui.session.navigation import go_to, show_page, show_tab
from manifest_studio.ui.session.pages import Page, TryTab
from manifest_studio.ui.session.state import set_widget_value, state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import components, controls
from manifest_studio.ui.widgets.text import action, note

_TONES = {Verdict.RIGHT: "good", Verdict.WRONG_TOOL: "error", Verdict.NOT_RUN: "plain"}
_SPEAKERS = {"assistant": "Assistant", "call": "Call", "server": "Server", "studio": "Studio"}


@dataclass
class _WantedTrial:
    """Holds the number of the trial that the next drawing is to open."""

    number: int | None = None


def show(number: int) -> None:
    state_of(_WantedTrial).number = number
    show_tab(TryTab.RESULTS)


def heading(view: View, trial: Trial) -> str:
    stale = "" if trial.design == view.trial_design else ", out of date"
    return f"Trial {trial.id}: {trial.title}, {format_time(trial.created_at)}{stale}"


def draw(view: View) -> None:
    trials = {trial.id: trial for trial in records.trials(view.editing) if trial.results}
    if not trials:
        st.write("There are no results yet.")
        controls.button("Go to the trial", on_click=show_tab, args=(TryTab.TRIAL,))
        return
    trial, baseline = _chosen(view, trials)
    if trial.design != view.trial_design:
        st.html(
            note(
                "warning", "Out of date: the tools, guidance, questions or data have changed since."
            )
        )
    for column, shown in zip(st.columns(2), filter(None, (baseline, trial)), strict=False):
        lines = (prose(line) for line in tallies.summary(shown.results))
        column.html(tag("div", tag("strong", heading(view, shown)), *lines, css="ms-card"))
    rows: list[tuple[TrialResult | None, TrialResult]] = [
        (None, result)
        for result in sorted(trial.results, key=lambda result: result.verdict == Verdict.RIGHT)
    ]
    if baseline:
        contrast = tallies.contrast(baseline.results, trial.results)
        st.html(note("suggestion", str(contrast)))
        paired = {new.question for _, new in contrast.pairs}
        rows = [*contrast.pairs, *(row for row in rows if row[1].question not in paired)]
    with st.container(height=420 if len(rows) > 8 else "content", border=False):
        components.markup(
            "trial-results", _table(view, trial, baseline, rows), lambda to: go_to(tuple(to))
        )
    confusion, rewording = st.columns(2, gap="medium")
    with confusion:
        st.subheader("Which tools are confused")
        st.html(_confusion(trial.results))
    with rewording:
        _rewording(view, trial)


def _chosen(view: View, trials: dict[int, Trial]) -> tuple[Trial, Trial | None]:
    names = {number: heading(view, trial) for number, trial in trials.items()}
    key = f"trial-{view.project.id}-{max(trials)}"
    wanted = state_of(_WantedTrial)
    if wanted.number in trials:
        set_widget_value(key, wanted.number)
    wanted.number = None
    left, right = st.columns(2)
    trial = trials[right.selectbox("Trial", names, format_func=names.__getitem__, key=key)]
    # Before and after with the same assistant comes first, and then another on the same design.
    earlier = [past for past in trials.values() if past.id < trial.id]
    likely = [past for past in earlier if past.title == trial.title] + [
        past for past in earlier if past.design == trial.design
    ]
    options = {0: "Nothing"} | {
        number: name for number, name in names.items() if number != trial.id
    }
    index = list(options).index(likely[0].id if likely else 0)
    baseline_id = left.selectbox(
        "Compared with", options, index, options.__getitem__, key=f"{key}-{trial.id}"
    )
    return trial, trials.get(baseline_id)


def _table(
    view: View,
    trial: Trial,
    baseline: Trial | None,
    rows: list[tuple[TrialResult | None, TrialResult]],
) -> Html:
    tried = view.workspace.draft(trial.revision)
    titles = [trial.title]
    if baseline:
        is_a_rerun = baseline.title == trial.title and baseline.id < trial.id
        titles = ["Before", "After"] if is_a_rerun else [baseline.title, trial.title]
    head = tag("tr", *(tag("th", title, scope="col") for title in ("Question", *titles, "To mend")))
    body = []
    for old, new in rows:
        fields = [
            address
            for address in mending.fields_behind(new, tried)
            if address[1] in view.draft.keys("tools")
        ]
        buttons = (
            action(label(address, view.draft, tried).removeprefix("the description of "), *address)
            for address in fields
        )
        expected = prose(f"Expected: {' or '.join(new.expected) or 'no call'}", css="ms-quiet")
        cells = [
            join_html(prose(new.question), expected),
            *([_cell(old)] if baseline else []),
            _cell(new),
        ]
        body.append(
            tag(
                "tr",
                *(tag("td", cell) for cell in cells),
                tag("td", tag("div", *buttons, css="ms-actions")),
            )
        )
    # It takes the focus, so that it scrolls by keyboard even when it holds no button.
    return tag("table", tag("thead", head), tag("tbody", *body), css="ms-table", tabindex="0")


def _cell(result: TrialResult | None) -> Html:
    if result is None:
        return prose("Not graded", css="ms-quiet")
    chips = [
        tag(
            "span",
            VERDICTS[result.verdict],
            css=f"ms-chip ms-{_TONES.get(result.verdict, 'warning')}",
        )
    ]
    for what, is_given in (("figure", result.figure_given), ("source", result.source_given)):
        if is_given is not None:
            chips.append(
                tag(
                    "span",
                    f"{'✓' if is_given else 'No'} {what}",
                    css=f"ms-chip ms-{'good' if is_given else 'error'}",
                )
            )
    parts = [tag("div", *chips, tag("span", result.picked or "", css="ms-name"), css="ms-chips")]
    parts += [prose(result.detail, css="ms-quiet")] if result.detail else []
    if result.transcript:
        lines = (
            prose(tag("strong", f"{_SPEAKERS[who]}: "), text) for who, text in result.transcript
        )
        parts.append(tag("details", tag("summary", "Transcript", css="ms-quiet"), *lines))
    return join_html(*parts)


def _confusion(results: list[TrialResult]) -> Html:
    counts = tallies.confusions(results)
    names = sorted(
        {name for pair in counts for name in pair}, key=lambda name: (name is None, name)
    )
    most = max(counts.values(), default=1)

    def cell(expected: str | None, picked: str | None) -> Html:
        count, tone = counts[expected, picked], "good" if expected == picked else "error"
        return tag(
            "td",
            str(count or ""),
            css=f"ms-{tone}",
            style=f"--share: {round(12 + 43 * count / most) if count else 0}%",
        )

    head = tag(
        "tr",
        tag("th", "Expected ↓ picked →"),
        *(tag("th", name or "no call", scope="col") for name in names),
    )
    rows = (
        tag(
            "tr",
            tag("th", expected or "no call", scope="row"),
            *(cell(expected, picked) for picked in names),
        )
        for expected in names
        if any(pair[0] == expected for pair in counts)
    )
    return tag("div", tag("table", head, *rows, css="ms-table ms-matrix"), css="ms-wide")


def _rewording(view: View, trial: Trial) -> None:
    known = own_assistants.assistants(view.workspace, view.settings)
    misses = mending.misses_by_field(view.editing, trial)
    if view.is_read_only or not known or not misses:
        return
    st.subheader("Ask for a rewording")
    tried = view.workspace.draft(trial.revision)
    words = {
        address: f"{label(address, view.draft, tried)} ({counted(len(missed), 'miss', 'misses')})"
        for address, missed in misses.items()
    }
    address = st.selectbox("Of", words, format_func=words.__getitem__)
    assistant = known[st.selectbox("By", known)]

    def propose() -> None:
        mending.propose(view.editing, trial, address, assistant)
        show_page(Page.REVIEW)

    st.caption(
        f"Sends the tools and these misses to {literal(assistant.endpoint)}. The answer becomes a "
        "suggestion on the Review page."
    )
    controls.button(
        "Ask the assistant", on_click=run_slowly, args=("Waiting for the assistant", propose)
    )

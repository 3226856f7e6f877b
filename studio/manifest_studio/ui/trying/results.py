"""Shows one trial's results beside an earlier trial's or another assistant's."""

from dataclasses import dataclass

import streamlit as st

from manifest_studio.common.markup import literal, prose, tag
from manifest_studio.design.labels import label
from manifest_studio.i18n import tr, trc, trn
from manifest_studio.review.agenda import format_time
from manifest_studio.trial import mending, own_assistants, records, tallies
from manifest_studio.trial.records import Trial
from manifest_studio.trial.results import Verdict
from manifest_studio.ui.session.actions import run_slowly
from manifest_studio.ui.session.navigation import go_to, show_page, show_tab
from manifest_studio.ui.session.pages import Page, TryTab
from manifest_studio.ui.session.state import set_widget_value, state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.trying.result_tables import ResultRow, confusion_table, question_table
from manifest_studio.ui.widgets import components, controls, drop_down
from manifest_studio.ui.widgets.text import note

_ROWS_WITHOUT_SCROLLING = 8
_NO_BASELINE = 0


@dataclass
class _WantedTrial:
    """Holds the number of the trial that the next drawing is to open."""

    number: int | None = None


def show(number: int) -> None:
    """Opens the Results tab on this trial."""
    state_of(_WantedTrial).number = number
    show_tab(TryTab.RESULTS)


def heading(view: View, trial: Trial) -> str:
    parts = {"number": trial.id, "who": trial.title, "time": format_time(trial.created_at)}
    if trial.design == view.trial_design:
        return tr("Trial {number}: {who}, {time}", **parts)
    return tr("Trial {number}: {who}, {time}, out of date", **parts)


def draw(view: View) -> None:
    trials = {trial.id: trial for trial in records.trials(view.editing) if trial.results}
    if not trials:
        st.write(tr("There are no results yet."))
        controls.button(tr("Go to the trial"), on_click=show_tab, args=(TryTab.TRIAL,))
        return
    trial, baseline = _choose_trials(view, trials)
    if trial.design != view.trial_design:
        warning = tr("Out of date: the tools, guidance, questions or data have changed since.")
        st.html(note("warning", warning))
    for column, shown in zip(st.columns(2), filter(None, (baseline, trial)), strict=False):
        lines = map(prose, tallies.summary(shown.results))
        column.html(tag("div", tag("strong", heading(view, shown)), *lines, css="ms-card"))
    misses_first = sorted(trial.results, key=lambda result: result.verdict == Verdict.RIGHT)
    rows: list[ResultRow] = [(None, result) for result in misses_first]
    if baseline:
        comparison = tallies.compare(baseline.results, trial.results)
        st.html(note("suggestion", comparison.summary))
        paired = {result.question for _, result in comparison.pairs}
        unpaired = [(None, result) for result in misses_first if result.question not in paired]
        rows = [*comparison.pairs, *unpaired]
    scrolls = len(rows) > _ROWS_WITHOUT_SCROLLING
    with st.container(height=420 if scrolls else "content", border=False):
        table = question_table(view, trial, baseline, rows)
        components.markup("trial-results", table, lambda address: go_to(tuple(address)))
    confusion, rewording = st.columns(2, gap="medium")
    with confusion:
        st.subheader(tr("Which tools are confused"))
        st.html(confusion_table(trial.results))
    with rewording:
        _draw_rewording(view, trial)


def _choose_trials(view: View, trials: dict[int, Trial]) -> tuple[Trial, Trial | None]:
    """Draws the choices of a trial and of one to compare it with, and returns both."""
    headings = {number: heading(view, trial) for number, trial in trials.items()}
    key = f"trial-{view.project.id}-{max(trials)}"
    wanted = state_of(_WantedTrial)
    if wanted.number in trials:
        set_widget_value(key, wanted.number)
    wanted.number = None
    left, right = st.columns(2)
    with right:
        trial = trials[drop_down.choose(tr("Trial"), headings, key)]
    options = {_NO_BASELINE: trc("no trial to compare with", "Nothing")} | headings
    del options[trial.id]
    with left:
        likeliest = _likeliest_baseline(trial, trials)
        baseline = drop_down.choose(tr("Compared with"), options, f"{key}-{trial.id}", likeliest)
    return trial, trials.get(baseline)


def _likeliest_baseline(trial: Trial, trials: dict[int, Trial]) -> int:
    """Prefers the same assistant's last trial, and then another's on the same design."""
    earlier = [past for past in trials.values() if past.id < trial.id]
    candidates = [
        *(past.id for past in earlier if past.has_same_picker(trial)),
        *(past.id for past in earlier if past.design == trial.design),
    ]
    return candidates[0] if candidates else _NO_BASELINE


def _draw_rewording(view: View, trial: Trial) -> None:
    assistants = own_assistants.assistants(view.workspace, view.settings)
    misses_by_field = mending.misses_by_field(view.editing, trial)
    if view.is_read_only or not assistants or not misses_by_field:
        return
    st.subheader(tr("Ask for a rewording"))
    tried = view.workspace.draft(trial.revision)
    fields = {
        address: trn(
            "{field} ({count:,} miss)",
            "{field} ({count:,} misses)",
            len(misses),
            field=label(address, view.draft, tried),
        )
        for address, misses in misses_by_field.items()
    }
    key = view.key("rewording", trial.id)
    address = drop_down.choose(trc("a rewording", "Of"), fields, key)
    assistant = assistants[st.selectbox(trc("a rewording", "By"), assistants, key=f"{key}-by")]

    def propose() -> None:
        mending.propose(view.editing, trial, address, assistant)
        show_page(Page.REVIEW)

    st.caption(
        tr(
            "Sends the tools and these misses to {address}. The answer becomes a suggestion on "
            "the Review page.",
            address=literal(assistant.endpoint),
        )
    )
    controls.button(
        tr("Ask the assistant"),
        on_click=run_slowly,
        args=(tr("Waiting for the assistant"), propose),
    )

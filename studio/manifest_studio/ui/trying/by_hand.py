"""Runs a blind trial with a colleague, or makes a prompt to paste into any chat assistant."""

from dataclasses import dataclass

import streamlit as st

from manifest_studio.common.markup import literal, prose, tag
from manifest_studio.i18n import tr, trc
from manifest_studio.trial import by_hand, records
from manifest_studio.trial.runs import Briefing
from manifest_studio.ui.session.actions import attempt
from manifest_studio.ui.session.navigation import show_tab
from manifest_studio.ui.session.pages import TryTab
from manifest_studio.ui.session.state import state_of, widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.trying import results
from manifest_studio.ui.widgets import controls, model_view
from manifest_studio.ui.widgets.writing import TextBox
from manifest_studio.workspace import trial_prompts
from manifest_studio.workspace.trials import TrialKind

_RECENT_TRIALS = 5


@dataclass
class _BlindTrial:
    """Holds the number of the blind trial that is on the screen, if one is."""

    number: int | None = None


def draw(view: View) -> None:
    if view.is_read_only:
        st.write(tr("An editor can run these trials."))
    elif number := state_of(_BlindTrial, view.project.id).number:
        _draw_blind_trial(view, number)
    elif not by_hand.shuffled_questions(view.draft):
        controls.button(
            tr("Write the questions first"), on_click=show_tab, args=(TryTab.QUESTIONS,)
        )
    else:
        st.caption(
            tr("Both show where the wording is unclear. Neither counts as a measured trial.")
        )
        colleague, chat = st.columns(2, gap="medium")
        with colleague, st.container(border=True):
            _draw_invitation(view)
        with chat, st.container(border=True):
            _draw_chat_trial(view)


def _draw_invitation(view: View) -> None:
    st.subheader(tr("Ask a colleague"))
    st.caption(
        tr(
            "They see only what a model sees, and pick a tool for each question. Choose someone "
            "who has not read the questions."
        )
    )
    st.text_input(tr("The colleague's name"), key="blind-name")

    def open_trial(number: int) -> None:
        state_of(_BlindTrial, view.project.id).number = number

    def begin() -> None:
        name = widget_value("blind-name", "").strip()
        open_trial(records.begin(view.editing, TrialKind.PERSON, name))

    controls.button(tr("Start the blind trial"), on_click=attempt(begin))
    for trial in records.trials(view.editing, _RECENT_TRIALS):
        if trial.kind == TrialKind.PERSON and not trial.is_complete:
            st.html(prose(results.heading(view, trial), css="ms-quiet"))
            controls.button(
                tr("Go on with it"), key=f"go-on-{trial.id}", on_click=open_trial, args=(trial.id,)
            )


def _draw_blind_trial(view: View, number: int) -> None:
    trial = records.trial(view.editing, number)
    tried = view.workspace.draft(trial.revision)
    answered = {result.question for result in trial.results}
    questions = by_hand.shuffled_questions(tried)
    question = next((question for question in questions if question.text not in answered), None)

    def leave() -> None:
        state_of(_BlindTrial, view.project.id).number = None
        if question is None:
            results.show(number)

    if question is None:
        st.write(tr("That was the last question. Thank you."))
        controls.button(tr("See the results"), type="primary", on_click=leave)
        return
    briefing = Briefing.of(tried.project(), "mcp")
    asking, listing = st.columns([2, 3], gap="medium")
    with asking, st.container(key="aside"):
        position = tr(
            "Question {number} of {total}", number=len(answered) + 1, total=trial.questions
        )
        st.progress(len(answered) / trial.questions, position)
        st.html(tag("h2", question.text, css="ms-title", dir="auto"))
        st.caption(tr("Which tool would you call first?"))
        for index, name in enumerate([*(tool["name"] for tool in briefing.tools), None]):
            controls.button(
                literal(name) if name else trc("no tool", "None of them"),
                key=f"pick-{len(answered)}-{index}",
                on_click=attempt(by_hand.record_pick, view.editing, number, question, name),
                width="stretch",
            )
        controls.button(tr("Pause"), type="tertiary", on_click=leave)
    guidance = [tag("div", prose(briefing.guidance), css="ms-card")] if briefing.guidance else []
    cards = (tag("div", model_view.readable(tool), css="ms-card") for tool in briefing.tools)
    listing.html(tag("div", *guidance, *cards))


def _draw_chat_trial(view: View) -> None:
    st.subheader(tr("Ask any chat assistant"))
    st.caption(tr("Copy the prompt into a new chat, and paste the answer below."))
    _draw_prompt(view)
    who, answer = TextBox(view, "pasted by"), TextBox(view, "pasted answer")
    who.draw(tr("Which assistant was it?"), is_short=True)
    answer.draw(tr("Its answer"))

    def record() -> None:
        results.show(by_hand.record_pasted(view.editing, who.typed or "", answer.typed or ""))
        answer.forget()

    controls.button(tr("Record the answer"), on_click=attempt(record))


def _draw_prompt(view: View) -> None:
    """A prompt is made by a click and then stays as it is, whatever becomes of the draft."""
    make_prompt = attempt(trial_prompts.add, view.editing, view.revision)
    if (prompt := by_hand.last_prompt(view.editing)) is None:
        controls.button(tr("Make the prompt"), on_click=make_prompt)
        return
    with st.container(height=170):
        st.code(by_hand.prompt_text(view.editing, prompt), language=None, wrap_lines=True)
    if records.design_of(view.workspace.draft(prompt.revision)) != view.trial_design:
        st.caption(
            tr(
                "The draft has changed since this prompt was made. An answer to it is graded "
                "against the questions and tools that it shows."
            )
        )
        controls.button(tr("Make a new prompt"), on_click=make_prompt)

"""The Trial tab sets up assistants, starts a trial, and shows its progress."""

import streamlit as st

from manifest_server.common.words import counted
from manifest_studio.common.markup import literal, prose, tag
from manifest_studio.settings import Assistant
from manifest_studio.trial import background, own_assistants, records
from manifest_studio.trial.grading import Verdict
from manifest_studio.trial.question_sets import usable_questions
from manifest_studio.trial.records import Trial
from manifest_studio.trial.runs import MOST_STEPS, Briefing
from manifest_studio.trial.tallies import graded_results, summary
from manifest_studio.ui.session.actions import attempt
from manifest_studio.ui.session.navigation import show_tab
from manifest_studio.ui.session.pages import TryTab
from manifest_studio.ui.session.state import set_widget_value, widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.trying import questions, results
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.text import note
from manifest_studio.workspace.trials import TrialKind

_APIS = {
    "openai": "OpenAI, or one like it (Ollama, llama.cpp)",
    "openai-responses": "OpenAI Responses, which its newer models need",
    "anthropic": "Anthropic",
}
_RECENT = 4


def draw(view: View) -> None:
    known = own_assistants.assistants(view.workspace, view.settings)
    start, recent = st.columns(2, gap="medium")
    with start:
        if not known:
            who = "Add one below" if view.settings.is_alone else "Your IT colleagues can add one"
            st.write(f"No assistant is set up. {who}, or try the tools without one.")
            controls.button("Try without an assistant", on_click=show_tab, args=(TryTab.BY_HAND,))
        elif not view.is_read_only:
            _start(view, known)
        if view.settings.is_alone:
            with st.expander("Add an assistant", expanded=not known):
                _add(view)
    with recent:
        for trial in [
            trial for trial in records.trials(view.editing, 20) if trial.kind == TrialKind.MEASURED
        ][:_RECENT]:
            with st.container(border=True):
                if trial.is_running:
                    _progress(view, trial.id)
                else:
                    _ended(view, trial, known.get(trial.assistant))


def _start(view: View, known: dict[str, Assistant]) -> None:
    usable = usable_questions(view.draft.questions, view.draft.manifest)[0]
    if not usable:
        st.write("There is no question yet. Ten are the least that a trial needs.")
        controls.button("Write the questions", on_click=show_tab, args=(TryTab.QUESTIONS,))
        return
    questions.warnings(view)
    is_whole = st.checkbox(
        "Follow the whole conversation",
        key="whole-conversation",
        help=(
            f"Calls go to the real server, for up to {MOST_STEPS} replies, and the answer is "
            "searched for the expected figure and its source."
        ),
    )
    sent = (
        "the tools, the guidance and the server's answers"
        if is_whole
        else "the tools and the guidance"
    )

    def begin(assistant: Assistant) -> None:
        is_whole = widget_value("whole-conversation", False)
        background.start(view.editing, assistant, is_whole, view.settings.hosts)

    for assistant in known.values():
        tokens = Briefing.of(view.draft.project(), assistant.api).tokens(usable, is_whole)
        text = (
            f"Sends {counted(len(usable), 'question')} with {sent} to {assistant.endpoint}: about "
            f"{round(tokens, -2):,} tokens."
        )
        with st.container(border=True):
            st.html(tag("div", tag("strong", assistant.name), prose(text, css="ms-quiet")))
            with st.container(horizontal=True):
                controls.button(
                    f"Start a trial with {literal(assistant.model)}",
                    key=f"start-{assistant.name}",
                    type="primary",
                    on_click=begin,
                    args=(assistant,),
                )
                if assistant.name not in view.settings.assistants:
                    forget = attempt(
                        own_assistants.forget, view.workspace, view.settings, assistant
                    )
                    controls.button("Remove", key=f"forget-{assistant.name}", on_click=forget)


def _add(view: View) -> None:
    def add() -> None:
        api, endpoint, model, key = (
            widget_value(f"assistant-{part}", "") for part in ("api", "endpoint", "model", "key")
        )
        set_widget_value("assistant-key", "")
        own_assistants.keep(
            view.workspace, view.settings, Assistant.checked(model, api, endpoint, model, key)
        )

    # Streamlit's own fields, because the studio's keep what is typed, and a key must not be kept.
    with st.container():
        st.selectbox("Its API", _APIS, format_func=_APIS.__getitem__, key="assistant-api")
        st.text_input(
            "Its address", key="assistant-endpoint", placeholder="Such as http://localhost:11434/v1"
        )
        st.text_input("The model", key="assistant-model")
        st.text_input(
            "The key, if it needs one", key="assistant-key", type="password", autocomplete="off"
        )
        st.caption(
            "The key is never stored. After the studio restarts, add the assistant again to give "
            "it."
        )
        controls.button("Add it", on_click=attempt(add))


@st.fragment(run_every=0.7)
def _progress(view: View, number: int) -> None:
    trial = records.trial(view.editing, number)
    done = len(graded_results(trial.results))
    st.progress(done / trial.questions, f"{literal(trial.who)}: {done} of {trial.questions}")
    if not trial.is_running:
        st.rerun()
    stop = attempt(background.stop, view.editing, number)
    controls.button("Stop", key=f"stop-{number}", on_click=stop, disabled=view.is_read_only)


def _ended(view: View, trial: Trial, assistant: Assistant | None) -> None:
    lines = summary(trial.results) if trial.results else []
    st.html(
        tag("div", tag("strong", results.heading(view, trial)), *(prose(line) for line in lines))
    )
    causes = [
        trial.note,
        *(result.detail for result in trial.results if result.verdict == Verdict.NOT_RUN),
    ]
    if not trial.is_complete:
        left = trial.questions - len(graded_results(trial.results))
        why = (
            " ".join(list(dict.fromkeys(filter(None, causes)))[:3])
            or "The studio was closed meanwhile."
        )
        st.html(note("warning", f"{counted(left, 'question')} not run. {why}"))
    with st.container(horizontal=True):
        controls.button(
            "See the results",
            key=f"see-{trial.id}",
            on_click=results.show,
            args=(trial.id,),
            disabled=not trial.results,
        )
        if not trial.is_complete and assistant and not view.is_read_only:
            resume = attempt(
                background.resume, view.editing, trial.id, assistant, view.settings.hosts
            )
            controls.button("Resume", key=f"resume-{trial.id}", on_click=resume)

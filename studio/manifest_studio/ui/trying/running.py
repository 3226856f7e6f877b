"""The Trial tab sets up assistants, starts a trial, and shows its progress."""

import streamlit as st

from manifest_server.common.messages import sentences
from manifest_studio.common.markup import literal, prose, tag
from manifest_studio.i18n import in_reader_language, tr, trc, trn
from manifest_studio.settings import Assistant
from manifest_studio.trial import background, own_assistants, records
from manifest_studio.trial.question_sets import usable_questions
from manifest_studio.trial.records import Trial
from manifest_studio.trial.results import Verdict
from manifest_studio.trial.runs import MOST_REPLIES, Briefing
from manifest_studio.trial.tallies import summary
from manifest_studio.ui.session.actions import attempt
from manifest_studio.ui.session.navigation import show_tab
from manifest_studio.ui.session.pages import TryTab
from manifest_studio.ui.session.state import set_widget_value, widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.trying import questions, results
from manifest_studio.ui.widgets import controls, drop_down
from manifest_studio.ui.widgets.text import note
from manifest_studio.workspace.trials import TrialKind

_APIS = {
    "openai": tr("OpenAI, or one like it (Ollama, llama.cpp)"),
    "openai-responses": tr("OpenAI Responses, which its newer models need"),
    "anthropic": "Anthropic",
}
_TRIALS_READ = 20
_TRIALS_SHOWN = 4
_CAUSES_SHOWN = 3


def draw(view: View) -> None:
    assistants = own_assistants.assistants(view.workspace, view.settings)
    start, recent = st.columns(2, gap="medium")
    with start:
        if not assistants:
            _draw_no_assistant(view)
        elif not view.is_read_only:
            _draw_start(view, assistants)
        if view.settings.is_alone:
            with st.expander(tr("Add an assistant"), expanded=not assistants):
                _draw_new_assistant(view)
    with recent:
        trials = records.trials(view.editing, _TRIALS_READ)
        measured = [trial for trial in trials if trial.kind == TrialKind.MEASURED]
        for trial in measured[:_TRIALS_SHOWN]:
            with st.container(border=True):
                if trial.is_running:
                    st.fragment(in_reader_language(_draw_progress), run_every=0.7)(view, trial.id)
                else:
                    _draw_ended(view, trial, assistants.get(trial.assistant))


def _draw_no_assistant(view: View) -> None:
    st.write(
        tr("No assistant is set up. Add one below, or try the tools without one.")
        if view.settings.is_alone
        else tr(
            "No assistant is set up. Your IT colleagues can add one, or try the tools without one."
        )
    )
    controls.button(tr("Try without an assistant"), on_click=show_tab, args=(TryTab.BY_HAND,))


def _draw_start(view: View, assistants: dict[str, Assistant]) -> None:
    usable = usable_questions(view.draft.questions, view.draft.manifest).questions
    if not usable:
        st.write(tr("There is no question yet. Ten are the least that a trial needs."))
        controls.button(tr("Write the questions"), on_click=show_tab, args=(TryTab.QUESTIONS,))
        return
    questions.draw_warnings(view)
    is_whole = st.checkbox(
        tr("Follow the whole conversation"),
        key="whole-conversation",
        help=tr(
            "Calls go to the real server, for up to {replies} replies, and the answer is searched "
            "for the expected figure and its source.",
            replies=MOST_REPLIES,
        ),
    )

    def begin(assistant: Assistant) -> None:
        is_whole = widget_value("whole-conversation", False)
        background.start(view.editing, assistant, is_whole, view.settings.hosts)

    for assistant in assistants.values():
        tokens = Briefing.of(view.draft.project(), assistant.api).estimate_tokens(usable, is_whole)
        text = _what_is_sent(len(usable), is_whole, assistant.endpoint, round(tokens, -2))
        with st.container(border=True):
            st.html(tag("div", tag("strong", assistant.name), prose(text, css="ms-quiet")))
            with st.container(horizontal=True):
                controls.button(
                    tr("Start a trial with {model}", model=literal(assistant.model)),
                    key=f"start-{assistant.name}",
                    type="primary",
                    on_click=begin,
                    args=(assistant,),
                )
                if assistant.name not in view.settings.assistants:
                    forget = attempt(
                        own_assistants.forget, view.workspace, view.settings, assistant
                    )
                    controls.button(tr("Remove"), key=f"forget-{assistant.name}", on_click=forget)


def _what_is_sent(question_count: int, is_whole: bool, address: str, tokens: int) -> str:
    if is_whole:
        return trn(
            "Sends {count:,} question with the tools, the guidance and the server's answers to "
            "{address}: about {tokens:,} tokens.",
            "Sends {count:,} questions with the tools, the guidance and the server's answers to "
            "{address}: about {tokens:,} tokens.",
            question_count,
            address=address,
            tokens=tokens,
        )
    return trn(
        "Sends {count:,} question with the tools and the guidance to {address}: about {tokens:,} "
        "tokens.",
        "Sends {count:,} questions with the tools and the guidance to {address}: about {tokens:,} "
        "tokens.",
        question_count,
        address=address,
        tokens=tokens,
    )


def _draw_new_assistant(view: View) -> None:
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
        drop_down.choose(tr("Its API"), _APIS, "assistant-api")
        example = tr("Such as {example}", example="http://localhost:11434/v1")
        st.text_input(tr("Its address"), key="assistant-endpoint", placeholder=example)
        st.text_input(tr("The model"), key="assistant-model")
        st.text_input(
            tr("The key, if it needs one"), key="assistant-key", type="password", autocomplete="off"
        )
        st.caption(
            tr(
                "The key is never stored. After the studio restarts, add the assistant again to "
                "give it."
            )
        )
        controls.button(trc("an assistant", "Add it"), on_click=attempt(add))


def _draw_progress(view: View, number: int) -> None:
    trial = records.trial(view.editing, number)
    text = tr(
        "{model}: {graded} of {total}",
        model=literal(trial.who),
        graded=trial.graded,
        total=trial.questions,
    )
    st.progress(trial.graded / trial.questions, text)
    if not trial.is_running:
        st.rerun()
    stop = attempt(background.stop, view.editing, number)
    controls.button(tr("Stop"), key=f"stop-{number}", on_click=stop, disabled=view.is_read_only)


def _draw_ended(view: View, trial: Trial, assistant: Assistant | None) -> None:
    lines = summary(trial.results) if trial.results else []
    st.html(tag("div", tag("strong", results.heading(view, trial)), *map(prose, lines)))
    if not trial.is_complete:
        st.html(note("warning", _why_incomplete(trial)))
    with st.container(horizontal=True):
        controls.button(
            tr("See the results"),
            key=f"see-{trial.id}",
            on_click=results.show,
            args=(trial.id,),
            disabled=not trial.results,
        )
        if not trial.is_complete and assistant and not view.is_read_only:
            resume = attempt(
                background.resume, view.editing, trial.id, assistant, view.settings.hosts
            )
            controls.button(tr("Resume"), key=f"resume-{trial.id}", on_click=resume)


def _why_incomplete(trial: Trial) -> str:
    details = (result.detail for result in trial.results if result.verdict == Verdict.NOT_RUN)
    causes = list(dict.fromkeys(filter(None, (trial.note, *details))))[:_CAUSES_SHOWN]
    remaining = trial.questions - trial.graded
    return sentences(
        trn("{count:,} question not run.", "{count:,} questions not run.", remaining),
        *causes or [tr("The studio was closed meanwhile.")],
    )

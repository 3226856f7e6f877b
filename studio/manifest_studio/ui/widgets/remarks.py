"""Shows a second reader's remarks beside their fields in the editor, and in the review."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from manifest_server.common.words import counted
from manifest_studio.common.markup import Html, join_html, literal, prose, tag
from manifest_studio.design.diff.wording import word_diff_html
from manifest_studio.design.draft import Address
from manifest_studio.design.labels import label
from manifest_studio.design.preview.tokens import estimate_tokens
from manifest_studio.review.agenda import format_time
from manifest_studio.trial import own_assistants
from manifest_studio.trial.second_reader import asking, remarks
from manifest_studio.ui.session.actions import attempt, run_slowly
from manifest_studio.ui.session.navigation import go_to, show_tab
from manifest_studio.ui.session.pages import ReviewTab, TryTab
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.text import note
from manifest_studio.workspace import second_readings
from manifest_studio.workspace.second_readings import Remark


def beside(view: View, address: Address) -> None:
    if not (stored := second_readings.stored_remarks(view.editing, address)):
        return
    # It stays when a remark lapses, so that the fields below are not drawn anew under the cursor.
    with st.container(gap="xsmall"):
        for remark in (remark for remark in stored if remark.holds_for(view.draft)):
            st.html(_as_note(view, remark))
            with st.container(horizontal=True, gap="xsmall"):
                if remark.suggestion is not None:
                    _button("See its wording in review", remark, _open_in_review)
                _dismiss_button(view, remark)


def in_editor(view: View) -> None:
    """Draws the button that leads to the second reader, if there are remarks or an assistant."""
    count = len(remarks.current_remarks(view.editing, view.draft))
    can_ask = not view.is_read_only and own_assistants.assistants(view.workspace, view.settings)
    if count or can_ask:
        controls.button(
            f"{counted(count, 'remark')} by a second reader" if count else "Get a second reading",
            key="second-reader",
            icon=":material/rate_review:",
            size="small",
            on_click=_open_in_review,
        )


def in_review(view: View) -> None:
    listing, aside = st.columns([3, 2], gap="medium")
    with aside, st.container(key="aside"), st.container(border=True):
        _asking(view)
    with listing:
        current = remarks.current_remarks(view.editing, view.draft)
        st.html(tag("p", _state(view, len(current)), css="ms-quiet"))
        for remark in current:
            with st.container(border=True, gap="xsmall"):
                _in_full(view, remark)
        _dismissed(view)


def _state(view: View, count: int) -> str:
    if (reading := second_readings.last_reading(view.editing)) is None:
        return "No model has read this design."
    sentences = [
        f"{reading.model} (a model) read the design on {format_time(reading.created_at)}, and made "
        f"{counted(reading.kept, 'remark')}."
    ]
    if reading.dropped:
        sentences.append(f"Left out for not quoting the design: {reading.dropped} more.")
    if count < reading.kept:
        sentences.append(f"Lapsed or dismissed since: {reading.kept - count}.")
    return " ".join(sentences)


def _asking(view: View) -> None:
    st.subheader("A second reader")
    st.write(
        "A model can read the whole design for what the check cannot see, such as swapped "
        "descriptions and contradictions. It may be wrong, and it changes and blocks nothing."
    )
    known = own_assistants.assistants(view.workspace, view.settings)
    if view.is_read_only:
        return
    if not known:
        st.caption("No assistant is set up. It is the same one that the trial uses.")
        controls.button("Go to the trial", on_click=show_tab, args=(TryTab.TRIAL,))
    tokens = round(estimate_tokens(asking.Request.of(view.draft).whole), -2) if known else 0
    for assistant in known.values():
        st.caption(
            f"Sends the tools and every text of the manifest to {literal(assistant.endpoint)}: "
            f"about {tokens:,} tokens. No data is sent."
        )
        controls.button(
            f"Ask {literal(assistant.name)} to read it",
            key=f"read-{assistant.name}",
            on_click=run_slowly,
            args=("Waiting for the assistant", partial(asking.ask, view.editing, assistant)),
        )


def _as_note(view: View, remark: Remark) -> Html:
    subject, *others = remark.passages
    return note(
        "suggestion",
        tag("p", tag("strong", f"{remark.model} (a model)"), " remarks on:", css="ms-quiet"),
        prose(subject.quote, css="ms-quote"),
        prose(remark.comment),
        *(
            join_html(
                tag("p", f"Compare {label(passage.address, view.draft)}:", css="ms-quiet"),
                prose(passage.quote, css="ms-quote"),
            )
            for passage in others
        ),
    )


def _in_full(view: View, remark: Remark) -> None:
    heading = tag("p", f"On {label(remark.address, view.draft)}", css="ms-label")
    st.html(join_html(heading, _as_note(view, remark)))
    if remark.suggestion is not None:
        caution = tag("p", "It suggests this wording. Check that it is true.", css="ms-quiet")
        st.html(join_html(caution, word_diff_html(remark.passages[0].text, remark.suggestion)))
    with st.container(horizontal=True, gap="xsmall"):
        if remark.suggestion is not None and not view.is_read_only:
            _button("Accept this wording", remark, attempt(remarks.accept, view.editing, remark))
        _button("Go to the field", remark, partial(go_to, remark.address))
        _dismiss_button(view, remark)


def _dismissed(view: View) -> None:
    stored = second_readings.stored_remarks(view.editing)
    restorable = [
        remark
        for remark in stored
        if remark.is_dismissed and remark._replace(is_dismissed=False).holds_for(view.draft)
    ]
    if restorable:
        with st.expander(f"{len(restorable)} dismissed", type="compact"):
            for remark in restorable:
                st.html(_as_note(view, remark))
                _dismiss_button(view, remark)


def _dismiss_button(view: View, remark: Remark) -> None:
    if not view.is_read_only:
        toggle = attempt(
            second_readings.set_dismissed, view.editing, remark, not remark.is_dismissed
        )
        _button("Bring back" if remark.is_dismissed else "Dismiss", remark, toggle)


def _button(words: str, remark: Remark, action: Callable[[], None]) -> None:
    controls.button(words, key=f"{words}-remark-{remark.id}", size="small", on_click=action)


def _open_in_review() -> None:
    show_tab(ReviewTab.SECOND_READER)

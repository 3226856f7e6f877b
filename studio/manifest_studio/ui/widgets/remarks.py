"""Shows a second reader's remarks beside their fields in the editor, and in the review."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from manifest_server.common.messages import sentences
from manifest_studio.common.markup import Html, join_html, literal, prose, tag
from manifest_studio.design.diff.wording import word_diff_html
from manifest_studio.design.draft import Address
from manifest_studio.design.labels import label
from manifest_studio.design.preview.tokens import estimate_tokens
from manifest_studio.i18n import in_english, tr, trn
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
    """Draws the remarks on a field, under that field."""
    if not (stored := second_readings.stored_remarks(view.editing, address)):
        return
    # It stays when a remark lapses, so that the fields below are not drawn anew under the cursor.
    with st.container(gap="xsmall"):
        for remark in (remark for remark in stored if remark.holds_for(view.draft)):
            st.html(_as_note(view, remark))
            with st.container(horizontal=True, gap="xsmall"):
                if remark.suggestion is not None:
                    _draw_button(tr("See its wording in review"), remark, _open_in_review)
                _draw_dismiss_button(view, remark)


def in_editor(view: View) -> None:
    """Draws the button that leads to the second reader, if there are remarks or an assistant."""
    count = len(remarks.current_remarks(view.editing, view.draft))
    can_ask = not view.is_read_only and own_assistants.assistants(view.workspace, view.settings)
    if count or can_ask:
        waiting = trn(
            "{count:,} remark by a second reader", "{count:,} remarks by a second reader", count
        )
        controls.button(
            waiting if count else tr("Get a second reading"),
            key="second-reader",
            icon=":material/rate_review:",
            size="small",
            on_click=_open_in_review,
        )


def in_review(view: View) -> None:
    """Draws every remark in full, and the buttons that ask for a new reading."""
    listing, aside = st.columns([3, 2], gap="medium")
    with aside, st.container(key="aside"), st.container(border=True):
        _draw_request(view)
    with listing:
        current = remarks.current_remarks(view.editing, view.draft)
        st.html(tag("p", _summary(view, len(current)), css="ms-quiet"))
        for remark in current:
            with st.container(border=True, gap="xsmall"):
                _draw_in_full(view, remark)
        _draw_dismissed(view)


def _summary(view: View, count: int) -> str:
    if (reading := second_readings.last_reading(view.editing)) is None:
        return tr("No model has read this design.")
    parts = [
        trn(
            "{model} (a model) read the design on {time}, and made {count:,} remark.",
            "{model} (a model) read the design on {time}, and made {count:,} remarks.",
            reading.kept,
            model=reading.model,
            time=format_time(reading.created_at),
        )
    ]
    if reading.dropped:
        parts.append(
            tr("Left out for not quoting the design: {number} more.", number=reading.dropped)
        )
    if count < reading.kept:
        parts.append(tr("Lapsed or dismissed since: {number}.", number=reading.kept - count))
    return sentences(*parts)


def _draw_request(view: View) -> None:
    st.subheader(tr("A second reader"))
    st.write(
        tr(
            "A model can read the whole design for what the check cannot see, such as swapped "
            "descriptions and contradictions. It may be wrong, and it changes and blocks nothing."
        )
    )
    assistants = own_assistants.assistants(view.workspace, view.settings)
    if view.is_read_only:
        return
    if not assistants:
        st.caption(tr("No assistant is set up. It is the same one that the trial uses."))
        controls.button(tr("Go to the trial"), on_click=show_tab, args=(TryTab.TRIAL,))
    tokens = round(estimate_tokens(asking.Request.of(view.draft).whole), -2) if assistants else 0
    for assistant in assistants.values():
        st.caption(
            tr(
                "Sends the tools and every text of the manifest to {endpoint}: about {tokens:,} "
                "tokens. No data is sent.",
                endpoint=literal(assistant.endpoint),
                tokens=tokens,
            )
        )
        controls.button(
            tr("Ask {assistant} to read it", assistant=literal(assistant.name)),
            key=f"read-{assistant.name}",
            on_click=run_slowly,
            args=(tr("Waiting for the assistant"), partial(asking.ask, view.editing, assistant)),
        )


def _as_note(view: View, remark: Remark) -> Html:
    subject, *others = remark.passages
    author = tag("strong", tr("{model} (a model)", model=remark.model))
    return note(
        "suggestion",
        tag("p", tr("{author} remarks on:", author=author), css="ms-quiet"),
        prose(subject.quote, css="ms-quote"),
        prose(remark.comment),
        *(
            join_html(
                tag(
                    "p",
                    tr("Compare {field}:", field=label(passage.address, view.draft)),
                    css="ms-quiet",
                ),
                prose(passage.quote, css="ms-quote"),
            )
            for passage in others
        ),
    )


def _draw_in_full(view: View, remark: Remark) -> None:
    heading = tag("p", tr("On {field}", field=label(remark.address, view.draft)), css="ms-label")
    st.html(join_html(heading, _as_note(view, remark)))
    if remark.suggestion is not None:
        caution = tag("p", tr("It suggests this wording. Check that it is true."), css="ms-quiet")
        st.html(join_html(caution, word_diff_html(remark.passages[0].text, remark.suggestion)))
    with st.container(horizontal=True, gap="xsmall"):
        if remark.suggestion is not None and not view.is_read_only:
            _draw_button(
                tr("Accept this wording"), remark, attempt(remarks.accept, view.editing, remark)
            )
        _draw_button(tr("Go to the field"), remark, partial(go_to, remark.address))
        _draw_dismiss_button(view, remark)


def _draw_dismissed(view: View) -> None:
    stored = second_readings.stored_remarks(view.editing)
    restorable = [
        remark
        for remark in stored
        if remark.is_dismissed and remark._replace(is_dismissed=False).holds_for(view.draft)
    ]
    if restorable:
        # Translators: this counts a second reader's remarks.
        title = trn("{count:,} dismissed", "{count:,} dismissed", len(restorable))
        with st.expander(title, type="compact"):
            for remark in restorable:
                st.html(_as_note(view, remark))
                _draw_dismiss_button(view, remark)


def _draw_dismiss_button(view: View, remark: Remark) -> None:
    if not view.is_read_only:
        toggle = attempt(
            second_readings.set_dismissed, view.editing, remark, not remark.is_dismissed
        )
        _draw_button(tr("Bring back") if remark.is_dismissed else tr("Dismiss"), remark, toggle)


def _draw_button(text: str, remark: Remark, action: Callable[[], None]) -> None:
    key = f"{in_english(text)}-remark-{remark.id}"
    controls.button(text, key=key, size="small", on_click=action)


def _open_in_review() -> None:
    show_tab(ReviewTab.SECOND_READER)

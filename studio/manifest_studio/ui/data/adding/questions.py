"""Draws the questions of a load above the sheet, each with its proposed answer."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from manifest_server.common.words import listed
from manifest_studio.common.markup import join_html, prose, tag
from manifest_studio.i18n import tr, trc, trn
from manifest_studio.ingest.choices import LEAVE_OUT, SETTINGS, TableQuestion
from manifest_studio.ingest.sheet_view.answers import (
    ENCODING,
    LoadDecisions,
    QuestionGroup,
    key_of,
)
from manifest_studio.ui.data.adding.pending import PendingLoad
from manifest_studio.ui.widgets import controls

_TYPED = {
    ENCODING: (tr("Encoding"), tr("Such as utf-8 or cp1251")),
    "series": (tr("Identifier of the series"), tr("Such as RAINFALL")),
    "unit": (tr("Unit"), tr("Such as % or Thousands of tonnes")),
    "period": (tr("Period"), tr("Such as 2024 or 2024-Q3")),
    "periods": (tr("Period of the column"), tr("Such as 2024 or 2024-Q3")),
}


def draw(pending: PendingLoad, groups: list[QuestionGroup], names: Mapping[str, str]) -> None:
    """`names` holds what to call each table, where there are several."""
    still_open = [group for group in groups if group.is_open]
    if not still_open:
        if groups:
            with st.expander(
                trn("{count:,} question answered", "{count:,} questions answered", len(groups)),
                icon=":material/check:",
            ):
                _rows(pending, groups, names)
        return
    proposed = [
        question for group in still_open for question in group.questions if question.proposal
    ]
    with st.container(border=True, key="open-questions", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            heading = trn(
                "{count:,} question to answer", "{count:,} questions to answer", len(still_open)
            )
            st.html(tag("h2", heading, css="ms-title"))
            controls.button(
                tr("Accept all the proposals"),
                type="primary",
                disabled=not proposed,
                on_click=_accept,
                args=(pending, proposed, pending.decisions),
            )
        _rows(pending, groups, names)


def _accept(pending: PendingLoad, questions: list[TableQuestion], seen: LoadDecisions) -> None:
    """Accepts the proposals, but keeps an answer that was typed just before the click."""
    untouched = (
        question
        for question in questions
        if pending.decisions.answer_to(question) == seen.answer_to(question)
    )
    pending.answer(
        tr("accepting the proposals"), [(question, question.proposal) for question in untouched]
    )


def _rows(pending: PendingLoad, groups: list[QuestionGroup], names: Mapping[str, str]) -> None:
    with st.container(key="question-rows", gap=None):
        for group in groups:
            key = pending.key(key_of(group.first))
            with st.container(key=f"question-{key}"):
                text, answer, state = st.columns([10, 6, 2], vertical_alignment="center")
                tables = listed(
                    (names[asked.table] for asked in group.questions if asked.table in names),
                    most=3,
                )
                about = [tag("p", tables, css="ms-quiet ms-one-line", dir="auto")] if tables else []
                text.html(join_html(*about, prose(group.first.text)))
                with answer:
                    _answer_field(pending, group, key)
                with state:
                    _state(pending, group, key)


def _answer_field(pending: PendingLoad, group: QuestionGroup, key: str) -> None:
    question = group.first
    value = group.answer or question.proposal

    def answer(text: str) -> None:
        pending.answer(tr("your answer"), [(alike, text) for alike in group.questions])

    if options := dict(question.options):
        if len(options) == 1 and group.answer:
            options[""] = tr("Decide later")
        options = options if value else {"": tr("Choose an answer"), **options}
        setting = SETTINGS.get(question.setting)
        label = setting.title if setting else tr("Answer to {question}", question=question.text)
        controls.choice(
            label, list(options.items()), value, answer, key=f"{key}-choice", is_label_hidden=True
        )
        return
    label, hint = _TYPED.get(question.setting, (tr("Your answer"), ""))
    is_left_out = question.setting == "periods" and value == LEAVE_OUT
    shown, hint = ("", tr("Or type its period")) if is_left_out else (value, hint)
    with st.container(horizontal=True, vertical_alignment="center"):
        if question.setting == "periods":
            with st.container(width=110):
                controls.switch(
                    trc("a column", "Leave it out"),
                    is_left_out,
                    lambda is_on: answer(LEAVE_OUT if is_on else ""),
                    key=f"{key}-out",
                )
        controls.line(label, shown, answer, key=key, placeholder=hint, is_label_hidden=True)


def _state(pending: PendingLoad, group: QuestionGroup, key: str) -> None:
    if not group.is_open:
        st.html(tag("span", tr("✓ Answered"), css="ms-chip ms-good"))
    elif group.first.proposal and not group.answer:
        accept = partial(_accept, pending, group.questions, pending.decisions)
        controls.button(tr("Accept"), key=f"{key}-accept", on_click=accept)
    else:
        st.html(tag("span", trc("a question", "Open"), css="ms-chip ms-warning"))

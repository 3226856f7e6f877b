"""Edits the questions of the trial in place, or takes them from a file."""

import streamlit as st

from manifest_studio.common import spreadsheets
from manifest_studio.common.markup import join_html
from manifest_studio.design import questions
from manifest_studio.design.draft import Draft
from manifest_studio.design.questions import NO_TOOL, QuestionRow
from manifest_studio.i18n import tr, trc, trn
from manifest_studio.trial.question_sets import (
    copied_wording_warnings,
    read_questions,
    usable_questions,
)
from manifest_studio.ui.session.actions import attempt
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, grid
from manifest_studio.ui.widgets.text import note

_TITLES = {
    "question": tr("Question"),
    "expected": tr("First tool"),
    "arguments": tr("Expected arguments"),
    "figure": tr("Expected figure"),
}
_FAULTS_SHOWN = 5


def draw(view: View) -> None:
    rows = view.draft.questions
    st.caption(
        tr(
            "Write what people really ask. Give the tool that should be called first, several "
            "joined by | if any will do, or {none}. The rest is optional: arguments as idno=GDP; "
            "start_period=2024, and the figure as it is published. Add a question in the last row.",
            none=NO_TOOL,
        )
    )

    def save(before: list[QuestionRow], after: list[QuestionRow]) -> None:
        view.editing.apply(
            tr("Changed the questions"),
            lambda draft: draft.with_questions(grid.with_changes(draft.questions, before, after)),
        )

    columns = questions.columns_of(rows)
    grid.draw(view, "questions", {name: _TITLES.get(name, name) for name in columns}, rows, save)
    with st.container():
        draw_warnings(view)
    table = [columns, *([row.get(name, "") for name in columns] for row in rows)]
    controls.download(
        tr("Download them for Excel"),
        lambda: spreadsheets.as_workbook({"Questions": table}),
        view.file_name("questions", "xlsx"),
        spreadsheets.MIME_TYPE,
    )
    if not view.is_read_only:
        _draw_upload(view)


def draw_warnings(view: View) -> None:
    """Names the questions that cannot be graded, and those that a description repeats."""
    usable, faults = usable_questions(view.draft.questions, view.draft.manifest)
    lines = [tr("Left out: {fault}", fault=fault) for fault in faults[:_FAULTS_SHOWN]]
    if more := len(faults[_FAULTS_SHOWN:]):
        lines.append(trn("And {count:,} more question.", "And {count:,} more questions.", more))
    lines += copied_wording_warnings(usable, view.draft.manifest)
    if lines:
        st.html(join_html(*(note("warning", line) for line in lines)))


def _draw_upload(view: View) -> None:
    # Translators: "question" and "expected" are the file's column names, and stay.
    label = tr("Questions as CSV or Excel, with the columns question and expected")
    file = st.file_uploader(label, max_upload_size=10, key=view.key("questions file"))
    if file is None:
        return

    def take_questions(keeps_ours: bool) -> None:
        new_rows = read_questions(file.getvalue(), file.name)
        new_texts = {row.get("question") for row in new_rows}

        def edit(draft: Draft) -> Draft:
            ours = [row for row in draft.questions if row.get("question") not in new_texts]
            return draft.with_questions([*ours, *new_rows] if keeps_ours else new_rows)

        view.editing.apply(tr("Took the questions in {file}", file=file.name), edit)

    with st.container(horizontal=True):
        add, replace = attempt(take_questions, True), attempt(take_questions, False)
        controls.button(trc("questions from a file", "Add them"), type="primary", on_click=add)
        controls.button(tr("Replace ours with them"), on_click=replace)

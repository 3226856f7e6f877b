"""Edits the questions of the trial in place, or takes them from a file."""

import streamlit as st

from manifest_server.common.words import counted
from manifest_studio.common import spreadsheets
from manifest_studio.common.markup import join_html
from manifest_studio.design import questions
from manifest_studio.design.questions import NO_TOOL, QuestionRow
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
    "question": "Question",
    "expected": "First tool",
    "arguments": "Expected arguments",
    "figure": "Expected figure",
}
_FAULTS_SHOWN = 5


def draw(view: View) -> None:
    rows = view.draft.questions
    st.caption(
        f"Write what people really ask. Give the tool that should be called first, several joined "
        f"by | if any will do, or {NO_TOOL}. The rest is optional: arguments as idno=GDP; "
        "start_period=2024, and the figure as it is published. Add a question in the last row."
    )

    def save(before: list[QuestionRow], after: list[QuestionRow]) -> None:
        view.editing.apply(
            "Changed the questions",
            lambda draft: draft.with_questions(grid.with_changes(draft.questions, before, after)),
        )

    columns = questions.columns_of(rows)
    grid.draw(view, "questions", {name: _TITLES.get(name, name) for name in columns}, rows, save)
    with st.container():
        warnings(view)
    table = [columns, *([row.get(name, "") for name in columns] for row in rows)]
    st.download_button(
        "Download them for Excel",
        lambda: spreadsheets.as_workbook({"Questions": table}),
        view.file_name("questions", "xlsx"),
        spreadsheets.MIME_TYPE,
        icon=":material/download:",
        on_click="ignore",
    )
    if not view.is_read_only:
        _upload(view)


def warnings(view: View) -> None:
    usable, faults = usable_questions(view.draft.questions, view.draft.manifest)
    lines = [f"Left out: {fault}" for fault in faults[:_FAULTS_SHOWN]]
    lines += [f"And {counted(len(faults) - _FAULTS_SHOWN, 'more question')}."] * (
        len(faults) > _FAULTS_SHOWN
    )
    if lines := [*lines, *copied_wording_warnings(usable, view.draft.manifest)]:
        st.html(join_html(*(note("warning", line) for line in lines)))


def _upload(view: View) -> None:
    label = "Questions as CSV or Excel, with the columns question and expected"
    if (file := st.file_uploader(label, max_upload_size=10)) is None:
        return

    def take(keep: bool) -> None:
        rows = read_questions(file.getvalue(), file.name)
        texts = {row.get("question") for row in rows}
        view.editing.apply(
            f"Took the questions in {file.name}",
            lambda draft: draft.with_questions(
                [r for r in draft.questions if keep and r.get("question") not in texts] + rows
            ),
        )

    with st.container(horizontal=True):
        controls.button("Add them", type="primary", on_click=attempt(take, True))
        controls.button("Replace ours with them", on_click=attempt(take, False))

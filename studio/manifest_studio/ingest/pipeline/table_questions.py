"""Collects the questions that one table of a load puts to the officer."""

from manifest_studio.ingest.choices import (
    LEAVE_OUT,
    TableQuestion,
)
from manifest_studio.ingest.pipeline.planned_tables import PlannedTable
from manifest_studio.ingest.read.table_reader import TableReader


def questions_about_table(
    table: PlannedTable, is_one_of_many: bool, reader: TableReader | None, problem: str = ""
) -> list[TableQuestion]:
    """One table of several never holds up the rest, because it can always be left out."""
    if table.is_left_out:
        return []
    questions = [
        *(table.plan.questions if table.plan else ()),
        *(reader.questions if reader else ()),
    ]
    problem = problem or table.problem
    is_empty = reader and not (reader.report.figures or reader.report.withheld or reader.deletions)
    if is_empty and not (questions or problem or table.choices.use):
        text = (
            " ".join(["It has no figure with a value.", *reader.report.sentences()[1:4]])
            if reader
            else ""
        )
        return [
            TableQuestion("use", text, LEAVE_OUT if is_one_of_many else "load", table=table.key)
        ]
    stuck = [question for question in questions if not question.proposal]
    if is_one_of_many and (problem or stuck):
        cause = problem or "Without an answer it cannot be read."
        text = f"{cause} The others can be loaded without it."
        return [
            *stuck[:1],
            TableQuestion(
                "use", text, LEAVE_OUT, own_options={LEAVE_OUT: "Leave it out"}, table=table.key
            ),
        ]
    return stuck or questions

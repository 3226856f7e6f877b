"""Collects the questions that one table of a load puts to the officer."""

from manifest_server.common.messages import sentences, tr, trc
from manifest_server.common.words import listed
from manifest_studio.ingest.choices import (
    LEAVE_OUT,
    LOAD_IT,
    TableQuestion,
)
from manifest_studio.ingest.pipeline.planned_tables import PlannedTable
from manifest_studio.ingest.read.table_reader import TableReader
from manifest_studio.ingest.store.staging import ConflictingFigures


def questions_about_table(
    table: PlannedTable, is_one_of_many: bool, reader: TableReader | None, problem: str = ""
) -> list[TableQuestion]:
    """Returns a table's open questions.

    One table of several never holds up the rest, because it can always be left out.
    """
    if table.is_left_out:
        return []
    questions = [
        *(table.plan.questions if table.plan else ()),
        *(reader.questions if reader else ()),
    ]
    problem = problem or table.problem
    is_empty = reader and not (reader.report.figures or reader.report.withheld or reader.deletions)
    if reader and is_empty and not (questions or problem or table.choices.use):
        text = sentences(tr("It has no figure with a value."), *reader.report.sentences()[1:4])
        proposal = LEAVE_OUT if is_one_of_many else LOAD_IT
        return [TableQuestion("use", text, proposal, table=table.key)]
    stuck = [question for question in questions if not question.proposal]
    if is_one_of_many and (problem or stuck):
        cause = problem or tr("Without an answer it cannot be read.")
        text = sentences(cause, tr("The others can be loaded without it."))
        return [
            *stuck[:1],
            TableQuestion(
                "use",
                text,
                LEAVE_OUT,
                own_options={LEAVE_OUT: trc("a table", "Leave it out")},
                table=table.key,
            ),
        ]
    return stuck or questions


def describe_conflict(
    conflict: ConflictingFigures, earlier: PlannedTable, table: PlannedTable
) -> str:
    """Says where two figures for one key stand. `earlier` is the table that holds the first."""
    first, second, sheets = conflict.first, conflict.second, table.found.sheets
    place = sheets[0].place(second.line)
    if len(sheets) > 1:
        place = tr("{name} and alike sheets, row {number}", name=table.key, number=second.line)
    facts = {"place": place, "key": conflict.key, "figures": listed([second.shown, first.shown])}
    if earlier is not table:
        text = tr(
            "{place}: {key} has a different figure on line {number} of {name} ({figures}).",
            number=first.line,
            name=earlier.key,
            **facts,
        )
    elif first.line != second.line:
        text = tr(
            "{place}: {key} has a different figure on line {number} ({figures}).",
            number=first.line,
            **facts,
        )
    elif len(sheets) == 1:
        text = tr("{place}: {key} has a different figure in another column ({figures}).", **facts)
    else:
        text = tr(
            "{place}: {key} has a different figure in another column or sheet ({figures}).", **facts
        )
    return sentences(text, tr("If a column tells the two apart, make it a breakdown."))

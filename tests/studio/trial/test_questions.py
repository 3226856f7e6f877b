import pytest

from manifest_server import InputError
from manifest_studio.common import bundled, spreadsheets
from manifest_studio.design.diff import Bump
from manifest_studio.design.diff.changes import changes_between
from manifest_studio.export.server import server_files
from manifest_studio.trial import by_hand, records, tallies
from manifest_studio.trial.final_answers import has_figure
from manifest_studio.trial.question_sets import (
    copied_wording_warnings,
    read_questions,
    usable_questions,
)
from manifest_studio.trial.results import TrialResult
from manifest_studio.workspace import trial_prompts
from tests.support import type_into

ROWS = [{"question": "Où, et quand, s'il vous plaît ?", "expected": "a|b", "figure": "1.50"}]


@pytest.mark.parametrize(
    "data",
    [
        'question,expected,figure\n"Où, et quand, s\'il vous plaît ?",a|b,1.50\n'.encode(),
        (
            "Our trial\n\nFigure;QUESTION;Expected tool\r\n1.50;Où, et quand, s'il vous plaît "
            "?;a|b\r\n;;\r\n"
        ).encode("cp1252"),
        spreadsheets.as_workbook(
            {"Notes": [["x"]], "Ours": [list(ROWS[0]), list(ROWS[0].values())]}
        ),
    ],
    ids=["clean", "excel-csv", "xlsx"],
)
def test_questions_read_alike_however_they_are_saved(data):
    assert read_questions(data, "questions") == ROWS


def test_a_file_that_could_be_misread_is_refused():
    with pytest.raises(InputError, match="needs the columns question and expected"):
        read_questions(b"a,b\n1,2\n", "q.csv")
    with pytest.raises(InputError, match="line 2: a cell that holds"):
        read_questions(b"question,expected\nWhen, and where?,a\n", "q.csv")


def test_the_examples_questions_are_usable_labelled_and_not_copied(editing):
    draft = editing.draft()
    found, faults = usable_questions(draft.questions, draft.manifest)
    assert (len(found), faults, list(copied_wording_warnings(found, draft.manifest))) == (
        31,
        [],
        [],
    )
    assert {row["labels"] for row in draft.questions} == {"model-labelled"}
    exported = server_files(editing.workspace.laid_out(draft))["questions.csv"]
    assert exported == (bundled.EXAMPLE / "questions.csv").read_bytes()
    type_into(
        editing, ("tools", "@search_series", "description"), "For WHICH regions can I ask about."
    )
    (warning,) = copied_wording_warnings(found, editing.draft().manifest)
    assert warning.startswith('search_series repeats the question "Which regions')


def test_questions_follow_renames_and_are_reviewed(editing):
    before = editing.draft()
    type_into(editing, ("tools", "@get_observations", "name"), "get_", "get_figures")
    type_into(editing, ("tools", "@get_observations", "inputs", "@idno", "name"), "series")
    draft = editing.draft()
    assert usable_questions(draft.questions, draft.manifest)[1] == []
    assert [
        (row["expected"], row["arguments"]) for row in (draft.questions[11], draft.questions[17])
    ] == [
        ("get_figures", "series=POP_TOTAL"),
        ("get_series_metadata", "idno=LF_UNEMP_PCT"),
    ]
    fewer = before.with_questions(before.questions[1:])
    (change,) = changes_between(before, fewer)
    assert (change.summary[:32], change.bump) == ('Removed the question "What was t', Bump.PATCH)
    assert fewer.fingerprint != before.fingerprint


@pytest.mark.parametrize(
    ("answer", "figure", "is_there"),
    [
        ("4,467,475 people.", "4467475", True),
        ("4\u202f467\u202f475 habitants", "4467475", True),
        ("In 2024 106.38 points", "106.38", True),
        ("7 %", "7.0", True),
        ("1.234,5", "1234.5", True),
        ("−0,4 %", "-0.4", True),
        ("-0.4%", "0.4", False),
        ("6.15 or 16.1", "6.1", False),
        ("4.5 million", "4467475", False),
        ("In 2025-06", "6", False),
    ],
)
def test_a_figure_is_found_however_it_is_written_and_no_other(answer, figure, is_there):
    assert has_figure(answer, figure) is is_there


def results(*verdicts):
    return [TrialResult(str(index), ["a"], "a", verdict) for index, verdict in enumerate(verdicts)]


def test_the_interval_is_wilsons_and_leaves_out_what_was_not_run():
    assert tallies.wrong_tool_rate(results(*["right"] * 10, "not_run")).interval == pytest.approx(
        (0, 0.2775), abs=1e-4
    )
    rate = tallies.wrong_tool_rate(results(*["wrong_tool"] * 3, *["no_call"] * 7))
    assert rate.sentence == "Wrong tool: 30% (3 of 10; 95% interval 11% to 60%)."


def test_a_small_gain_is_called_chance_and_a_large_one_is_not():
    def gained(count):
        return tallies.compare(
            results(*["wrong_tool"] * count, "not_run"), results(*["right"] * (count + 1))
        )

    assert (gained(5).p_value, gained(6).p_value) == (2 / 32, 2 / 64)
    assert "within chance" in gained(5).summary
    assert "better by more than chance" in gained(6).summary


def copied_prompt(editing):
    prompt = trial_prompts.add(editing, editing.workspace.head(editing.project))
    return by_hand.prompt_text(editing, prompt)


def perfect_answer(draft):
    questions = enumerate(by_hand.shuffled_questions(draft), 1)
    return "\n".join(
        f"{number}. {next(iter(question.expected), 'none')}" for number, question in questions
    )


def add_questions(editing):
    rows = [{"question": f"What was added as {letter}?", "expected": "none"} for letter in "abcdef"]
    editing.apply("Added questions", lambda draft: draft.with_questions([*draft.questions, *rows]))


def verdicts_on(editing, answer):
    trial = records.trial(editing, by_hand.record_pasted(editing, "A chat", answer))
    assert trial.is_complete
    return {result.verdict for result in trial.results}


def test_a_pasted_answer_is_graded_against_the_prompt_that_was_copied(editing, colleague):
    copied_prompt(editing)
    answer = perfect_answer(editing.draft())
    add_questions(colleague)
    type_into(colleague, ("tools", "@search_series", "name"), "find_series")
    assert verdicts_on(editing, answer) == verdicts_on(colleague, answer) == {"right"}


def test_among_several_prompts_an_answer_is_graded_against_the_one_that_it_names(editing):
    assert '"Prompt 1"' in copied_prompt(editing)
    first = perfect_answer(editing.draft())
    add_questions(editing)
    copied_prompt(editing)
    assert verdicts_on(editing, f"**Prompt 1**\n{first}") == {"right"}
    assert verdicts_on(editing, f"Prompt 2:\n{perfect_answer(editing.draft())}") == {"right"}
    with pytest.raises(InputError, match="does not say which"):
        by_hand.record_pasted(editing, "", first)
    with pytest.raises(InputError, match="not one of this project's"):
        by_hand.record_pasted(editing, "", f"Prompt 3\n{first}")


def test_a_pasted_answer_is_recorded_as_pasted_and_counts_for_nothing(editing):
    questions, prompt = by_hand.shuffled_questions(editing.draft()), copied_prompt(editing)
    assert f"2. {questions[1].text}" in prompt
    assert "4467475" not in prompt
    answer = (
        f"Sure!\n**1.** `search\\_series`\n| 2 | {questions[1].text} | None |\n3) "
        "get_observations or search_series\n"
    )
    answer += "".join(f"{number}: list_code_values.\n" for number in range(5, 32))
    trial = records.trial(editing, by_hand.record_pasted(editing, "A chat", answer))
    assert [result.picked for result in trial.results[:5]] == [
        "search_series",
        None,
        None,
        None,
        "list_code_values",
    ]
    assert [result.verdict == "not_run" for result in trial.results[:4]] == [
        False,
        False,
        True,
        True,
    ]
    assert (trial.title, records.models_tried(editing, editing.draft())) == (
        "A chat, pasted and not measured",
        [],
    )
    with pytest.raises(InputError, match="No line could be read"):
        by_hand.record_pasted(editing, "", "I would search.")

"""Measuring which tool an assistant picks for each question."""

__all__ = [
    "background",
    "by_hand",
    "grading",
    "mending",
    "own_assistants",
    "question_sets",
    "records",
    "runs",
    "second_reader",
    "tallies",
]

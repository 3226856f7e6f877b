"""A trial measures which tool an assistant picks for each question."""

__all__ = [
    "background",
    "by_hand",
    "mending",
    "own_assistants",
    "question_sets",
    "records",
    "results",
    "runs",
    "second_reader",
    "tallies",
]

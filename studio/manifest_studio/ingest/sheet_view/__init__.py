"""Works out what a page shows of a sheet and its plan, and what pointing at it does.

`window` gives the cells to draw, `sentences` explains a selection, and `corrections` offers ways to
mend it. `summary`, `missing_metadata` and `answers` describe a load's tables and questions.
"""

__all__ = [
    "answers",
    "corrections",
    "missing_metadata",
    "parts",
    "rows",
    "sentences",
    "summary",
    "window",
    "wording",
]

"""What a page shows of a sheet and its plan, and what pointing at the sheet does to a request.

`window` gives the cells to draw, `sentences` explains a selection, and `pointing` offers its
corrections. `summary`, `lacking` and `answers` describe the tables and the questions of a load.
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

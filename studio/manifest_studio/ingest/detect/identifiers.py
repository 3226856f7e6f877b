"""Proposes a table's title, its identifier, and that of a series that no heading names."""

import re

from manifest_server.common.messages import tr
from manifest_server.common.words import fold
from manifest_studio.ingest.choices import TableQuestion
from manifest_studio.ingest.detect.sketch import BlockSketch
from manifest_studio.ingest.detect.tables import FoundTable, is_a_name
from manifest_studio.ingest.notation.period_parts import is_period_word
from manifest_studio.ingest.notation.periods import without_dates
from manifest_studio.ingest.notation.titles import role_by_title
from manifest_studio.ingest.notation.units import is_unit
from manifest_studio.ingest.roles import LevelRole

_WORDS_IN_AN_IDENTIFIER = 4
_JOINING_WORDS = frozenset(
    "the and for por par des les los las del und der nach segun selon".split()
)


def _only_heading(sketch: BlockSketch) -> str:
    """Returns the title of a table's one column of figures, where that names them."""
    header, titles = sketch.layout.header, sketch.layout.sample.written_titles
    texts = {
        text for level in sketch.having(LevelRole.TITLE) if level.across for text in level.samples
    }
    title = min(texts) if len(texts) == 1 and len(header.main_rows) == 1 else ""
    if (
        len(sketch.figure_columns) == 1
        and header.main_rows
        and not any(level.across for level in sketch.having(LevelRole.PERIOD))
    ):
        title = titles[sketch.figure_columns[0]]
    return title if re.search(r"[^\W\d]{2}", title) and not role_by_title(title) else ""


def series_of(table: FoundTable, sketch: BlockSketch, table_id: str) -> str:
    """Returns the identifier of a table's one series, or "" if a level names its series."""
    if sketch.having(LevelRole.SERIES):
        return ""
    if known := sketch.choices.series or table.declaration.series or _only_heading(sketch):
        return known
    question = TableQuestion("series", tr("It does not say which series it holds."), table_id)
    return sketch.ask(question)


def identifier_for(table: FoundTable) -> str:
    """Returns a short identifier made from the sheet's name, the title or the file's name."""
    for text in (
        table.tab if is_a_name(re.sub(r"[\d.]+.{0,4}$", "", table.tab)) else "",
        table.title,
        table.sheets[0].stem,
    ):
        words = without_dates(text).split()
        long = [
            word
            for word in words
            if len(word) > 2
            and word not in _JOINING_WORDS
            and not (text == table.title and is_period_word(word))
        ]
        if any(re.search(r"[^\W\d]", word) for word in words):
            return "_".join((long or words)[:_WORDS_IN_AN_IDENTIFIER]).upper()
    return "_".join(["TABLE", *re.findall(r"\w+", fold(table.sheets[0].stem))]).upper()


def title_of(table: FoundTable, sketch: BlockSketch) -> str:
    """Returns the table's title, or what a line above the header says after its column's code."""
    heading = _only_heading(sketch)
    for line in sketch.layout.caption.lines if heading else ():
        if line.startswith(f"{heading} ") and heading.isupper():
            pieces = line.removeprefix(heading).strip().split(", ")
            return ", ".join(pieces[: next((n for n, p in enumerate(pieces) if is_unit(p)), None)])
    return table.title

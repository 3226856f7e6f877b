"""Finds how a table writes its numbers, and which of them the officer must be asked about."""

import re
from collections.abc import Iterator, Sequence

from manifest_server.common.messages import tr
from manifest_server.common.words import fold, listed, quoted
from manifest_studio.ingest.choice_values import BracketedFigure, DecimalMark, NumberMeaning
from manifest_studio.ingest.choices import TableQuestion
from manifest_studio.ingest.containers.sheet import Cell, CellType, text_of
from manifest_studio.ingest.detect.sketch import BlockSketch
from manifest_studio.ingest.notation.numbers import NumberStyle, is_bracketed, readings_of

_SENTINEL = re.compile(r"-([1-9])\1{2,}(\.0+)?")
_MAY_BE_NEGATIVE = re.compile(
    r"\b(balance|net|change|growth|profit|loss|surplus|deficit|saldo|solde|variaci|variation)"
)
_FAR_BEYOND = 10


def number_style(sketches: Sequence[BlockSketch]) -> tuple[NumberStyle, bool]:
    """Returns the style, and whether the decimal mark is settled.

    Questions go to the first sketch.
    """
    sketch = sketches[0]
    cells = list(dict.fromkeys(_cells(sketches)))
    texts = [text_of(cell) for cell in cells if isinstance(cell, str) or cell.type is CellType.TEXT]
    decimal = sketch.choices.decimal or _decimal(sketch, texts)
    missing = {mark.strip() for mark in sketch.choices.missing.split(",")} - {""}
    missing |= {
        text for text, answer in sketch.choices.numbers.items() if answer == NumberMeaning.MISSING
    }
    missing |= _sentinels(
        sketch, [text for cell in cells if (text := text_of(cell)) not in missing]
    )
    style = NumberStyle(
        decimal or DecimalMark.POINT,
        frozenset(map(str.lower, missing)),
        _brackets(sketch, texts),
        sketch.declaration.has_eurostat_flags,
    )
    return style, bool(decimal)


def _cells(sketches: Sequence[BlockSketch]) -> Iterator[str | Cell]:
    for sketch in sketches:
        for column in sketch.figure_columns:
            yield from sketch.layout.sample.cells[column]


def _decimal(sketch: BlockSketch, texts: list[str]) -> str:
    """Returns the decimal mark, from the first cell that only one mark fits, or else by asking."""
    doubtful: dict[str, dict[str, str]] = {}
    for text in (text for text in texts if "," in text or "." in text):
        if len(readings := readings_of(text)) == 1:
            return next(iter(readings))
        if len(set(readings.values())) > 1:
            doubtful[text] = readings
    sheet = sketch.layout.sheet
    has_commas = any("," in text for text in doubtful)
    is_usual = sheet.separator == "," or not (sheet.separator or sheet.tab)
    is_usual = is_usual or bool(sketch.declaration.format and sheet.separator != ";")
    if not doubtful or (is_usual and not has_commas):
        return DecimalMark.POINT if doubtful else ""
    text, readings = next(iter(doubtful.items()))
    # Beside whole numbers without a mark, a mark before three digits separates thousands.
    groups = any(map(str.isdigit, texts)) or not has_commas or sheet.separator != ";"
    proposal = DecimalMark.POINT if groups == has_commas else DecimalMark.COMMA
    # Translators: {numbers} have a decimal point. Say so if a point groups thousands for you.
    question = tr(
        "{text} may be {numbers}.", text=quoted(text), numbers=listed(readings.values(), "or")
    )
    return sketch.ask(TableQuestion("decimal", question, proposal))


def _sentinels(sketch: BlockSketch, texts: list[str]) -> set[str]:
    """Returns the numbers such as -9999 that are taken to mark a missing figure."""
    negative = [text for text in texts if re.fullmatch(r"-\d+(\.\d+)?", text)]
    lowest = max((-float(text) for text in negative if not _SENTINEL.fullmatch(text)), default=0)
    sentinels = set()
    for text in filter(_SENTINEL.fullmatch, negative):
        is_usual = text[1] in "98" or len(text) > 5
        options = {
            NumberMeaning.MISSING.value: tr("It marks a missing figure"),
            NumberMeaning.FIGURE.value: tr("It is a figure"),
        }
        question = TableQuestion(
            "numbers",
            tr("{text} may mark a missing figure.", text=text),
            NumberMeaning.MISSING,
            (text,),
            options,
        )
        if (
            is_usual
            and -float(text) > lowest * _FAR_BEYOND
            and sketch.ask(question) == NumberMeaning.MISSING
        ):
            sentinels.add(text)
    return sentinels


def _brackets(sketch: BlockSketch, texts: list[str]) -> str:
    """Returns what brackets around a figure mean, and asks unless the table shows it.

    Accounts put a negative figure in brackets, and surveys one that is uncertain.
    """
    example = next(filter(is_bracketed, texts), "")
    if not example or sketch.choices.brackets:
        return sketch.choices.brackets
    layout = sketch.layout
    has_minus = any(re.match(r"[-−–]\s*\d", text) for text in texts)
    is_explained = any(
        re.search(r"(?i)\(\s*\)|bracket|parenth|klammer", n) for n in layout.caption.notes
    )
    words = fold(" ".join([*layout.caption.lines, *layout.sample.written_titles]))
    if _MAY_BE_NEGATIVE.search(words) and not has_minus and not is_explained:
        return BracketedFigure.NEGATIVE
    text = tr("{text} is not a number until its brackets are explained.", text=quoted(example))
    return sketch.ask(
        TableQuestion(
            "brackets", text, BracketedFigure.FLAGGED if has_minus else BracketedFigure.NEGATIVE
        )
    )

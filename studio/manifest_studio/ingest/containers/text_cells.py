"""Makes a cell of a text, and sets its indent and its superscripts apart."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from manifest_studio.ingest.containers.sheet import Cell

_RAISED = str.maketrans("0123456789-−+()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺⁽⁾")
_LENGTH_UNIT = re.compile(r"(?<![^\W\d])([kcdhm]?m|kms|dam|ft|mi|yd|[кдс]?м)$", re.IGNORECASE)
_ORDINAL_ENDING = re.compile(r"st|nd|rd|th|e|er|re|ère|ème|eme|nde?|d[oa]|r[oa]|t[oa]|[oaº]")


class TextRun(NamedTuple):
    """A run is a stretch of a cell's text in one font."""

    text: str
    is_superscript: bool = False


def indent_of(text: str) -> int:
    """Counts the spaces of any kind that a text starts with."""
    return len(text) - len(text.lstrip(" \t\xa0\u2002\u2003\u2007\u2009\u202f\u3000"))


def text_cell(
    content: str | Sequence[TextRun], indent: int = 0, is_bold: bool = False
) -> str | Cell:
    text, shown, mark = (content, "", "") if isinstance(content, str) else _without_marks(content)
    indent += indent_of(text)
    text = text.strip()
    if text and (indent or is_bold or mark):
        return Cell(text, shown=shown, mark=mark, indent=indent, is_bold=is_bold)
    return text


def _without_marks(runs: Sequence[TextRun]) -> tuple[str, str, str]:
    """Returns the text, what is shown if that differs, and the footnote marks."""
    if not any(run.text.strip() for run in runs if not run.is_superscript):
        return "".join(run.text for run in runs), "", ""
    joined = [
        TextRun("".join(run.text for run in group), is_superscript)
        for is_superscript, group in groupby(runs, lambda run: run.is_superscript)
    ]
    text, shown, marks = "", "", []
    for run, following in zip(joined, [*joined[1:], TextRun("")], strict=True):
        raised = run.text.strip()
        if not run.is_superscript or not raised or _is_ordinal(text, raised, following.text):
            text, shown = text + run.text, shown + run.text
            continue
        shown += run.text.translate(_RAISED)
        if _is_power(text, raised, following.text):
            text += run.text.translate(_RAISED)
        else:
            marks.append(raised)
            if raised != run.text and text[-1:].strip() and following.text[:1].strip():
                text += " "
            elif text.endswith(" ") and following.text.startswith(" "):
                text = text[:-1]
    return text, shown.strip() if marks else "", ",".join(marks)


def _is_ordinal(before: str, raised: str, after: str) -> bool:
    """Tells the ending of "1er trimestre" from the flag of an estimate, which no word follows."""
    follows_rank = re.search(r"(?<![\w.,])(\d\d?|[IVX]+)$", before[-10:])
    is_ending = bool(follows_rank and _ORDINAL_ENDING.fullmatch(raised))
    return is_ending and (len(raised) > 1 or after.strip()[:1].isalpha())


def _is_power(before: str, raised: str, after: str) -> bool:
    before = before[-10:]
    if raised in ("2", "3") and _LENGTH_UNIT.search(before):
        return True
    if re.fullmatch(r"[-−][123]", raised):
        return before[-1:].isalpha()
    is_scale = re.search(r"[(×x*] ?10$", before) or (
        re.search(r"(?<![\w.,])10$", before) and after.strip()[:1].isalpha()
    )
    return bool(is_scale) and raised in ("3", "4", "6", "8", "9", "12")

"""Reads a block's title, unit, source and footnotes from the lines above and below it."""

import re
from collections.abc import Iterable

import regex

from manifest_studio.ingest.containers.sheet import NumberedRow
from manifest_studio.ingest.detect.cells import distinct, texts_in, tidy_text
from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.ingest.notation.marks import footnotes_in, split_label_marks
from manifest_studio.ingest.notation.numbers import looks_like_a_figure
from manifest_studio.ingest.notation.period_parts import YEAR, is_period_word, words_in
from manifest_studio.ingest.notation.periods import is_period, parts_in
from manifest_studio.ingest.notation.places import is_region
from manifest_studio.ingest.notation.titles import field_by_title
from manifest_studio.ingest.notation.units import is_an_index_base, is_unit, unit_in
from manifest_studio.ingest.plan import Caption

_FIELDS_IN_A_LINE = (
    *("RELEASE", "database_id", "license", "measurement_unit", "UNIT_MULT"),
    *("sources", "periodicity"),
)
_NUMBERED = re.compile(
    r"(?:\w+-)?(?:tab(?:les?|la|leau|elle|ella|ela|el|ell|lo|ulka|lica)?|cuadro|quadro|taulukko"
    r"|таблица|таблиця)\.?:? ?(?:n[°ºo.]+ ?)?(?:[A-Z]{0,3}[\d][\w.-]*|[A-Z]\b)[.:\s–-]*",
    re.I,
)
_NO_TITLE = re.compile(
    r"https?:|www\.|^sep=|^(released?|updated?|published|last upd|extracted|back to|return to"
    r"|this (work)?sheet|table with|some (cells|shorthand)|freeze panes)\b|©",
    re.I,
)
_SENTENCE_END = re.compile(r"(?<=\w{4})\.\s+(?=[^\W\da-z])")
_BEFORE_A_DATE = frozenset(
    "and et y in en from for years im the los les meses correspondientes período periodo".split()
)
_AFTER_A_PREPOSITION = regex.compile(
    r"\b(?<!excluding |except )(?:in|of|for|de|del|al|en|du|au|à|em|no|na|im|für)(?: the)? "
    r"((?:\p{Lu}[\p{L}'’-]+ ?){1,4})"
)
_KIND = r"(?i:province|provincia|municipality|municipio|county|district|region|city|ciudad|canton)"
_NAME = r"(?:\p{Lu}[\p{L}.'’-]* ?){1,3}"
_A_PLACE_BY_ITS_KIND = regex.compile(
    rf"\b(?:in|en)(?: the| la| el)? ({_KIND} (?:of|de) {_NAME}|{_NAME}{_KIND}\b)"
)
_LONGEST_TITLE = 200
_MOST_TITLE_LINES = 3
_LONGEST_NOTES = 4000


def caption_of(
    above: Iterable[NumberedRow], below: Iterable[NumberedRow], shared: Caption | None
) -> Caption:
    """Returns what the rows above and below a block say about it.

    `shared` is the caption of the sheet's first block, whose opening lines head them all.
    """
    fields: SeriesRecord = {}
    lines_above = _without_fields(above, fields)
    notes = _without_fields(below, fields, names=("sources",))
    lines = [*(shared.lines[: -1 if lines_above else None] if shared else ()), *lines_above]
    if shared and lines_above and lines_above[0] in shared.lines:
        lines = lines_above
    footnotes = footnotes_in(notes)
    unit = fields.get("measurement_unit", "") or _unit(lines_above) or _unit(lines)
    return Caption(
        tuple(lines),
        _title(lines, footnotes),
        unit,
        {
            k: v
            for k, v in (shared.fields if shared else {}).items()
            if k != "measurement_unit" or not lines_above
        }
        | fields,
        tuple(notes),
        footnotes,
    )


def _without_fields(
    lines: Iterable[NumberedRow], fields: SeriesRecord, names: tuple[str, ...] = _FIELDS_IN_A_LINE
) -> list[str]:
    """Moves lines such as "Source: …" into `fields`, and returns the texts of the other lines."""
    others = []
    for _, row in lines:
        texts = distinct(map(tidy_text, texts_in(row)))
        label, _, inline = texts[0].partition(":")
        value = " ".join([inline.strip(), *texts[1:]]).strip()
        if (name := field_by_title(label)) in names and value:
            fields.setdefault(name, value)
        elif re.search(r"[^\W\d]", line := " ".join(texts)) or is_period(line):
            others.append(line)
    return others


def _unit(lines: list[str]) -> str:
    """Returns the unit that the lines state.

    The lowest line is the nearest to the figures. An index base gives way to any other unit.
    """
    units = distinct(unit_in(line) for line in reversed(lines) if not _NO_TITLE.search(line))
    return min(units, key=is_an_index_base, default="")


def _title(lines: list[str], footnotes: dict[str, str]) -> str:
    numbered = [n for n, line in enumerate(lines) if _NUMBERED.match(line)]
    pieces = []
    for line in lines[numbered[-1] if numbered else 0 :]:
        match = _NUMBERED.match(line) or re.match(r"\d{1,2}(\.\d+)*[.)]? (?=[A-Z])", line)
        line = split_label_marks(line[match.end() if match else 0 :], footnotes)[0]
        value = line.partition(": ")[2] or line
        is_aside = is_unit(value) or is_period(value) or looks_like_a_figure(value)
        if line and not is_aside and not _NO_TITLE.search(line):
            pieces.append(_without_unit_and_dates(_SENTENCE_END.split(line)[0]))
    title = ". ".join(distinct(pieces)[:_MOST_TITLE_LINES])
    return title if len(title) <= _LONGEST_TITLE else title[:_LONGEST_TITLE].rpartition(" ")[0]


def _without_unit_and_dates(line: str) -> str:
    """Drops a line's unit, and the periods at its end, which the next release would make untrue."""
    unit = re.escape(unit_in(line))
    line = re.sub(rf"\s*\(\s*{unit}\s*\)|, {unit}$", "", line)
    return ", ".join(filter(None, map(_without_last_dates, line.split(", "))))


def _without_last_dates(phrase: str) -> str:
    words = phrase.split()
    end = len(words)
    while end and "=" not in words[end - 1] and _is_of_a_date(words[end - 1]):
        end -= 1
    is_dated = re.search(YEAR, " ".join(words[end:]))
    return " ".join(words[:end] if is_dated else words).rstrip(" .,:;–-")


def _is_of_a_date(word: str) -> bool:
    return all(part in _BEFORE_A_DATE or is_period_word(part) for part in words_in(word))


def periods_in(lines: Iterable[str]) -> list[str]:
    """Returns the periods that the lines name, apart from an index base and a date of release."""
    periods: list[str] = []
    for line in (line for line in lines if not _NO_TITLE.search(line)):
        words = re.findall(r"[^\s,;:()]+", re.sub(rf"{YEAR}\S*\s*=\s*\d+", "", line))
        start = 0
        while start < len(words):
            phrases = (" ".join(words[start:end]).strip(".") for end in range(start + 6, start, -1))
            period = next(filter(is_period, phrases), "")
            endings = (" ".join(period.split()[n:]) for n in reversed(range(len(period.split()))))
            periods += (
                [next(e for e in endings if parts_in(e) == parts_in(period))] if period else []
            )
            start += len(period.split()) or 1
    return distinct(periods)


def region_in(lines: Iterable[str]) -> str:
    """Returns the one part of a country that the lines name, alone or after a word such as "in"."""
    text = "\n".join(lines)
    pieces = map(str.strip, re.split(r"[,.:;()\n]| [-–] ", text))
    regions = distinct(piece for piece in pieces if len(piece) < 50 and is_region(piece))
    names = distinct(name.strip() for name in _AFTER_A_PREPOSITION.findall(text))
    regions = regions or [
        n for n in names if is_region(n) or is_region(re.sub(r"^Gr(an|and|eater) ", "", n))
    ]
    regions = regions or distinct(name.strip(" .") for name in _A_PLACE_BY_ITS_KIND.findall(text))
    return regions[0] if len(regions) == 1 else ""


def notes_of(caption: Caption) -> str:
    return " ".join(caption.notes)[:_LONGEST_NOTES]

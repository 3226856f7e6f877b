"""Recognises footnote marks on headings, and the notes below a table that explain them."""

import re
import unicodedata
from collections.abc import Container, Iterable
from functools import lru_cache

from manifest_server.common.words import fold
from manifest_studio.ingest.notation.period_parts import parts_of

_RAISED = "[⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉᵖʳ⁽⁾]"
_PLAINLY_A_MARK = (
    rf"(?<!\bm)(?<![kcd]m){_RAISED}+(?:,{_RAISED}+)*[)/]?|\[(?i:note) ?\w{{1,3}}\]|[†‡]+"
)
_PERHAPS_A_MARK = r"\*+\)?|[(\[]\w{1,2}[)\]]|(?<=\s)\w{1,2}[)/]|(?<=\s)/\w"
_STATUS_WORDS = {
    "P": "provisional preliminary prelim prel prov provisoire provisorio provisoria preliminar "
    "vorlaufig voorlopig provvisorio",
    "E": "est estimate estimated estimates estime estimation estimado estimacion geschatzt",
    "F": "forecast projection projected proj prevision proyeccion prognose",
    "r": "revised rev revise revisado revidiert",
}
_STATUS_OF = {word: status for status, words in _STATUS_WORDS.items() for word in words.split()}
_LABEL_MARK = re.compile(rf"(.*?\S)\s*(?:({_PLAINLY_A_MARK})|({_PERHAPS_A_MARK}))", re.DOTALL)
_PERIOD_MARK = re.compile(
    rf"(.*?[^\s(])\s*({_PLAINLY_A_MARK}|{_PERHAPS_A_MARK}|[(\[][\w .]{{1,14}}[)\]]"
    r"|(?<=[\d ])(?:[prePRE]|pr|Pr)[/.]?|(?<=\s)[^\W\d]{3,}\.?|(?<=\d{4})\d[)/])",
    re.DOTALL,
)
_EXPLAINED = re.compile(
    rf"({_RAISED}+|\*+|[†‡]+|\.{{2,}}|…|[-–:]|[(\[](?:(?i:note) ?)?\w{{1,2}}[)\]]|\w{{1,2}}[)/.]"
    r"|(?i:note) \d+|[a-zA-Z](?=\s)|\d{1,2}(?=\s))[)\s]*[-–=:]?\s*([^\W\d].*)",
    re.DOTALL,
)
_NOTE = re.compile(
    r"(?i:sources?|notes?|footnotes?|fuentes?|quellen?|fontes?|notas?|anmerkung(en)?|hinweis|bron"
    r"|källa|kilde|sumber|kaynak|источник|примечание|stand|last updated?|data from database)"
    r"\s*[:：]|©|注|资料来源|_{4}"
)


def mark_key(mark: str) -> str:
    """Returns a key that is the same for ¹, (1), 1/ and [note 1]."""
    plain = unicodedata.normalize("NFKC", mark)
    return re.sub(r"(?i)^note ?", "", plain.strip("()[]/ ")).rstrip(".") or plain


def is_a_note(text: str) -> bool:
    """Tells whether a line begins as the notes below a table do."""
    return bool(_NOTE.match(text))


def explains_a_mark(text: str) -> bool:
    return bool(_EXPLAINED.fullmatch(text))


def footnotes_in(lines: Iterable[str]) -> dict[str, str]:
    """Returns each mark's explanation, by its key."""
    footnotes: dict[str, str] = {}
    for line in lines:
        line = _NOTE.sub("", line).strip()
        # A legend may run on in one line, as in "p Provisional, r Revised".
        for entry in re.split(r"[,;]\s+(?=[a-z*†]\s+[=A-Z])|\n", line):
            if match := _EXPLAINED.fullmatch(entry.strip()):
                footnotes.setdefault(mark_key(match[1]), " ".join(match[2].split()))
    return footnotes


def without_leaders(label: str) -> str:
    """Returns a label without the dots that lead from it to its figures in a printed table."""
    bare = label.rstrip(" .…")
    return bare if bare and re.search(r"\.{3}|…|\. \. ", label[len(bare) :]) else label


def split_label_marks(text: str, explained: Container[str] = ()) -> tuple[str, tuple[str, ...]]:
    """Returns a label without its marks. A doubtful one, such as (a), counts only if it is
    explained."""
    marks: list[str] = []
    text = without_leaders(text)
    while len(text) < 300 and (match := _LABEL_MARK.fullmatch(text)):
        if not (match[2] or mark_key(match[3]) in explained):
            break
        text = match[1]
        marks.insert(0, match[2] or match[3])
    return text, tuple(marks)


@lru_cache(maxsize=65536)
def split_period_marks(text: str) -> tuple[str, tuple[str, ...]]:
    """Returns a period without the marks or the word such as "provisional" that follow it."""
    period, marks = without_leaders(text), list[str]()
    while len(period) < 60 and (re.search(_RAISED, period) or not _is_plain(period)):
        match = _PERIOD_MARK.fullmatch(period)
        word = fold(match[2]).strip("()[]. ") if match else ""
        if not match or (len(mark_key(word)) > 2 and word.isalpha() and word not in _STATUS_OF):
            return text, ()
        period = match[1]
        marks.insert(0, _STATUS_OF.get(word, match[2]))
    return period, tuple(marks)


def _is_plain(period: str) -> bool:
    """Tells whether a text is a period with no mark at its end.

    Alone, "2020 (1)" would pass for January and "2020e" for a year with an ordinal's ending.
    """
    return bool(parts_of(period)) and not re.search(r"\(\w{1,2}\)$|\d{4}( ?\d[)/]| ?[eE])$", period)


def without_bullet(label: str) -> str:
    """Dots or a dash before a label only indent it."""
    return re.sub(r"^(?:[.·•]+\s*|[-–]+\s+)(?=[^\W\d])", "", label)


@lru_cache(maxsize=65536)
def likeness(label: str) -> str:
    """Returns a key that is the same for labels that differ only in case, spacing and marks."""
    bare = " ".join(without_bullet(split_label_marks(label)[0]).split())
    return unicodedata.normalize("NFKC", bare).casefold().removesuffix(".")


def is_a_flag(mark: str) -> bool:
    """Tells whether a mark is a status such as p or *, and not the number of a footnote."""
    return not re.search(r"\d", mark_key(mark))

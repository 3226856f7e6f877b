"""Turns a stored number or text into the cell that its number format shows."""

import math
import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime
from decimal import ROUND_HALF_UP, Context, Decimal

from manifest_studio.ingest.containers.sheet import Cell, CellType
from manifest_studio.ingest.containers.text_cells import TextRun, text_cell
from manifest_studio.ingest.containers.workbook.date_formats import EPOCH_1900, DatePattern
from manifest_studio.ingest.containers.workbook.format_codes import (
    FormatSection,
    FormatToken,
    TokenKind,
    sections_of,
)

_NUMBER = CellType.NUMBER
_NUMERIC = (
    TokenKind.DIGIT,
    TokenKind.POINT,
    TokenKind.EXPONENT,
    TokenKind.FRACTION,
    TokenKind.GENERAL,
    TokenKind.TEXT,
)
_DASHES = "-‐‒–—―−－"
_MINUS = re.compile(rf"^\((.*)\)$|^[{_DASHES}△▲]|[{_DASHES}]$")
"""Matches the ways to write a negative number. The triangles are Japanese."""
_ROUNDING = Context(prec=1500, rounding=ROUND_HALF_UP)
_NOT_FINITE = Cell("#NUM!", CellType.ERROR)


def number_text(value: float) -> str:
    """Writes a number with a spreadsheet's 15 digits, so that 0.1 + 0.2 is 0.3."""
    text = f"{value + 0.0:.15g}"  # Adding zero takes the sign off a negative zero.
    return f"{Decimal(text):f}" if "e" in text and 1e-15 <= abs(value) < 1e21 else text


class NumberFormat:
    """Makes cells of stored values, by one parsed format code."""

    def __init__(self, code: str, epoch: datetime = EPOCH_1900) -> None:
        sections = sections_of(code or "General")
        self._text_section = None
        if len(sections) > 3 or sections[-1].has(TokenKind.TEXT):
            self._text_section = sections.pop()
        self._sections = sections[:3] or sections_of("General")
        self._patterns = [
            DatePattern(section, epoch) if _is_date(section) else _NumberPattern(section)
            for section in self._sections
        ]
        self.is_general = code.lower() in ("", "general", "@")
        self._has_conditions = any(section.condition for section in self._sections)
        self.is_date = any(map(_is_date, self._sections))

    def number_cell(self, value: float) -> str | Cell:
        if not math.isfinite(value):
            return _NOT_FINITE
        index = None if self.is_general else self._section_for(value)
        if index is None:
            return Cell(number_text(value), _NUMBER)
        pattern = self._patterns[index]
        if isinstance(pattern, DatePattern):
            return pattern.cell(value)
        if self._has_conditions:
            return pattern.cell(value, writes_minus=not pattern.has_own_minus)
        return pattern.cell(value, writes_minus=index == 0)

    def text_cell(self, content: str | Sequence[TextRun], indent: int, is_bold: bool) -> str | Cell:
        section = self._text_section
        if section is None:
            return text_cell(content, indent, is_bold)
        kinds = [token.kind for token in section.tokens]
        if TokenKind.TEXT not in kinds:
            return _join_tokens(section.tokens).strip()
        position = kinds.index(TokenKind.TEXT)
        before = TextRun(_join_tokens(section.tokens[:position]))
        after = TextRun(_join_tokens(section.tokens[position + 1 :]).strip(), is_superscript=True)
        runs = [TextRun(content)] if isinstance(content, str) else content
        if not any(run.text.strip() for run in runs):
            return ""
        return text_cell([before, *runs, after], indent, is_bold)

    def _section_for(self, value: float) -> int | None:
        count = len(self._sections)
        if not self._has_conditions:
            return 1 if value < 0 and count > 1 else 2 if value == 0 and count > 2 else 0
        for index, (_, condition) in enumerate(self._sections):
            if condition:
                applies = condition.compare(value, condition.limit)
            else:
                applies = index == count - 1 or (value < 0 if index else value > 0)
            if applies:
                return index
        return None


def _is_date(section: FormatSection) -> bool:
    return section.has(TokenKind.DATE) and not section.has(TokenKind.DIGIT, TokenKind.GENERAL)


def _join_tokens(tokens: Sequence[FormatToken]) -> str:
    return "".join(token.text for token in tokens)


class _NumberPattern:
    """Applies a section of a number format that shows a number, or a text in its place."""

    def __init__(self, section: FormatSection) -> None:
        tokens = section.tokens
        self._is_mask = not section.has(
            TokenKind.DIGIT, TokenKind.FRACTION, TokenKind.GENERAL, TokenKind.TEXT
        )
        self._replacement = _join_tokens(tokens).strip()
        places = [index for index, token in enumerate(tokens) if token.kind in _NUMERIC] or [0]
        start, end = places[0], places[-1] + 1
        while end < len(tokens) and tokens[end].kind is TokenKind.COMMA:
            end += 1
        body = tokens[start:end]
        self._prefix, self._suffix = _join_tokens(tokens[:start]), _join_tokens(tokens[end:])
        self._sign, self._mark = _sign_and_mark([*tokens[:start], *tokens[end:]])
        self._mark_of_negative = _MINUS.sub(r"\1", self._mark).strip()
        self.has_own_minus = self._mark_of_negative != self._mark
        self._is_unrounded = section.has(TokenKind.GENERAL, TokenKind.TEXT, TokenKind.FRACTION)
        self._is_scientific = section.has(TokenKind.EXPONENT)

        layout = "".join(
            t.text for t in body if t.kind in (TokenKind.DIGIT, TokenKind.POINT, TokenKind.COMMA)
        )
        whole, _, decimals = layout.partition(".")
        commas = sum(len(part) - len(part.rstrip(",")) for part in (whole, decimals))
        self._power = 3 * commas
        self._shift = 2 * sum(token.kind is TokenKind.PERCENT for token in tokens) - self._power
        decimals = re.sub("[.,]", "", decimals)
        self._quantum = Decimal(1).scaleb(-len(decimals))
        self._most_decimals, self._least_decimals = len(decimals), decimals.rfind("0") + 1
        self._least_digits = len(whole.replace(",", "").lstrip("#?"))
        self._inserts = _inserts(body)
        self._grouping = "," if "," in whole.rstrip(",") else ""
        if self._inserts and all(place % 3 == 0 for place in self._inserts):
            self._grouping, self._inserts = self._inserts[min(self._inserts)], {}
        self._padding = 0 if self._grouping or self._sign else self._least_digits

    def cell(self, value: float, writes_minus: bool) -> str | Cell:
        if self._is_mask:
            return self._instead_of(value, self._replacement)
        text = number_text(value)
        if self._shift:
            text = f"{Decimal(text).scaleb(self._shift).normalize():f}"
        rounded, digits = self._rounded(text)
        mark = self._mark_of_negative if value < 0 and not writes_minus else self._mark
        has_minus = writes_minus and rounded.startswith("-")
        shown = f"{'-' if has_minus else ''}{self._prefix}{digits}{self._suffix}".strip()
        if self._inserts:
            return shown  # A format such as 00\.00 spells a code.
        if mark and not digits and not value:
            return self._instead_of(value, shown)
        if self._padding > 1 and value >= 0:
            text, rounded = self._padded(text), self._padded(rounded)
        return Cell(
            text,
            _NUMBER,
            "" if shown == text else shown,
            "" if rounded == text else rounded,
            self._sign,
            mark,
            self._power,
        )

    def _instead_of(self, value: float, replacement: str) -> str | Cell:
        # Accounting formats write a true zero as a dash, after any currency sign.
        if value == 0 and re.fullmatch(rf"\W*[{_DASHES}]\W*", replacement):
            return Cell("0", _NUMBER, replacement, sign=self._sign)
        return replacement

    def _rounded(self, text: str) -> tuple[str, str]:
        """Returns the rounded number, and its digits as they are displayed without a minus."""
        if self._is_unrounded:
            return text, text.lstrip("-")
        if self._is_scientific:
            digits = f"{float(text):.{self._most_decimals}E}"
            return number_text(float(digits)), digits.lstrip("-")
        number = _ROUNDING.quantize(Decimal(text), self._quantum)
        whole, _, decimals = f"{number.copy_abs():f}".partition(".")
        decimals = decimals.rstrip("0").ljust(self._least_decimals, "0")
        fraction = f".{decimals}" if decimals else ""
        rounded = f"{'-' if number < 0 else ''}{whole}{fraction}"
        if self._grouping and len(whole) > 3:
            return rounded, f"{int(whole):,}".replace(",", self._grouping) + fraction
        whole = whole.lstrip("0").zfill(self._least_digits)
        for place, insert in sorted(self._inserts.items(), reverse=True):
            whole = whole[:-place] + insert + whole[-place:]
        return rounded, whole + fraction

    def _padded(self, text: str) -> str:
        whole, point, decimals = text.partition(".")
        return whole.zfill(self._padding) + point + decimals


def _inserts(body: Sequence[FormatToken]) -> dict[int, str]:
    """Returns the literals among the whole digits, by the number of digits to their right."""
    kinds = [token.kind for token in body]
    whole = body[: kinds.index(TokenKind.POINT)] if TokenKind.POINT in kinds else body
    inserts: dict[int, str] = {}
    place = 0
    for token in reversed(whole):
        if token.kind is TokenKind.DIGIT:
            place += 1
        elif token.kind is TokenKind.LITERAL and place:
            inserts[place] = token.text + inserts.get(place, "")
    return inserts


def _sign_and_mark(tokens: Sequence[FormatToken]) -> tuple[str, str]:
    """Divides what stands around a number into its percent or currency sign, and the rest."""
    sign = "".join(token.text for token in tokens if token.kind is TokenKind.CURRENCY)
    rest = _join_tokens([token for token in tokens if token.kind is not TokenKind.CURRENCY])
    for symbol in rest:
        if not sign and (symbol in "%％‰" or unicodedata.category(symbol) == "Sc"):
            # Letters can belong to a dollar sign, as in R$ and US$.
            sign = match[0] if (match := re.search(r"[A-Z]{1,3}\$", rest)) else symbol
            rest = rest.replace(sign, "")
    return sign.strip(), " ".join(rest.split()).removeprefix("+").strip()

"""Reads PC-Axis, the .px files of PxWeb and of the offices that publish with it."""

import html
import math
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, product
from pathlib import Path

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr, trn
from manifest_server.common.words import quoted
from manifest_studio.ingest.containers.encoding import ascii_of
from manifest_studio.ingest.containers.sheet import Cell, CellType
from manifest_studio.ingest.formats.base import FileFormat
from manifest_studio.ingest.formats.cube import (
    Cube,
    CubeCell,
    Dimension,
    Position,
    check_size,
    cube_as_sheet,
    make_unique,
    parse_figure,
)
from manifest_studio.ingest.formats.cube_periods import time_codes_between
from manifest_studio.ingest.formats.declaration import DeclaredSheet
from manifest_studio.ingest.formats.pcaxis_syntax import PxFile

_FIRST_STATEMENT = re.compile(r"\s*[A-Z][A-Z0-9-]+(\[[\w-]+\])?\s*=")
_TELLING_KEYWORD = re.compile(
    r'(^|;)\s*(CHARSET|AXIS-VERSION|MATRIX|SUBJECT-AREA|SUBJECT-CODE|STUB|HEADING)\s*=\s*["0-9]'
)
_FIELDS = {
    "UNITS": "measurement_unit",
    "BASEPERIOD": "base_period",
    "LAST-UPDATED": "RELEASE",
    "SOURCE": "sources",
}
_NIL = "-"
_ZERO = Cell("0", CellType.NUMBER)
_SYMBOL_KEYWORDS = {_NIL: "DATASYMBOLNIL"} | {"." * n: f"DATASYMBOL{n}" for n in range(1, 8)}
_LONGEST_SYMBOL = 7
_ROWS_LEFT_OUT = (
    "The published file leaves out some combinations. By the rules of PC-Axis they are zero, "
    "though some publishers leave out missing figures in the same way."
)


def recognises(start: bytes) -> bool:
    text = ascii_of(start)
    return bool(_FIRST_STATEMENT.match(text) and _TELLING_KEYWORD.search(text))


def read(file: Path, name: str, encoding: str = "") -> list[DeclaredSheet]:
    source = PxFile(file, name, encoding)
    return [cube_as_sheet(_PxTable(source).cube(), name, encoding=source.encoding)]


class _Keywords:
    """Looks up a file's statements in one language."""

    def __init__(self, source: PxFile, *languages: str) -> None:
        self._source, self._languages = source, languages
        self.stub = self.values("STUB")
        self.variables = [*self.stub, *self.values("HEADING")]

    def statements(self, *keywords: str) -> Iterator[tuple[list[str], list[str]]]:
        for keyword, language in product(keywords, self._languages):
            yield from self._source.statements.get((keyword, language), ())

    def values(self, keyword: str, *keys: str) -> list[str]:
        wanted = list(keys)
        return next(
            (values for own_keys, values in self.statements(keyword) if own_keys == wanted), []
        )

    def text(self, keyword: str, *keys: str) -> str:
        return _plain(", ".join(self.values(keyword, *keys)))

    def subject(self) -> str:
        return self.text("CONTENTS") or self.text("DESCRIPTION") or self.text("TITLE")

    def notes(self) -> list[str]:
        """Returns the lines of the notes on the table and on its variables."""
        return [
            f"{keys[0]}: {line}" if keys and not number else line
            for keys, values in self.statements("NOTEX", "NOTE")
            for number, line in enumerate(_lines(values))
        ]


class _PxTable:
    """Interprets a file's statements and data as a cube."""

    def __init__(self, source: PxFile) -> None:
        self._source, self._name = source, source.name
        language = _Keywords(source, "").text("LANGUAGE").lower()
        self._keywords = keywords = _Keywords(source, *dict.fromkeys(("", language)))
        self._variables = keywords.variables
        if not self._variables:
            raise InputError(
                tr("{name} has neither STUB nor HEADING to name its variables.", name=self._name)
            )
        if len(set(self._variables)) < len(self._variables):
            raise InputError(tr("{name} has two variables of the same name.", name=self._name))
        check_size(self._name, len(self._variables), 0)
        self._by_language = {language: keywords}
        for translation in map(str.lower, keywords.values("LANGUAGES")):
            self._by_language.setdefault(translation, _Keywords(source, translation))
        self._dimensions = list(map(self._dimension, range(len(self._variables))))
        self._sizes = [len(dimension.codes) for dimension in self._dimensions]
        self._has_keys = any(keywords.statements("KEYS"))
        self._symbols = {
            stored: shown if 0 < len(shown := keywords.text(keyword)) <= _LONGEST_SYMBOL else stored
            for stored, keyword in _SYMBOL_KEYWORDS.items()
        }

    def cube(self) -> Cube:
        keywords = self._keywords
        if keywords.text("CONFIDENTIAL") not in ("", "0", "NO"):
            raise InputError(
                tr(
                    "{name} has the keyword CONFIDENTIAL, so its figures may need protection. "
                    "Save the table as it is published, without that keyword.",
                    name=self._name,
                )
            )
        contents = keywords.text("CONTVARIABLE")
        cube = Cube(
            "PC-Axis",
            keywords.text("MATRIX") or keywords.text("TABLEID"),
            keywords.text("TITLE") or keywords.text("DESCRIPTION") or keywords.subject(),
            {language: words.subject() for language, words in self._by_language.items()},
            self._dimensions,
            self._keyed_observations if self._has_keys else self._observations,
            self._size(),
            contents=self._variables.index(contents) if contents in self._variables else None,
            time=next(iter(self._axes_with("TIMEVAL", "T", "TIME")), None),
            places=self._axes_with("MAP", "G", "GEOGRAPHICAL"),
            footnotes=keywords.notes(),
        )
        if cube.size < math.prod(self._sizes):
            cube.footnotes.append(_ROWS_LEFT_OUT)
        self._add_fields(cube)
        self._add_notes(cube)
        self._add_marks(cube)
        self._add_symbol_labels(cube)
        return cube

    def _dimension(self, axis: int) -> Dimension:
        keywords, variable = self._keywords, self._variables[axis]
        scale, time_codes = _time_list(keywords.values("TIMEVAL", variable))
        values = keywords.values("VALUES", variable) or time_codes
        if not values:
            raise InputError(
                tr(
                    "{name} has no VALUES for the variable {variable}.",
                    name=self._name,
                    variable=quoted(variable),
                )
            )
        codes = keywords.values("CODES", variable) or values
        if len(codes) != len(values):
            raise InputError(
                tr(
                    "{name} has {values} and {codes} for the variable {variable}.",
                    name=self._name,
                    values=trn("{count:,} value", "{count:,} values", len(values)),
                    codes=trn("{count:,} code", "{count:,} codes", len(codes)),
                    variable=quoted(variable),
                )
            )
        labels = {}
        for language, words in self._by_language.items():
            if words is keywords:
                labels[language] = values
            elif len(words.variables) == len(self._variables):
                translated = words.values("VALUES", words.variables[axis])
                labels |= {language: translated} if len(translated) == len(values) else {}
        # YES in place of a value means that the total is the sum, which the file does not hold.
        total = "".join(keywords.values("ELIMINATION", variable))
        holders = (texts for texts in (values, codes) if total and total in texts)
        return Dimension(
            keywords.text("VARIABLECODE", variable) or variable,
            variable,
            make_unique(
                (code or value for code, value in zip(codes, values, strict=True)), "{} ({})"
            ),
            labels,
            next((texts.index(total) for texts in holders if total not in ("YES", "NO")), None),
            scale,
            time_codes,
        )

    def _axes_with(self, keyword: str, *types: str) -> list[int]:
        return [
            axis
            for axis, variable in enumerate(self._variables)
            if self._keywords.values(keyword, variable)
            or self._keywords.text("VARIABLE-TYPE", variable).upper() in types
        ]

    @cached_property
    def _categories(self) -> list[dict[str, int]]:
        """Returns each category's index by its value or else its code, since writers use both."""
        return [
            _indexes(dimension.codes) | _indexes(dimension.default_labels)
            for dimension in self._dimensions
        ]

    def _add_fields(self, cube: Cube) -> None:
        contents = {} if cube.contents is None else self._categories[cube.contents]
        for keyword, name in _FIELDS.items():
            for keys, values in self._keywords.statements(keyword):
                text = "; ".join(_lines(values))
                if name == "RELEASE":
                    text = _iso_day(text)
                if not keys:
                    cube.fields[name] = text
                elif keys[-1] in contents:
                    cube.content_fields[contents[keys[-1]]][name] = text

    def _add_notes(self, cube: Cube) -> None:
        for keys, values in self._keywords.statements("VALUENOTEX", "VALUENOTE"):
            text = " ".join(_lines(values))
            if category := self._category(keys):
                cube.add_category_note(*category, text)
            else:
                cube.footnotes.append(f"{', '.join(keys)}: {text}")
        for keys, values in self._keywords.statements("CELLNOTEX", "CELLNOTE"):
            text = " ".join(_lines(values))
            if (cells := self._cells(keys)) is not None:
                cube.cell_notes.add(cells, text)
            else:
                cube.footnotes.append(f"{', '.join(keys)}: {text}")

    def _add_marks(self, cube: Cube) -> None:
        keywords = self._keywords
        for keys, values in keywords.statements("DATANOTE"):
            if category := self._category(keys):
                cube.cell_marks.add(dict([category]), "".join(values))
        for keys, values in keywords.statements("DATANOTECELL"):
            if (cells := self._cells(keys, by_code=True)) is not None:
                cube.cell_marks.add(cells, "".join(values))
        names = keywords.values("ATTRIBUTE-TEXT") or keywords.values("ATTRIBUTE-ID")
        for keys, values in keywords.statements("ATTRIBUTES"):
            if (cells := self._cells(keys, by_code=True)) is not None:
                pairs = zip(names, values, strict=False)
                cube.cell_notes.add(cells, " ".join(f"{n}: {text}." for n, text in pairs if text))

    def _category(self, keys: Sequence[str]) -> tuple[int, int] | None:
        if len(keys) != 2 or keys[0] not in self._variables:
            return None
        axis = self._variables.index(keys[0])
        index = self._categories[axis].get(keys[1])
        return None if index is None else (axis, index)

    @cached_property
    def _codes(self) -> list[dict[str, int]]:
        """Returns each category's index by its code or else its value."""
        return [
            _indexes(dimension.default_labels) | _indexes(dimension.codes)
            for dimension in self._dimensions
        ]

    def _cells(self, keys: Sequence[str], by_code: bool = False) -> dict[int, int] | None:
        """Reads a key for each variable, where an asterisk stands for all its values."""
        if len(keys) != len(self._variables):
            return None
        known = self._codes if by_code else self._categories
        named = {axis: key for axis, key in enumerate(keys) if key != "*"}
        if any(key not in known[axis] for axis, key in named.items()):
            return None
        return {axis: known[axis][key] for axis, key in named.items()}

    def _add_symbol_labels(self, cube: Cube) -> None:
        """Takes a symbol's meaning from its keyword, or from a line of a note that explains it."""
        for language, words in self._by_language.items():
            notes = "\n".join(words.notes())
            for stored, symbol in self._symbols.items():
                meaning = words.text(_SYMBOL_KEYWORDS[stored])
                if len(meaning) <= _LONGEST_SYMBOL:
                    # A dash without an equals sign starts an item of a list.
                    between = " *= *" if symbol == _NIL else "(?: *= *| +)"
                    match = re.search(rf"(?m)^{re.escape(symbol)}{between}(\w.*)", notes)
                    meaning = match[1] if match else ""
                if meaning := meaning.removeprefix(symbol).lstrip(" ="):
                    cube.status_labels.setdefault(symbol, {}).setdefault(language, meaning)

    def _size(self) -> int:
        size = math.prod(self._sizes)
        if not self._has_keys:
            check_size(self._name, 0, size)
            return size
        if not self._source.is_terminated():
            raise InputError(
                tr("{name} is cut short: its DATA does not end in a semicolon.", name=self._name)
            )
        keys = len(self._keywords.stub)
        width = math.prod(self._sizes[keys:])
        size = sum(1 for _ in self._source.data()) // (keys + width) * width
        check_size(self._name, 0, max(size, width))
        return size

    def _observations(self) -> Iterator[CubeCell]:
        data, count = self._source.data(), 0
        for position, item in zip(product(*map(range, self._sizes)), data, strict=False):
            count += 1
            value = parse_figure(item)
            yield (position, value, "") if value else self._symbol(position, item)
        count += sum(1 for _ in data)
        if count != math.prod(self._sizes):
            raise InputError(
                trn(
                    "{name} has {count:,} figure after DATA, and its variables call for {size:,}.",
                    "{name} has {count:,} figures after DATA, and its variables call for {size:,}.",
                    count,
                    name=self._name,
                    size=math.prod(self._sizes),
                )
            )

    def _keyed_observations(self) -> Iterator[CubeCell]:
        keywords, data = self._keywords, self._source.data()
        known = [
            (self._codes if keywords.text("KEYS", name) == "CODES" else self._categories)[axis]
            for axis, name in enumerate(keywords.stub)
        ]
        ranges = list(map(range, self._sizes[len(known) :]))
        length = len(known) + math.prod(map(len, ranges))
        while row := list(islice(data, length)):
            keys = [item.strip('"').strip() for item in row[: len(known)]]
            if len(row) < length or not all(map(dict.__contains__, known, keys)):
                raise InputError(
                    tr(
                        "{name} has a row of DATA that starts {keys}, whose keys or number of "
                        "figures do not fit its variables.",
                        name=self._name,
                        keys=quoted(", ".join(keys)),
                    )
                )
            stub = tuple(indexes[key] for indexes, key in zip(known, keys, strict=True))
            for heading, item in zip(product(*ranges), row[len(known) :], strict=True):
                value = parse_figure(item)
                yield (stub + heading, value, "") if value else self._symbol(stub + heading, item)

    def _symbol(self, position: Position, item: str) -> CubeCell:
        text = item.strip('"').strip()
        if value := parse_figure(text):
            return position, value, ""
        if text in self._symbols:
            return position, _ZERO if text == _NIL else "", self._symbols[text]
        if not item.startswith('"') or re.search("[0-9]", text):
            raise InputError(
                tr("{name} has {text} among its figures.", name=self._name, text=quoted(text))
            )
        return position, "", text


def _indexes(texts: Sequence[str]) -> dict[str, int]:
    return {text: index for index, text in enumerate(texts)}


def _time_list(items: list[str]) -> tuple[str, list[str]]:
    """Reads `TLIST(Q1),"20241","20242"`, or the same as a range, `TLIST(Q1,"20241"-"20242")`."""
    if not items or not (match := re.match(r"TLIST\(([AHQMWD])", items[0].upper())):
        return "", []
    if len(items) == 2 and (span := re.fullmatch(r"([0-9]{4,})-([0-9]{4,})\)?", items[1])):
        return match[1], time_codes_between(span[1], span[2], match[1])
    return match[1], items[1:]


def _iso_day(text: str) -> str:
    match = re.match(r"([12][0-9]{3})-?([01][0-9])-?([0-3][0-9])", text)
    return "-".join(match.groups()) if match else ""


def _plain(text: str) -> str:
    """Drops the HTML that PxWeb allows in a text."""
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    return " ".join(re.sub(r"</?[a-zA-Z][^<>]*>", "", text).split())


def _lines(values: list[str]) -> list[str]:
    """Splits a note at each #, which is its line break unless it is part of an address."""
    text = _plain(re.sub(r"(?i)<br ?/?>|</p>", "#", "#".join(values)))
    lines = re.findall(r"(?:https?://[^\s#]+#[a-z][\w-]*|[^#])+", text)
    return [line.strip() for line in lines if line.strip()]


FORMAT = FileFormat(recognises, read, suffixes=(".px",))

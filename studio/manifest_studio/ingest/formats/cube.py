"""Lays out a cube of figures, as PC-Axis and JSON-stat describe one, as a long table."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache, partial
from itertools import count
from operator import itemgetter
from pathlib import PurePosixPath

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.words import fold
from manifest_studio.ingest.containers.sheet import Cell, CellType, NumberedRow, Sheet
from manifest_studio.ingest.formats.cube_periods import are_periods, periods_of
from manifest_studio.ingest.formats.declaration import Declaration, DeclaredSheet
from manifest_studio.ingest.metadata import SeriesMetadata, SeriesRecord
from manifest_studio.ingest.roles import AssignedRole, LevelRole
from manifest_studio.ingest.stored_names import shown_as

MOST_CELLS = 20_000_000
"""Limits the cells that a file lists. A sparse cube may span more."""
MOST_DIMENSIONS = 50

Translations = dict[str, str]
"""Holds a text by its language, the default first. An unknown language is the empty string."""
Position = tuple[int, ...]
"""Holds the index of a cell's category in each dimension."""
CubeCell = tuple[Position, str | Cell, str]
"""Holds a cell's position, its figure and its status."""

_OWN_ROLES = {
    "SERIES": AssignedRole(LevelRole.SERIES),
    "TIME_PERIOD": AssignedRole(LevelRole.PERIOD),
    "OBS_VALUE": AssignedRole(LevelRole.VALUE),
    "OBS_STATUS": AssignedRole(LevelRole.STATUS),
    "attribute:NOTE": AssignedRole(LevelRole.NOTE),
}
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_WITHOUT_ASCII_BASE = str.maketrans({"ø": "o", "ð": "d", "đ": "d", "þ": "th", "ł": "l", "ı": "i"})
_LONGEST_SLUG = 60


@dataclass
class Dimension:
    """Describes one axis of a cube, with its categories."""

    id: str
    title: str
    codes: list[str]
    labels: dict[str, list[str]]
    """Holds the codes' labels in each language, the default language first."""
    total: int | None = None
    """Holds the index of the category that stands for all the others."""
    time_scale: str = ""
    """Holds A, H, Q, M, W or D, where the file says how long its periods are."""
    time_codes: Sequence[str] = ()
    """Holds the periods in PC-Axis's own notation, such as 20241."""

    @property
    def default_labels(self) -> list[str]:
        return next(iter(self.labels.values()))


class CellTexts:
    """Holds notes or marks, each of which applies to the cells that have certain categories."""

    def __init__(self) -> None:
        self._texts: dict[Position, dict[object, list[str]]] = defaultdict(dict)

    def __bool__(self) -> bool:
        return bool(self._texts)

    def add(self, categories: dict[int, int], text: str) -> None:
        """Adds a text for the cells that have these categories, given as indexes by dimension."""
        if text:
            axes = tuple(sorted(categories))
            key = itemgetter(*axes)(categories) if axes else None
            self._texts[axes].setdefault(key, []).append(text)

    def of(self, position: Position) -> list[str]:
        matching: list[str] = []
        for axes, texts in self._texts.items():
            matching += texts.get(itemgetter(*axes)(position) if axes else None, ())
        return matching


@dataclass
class Cube:
    """A cube has a cell for each combination of its dimensions' categories."""

    format: str
    code: str
    """Holds the publisher's own identifier of the table, if it has one."""
    title: str
    subject: Translations
    """Says what is counted, without the list of dimensions that a title ends in."""
    dimensions: list[Dimension]
    observations: Callable[[], Iterator[CubeCell]]
    size: int
    """Counts the observations."""
    contents: int | None = None
    """Holds the index of the dimension whose categories are the series."""
    time: int | None = None
    places: Sequence[int] = ()
    """Holds the indexes of the geographic dimensions, of which the first is the area."""
    fields: SeriesRecord = field(default_factory=dict)
    """Holds the fields that all the series share, by their columns in series.csv."""
    content_fields: dict[int, SeriesRecord] = field(default_factory=lambda: defaultdict(dict))
    footnotes: list[str] = field(default_factory=list)
    content_footnotes: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    cell_notes: CellTexts = field(default_factory=CellTexts)
    cell_marks: CellTexts = field(default_factory=CellTexts)
    status_labels: dict[str, Translations] = field(default_factory=dict)

    def add_category_note(self, axis: int, category: int, text: str) -> None:
        if axis == self.contents:
            self.content_footnotes[category].append(text)
        else:
            self.cell_notes.add({axis: category}, text)


def check_size(name: str, dimensions: int, cells: int) -> None:
    if dimensions > MOST_DIMENSIONS or cells > MOST_CELLS:
        raise InputError(
            tr(
                "{name} has more than {dimensions} dimensions or more than {most} million cells. "
                "Split it.",
                name=name,
                dimensions=MOST_DIMENSIONS,
                most=MOST_CELLS // 10**6,
            )
        )


@lru_cache(maxsize=1 << 16)
def parse_figure(text: str) -> Cell | None:
    """Returns a number with its published digits, or None for any other text."""
    if not (match := _NUMBER.fullmatch(text)):
        return None
    is_plain = not match[2] and text[0] != "+" and "." not in (match[1][0], text[-1])
    return Cell(text if is_plain else f"{Decimal(text):f}", CellType.NUMBER)


def slug(text: str) -> str:
    """Makes an identifier of a label, without the span of years that each release extends."""
    text = re.sub(r"\b[12][0-9]{3}\w{0,3} ?[-–] ?[12][0-9]{3}\w{0,3}", " ", text).strip() or text
    whole = "_".join(re.findall(r"[^\W_]+", fold(text).upper()))
    if len(whole) <= _LONGEST_SLUG:
        return whole
    # Two long labels may differ only in the part that is cut.
    checksum = f"{zlib.crc32(whole.encode()):08X}"
    return f"{whole[: _LONGEST_SLUG - len(checksum)].rsplit('_', 1)[0]}_{checksum}"


def make_unique(texts: Iterable[str], pattern: str, taken: Iterable[str] = ()) -> list[str]:
    """Numbers each text that has come before, by a pattern such as "{} ({})"."""
    seen, unique = set(taken), []
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for text in texts:
        candidate = text
        while candidate in seen:
            candidate = pattern.format(text, next(numbers[text]))
        seen.add(candidate)
        unique.append(candidate)
    return unique


def cube_as_sheet(cube: Cube, name: str, tab: str = "", encoding: str = "") -> DeclaredSheet:
    """Returns the cube as a sheet. A file that holds several cubes tells them apart by `tab`."""
    table = _LongTable(cube, PurePosixPath(name).stem)
    words = tr("{name}, dataset {tab}", name=name, tab=tab)
    sheet = Sheet(
        shown_as(f"{name}, dataset {tab}", words) if tab else name,
        PurePosixPath(name).stem,
        table.lines,
        cube.size + 1,
        tab,
        encoding=encoding,
    )
    return sheet, Declaration(
        cube.format,
        table.roles(),
        title=cube.title,
        metadata=table.metadata(),
        header_row=1,
        series_column="SERIES",
    )


class _LongTable:
    """Presents a cube with a row for each cell, and columns for the codes and their labels."""

    def __init__(self, cube: Cube, stem: str) -> None:
        self._cube = cube
        self._time = cube.time if cube.time is not None else _unnamed_time(cube)
        axes = [
            axis for axis in range(len(cube.dimensions)) if axis not in (cube.contents, self._time)
        ]
        identifiers = (_identifier(cube.dimensions[axis], axis) for axis in axes)
        code_titles = make_unique(identifiers, "{}_{}", _OWN_ROLES)
        titles = (cube.dimensions[axis].title for axis in axes)
        taken = {*_OWN_ROLES, *code_titles}
        titles = (f"{title} label" if title in taken else title for title in titles)
        label_titles = make_unique(titles, "{} ({})", taken)
        self._titles = dict(zip(axes, zip(code_titles, label_titles, strict=True), strict=True))
        self._series = _series_identifiers(cube, stem)
        self._periods: list[str] = []
        if self._time is not None:
            time = cube.dimensions[self._time]
            self._periods = periods_of(
                time.codes, time.default_labels, time.time_scale, time.time_codes
            )
            for index, label in enumerate(time.default_labels):
                # An asterisk marks a provisional period, and its code does not have it.
                if label.endswith("*") and label != self._periods[index]:
                    cube.cell_marks.add({self._time: index}, "*")

    def _header(self) -> list[str]:
        return [
            "SERIES",
            *(title for pair in self._titles.values() for title in pair),
            *(["TIME_PERIOD"] if self._time is not None else []),
            "OBS_VALUE",
            "OBS_STATUS",
            *(["attribute:NOTE"] if self._cube.cell_notes else []),
        ]

    def roles(self) -> dict[str, AssignedRole]:
        roles = {title: _OWN_ROLES[title] for title in self._header() if title in _OWN_ROLES}
        roles |= {
            labels: AssignedRole(LevelRole.LABEL, codes) for codes, labels in self._titles.values()
        }
        places = [self._titles[axis][0] for axis in self._cube.places if axis in self._titles]
        roles |= {title: AssignedRole(LevelRole.BREAKDOWN, title) for title in places[1:]}
        return roles | dict.fromkeys(places[:1], AssignedRole(LevelRole.AREA))

    def lines(self) -> Iterator[NumberedRow]:
        cube = self._cube
        columns: list[tuple[int, Sequence[tuple[str, ...]]]] = [
            (axis, list(zip(dimension.codes, dimension.default_labels, strict=True)))
            for axis, dimension in enumerate(cube.dimensions)
            if axis in self._titles
        ]
        if self._time is not None:
            columns.append((self._time, [(period,) for period in self._periods]))
        series, contents = self._series, cube.contents
        has_marks, has_notes = bool(cube.cell_marks), bool(cube.cell_notes)
        yield 1, self._header()
        for number, (position, value, status) in enumerate(cube.observations(), 2):
            row: list[str | Cell] = [series[0 if contents is None else position[contents]]]
            for axis, categories in columns:
                row += categories[position[axis]]
            if has_marks:
                status = " ".join(dict.fromkeys([status, *cube.cell_marks.of(position)])).strip()
            row += value, status
            if has_notes:
                row.append(" ".join(dict.fromkeys(cube.cell_notes.of(position))))
            yield number, row

    def metadata(self) -> SeriesMetadata:
        cube, metadata = self._cube, SeriesMetadata()
        totals = {}
        for axis, (title, _) in self._titles.items():
            dimension = cube.dimensions[axis]
            for language, labels in dimension.labels.items():
                for code, label in zip(dimension.codes, labels, strict=True):
                    metadata.labels[title, code][_in_language("label", language)] = label
            if dimension.total is not None:
                totals[f"total:{title}"] = dimension.codes[dimension.total]
        for symbol, meanings in cube.status_labels.items():
            for language, meaning in meanings.items():
                metadata.labels["OBS_STATUS", symbol][_in_language("label", language)] = meaning
        for index, idno in enumerate(self._series):
            describe = partial(metadata.describe, idno)
            for rank, language in enumerate(cube.subject):
                describe(f"name@{language}" if rank else "name", self._name(index, language))
            for fields in (cube.content_fields[index], cube.fields, totals):
                for name, text in fields.items():
                    describe(name, text)
            notes = dict.fromkeys([*cube.content_footnotes[index], *cube.footnotes])
            describe("footnotes", "\n".join(filter(None, notes)))
        return metadata

    def _name(self, index: int, language: str) -> str:
        subject = self._cube.subject[language]
        if self._cube.contents is None:
            return subject
        labels = self._cube.dimensions[self._cube.contents].labels.get(language)
        if not labels:
            return ""
        if fold(subject) in fold(labels[index]):
            return labels[index]
        if len(labels) == 1 and fold(labels[0]) in fold(subject):
            return subject
        return f"{subject.rstrip('.,: ')}, {labels[index]}"


def _in_language(name: str, language: str) -> str:
    return f"{name}@{language}" if language else name


def _unnamed_time(cube: Cube) -> int | None:
    """Finds the one dimension that holds only periods, in a file that names none as its time."""
    axes = [
        axis
        for axis, dimension in enumerate(cube.dimensions)
        if axis != cube.contents and are_periods(dimension.default_labels)
    ]
    return axes[0] if len(axes) == 1 else None


def _identifier(dimension: Dimension, axis: int) -> str:
    # An id such as C02199V02655 says less than the title does.
    is_opaque = re.search("[0-9]{4}", dimension.id)
    for text in (dimension.title, dimension.id) if is_opaque else (dimension.id, dimension.title):
        identifier = slug(fold(text).translate(_WITHOUT_ASCII_BASE))
        if identifier.isascii() and identifier[:1].isalpha():
            return identifier
    return f"DIMENSION_{axis + 1}"


def _series_identifiers(cube: Cube, stem: str) -> list[str]:
    table = _as_identifier(cube.code) or slug(cube.title) or slug(stem) or "TABLE"
    codes = [] if cube.contents is None else cube.dimensions[cube.contents].codes
    if len(codes) < 2:
        return [table]
    parts = (_as_identifier(code) or str(number) for number, code in enumerate(codes, 1))
    return make_unique((f"{table}.{part}" for part in parts), "{}_{}")


def _as_identifier(code: str) -> str:
    return code if re.fullmatch(r"[\w.-]+", code) else slug(code)

"""Reads JSON-stat: the bundles of version 1, and the datasets and collections of version 2."""

import json
import math
import re
import sys
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr, trn
from manifest_server.common.values import JsonObject, as_list, as_object
from manifest_server.common.words import quoted
from manifest_studio.ingest.containers.encoding import ascii_of, choose_encoding, codec_without_bom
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
    slug,
)
from manifest_studio.ingest.formats.declaration import DeclaredSheet
from manifest_studio.ingest.metadata import SeriesRecord

MOST_BYTES = 50_000_000
"""A JSON file is read into memory whole."""

_TELLING_MEMBER = re.compile(
    r'"class"\s*:\s*"(dataset|collection|bundle)"'
    r'|"category"\s*:\s*\{\s*"(index|label)"\s*:\s*[\[{]'
    r'|"size"\s*:\s*\[[0-9,\s]+\].*"dimension"\s*:\s*\{'
    # The figures can come first and fill the start of the file.
    r'|"value"\s*:\s*(\[\s*((null|-?[0-9][0-9.eE+-]*)\s*,\s*){20}|\{\s*"[0-9]+"\s*:)'
    r'|"status"\s*:\s*\{\s*"[0-9]+"\s*:\s*"',
    re.DOTALL,
)
_OTHER_JSON = re.compile(r'"(openapi|swagger|\$schema|inputSchema)"\s*:')
_NUMBERED_TITLE = re.compile(r"([0-9]{4,}): (.+)")
"""PxWeb can start a label with the number of the table."""


def recognises(start: bytes) -> bool:
    text = ascii_of(start).lstrip()
    return text[:1] == "{" and bool(_TELLING_MEMBER.search(text)) and not _OTHER_JSON.search(text)


def read(file: Path, name: str, encoding: str = "") -> list[DeclaredSheet]:
    if file.stat().st_size > MOST_BYTES:
        raise InputError(
            tr("{name} is larger than {most} MB. Split it.", name=name, most=MOST_BYTES // 10**6)
        )
    data = file.read_bytes()
    encoding = choose_encoding(data, name, encoding)
    try:
        # A decimal stays the text that it was written as, which keeps its published digits.
        document = json.loads(
            data.decode(codec_without_bom(encoding)),
            parse_float=sys.intern,
            parse_constant=_no_value,
        )
        datasets = list(_datasets(as_object(document), name))
    except (ValueError, RecursionError) as error:
        cause = tr("it is nested too deeply") if isinstance(error, RecursionError) else str(error)
        raise InputError(
            tr("{name} is not valid JSON ({cause}).", name=name, cause=cause)
        ) from None
    if not datasets:
        raise InputError(tr("{name} holds no JSON-stat dataset.", name=name))
    cubes = [_Dataset(dataset, name).cube(key) for key, dataset in datasets]
    if len(cubes) == 1:
        return [cube_as_sheet(cubes[0], name, encoding=encoding)]
    codes = make_unique((cube.code or slug(cube.title) or "DATASET" for cube in cubes), "{}_{}")
    for cube, code in zip(cubes, codes, strict=True):
        cube.code = code
    return [cube_as_sheet(cube, name, cube.code, encoding) for cube in cubes]


def _no_value(constant: str) -> None:
    """Reads NaN, which some writers put for a missing figure."""


def _datasets(node: JsonObject, name: str) -> Iterator[tuple[str, JsonObject]]:
    """Returns each dataset, with its key if it is in a bundle."""
    if node.get("class") == "collection":
        for item in map(as_object, as_list(as_object(node.get("link")).get("item"))):
            if item.get("class") == "dataset" and "value" not in item:
                link = _text(item.get("label") or item.get("href"))
                raise InputError(
                    tr(
                        "{name} only links to the dataset {link}. Download and load that.",
                        name=name,
                        link=quoted(link),
                    )
                )
            yield from _datasets(item, name)
    elif "dimension" in node:
        yield "", node
    else:
        for key, member in node.items():
            if "dimension" in as_object(member):
                yield "" if key == "dataset" else key, member


class _Dataset:
    def __init__(self, dataset: JsonObject, name: str) -> None:
        self._dataset, self._name = dataset, name
        members = as_object(dataset["dimension"])
        # Version 1 keeps these three among the dimensions.
        layout = dataset if isinstance(dataset.get("id"), list) else members
        self._ids = list(map(_text, as_list(layout.get("id"))))
        self._roles = as_object(layout.get("role"))
        self._members = [as_object(members.get(key)) for key in self._ids]
        if not self._ids or len(set(self._ids)) < len(self._ids):
            raise self._fault(tr('its "id" does not list each dimension once'))
        check_size(name, len(self._ids), 0)
        self._extension = as_object(dataset.get("extension"))
        self._px = as_object(self._extension.get("px"))
        self._language = _language(self._extension)
        self._dimensions = list(map(self._dimension, self._ids, self._members))
        self._sizes = [len(dimension.codes) for dimension in self._dimensions]
        if list(map(_text, as_list(layout.get("size")))) not in ([], list(map(str, self._sizes))):
            raise self._fault(tr('its "size" differs from the number of categories in a dimension'))

    def _fault(self, cause: str) -> InputError:
        return InputError(
            tr("{name} is not valid JSON-stat: {cause}.", name=self._name, cause=cause)
        )

    def cube(self, key: str) -> Cube:
        dataset, extension = self._dataset, self._extension
        title = _text(dataset.get("label"))
        subject = _text(self._px.get("contents")) or title
        numbered = _NUMBERED_TITLE.fullmatch(subject)
        codes = (self._px.get("matrix"), self._px.get("tableid"), extension.get("matrix"))
        codes_elsewhere = (extension.get("id"), numbered and numbered[1], key)
        indexes = self._listed_indexes()
        with_units = [axis for axis in range(len(self._ids)) if self._category(axis, "unit")]
        cube = Cube(
            "JSON-stat",
            next(filter(None, map(_text, (*codes, *codes_elsewhere))), ""),
            title,
            {self._language: numbered[2] if numbered else subject},
            self._dimensions,
            partial(self._observations, indexes),
            len(indexes),
            contents=next(iter(self._axes("metric") or with_units), None),
            time=next(iter(self._axes("time")), None),
            places=self._axes("geo"),
            fields={
                "sources": _text(dataset.get("source")),
                "RELEASE": _day(dataset.get("updated")),
            },
            footnotes=_notes(dataset.get("note")),
        )
        meanings = as_object(as_object(extension.get("status")).get("label"))
        cube.status_labels = {
            symbol: {self._language: _text(meaning)} for symbol, meaning in meanings.items()
        }
        self._add_notes(cube)
        if cube.contents is not None:
            units = self._category(cube.contents, "unit")
            bases = as_object(self._members[cube.contents].get("extension")).get("basePeriod")
            for index, code in enumerate(self._dimensions[cube.contents].codes):
                cube.content_fields[index] = self._unit_fields(as_object(units.get(code)))
                cube.content_fields[index]["base_period"] = _text(as_object(bases).get(code))
        return cube

    def _axes(self, role: str) -> list[int]:
        named = map(_text, as_list(self._roles.get(role)))
        return [self._ids.index(key) for key in named if key in self._ids]

    def _category(self, axis: int, member: str) -> JsonObject:
        return as_object(as_object(self._members[axis].get("category")).get(member))

    def _dimension(self, key: str, member: JsonObject) -> Dimension:
        category = as_object(member.get("category"))
        labels, index = as_object(category.get("label")), category.get("index")
        if isinstance(index, dict):
            places = {_text(place): code for code, place in index.items()}
            codes = [places.get(str(place)) for place in range(len(index))]
        else:
            codes = list(map(_text, as_list(index) or labels))
        known = [code for code in codes if code is not None]
        if not known or len(set(known)) < len(codes):
            raise self._fault(
                tr("the dimension {key} does not list each category once", key=quoted(key))
            )
        total = _text(as_object(member.get("extension")).get("eliminationValueCode"))
        total = total or _root(as_object(category.get("child")), known)
        scale = re.fullmatch(r"TLIST\(([AHQMWD])1\)", key)
        return Dimension(
            key,
            _text(member.get("label")) or key,
            known,
            {self._language: [_text(labels.get(code)) or code for code in known]},
            known.index(total) if total and total in known else None,
            scale[1] if scale else "",
        )

    def _add_notes(self, cube: Cube) -> None:
        for axis, dimension in enumerate(self._dimensions):
            notes = _notes(self._members[axis].get("note"))
            cube.footnotes += (f"{dimension.title}: {note}" for note in notes)
            by_code = self._category(axis, "note")
            for index, code in enumerate(dimension.codes):
                for note in _notes(by_code.get(code)):
                    cube.add_category_note(axis, index, note)

    def _unit_fields(self, unit: JsonObject) -> SeriesRecord:
        label, base, symbol = (_text(unit.get(key)) for key in ("label", "base", "symbol"))
        multiplier = _text(unit.get("multiplier")).removesuffix(".0")
        if multiplier in ("", "0"):
            return {"measurement_unit": label or base or symbol}
        if not re.fullmatch("-?[12]?[0-9]", multiplier):
            raise self._fault(
                tr(
                    "the multiplier {multiplier} is not an exponent such as 3",
                    multiplier=quoted(multiplier),
                )
            )
        # A label such as "thousands of persons" has the multiplier in it already.
        return {"measurement_unit": base or label or symbol, "UNIT_MULT": multiplier}

    def _listed_indexes(self) -> range | list[int]:
        """Returns the cells that have a value or a status of their own, counted row by row."""
        values, statuses = self._dataset.get("value"), self._dataset.get("status")
        size = math.prod(self._sizes)
        if isinstance(statuses, list) and len(statuses) not in (0, 1, size):
            raise self._fault(
                tr(
                    'its "status" has {count:,} entries for {size:,} cells',
                    count=len(statuses),
                    size=size,
                )
            )
        if not isinstance(values, dict):
            if (count := len(as_list(values))) != size:
                cells = trn("{count:,} cell", "{count:,} cells", size)
                raise self._fault(
                    trn(
                        "it has {count:,} value for {cells}",
                        "it has {count:,} values for {cells}",
                        count,
                        cells=cells,
                    )
                )
            check_size(self._name, 0, size)
            return range(size)
        keys = values.keys() | as_object(statuses).keys()
        for key in keys:
            if not re.fullmatch("0|[1-9][0-9]{0,99}", key) or int(key) >= size:
                raise self._fault(
                    tr(
                        "{key} is not the number of one of its {size:,} cells",
                        key=quoted(key),
                        size=size,
                    )
                )
        check_size(self._name, 0, len(keys))
        return sorted(map(int, keys))

    def _observations(self, indexes: range | list[int]) -> Iterator[CubeCell]:
        values, statuses = self._dataset["value"], self._dataset.get("status")
        positions: Iterator[Position] = map(self._position, indexes)
        if isinstance(indexes, range):
            positions = product(*map(range, self._sizes))
        for index, position in zip(indexes, positions, strict=True):
            value = values[index] if isinstance(values, list) else values.get(str(index))
            text, status = _text(value), _status(statuses, index) if statuses else ""
            if number := parse_figure(text):
                yield position, number, status
            elif isinstance(value, list | dict | bool) or re.search("[0-9]", text):
                raise self._fault(tr("the value {value} is not a number", value=quoted(str(value))))
            else:
                yield position, "", " ".join(dict.fromkeys((text, status))).strip()

    def _position(self, index: int) -> Position:
        position = []
        for size in reversed(self._sizes):
            index, category = divmod(index, size)
            position.append(category)
        return tuple(reversed(position))


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    return str(value) if type(value) is int else ""


def _notes(value: object) -> list[str]:
    return [text for note in as_list(value) or [value] if (text := _text(note))]


def _day(value: object) -> str:
    match = re.match("[12][0-9]{3}-[01][0-9]-[0-3][0-9]", _text(value))
    return match[0] if match else ""


def _language(extension: JsonObject) -> str:
    """Looks where PxWeb, Eurostat and PxStat put it, since JSON-stat has no place for it."""
    candidates = (
        as_object(extension.get("px")).get("language"),
        extension.get("lang"),
        as_object(extension.get("language")).get("code"),
    )
    return next(filter(None, map(_text, candidates)), "").lower()


def _status(statuses: Any, index: int) -> str:
    if isinstance(statuses, dict):
        return _text(statuses.get(str(index)))
    if isinstance(statuses, list):
        return _text(statuses[index if len(statuses) > 1 else 0])
    return _text(statuses)


def _root(children: JsonObject, codes: list[str]) -> str:
    """Returns the one category that all the others stand under, if there is one."""
    below = {_text(child) for group in children.values() for child in as_list(group)}
    roots = [code for code in codes if code not in below]
    return roots[0] if len(roots) == 1 and roots[0] in children else ""


FORMAT = FileFormat(recognises, read)

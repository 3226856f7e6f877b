"""Which series, area and breakdown codes a row's figures belong to."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from manifest_server.errors import InputError
from manifest_server.sources.statistics import NATIONAL
from manifest_server.sources.tables.totals import TOTAL
from manifest_server.values import compact
from manifest_server.words import fold, quoted
from manifest_studio.loading.reading.choices import Choices, Unclear
from manifest_studio.loading.reading.columns import Columns
from manifest_studio.loading.reading.facts import Facts, facts_above, unit_in_title
from manifest_studio.loading.reading.frames import EUROSTAT, OPEN_SDG
from manifest_studio.loading.reading.titles import role_by_title, squeezed

ACROSS = "CATEGORY"
"""The breakdown whose codes are the titles of the columns of figures."""


class Across(NamedTuple):
    kind: str
    """What the columns of figures differ in, apart from periods: series, area, breakdown or ""."""
    titles: dict[int, str]


class Slice(NamedTuple):
    series: str
    area: str
    codes: str
    """As JSON with sorted keys and without totals, so that equal slices are equal."""


def slice_of(series: str, area: str, codes: Mapping[str, str]) -> Slice:
    apart = {name: codes[name] for name in sorted(codes) if codes[name] not in ("", TOTAL)}
    return Slice(series, area or NATIONAL, compact(apart))


class Spellings:
    """One spelling for each code, so that "ken" and "KEN" do not become two places."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], str] = {}
        self._exact: set[tuple[str, str]] = set()

    def know(self, codelist: str, code: str) -> None:
        self._exact.add((codelist, code))
        self._known.setdefault((codelist, _likeness(code)), code)

    def of(self, codelist: str, cell: str) -> str:
        # ="004" and '004 are how spreadsheets are kept from dropping the zeros.
        code = re.sub(r"""^="(.*)"$|^'(?=\d)|[\u200b\ufeff]""", r"\1", cell)
        code = " ".join(unicodedata.normalize("NFC", code).split())
        if (codelist, code) in self._exact:
            return code
        return self._known.setdefault((codelist, _likeness(code)), code)


def _likeness(code: str) -> str:
    return unicodedata.normalize("NFKC", code).casefold().removesuffix(".")


class Identity:
    def __init__(
        self,
        columns: Columns,
        choices: Choices,
        across: Across,
        supplied: Mapping[str, str],
        spellings: Spellings,
    ) -> None:
        self.facts = Facts()
        self.breakdowns = columns.breakdowns()
        self.names = [*self.breakdowns, *([ACROSS] if across.kind == "breakdown" else [])]
        self._columns = columns
        self._across, self._titles = across
        self._area = supplied.get("REF_AREA", "")
        is_scale_said = supplied.keys() & {"measurement_unit", "UNIT_MULT"} or columns.at(
            "multiplier"
        )
        only_title = "" if across.kind else min(across.titles.values())
        self._unit_in_title = (
            "" if is_scale_said else unit_in_title(f"{columns.frame.title} {only_title}")
        )
        self._spellings = spellings
        self._figures = columns.at("value")
        self._series = columns.one("series")
        self._areas = columns.finest_first(columns.at("area"))
        self._fields = columns.fields()
        titles = columns.frame.titles
        flows = (
            at for at, one in enumerate(titles) if squeezed(one) in ("dataflow", "structureid")
        )
        flow = next(flows, -1)
        self.is_named_by_choice = (
            self._series < 0 and self._across != "series" and bool(choices.series)
        )
        self._fixed_series = choices.series
        if self._series < 0 and flow >= 0:
            self._series = flow
            self.is_named_by_choice &= len(columns.frame.distinct[flow]) == 1
        elif self._series < 0 and self._across != "series" and not choices.series:
            self._fixed_series = _series_from_names(columns, set(self._titles.values()))
        coded = [self._series, *self._areas, *self.breakdowns.values()]
        lists = ["SERIES", *["REF_AREA"] * len(self._areas), *self.breakdowns]
        for codelist, at in zip(lists, coded, strict=True):
            # The commonest spelling is met first, and so becomes the one that is used.
            for cell, _ in Counter(row[at] for row in columns.frame.sample).most_common():
                spellings.of(codelist, cell)
        self._labels = {at: columns.labels_of(at) if at >= 0 else [] for at in coded}
        self.read_from = [
            *coded,
            *(at for labels in self._labels.values() for at in labels),
            *self._fields.values(),
        ]

    def slices(self, cells: list[str]) -> list[Slice]:
        """One for each column of figures."""
        area = self._area_of(cells)
        codes = {name: self._code(name, at, cells) for name, at in self.breakdowns.items()}
        if not self._across:
            return [slice_of(self._series_of(cells), area, codes)] * len(self._figures)
        slices = []
        for at in self._figures:
            title = self._titles[at]
            if not title:
                raise InputError(f"column {at + 1} has figures and no title")
            series = self._series_of(cells, at if self._across == "series" else None)
            if self._across == "area":
                area = self._spellings.of("REF_AREA", title)
            elif self._across == "breakdown":
                codes[ACROSS] = self._spellings.of(ACROSS, title)
            slices.append(slice_of(series, area, codes))
        return slices

    def partial_key(self, cells: list[str]) -> tuple[str, str, dict[str, str]]:
        """Of an SDMX row in which a blank stands for every code."""
        has_series = self._series < 0 or cells[self._series]
        area = self._area_of(cells) if any(cells[at] for at in self._areas) else ""
        codes = {name: cells[at] for name, at in self.breakdowns.items() if cells[at]}
        return self._series_of(cells) if has_series else "", area, codes

    def _series_of(self, cells: list[str], column: int | None = None) -> str:
        if column is not None:
            written = self._titles[column]
        elif self._series < 0 or self.is_named_by_choice:
            written = self._fixed_series
        elif not (written := cells[self._series]):
            raise Unclear("the row has a figure and no series", "blanks")
        idno = self._spellings.of("SERIES", written)
        is_new = idno not in self.facts.series
        self.facts.series.setdefault(idno, {})
        self.facts.say(idno, "name", self._label(self._series, cells))
        for name, at in self._fields.items():
            self.facts.say(idno, name, cells[at])
        if is_new:
            only = self._figures[0] if len(self._figures) == 1 and not self._across else None
            for name, text in facts_above(self._columns.frame, column or only).items():
                self.facts.say(idno, name, text)
            self.facts.say(idno, "measurement_unit", self._unit_in_title)
        return idno

    def _area_of(self, cells: list[str]) -> str:
        for at in self._areas:
            # Open SDG's GeoCode only serves its maps. What is national is what names no place.
            is_national = self._columns.frame.layout == OPEN_SDG and bool(self._labels[at])
            if is_national and not self._label(at, cells):
                continue
            if code := self._code("REF_AREA", at, cells):
                return code
        return NATIONAL if self._areas else self._area

    def _label(self, at: int, cells: list[str]) -> str:
        return next((cells[one] for one in self._labels[at] if cells[one]), "")

    def _code(self, codelist: str, at: int, cells: list[str]) -> str:
        label = self._label(at, cells)
        code = self._spellings.of(codelist, cells[at] or label)
        if code and label and label != code:
            known = self.facts.labels[codelist, code].setdefault("label", label)
            if known != label and squeezed(known) != squeezed(label):
                raise InputError(
                    f"the code {quoted(code)} is called {quoted(label)} here and {quoted(known)} "
                    "earlier. If they are different things, make the column of names a breakdown"
                )
        return code


def _series_from_names(columns: Columns, titles: set[str]) -> str:
    """Where the agency's own convention puts the identifier in the file's or the column's name."""
    frame = columns.frame
    stem = fold(frame.sheet.stem)
    if frame.layout == OPEN_SDG and (match := re.match(r"indicator_(\d+-\w+-\d+)", stem)):
        return match[1]
    code = re.match(r"(?:estat_)?([a-z][a-z0-9]*(?:_[a-z0-9]+)+|[a-z]{3,}\d{3,})", stem)
    if frame.layout == EUROSTAT and code:
        return re.sub("(_page)?_tabular$|_filtered$", "", code[1])
    title = min(titles)
    if len(titles) == 1 and re.search(r"[^\W\d]{2}", title) and not role_by_title(title):
        return title
    raise Unclear(f"{frame.sheet.name} does not say which series it holds.", "series")

"""The rules on single series. Those of one table that break a rule make one finding."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from manifest_server.check import Severity
from manifest_server.common.words import counted, fold, listed, quoted
from manifest_server.sources.tables.files import OWN_TOTAL
from manifest_server.statistics import AREA, NATIONAL, Totals
from manifest_studio.catalog.check.code_rules import is_readable
from manifest_studio.catalog.check.magnitudes import Magnitudes, magnitudes_in
from manifest_studio.catalog.check.rule import ProjectRule
from manifest_studio.catalog.contents import Contents
from manifest_studio.catalog.places import whole_country
from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.ingest.notation.totals import is_total
from manifest_studio.ingest.notation.units import says_change


@dataclass(frozen=True)
class SeriesContext:
    """All that a rule may know besides the series' own record."""

    contents: Contents
    """Of all files but those of the series, so that editing one series leaves it the same."""
    chosen_totals: str
    """The binding's totals, as JSON."""
    promises_national_figure: bool

    @cached_property
    def magnitudes(self) -> dict[str, Magnitudes]:
        return magnitudes_in(self.contents.observations)

    @cached_property
    def totals(self) -> dict[str, str | None]:
        return {name.upper(): code for name, code in json.loads(self.chosen_totals).items()}

    @cached_property
    def whole_country(self) -> set[str]:
        """A figure that names no area is national too."""
        codes = self.contents.codes.items()
        return {NATIONAL, whole_country({key[1]: row for key, row in codes if key[0] == AREA})}


class SeriesProblem(NamedTuple):
    detail: str
    field: str = ""
    """The field of the series in which it is mended."""
    breakdown: str = ""
    """The breakdown under which it is mended."""
    cause: str = ""
    """What an acceptance is given for, besides the series themselves."""


ProblemFinder = Callable[[str, SeriesRecord, SeriesContext], Iterator[SeriesProblem]]

RULES: dict[ProjectRule, ProblemFinder] = {}


def _rule(rule: ProjectRule) -> Callable[[ProblemFinder], ProblemFinder]:
    return lambda find: RULES.setdefault(rule, find)


@_rule(
    ProjectRule(
        "series-empty",
        Severity.WARNING,
        "A series has no values",
        "A model finds it in a search, and then has nothing to answer with.",
    )
)
def _series_empty(
    idno: str, record: SeriesRecord, around: SeriesContext
) -> Iterator[SeriesProblem]:
    summary = around.contents.summaries.get(idno)
    if "dataflow" not in record and not (summary and summary.values):
        yield SeriesProblem(f"load figures for {idno}, or remove it.")


def _needs(field: str, detail: str) -> ProblemFinder:
    def find(idno: str, record: SeriesRecord, around: SeriesContext) -> Iterator[SeriesProblem]:
        if field not in record:
            yield SeriesProblem(detail.format(series=idno), field)

    return find


@_rule(
    ProjectRule(
        "name-missing",
        Severity.WARNING,
        "A series has no name",
        "A search in words cannot find a series that goes by its identifier.",
    )
)
def _name_missing(
    idno: str, record: SeriesRecord, around: SeriesContext
) -> Iterator[SeriesProblem]:
    name = record.get("name", idno)
    if name == idno and not is_readable(idno):
        yield SeriesProblem(f"say what {idno} measures.", "name")


_ONLY_A_PART = re.compile(
    r"(fe)?males?|(wo)?men|boys|girls|hommes?|femmes?|hombres|mujer(es)?|varones|masculin[oe]?"
    r"|femenino|feminino?|urban[oa]?|urbaine?|rural|others?|autres?|otr[oa]s|values?|valeurs?"
    r"|valor(es)?|number|nombre|numero|count|amount|rate|taux|tasa|index|indice|percent(age)?"
    r"|pourcentage|porcentaje|estimate|obs value|data|datos|donnees|series?|figures"
    r"|(column|sheet|table|tableau|cuadro|tabla|feuil|hoja) ?[\d ]*"
    r"|(aged? |under |de )?[\d ]+((to|a) \d+ )?(years?|ans|anos)?( (and|et|y) \w+)?"
)


@_rule(
    ProjectRule(
        "name-not-alone",
        Severity.WARNING,
        "A series' name does not stand alone",
        "A search result shows the name without the table around it.",
    )
)
def _name_not_alone(
    idno: str, record: SeriesRecord, around: SeriesContext
) -> Iterator[SeriesProblem]:
    name = record.get("name", idno)
    words = " ".join(re.findall(r"[^\W_]+", fold(name)))
    is_named = name != idno or is_readable(idno)
    if is_named and (not words or is_total(words) or _ONLY_A_PART.fullmatch(words)):
        detail = f'{idno} is called {quoted(name)}. Say of what, as in "Live births, female".'
        yield SeriesProblem(detail, "name", cause=name)


@_rule(
    ProjectRule(
        "unit-missing",
        Severity.WARNING,
        "A series has no unit",
        "A model would guess whether a figure counts people, thousands or per cent.",
    )
)
def _unit_missing(
    idno: str, record: SeriesRecord, around: SeriesContext
) -> Iterator[SeriesProblem]:
    sizes = around.magnitudes.get(idno)
    has_own_units = "dataflow" in record or (sizes and sizes.has_units)
    if "measurement_unit" not in record and not has_own_units:
        yield SeriesProblem(f"say what the figures of {idno} are measured in.", "measurement_unit")


_rule(
    ProjectRule(
        "source-missing",
        Severity.WARNING,
        "A series has no source",
        "Without it an answer cannot lead its reader to the office.",
    )
)(_needs("SOURCE_URL", "give the address of the page where {series} is published."))

_rule(
    ProjectRule(
        "licence-missing",
        Severity.WARNING,
        "A series has no licence",
        "Those who reuse a figure need to know that they may.",
    )
)(_needs("license", "say under which licence {series} is published."))

_rule(
    ProjectRule(
        "release-date-missing",
        Severity.SUGGESTION,
        "A series has no release date",
        "It tells a model how fresh a figure is.",
    )
)(_needs("RELEASE", "say when {series} was last released."))

_rule(
    ProjectRule(
        "citation-missing",
        Severity.SUGGESTION,
        "A series has no citation",
        "A model credits the office in the words that it is given.",
    )
)(_needs("citation_requirement", "say how an answer from {series} should credit the office."))


@_rule(
    ProjectRule(
        "national-missing",
        Severity.WARNING,
        "A series has no figure for the whole country",
        "A tool's text promises one, so a model will ask without naming a place.",
    )
)
def _national_missing(
    idno: str, record: SeriesRecord, around: SeriesContext
) -> Iterator[SeriesProblem]:
    areas = around.magnitudes[idno].areas if idno in around.magnitudes else set()
    if around.promises_national_figure and len(areas) > 1 and not around.whole_country & areas:
        names = listed((around.contents.name_of(AREA, code) for code in sorted(areas)), most=3)
        yield SeriesProblem(
            f"{idno} has figures for {names}. Say which place is the whole country, load the "
            "national figure, or reword the tool.",
            breakdown=AREA,
        )


def _without_total(idno: str, record: SeriesRecord, around: SeriesContext) -> dict[str, list[str]]:
    """Gives the breakdowns in which no code is the total, and nobody has said that none is."""
    breakdowns = (
        around.contents.summaries[idno].breakdowns if idno in around.contents.summaries else {}
    )
    if not breakdowns:
        return {}
    own = {
        name.removeprefix(OWN_TOTAL): code
        for name, code in record.items()
        if name.startswith(OWN_TOTAL)
    }
    totals = Totals(around.contents, around.totals, own, breakdowns)
    return {
        name: codes
        for name, codes in breakdowns.items()
        if len(codes) > 1
        and name not in ("UNIT", "UNIT_MEASURE", "FREQ")
        and around.totals.get(name, name)
        and not totals.among(name, codes)
    }


def _likely_total(name: str, codes: list[str], around: SeriesContext) -> str | None:
    likely = (
        code for code in codes if any(map(is_total, [code, *around.contents.labels_of(name, code)]))
    )
    return next(likely, None)


@_rule(
    ProjectRule(
        "total-unmarked",
        Severity.WARNING,
        "A total is served as one of its parts",
        "A model may add it to the parts, or rank it among them.",
    )
)
def _total_unmarked(
    idno: str, record: SeriesRecord, around: SeriesContext
) -> Iterator[SeriesProblem]:
    for name, codes in _without_total(idno, record, around).items():
        if code := _likely_total(name, codes, around):
            label = quoted(around.contents.name_of(name, code))
            yield SeriesProblem(
                f"in {idno}, say whether {label} is the total of {name}.", breakdown=name
            )


@_rule(
    ProjectRule(
        "total-missing",
        Severity.SUGGESTION,
        "A breakdown has no total",
        "A call that leaves the breakdown out gets every part, and a model may add them up.",
    )
)
def _total_missing(
    idno: str, record: SeriesRecord, around: SeriesContext
) -> Iterator[SeriesProblem]:
    for name, codes in _without_total(idno, record, around).items():
        if not _likely_total(name, codes, around):
            detail = f"in {idno}, say which code is the total of {name}, or that it has none."
            yield SeriesProblem(detail, breakdown=name)


@_rule(
    ProjectRule(
        "value-out-of-line",
        Severity.WARNING,
        "A figure is far out of line",
        "A slipped decimal mark or unit would be served as the office's figure.",
    )
)
def _value_out_of_line(
    idno: str, record: SeriesRecord, around: SeriesContext
) -> Iterator[SeriesProblem]:
    if outliers := around.magnitudes[idno].outliers if idno in around.magnitudes else None:
        first = outliers[0]
        where = ", ".join([idno, around.contents.name_of(AREA, first.area), *first.codes])
        more = f" The series has {len(outliers):,} such figures." if outliers[1:] else ""
        yield SeriesProblem(
            f"{where} is {first.value} in {first.period}, and {first.other_value} in "
            f"{first.other_period}.{more} Look at the file, and load it again if it is wrong.",
            cause=repr(outliers),
        )


@_rule(
    ProjectRule(
        "revision-out-of-line",
        Severity.WARNING,
        "A revision is far out of line",
        "A slipped decimal mark or unit would be served in place of the right figure.",
    )
)
def _revision_out_of_line(
    idno: str, record: SeriesRecord, around: SeriesContext
) -> Iterator[SeriesProblem]:
    revised = around.contents.readings.far_revisions.get(idno)
    if revised is None or idno not in around.magnitudes:
        return
    outliers = around.magnitudes[idno].outliers
    if revised.count == 1 and revised.value in (outlier.value for outlier in outliers):
        return  # the rule before this one has said it
    times = f"{10 ** abs(revised.power):,} times {'larger' if revised.power > 0 else 'smaller'}"
    area = around.contents.name_of(AREA, revised.area)
    yield SeriesProblem(
        f"a load made {counted(revised.count, 'figure')} of {idno} about {times}. "
        f"{area}, {revised.period} became {revised.value}. "
        "Look at the file and its unit, and load it again if it is wrong.",
        cause=repr(revised),
    )


_PER_CENT = re.compile(r"%|per ?cent|pour ?cent|porcent|por ciento|prozent|\bpc\b")
_SMALL_BY_NATURE = re.compile(r"\b(gdp|gni|pib|points?|puntos|contribu\w+|inflaci?t?i?on)\b")
_FEWEST_FRACTIONS = 3


@_rule(
    ProjectRule(
        "fractions-as-percent",
        Severity.WARNING,
        "Percentages look like fractions",
        "A model would report 0.25 as a quarter of one per cent.",
    )
)
def _fractions_as_percent(
    idno: str, record: SeriesRecord, around: SeriesContext
) -> Iterator[SeriesProblem]:
    sizes, unit = around.magnitudes.get(idno), record.get("measurement_unit", "")
    if not sizes or not (sizes.least >= 0 and 0 < sizes.most <= 1) or "UNIT_MULT" in record:
        return
    words, summary = fold(f"{record.get('name', '')} {unit}"), around.contents.summaries[idno]
    is_small = says_change(words) or _SMALL_BY_NATURE.search(words)
    if _PER_CENT.search(fold(unit)) and summary.values >= _FEWEST_FRACTIONS and not is_small:
        yield SeriesProblem(
            f"the unit of {idno} is {quoted(unit)}, and its largest figure is {sizes.most:g}. If "
            f"that means {sizes.most * 100:g}%, change the unit or load the percentages.",
            "measurement_unit",
        )

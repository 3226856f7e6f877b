"""Holds the rules on single series. All of a table's series that break one make one finding."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass
from functools import cached_property, partial
from typing import NamedTuple

from manifest_server.check import Severity
from manifest_server.common.messages import sentences, tr, trn
from manifest_server.common.words import fold, listed, quoted
from manifest_server.sources.tables.files import OWN_TOTAL
from manifest_server.statistics import AREA, NATIONAL, Totals
from manifest_studio.catalog.check.code_rules import is_readable
from manifest_studio.catalog.check.magnitudes import Magnitudes, Outlier, magnitudes_in
from manifest_studio.catalog.check.rule import ProjectRule
from manifest_studio.catalog.contents import Contents
from manifest_studio.catalog.places import is_called_the_whole, whole_country
from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.ingest.notation.totals import is_total
from manifest_studio.ingest.notation.units import says_change
from manifest_studio.ingest.store.far_revisions import FarRevisions


@dataclass(frozen=True)
class SeriesContext:
    """Holds all that a rule may know besides the series' own record."""

    contents: Contents
    """This lacks the files of the series, so that editing one series leaves it the same."""
    chosen_totals: str
    """These are the binding's totals, as JSON."""
    promises_national_figure: bool

    @cached_property
    def magnitudes(self) -> dict[str, Magnitudes]:
        return magnitudes_in(self.contents.observations)

    @cached_property
    def totals(self) -> dict[str, str | None]:
        return {name.upper(): code for name, code in json.loads(self.chosen_totals).items()}

    @cached_property
    def whole_country(self) -> set[str]:
        """Returns the codes that stand for the whole country, which NAT always does."""
        return {NATIONAL, whole_country(self.contents.codes_in(AREA))}


class SeriesProblem(NamedTuple):
    """Says what is wrong with one series, and where it is mended."""

    describe: Callable[[], str]
    """This words the problem. It is called only for a table's first series that has it."""
    field: str = ""
    """This is the field of the series in which it is mended."""
    breakdown: str = ""
    """This is the breakdown under which it is mended."""
    cause: str = ""
    """This is what an acceptance is given for, besides the series. It must hold no wording."""


ProblemFinder = Callable[[str, SeriesRecord, SeriesContext], Iterator[SeriesProblem]]

RULES: dict[ProjectRule, ProblemFinder] = {}


def _rule(rule: ProjectRule) -> Callable[[ProblemFinder], ProblemFinder]:
    """Returns a decorator that registers a function as the finder of a rule's problems."""
    return lambda find: RULES.setdefault(rule, find)


@_rule(
    ProjectRule(
        "series-empty",
        Severity.WARNING,
        tr("A series has no values"),
        tr("A model finds it in a search, and then has nothing to answer with."),
    )
)
def _series_empty(
    idno: str, record: SeriesRecord, context: SeriesContext
) -> Iterator[SeriesProblem]:
    summary = context.contents.summaries.get(idno)
    if "dataflow" not in record and not (summary and summary.values):
        yield SeriesProblem(lambda: tr("load figures for {series}, or remove it.", series=idno))


def _requiring(field: str, describe: Callable[[str], str]) -> ProblemFinder:
    """Returns a finder of the series that lack a field. `describe` is given the identifier."""

    def find(idno: str, record: SeriesRecord, context: SeriesContext) -> Iterator[SeriesProblem]:
        if field not in record:
            yield SeriesProblem(partial(describe, idno), field)

    return find


@_rule(
    ProjectRule(
        "name-missing",
        Severity.WARNING,
        tr("A series has no name"),
        tr("A search in words cannot find a series that goes by its identifier."),
    )
)
def _name_missing(
    idno: str, record: SeriesRecord, context: SeriesContext
) -> Iterator[SeriesProblem]:
    name = record.get("name", idno)
    if name == idno and not is_readable(idno):
        yield SeriesProblem(lambda: tr("say what {series} measures.", series=idno), "name")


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
        tr("A series' name does not stand alone"),
        tr("A search result shows the name without the table around it."),
    )
)
def _name_not_alone(
    idno: str, record: SeriesRecord, context: SeriesContext
) -> Iterator[SeriesProblem]:
    name = record.get("name", idno)
    words = " ".join(re.findall(r"[^\W_]+", fold(name)))
    is_named = name != idno or is_readable(idno)
    if is_named and (not words or is_total(words) or _ONLY_A_PART.fullmatch(words)):
        yield SeriesProblem(
            lambda: tr(
                '{series} is called {name}. Say of what, as in "Live births, female".',
                series=idno,
                name=quoted(name),
            ),
            "name",
            cause=name,
        )


@_rule(
    ProjectRule(
        "unit-missing",
        Severity.WARNING,
        tr("A series has no unit"),
        tr("A model would guess whether a figure counts people, thousands or per cent."),
    )
)
def _unit_missing(
    idno: str, record: SeriesRecord, context: SeriesContext
) -> Iterator[SeriesProblem]:
    magnitudes = context.magnitudes.get(idno)
    has_own_units = "dataflow" in record or (magnitudes and magnitudes.has_units)
    if "measurement_unit" not in record and not has_own_units:
        yield SeriesProblem(
            lambda: tr("say what the figures of {series} are measured in.", series=idno),
            "measurement_unit",
        )


_rule(
    ProjectRule(
        "source-missing",
        Severity.WARNING,
        tr("A series has no source"),
        tr("Without it an answer cannot lead its reader to the office."),
    )
)(
    _requiring(
        "SOURCE_URL",
        lambda idno: tr("give the address of the page where {series} is published.", series=idno),
    )
)

_rule(
    ProjectRule(
        "licence-missing",
        Severity.WARNING,
        tr("A series has no licence"),
        tr("Those who reuse a figure need to know that they may."),
    )
)(
    _requiring(
        "license", lambda idno: tr("say under which licence {series} is published.", series=idno)
    )
)

_rule(
    ProjectRule(
        "release-date-missing",
        Severity.SUGGESTION,
        tr("A series has no release date"),
        tr("It tells a model how fresh a figure is."),
    )
)(_requiring("RELEASE", lambda idno: tr("say when {series} was last released.", series=idno)))

_rule(
    ProjectRule(
        "citation-missing",
        Severity.SUGGESTION,
        tr("A series has no citation"),
        tr("A model credits the office in the words that it is given."),
    )
)(
    _requiring(
        "citation_requirement",
        lambda idno: tr("say how an answer from {series} should credit the office.", series=idno),
    )
)


@_rule(
    ProjectRule(
        "national-missing",
        Severity.WARNING,
        tr("A series has no figure for the whole country"),
        tr("A tool's text promises one, so a model will ask without naming a place."),
    )
)
def _national_missing(
    idno: str, record: SeriesRecord, context: SeriesContext
) -> Iterator[SeriesProblem]:
    areas = context.magnitudes[idno].areas if idno in context.magnitudes else set()
    if context.promises_national_figure and len(areas) > 1 and not context.whole_country & areas:
        describe = partial(_describe_areas, idno, sorted(areas), context.contents)
        yield SeriesProblem(describe, breakdown=AREA)


def _describe_areas(idno: str, areas: list[str], contents: Contents) -> str:
    records = contents.codes_in(AREA)
    likely = [code for code in areas if is_called_the_whole(code, records.get(code, {}))]
    if len(likely) == 1:
        return tr(
            "in {series}, {place} seems to be the whole country. If it is, choose it as such.",
            series=idno,
            place=quoted(contents.name_of(AREA, likely[0])),
        )
    return tr(
        "{series} has figures for {places}. Say which place is the whole country, "
        "load the national figure, or reword the tool.",
        series=idno,
        places=listed([contents.name_of(AREA, code) for code in areas], most=3),
    )


def _without_total(idno: str, record: SeriesRecord, context: SeriesContext) -> dict[str, list[str]]:
    """Returns the breakdowns in which no code is the total, and nobody has said that none is."""
    summary = context.contents.summaries.get(idno)
    if summary is None or not (breakdowns := summary.breakdowns):
        return {}
    series_totals = {
        name.removeprefix(OWN_TOTAL): code
        for name, code in record.items()
        if name.startswith(OWN_TOTAL)
    }
    totals = Totals(context.contents, context.totals, series_totals, breakdowns)
    return {
        name: codes
        for name, codes in breakdowns.items()
        if len(codes) > 1
        and name not in ("UNIT", "UNIT_MEASURE", "FREQ")
        and context.totals.get(name, name)  # a blank says that there is no total
        and not totals.among(name, codes)
    }


def _likely_total(name: str, codes: list[str], context: SeriesContext) -> str | None:
    likely = (
        code
        for code in codes
        if any(map(is_total, [code, *context.contents.labels_of(name, code)]))
    )
    return next(likely, None)


@_rule(
    ProjectRule(
        "total-unmarked",
        Severity.WARNING,
        tr("A total is served as one of its parts"),
        tr("A model may add it to the parts, or rank it among them."),
    )
)
def _total_unmarked(
    idno: str, record: SeriesRecord, context: SeriesContext
) -> Iterator[SeriesProblem]:
    def describe(breakdown: str, label: str) -> str:
        return tr(
            "in {series}, say whether {label} is the total of {breakdown}.",
            series=idno,
            label=quoted(label),
            breakdown=breakdown,
        )

    for name, codes in _without_total(idno, record, context).items():
        if code := _likely_total(name, codes, context):
            label = context.contents.name_of(name, code)
            yield SeriesProblem(partial(describe, name, label), breakdown=name)


@_rule(
    ProjectRule(
        "total-missing",
        Severity.SUGGESTION,
        tr("A breakdown has no total"),
        tr("A call that leaves the breakdown out gets every part, and a model may add them up."),
    )
)
def _total_missing(
    idno: str, record: SeriesRecord, context: SeriesContext
) -> Iterator[SeriesProblem]:
    def describe(breakdown: str) -> str:
        return tr(
            "in {series}, say which code is the total of {breakdown}, or that it has none.",
            series=idno,
            breakdown=breakdown,
        )

    for name, codes in _without_total(idno, record, context).items():
        if not _likely_total(name, codes, context):
            yield SeriesProblem(partial(describe, name), breakdown=name)


@_rule(
    ProjectRule(
        "value-out-of-line",
        Severity.WARNING,
        tr("A figure is far out of line"),
        tr("A slipped decimal mark or unit would be served as the office's figure."),
    )
)
def _value_out_of_line(
    idno: str, record: SeriesRecord, context: SeriesContext
) -> Iterator[SeriesProblem]:
    if idno in context.magnitudes and (outliers := context.magnitudes[idno].outliers):
        describe = partial(_describe_outliers, idno, outliers, context.contents)
        yield SeriesProblem(describe, cause=json.dumps(outliers))


def _describe_outliers(idno: str, outliers: list[Outlier], contents: Contents) -> str:
    first = outliers[0]
    # Translators: {figure} lists a series, an area and codes, such as "BIRTHS, North, F".
    comparison = tr(
        "{figure} is {value} in {period}, and {other_value} in {other_period}.",
        figure=", ".join([idno, contents.name_of(AREA, first.area), *first.codes]),
        value=first.value,
        period=first.period,
        other_value=first.other_value,
        other_period=first.other_period,
    )
    count = trn(
        "The series has {count:,} such figure.",
        "The series has {count:,} such figures.",
        len(outliers),
    )
    advice = tr("Look at the file, and load it again if it is wrong.")
    return sentences(comparison, count if len(outliers) > 1 else "", advice)


@_rule(
    ProjectRule(
        "revision-out-of-line",
        Severity.WARNING,
        tr("A revision is far out of line"),
        tr("A slipped decimal mark or unit would be served in place of the right figure."),
    )
)
def _revision_out_of_line(
    idno: str, record: SeriesRecord, context: SeriesContext
) -> Iterator[SeriesProblem]:
    revised = context.contents.readings.far_revisions.get(idno)
    if revised is None or idno not in context.magnitudes:
        return
    outliers = context.magnitudes[idno].outliers
    if revised.count == 1 and revised.value in (outlier.value for outlier in outliers):
        return  # value-out-of-line reports this figure
    describe = partial(_describe_revisions, idno, revised, context.contents)
    yield SeriesProblem(describe, cause=json.dumps(astuple(revised)))


def _describe_revisions(idno: str, revised: FarRevisions, contents: Contents) -> str:
    factor = 10 ** abs(revised.power)
    if revised.power > 0:
        change = trn(
            "a load made {count:,} figure of {series} about {factor:,} times larger.",
            "a load made {count:,} figures of {series} about {factor:,} times larger.",
            revised.count,
            series=idno,
            factor=factor,
        )
    else:
        change = trn(
            "a load made {count:,} figure of {series} about {factor:,} times smaller.",
            "a load made {count:,} figures of {series} about {factor:,} times smaller.",
            revised.count,
            series=idno,
            factor=factor,
        )
    example = tr(
        "{area}, {period} became {value}.",
        area=contents.name_of(AREA, revised.area),
        period=revised.period,
        value=revised.value,
    )
    advice = tr("Look at the file and its unit, and load it again if it is wrong.")
    return sentences(change, example, advice)


_PER_CENT = re.compile(r"%|per ?cent|pour ?cent|porcent|por ciento|prozent|\bpc\b")
_SMALL_BY_NATURE = re.compile(r"\b(gdp|gni|pib|points?|puntos|contribu\w+|inflaci?t?i?on)\b")
_FEWEST_FRACTIONS = 3


@_rule(
    ProjectRule(
        "fractions-as-percent",
        Severity.WARNING,
        tr("Percentages look like fractions"),
        tr("A model would report 0.25 as a quarter of one per cent."),
    )
)
def _fractions_as_percent(
    idno: str, record: SeriesRecord, context: SeriesContext
) -> Iterator[SeriesProblem]:
    magnitudes, unit = context.magnitudes.get(idno), record.get("measurement_unit", "")
    if (
        not magnitudes
        or not (magnitudes.least >= 0 and 0 < magnitudes.most <= 1)
        or "UNIT_MULT" in record
    ):
        return
    words, summary = fold(f"{record.get('name', '')} {unit}"), context.contents.summaries[idno]
    is_small = says_change(words) or _SMALL_BY_NATURE.search(words)
    if _PER_CENT.search(fold(unit)) and summary.values >= _FEWEST_FRACTIONS and not is_small:
        yield SeriesProblem(
            lambda: tr(
                "the unit of {series} is {unit}, and its largest figure is {largest:g}. If "
                "that means {percent:g}%, change the unit or load the percentages.",
                series=idno,
                unit=quoted(unit),
                largest=magnitudes.most,
                percent=magnitudes.most * 100,
            ),
            "measurement_unit",
        )

"""Bringing a design in line with its data. Only wording that the studio wrote is ever changed."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from manifest_server.errors import CallError
from manifest_server.manifest.binding import ToolBinding
from manifest_server.sources.base import Call, Operation
from manifest_server.sources.periods import parse_period
from manifest_server.sources.statistics import CODES, METADATA, NATIONAL, OBSERVATIONS, SEARCH
from manifest_server.sources.tables import catalog
from manifest_server.sources.tables.index import Index
from manifest_server.sources.tables.observations import observations
from manifest_server.sources.tables.question import Question
from manifest_server.sources.terms import search_terms
from manifest_server.values import ABSENT, JsonObject, as_text
from manifest_server.words import counted, listed
from manifest_studio.data import breakdowns
from manifest_studio.draft import Draft

MOST_OFFERED = 15
"""Breakdowns that become inputs by themselves. The officer can offer more."""

_HOLDINGS = re.compile(
    r"This server has [\d,]+ series(, for [\d,]+ areas)?(, from \d{4} to \d{4})?\."
    r"( Its breakdowns are (\w+, )*(\w+ and )?\w+( more)?\.)?"
)
_WHICH_LIST = re.compile(r"Which code list: (\w+, )*(\w+ or )?\w+( and \d+ more)?\.")


class Sample(NamedTuple):
    """A figure that exists."""

    idno: str
    area: str
    period: str = ""


def choosable(index: Index) -> list[str]:
    """The breakdowns in which some series has a choice of codes."""
    every = (index.series(record["idno"]) for record in index.records())
    names = (
        name
        for series in filter(None, every)
        for name, codes in series.breakdowns.items()
        if len(codes) != 1
    )
    return list(dict.fromkeys(names))


def fitted(draft: Draft, index: Index, known: list[str], sample: Sample | None = None) -> Draft:
    """`known` holds the breakdowns that were choosable before, whose inputs are the officer's."""
    if draft.get(("binding", "sources")) is not ABSENT:  # they may all be APIs
        draft, _ = breakdowns.statistics_source(draft)
    for name in choosable(index):
        if name not in known and len(breakdowns.offered(draft)) < MOST_OFFERED:
            draft = breakdowns.offer(draft, name)
    draft = _with_holdings_said(draft, index)
    sample = sample or _sample_of(index)
    for operation in (SEARCH, METADATA, OBSERVATIONS, CODES):
        for key, bound in list(breakdowns.tools_that(draft, operation)):
            example = draft.tool(key).example
            arguments = {
                bound.inputs[name]: example[name] for name in example if name in bound.inputs
            }
            if not _gives_something(draft, index, operation, arguments):
                draft = with_example(draft, key, bound, _arguments(index, operation, sample))
    return draft


def _with_holdings_said(draft: Draft, index: Index) -> Draft:
    records, areas = index.records(), len(index.codes("REF_AREA"))
    ends = (
        one.get(name, "") for one in records for name in ("time_period_start", "time_period_end")
    )
    years = sorted(year for period in ends for year in re.findall(r"\d{4}", period))
    is_live = any("dataflow" in one for one in records)
    names = choosable(index)
    holdings = (
        f"This server has {counted(len(records), 'series', 'series')}"
        + (f", for {areas:,} areas" if areas > 1 else "")
        + (f", from {years[0]} to {years[-1]}." if years and not is_live else ".")
        + (f" Its breakdowns are {listed(names)}." if names else "")
    )
    for key in draft.keys("resources"):
        draft = _reworded(draft, ("resources", key, "text"), _HOLDINGS, holdings)
    lists = (
        f"Which code list: {listed(sorted(index.facts['codelists'], key='REF_AREA'.__ne__), 'or')}."
    )
    for key, _ in breakdowns.tools_that(draft, CODES):
        for one in draft.keys("tools", key, "inputs") if index.facts["codelists"] else ():
            address = ("tools", key, "inputs", one, "schema", "description")
            draft = _reworded(draft, address, _WHICH_LIST, lists)
    return draft


def _reworded(draft: Draft, address: tuple[str, ...], ours: re.Pattern[str], new: str) -> Draft:
    text = as_text(draft.get(address))
    return draft.set(address, ours.sub(lambda _: new, text)) if ours.search(text) else draft


def _sample_of(index: Index) -> Sample:
    every = [series for record in index.records() if (series := index.series(record["idno"]))]
    for series in every:
        if figure := index.figures.first_figure(series.idno, index.whole_country[0]):
            return Sample(series.record["idno"], *figure)
    return Sample(every[0].record["idno"], next(iter(index.areas(every[0])), NATIONAL))


def _gives_something(
    draft: Draft, index: Index, operation: Operation, arguments: JsonObject
) -> bool:
    call = Call(operation.name, arguments, {}, {})
    # A draft's example may hold anything, and one that cannot be put is to be replaced.
    with suppress(CallError, KeyError, TypeError, ValueError, AttributeError):
        if operation is SEARCH:
            return bool(catalog.search(index, call)["total"])
        if operation is CODES:
            return bool(catalog.codes(index, call)["codes"])
        if operation is METADATA:
            return index.series(arguments["idno"]) is not None
        question = Question(index, call, breakdowns.totals_of(draft))
        return bool(
            question.series.dataflow or observations(question, index.figures)["observations"]
        )
    return False


def _arguments(index: Index, operation: Operation, sample: Sample) -> JsonObject:
    if operation is SEARCH:
        name = series.record["name"] if (series := index.series(sample.idno)) else sample.idno
        words = re.split(r"[(,;:]", name)[0].split()[:4]
        return {"query": " ".join(words) if search_terms(" ".join(words)) else name, "limit": 3}
    if operation is CODES:
        return {
            "codelist": min(index.facts["codelists"], key="REF_AREA".__ne__, default="REF_AREA")
        }
    if operation is METADATA:
        return {"idno": sample.idno}
    years = (str(date.fromordinal(day).year) for day in parse_period(sample.period) or ())
    periods = dict(zip(("start_period", "end_period"), years, strict=False))
    return {"idno": sample.idno, "ref_area": sample.area, **periods}


def with_example(draft: Draft, key: str, bound: ToolBinding, arguments: JsonObject) -> Draft:
    tool, keys = draft.tool(key), draft.input_keys(key)
    example = {}
    for name in tool.inputs:
        if bound.inputs.get(name) in arguments:
            example[keys[name]] = arguments[bound.inputs[name]]
        elif name in tool.required and name in tool.example:
            example[keys[name]] = tool.example[name]
    return draft.set(("tools", key, "example"), example)

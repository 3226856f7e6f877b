"""Brings a design in line with its data. Only wording that the studio wrote is ever changed."""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

from anyio.from_thread import start_blocking_portal

from manifest_server.common.errors import CallError, InputError
from manifest_server.common.values import ABSENT, JsonObject, as_text
from manifest_server.manifest import ToolBinding
from manifest_server.sources.base import Call
from manifest_server.sources.tables import cache
from manifest_server.sources.tables.index import CatalogIndex
from manifest_server.sources.tables.operations import (
    CODES,
    OBSERVATIONS,
    OPERATIONS,
    SampleObservation,
    TableOperation,
    Tables,
)
from manifest_server.sources.tables.operations.choosing import ObservationStore
from manifest_server.sources.tables.operations.query import ObservationQuery
from manifest_server.statistics import AREA
from manifest_studio.catalog import bindings
from manifest_studio.catalog.edits import breakdowns
from manifest_studio.design import starter_texts
from manifest_studio.design.draft import Address, Draft
from manifest_studio.design.edits.upgrades import with_input
from manifest_studio.design.own_wording import OwnWording
from manifest_studio.ingest.notation.places import is_only_a_country

FEW_BREAKDOWNS = 5
"""A project with no more breakdowns than this has an input for each."""
MOST_OFFERED = 15
"""At most this many breakdowns become inputs by themselves. The officer can offer more."""


class _FromAService(Exception):
    """The figures would have to be fetched."""


def choosable_breakdowns(index: CatalogIndex) -> list[str]:
    """Returns the breakdowns in which some series has a choice of codes."""
    by_series = index.breakdowns_by_series()
    names = (name for series in by_series for name, codes in series.items() if len(codes) != 1)
    return list(dict.fromkeys(names))


def fit_design_to_tables(
    draft: Draft, index: CatalogIndex, known: list[str], sample: SampleObservation | None = None
) -> Draft:
    """`known` holds the breakdowns that were choosable before, whose inputs are the officer's."""
    if draft.get(("binding", "sources")) is not ABSENT:  # they may all be APIs
        draft, _ = bindings.statistics_source(draft)
    draft = _with_breakdowns_offered(draft, index, known)
    draft = _with_code_lists_named(_with_coverage_described(draft, index), index)
    draft = _with_default_area_described(draft, index)
    sample = sample or _sample_of(index)
    for operation in OPERATIONS.values():
        for key, bound in list(bindings.tools_bound_to(draft, operation)):
            example = draft.tool(key).example
            arguments = {
                bound.inputs[name]: example[name] for name in example if name in bound.inputs
            }
            if not _gives_something(draft, index, operation, arguments):
                draft = with_example(draft, key, bound, operation.example(index, sample))
    return draft


def _with_breakdowns_offered(draft: Draft, index: CatalogIndex, known: list[str]) -> Draft:
    """Among many, only a breakdown of every series gets an input. One filter serves the rest."""
    names, by_series = choosable_breakdowns(index), index.breakdowns_by_series()
    series_with = Counter(name for series in by_series for name in series)
    for name in (name for name in names if name not in known):
        offered = bindings.offered_breakdowns(draft)
        is_worth_an_input = len(names) <= FEW_BREAKDOWNS or series_with[name] == len(by_series)
        if name in offered or (is_worth_an_input and len(offered) < MOST_OFFERED):
            draft = breakdowns.offer(draft, name)
        else:
            draft = _with_filter(draft)
    return draft


def _with_filter(draft: Draft) -> Draft:
    """Gives each tool for figures one input that selects by any breakdown."""
    for key, bound in list(bindings.tools_bound_to(draft, OBSERVATIONS)):
        if "filter" not in bound.inputs.values():
            schema = {"type": "string", "description": draft.worded(starter_texts.FILTER_INPUT)}
            draft = with_input(draft, key, "filter", "filter", schema)
    return draft


def _with_coverage_described(draft: Draft, index: CatalogIndex) -> Draft:
    records, areas = index.records(), len(index.codes(AREA))
    ends = (
        record.get(name, "")
        for record in records
        for name in ("time_period_start", "time_period_end")
    )
    years = sorted(year for period in ends for year in re.findall(r"\d{4}", period))
    is_live = any("dataflow" in record for record in records)
    coverage = starter_texts.coverage(
        len(records), areas, () if is_live else years, choosable_breakdowns(index)
    )
    for key in draft.keys("resources"):
        address: Address = ("resources", key, "text")
        draft = _replace_own_wording(draft, address, starter_texts.COVERAGE_WORDING, coverage)
    return draft


def _with_code_lists_named(draft: Draft, index: CatalogIndex) -> Draft:
    names = sorted(index.facts["codelists"], key=lambda name: name != AREA)
    if not names:
        return draft
    text = starter_texts.which_code_list(names)
    for key, _ in bindings.tools_bound_to(draft, CODES):
        for input_key in draft.keys("tools", key, "inputs"):
            address = ("tools", key, "inputs", input_key, "schema", "description")
            draft = _replace_own_wording(draft, address, starter_texts.CODE_LIST_WORDING, text)
    return draft


def _with_default_area_described(draft: Draft, index: CatalogIndex) -> Draft:
    """Data on many countries has no whole country, so the tool must not promise one."""
    is_international = _is_international(index)
    text = (
        starter_texts.AREA_INPUT_AMONG_COUNTRIES if is_international else starter_texts.AREA_INPUT
    )
    for key, _ in bindings.tools_bound_to(draft, OBSERVATIONS):
        for input_key in draft.keys("tools", key, "inputs"):
            address = ("tools", key, "inputs", input_key, "schema", "description")
            draft = _replace_own_wording(draft, address, starter_texts.AREA_WORDING, text)
    return draft


def _is_international(index: CatalogIndex) -> bool:
    """Tells whether most areas are countries, and no area stands for the whole country."""
    if any(index.code(AREA, code) for code in index.whole_country):
        return False
    names = [area.label() or area.code for area in index.codes(AREA)]
    return sum(map(is_only_a_country, names)) > max(len(names) / 2, 1)


def _replace_own_wording(draft: Draft, address: Address, wording: OwnWording, new: str) -> Draft:
    text = as_text(draft.get(address))
    updated = wording.replace(text, lambda _: draft.worded(new))
    return draft if updated == text else draft.set(address, updated)


def _sample_of(index: CatalogIndex) -> SampleObservation:
    idnos, national = [record["idno"] for record in index.records()], index.whole_country[0]
    for idno in idnos:
        if figure := index.figures.first_figure(idno, national):
            return SampleObservation(idno, *figure)
    series = index.series(idnos[0])
    return SampleObservation(idnos[0], next(iter(index.areas(series) if series else ()), national))


def _gives_something(
    draft: Draft, index: CatalogIndex, operation: TableOperation, arguments: JsonObject
) -> bool:
    async def figures_for(question: ObservationQuery) -> ObservationStore:
        if question.series.dataflow:
            raise _FromAService
        return index.figures

    tables = Tables(index, bindings.totals_of(draft), figures_for)
    # A draft's example may hold anything, and one that cannot be put is to be replaced.
    with suppress(CallError, KeyError, TypeError, ValueError, AttributeError):
        try:
            with start_blocking_portal() as portal:  # this thread may have its own event loop
                answer = portal.call(
                    operation.handler, tables, Call(operation.name, arguments, {}, {})
                )
        except _FromAService:
            return True
        rows = operation.answer.rows
        return rows is None or bool(answer[rows.name])
    return False


def with_example(draft: Draft, key: str, bound: ToolBinding, arguments: JsonObject) -> Draft:
    """Sets a tool's example call from the arguments of the operation that answers it."""
    tool, keys = draft.tool(key), draft.input_keys(key)
    example = {}
    for name in tool.inputs:
        if bound.inputs.get(name) in arguments:
            example[keys[name]] = arguments[bound.inputs[name]]
        elif name in tool.required and name in tool.example:
            example[keys[name]] = tool.example[name]
    return draft.set(("tools", key, "example"), example)


def choosable_breakdowns_in(data: Path) -> list[str]:
    with suppress(InputError), cache.opened(data) as index:
        return choosable_breakdowns(index)
    return []

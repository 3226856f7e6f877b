"""The requests for one question, from the narrowest to wider ones."""

from collections.abc import Collection
from contextlib import suppress

from manifest_server.sources.base import BREAKDOWN
from manifest_server.sources.periods import ALWAYS, Period
from manifest_server.sources.sdmx.client import Refused, SdmxClient
from manifest_server.sources.sdmx.fetched import Fetched
from manifest_server.sources.sdmx.flows import Flow
from manifest_server.sources.statistics.choosing import MOST_OBSERVATIONS
from manifest_server.sources.statistics.question import Question
from manifest_server.sources.tables.figure_index import Slices
from manifest_server.sources.web import Outage, TooLarge
from manifest_server.words import listed

Areas = Collection[str] | None
"""None stands for all."""
Codes = dict[str, Collection[str]]
"""By breakdown."""


class Inquiry:
    """Asks until each area has its figures, or there is a reason for none."""

    def __init__(self, client: SdmxClient, flow: Flow, question: Question) -> None:
        self._client = client
        self._flow = flow
        self._question = question
        self._fetched = Fetched(flow, question.series)
        self._asked: Codes = {
            name: selection.codes for name, selection in question.codes.items() if selection.codes
        }

    async def holdings(self) -> Fetched:
        question = self._question
        totals: Codes = {
            name: found[:1]
            for name, codes in question.series.breakdowns.items()
            if name not in question.codes and (found := question.totals.among(name, codes))
        }
        pending: Areas = question.areas.codes
        try:
            # A code list may have a total that this series lacks, or that one of its areas does.
            for codes in (self._asked | totals, self._asked) if totals else (self._asked,):
                await self._ask_for_periods(pending, codes)
                answered = self._answered(codes)
                if pending is not None:
                    pending = [area for area in pending if area not in answered]
                if answered and not pending:
                    break
        except TooLarge:
            raise TooLarge(self._how_to_narrow()) from None
        return self._fetched if answered else await self._what_exists()

    async def _ask_for_periods(self, areas: Areas, codes: Codes) -> None:
        question = self._question
        if question.latest and self._flow.time not in self._flow.dimensions:
            count = min(question.latest, MOST_OBSERVATIONS + 1)
            with suppress(Refused):  # not every service can count back
                await self._ask(self._fetched, areas, codes, question.within, count)
                if slices := self._matching(codes, areas):
                    areas = self._short_of_values(slices, count)
                    if not areas:
                        return
        await self._ask(self._fetched, areas, codes, question.within)

    def _short_of_values(self, slices: Slices, count: int) -> list[str]:
        """Returns the areas where the newest observations may hide older ones that are wanted.

        A service also counts those without a value, and those in the rest of a year.
        """
        fetched, within = self._fetched, self._question.within
        short = (
            one.area
            for key, one in slices.items()
            if len(fetched.latest(key, within, count)) < count <= fetched.size(key)
        )
        return list(dict.fromkeys(short))

    async def _ask(
        self,
        fetched: Fetched,
        areas: Areas,
        codes: Codes,
        within: Period = ALWAYS,
        latest: int | None = None,
    ) -> None:
        flow = self._flow
        key = {flow.breakdowns[name]: codes[name] for name in codes if name in flow.breakdowns}
        if flow.series:
            key[flow.series] = [self._question.series.record.get("dataflow_code", "")]
        if flow.area and areas:
            key[flow.area] = areas
        fetched.add(await self._client.rows(flow, flow.data_address(key, within, latest)), areas)

    def _matching(self, codes: Codes, areas: Areas) -> Slices:
        return {
            key: one
            for key, one in self._fetched.slices(self._question.idno, areas).items()
            if all(one.codes.get(name) in wanted for name, wanted in codes.items())
        }

    def _answered(self, codes: Codes) -> set[str]:
        """Returns the areas that have figures for these codes in the periods asked for."""
        question = self._question
        return {
            one.area
            for key, one in self._matching(codes, question.areas.codes).items()
            if self._fetched.observations([key], question.within, 1)
        }

    async def _what_exists(self) -> Fetched:
        flow, series, areas = self._flow, self._question.series, self._question.areas.codes
        try:
            for codes in (self._asked, {}) if self._asked else ({},):
                await self._ask(fetched := Fetched(flow, series), areas, codes)
                if fetched.slices(series.idno, areas):
                    return fetched
            await self._ask(latest := Fetched(flow, series), None, {}, latest=1)
            # A 404 also comes from a wrong address, a gateway or a withdrawn dataflow.
            anything = flow.data_address({}, latest=1)
            if not latest.areas(series.idno) and not await self._client.rows(flow, anything):
                raise Outage(f"has no figures at all for the dataflow {flow.id} at the moment")
        except TooLarge:
            return self._fetched
        # Only the latest figures were asked for, so they must not pass for the whole answer.
        return self._fetched if latest.slices(series.idno, areas) else latest

    def _how_to_narrow(self) -> str:
        question, call = self._question, self._question.call
        narrowing = [*(BREAKDOWN + name for name in self._flow.breakdowns), "filter", "latest"]
        unused = call.input_names.keys() - call.arguments.keys()
        names = [call.input_names[parameter] for parameter in narrowing if parameter in unused]
        less = "periods" if question.areas.is_single else "areas or periods"
        return f"Ask for fewer {less}" + (f", or give {listed(names, 'or')}." if names else ".")

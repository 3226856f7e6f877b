"""The requests for one question, from the narrowest to wider ones."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import partial

from manifest_server.common.words import listed
from manifest_server.outbound.web import ReplyTooLarge, ServiceOutage
from manifest_server.sources.base import BREAKDOWN
from manifest_server.sources.sdmx.client import SdmxClient
from manifest_server.sources.sdmx.digest import Digest, digest_of
from manifest_server.sources.sdmx.failures import Key, Lacking, Queued, Refused
from manifest_server.sources.sdmx.fetched import Fetched
from manifest_server.sources.sdmx.flows import Flow
from manifest_server.sources.tables.figure_index import Slices
from manifest_server.sources.tables.operations.choosing import MOST_OBSERVATIONS
from manifest_server.sources.tables.operations.question import ObservationQuery
from manifest_server.statistics import ALL_TIME, Period
from manifest_server.statistics.sdmx_csv import SdmxRow

Areas = Collection[str] | None
"""None stands for all."""
Codes = dict[str, Collection[str]]
"""By breakdown."""

_DAYS_IN_A_YEAR = 366


class Inquiry:
    """Asks until each area has its figures, or there is a reason for none.

    Requests are few, because services ration them: the OECD allows 60 an hour.
    """

    def __init__(self, client: SdmxClient, flow: Flow, question: ObservationQuery) -> None:
        self._client = client
        self._flow = flow
        self._question = question
        self._fetched = Fetched()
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
        areas = question.areas.codes
        try:
            await self._ask_for_periods(areas, self._asked | totals)
            if not (answered := self._answered(self._asked | totals)):
                return await self._what_exists(has_asked_for_totals=bool(totals))
            # A code list may have a total that one of this series' areas lacks.
            if totals and (pending := [area for area in areas or () if area not in answered]):
                await self._ask_for_periods(pending, self._asked)
        except ReplyTooLarge as error:
            kind = Queued if isinstance(error, Queued) else ReplyTooLarge
            raise kind(self._how_to_narrow()) from None
        return self._fetched

    async def _ask_for_periods(self, areas: Areas, codes: Codes) -> None:
        question = self._question
        if question.latest and self._flow.time not in self._flow.dimensions:
            count = min(question.latest, MOST_OBSERVATIONS + 1)
            with suppress(Refused):  # not every service can count back
                await self._ask(self._fetched, areas, codes, question.within, count)
                areas = self._short_of_values(self._matching(codes, areas), count)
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
        within: Period = ALL_TIME,
        latest: int | None = None,
    ) -> None:
        flow = self._flow
        key = {flow.breakdowns[name]: codes[name] for name in codes if name in flow.breakdowns}
        if flow.series:
            key[flow.series] = [self._question.series.record.get("dataflow_code", "")]
        if flow.area and areas:
            key[flow.area] = areas
        reporting = self._client.with_reporting_years
        digest = await self._digest(key, areas, within, latest)
        if digest.has_reporting_years and flow.id not in reporting:
            reporting.add(flow.id)
            digest = await self._digest(key, areas, within, latest)
        fetched.add(digest)

    async def _digest(self, key: Key, areas: Areas, within: Period, latest: int | None) -> Digest:
        flow, record = self._flow, self._question.series.record
        if flow.id in self._client.with_reporting_years:
            # January 2020 may belong to the reporting year 2019, and a service may go by that.
            start = max(within.first_day - _DAYS_IN_A_YEAR, ALL_TIME.first_day)
            within = within._replace(first_day=start)
        wanted = None if areas is None else frozenset(areas)
        reader = partial(digest_of, flow, record.get("dataflow_code"), wanted)
        while True:
            try:
                return await self._client.read(flow, flow.data_address(key, within, latest), reader)
            except Lacking as lacking:
                if (rest := lacking.rest_of(key, flow.time)) is None:
                    return reader(())
                key = rest

    def _matching(self, codes: Codes, areas: Areas, among: Fetched | None = None) -> Slices:
        return {
            key: one
            for key, one in (among or self._fetched).slices(self._question.idno, areas).items()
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

    async def _what_exists(self, has_asked_for_totals: bool) -> Fetched:
        """One wider request finds both the periods that exist and a series that has no total."""
        idno, areas = self._question.idno, self._question.areas.codes
        try:
            await self._ask(fetched := Fetched(), areas, self._asked)
        except ReplyTooLarge:
            if has_asked_for_totals:
                await self._ask_for_periods(areas, self._asked)
            return self._fetched
        if fetched.slices(idno, areas):
            return fetched
        with suppress(ReplyTooLarge):
            return await self._other_codes_and_areas()
        return self._fetched

    async def _other_codes_and_areas(self) -> Fetched:
        flow, idno, areas = self._flow, self._question.idno, self._question.areas.codes
        try:
            await self._ask(latest := Fetched(), None, {}, latest=1)
        except (ReplyTooLarge, Refused):
            await self._ask(fetched := Fetched(), areas, {})
            if not fetched.slices(idno, areas):
                raise
            return fetched
        # A 404 also comes from a wrong address, a gateway or a withdrawn dataflow.
        anything = flow.data_address({}, latest=1)
        if not latest.areas(idno) and not await self._client.read(flow, anything, _count):
            raise ServiceOutage(f"has no figures at all for the dataflow {flow.id} at the moment")
        # Only the latest figures were asked for, so they must not pass for the whole answer.
        return self._fetched if self._matching(self._asked, areas, latest) else latest

    def _how_to_narrow(self) -> str:
        question, call = self._question, self._question.call
        narrowing = [*(BREAKDOWN + name for name in self._flow.breakdowns), "filter", "latest"]
        unused = call.input_names.keys() - call.arguments.keys()
        names = [call.input_names[parameter] for parameter in narrowing if parameter in unused]
        less = "periods" if question.areas.is_single else "areas or periods"
        return f"Ask for fewer {less}" + (f", or give {listed(names, 'or')}." if names else ".")


def _count(rows: Iterable[SdmxRow]) -> int:
    return sum(1 for _ in rows)

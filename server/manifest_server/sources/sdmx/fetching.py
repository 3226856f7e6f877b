"""Makes the requests for one query, from the narrowest to wider ones."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import partial

from manifest_server.common.words import listed
from manifest_server.outbound.web import ReplyTooLarge, ServiceOutage
from manifest_server.sources.base import BREAKDOWN
from manifest_server.sources.sdmx.client import SdmxClient
from manifest_server.sources.sdmx.digest import Digest, digest_of
from manifest_server.sources.sdmx.failures import Key, ReplyQueued, RequestRefused, UnknownCodes
from manifest_server.sources.sdmx.fetched import FetchedObservations
from manifest_server.sources.sdmx.flows import Flow
from manifest_server.sources.tables.figure_index import Slices
from manifest_server.sources.tables.operations.choosing import MOST_OBSERVATIONS
from manifest_server.sources.tables.operations.query import ObservationQuery
from manifest_server.statistics import ALL_TIME, Period
from manifest_server.statistics.sdmx_csv import SdmxRow

Areas = Collection[str] | None
"""None stands for all areas."""
Codes = dict[str, Collection[str]]
"""Holds the codes to ask for in each breakdown."""

_DAYS_IN_A_YEAR = 366


class ObservationFetcher:
    """Asks until each area has its figures, or there is a reason for none.

    Requests are few, because services ration them: the OECD allows 60 an hour.
    """

    def __init__(self, client: SdmxClient, flow: Flow, query: ObservationQuery) -> None:
        self._client = client
        self._flow = flow
        self._query = query
        self._fetched = FetchedObservations()
        self._asked: Codes = {
            name: selection.codes for name, selection in query.codes.items() if selection.codes
        }

    async def fetch(self) -> FetchedObservations:
        """Returns the figures for the query or, if there are none, a sample of what exists."""
        query = self._query
        totals: Codes = {
            name: codes_for_total[:1]
            for name, codes in query.series.breakdowns.items()
            if name not in query.codes and (codes_for_total := query.totals.among(name, codes))
        }
        areas = query.areas.codes
        try:
            await self._ask_for_periods(areas, self._asked | totals)
            if not (answered := self._answered_areas(self._asked | totals)):
                return await self._fetch_what_exists(has_asked_for_totals=bool(totals))
            # A code list may have a total that one of this series' areas lacks.
            if totals and (pending := [area for area in areas or () if area not in answered]):
                await self._ask_for_periods(pending, self._asked)
        except ReplyTooLarge as error:
            kind = ReplyQueued if isinstance(error, ReplyQueued) else ReplyTooLarge
            raise kind(self._how_to_narrow()) from None
        return self._fetched

    async def _ask_for_periods(self, areas: Areas, codes: Codes) -> None:
        query = self._query
        if query.latest and self._flow.time not in self._flow.dimensions:
            count = min(query.latest, MOST_OBSERVATIONS + 1)
            with suppress(RequestRefused):  # not every service can count back
                await self._ask(self._fetched, areas, codes, query.within, count)
                areas = self._areas_short_of_values(self._matching_slices(codes, areas), count)
                if not areas:
                    return
        await self._ask(self._fetched, areas, codes, query.within)

    def _areas_short_of_values(self, slices: Slices, count: int) -> list[str]:
        """Returns the areas where the newest observations may hide older ones that are wanted.

        A service also counts those without a value, and those in the rest of a year.
        """
        fetched, within = self._fetched, self._query.within
        short = (
            slice_.area
            for key, slice_ in slices.items()
            if len(fetched.latest(key, within, count)) < count <= fetched.size(key)
        )
        return list(dict.fromkeys(short))

    async def _ask(
        self,
        fetched: FetchedObservations,
        areas: Areas,
        codes: Codes,
        within: Period = ALL_TIME,
        latest: int | None = None,
    ) -> None:
        """Asks for some areas and codes, and adds the figures to `fetched`."""
        flow = self._flow
        key = {flow.breakdowns[name]: codes[name] for name in codes if name in flow.breakdowns}
        if flow.series:
            key[flow.series] = [self._query.series.record.get("dataflow_code", "")]
        if flow.area and areas:
            key[flow.area] = areas
        reporting = self._client.with_reporting_years
        digest = await self._fetch_digest(key, areas, within, latest)
        if digest.has_reporting_years and flow.id not in reporting:
            reporting.add(flow.id)
            digest = await self._fetch_digest(key, areas, within, latest)
        fetched.add(digest)

    async def _fetch_digest(
        self, key: Key, areas: Areas, within: Period, latest: int | None
    ) -> Digest:
        """Asks for a key, and again without the codes that the service says it lacks."""
        flow, record = self._flow, self._query.series.record
        if flow.id in self._client.with_reporting_years:
            # January 2020 may belong to the reporting year 2019, and a service may go by that.
            start = max(within.first_day - _DAYS_IN_A_YEAR, ALL_TIME.first_day)
            within = within._replace(first_day=start)
        wanted = None if areas is None else frozenset(areas)
        reader = partial(digest_of, flow, record.get("dataflow_code"), wanted)
        while True:
            try:
                return await self._client.read(flow, flow.data_address(key, within, latest), reader)
            except UnknownCodes as lacking:
                if (rest := lacking.rest_of(key, flow.time)) is None:
                    return reader(())
                key = rest

    def _matching_slices(
        self, codes: Codes, areas: Areas, among: FetchedObservations | None = None
    ) -> Slices:
        return {
            key: slice_
            for key, slice_ in (among or self._fetched).slices(self._query.idno, areas).items()
            if all(slice_.codes.get(name) in wanted for name, wanted in codes.items())
        }

    def _answered_areas(self, codes: Codes) -> set[str]:
        """Returns the areas that have figures for these codes in the periods asked for."""
        query = self._query
        return {
            slice_.area
            for key, slice_ in self._matching_slices(codes, query.areas.codes).items()
            if self._fetched.observations([key], query.within, 1)
        }

    async def _fetch_what_exists(self, has_asked_for_totals: bool) -> FetchedObservations:
        """Makes one wider request, to find the periods that exist or a series with no total."""
        idno, areas = self._query.idno, self._query.areas.codes
        try:
            await self._ask(fetched := FetchedObservations(), areas, self._asked)
        except ReplyTooLarge:
            if has_asked_for_totals:
                await self._ask_for_periods(areas, self._asked)
            return self._fetched
        if fetched.slices(idno, areas):
            return fetched
        with suppress(ReplyTooLarge):
            return await self._fetch_other_codes_and_areas()
        return self._fetched

    async def _fetch_other_codes_and_areas(self) -> FetchedObservations:
        """Finds the codes and areas that have figures, for the notice of no data."""
        flow, idno, areas = self._flow, self._query.idno, self._query.areas.codes
        try:
            await self._ask(latest := FetchedObservations(), None, {}, latest=1)
        except (ReplyTooLarge, RequestRefused):
            await self._ask(fetched := FetchedObservations(), areas, {})
            if not fetched.slices(idno, areas):
                raise
            return fetched
        # A 404 also comes from a wrong address, a gateway or a withdrawn dataflow.
        anything = flow.data_address({}, latest=1)
        if not latest.areas(idno) and not await self._client.read(flow, anything, _count_rows):
            raise ServiceOutage(
                f"The data service has no figures at all for the dataflow {flow.id} at the moment."
            )
        # Only the latest figures were asked for, so they must not pass for the whole answer.
        return self._fetched if self._matching_slices(self._asked, areas, latest) else latest

    def _how_to_narrow(self) -> str:
        query, call = self._query, self._query.call
        narrowing = [*(BREAKDOWN + name for name in self._flow.breakdowns), "filter", "latest"]
        unused = call.input_names.keys() - call.arguments.keys()
        names = [call.input_names[parameter] for parameter in narrowing if parameter in unused]
        less = "periods" if query.areas.is_single else "areas or periods"
        return f"Ask for fewer {less}" + (f", or give {listed(names, 'or')}." if names else ".")


def _count_rows(rows: Iterable[SdmxRow]) -> int:
    return sum(1 for _ in rows)

"""The tables, with the figures of each dataflow's series fetched when they are asked for."""

from pathlib import Path

from manifest_server.sources.base import BREAKDOWN
from manifest_server.sources.sdmx.client import SdmxClient
from manifest_server.sources.sdmx.fetched import Fetched
from manifest_server.sources.sdmx.flows import Flow
from manifest_server.sources.tables.observations import Holdings
from manifest_server.sources.tables.question import Question
from manifest_server.sources.tables.source import TableSource
from manifest_server.sources.web import Outage, TooLarge, Web
from manifest_server.values import JsonObject, as_object
from manifest_server.words import listed


class SdmxSource(TableSource):
    def __init__(self, folder: Path, settings: JsonObject, web: Web) -> None:
        entries = as_object(settings.get("dataflows"))
        self._flows = {name: Flow.of(name, as_object(entry)) for name, entry in entries.items()}
        self._client = SdmxClient(web)
        super().__init__(folder, settings)

    async def holdings(self, question: Question) -> Holdings:
        flow = self._flows.get(question.series.dataflow)
        if flow is None:
            return await super().holdings(question)
        return await _Search(self._client, flow, question).holdings()


class _Search:
    """From the narrowest request to wider ones, until there is a figure or a reason for none."""

    def __init__(self, client: SdmxClient, flow: Flow, question: Question) -> None:
        self._client = client
        self._flow = flow
        self._question = question
        code = question.series.record.get("dataflow_code", "")
        self._series = {flow.series: code} if flow.series else {}
        self._place = self._series | ({flow.area: question.area} if flow.area else {})
        self._asked = self._place | self._by_dimension(question.codes)

    def _by_dimension(self, codes: dict[str, str]) -> dict[str, str]:
        dimensions = self._flow.breakdowns
        return {dimensions[name]: code for name, code in codes.items() if name in dimensions}

    async def holdings(self) -> Fetched:
        flow, question = self._flow, self._question
        totals = {
            name: found[0]
            for name, codes in question.series.breakdowns.items()
            if name not in question.codes and (found := question.totals.among(name, codes))
        }
        # A code list may have a total that this series lacks.
        for codes in (totals, {}) if totals else ({},):
            address = flow.data_address(self._asked | self._by_dimension(codes), question.within)
            try:
                fetched = await self._fetch(address)
            except TooLarge:
                raise TooLarge(self._how_to_narrow()) from None
            if self._has_figures(fetched, question.codes | codes):
                return fetched
        return await self._what_exists(fetched)

    async def _fetch(self, address: str) -> Fetched:
        rows = await self._client.rows(self._flow, address)
        return Fetched(self._flow, self._question.series, self._question.area, rows)

    def _has_figures(self, fetched: Fetched, codes: dict[str, str]) -> bool:
        slices = fetched.slices(self._question.idno, None)
        matching = [key for key, own in slices.items() if codes.items() <= own.codes.items()]
        return bool(fetched.observations(matching, self._question.within, 1))

    async def _what_exists(self, empty: Fetched) -> Fetched:
        flow, idno = self._flow, self._question.idno
        try:
            for address in dict.fromkeys(map(flow.data_address, (self._asked, self._place))):
                if (fetched := await self._fetch(address)).slices(idno, None):
                    return fetched
            latest = await self._fetch(flow.data_address(self._series, only_latest=True))
            # A 404 also comes from a wrong address, a gateway or a withdrawn dataflow.
            anything = flow.data_address({}, only_latest=True)
            if not latest.areas(idno) and not await self._client.rows(flow, anything):
                raise Outage(f"has no figures at all for the dataflow {flow.id} at the moment")
        except TooLarge:
            return empty
        # Only the latest figures were asked for, so they must not pass for the whole answer.
        return empty if latest.slices(idno, None) else latest

    def _how_to_narrow(self) -> str:
        call = self._question.call
        unused = (BREAKDOWN + name for name in self._flow.breakdowns)
        names = [
            call.input_names[one]
            for one in unused
            if one in call.input_names.keys() - call.arguments
        ]
        return "Ask for fewer periods" + (f", or give {listed(names, 'or')}." if names else ".")

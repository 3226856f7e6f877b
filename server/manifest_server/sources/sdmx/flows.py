"""Reads a dataflow from the binding, and writes its addresses in two versions of SDMX REST."""

import re
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from datetime import date
from itertools import chain
from urllib.parse import quote, urlencode

from manifest_server.common.errors import CallError, InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject, texts_in
from manifest_server.common.words import listed, quoted
from manifest_server.outbound.hosts import service_address
from manifest_server.statistics import ALL_TIME, Period

APIS = ("2.1", "3.0")
_CODE = re.compile(r"[\w@$-]+")
_MOST_CODES_IN_AN_ADDRESS = 40


@dataclass(frozen=True)
class Service:
    """Names an SDMX service, and the version of the REST API that it speaks."""

    address: str
    api: str

    def structure_address(
        self, agency: str = "", id: str = "", version: str = "", references: str = "none"
    ) -> str:
        """Returns the address of a dataflow's structure or, with no arguments, of them all."""
        if self.api == "2.1":
            resource, steps = "dataflow", (agency or "all", id or "all", version or "latest")
        else:
            resource, steps = "structure/dataflow", (agency or "*", id or "*", version or "~")
        path = "/".join(map(_path_step, steps))
        return f"{self.address}/{resource}/{path}?references={references}"

    @property
    def structure_format(self) -> str:
        version = "2.1" if self.api == "2.1" else "3.0.0"
        return f"application/vnd.sdmx.structure+xml;version={version}"

    @property
    def data_formats(self) -> list[str]:
        """Returns the media types to try in turn. The ECB takes only the second."""
        csv, xml = "application/vnd.sdmx.data+csv;version=", "application/vnd.sdmx.{}+xml;version="
        if self.api == "3.0":
            return [csv + "2.0.0", "text/csv", xml.format("data") + "3.0.0"]
        kinds = ("structurespecificdata", "genericdata")
        return [csv + "1.0.0", "text/csv", *(xml.format(kind) + "2.1" for kind in kinds), "*/*"]


@dataclass(frozen=True)
class Flow(Service):
    """Describes a dataflow, and which of its dimensions hold the time, the series and the area."""

    agency: str
    id: str
    version: str
    dimensions: list[str]
    """They are in the order of the key, which leaves out a true time dimension."""
    time: str = "TIME_PERIOD"
    series: str = ""
    area: str = ""

    @classmethod
    def of(cls, name: str, entry: JsonObject) -> "Flow":
        """Reads an entry of the binding's dataflows, and refuses one that is incomplete."""
        needed = ("address", "api", "agency", "id", "version")
        texts = {key: entry.get(key) or "" for key in (*needed, "time", "series", "area")}
        dimensions = texts_in(entry.get("dimensions"))
        is_whole = all(isinstance(text, str) for text in texts.values())
        if not is_whole or not dimensions or not all(texts[key] for key in needed):
            raise InputError(
                tr(
                    "The dataflow {name} needs {keys} and dimensions.",
                    name=quoted(name),
                    keys=listed(needed),
                )
            )
        if texts["api"] not in APIS or {texts["series"], texts["area"]} - {"", *dimensions}:
            raise InputError(
                tr(
                    "The dataflow {name} needs an api of {versions}, and a series "
                    "and an area that are among its dimensions.",
                    name=quoted(name),
                    versions=listed(APIS, "or"),
                )
            )
        texts |= {"address": service_address(texts["address"]), "time": texts["time"] or cls.time}
        return cls(dimensions=dimensions, **texts)

    def entry(self) -> JsonObject:
        """Returns the dataflow as the binding stores it."""
        return {key: value for key, value in asdict(self).items() if value}

    def codelist_of(self, dimension: str) -> str:
        """Returns the name under which a dimension's codes are kept and served."""
        name = dimension.upper()
        if dimension == self.area:
            return "REF_AREA"
        if name in ("REF_AREA", "SERIES"):
            return f"{name}_2"
        return "UNIT_MEASURE" if name == "UNIT" and "UNIT_MEASURE" not in self.dimensions else name

    @property
    def breakdowns(self) -> dict[str, str]:
        """Returns the dimension behind each breakdown."""
        others = (
            dimension
            for dimension in self.dimensions
            if dimension not in (self.series, self.area, self.time)
        )
        return {self.codelist_of(dimension): dimension for dimension in others}

    def data_address(
        self,
        codes: Mapping[str, Collection[str]],
        within: Period = ALL_TIME,
        latest: int | None = None,
    ) -> str:
        """Asks for some codes of each dimension, or for all where a list would be too long."""
        for code in chain.from_iterable(codes.values()):
            if not _CODE.fullmatch(code):  # a dot, a plus or a star would ask for other figures
                raise CallError(
                    tr("{code} is not a code that an SDMX service can have.", code=quoted(code))
                )
        codes = {
            name: some for name, some in codes.items() if 0 < len(some) <= _MOST_CODES_IN_AN_ADDRESS
        }
        start, end = self._years(within)
        if self.api == "2.1":
            key = ".".join(
                "+".join(map(_path_step, codes.get(name, ()))) for name in self.dimensions
            )
            path = f"data/{self._name(',')}/{key if codes else 'all'}"
            query = {"startPeriod": start, "endPeriod": end}
        else:
            # The key of this version has no "or", so several codes go into the query.
            single = {name: _path_step(*some) for name, some in codes.items() if len(some) == 1}
            key = ".".join(single.get(name, "*") for name in self.dimensions)
            path = f"data/dataflow/{self._name('/')}/{key if single else '*'}"
            query = {f"c[{name}]": ",".join(codes[name]) for name in codes if name not in single}
            if bounds := "+".join(filter(None, (start and f"ge:{start}", end and f"le:{end}"))):
                query[f"c[{self.time}]"] = bounds
        query["lastNObservations"] = str(latest or "")
        written = urlencode({key: value for key, value in query.items() if value}, safe=":+,")
        return f"{self.address}/{path}" + (f"?{written}" if written else "")

    @property
    def availability_address(self) -> str:
        if self.api == "2.1":
            return f"{self.address}/availableconstraint/{self._name(',')}/all"
        return f"{self.address}/availability/dataflow/{self._name('/')}/*"

    def _name(self, separator: str) -> str:
        return separator.join(map(_path_step, (self.agency, self.id, self.version)))

    def _years(self, within: Period) -> tuple[str, str]:
        """Returns whole years, which every service reads alike. The reply is cut later."""
        if self.time in self.dimensions:
            return "", ""
        start, end = (
            "" if day == limit else f"{date.fromordinal(day).year:04}"
            for day, limit in zip(within, ALL_TIME, strict=True)
        )
        return start, end


def _path_step(text: str) -> str:
    return quote(text, safe="@$*~+")

"""Names the ways in which an SDMX service declines, and reads them from XML messages."""

import re
from collections.abc import Collection, Mapping
from xml.etree.ElementTree import Element

from manifest_server.common.messages import tr
from manifest_server.outbound.web import DATA_SERVICE, ReplyTooLarge, ServiceOutage

_TOO_LARGE = {"413", "130", "510"}
_NO_RESULTS = {"100", "404"}
_LACKS_A_VALUE = "INVALID_QUERY_DIMENSION_VALUE"
_NAMED = re.compile(r"(\w+)(?:=([\w@$-]+)|: )")  # GEO=XX, or TIME_PERIOD: >=2030-01-01

Key = Mapping[str, Collection[str]]
"""Holds the codes that are asked for, by dimension."""


class UnreadableReply(ServiceOutage):
    """The reply cannot be read, though one in another format might be."""

    def __init__(self, cause: str = "") -> None:
        super().__init__(
            cause or tr("{service} sent something that is not SDMX data.", service=DATA_SERVICE)
        )


class RequestRefused(ServiceOutage):
    """The service would not take the request as it was put."""


class QueryRejected(RequestRefused):
    """The service named a fault in the query, which another format would not mend."""


class UnknownCodes(QueryRejected):
    """The service refuses a whole query for one code or period that its dataflow lacks."""

    def __init__(self, fault: str) -> None:
        super().__init__(
            tr("{service} lacks a code or a period that was asked for.", service=DATA_SERVICE)
        )
        self.named = set(_NAMED.findall(fault.partition("not allowed")[2].upper()))
        """Pairs each dimension with a code that it lacks. That of time has an empty code."""

    def rest_of(self, key: Key, time: str) -> Key | None:
        """Returns a key that may still have figures, or None if nothing is left to ask for."""
        if any(name == time.upper() for name, _ in self.named):
            return None
        rest = {
            name: [code for code in codes if (name.upper(), code.upper()) not in self.named]
            for name, codes in key.items()
        }
        if not all(rest.values()):
            return None
        if all(len(rest[name]) == len(key[name]) for name in key):
            # It does not say which, so the lists are left open and the reply is filtered.
            rest = {name: codes for name, codes in rest.items() if len(codes) == 1}
            return rest if len(rest) < len(key) else None
        return rest


class ReplyQueued(ReplyTooLarge):
    """The service will prepare so large an answer, and give it when it is asked again."""

    def __init__(self, advice: str = "Ask for less at a time.") -> None:
        super().__init__(f"{advice} Or ask the same in a few minutes: it is being prepared.")


def check_message(root: Element) -> None:
    """Raises what an XML message reports. It passes if it is data, or says that there is none."""
    if root.find("{*}Body/*/{*}queued") is not None:
        raise ReplyQueued
    fault = root if local_name(root) == "Fault" else root.find("{*}Body/{*}Fault")
    messages = root.findall("{*}Footer/{*}Message") + root.findall("{*}ErrorMessage")
    codes = {message.get("code") for message in messages}
    if fault is not None:
        codes.add(fault.findtext("{*}faultcode", "").strip())
    if codes & _TOO_LARGE:
        raise ReplyTooLarge
    severities = [message.get("severity") for message in messages]
    is_error = local_name(root) == "Error" or "Error" in severities
    if (is_error or fault is not None) and codes & _NO_RESULTS:
        return
    if fault is not None and "150" in codes:
        text = fault.findtext("{*}faultstring", "")
        raise (
            UnknownCodes(text)
            if _LACKS_A_VALUE in text
            else QueryRejected(tr("{service} cannot follow the query.", service=DATA_SERVICE))
        )
    if is_error or not local_name(root).endswith("Data"):
        raise UnreadableReply


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]

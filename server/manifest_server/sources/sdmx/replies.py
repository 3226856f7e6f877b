"""Reads SDMX-CSV and SDMX-ML data messages as a stream of flat rows of text."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from xml.etree.ElementTree import Element, ParseError, iterparse

from defusedxml import ElementTree as defused

from manifest_server.common.decoding import encoding_of
from manifest_server.common.messages import tr
from manifest_server.outbound.web import DATA_SERVICE
from manifest_server.sources.sdmx.failures import UnreadableReply, check_message, local_name
from manifest_server.statistics.sdmx_csv import UNUSED, SdmxCsvLayout
from manifest_server.statistics.sdmx_csv import SdmxRow as SdmxRow

_SAMPLE_ROWS = 200
# In SDMX-CSV the separator is whatever follows the first word.
_FIRST_WORD = re.compile(r'"?[^,;\t|\["\n]*(?:\[[^\]]*\])?"?([,;\t|])')
_ABOUT_THE_ELEMENT = re.compile(r"\{|(action|type|structureRef|setID|valid\w+Date|publication\w+)$")
_MARKED_AS_MISSING = ("", UNUSED, "#N/A")


def is_xml(body: bytes) -> bool:
    return _start_of(body).startswith(b"<")


def rows_of(body: bytes, time: str) -> Iterator[SdmxRow]:
    """Yields a message's rows. A fault may come after the last, so none counts until then."""
    if not _start_of(body):
        return iter(())
    return _from_xml(body, time) if is_xml(body) else _from_csv(body, time)


def _start_of(body: bytes) -> bytes:
    return body[:200].lstrip(b"\xef\xbb\xbf \t\r\n")


def _from_csv(body: bytes, time: str) -> Iterator[SdmxRow]:
    # RFC 4180 lets the last line go without a break, but nothing else shows that its last value is
    # whole: a gateway may pass on half a reply with a fitting length. SDMX-ML is then asked for.
    if not body.rstrip(b"\0").endswith((b"\n", b"\r")):
        raise UnreadableReply(
            tr("{service} broke off in the middle of a line.", service=DATA_SERVICE)
        )
    lines = io.TextIOWrapper(io.BytesIO(body), _encoding(body), newline="")
    first_line = next(filter(str.strip, lines), "").lstrip()
    if not (first_word := _FIRST_WORD.match(first_line)):
        raise UnreadableReply
    records = csv.reader(chain([first_line], lines), delimiter=first_word[1], strict=True)
    stripped = (list(map(str.strip, cells)) for cells in records if any(cells))
    try:
        titles, *sample = list(islice(stripped, _SAMPLE_ROWS)) or [[]]
        layout = SdmxCsvLayout(titles, sample, time)
        if not {"OBS_VALUE", time} <= layout.positions.keys():
            raise UnreadableReply
        for cells in chain(sample, stripped):
            if len(cells) != len(titles):  # cut off, or split at a comma inside a number
                raise UnreadableReply(
                    tr("{service} sent a row that does not fit its header.", service=DATA_SERVICE)
                )
            codes, _ = layout.split(cells)
            if not layout.is_deletion(codes):
                row = layout.row(codes)
                if first_word[1] != "," and "OBS_VALUE" in row:
                    row["OBS_VALUE"] = row["OBS_VALUE"].replace(",", ".")
                yield row
    except csv.Error:
        raise UnreadableReply from None


def _encoding(body: bytes) -> str:
    try:
        body.decode()
    except UnicodeDecodeError:
        if (encoding := encoding_of(body)) is None:
            raise UnreadableReply from None
        return encoding
    return "utf-8-sig"


def _from_xml(body: bytes, time: str) -> Iterator[SdmxRow]:
    try:
        # Entities can only be declared before the root, so the quick parser is safe from there.
        next(defused.iterparse(io.BytesIO(body), ("start",)))
        yield from _streamed(body, time)
    except (ParseError, ValueError, LookupError):  # the last two also name an unknown encoding
        raise UnreadableReply from None


def _streamed(body: bytes, time: str) -> Iterator[SdmxRow]:
    """Reads each series when it ends, and then lets go of it."""
    path: list[Element] = []
    dataset_values: SdmxRow = {}
    observation_dimension = time
    for event, element in iterparse(io.BytesIO(body), ("start", "end")):
        if event == "start":
            path.append(element)
            if len(path) == 2:
                dataset_values = _attributes_of(element)
            continue
        path.pop()
        if not path:
            check_message(element)
        elif len(path) == 2 and local_name(path[1]) == "DataSet":
            if path[1].get("action") != "Delete":
                yield from _rows_in(element, dataset_values, observation_dimension)
                dataset_values |= _values_in(element, observation_dimension)
            element.clear()
        elif len(path) == 2 and local_name(element) == "Structure":
            observation_dimension = element.get("dimensionAtObservation", time).upper()


def _rows_in(element: Element, inherited: SdmxRow, observation_dimension: str) -> Iterator[SdmxRow]:
    kind = local_name(element)
    if kind not in ("Series", "Obs", "Group", "Atts"):
        return
    row = (inherited if kind in ("Series", "Obs") else {}) | _attributes_of(element)
    for child in element:
        row |= _values_in(child, observation_dimension)
    if kind != "Series":
        yield row
    for child in element:
        yield from _rows_in(child, row, observation_dimension)


def _attributes_of(element: Element) -> SdmxRow:
    """Returns an element's XML attributes, where structure-specific messages give values."""
    return {
        name.upper(): text
        for name, text in element.attrib.items()
        if text not in _MARKED_AS_MISSING and not _ABOUT_THE_ELEMENT.match(name)
    }


def _values_in(child: Element, observation_dimension: str) -> SdmxRow:
    """Returns the values in a child element, where generic messages give them."""
    kind = local_name(child)
    if kind in ("SeriesKey", "ObsKey", "GroupKey", "Attributes"):
        values = {value.get("id", "").upper(): value.get("value", "") for value in child}
    elif kind in ("ObsDimension", "ObsValue"):
        values = {
            "OBS_VALUE" if kind == "ObsValue" else observation_dimension: child.get("value", "")
        }
    elif kind == "Comp":
        values = {child.get("id", "").upper(): " ".join("".join(child.itertext()).split())}
    else:
        return {}
    return {name: text for name, text in values.items() if text not in _MARKED_AS_MISSING}

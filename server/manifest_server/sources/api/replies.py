"""Tells whether an API's reply is an error, and maps its fields to outputs."""

import json
import math
import re
from typing import Any

from manifest_server.common.decoding import decode_text
from manifest_server.common.errors import CallError
from manifest_server.common.messages import sentences, tr
from manifest_server.common.values import (
    ABSENT,
    JsonObject,
    as_object,
    as_text,
    compact,
    is_number,
    value_at_pointer,
)
from manifest_server.outbound.web import (
    DATA_SERVICE,
    Reply,
    ReplyTooLarge,
    ServiceOutage,
    fit_for_a_model,
)
from manifest_server.statistics import (
    PUBLISHED_VALUE,
    VOCABULARY,
    StatusScheme,
    is_placeholder_zero,
    is_withheld,
    parse_figure,
)

_MESSAGE_POINTERS = (
    "/error/message",
    "/0/message/0/value",
    "/message",
    "/error",
    "/detail",
    "/title",
)
_FAILED = re.compile(r"error|fail|not_processed|^[45]\d\d$", re.I)
_ALL_IS_WELL = re.compile(r"ok\b|success|no (data|results?|records?|rows)( found)?\.?$", re.I)
_NO_VALUE = ("", "nan", "na", "n/a", "null", ":", "..", "...")


class UnexpectedReply(ServiceOutage):
    """Says that a reply does not have the fields that the binding maps."""

    def __init__(self) -> None:
        super().__init__("The data service answered in another shape than this tool expects.")


def document_of(reply: Reply, errors: JsonObject) -> Any:
    """Returns the JSON of a reply that is an answer, and raises an error for any other."""
    try:
        text = decode_text(reply.body) or ""
        document = json.loads(text, parse_float=_parse_finite_figure, parse_constant=lambda _: None)
        compact(document).encode()
    except (ValueError, RecursionError):
        document = None if reply.status == 204 else ABSENT
    if reply.status == 413:
        raise ReplyTooLarge
    if reply.status == 202:
        raise ServiceOutage(tr("{service} is still preparing the answer.", service=DATA_SERVICE))
    if reply.status >= 500:
        raise ServiceOutage(
            tr("{service} failed (HTTP {status}).", service=DATA_SERVICE, status=reply.status)
        )
    if reply.status in (401, 407):
        raise ServiceOutage(
            tr(
                "{service} denied access (HTTP {status}).",
                service=DATA_SERVICE,
                status=reply.status,
            )
        )
    if reply.status >= 300 or _is_error(document, errors):
        candidates = (errors["message"],) if errors.get("message") else _MESSAGE_POINTERS
        messages = (as_text(value_at_pointer(document, as_text(pointer))) for pointer in candidates)
        reason = fit_for_a_model(next(filter(None, messages), ""))
        advice = tr("Check each input. This does not mean that there is no such figure.")
        raise CallError(sentences(_refusal(reply.status, reason), advice))
    if document is ABSENT:
        raise ServiceOutage(tr("{service} did not answer with JSON.", service=DATA_SERVICE))
    return document


def _refusal(status: int, reason: str) -> str:
    """Words a refusal, which an officer also sees on fetching a sample reply."""
    if status == 404 and reason:
        return tr(
            "The data service found nothing under these names: {reason}.", reason=reason.rstrip(".")
        )
    if status == 404:
        return tr("The data service found nothing under these names.")
    if reason:
        return tr("The data service refused the request: {reason}.", reason=reason.rstrip("."))
    return tr("The data service refused the request.")


def _parse_finite_figure(text: str) -> Any:
    number = parse_figure(text)
    return number if number is not None and math.isfinite(number) else None


def _is_error(document: Any, errors: JsonObject) -> bool:
    """Tells whether a reply is an error, by the binding's field or else by the usual forms."""
    if place := as_text(errors.get("at")):
        mark = value_at_pointer(document, place)
        if wanted := as_text(errors.get("equals")):
            return mark is not ABSENT and wanted in (mark, compact(mark))
        return mark is not ABSENT and bool(mark)
    if isinstance(document, list):  # as the World Bank sends one
        return len(document) == 1 and as_object(document[0]).keys() == {"message"}
    top = {name.lower(): value for name, value in as_object(document).items()}
    # A record may have a status of its own, and then has no message beside it.
    has_a_failed_status = _FAILED.search(str(top.get("status"))) and (
        len(top) == 1 or "message" in top
    )
    return bool(
        has_a_failed_status
        or any(top.get(name) and not is_number(top[name]) for name in ("error", "errors"))
        or any(top.get(name) is False for name in ("success", "ok"))
    )


def rows_in(document: Any, pointer: str) -> list[Any]:
    rows = value_at_pointer(document, pointer)
    if document is None or rows in (None, {}):
        return []
    if not isinstance(rows, list | dict):
        raise UnexpectedReply
    return rows if isinstance(rows, list) else [rows]


def require_no_complaint(document: Any) -> None:
    """Refuses a message beside no data, which may report a failure and not "No data"."""
    message = next(
        filter(
            None,
            (as_text(value_at_pointer(document, pointer)) for pointer in _MESSAGE_POINTERS[:-1]),
        ),
        "",
    )
    if message and not _ALL_IS_WELL.match(message):
        reason = fit_for_a_model(message).rstrip(".")
        raise ServiceOutage(
            f"The data service sent no data, and said: {reason}."
            if reason
            else "The data service sent no data."
        )


def pointers(definition: JsonObject, kind: str) -> dict[str, str]:
    """Returns the pointers of the outputs that come from each "row", or from the "reply"."""
    outputs = as_object(definition.get("outputs")).items()
    return {name: as_text(pointer[kind]) for name, pointer in outputs if kind in as_object(pointer)}


def require_figures(sources: list[Any], outputs: dict[str, str]) -> None:
    """Refuses rows that lack the fields, lest a renamed one pass for missing figures."""
    absent = never_sent(sources, outputs)
    if {"OBS_VALUE", "TIME_PERIOD"}.intersection(absent) or (
        absent and len(absent) == len(outputs)
    ):
        raise UnexpectedReply


def never_sent(sources: list[Any], outputs: dict[str, str]) -> list[str]:
    """Returns the outputs whose field is in none of the sources."""
    return [
        name
        for name, pointer in outputs.items()
        if sources and all(value_at_pointer(source, pointer) is ABSENT for source in sources)
    ]


def map_outputs(
    sources: list[Any], outputs: dict[str, str], scheme: StatusScheme = StatusScheme.USUAL
) -> list[JsonObject]:
    """Returns a record for each source, with the value at each output's pointer."""
    records = [
        {name: value_at_pointer(source, pointer) for name, pointer in outputs.items()}
        for source in sources
    ]
    if {"OBS_VALUE", "TIME_PERIOD"} & outputs.keys():
        require_figures(sources, outputs)
    return [
        _with_safe_figure(
            {name: as_output(name, value) for name, value in sent.items()}, sent, scheme
        )
        for sent in records
    ]


def _with_safe_figure(record: JsonObject, sent: JsonObject, scheme: StatusScheme) -> JsonObject:
    """Returns the record without a withheld or placeholder figure, and with a bound as text."""
    if "OBS_VALUE" not in record:
        return record
    status, written = record.get("OBS_STATUS") or "", _as_written(sent["OBS_VALUE"])
    if withholding_mark(record, scheme):
        return record | {"OBS_VALUE": None}
    if record["OBS_VALUE"] is None:
        return record if written.lower() in _NO_VALUE else record | {"OBS_VALUE_TEXT": written}
    return record | {"OBS_VALUE": None} if is_placeholder_zero(written, status) else record


def withholding_mark(record: JsonObject, scheme: StatusScheme) -> str:
    """Returns the confidentiality or the status that withholds a record's figure, if any."""
    status, confidentiality = (record.get(name) or "" for name in ("OBS_STATUS", "CONF_STATUS"))
    if is_withheld("", confidentiality):
        return confidentiality
    return status if is_withheld(status, scheme=scheme) else ""


def _as_written(value: Any) -> str:
    if value is None or value is ABSENT:
        return ""
    return value.strip() if isinstance(value, str) else getattr(value, "published", compact(value))


def as_output(name: str, value: Any) -> Any:
    """Returns a value in the type that the output schema promises for this name."""
    if name not in VOCABULARY:
        return None if value is ABSENT else value
    term, written = VOCABULARY[name], _as_written(value)
    if term.type == "string":
        return written or (None if term.nullable else "")
    if term.type in ("array", "object"):
        if not isinstance(value, list if term.type == "array" else dict):
            raise UnexpectedReply
        return value
    number = parse_figure(written) if PUBLISHED_VALUE.fullmatch(written) else None
    if term.type == "integer" and (written or not term.nullable):
        if number is None or number != int(number):
            raise UnexpectedReply
        return int(number)
    return number

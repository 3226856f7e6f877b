"""Defines what the check reports, and how a warning is accepted."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from manifest_server.check.rule import SEVERITIES, Fix, Severity
from manifest_server.common.messages import join_texts, tr
from manifest_server.common.values import (
    ABSENT,
    JsonObject,
    JsonPath,
    as_list,
    as_object,
    as_text,
    compact,
    pointer,
    value_at,
    with_sorted_keys,
)


class Finding(NamedTuple):
    rule: str
    severity: Severity
    tool: str | None
    place: JsonPath
    title: str
    detail: str
    why: str
    fix: Fix | None = None
    cause: str = ""
    stops_the_server: bool = False
    accepted_because: str | None = None
    remedy: JsonPath = ()
    """Where it is mended, if that is not its own place."""
    origin: tuple[str, int] | None = None
    """The file in the project folder and the line, for a finding outside the manifest."""

    @property
    def path(self) -> str:
        """Returns a JSON Pointer to the field."""
        return pointer(self.place)

    @property
    def message(self) -> str:
        return tr("{title}: {detail}", title=self.title, detail=self.detail)


def tally(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return join_texts(", ", (severity.tally(counts[severity]) for severity in SEVERITIES))


def acceptance_for(finding: Finding, document: Any) -> JsonObject:
    """Returns what identifies this warning on this very text, wherever its tool is moved to."""
    place, entry = finding.place, {"rule": finding.rule}
    if len(place) > 1 and isinstance(item := value_at(document, place[:2]), dict):
        name = str(item.get("id") or item.get("uri") or item.get("name"))
        if place[0] == "tools":
            entry["tool"], place = name, place[2:]
        else:
            place = (place[0], name, *place[2:])
    value = value_at(document, finding.place)
    # Saving a file may reorder keys, and that must not make an acceptance lapse.
    subject = compact([finding.cause, None if value is ABSENT else with_sorted_keys(value)])
    fingerprint = hashlib.sha256(subject.encode(errors="replace")).hexdigest()[:12]
    return entry | {"field": pointer(place), "fingerprint": fingerprint}


def with_acceptance(finding: Finding, document: JsonObject) -> Finding:
    """Adds the reason for which the manifest accepts a warning, if it does."""
    entries = [as_object(entry) for entry in as_list(document.get("accepted"))]
    if finding.severity is Severity.WARNING and entries:
        identity = acceptance_for(finding, document)
        for entry in entries:
            if identity.items() <= entry.items() and as_text(entry.get("reason")).strip():
                return finding._replace(accepted_because=entry["reason"])
    return finding

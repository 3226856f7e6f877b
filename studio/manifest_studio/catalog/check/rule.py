"""Defines a rule on the binding or on the data."""

from typing import NamedTuple

from manifest_server.check import Finding, Fix, Severity
from manifest_server.common.values import JsonPath


class ProjectRule(NamedTuple):
    """Holds what all of a rule's findings share. `title` and `why` are messages."""

    id: str
    severity: Severity
    title: str
    why: str

    def finding(
        self,
        place: JsonPath,
        detail: str,
        cause: str = "",
        tool: str | None = None,
        fix: Fix | None = None,
    ) -> Finding:
        """Returns a finding of this rule.

        `cause` is what an acceptance is given for, and the acceptance lapses when it changes. It is
        stored as a fingerprint, so it must hold no wording.
        """
        return Finding(
            self.id, self.severity, tool, place, self.title, detail, self.why, fix, cause
        )

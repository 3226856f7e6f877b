"""What a rule on the binding or the data is."""

from typing import NamedTuple

from manifest_server.check import Finding, Fix, Severity
from manifest_server.common.values import JsonPath


class ProjectRule(NamedTuple):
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
        """`cause` is what an acceptance is given for. When it changes, the acceptance lapses."""
        return Finding(
            self.id, self.severity, tool, place, self.title, detail, self.why, fix, cause
        )

"""Gives other programs the design check, with findings whose texts are exactly `str`."""

from typing import Any

from manifest_server.check import engine
from manifest_server.check.findings import Finding
from manifest_server.common.messages import plain_text


class PlainFinding(Finding):
    """Holds no subclass of `str`, because some libraries refuse one, as `yaml.safe_dump` does."""

    __slots__ = ()

    @property
    def message(self) -> str:
        return plain_text(super().message)


def check_manifest(document: Any) -> list[Finding]:
    """Returns the findings on any JSON value, the most severe first, less the accepted warnings."""
    return [PlainFinding._make(map(_plain, finding)) for finding in engine.check_manifest(document)]


def _plain(value: Any) -> Any:
    return plain_text(value) if isinstance(value, str) else value

"""The design check."""

from manifest_server.check.engine import all_findings, check_manifest
from manifest_server.check.findings import Finding

__all__ = ["Finding", "all_findings", "check_manifest"]

"""Finds out whether a running server, ours or not, does what the design says."""

from manifest_studio.publishing.agreement.comparison import compare

__all__ = ["compare", "records"]

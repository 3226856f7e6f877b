"""Locates the files that ship with the studio."""

from pathlib import Path

_IN_A_WHEEL = Path(__file__).parents[1] / "_bundled"
# An editable install does not see the files that the wheel is built with.
_ROOT = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else Path(__file__).parents[3]

EXAMPLE = _ROOT / "manifests" / "statistics-example"
DOCUMENTS_EXAMPLE = _ROOT / "manifests" / "documents-example"
STREAMLIT_CONFIG = _ROOT / ".streamlit" / "config.toml"
LICENSE = _ROOT / "LICENSE"

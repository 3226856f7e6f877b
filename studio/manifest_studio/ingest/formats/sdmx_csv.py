"""SDMX-CSV 1 and 2, in any label mode."""

import re
from functools import lru_cache

from manifest_studio.ingest.containers.sheet import Cell, Sheet, text_of
from manifest_studio.ingest.formats.declaration import Declaration
from manifest_studio.ingest.formats.start import Start
from manifest_studio.ingest.notation.titles import role_by_title, squeezed
from manifest_studio.ingest.roles import Role

_CODE_AND_LABEL = re.compile(r"([\w@$.-]+): ?(?!//)(.*)", re.DOTALL)
_FLOW = re.compile(r"(?:[\w.]+:)?([\w@-]+)(?:\$\w+)?(?:\([^)]*\))?(?:: (.*))?", re.DOTALL)
_FLOW_TITLES = ("dataflow", "structureid")
_ROLES = {
    "action": Role.ACTION,
    # The IMF's values are in units already, and its SCALE only says how they are displayed.
    "scale": Role.IGNORE,
}


def declare(start: Start) -> tuple[Sheet, Declaration] | None:
    if not ({"obsvalue", "timeperiod"} <= start.names or start.names & set(_FLOW_TITLES)):
        return None
    titles = [_identifier(title) for title in start.titles]
    patterns = {n: pattern for n in range(len(titles)) if (pattern := _pattern(start, n))}
    roles = {title: str(_ROLES[squeezed(title)]) for title in titles if squeezed(title) in _ROLES}
    roles |= {f"{titles[n]} (name)": f"label:{titles[n]}" for n in patterns}
    flow = next((title for title in titles if squeezed(title) in _FLOW_TITLES), "")
    has_series = Role.SERIES in map(role_by_title, titles)
    declaration = Declaration(
        "SDMX-CSV", roles, series_column="" if has_series else flow, has_partial_keys=True
    )

    def rewrite(row: list[str | Cell]) -> list[str | Cell]:
        for column, pattern in patterns.items():
            row[column], label = _split(pattern, text_of(row[column]))
            row.append(label)
        # A tilde is a dimension that the row does not use.
        return ["" if cell == "~" else cell for cell in row] if "~" in row else row

    return start.rewritten(
        [*titles, *(f"{titles[n]} (name)" for n in patterns)], rewrite
    ), declaration


def _identifier(title: str) -> str:
    name = title.partition(": ")[0]
    return name if name.startswith("attribute:") else name.partition("[")[0]


def _pattern(start: Start, column: int) -> re.Pattern[str] | None:
    """For a column whose cells are written as "code: label", which becomes two columns."""
    name, has_label, _ = start.titles[column].partition(": ")
    if squeezed(name) in _FLOW_TITLES:
        return _FLOW
    texts = start.texts_in(column)
    is_prose = role_by_title(name) is Role.NOTE or name.startswith("attribute:")
    is_labelled = has_label or (texts and all(map(_CODE_AND_LABEL.fullmatch, texts)))
    return _CODE_AND_LABEL if is_labelled and not is_prose else None


@lru_cache(maxsize=65536)
def _split(pattern: re.Pattern[str], text: str) -> tuple[str, str]:
    match = pattern.fullmatch(text)
    return (match[1], match[2] or "") if match else (text, "")

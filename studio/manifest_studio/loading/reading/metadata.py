"""Tables and files that describe series, codes or releases, and hold no figures."""

import html
import re
from collections.abc import Iterator

from manifest_server.errors import InputError
from manifest_server.manifest.reading import parse_document
from manifest_server.values import as_object, walk
from manifest_server.words import quoted
from manifest_studio.loading.reading.account import Account
from manifest_studio.loading.reading.dates import looks_like_a_period, period_in_title
from manifest_studio.loading.reading.facts import Facts, Record
from manifest_studio.loading.reading.frames import Frame, written_title
from manifest_studio.loading.reading.numbers import looks_like_a_figure
from manifest_studio.loading.reading.titles import (
    field_by_title,
    rank_of,
    role_by_title,
    says_code,
    says_label,
    squeezed,
)

_CALENDAR_COLUMNS = {"series": "SERIES", "period": "TIME_PERIOD", "note": "note"}
_FRONT_MATTER = re.compile(r"\A\s*---\s*\n(.*?)\n---", re.DOTALL)


def metadata_in(frame: Frame) -> tuple[Facts, Account] | None:
    """None for a table that may hold figures."""
    titles = list(map(written_title, frame.titles))
    roles = list(map(role_by_title, titles))
    fields = list(map(field_by_title, titles))
    if "value" in roles or _has_a_period_column(frame) or any(map(period_in_title, titles)):
        return None
    facts, account = Facts(), Account(frame.sheet.name)
    rows = _rows(frame, account)
    is_calendar = "RELEASE" in fields and "series" in roles and "idno" not in fields
    if {"codelist", "code"} <= set(map(squeezed, titles)):
        _codes(facts, titles, rows)
    elif (
        is_calendar
        and all(r in _CALENDAR_COLUMNS or f for r, f in zip(roles, fields, strict=True))
        and "name" not in fields
    ):
        names = [
            _CALENDAR_COLUMNS.get(role) or field for role, field in zip(roles, fields, strict=True)
        ]
        facts.calendar = [_record(names, cells) for cells in rows]
        facts.is_ours = True
    elif "period" in roles:
        return None
    elif "idno" in fields or (
        "series" in roles and any(fields) and not _has_figures(frame, fields)
    ):
        _series(facts, frame, titles, rows)
    elif "area" in roles and any(map(says_label, titles)) and not _has_figures(frame, fields):
        _areas(facts, titles, rows)
    else:
        return None
    return facts, account


def _has_a_period_column(frame: Frame) -> bool:
    return bool(frame.distinct[0]) and all(map(looks_like_a_period, frame.distinct[0]))


def _has_figures(frame: Frame, fields: list[str]) -> bool:
    """Counts of observations and the like, which an index sheet has, are whole numbers."""
    columns = (texts for texts, field in zip(frame.distinct, fields, strict=True) if not field)
    return any(
        texts and all(map(looks_like_a_figure, texts)) and "." in "".join(texts)
        for texts in columns
    )


def _rows(frame: Frame, account: Account) -> Iterator[list[str]]:
    for line, cells in frame.lines():
        account.rows += 1
        if reason := frame.why_no_data(cells):
            account.leave_out(line, reason)
        else:
            yield cells


def _record(names: list[str], cells: list[str]) -> Record:
    return {name: str(cell) for name, cell in zip(names, cells, strict=False) if name and cell}


def _codes(facts: Facts, titles: list[str], rows: Iterator[list[str]]) -> None:
    facts.is_ours = True
    names = [title.lower() if "@" in title else squeezed(title) for title in titles]
    for record in (_record(names, cells) for cells in rows):
        if "codelist" not in record or "code" not in record:
            raise InputError("Each row of a table of codes needs both a codelist and a code.")
        labels = {name: text for name, text in record.items() if name.partition("@")[0] == "label"}
        key = record["codelist"].upper(), record["code"]
        if facts.labels.setdefault(key, labels) != labels:
            raise InputError(f"The code {quoted(key[1])} of {key[0]} has two different labels.")


def _series(facts: Facts, frame: Frame, titles: list[str], rows: Iterator[list[str]]) -> None:
    names = list(map(field_by_title, titles))
    facts.is_ours = "idno" in names
    if facts.is_ours:
        names = [name or title for name, title in zip(names, titles, strict=True)]
    else:
        names[_code_column(titles, "series")] = "idno"
    for record in (_record(names, cells) for cells in rows):
        if (idno := record.pop("idno", None)) is None:
            raise InputError(f"{frame.sheet.name} has a row with no identifier of a series.")
        facts.series.setdefault(idno, {})
        for name, text in record.items():
            facts.say(idno, name, text)


def _areas(facts: Facts, titles: list[str], rows: Iterator[list[str]]) -> None:
    code = _code_column(titles, "area")
    label = next(at for at, title in enumerate(titles) if says_label(title))
    for cells in rows:
        if cells[code] and cells[label]:
            facts.labels["REF_AREA", cells[code]] = {"label": cells[label]}


def _code_column(titles: list[str], role: str) -> int:
    columns = (at for at, title in enumerate(titles) if role_by_title(title) == role)
    return min(columns, key=lambda at: (not says_code(titles[at]), rank_of(titles[at])))


def open_sdg_facts(text: str, name: str) -> Facts | None:
    """From an indicator's metadata file, which is YAML, alone or at the top of a Markdown file."""
    if not re.search(r"^indicator_(number|name):", text, re.MULTILINE):
        return None
    yaml = match[1] if (match := _FRONT_MATTER.match(text)) else text
    document = parse_document(
        yaml.encode(), f"{name}.yaml", lambda one: (p for p, _ in walk(one) if p)
    )
    written = {key: one for key, one in as_object(document.value).items() if isinstance(one, str)}
    if not (idno := written.get("indicator_number", "").replace(".", "-")):
        raise InputError(f"{name} has no indicator_number.")
    facts = Facts()
    for key, value in written.items():
        # The indicator's name is often a key into Open SDG's translations.
        if (field := field_by_title(key)) and not value.startswith("global_"):
            plain = html.unescape(re.sub(r"</?[a-zA-Z][^>]*>", " ", value))
            facts.say(idno, field, " ".join(plain.split()))
    return facts

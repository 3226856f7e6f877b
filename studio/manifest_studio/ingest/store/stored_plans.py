"""Remembers a project's tables and how each was read, so that its next release needs no choices."""

import json
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.manifest import refuse_newer_format, write_json
from manifest_studio.ingest.choices import SheetChoices, TableChoices
from manifest_studio.ingest.store.far_revisions import FarRevisions

FILE_NAME = "readings.json"
_FORMAT_VERSION = 2
_DATE_IN_A_NAME = re.compile(r"(19|20)\d\d([-_ ]?(q[1-4]|m?\d\d)){0,2}(?!\d)| ?\(\d+\)")
_FEWEST_SHARED_COLUMNS = 0.5
_UNTITLED = re.compile(r"Column \d+|Header row|Section headings")


@dataclass(frozen=True)
class StoredPlan:
    """Holds what is kept of one table.

    Its signatures are undated words that identify its releases.
    """

    file: str
    """Holds the signature of the file's name, the sheet's name and the lines above the header."""
    columns: list[str]
    choices: TableChoices
    id: str = ""
    """Is empty for a table that was stored in format version 1, which had no identifiers."""
    title: str = ""
    title_signature: str = ""
    tab_signature: str = ""
    prefix: str = ""


class RecalledPlan(NamedTuple):
    """Holds the stored plan that best fits a table of a new load."""

    plan: StoredPlan
    is_same: bool
    """Tells whether its name or its title agrees too, and not only its columns."""


@dataclass
class StoredPlans:
    """Holds the content of data/readings.json, whose keys are the names of these fields."""

    readings: list[StoredPlan] = field(default_factory=list)
    """Holds the plans, which the file calls readings."""
    addresses: dict[str, str] = field(default_factory=dict)
    """Holds the address that each table's next release is fetched from, by table identifier."""
    texts: dict[str, dict[str, str]] = field(default_factory=dict)
    """Holds a checksum of what files last said in each field of each series."""
    sheets: dict[str, SheetChoices] = field(default_factory=dict)
    """Holds the choices for whole sheets, by the signature of their name and first row."""
    encodings: dict[str, str] = field(default_factory=dict)
    """Holds the unusual encodings, by the signature of a file's name."""
    far_revisions: dict[str, FarRevisions] = field(default_factory=dict)
    """Holds each series' revisions that may be slips, which the check reports."""
    distinct_codes: dict[str, list[list[str]]] = field(default_factory=dict)
    """Holds the groups of namesakes that were said to be different codes, by code list."""

    @classmethod
    def read(cls, folder: Path) -> "StoredPlans":
        if not (file := folder / FILE_NAME).exists():
            return cls()
        try:
            stored = json.loads(file.read_bytes())
            refuse_newer_format(stored, f"data/{FILE_NAME}", _FORMAT_VERSION)
            return TypeAdapter(cls).validate_python(stored)
        except (ValueError, TypeError):
            raise InputError(
                tr("data/{name} is damaged. Delete it, and make the choices again.", name=FILE_NAME)
            ) from None

    def as_file(self) -> bytes:
        plain = TypeAdapter(type(self)).dump_python(self, mode="json", exclude_defaults=True)
        return write_json({"formatVersion": _FORMAT_VERSION, **plain}).encode()

    def with_id(self, table: str) -> StoredPlan | None:
        return next((plan for plan in self.readings if table and plan.id == table), None)

    def id_of(self, signature: StoredPlan) -> str:
        """Returns the identifier under which a table has just been remembered."""
        wanted = signature.file, signature.columns
        return next(old.id for old in self.readings if (old.file, old.columns) == wanted)

    def recall(self, new: StoredPlan) -> RecalledPlan | None:
        """Returns the stored plan of the table's last release, or else of one that has the same
        columns."""
        titled = [
            old
            for old in self.readings
            if old.title_signature == new.title_signature != "" and share_columns(old, new)
        ]
        alike = [old for old in self.readings if old.columns == new.columns]
        named = [old for old in alike if old.file == new.file]
        same = named or [old for old in titled if old.tab_signature == new.tab_signature]
        if same:
            return RecalledPlan(same[-1], True)
        if not alike:
            return None
        is_only = len({old.choices.series for old in alike}) == 1
        choices = alike[-1].choices
        # What was said of one table's subject, or of a column without a title, fits no other table.
        roles = {title: role for title, role in choices.roles.items() if not _UNTITLED.match(title)}
        choices = replace(
            choices,
            roles=roles,
            series=choices.series if is_only else "",
            title="",
            unit="",
            area="",
            use="",
        )
        return RecalledPlan(replace(alike[-1], choices=choices, prefix=""), False)

    def remember(self, new: StoredPlan, replacing: StoredPlan | None) -> None:
        def is_outdated(old: StoredPlan) -> bool:
            is_replaced = replacing and (old.file, old.columns) == (
                replacing.file,
                replacing.columns,
            )
            return bool(is_replaced) or (old.file, old.columns) == (new.file, new.columns)

        self.readings = [*(old for old in self.readings if not is_outdated(old)), new]

    def forget(self, table: str, idnos: Iterable[str]) -> None:
        """Takes a table that is removed, with its series."""
        self.readings = [plan for plan in self.readings if plan.id != table]
        self.addresses.pop(table, None)
        for idno in idnos:
            self.texts.pop(idno, None)
            self.far_revisions.pop(idno, None)

    def encoding_of(self, stem: str) -> str:
        return self.encodings.get(name_signature(stem), "")

    def last_said(self, idno: str, name: str, text: str) -> bool | None:
        """Tells whether files last said this in a field. None if they have never said anything."""
        last = self.texts.get(idno, {}).get(name)
        return None if last is None else last == _checksum(text)

    def note(self, idno: str, name: str, text: str) -> None:
        self.texts.setdefault(idno, {})[name] = _checksum(text)


def name_signature(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", _DATE_IN_A_NAME.sub("", name.lower())))


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


def share_columns(old: StoredPlan, new: StoredPlan) -> bool:
    """Tells whether two tables have most columns in common. A release may add or drop one."""
    shared, either = set(old.columns) & set(new.columns), {*old.columns, *new.columns}
    return len(shared) >= len(either) * _FEWEST_SHARED_COLUMNS

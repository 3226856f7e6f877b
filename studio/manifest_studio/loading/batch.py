"""The files of one load, opened: which hold figures, which describe them, and which neither."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from manifest_server.decoding import decoded
from manifest_server.errors import InputError
from manifest_studio.loading.reading.account import Account
from manifest_studio.loading.reading.choices import Unclear
from manifest_studio.loading.reading.facts import Facts
from manifest_studio.loading.reading.frames import Frame, frame_of, with_sheet_name
from manifest_studio.loading.reading.metadata import metadata_in, open_sdg_facts
from manifest_studio.loading.reading.roles import proposed_roles
from manifest_studio.loading.reading.sheets import sheets_of, unpacked

TABLES = (".csv", ".tsv", ".tab", ".dat", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet")
_SAYS_NOTHING = re.compile(r"(sheet|data|table|feuil|hoja|tabelle|page) ?\d{0,3}", re.I)
OPEN_SDG = (".md", ".yml", ".yaml")


@dataclass
class Batch:
    frames: list[Frame] = field(default_factory=list)
    """The tables of figures."""
    metadata: list[tuple[Facts, Account]] = field(default_factory=list)
    indicator_files: list[tuple[Facts, Account]] = field(default_factory=list)
    """Open SDG's, which follow the identifier that their figures are given."""
    passed_over: list[str] = field(default_factory=list)


def open_batch(files: Mapping[str, Path], scratch: Path) -> Batch:
    batch = Batch()
    for name, file in files.items():
        members = unpacked(file, name, scratch)
        for inner, member in members.items():
            _add(batch, inner, member, is_in_archive="/" in inner)
    if not (batch.frames or batch.metadata or batch.indicator_files):
        raise InputError(" ".join(["No table was found.", *batch.passed_over]))
    return batch


def _add(batch: Batch, name: str, file: Path, is_in_archive: bool) -> None:
    if name.lower().endswith(OPEN_SDG):
        if facts := open_sdg_facts(decoded(file.read_bytes()) or "", name):
            batch.indicator_files.append((facts, Account(name)))
            return
        if not is_in_archive:
            raise InputError(f"{name} is neither a table nor an Open SDG metadata file.")
    is_text_table = is_in_archive and name.lower().endswith(".txt") and is_table(name, file)
    if is_in_archive and not (name.lower().endswith(TABLES) or is_text_table):
        batch.passed_over.append(f"{name} is not a table.")
        return
    sheets, before = sheets_of(file, name), len(batch.frames)
    for sheet in sheets:
        frame = frame_of(sheet)
        if frame and (found := metadata_in(frame)):
            batch.metadata.append(found)
        elif frame and frame.sample and (len(sheets) == 1 or _has_figures(frame)):
            batch.frames.append(frame)
        elif len(sheets) == 1 and not is_in_archive:
            raise InputError(f"{name} has no table: it needs a header and rows, in columns.")
        else:
            batch.passed_over.append(f"{sheet.name} has no table of figures.")
    batch.frames[before:] = _told_apart(batch.frames[before:])


def _told_apart(frames: list[Frame]) -> list[Frame]:
    """Sheets such as Males and Females say in their names what their figures are of."""
    return [
        with_sheet_name(frame)
        if sum(other.titles == frame.titles for other in frames) > 1
        and not _SAYS_NOTHING.fullmatch(frame.sheet.tab)
        else frame
        for frame in frames
    ]


def is_table(name: str, file: Path) -> bool:
    """Of a text file, which may as well be prose."""
    with suppress(InputError):
        frame = frame_of(sheets_of(file, name)[0])
        return bool(frame and (metadata_in(frame) or (frame.sample and _has_figures(frame))))
    return False


def _has_figures(frame: Frame) -> bool:
    roles = list(proposed_roles(frame).values())
    return any(texts for role, texts in zip(roles, frame.distinct, strict=True) if role == "value")


@contextmanager
def asking_about(frame: Frame) -> Iterator[None]:
    """So that a page can put a question beside the table that it is about."""
    try:
        yield
    except Unclear as question:
        question.sheet = frame.sheet.name
        raise

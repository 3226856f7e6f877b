"""Opens the files of one load, and finds which hold figures, which describe them, and which
neither.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path, PurePosixPath

from manifest_server.common.decoding import decode_text
from manifest_server.common.errors import InputError
from manifest_server.common.messages import sentences, tr
from manifest_studio.ingest.choices import OpenQuestions, SheetChoices, TableQuestion
from manifest_studio.ingest.containers import UnreadableEncoding, unpack
from manifest_studio.ingest.containers.sheet import Sheet
from manifest_studio.ingest.detect.sketch import BlockLayout
from manifest_studio.ingest.detect.tables import layouts_of
from manifest_studio.ingest.formats import DeclaredSheet, has_table_suffix, open_file, open_sdg
from manifest_studio.ingest.formats.descriptions import description_in
from manifest_studio.ingest.formats.preview import SheetPreview
from manifest_studio.ingest.metadata import SeriesMetadata


@dataclass(frozen=True)
class Encodings:
    """Holds the encodings to read a load's text files in, where they are not obvious."""

    named: Mapping[str, str] = field(default_factory=dict)
    """Holds the encoding named for each file, by file name. The empty name means every file."""
    remembered: Callable[[str], str] = lambda stem: ""
    """Returns the last release's encoding, which is tried only if no usual encoding fits."""


@dataclass
class FileBatch:
    """Holds the opened files of one load."""

    files: list[list[DeclaredSheet]] = field(default_factory=list)
    """Holds, for each file, the sheets that may hold figures."""
    descriptions: dict[str, SeriesMetadata] = field(default_factory=dict)
    indicator_files: dict[str, SeriesMetadata] = field(default_factory=dict)
    """Holds Open SDG's metadata files, which follow the identifier that their figures get."""
    passed_over: list[str] = field(default_factory=list)
    wanted_tabs: frozenset[str] = frozenset()
    """If there are any, a workbook's other sheets are not loaded."""
    _layouts: dict[tuple[Sheet, SheetChoices], list[BlockLayout]] = field(default_factory=dict)

    @property
    def sheets(self) -> list[Sheet]:
        return [sheet for sheets in self.files for sheet, _ in sheets]

    @property
    def has_figures(self) -> bool:
        return any(self.layouts(sheet, SheetChoices()) for sheet in self.sheets)

    def is_wanted(self, sheet: Sheet) -> bool:
        return not (self.wanted_tabs and sheet.tab) or sheet.tab in self.wanted_tabs

    def layouts(self, sheet: Sheet, choices: SheetChoices) -> list[BlockLayout]:
        """Returns a sheet's blocks. They are cached, because finding them reads the whole sheet."""
        if (sheet, choices) not in self._layouts:
            self._layouts[sheet, choices] = layouts_of(
                sheet, dict(chain(*self.files))[sheet], choices
            )
        return self._layouts[sheet, choices]


def open_batch(
    files: Mapping[str, Path], scratch: Path, encodings: Encodings | None = None
) -> FileBatch:
    """Opens the files, which are keyed by name, and any archives among them.

    Raises `OpenQuestions` for a file whose encoding has to be named. The question's subject is the
    file's name.
    """
    batch = FileBatch()
    for name, file in files.items():
        for inner, member in unpack(file, name, scratch).items():
            _add_file(batch, inner, member, encodings or Encodings())
    if not (batch.files or batch.descriptions or batch.indicator_files):
        raise InputError(sentences(tr("No table was found."), *batch.passed_over))
    return batch


def _add_file(batch: FileBatch, name: str, file: Path, encodings: Encodings) -> None:
    is_in_archive, lower = "/" in name, name.lower()
    if lower.endswith(open_sdg.METADATA_ENDINGS):
        if metadata := open_sdg.read_metadata(decode_text(file.read_bytes()) or "", name):
            batch.indicator_files[name] = metadata
            return
        if not is_in_archive:
            raise InputError(
                tr("{name} is neither a table nor an Open SDG metadata file.", name=name)
            )
    if is_in_archive and not may_be_a_table(name, file):
        batch.passed_over.append(tr("{name} is not a table.", name=name))
        return
    sheets = []
    for sheet, declaration in _open_or_ask_for_encoding(file, name, encodings):
        preview = None if declaration.format else SheetPreview.of(sheet)
        if sheet.is_hidden:
            batch.passed_over.append(tr("{name} is hidden, and was not read.", name=sheet.name))
        elif preview and (description := description_in(preview)):
            batch.descriptions[sheet.name] = description
        else:
            sheets.append((sheet, declaration))
    if sheets:
        batch.files.append(sheets)


def _open_or_ask_for_encoding(file: Path, name: str, encodings: Encodings) -> list[DeclaredSheet]:
    named = encodings.named.get(name) or encodings.named.get("", "")
    try:
        return open_file(file, name, named)
    except UnreadableEncoding as error:
        if not named and (earlier := encodings.remembered(PurePosixPath(name).stem)):
            with suppress(UnreadableEncoding):
                return open_file(file, name, earlier)
        proposal = "" if named else error.proposal
        raise OpenQuestions(TableQuestion("encoding", str(error), proposal, (name,))) from None


def may_be_a_table(name: str, file: Path) -> bool:
    """Judges by the suffix, but looks into .txt and .json files, which may hold anything."""
    if not name.lower().endswith((".txt", ".json")):
        return has_table_suffix(name)
    with suppress(InputError):
        sheet, declaration = open_file(file, name)[0]
        preview = SheetPreview.of(sheet)
        layouts = layouts_of(sheet, declaration, SheetChoices())
        is_regular = any(
            layout.header.rows and len(layout.region.among) < len(layout.sample.lines)
            for layout in layouts
        )
        return bool(declaration.format or is_regular or (preview and description_in(preview)))
    return False

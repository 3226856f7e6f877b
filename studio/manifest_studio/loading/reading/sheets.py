"""Any file as sheets of text cells, whatever it was saved as."""

import csv
import gzip
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path, PurePosixPath
from typing import IO, Any

from manifest_server.decoding import NOT_TEXT, encoding_of
from manifest_server.errors import InputError
from manifest_server.words import listed, quoted

MOST_MEMBERS = 2_000
MOST_UNPACKED_BYTES = 4_000_000_000
MOST_WORKBOOK_BYTES = 500_000_000
"""Unpacked. A workbook is read into memory whole."""

Line = tuple[int, list[str]]
IsHeader = Callable[[list[str]], bool]

_LONGEST_LINE_BYTES = 2_000_000
_ENCODING_SAMPLE_BYTES = 16_000_000
_NUMERIC = re.compile(r"\s*[-+]?[0-9][0-9 .,/QM-]*")


class Typed(str):
    """A number that the file stored as a number, so that its point is a decimal point."""


@dataclass(frozen=True)
class Sheet:
    name: str
    stem: str
    """The file's name without its ending."""
    lines: Callable[[], Iterator[Line]]
    height: int
    separator: str = ""
    tab: str = ""
    """Its name in a workbook."""

    def fault(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, {'row' if self.tab else 'line'} {line}: {cause}.")


def unpacked(file: Path, name: str, scratch: Path) -> dict[str, Path]:
    """The files in an archive by the names to report them under, or else the file itself."""
    start = _start_of(file)
    try:
        if start.startswith(b"\x1f\x8b"):
            with gzip.open(file) as stream:
                return {name.removesuffix(".gz"): _copied(stream, name, scratch)}
        if start.startswith(b"PK"):
            with zipfile.ZipFile(file) as archive:
                return _members(archive, name, scratch) or {name: file}
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{name} is damaged or locked with a password ({error}).") from None
    return {name: file}


def _members(archive: zipfile.ZipFile, name: str, scratch: Path) -> dict[str, Path]:
    is_office_file = {"[Content_Types].xml", "mimetype"} & set(archive.namelist())
    most = MOST_WORKBOOK_BYTES if is_office_file else MOST_UNPACKED_BYTES
    members = archive.infolist()
    if len(members) > MOST_MEMBERS or sum(one.file_size for one in members) > most:
        raise InputError(
            f"{name} holds more than {MOST_MEMBERS:,} files or unpacks to more than "
            f"{most // 10**6:,} MB. Split it."
        )
    files = {}
    for member in () if is_office_file else members:
        if not member.is_dir() and not re.search(r"(^|/)(\.[^./]|__MACOSX|~\$)", member.filename):
            with archive.open(member) as stream:
                files[f"{name}/{_name_of(member)}"] = _copied(stream, name, scratch)
    if not files and not is_office_file:
        raise InputError(f"{name} is empty.")
    return files


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without the flag that says so."""
    try:
        return member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def _copied(stream: IO[bytes] | gzip.GzipFile, name: str, scratch: Path) -> Path:
    """Under a name of our own, because an archive's names may point anywhere."""
    with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as copy:
        while block := stream.read(1 << 20):
            if copy.write(block) and copy.tell() > MOST_UNPACKED_BYTES:
                raise InputError(
                    f"{name} unpacks to more than {MOST_UNPACKED_BYTES // 10**6:,} MB."
                )
    return Path(copy.name)


def sheets_of(file: Path, name: str, is_header: IsHeader = lambda cells: False) -> list[Sheet]:
    start, stem = _start_of(file), PurePosixPath(name).stem
    if start.startswith((b"PK", b"\xd0\xcf\x11\xe0")):
        return _workbook(file, name, stem)
    if start.startswith(b"PAR1"):
        return [_parquet(file, name, stem)]
    if re.match(rb"(\xef\xbb\xbf)?\s*(%PDF|<[?!a-zA-Z]|\{\s*\"|\[\s*[\[{])", start):
        raise InputError(
            f"{name} is not a table. Bring it as CSV, Excel or Parquet, or as a document."
        )
    return [_delimited(file, name, stem, is_header)]


def records_under(
    data: bytes, name: str, needed: Sequence[str], called: Callable[[str], str]
) -> list[tuple[int, dict[str, str]]]:
    """A small table's rows with their lines, below the first header that has the `needed` columns.

    `called` gives the name for a title as it is written.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        (file := Path(scratch, "upload")).write_bytes(data)
        unpacked(file, name, Path(scratch))  # for its limits
        for sheet in sheets_of(file, name, lambda cells: set(needed) <= set(map(called, cells))):
            lines = list(sheet.lines())
            for at, (_, header) in enumerate(lines):
                if set(needed) <= set(names := list(map(called, header))):
                    return [_record(sheet, names, line) for line in lines[at + 1 :] if any(line[1])]
    raise InputError(f"{name} needs the columns {listed(needed)}.")


def _record(sheet: Sheet, names: list[str], line: Line) -> tuple[int, dict[str, str]]:
    number, cells = line
    if any(cells[len(names) :]):
        cause = f"a cell that holds {quoted(sheet.separator)} needs quotation marks around it"
        raise sheet.fault(number, cause)
    return number, {
        name: str(cell) for name, cell in zip_longest(names, cells, fillvalue="") if name
    }


def _start_of(file: Path, size: int = 200) -> bytes:
    with file.open("rb") as stream:
        return stream.read(size)


def _delimited(file: Path, name: str, stem: str, is_header: IsHeader) -> Sheet:
    sample = _start_of(file, _ENCODING_SAMPLE_BYTES)
    if not sample.strip():
        raise InputError(f"{name} is empty.")
    height = _height(file, name)
    if len(sample) == _ENCODING_SAMPLE_BYTES and b"\0" not in sample:
        sample = sample[: sample.rfind(b"\n")]  # not in the middle of a character
    if (encoding := encoding_of(sample)) is None:
        raise InputError(f'{name} cannot be read: {NOT_TEXT}. Save it as "CSV UTF-8".')
    with file.open(encoding=encoding, errors="replace", newline="") as stream:
        first_lines = [line[:50_000] for line in islice(stream, 100)]
    if any("\0" in line for line in first_lines):
        cause = "it holds zero bytes, as UTF-16 does when it is saved without its first mark"
        raise InputError(f'{name} cannot be read: {cause}. Save it as "CSV UTF-8".')
    separator = max("\t;|,", key=partial(_table_likeness, first_lines, is_header))
    lines = partial(_delimited_lines, file, name, encoding, separator)
    return Sheet(name, stem, lines, height, separator)


def _height(file: Path, name: str) -> int:
    height = 1
    with file.open("rb") as raw:
        for block in iter(partial(raw.read, _LONGEST_LINE_BYTES), b""):
            if len(block) == _LONGEST_LINE_BYTES and b"\n" not in block and b"\r" not in block:
                most = _LONGEST_LINE_BYTES // 10**6
                raise InputError(f"{name}, line {height}: it is longer than {most} MB.")
            height += block.count(b"\n")
    return height


def _table_likeness(lines: list[str], is_header: IsHeader, separator: str) -> tuple[bool, int]:
    """By the figures and periods that come out whole. Counting separators is not enough, because
    a Eurostat key and a row of decimal commas have as regular a number of commas as a table."""
    rows = [next(csv.reader([line], delimiter=separator), []) for line in lines]
    split = [row for row in rows if len(row) > 1]
    figures = sum(bool(_NUMERIC.fullmatch(cell)) for row in split for cell in row)
    return any(map(is_header, split)), len(split) + figures


def _delimited_lines(file: Path, name: str, encoding: str, separator: str) -> Iterator[Line]:
    spaced_quote = re.compile(f'" +(?=[{separator}\r\n]|$)')
    number = 1
    with file.open(encoding="utf-8-sig" if encoding == "utf_8" else encoding, newline="") as stream:
        text = (spaced_quote.sub('"', line) if '" ' in line else line for line in stream)
        reader = csv.reader(text, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            for row in reader:
                yield number, list(map(str.strip, row))
                number = reader.line_num + 1
        except csv.Error as error:
            too_long = f"a cell has over {csv.field_size_limit():,} characters"
            other = too_long if "field limit" in str(error) else "stands inside a cell"
            cause = f"a quotation mark is not closed, or {other}"
            raise InputError(f"{name}, line {number}: {cause}.") from None
        except UnicodeError:
            raise InputError(
                f'{name} changes its encoding after line {number}. Save it as "CSV UTF-8".'
            ) from None


def _workbook(file: Path, name: str, stem: str) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with file.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            # What someone has hidden was not meant to be published.
            shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
            tabs = [one.name for one in book.sheets_metadata if (one.typ, one.visible) == shown]
            grids = {tab: _grid(book.get_sheet_by_name(tab)) for tab in tabs}
    except CalamineError as error:
        raise InputError(f"{name} is not a workbook that can be read ({error}).") from None
    return [
        Sheet(f"{name}, sheet {tab}", stem, partial(_grid_lines, grid), len(grid), tab=tab)
        for tab, grid in grids.items()
    ]


def _grid(sheet: Any) -> list[list[Any]]:
    grid: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        # A name that is merged down stands for each row. A figure never does.
        if top < len(grid) and left < len(grid[top]) and _may_repeat(grid[top][left], left):
            for row in grid[top + 1 : bottom + 1]:
                row[left] = grid[top][left]
    return grid


def _may_repeat(cell: object, column: int) -> bool:
    return isinstance(cell, str) or column < 2


def _grid_lines(grid: list[list[Any]]) -> Iterator[Line]:
    return ((number, list(map(_as_text, row))) for number, row in enumerate(grid, start=1))


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return Typed(f"{cell:.15g}")  # Excel's own precision, so 0.1 + 0.2 is 0.3
    if isinstance(cell, datetime | date):
        return cell.isoformat()
    return str(cell).strip()


def _parquet(file: Path, name: str, stem: str) -> Sheet:
    import pyarrow
    from pyarrow import parquet

    def lines() -> Iterator[Line]:
        try:
            with parquet.ParquetFile(file) as table:
                yield 1, table.schema_arrow.names
                batches = table.iter_batches(batch_size=20_000)
                rows = (row for batch in batches for row in zip(*map(texts, batch), strict=True))
                yield from enumerate(map(list, rows), start=2)
        except (pyarrow.ArrowException, OSError) as error:
            raise InputError(f"{name} cannot be read as a plain table ({error}).") from None

    def texts(column: Any) -> list[str]:
        kind = str.strip if not pyarrow.types.is_floating(column.type) else Typed
        kind = Typed if pyarrow.types.is_decimal(column.type) else kind
        return [kind(cell or "") for cell in column.cast(pyarrow.string()).to_pylist()]

    try:
        return Sheet(name, stem, lines, parquet.read_metadata(file).num_rows + 1)
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{name} is a damaged Parquet file ({error}).") from None

"""Chooses the reader that a file needs, by its first bytes and never by its name."""

import re
import zipfile
from pathlib import Path

from manifest_server.common.errors import InputError
from manifest_server.common.git_lfs import refuse_pointer
from manifest_server.common.messages import tr
from manifest_studio.ingest.containers import archive, delimited
from manifest_studio.ingest.containers.encoding import ascii_of
from manifest_studio.ingest.containers.sheet import Sheet

CONTAINER_SUFFIXES = (".csv", ".tsv", ".tab", ".dat", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet")

_XLS_STARTS = (b"\xd0\xcf\x11\xe0", b"\x09\x00\x04\x00", b"\x09\x02\x06\x00", b"\x09\x04\x06\x00")
_MARKUP = re.compile(r"\s*(<[?!a-zA-Z]|MIME-Version:)")
_DOCUMENT = re.compile(r'\s*(%PDF|\{\s*"|\[\s*[\[{])')


def sheets_of(
    file: Path, name: str, encoding: str = "", is_header: delimited.IsHeader | None = None
) -> list[Sheet]:
    """Opens a text table, a workbook or a Parquet file. Only a text table has an encoding.

    A caller that knows the header can give `is_header`, which then settles the separator.
    """
    start = archive.start_of(file)
    refuse_pointer(start, name)
    if archive.is_zip(start) or start.startswith(_XLS_STARTS):
        return _open_workbook(file, name, archive.is_zip(start))
    if start.startswith(b"PAR1"):
        from manifest_studio.ingest.containers import parquet

        return [parquet.read(file, name)]
    text = ascii_of(start)
    if _MARKUP.match(text) and name.lower().endswith((".xls", ".xlsx")):
        raise InputError(
            tr(
                "{name} is a web page or XML under the name of a workbook. Open it in a "
                'spreadsheet program, and save it as "Excel Workbook (.xlsx)".',
                name=name,
            )
        )
    if _MARKUP.match(text[:200]) or _DOCUMENT.match(text[:200]):
        raise InputError(
            tr(
                "{name} is not a table. Bring it as CSV, Excel or Parquet, or as a document.",
                name=name,
            )
        )
    return [delimited.read(file, name, encoding, is_header)]


def _open_workbook(file: Path, name: str, is_zip: bool) -> list[Sheet]:
    # The readers are imported late, so that commands that open no workbook start quickly.
    from manifest_studio.ingest.containers.workbook import ods, xls, xlsx

    try:
        if not is_zip:
            return xls.read(file, name)
        with zipfile.ZipFile(file) as package:
            archive.check_size(package, name)
            read = ods.read if "content.xml" in package.namelist() else xlsx.read
            return read(package, name)
    except (*archive.DAMAGE, SyntaxError, ValueError, LookupError, OverflowError, OSError) as error:
        raise InputError(
            tr(
                "{name} is damaged, or is not a workbook that can be read ({error}).",
                name=name,
                error=str(error),
            )
        ) from None

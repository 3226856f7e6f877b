"""Tells which of the files that `load` is given are tables, and which are documents."""

import re
from collections.abc import Sequence
from pathlib import Path

from manifest_studio.ingest.containers import unpack
from manifest_studio.ingest.documents import conversion
from manifest_studio.ingest.documents.docs_folder import place_in_docs
from manifest_studio.ingest.formats import has_table_suffix
from manifest_studio.ingest.formats.open_sdg import METADATA_ENDINGS
from manifest_studio.ingest.pipeline.file_batch import may_be_a_table

_DOCUMENTS = (*conversion.MARKDOWN, *conversion.CONVERTIBLE, *conversion.NEED_SAVING_AGAIN)
_LOOKED_AT_BYTES = 1_000_000

FilesByName = dict[str, Path]


def separate_tables_from_documents(
    paths: Sequence[Path], scratch: Path, takes_tables: bool, takes_documents: bool
) -> tuple[FilesByName, FilesByName]:
    """Returns the tables by the names to report them under, and the documents by their place in
    docs/.

    A project that has no tools for documents does not take the read-me of a download for one.
    """
    tables: FilesByName = {}
    documents: FilesByName = {}
    are_distinct = len({entry.name for entry in paths}) == len(paths)
    for path in paths:
        label = path.name if are_distinct else f"{path.resolve().parent.name}/{path.name}"
        inside = _files_inside(path, label, scratch)
        texts = {name for name, file in inside.items() if _is_document(name, file, takes_tables)}
        has_tables = takes_tables and any(has_table_suffix(name) for name in inside)
        if has_tables and not takes_documents:
            texts.clear()
        elif texts and not has_tables:
            texts = set(inside)  # so that a stray picture is reported among the documents
        for name, file in inside.items():
            if name in texts:
                documents[place_in_docs(name, label, is_alone=len(paths) == 1)] = file
            else:
                tables[name] = file
    return tables, documents


def _files_inside(path: Path, label: str, scratch: Path) -> FilesByName:
    if not path.is_dir():
        return unpack(path, label, scratch)
    files = {entry.relative_to(path).as_posix(): entry for entry in sorted(path.rglob("*"))}
    return {
        inner: member
        for name, file in files.items()
        if file.is_file() and not file.is_symlink() and not re.search(r"(^|/)(\.|~\$)", name)
        for inner, member in unpack(file, f"{label}/{name}", scratch).items()
    }


def _is_document(name: str, file: Path, takes_tables: bool) -> bool:
    lower = name.lower()
    if has_table_suffix(name) or not lower.endswith((*_DOCUMENTS, *conversion.OPENAPI)):
        return False
    if not takes_tables:
        return True
    if lower.endswith(".txt"):
        return not may_be_a_table(name, file)
    with file.open("rb") as stream:
        start = stream.read(_LOOKED_AT_BYTES)
    if lower.endswith(METADATA_ENDINGS) and re.search(rb"(?m)^indicator_(number|name):", start):
        return False
    return lower.endswith(_DOCUMENTS) or bool(re.search(rb'\b(openapi|swagger)"?\s*:', start))

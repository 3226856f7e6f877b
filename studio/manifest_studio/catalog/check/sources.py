"""Finds out what each source of a project can answer, or why it cannot be opened."""

import json
from collections.abc import Callable, Hashable
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.values import compact
from manifest_server.manifest import Binding
from manifest_server.outbound.hosts import NO_HOSTS
from manifest_server.sources import KINDS
from manifest_server.sources.base import SourceCapabilities
from manifest_server.sources.tables.files import DIMENSIONS, OBSERVATIONS
from manifest_studio.catalog.contents import Contents, SeriesFile

STATISTICAL_KINDS = ("tables", "sdmx")


class ProjectFiles(NamedTuple):
    """Holds the files that a project's sources read."""

    contents: Contents
    documents: Hashable
    """This differs whenever the documents do, and is empty if there are none."""
    folder: Callable[[], Path]


@dataclass(frozen=True)
class _SourceKey:
    """Says how to open a source. Equal keys give the same capabilities."""

    kind: str
    settings: str
    depends_on: Hashable
    folder: Callable[[], Path] = field(compare=False)


def source_capabilities(
    binding: Binding, source: str, files: ProjectFiles
) -> SourceCapabilities | InputError:
    """Returns what a source can answer, or the error that opening it raises."""
    settings = binding.available[source]
    if settings["kind"] in STATISTICAL_KINDS:
        return _statistical_capabilities(
            _SourceKey(settings["kind"], compact(settings), files.contents, files.folder),
            files.contents,
        )
    documents = files.documents if settings["kind"] == "documents" else ()
    return _capabilities_or_error(
        _SourceKey(settings["kind"], compact(settings), documents, files.folder)
    )


@lru_cache(maxsize=16)
def _statistical_capabilities(
    key: _SourceKey, contents: Contents
) -> SourceCapabilities | InputError:
    """Opens the source again only if its structure has changed.

    Opening builds an index, which must not follow every reworded name or label.
    """
    try:
        # These are no part of the structure, so a fault in them has to be met here.
        _ = contents.calendar, contents.thesaurus, contents.readings
        structure = (
            contents.data.only(OBSERVATIONS, DIMENSIONS),
            len(contents.series),
            frozenset().union(*map(_fields_in, contents.series_files)),
            frozenset(codelist for codelist, _ in contents.codes),
        )
        return _read_capabilities(_SourceKey(key.kind, key.settings, structure, key.folder))
    except InputError as error:
        return InputError(str(error))  # without the traceback, which holds files open


@lru_cache(maxsize=256)
def _fields_in(series_file: SeriesFile) -> frozenset[str]:
    return frozenset().union(*series_file.records.values())


@lru_cache(maxsize=32)
def _capabilities_or_error(key: _SourceKey) -> SourceCapabilities | InputError:
    try:
        return _read_capabilities(key)
    except InputError as error:
        return InputError(str(error))


@lru_cache(maxsize=32)
def _read_capabilities(key: _SourceKey) -> SourceCapabilities:
    open_source = KINDS[key.kind].open
    with closing(open_source(key.folder(), json.loads(key.settings), NO_HOSTS)) as source:
        return source.capabilities()

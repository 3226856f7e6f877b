"""What each source of a project offers, or why it cannot be opened."""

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
    """The files that a project's sources read."""

    contents: Contents
    documents: Hashable
    """Differs whenever the documents do, and is empty if there are none."""
    folder: Callable[[], Path]


@dataclass(frozen=True)
class _SourceKey:
    kind: str
    settings: str
    depends_on: Hashable
    folder: Callable[[], Path] = field(compare=False)


def source_capabilities(
    binding: Binding, source: str, files: ProjectFiles
) -> SourceCapabilities | InputError:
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
    opening: _SourceKey, contents: Contents
) -> SourceCapabilities | InputError:
    """Opening builds an index, which must not follow every reworded name or label."""
    try:
        structure = (
            contents.data.only(OBSERVATIONS, DIMENSIONS),
            len(contents.series),
            frozenset().union(*map(_fields_in, contents.series_files)),
            frozenset(codelist for codelist, _ in contents.codes),
        )
        return _read_capabilities(
            _SourceKey(opening.kind, opening.settings, structure, opening.folder)
        )
    except InputError as error:
        return InputError(str(error))  # without the traceback, which holds files open


@lru_cache(maxsize=256)
def _fields_in(part: SeriesFile) -> frozenset[str]:
    return frozenset().union(*part.records.values())


@lru_cache(maxsize=32)
def _capabilities_or_error(opening: _SourceKey) -> SourceCapabilities | InputError:
    try:
        return _read_capabilities(opening)
    except InputError as error:
        return InputError(str(error))


@lru_cache(maxsize=32)
def _read_capabilities(opening: _SourceKey) -> SourceCapabilities:
    open_source = KINDS[opening.kind].open
    with closing(open_source(opening.folder(), json.loads(opening.settings), NO_HOSTS)) as source:
        return source.offer()

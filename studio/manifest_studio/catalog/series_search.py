"""Tries the search of series on a draft, and reads the office's own words for it."""

from manifest_server.common.values import JsonObject
from manifest_server.sources.tables import cache
from manifest_studio.catalog.contents import contents_of, data_folder
from manifest_studio.design.draft import Draft
from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.workspace import Workspace


def search(workspace: Workspace, draft: Draft, query: str, limit: int) -> JsonObject:
    """Returns the answer that the draft's server would give."""
    with cache.opened(data_folder(workspace, draft)) as index:
        return index.search.answer(query, limit)


def thesaurus_of(workspace: Workspace, draft: Draft) -> list[SeriesRecord]:
    return contents_of(workspace, draft).thesaurus

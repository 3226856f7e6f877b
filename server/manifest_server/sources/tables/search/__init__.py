"""Finds series by words, in an index that is written beside the catalog's."""

from manifest_server.sources.tables.search.indexing import (
    is_headline,
    keywords_in,
    write_search_index,
)
from manifest_server.sources.tables.search.searching import SeriesSearch

VERSION = 5
"""Raise it whenever the same catalog would give another search index."""

__all__ = ["VERSION", "SeriesSearch", "is_headline", "keywords_in", "write_search_index"]

"""Finding series by words: the index that is written beside the catalogue, and its queries."""

from manifest_server.sources.tables.search.indexing import THESAURUS, write_search_index
from manifest_server.sources.tables.search.searching import SeriesSearch

__all__ = ["THESAURUS", "SeriesSearch", "write_search_index"]

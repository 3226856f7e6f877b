"""The operations of a statistics source. Each has a module with its declaration and its handler.

Listing and checking a design import these, so none of them imports the index, only its type.
"""

from manifest_server.sources.statistics.code_values import CODES
from manifest_server.sources.statistics.declaring import Sample, TableOperation, Tables
from manifest_server.sources.statistics.observations import FIGURE_FIELDS, OBSERVATIONS, PROVENANCE
from manifest_server.sources.statistics.resources import RESOURCES
from manifest_server.sources.statistics.search_series import SEARCH
from manifest_server.sources.statistics.series_metadata import METADATA
from manifest_server.sources.vocabulary import AREA, NATIONAL

OPERATIONS = {operation.name: operation for operation in (SEARCH, METADATA, OBSERVATIONS, CODES)}

__all__ = [
    "AREA",
    "CODES",
    "FIGURE_FIELDS",
    "METADATA",
    "NATIONAL",
    "OBSERVATIONS",
    "OPERATIONS",
    "PROVENANCE",
    "RESOURCES",
    "SEARCH",
    "Sample",
    "TableOperation",
    "Tables",
]

"""Registers the operations of a statistics source.

Each has a module with its declaration and its handler. Listing and checking a design import these,
so none of them imports the index, only its type.
"""

from manifest_server.sources.tables.operations.code_values import CODES
from manifest_server.sources.tables.operations.declaration import (
    SampleObservation,
    TableOperation,
    Tables,
)
from manifest_server.sources.tables.operations.observations import (
    FIGURE_FIELDS,
    OBSERVATIONS,
    PROVENANCE,
)
from manifest_server.sources.tables.operations.resources import RESOURCES
from manifest_server.sources.tables.operations.search_series import SEARCH
from manifest_server.sources.tables.operations.series_metadata import METADATA

OPERATIONS = {operation.name: operation for operation in (SEARCH, METADATA, OBSERVATIONS, CODES)}

__all__ = [
    "CODES",
    "FIGURE_FIELDS",
    "METADATA",
    "OBSERVATIONS",
    "OPERATIONS",
    "PROVENANCE",
    "RESOURCES",
    "SEARCH",
    "SampleObservation",
    "TableOperation",
    "Tables",
    "choosing",
    "query",
]

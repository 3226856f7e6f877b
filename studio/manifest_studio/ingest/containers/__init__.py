"""Opens a file as sheets of cells, whatever it was saved as."""

from manifest_studio.ingest.containers.archive import unpack
from manifest_studio.ingest.containers.encoding import UnreadableEncoding
from manifest_studio.ingest.containers.opening import CONTAINER_SUFFIXES, sheets_of
from manifest_studio.ingest.containers.records import records_under

__all__ = [
    "CONTAINER_SUFFIXES",
    "UnreadableEncoding",
    "archive",
    "encoding",
    "records_under",
    "sheet",
    "sheets_of",
    "unpack",
]

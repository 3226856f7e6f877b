"""The index of a folder of tables, for the studio's own questions."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from manifest_server.common.errors import InputError
from manifest_server.sources.tables import cache
from manifest_server.sources.tables.index import CatalogIndex
from manifest_studio.catalog.edits.design_updates import choosable


@contextmanager
def index_of(
    data: Path, progress: Callable[[int], None] = lambda rows: None
) -> Iterator[CatalogIndex]:
    with cache.opened(data, progress) as index:
        yield index


def choosable_in(data: Path) -> list[str]:
    with suppress(InputError), index_of(data) as index:
        return choosable(index)
    return []

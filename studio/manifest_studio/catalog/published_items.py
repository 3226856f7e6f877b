"""Lists all that a project publishes: its tables, services and documents."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from manifest_server.common.messages import tr, trn
from manifest_server.common.words import fold
from manifest_server.sources.documents.files import SEARCHED
from manifest_studio.catalog.contents import DATAFLOW, Contents, PublishedTable, document_paths
from manifest_studio.design.draft import Draft
from manifest_studio.i18n import Translator


class PublishedKind(Enum):
    TABLE = auto()
    DATAFLOW = auto()
    API = auto()
    SERVER = auto()
    DOCUMENT = auto()


KIND_NAMES = {
    PublishedKind.TABLE: tr("Table"),
    PublishedKind.DATAFLOW: tr("SDMX dataflow"),
    PublishedKind.API: tr("JSON API"),
    PublishedKind.SERVER: tr("MCP server"),
    PublishedKind.DOCUMENT: tr("Document"),
}
_SERVICES = {"api": PublishedKind.API, "mcp": PublishedKind.SERVER}


@dataclass(frozen=True)
class PublishedItem:
    kind: PublishedKind
    id: str
    title: str
    detail: str = ""
    table: PublishedTable | None = None

    @property
    def order(self) -> tuple[bool, bool, str]:
        """Returns a key that sorts tables first and documents last, and Table 2 before 10."""
        title = re.sub(r"\d+", lambda digits: digits[0].zfill(12), fold(self.title))
        return self.table is None, self.kind is PublishedKind.DOCUMENT, title

    def matches(self, words: list[str], contents: Contents, translator: Translator) -> bool:
        """Tells whether each of these folded words is in its title, or in one of its series."""
        shown = fold(" ".join(map(translator.render, (self.title, self.id, KIND_NAMES[self.kind]))))
        if not (others := [word for word in words if word not in shown]):
            return True
        return self.table is not None and bool(matching_series(others, contents, self.table))


def published_items_of(draft: Draft, contents: Contents) -> list[PublishedItem]:
    published = [
        PublishedItem(
            PublishedKind.DATAFLOW if table.id.startswith(DATAFLOW) else PublishedKind.TABLE,
            table.id,
            table.title,
            trn("{count:,} series", "{count:,} series", len(table.series)),
            table,
        )
        for table in contents.tables
    ]
    services = [
        PublishedItem(_SERVICES[settings["kind"]], name, name, str(settings.get("address", "")))
        for name, settings in draft.binding.sources.items()
        if settings["kind"] in _SERVICES
    ]
    paths = (path for path in document_paths(draft) if path.lower().endswith(SEARCHED))
    return [
        *published,
        *services,
        *(PublishedItem(PublishedKind.DOCUMENT, path, path) for path in paths),
    ]


def matching_series(words: list[str], contents: Contents, table: PublishedTable) -> list[str]:
    """Returns the series that have each of these folded words in their name or identifier."""
    if not words:
        return table.series
    texts = _searched_texts(contents)
    return [idno for idno in table.series if all(word in texts[idno] for word in words)]


@lru_cache(maxsize=2)
def _searched_texts(contents: Contents) -> dict[str, str]:
    return {
        idno: fold(f"{idno} {record.get('name', '')}") for idno, record in contents.series.items()
    }

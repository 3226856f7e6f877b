"""Reads and edits the rows of codes.csv in a catalog: aliases, parents and the whole country."""

from collections.abc import Iterable

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.words import quoted
from manifest_server.sources.tables.files import aliases_in, says_yes
from manifest_server.statistics import AREA, NATIONAL
from manifest_studio.ingest.store.catalog import Catalog


def successors_in(catalog: Catalog) -> dict[tuple[str, str], str]:
    """Returns the code that each alias stands for. A listed code is never another's alias."""
    return {
        (codelist, alias): code
        for (codelist, code), record in catalog.labels.items()
        for alias in aliases_in(record.get("aliases", ""))
        if (codelist, alias) not in catalog.labels
    }


def aliases_of(catalog: Catalog, codelist: str, code: str) -> list[str]:
    return aliases_in(catalog.labels.get((codelist, code), {}).get("aliases", ""))


def set_aliases(catalog: Catalog, codelist: str, code: str, aliases: Iterable[str]) -> None:
    others = (alias for alias in dict.fromkeys(aliases) if alias != code)
    catalog.relabel(codelist, code, "aliases", "|".join(others))


def lies_in(catalog: Catalog, codelist: str, code: str, container: str) -> bool:
    """Tells whether `code` is `container` or lies anywhere within it."""
    seen = set()
    while code and code != container and code not in seen:
        seen.add(code)
        code = catalog.labels.get((codelist, code), {}).get("parent", "")
    return code == container


def set_parent(catalog: Catalog, codelist: str, code: str, parent: str) -> None:
    if parent == code:
        raise InputError(tr("{code} cannot lie in itself.", code=quoted(code)))
    if parent and lies_in(catalog, codelist, parent, code):
        raise InputError(
            tr(
                "{code} cannot lie in {parent}, which lies in it.",
                code=quoted(code),
                parent=quoted(parent),
            )
        )
    catalog.relabel(codelist, code, "parent", parent)


def set_whole_country(catalog: Catalog, code: str) -> None:
    """Marks an area's code as the whole country's, and unmarks any other.

    The spelling NAT goes with the mark, so that a table with no areas is loaded there.
    """
    for (codelist, other), record in list(catalog.labels.items()):
        if codelist == AREA and other != code and says_yes(record.get("national", "")):
            catalog.relabel(AREA, other, "national", "")
            aliases = aliases_of(catalog, AREA, other)
            set_aliases(catalog, AREA, other, (alias for alias in aliases if alias != NATIONAL))
    if code != NATIONAL:
        catalog.relabel(AREA, code, "national", "yes")
        if (AREA, NATIONAL) not in catalog.labels:
            set_aliases(catalog, AREA, code, [*aliases_of(catalog, AREA, code), NATIONAL])

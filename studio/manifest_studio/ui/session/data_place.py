"""Remembers what is open on the Data page, which the browser's address holds too."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from enum import StrEnum

from manifest_studio.design.draft import Address
from manifest_studio.ui.session.pages import DataTab
from manifest_studio.ui.session.state import replace_state, state_of


class Section(StrEnum):
    """Names a part of an open table, or a form that stands in place of the list."""

    SERIES = "series"
    NOTES = "notes"
    BREAKDOWNS = "breakdowns"
    RELEASE = "release"
    DOCUMENTS = "documents"
    SDMX = "sdmx"
    APIS = "apis"


@dataclass(frozen=True)
class DataPlace:
    """Names what is open on the Data page. With every field empty, that is the list of tables."""

    table: str = ""
    section: str = ""
    series: str = ""
    document: str = ""
    codelist: str = ""

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> "DataPlace":
        return cls(**{part.name: str(query.get(part.name, "")) for part in fields(cls)})

    @classmethod
    def from_address(cls, address: Address) -> "DataPlace":
        """Returns the place where a finding with this address is mended."""
        match address[1:]:
            case (_, "codes", codelist, *_):
                return cls(codelist=codelist)
            case (table, Section.SERIES, idno, *_):
                return cls(table, Section.SERIES, idno)
            case (table, *rest):
                return cls(table, *rest[:1])
        return cls()

    @property
    def tab(self) -> DataTab:
        return DataTab.CODES if self.codelist else DataTab.PUBLISHED

    def as_query(self) -> dict[str, str]:
        return {name: str(text) for name, text in asdict(self).items() if text}


def current() -> DataPlace:
    return state_of(DataPlace)


def keep(place: DataPlace) -> None:
    replace_state(place)

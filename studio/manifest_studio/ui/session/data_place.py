"""What is open on the Data page. The browser's address holds it too."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from enum import StrEnum

import streamlit as st

from manifest_studio.design.draft import Address

LIST_TAB = "What you publish"
CODES_TAB = "Places and codes"
_STATE = "data_place"


class Section(StrEnum):
    """A part of an open table, or a form that stands in place of the list."""

    SERIES = "series"
    NOTES = "notes"
    BREAKDOWNS = "breakdowns"
    RELEASE = "release"
    DOCUMENTS = "documents"
    SDMX = "sdmx"
    APIS = "apis"


@dataclass(frozen=True)
class DataPlace:
    """With nothing in it, it is the list."""

    table: str = ""
    section: str = ""
    series: str = ""
    document: str = ""
    codelist: str = ""

    @classmethod
    def in_query(cls, query: Mapping[str, str]) -> "DataPlace":
        return cls(**{part.name: str(query.get(part.name, "")) for part in fields(cls)})

    @classmethod
    def at(cls, address: Address) -> "DataPlace":
        """Takes the address of a finding on the data."""
        match address[1:]:
            case (_, "codes", codelist, *_):
                return cls(codelist=codelist)
            case (table, Section.SERIES, idno, *_):
                return cls(table, Section.SERIES, idno)
            case (table, *rest):
                return cls(table, *rest[:1])
        return cls()

    @property
    def tab(self) -> str:
        return CODES_TAB if self.codelist else LIST_TAB

    def as_query(self) -> dict[str, str]:
        return {name: str(text) for name, text in asdict(self).items() if text}


def current() -> DataPlace:
    place: DataPlace = st.session_state.get(_STATE, DataPlace())
    return place


def keep(place: DataPlace) -> None:
    st.session_state[_STATE] = place

"""Names the fields of a series in an officer's words, and draws them as a form."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

import streamlit as st

from manifest_server.common.words import listed
from manifest_server.sources.tables.files import DECIMALS
from manifest_studio.catalog.figures.fields import field_words
from manifest_studio.i18n import tr, trc
from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.ui.session.navigation import location
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.writing import TextBox


class Field(NamedTuple):
    """Says how a field of a series is labelled and drawn."""

    title: str
    hint: str
    is_short: bool = True


FIELDS = {
    "name": Field(tr("Name"), tr("What people search for, such as Unemployment rate")),
    "measurement_unit": Field(tr("Unit"), tr("Such as Percent of the labour force")),
    "UNIT_MULT": Field(tr("Multiplier"), tr("3 or thousands, if they are in thousands")),
    "periodicity": Field(tr("Frequency"), tr("Such as Quarterly")),
    "RELEASE": Field(tr("Release date"), tr("Such as 2025-06-30")),
    "SOURCE_URL": Field(tr("Source address"), tr("The web page where the figures are published")),
    "license": Field(tr("Licence"), tr("Such as CC BY 4.0")),
    "citation_requirement": Field(tr("Citation"), tr("How an answer should credit the office")),
    "definition_long": Field(tr("Definition"), tr("What is counted or measured"), is_short=False),
    "methodology": Field(tr("Method"), tr("How the figures are produced"), is_short=False),
    "universe": Field(tr("Coverage"), tr("Who or what the figures cover"), is_short=False),
    "series_break": Field(
        tr("Breaks"), tr("Where figures stop being comparable over time"), is_short=False
    ),
    "limitation": Field(tr("Limits"), tr("What the figures cannot be used for"), is_short=False),
    "keywords": Field(
        tr("Other words for it"), tr("Words that the series is found by"), is_short=False
    ),
    "footnotes": Field(
        tr("Footnotes"), tr("Notes that are published with the table"), is_short=False
    ),
    "sources": Field(tr("Sources"), tr("Where the underlying data comes from"), is_short=False),
}
_IN_HISTORY = {
    "periodicity": trc("a field", "frequency"),
    "methodology": trc("a field", "method"),
    "universe": trc("a field", "coverage"),
    "series_break": trc("a field", "breaks"),
    "limitation": trc("a field", "limits"),
    "keywords": trc("a field", "other words for it"),
}
"""The history calls these fields as the form does, and not as series.csv does."""
_DIFFERS = tr("Differs by series")
_DECIMALS = [("", tr("As in the file")), *((str(count), str(count)) for count in range(7))]


def wanted_series_field() -> str:
    """Returns the field of a series that a finding has just led to, or nothing."""
    match location().wanted_field:
        case ("data", _, "series", _, str(name)):
            return name
    return ""


class Form:
    """Keeps what is typed in some fields of a series, and writes it to the draft on Save."""

    def __init__(self, view: View, names: Iterable[str], *identity: str) -> None:
        self.boxes = {name: TextBox(view, *identity, name) for name in names}

    def draw(self, texts: Mapping[str, str | None]) -> None:
        """Draws the fields. A text is None where the form stands for series that differ in it."""
        controls.in_two_columns(
            [partial(self._draw_box, name, texts.get(name, "")) for name in self.boxes]
        )
        if box := self.boxes.get(wanted_series_field()):
            box.focus()

    def _draw_box(self, name: str, text: str | None) -> None:
        title, hint, is_short = FIELDS[name]
        self.boxes[name].draw(title, text or "", _DIFFERS if text is None else hint, is_short)

    @property
    def typed(self) -> SeriesRecord:
        texts = ((name, box.typed) for name, box in self.boxes.items())
        return {name: text for name, text in texts if text is not None}

    def save(self, subject: str, write: Callable[[str, SeriesRecord], None]) -> None:
        """Calls `write` with the name of the step and what was typed, then empties the boxes."""
        typed = self.typed
        changed = listed(
            _IN_HISTORY.get(name) or field_words(name) for name in typed or ["sources"]
        )
        # Translators: {fields} lists the names of fields, such as "unit and licence".
        write(tr("Changed the {fields} of {subject}", fields=changed, subject=subject), typed)
        for box in self.boxes.values():
            box.forget()

    def remind(self) -> None:
        if self.typed:
            st.caption(tr("What you typed is kept here, and is served once you save it."))


def decimals_field(
    view: View, key: str, text: str | None, on_change: Callable[[SeriesRecord], None]
) -> None:
    """Draws the choice of decimals. `text` is None where the series differ."""

    def choose(count: str | None) -> None:
        if count is not None:
            on_change({DECIMALS: count})

    options: controls.Options = [(None, _DIFFERS), *_DECIMALS] if text is None else _DECIMALS
    controls.choice(
        tr("Decimals to publish"), options, text, choose, key=key, disabled=view.is_read_only
    )

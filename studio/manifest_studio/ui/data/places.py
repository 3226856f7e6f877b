"""Edits the labels, spellings and parents of the places, or of a breakdown's codes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st

from manifest_server.common.errors import InputError
from manifest_server.sources.tables import files
from manifest_server.statistics import AREA
from manifest_studio.catalog.contents import Contents, contents_of
from manifest_studio.catalog.edits import codes as code_edits
from manifest_studio.catalog.observations import codes_in_use
from manifest_studio.catalog.places import codes_of, whole_country
from manifest_studio.i18n import reader_translator, tr
from manifest_studio.ingest.metadata import SeriesRecord, labels_in
from manifest_studio.ui.data.places_merging import Merging
from manifest_studio.ui.session.navigation import location
from manifest_studio.ui.session.state import state_of, widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, grid
from manifest_studio.ui.widgets.text import note
from manifest_studio.ui.widgets.writing import TextBox


@dataclass
class _FirstCode:
    """Holds the code that a finding last led to in a code list."""

    code: str = ""


def draw(view: View, codelist: str = AREA) -> None:
    try:
        with st.spinner(tr("Reading the tables")):
            contents = contents_of(view.workspace, view.draft)
            merging = Merging.of(view, contents, codelist)
    except InputError as error:
        st.html(note("error", str(error)))
        return
    st.caption(
        tr(
            "A model finds a code by its label or by another spelling, and so does the next "
            "release. Separate spellings by |."
        )
    )
    match location().wanted_field:
        case ("data", "", "codes", wanted_list, code) if wanted_list == codelist:
            state_of(_FirstCode, view.project.id, codelist).code = code
            merging.choose_proposal_with(code)
    merging.draw()
    _draw_grid(view, contents, codelist)
    if not view.is_read_only:
        _draw_new_code(view, codelist)


def _label_columns(view: View, contents: Contents, codelist: str) -> dict[str, str]:
    """Returns the titles of the label columns. Every list has the languages that any list has."""
    names = [name for record in contents.codes.values() for name in labels_in(record)]
    language = widget_value(f"language-{codelist}", "").strip().lower()
    if re.fullmatch("[a-z]{2,3}(-[a-z]{2,4})?", language) and not view.is_read_only:
        names = [*(names or ["label"]), f"label@{language}"]
    return {name: _label_title(name) for name in names or ["label"]}


def _label_title(column: str) -> str:
    language = column.partition("@")[2].lower()
    # Translators: {language} is a language's code, such as fr.
    return tr("Label in {language}", language=language) if language else tr("Label")


def _draw_grid(view: View, contents: Contents, codelist: str) -> None:
    codes = codes_of(contents, codelist)
    counts = codes_in_use(contents.data.of(files.OBSERVATIONS))
    editable = _label_columns(view, contents, codelist)
    editable |= {"aliases": tr("Other spellings"), "parent": tr("Lies in")}
    # The code that a finding led to comes first, so that it need not be looked for.
    first = [state_of(_FirstCode, view.project.id, codelist).code]
    first += [whole_country(codes)] if codelist == AREA else []
    rows = [
        {"code": code, **codes[code], "rows": reader_translator().number(counts[codelist, code])}
        | {"aliases": " | ".join(files.aliases_in(codes[code].get("aliases", "")))}
        for code in _in_order(codes, first)
    ]

    def save(before: list[SeriesRecord], after: list[SeriesRecord]) -> None:
        typed = {
            old["code"]: cells
            for old, new in zip(before, after, strict=True)
            if (
                cells := {
                    column: new.get(column, "")
                    for column in editable
                    if old.get(column, "") != new.get(column, "")
                }
            )
        }
        code_edits.describe_codes(view.editing, codelist, typed)

    titles = {"code": tr("Code"), **editable, "rows": tr("Figures")}
    grid.draw(view, f"codes-{codelist}", titles, rows, save, fixed=["code", "rows"])


def _in_order(codes: Mapping[str, SeriesRecord], first: list[str]) -> list[str]:
    """Sorts codes by themselves and not by what is typed, so that a row stays under the cursor."""

    def natural(code: str) -> tuple[list[bool], str]:
        padded = re.sub(r"\d+", lambda digits: digits[0].zfill(12), code.casefold())
        return [code != leading for leading in first], padded

    return sorted(codes, key=natural)


def _draw_new_code(view: View, codelist: str) -> None:
    box = TextBox(view, "new code", codelist)

    def add() -> None:
        code_edits.add_code(view.editing, codelist, box.typed or "")
        box.forget()

    name, button, language = st.columns([3, 1, 2], vertical_alignment="bottom")
    with name:
        label = (
            tr("A place that only holds others")
            if codelist == AREA
            else tr("A code that only holds others")
        )
        box.draw(label, placeholder=tr("Its code or its name"), is_short=True)
    with button:
        controls.button(tr("Add it"), key=f"add-code-{codelist}", on_click=add)
    language.text_input(
        tr("Add a language"),
        placeholder=tr("Its two letters, such as fr"),
        key=f"language-{codelist}",
    )

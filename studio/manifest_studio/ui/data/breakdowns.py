"""Each breakdown: whether a model can ask for it, and which code is its total."""

from functools import partial
from typing import Any

import streamlit as st

from manifest_server.errors import InputError
from manifest_server.sources.tables.index import Index
from manifest_server.sources.tables.totals import Totals
from manifest_server.values import ABSENT
from manifest_server.words import counted, listed
from manifest_studio.data import breakdowns, tables
from manifest_studio.data.indexes import index_of
from manifest_studio.draft import digest_of
from manifest_studio.markup import prose, tag
from manifest_studio.ui import controls
from manifest_studio.ui.text import note
from manifest_studio.ui.view import View


def draw(view: View) -> None:
    data = tables.data_folder(view.workspace, view.draft)
    try:
        with st.spinner("Reading the tables"), index_of(data) as index:
            names = index.facts["breakdowns"]
            st.caption(
                "A call that names no code gets the total. Where there is no total, it gets every "
                "row with its code."
                if names
                else "No series is broken down by anything but area and period."
            )
            for name in names:
                _breakdown(view, index, name)
    except InputError as error:
        st.html(note("error", str(error)))


def _breakdown(view: View, index: Index, name: str) -> None:
    codes = {one.code: f"{one.code} {one.label() or ''}".strip() for one in index.codes(name)}
    usual = next(iter(Totals(index, {}).among(name, codes)), None)
    options = [
        (ABSENT, f"As usual: {'no total' if usual is None else codes[usual]}"),
        (None, "There is no total"),
        *codes.items(),
    ]

    def set_total(code: Any) -> None:
        edit = partial(breakdowns.with_total, breakdown=name, code=code)
        view.editing.apply(f"Changed the total of {name}", edit)

    def set_offered(is_wanted: bool) -> None:
        edit = partial(breakdowns.offer if is_wanted else breakdowns.withdraw, breakdown=name)
        view.editing.apply(f"{'Offered' if is_wanted else 'Withdrew'} {name} as an input", edit)

    key = digest_of([view.project.id, name])[:16]
    with st.container(border=True):
        about, total, offer = st.columns([3, 2, 2], vertical_alignment="center")
        summary = f"{counted(len(codes), 'code')}: {listed(codes.values(), most=6)}"
        about.html(tag("div", tag("span", name, css="ms-name"), prose(summary, css="ms-quiet")))
        with total:
            controls.choice(
                f"Total of {name}",
                options,
                breakdowns.totals_of(view.draft).get(name, ABSENT),
                set_total,
                key=f"total-{key}",
                disabled=view.is_read_only,
            )
        with offer:
            controls.switch(
                f"Offer {name} as an input",
                name in breakdowns.offered(view.draft),
                set_offered,
                key=f"offer-{key}",
                disabled=view.is_read_only,
            )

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
from manifest_studio.markup import literal, prose, tag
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
    options: dict[str, Any] = {
        f"As usual: {'no total' if usual is None else codes[usual]}": ABSENT,
        "There is no total": None,
        **{words: code for code, words in codes.items()},
    }
    chosen = breakdowns.totals_of(view.draft).get(name, ABSENT)
    total_key, offer_key = f"total-{name}", f"offer-{name}"
    st.session_state[total_key] = next((w for w, code in options.items() if code == chosen), None)
    st.session_state[offer_key] = is_offered = name in breakdowns.offered(view.draft)

    def set_total() -> None:
        edit = partial(
            breakdowns.with_total, breakdown=name, code=options[st.session_state[total_key]]
        )
        view.edit(f"Changed the total of {name}", edit)()

    change, verb = (
        (breakdowns.withdraw, "Withdrew") if is_offered else (breakdowns.offer, "Offered")
    )
    with st.container(border=True):
        about, total, offer = st.columns([3, 2, 2], vertical_alignment="center")
        summary = f"{counted(len(codes), 'code')}: {listed(codes.values(), most=6)}"
        about.html(tag("div", tag("span", name, css="ms-name"), prose(summary, css="ms-quiet")))
        total.selectbox(
            f"Total of {literal(name)}",
            options,
            key=total_key,
            on_change=set_total,
            disabled=view.is_read_only,
        )
        offer.checkbox(
            f"Offer {literal(name)} as an input",
            key=offer_key,
            on_change=view.edit(f"{verb} {name} as an input", partial(change, breakdown=name)),
            disabled=view.is_read_only,
        )

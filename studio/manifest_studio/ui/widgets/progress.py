"""Draws a progress bar for work that counts its rows."""

from collections.abc import Callable

import streamlit as st

from manifest_studio.i18n import tr, trn
from manifest_studio.ingest.pipeline.load import Progress


def bar() -> Progress:
    element = st.progress(0.0, tr("Starting"))

    def begin(stage: str, rows: int) -> Callable[[int], None]:
        done = 0

        def advance(more: int) -> None:
            nonlocal done
            done += more
            caption = trn("{stage}: {count:,} row", "{stage}: {count:,} rows", done, stage=stage)
            element.progress(min(done / max(rows, 1), 1.0), caption)

        advance(0)
        return advance

    return begin

"""Places the parts of a page that the studio's own scripts draw. See assets/page.js."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from manifest_server.common.messages import Message
from manifest_studio.common.markup import Html
from manifest_studio.i18n import reader_translator
from manifest_studio.ui.session import commands
from manifest_studio.ui.widgets import script_texts

# Streamlit sends a component's script with each of its elements, so this one only loads the rest.
_LOADER = """const page = import(new URL("page/scripts/page.js", location));
export default async (part) => (await page).default(part);"""
_ASSETS = Path(__file__).parents[1] / "assets"
_STYLES = (_ASSETS / "studio.css").read_text(encoding="utf-8")

_part = st.components.v2.component("part", js=_LOADER, isolate_styles=False)
_outbox = st.components.v2.component("outbox", js=_LOADER, css=_STYLES, isolate_styles=False)


def part(kind: str, key: str, **data: Any) -> None:
    """Has a script draw a part. Each message in the data reaches it in the reader's language."""
    # With the tag, a part whose data is the same in another language is still drawn anew.
    about = {"kind": kind, "key": key, "languageTag": reader_translator().tag}
    _part(key=key, data=about | _with_translations(data))


def _with_translations(value: Any) -> Any:
    if isinstance(value, Message):
        return reader_translator().render(value)
    if isinstance(value, dict):
        return {name: _with_translations(member) for name, member in value.items()}
    if isinstance(value, list | tuple):
        return [_with_translations(item) for item in value]
    return value


def texts() -> None:
    """Sends the scripts their texts again, when the language has changed since the outbox."""
    language = script_texts.in_language(reader_translator())
    _part(key="texts", data={"kind": "texts", "language": language})


def style(*names: str) -> None:
    """Adds style sheets that only some pages need."""
    for name in names:
        st.html(_ASSETS / f"{name}.css")


def outbox() -> commands.Batch | None:
    """Sends the styles and the scripts' texts, and returns the browser's latest commands.

    It returns None until the scripts run.
    """
    data = {"kind": "outbox", "language": script_texts.in_language(reader_translator())}
    state = _outbox(key="outbox", data=data, on_batch_change=lambda: None)
    batch: commands.Batch | None = state.get("batch")
    return batch


def markup(key: str, html: Html, on_action: Callable[[list[str]], None]) -> None:
    """Draws many buttons as one element, since each of Streamlit's own slows every redraw."""
    commands.offer(key, lambda command: on_action(command["value"]))
    part("markup", key, html=str(html))

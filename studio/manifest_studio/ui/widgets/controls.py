"""Draws buttons and choices that act. Each sends a command, so its handler runs once a use."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from manifest_server.common.values import same_json
from manifest_studio.common.markup import join_html
from manifest_studio.design.draft import digest_of
from manifest_studio.design.edits.notation import JSON
from manifest_studio.design.edits.typed import to_text
from manifest_studio.i18n import in_english, in_reader_language, translated
from manifest_studio.ui.session import commands
from manifest_studio.ui.session.state import state_of
from manifest_studio.ui.session.uploads import Uploads, most_megabytes
from manifest_studio.ui.widgets import components

Options = Sequence[tuple[Any, str]]
"""Each option is a value and its label."""


def button(
    label: str,
    *,
    on_click: Callable[..., object],
    args: Sequence[Any] = (),
    key: str = "",
    disabled: bool = False,
    help: str | None = None,
    **looks: Any,
) -> None:
    """Takes the arguments of `st.button`. Its clicks are caught by assets/presses.js."""
    control = digest_of(in_english(key or label))[:16]
    if not disabled:
        commands.offer(control, lambda _: on_click(*args))
    st.button(  # noqa: TID251
        translated(label),
        key=f"{in_english(key)}-press-{control}",
        help=help and translated(help),
        disabled=disabled,
        **looks,
    )


def download(
    label: str,
    content: str | bytes | Callable[[], str | bytes],
    file_name: str,
    mime_type: str | None = None,
    **looks: Any,
) -> None:
    """Draws a download button. Content that is made on the click is in the reader's language."""
    st.download_button(
        translated(label),
        in_reader_language(content) if callable(content) else content,
        file_name,
        mime_type,
        **{"icon": ":material/download:", "on_click": "ignore", **looks},
    )


def field(
    widget: str, key: str, label: str, value: str, target: dict[str, Any], **details: Any
) -> None:
    """Draws a widget of assets/widgets.js. What is entered there is sent to `target`."""
    shown = {"widget": widget, "label": str(join_html(label)), "value": value}
    components.part("field", key, target=target, **shown, **details)


def as_listed(options: Options, value: Any) -> list[tuple[str, str]]:
    """Returns the options as a browser gets them, adding a stored value that is not among them."""
    if not any(same_json(option, value) for option, _ in options):
        options = [*options, (value, to_text(value))]
    return [(JSON.text_of(option), label) for option, label in options]


def choice(
    label: str,
    options: Options,
    value: Any,
    on_change: Callable[[Any], object],
    *,
    key: str,
    disabled: bool = False,
    is_label_hidden: bool = False,
) -> None:
    target, listed = _offer_json_handler(key, on_change), as_listed(options, value)
    looks = {"disabled": disabled, "isLabelHidden": is_label_hidden}
    field("choice", key, label, JSON.text_of(value), target, options=listed, **looks)


def switch(
    label: str,
    is_on: bool,
    on_change: Callable[[bool], object],
    *,
    key: str,
    disabled: bool = False,
) -> None:
    field(
        "switch",
        key,
        label,
        JSON.text_of(is_on),
        _offer_json_handler(key, on_change),
        disabled=disabled,
    )


def line(
    label: str,
    text: str,
    on_change: Callable[[str], object],
    *,
    key: str,
    placeholder: str = "",
    disabled: bool = False,
    is_label_hidden: bool = False,
) -> None:
    """Draws a short text, which is sent when its writer presses Enter or leaves it."""
    commands.offer(key, lambda command: on_change(command["value"].strip()))
    looks = {"placeholder": placeholder, "disabled": disabled, "isLabelHidden": is_label_hidden}
    field("line", key, label, text, {"control": key}, isSentWhole=True, **looks)


def upload(
    label: str,
    on_files: Callable[[dict[str, Path]], object],
    *,
    key: str,
    hint: str = "",
    takes_folder: bool = False,
) -> None:
    """Draws a button or, with a `hint`, an area to drop files on. Files last for the session."""
    uploads = state_of(Uploads)
    commands.offer(key, lambda command: on_files(uploads.take(command["value"])))
    looks = {"label": label, "hint": hint, "takesFolder": takes_folder}
    components.part("upload", key, token=uploads.token, mostMegabytes=most_megabytes(), **looks)


def in_two_columns(fields: Sequence[Callable[[], None]]) -> None:
    """Draws fields row by row, so that Tab follows the order in which they are read."""
    for start in range(0, len(fields), 2):
        for column, draw_field in zip(st.columns(2), fields[start : start + 2], strict=False):
            with column:
                draw_field()


def _offer_json_handler(key: str, on_change: Callable[[Any], object]) -> dict[str, str]:
    commands.offer(key, lambda command: on_change(JSON.value_of(command["value"])))
    return {"control": key}

"""Edits the request to an API that answers a tool, and how its reply is read."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from manifest_server.common.values import ABSENT, as_object, as_text, compact
from manifest_server.common.words import counted, shortened
from manifest_server.manifest import Tool, ToolBinding
from manifest_server.runtime import ANSWERED_BY, missing_outputs
from manifest_server.sources.api.operations import BLANK, LIST_NAMES, WHOLE_REPLY, WholeReply
from manifest_server.sources.tables.operations import FIGURE_FIELDS
from manifest_studio.catalog.edits import apis
from manifest_studio.design.draft import Address
from manifest_studio.ui.session.actions import run_slowly
from manifest_studio.ui.session.navigation import location
from manifest_studio.ui.session.state import has_widget, set_widget_value, state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, fields

Options = list[tuple[Any, str]]

_METHODS = [("GET", "GET"), ("POST", "POST, which only searches")]
_PLACES = [(ABSENT, "The address"), ("body", "The body"), ("whole body", "As the whole body")]
_IN_A_HEADER = ("header", "A header")
_STATUS_SCHEMES = [
    (ABSENT, "Confidential: the figure is withheld"),
    ("grades", "A grade of quality"),
]
_LIST_STYLES = [
    (ABSENT, "One by one: geo=KE&geo=UG"),
    *((style, f"With {style}s between") for style in ("comma", "semicolon", "space", "pipe")),
    ("plus", "With + between"),
    ("json", "As JSON"),
]
_PAGING = [
    (ABSENT, "One page only"),
    ("page", "By page number"),
    ("offset", "By rows to skip"),
    ("cursor", "By a token in the reply"),
    ("link", "By a link to the next page"),
]


@dataclass
class _Sample:
    """Holds the reply that was last fetched for a request."""

    reply: Any = None


def draw(view: View, tool: Tool, bound: ToolBinding, request: Address) -> None:
    parts = {
        "request": ("The request", _request),
        "reply": ("The reply", _reply),
        "pages": ("Pages and errors", _pages),
    }
    for name, (title, draw_part) in parts.items():
        key = f"{name}-{fields.key_of(view, request)}"
        if draw_part is _request and not view.draft.get((*request, "path")):
            if not has_widget(key):
                set_widget_value(key, True)
        elif draw_part is _reply and _is_sent_here(view, tool, bound):
            set_widget_value(key, True)
        part = st.expander(title, key=key, on_change="rerun")
        if part.open:
            with part:
                draw_part(view, tool, bound, request)


def _is_sent_here(view: View, tool: Tool, bound: ToolBinding) -> bool:
    """Tells whether a finding has just led here, and the reply is what has to be mended."""
    has_come = location().wanted_field == (*view.item, ANSWERED_BY)
    is_unread = isinstance(bound.operation.answer, WholeReply)
    return has_come and (is_unread or bool(missing_outputs(tool, bound, None)))


def _request(view: View, tool: Tool, bound: ToolBinding, request: Address) -> None:
    method, path = st.columns([1, 2])
    with method:
        fields.choice(view, (*request, "method"), "Method", _METHODS)
    with path:
        hint = "After the API's address. Put an input in braces: /series/{idno}"
        fields.text(view, (*request, "path"), "Path", hint)
    described = as_object(view.draft.get(request))
    is_post = described.get("method") == "POST"
    hint = "One on each line, such as format=json or date={start}:{end}. Never a key."
    fields.text(view, (*request, "always"), "Always in the address", hint, long=True, optional=True)
    if is_post:
        fields.text(
            view, (*request, "always_in_body"), "Always in the body", long=True, optional=True
        )
    written = " ".join(as_text(described.get(key)) for key in ("path", "always", "always_in_body"))
    for name, key in bound.inputs.items():
        if key in BLANK.findall(written) and tool.inputs[name].type != "array":
            continue
        called, place, style = st.columns(3)
        parameter = (*request, "parameters", key)
        with called:
            fields.text(
                view,
                (*parameter, "name"),
                f"{name} is sent as",
                optional=True,
                placeholder=key,
            )
        with place:
            places = [*(_PLACES if is_post else _PLACES[:1]), _IN_A_HEADER]
            fields.choice(view, (*parameter, "in"), f"{name} goes in", places)
        if tool.inputs[name].type == "array":
            with style:
                fields.choice(view, (*parameter, "style"), f"Several {name}", _LIST_STYLES)
    if tool.inputs.keys() - bound.inputs.keys():
        send = partial(apis.with_every_input_sent, tool_key=view.item[1])
        controls.button(
            "Send the other inputs too",
            on_click=view.edit(f"Sent every input of {tool.name}", send),
        )


def _sample(view: View, request: Address, part: str) -> Any:
    sample = state_of(_Sample, view.project.id, request)

    def fetch() -> None:
        sample.reply = apis.fetch_sample(view.editing.draft(), view.item[1], view.settings.hosts)

    with st.container(horizontal=True, vertical_alignment="center"):
        controls.button(
            "Fetch a sample reply",
            key=f"fetch-for-{part}",
            on_click=run_slowly,
            args=("Asking the API", fetch),
            disabled=view.is_read_only,
        )
        st.caption("It makes the example call, and fills the lists below.")
    return sample.reply


def _reply(view: View, tool: Tool, _: ToolBinding, request: Address) -> None:
    sample, described = _sample(view, request, "reply"), as_object(view.draft.get(request))
    if lists := apis.lists_in(sample):
        propose = partial(apis.with_proposal, tool_key=view.item[1], sample=sample)
        controls.button(
            "Propose the rows and outputs",
            on_click=view.edit(f"Mapped the reply for {tool.name}", propose),
        )
    options: Options = [
        (pointer, f"{_place(pointer)} ({counted(count, 'row')})")
        for pointer, count in lists.items()
    ]
    _pick(view, (*request, "rows"), "The rows are in", "No rows", options)
    rows = described.get("rows") if isinstance(described.get("rows"), str) else None
    options = [
        ({"row": pointer}, f"Each row's {_place(pointer)}: {_shown(*values[:2])}")
        for pointer, values in (apis.row_fields(sample, rows) if rows is not None else {}).items()
    ]
    options += [({"reply": pointer}, words) for pointer, words in _around(sample, rows)]
    figures = FIGURE_FIELDS if LIST_NAMES[0] in tool.outputs else ()
    names = dict.fromkeys([*figures, *tool.outputs, *as_object(described.get("outputs"))])
    st.caption(
        "Pick a field for each output, or type a fixed text. With none picked, the model gets the "
        "whole reply."
    )
    for index, name in enumerate(
        output for output in names if output not in (*LIST_NAMES, WHOLE_REPLY)
    ):
        if index % 2 == 0:
            row = st.columns(2)
        with row[index % 2]:
            _pick(view, (*request, "outputs", name), name, "Nothing yet", options)
    if "OBS_STATUS" in as_object(described.get("outputs")):
        fields.choice(view, (*request, "statuses"), "The status C means", _STATUS_SCHEMES)


def _pages(view: View, tool: Tool, _: ToolBinding, request: Address) -> None:
    sample, described = _sample(view, request, "pages"), as_object(view.draft.get(request))
    around, paging = _around(sample, as_text(described.get("rows")) or None), (*request, "paging")
    style = view.draft.get((*paging, "style"))
    left, right = st.columns(2)
    with left:
        fields.choice(view, (*paging, "style"), "How to get the next page", _PAGING)
        if style in ("page", "offset", "cursor"):
            fields.text(
                view, (*paging, "parameter"), "The API's name for it", "Such as page or skip."
            )
            if described.get("method") == "POST":
                fields.choice(view, (*paging, "in"), "It goes in", _PLACES[:2])
        if style is not ABSENT:
            hint = "The answer says when it stopped early."
            fields.text(
                view,
                (*paging, "most_pages"),
                "The most pages",
                hint,
                optional=True,
                placeholder="5",
            )
    with right:
        _pick(view, (*paging, "total"), "The number of rows in all", "Not given", around)
        if style == "page":
            _pick(view, (*paging, "pages"), "The number of pages", "Not given", around)
            fields.choice(
                view, (*paging, "first_page"), "The first page is", [(ABSENT, "1"), ("0", "0")]
            )
        elif style in ("cursor", "link"):
            _pick(view, (*paging, "next"), "The next page is in", "The Link header", around)
    st.caption("The usual ways of sending an error with status 200 are known. Name another here.")
    errors = (*request, "errors")
    mark, equals, message = st.columns(3)
    with mark:
        _pick(view, (*errors, "at"), "It is an error if this field", "As usual", around)
    with equals:
        fields.text(view, (*errors, "equals"), "holds", optional=True, placeholder="anything")
    with message:
        _pick(view, (*errors, "message"), "Its message is in", "As usual", around)


def _pick(view: View, address: Address, label: str, none: str, options: Options) -> None:
    """What was picked from an earlier sample stays among the options."""
    value = fields.value_of(view, address)
    if isinstance(value, dict) and all(value != option for option, _ in options):
        owner = "Each row's" if "row" in value else "The reply's"
        options = [*options, (value, f"{owner} {_place(str(next(iter(value.values()), '')))}")]
    fields.choice(view, address, label, [(ABSENT, none), *options], or_typed=True)


def _around(sample: Any, rows: str | None) -> Options:
    values = apis.fields_in(sample, outside=rows) if sample is not None else {}
    return [
        (pointer, f"The reply's {_place(pointer)}: {_shown(value)}")
        for pointer, value in values.items()
    ]


def _place(pointer: str) -> str:
    steps = (
        f"part {int(step) + 1}" if step.isdecimal() else step for step in pointer.split("/")[1:]
    )
    return " > ".join(steps) or "the reply itself"


def _shown(*values: Any) -> str:
    return shortened(
        ", ".join(value if isinstance(value, str) else compact(value) for value in values), 40
    )

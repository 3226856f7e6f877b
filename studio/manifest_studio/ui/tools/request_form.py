"""Edits the request to an API that answers a tool, and how its reply is read."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from manifest_server.common.messages import join_texts
from manifest_server.common.values import ABSENT, as_object, as_text, compact
from manifest_server.common.words import shortened
from manifest_server.manifest import Tool, ToolBinding
from manifest_server.runtime import ANSWERED_BY, missing_outputs
from manifest_server.sources.api.operations import BLANK, LIST_NAMES, WHOLE_REPLY, WholeReply
from manifest_server.sources.api.paging import STYLES_WITH_A_PARAMETER, PagingStyle
from manifest_server.sources.api.requests import Placement
from manifest_server.sources.tables.operations import FIGURE_FIELDS
from manifest_server.statistics import StatusScheme
from manifest_studio.catalog.edits import apis
from manifest_studio.design.draft import Address
from manifest_studio.i18n import tr, trn
from manifest_studio.ui.session.actions import run_slowly
from manifest_studio.ui.session.navigation import location
from manifest_studio.ui.session.state import has_widget, set_widget_value, state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, fields

Options = list[tuple[Any, str]]

_METHODS = [("GET", "GET"), ("POST", tr("POST, which only searches"))]
_PLACEMENTS = [
    (ABSENT, tr("The address")),
    (Placement.BODY, tr("The body")),
    (Placement.WHOLE_BODY, tr("As the whole body")),
]
_IN_A_HEADER = (Placement.HEADER, tr("A header"))
_STATUS_SCHEMES = [
    (ABSENT, tr("Confidential: the figure is withheld")),
    (StatusScheme.GRADES, tr("A grade of quality")),
]
_LIST_STYLES = [
    (ABSENT, tr("One by one: geo=KE&geo=UG")),
    ("comma", tr("With commas between")),
    ("semicolon", tr("With semicolons between")),
    ("space", tr("With spaces between")),
    ("pipe", tr("With pipes between")),
    ("plus", tr("With + between")),
    ("json", tr("As JSON")),
]
_PAGING = [
    (ABSENT, tr("One page only")),
    (PagingStyle.PAGE, tr("By page number")),
    (PagingStyle.OFFSET, tr("By rows to skip")),
    (PagingStyle.CURSOR, tr("By a token in the reply")),
    (PagingStyle.LINK, tr("By a link to the next page")),
]


@dataclass
class _Sample:
    """Holds the reply that was last fetched for a request."""

    reply: Any = None


def draw(view: View, tool: Tool, bound: ToolBinding, request: Address) -> None:
    parts = {
        "request": (tr("The request"), _draw_request),
        "reply": (tr("The reply"), _draw_reply),
        "pages": (tr("Pages and errors"), _draw_paging_and_errors),
    }
    for name, (title, draw_part) in parts.items():
        key = f"{name}-{fields.key_of(view, request)}"
        if draw_part is _draw_request and not view.draft.get((*request, "path")):
            if not has_widget(key):
                set_widget_value(key, True)
        elif draw_part is _draw_reply and _did_finding_lead_here(view, tool, bound):
            set_widget_value(key, True)
        part = st.expander(title, key=key, on_change="rerun")
        if part.open:
            with part:
                draw_part(view, tool, bound, request)


def _did_finding_lead_here(view: View, tool: Tool, bound: ToolBinding) -> bool:
    """Tells whether a finding has just led here, and the reply is what has to be mended."""
    has_come = location().wanted_field == (*view.item, ANSWERED_BY)
    is_unread = isinstance(bound.operation.answer, WholeReply)
    return has_come and (is_unread or bool(missing_outputs(tool, bound, None)))


def _draw_request(view: View, tool: Tool, bound: ToolBinding, request: Address) -> None:
    method, path = st.columns([1, 2])
    with method:
        fields.choice(view, (*request, "method"), tr("Method"), _METHODS)
    with path:
        hint = tr(
            "After the API's address. Put an input in braces: {example}", example="/series/{idno}"
        )
        fields.text(view, (*request, "path"), tr("Path"), hint)
    definition = as_object(view.draft.get(request))
    is_post = definition.get("method") == "POST"
    hint = tr(
        "One on each line, such as format=json or {example}. Never a key.",
        example="date={start}:{end}",
    )
    fields.text(
        view, (*request, "always"), tr("Always in the address"), hint, long=True, optional=True
    )
    if is_post:
        fields.text(
            view, (*request, "always_in_body"), tr("Always in the body"), long=True, optional=True
        )
    written = " ".join(as_text(definition.get(key)) for key in ("path", "always", "always_in_body"))
    for name, key in bound.inputs.items():
        if key in BLANK.findall(written) and tool.inputs[name].type != "array":
            continue
        called, place, style = st.columns(3)
        parameter = (*request, "parameters", key)
        with called:
            fields.text(
                view,
                (*parameter, "name"),
                tr("{name} is sent as", name=name),
                optional=True,
                placeholder=key,
            )
        with place:
            places = [*(_PLACEMENTS if is_post else _PLACEMENTS[:1]), _IN_A_HEADER]
            fields.choice(view, (*parameter, "in"), tr("{name} goes in", name=name), places)
        if tool.inputs[name].type == "array":
            with style:
                fields.choice(
                    view, (*parameter, "style"), tr("Several {name}", name=name), _LIST_STYLES
                )
    if tool.inputs.keys() - bound.inputs.keys():
        send = partial(apis.with_every_input_sent, tool_key=view.item[1])
        controls.button(
            tr("Send the other inputs too"),
            on_click=view.edit(tr("Sent every input of {tool}", tool=tool.name), send),
        )


def _draw_sample_button(view: View, request: Address, part: str) -> Any:
    """Draws the button that fetches a sample reply, and returns the last one fetched."""
    sample = state_of(_Sample, view.project.id, request)

    def fetch() -> None:
        sample.reply = apis.fetch_sample(view.editing.draft(), view.item[1], view.settings.hosts)

    with st.container(horizontal=True, vertical_alignment="center"):
        controls.button(
            tr("Fetch a sample reply"),
            key=f"fetch-for-{part}",
            on_click=run_slowly,
            args=(tr("Asking the API"), fetch),
            disabled=view.is_read_only,
        )
        st.caption(tr("It makes the example call, and fills the lists below."))
    return sample.reply


def _draw_reply(view: View, tool: Tool, _: ToolBinding, request: Address) -> None:
    sample, definition = (
        _draw_sample_button(view, request, "reply"),
        as_object(view.draft.get(request)),
    )
    if lists := apis.lists_in(sample):
        propose = partial(apis.with_proposal, tool_key=view.item[1], sample=sample)
        controls.button(
            tr("Propose the rows and outputs"),
            on_click=view.edit(tr("Mapped the reply for {tool}", tool=tool.name), propose),
        )
    options: Options = [
        (
            pointer,
            trn(
                "{field} ({count:,} row)",
                "{field} ({count:,} rows)",
                count,
                field=_field_label(pointer),
            ),
        )
        for pointer, count in lists.items()
    ]
    _draw_field_choice(view, (*request, "rows"), tr("The rows are in"), tr("No rows"), options)
    rows = definition.get("rows") if isinstance(definition.get("rows"), str) else None
    options = [
        (
            {"row": pointer},
            tr(
                "Each row's {field}: {values}",
                field=_field_label(pointer),
                values=_sample_values(*values[:2]),
            ),
        )
        for pointer, values in (apis.row_fields(sample, rows) if rows is not None else {}).items()
    ]
    options += [
        ({"reply": pointer}, words) for pointer, words in _reply_field_options(sample, rows)
    ]
    figures = FIGURE_FIELDS if LIST_NAMES[0] in tool.outputs else ()
    names = dict.fromkeys([*figures, *tool.outputs, *as_object(definition.get("outputs"))])
    st.caption(
        tr(
            "Pick a field for each output, or type a fixed text. With none picked, the model gets "
            "the whole reply."
        )
    )
    outputs = [name for name in names if name not in (*LIST_NAMES, WHOLE_REPLY)]
    for index, name in enumerate(outputs):
        if index % 2 == 0:
            row = st.columns(2)
        with row[index % 2]:
            _draw_field_choice(view, (*request, "outputs", name), name, tr("Nothing yet"), options)
    if "OBS_STATUS" in as_object(definition.get("outputs")):
        fields.choice(view, (*request, "statuses"), tr("The status C means"), _STATUS_SCHEMES)


def _draw_paging_and_errors(view: View, tool: Tool, _: ToolBinding, request: Address) -> None:
    sample, definition = (
        _draw_sample_button(view, request, "pages"),
        as_object(view.draft.get(request)),
    )
    reply_fields, paging = (
        _reply_field_options(sample, as_text(definition.get("rows")) or None),
        (*request, "paging"),
    )
    style = view.draft.get((*paging, "style"))
    left, right = st.columns(2)
    with left:
        fields.choice(view, (*paging, "style"), tr("How to get the next page"), _PAGING)
        if style in STYLES_WITH_A_PARAMETER:
            fields.text(
                view,
                (*paging, "parameter"),
                tr("The API's name for it"),
                tr("Such as page or skip."),
            )
            if definition.get("method") == "POST":
                fields.choice(view, (*paging, "in"), tr("It goes in"), _PLACEMENTS[:2])
        if style is not ABSENT:
            hint = tr("The answer says when it stopped early.")
            fields.text(
                view,
                (*paging, "most_pages"),
                tr("The most pages"),
                hint,
                optional=True,
                placeholder="5",
            )
    with right:
        _draw_field_choice(
            view, (*paging, "total"), tr("The number of rows in all"), tr("Not given"), reply_fields
        )
        if style == PagingStyle.PAGE:
            _draw_field_choice(
                view, (*paging, "pages"), tr("The number of pages"), tr("Not given"), reply_fields
            )
            fields.choice(
                view, (*paging, "first_page"), tr("The first page is"), [(ABSENT, "1"), ("0", "0")]
            )
        elif style in (PagingStyle.CURSOR, PagingStyle.LINK):
            _draw_field_choice(
                view,
                (*paging, "next"),
                tr("The next page is in"),
                tr("The Link header"),
                reply_fields,
            )
    st.caption(
        tr("The usual ways of sending an error with status 200 are known. Name another here.")
    )
    errors = (*request, "errors")
    mark, equals, message = st.columns(3)
    with mark:
        _draw_field_choice(
            view, (*errors, "at"), tr("Field that marks an error"), tr("As usual"), reply_fields
        )
    with equals:
        label, hint = tr("Its value on an error"), tr("Any value")
        fields.text(view, (*errors, "equals"), label, optional=True, placeholder=hint)
    with message:
        _draw_field_choice(
            view, (*errors, "message"), tr("Its message is in"), tr("As usual"), reply_fields
        )


def _draw_field_choice(
    view: View, address: Address, label: str, empty_label: str, options: Options
) -> None:
    """Draws a choice of field. What was picked from an earlier sample stays among the options."""
    value = fields.value_of(view, address)
    if isinstance(value, dict) and all(value != option for option, _ in options):
        field = _field_label(str(next(iter(value.values()), "")))
        if "row" in value:
            options = [*options, (value, tr("Each row's {field}", field=field))]
        else:
            options = [*options, (value, tr("The reply's {field}", field=field))]
    fields.choice(view, address, label, [(ABSENT, empty_label), *options], or_typed=True)


def _reply_field_options(sample: Any, rows: str | None) -> Options:
    """Returns an option for each field of the reply that lies outside its rows."""
    values = apis.fields_in(sample, outside=rows) if sample is not None else {}
    return [
        (
            pointer,
            tr(
                "The reply's {field}: {value}",
                field=_field_label(pointer),
                value=_sample_values(value),
            ),
        )
        for pointer, value in values.items()
    ]


def _field_label(pointer: str) -> str:
    steps = (
        tr("part {number}", number=int(step) + 1) if step.isdecimal() else step
        for step in pointer.split("/")[1:]
    )
    return join_texts(" > ", steps) or tr("the reply itself")


def _sample_values(*values: Any) -> str:
    return shortened(
        ", ".join(value if isinstance(value, str) else compact(value) for value in values), 40
    )

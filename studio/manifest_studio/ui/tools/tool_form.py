"""Draws a tool's wording, and a tab for each of its other parts."""

from functools import partial

import streamlit as st

from manifest_server.check import DESCRIPTION_PARTS, MIN_WORDS, description_parts
from manifest_server.common.values import as_object
from manifest_server.common.words import count_words, counted
from manifest_server.manifest import Tool, title_from_name
from manifest_server.manifest.schemas import without_descriptions
from manifest_server.runtime import ANSWERED_BY, BindingGap, tool_gaps
from manifest_server.statistics import RECORD_FIELDS, VOCABULARY
from manifest_studio.common.markup import Html, tag
from manifest_studio.ui.session.navigation import location, show_tab
from manifest_studio.ui.session.pages import Tab, ToolsTab
from manifest_studio.ui.session.view import View
from manifest_studio.ui.tools import binding_form, buttons, inner_descriptions, input_forms
from manifest_studio.ui.widgets import fields, tabs
from manifest_studio.ui.widgets.tabs import TabContent

_TAB_OF_FIELD = {
    "inputs": ToolsTab.INPUTS,
    "required": ToolsTab.INPUTS,
    "inputSchemaExtras": ToolsTab.INPUTS,
    "outputs": ToolsTab.OUTPUTS,
    "outputSchema": ToolsTab.OUTPUTS,
    "example": ToolsTab.EXAMPLE,
    ANSWERED_BY: ToolsTab.BINDING,
}


def draw(view: View) -> None:
    item, tool = view.item, view.draft.tool(view.item[1])
    with st.container(border=True):
        name, title = st.columns(2)
        with name:
            fields.text(
                view, (*item, "name"), "Name", "A verb and its object, as in get_observations."
            )
        with title:
            hint, made = "A few words, shown to people.", title_from_name(tool.name)
            fields.text(view, (*item, "title"), "Title", hint, optional=True, placeholder=made)
        fields.text(
            view,
            (*item, "description"),
            "Description",
            long=True,
            placeholder="Say what the tool does, what comes back, and when to use it.",
        )
        st.html(_guide(view, tool))
        fields.switch(view, (*item, "readOnlyHint"), "This tool only reads")
    gaps = list(tool_gaps(tool, view.draft.binding.of_tool(tool), view.offers))
    _tabs(view, tool, gaps)


def _guide(view: View, tool: Tool) -> Html:
    words = count_words(tool.description)
    count = counted(words, "word") + (f" of at least {MIN_WORDS}" if words < MIN_WORDS else "")
    chips = [tag("span", count, css="ms-chip ms-error" if words < MIN_WORDS else "ms-chip")]
    parts = description_parts(
        tool, frozenset(sibling.name for sibling in view.draft.manifest.tools)
    )
    for part, is_there in (parts or {}).items():
        look = "ms-chip ms-good" if is_there else "ms-chip"
        chips.append(tag("span", f"{'✓' if is_there else '○'} {DESCRIPTION_PARTS[part]}", css=look))
    if parts is None:
        chips.append(
            tag("span", "Say what it does, what comes back and when to use it.", css="ms-quiet")
        )
    return tag("div", *chips, css="ms-chips ms-hint")


def _tabs(view: View, tool: Tool, gaps: list[BindingGap]) -> None:
    wanted = location().wanted_field
    if wanted[2:] and wanted[2] in _TAB_OF_FIELD:
        show_tab(_TAB_OF_FIELD[wanted[2]])
    contents: dict[Tab, TabContent] = {
        ToolsTab.INPUTS: TabContent("Inputs", partial(input_forms.inputs, tool=tool)),
        ToolsTab.OUTPUTS: TabContent("Outputs", partial(_outputs, tool=tool)),
        ToolsTab.EXAMPLE: TabContent("Example call", partial(input_forms.example, tool=tool)),
        ToolsTab.BINDING: TabContent(
            "Answered by", partial(binding_form.draw, tool=tool, gaps=gaps)
        ),
    }
    tabs.draw(view, contents)


def _outputs(view: View, tool: Tool) -> None:
    bound = view.draft.binding.of_tool(tool)
    offered = list(VOCABULARY)
    if bound:
        shape = bound.operation.answer
        offered = [*shape.outputs, *(RECORD_FIELDS if shape.takes_record_fields else ())]
    meanings = {name: VOCABULARY[name].meaning for name in offered if name in VOCABULARY}
    hint = "Pick World Bank and SDMX names: models know them, and the catalog explains them."
    fields.names(view, (*view.item, "outputs"), "Fields that come back", meanings, hint)
    if bound and bound.operation.takes_breakdowns:
        st.caption(
            "Each figure always comes with its period, status, multiplier and breakdown codes."
        )
    if schema := as_object(tool.raw.get("outputSchema")):
        inner_descriptions.draw(view, (*view.item, "outputSchema"), "Descriptions of the outputs")
        fields.kept_as_it_is("An imported output schema", without_descriptions(schema))
        name = f"the output schema of {tool.name}"
        buttons.remove(view, (*view.item, "outputSchema"), name, "Use the fields above instead")

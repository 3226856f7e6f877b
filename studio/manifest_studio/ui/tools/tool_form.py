"""Draws a tool's wording, and a tab for each of its other parts."""

from functools import partial

import streamlit as st

from manifest_server.check import DESCRIPTION_PARTS, MIN_WORDS, description_parts
from manifest_server.common.values import as_object
from manifest_server.common.words import count_words
from manifest_server.manifest import Tool, title_from_name
from manifest_server.manifest.schemas import without_descriptions
from manifest_server.runtime import ANSWERED_BY, tool_gaps
from manifest_server.statistics import RECORD_FIELDS, VOCABULARY
from manifest_studio.common.markup import Html, tag
from manifest_studio.i18n import tr, trn
from manifest_studio.ui.session.navigation import location, show_tab
from manifest_studio.ui.session.pages import Tab, ToolsTab
from manifest_studio.ui.session.view import View
from manifest_studio.ui.tools import (
    binding_form,
    buttons,
    example_form,
    inner_descriptions,
    input_forms,
)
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
        name_column, title_column = st.columns(2)
        with name_column:
            hint = tr("A verb and its object, as in get_observations.")
            fields.text(view, (*item, "name"), tr("Name"), hint)
        with title_column:
            fields.text(
                view,
                (*item, "title"),
                tr("Title"),
                tr("A few words, shown to people."),
                optional=True,
                placeholder=title_from_name(tool.name),
            )
        fields.text(
            view,
            (*item, "description"),
            tr("Description"),
            long=True,
            placeholder=tr("Say what the tool does, what comes back, and when to use it."),
        )
        st.html(_description_checklist(view, tool))
        fields.switch(view, (*item, "readOnlyHint"), tr("This tool only reads"))
    _draw_tabs(view, tool)


def _description_checklist(view: View, tool: Tool) -> Html:
    """Returns chips that show the description's length, and which of its parts are there."""
    chips = [_word_count_chip(count_words(tool.description))]
    tool_names = frozenset(sibling.name for sibling in view.draft.manifest.tools)
    parts = description_parts(tool, tool_names)
    if parts is None:  # the check cannot read the description's language
        advice = tr("Say what it does, what comes back and when to use it.")
        chips.append(tag("span", advice, css="ms-quiet"))
    else:
        for part, is_present in parts.items():
            mark, css = ("✓ ", "ms-chip ms-good") if is_present else ("○ ", "ms-chip")
            chips.append(tag("span", mark, DESCRIPTION_PARTS[part], css=css))
    return tag("div", *chips, css="ms-chips ms-hint")


def _word_count_chip(count: int) -> Html:
    if count >= MIN_WORDS:
        return tag("span", trn("{count:,} word", "{count:,} words", count), css="ms-chip")
    text = trn(
        "{count:,} word of at least {minimum}",
        "{count:,} words of at least {minimum}",
        count,
        minimum=MIN_WORDS,
    )
    return tag("span", text, css="ms-chip ms-error")


def _draw_tabs(view: View, tool: Tool) -> None:
    wanted_field = location().wanted_field
    if wanted_field[2:] and wanted_field[2] in _TAB_OF_FIELD:
        show_tab(_TAB_OF_FIELD[wanted_field[2]])
    gaps = list(tool_gaps(tool, view.draft.binding.of_tool(tool), view.capabilities))
    contents: dict[Tab, TabContent] = {
        ToolsTab.INPUTS: TabContent(tr("Inputs"), partial(input_forms.draw, tool=tool)),
        ToolsTab.OUTPUTS: TabContent(tr("Outputs"), partial(_draw_outputs, tool=tool)),
        ToolsTab.EXAMPLE: TabContent(tr("Example call"), partial(example_form.draw, tool=tool)),
        ToolsTab.BINDING: TabContent(
            tr("Answered by"), partial(binding_form.draw, tool=tool, gaps=gaps)
        ),
    }
    tabs.draw(view, contents)


def _draw_outputs(view: View, tool: Tool) -> None:
    binding = view.draft.binding.of_tool(tool)
    if binding:
        shape = binding.operation.answer
        offered = [*shape.outputs, *(RECORD_FIELDS if shape.takes_record_fields else ())]
        meanings = {name: meaning for name in offered if (meaning := shape.meaning_of(name))}
    else:
        meanings = {name: term.meaning for name, term in VOCABULARY.items()}
    hint = tr("Pick World Bank and SDMX names: models know them, and the catalog explains them.")
    fields.names(view, (*view.item, "outputs"), tr("Fields that come back"), meanings, hint)
    if binding and binding.operation.takes_breakdowns:
        st.caption(
            tr("Each figure always comes with its period, status, multiplier and breakdown codes.")
        )
    if schema := as_object(tool.raw.get("outputSchema")):
        address = (*view.item, "outputSchema")
        inner_descriptions.draw(view, address, tr("Descriptions of the outputs"))
        fields.kept_as_it_is(tr("An imported output schema"), without_descriptions(schema))
        history_entry = tr("Removed the output schema of {tool}", tool=tool.name)
        buttons.draw_remove(view, address, history_entry, tr("Use the fields above instead"))

"""The editor has the form on the left, and the findings and the model's view on the right."""

from functools import partial

import streamlit as st

from manifest_server.manifest import listed_tool, write_json
from manifest_studio.common.markup import tag
from manifest_studio.design.draft import NAME_KEYS, SERVER, new_key
from manifest_studio.design.edits import items
from manifest_studio.design.labels import item_label
from manifest_studio.i18n import tr
from manifest_studio.review.threads import threads
from manifest_studio.ui.review import comments
from manifest_studio.ui.session.view import View
from manifest_studio.ui.tools import buttons, other_forms, tool_form
from manifest_studio.ui.widgets import fields, findings, model_view, remarks

_FORMS = {
    "tools": tool_form.draw,
    "resources": other_forms.draw_resource,
    "prompts": other_forms.draw_prompt,
    "server": other_forms.draw_server,
}


def draw(view: View) -> None:
    form, aside = st.columns([3, 2], gap="medium")
    is_editable = isinstance(view.draft.get(view.item), dict)
    # The findings go first, because they are what someone who is typing waits for.
    with aside, st.container(key="aside"):
        with st.container(border=True, gap="xsmall"):
            findings.draw(view)
            remarks.in_editor(view)
        with st.container(gap="xsmall"):
            item_threads = [thread for thread in threads(view.editing) if thread.item == view.item]
            comments.draw(view, view.item, item_threads, narrow=True)
        if view.item[0] == "tools" and is_editable:
            with st.container(border=True):
                _draw_model_view(view)
    with form:
        _draw_heading(view, is_editable)
        if is_editable:
            _FORMS[view.item[0]](view)
        else:
            fields.kept_as_it_is(tr("This entry"), view.draft.get(view.item))


def _draw_model_view(view: View) -> None:
    tool = view.draft.tool(view.item[1])
    listing = listed_tool(tool, view.draft.binding.of_tool(tool))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(tr("What the model sees"))
        shows_json = st.toggle(tr("Exact JSON"), key="exact")
    if shows_json:
        st.code(write_json(listing), language="json", wrap_lines=True)
    else:
        st.html(model_view.readable(listing))


def _draw_heading(view: View, is_editable: bool) -> None:
    item = view.item
    name = tr("The server") if item == SERVER else item_label(item, view.draft)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html(tag("h1", name, css="ms-title"))
        if item == SERVER or view.is_read_only:
            return
        buttons.draw_up_and_down(
            view, item, tr("Moved {name} up", name=name), tr("Moved {name} down", name=name)
        )
        if is_editable:
            duplicate = partial(_duplicate, view, name)
            buttons.draw_small(view, item, tr("Duplicate"), "content_copy", duplicate)
        buttons.draw_remove(view, item, _removal_entry(item[0], name))


def _removal_entry(section: str, name: str) -> str:
    """Returns what the history says when an item is removed."""
    if section == "tools":
        return tr("Removed the tool {name}", name=name)
    if section == "resources":
        return tr("Removed the resource {name}", name=name)
    return tr("Removed the prompt template {name}", name=name)


def _duplicate(view: View, name: str) -> None:
    section, key = view.item[0], new_key()
    duplicate = partial(items.duplicate, item=view.item, new_key=key)
    history_entry = tr("Duplicated {name}", name=name)
    view.edit(history_entry, duplicate, then_open=(section, key, NAME_KEYS[section]))()

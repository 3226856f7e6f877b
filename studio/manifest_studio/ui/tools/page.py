"""The editor has the form on the left, and the findings and the model's view on the right."""

from functools import partial

import streamlit as st

from manifest_server.manifest import listed_tool, write_json
from manifest_studio.common.markup import tag
from manifest_studio.design.draft import NAME_KEYS, SERVER, new_key
from manifest_studio.design.edits import items
from manifest_studio.design.labels import NOUNS, item_label
from manifest_studio.review.threads import threads
from manifest_studio.ui.review import comments
from manifest_studio.ui.session.view import View
from manifest_studio.ui.tools import buttons, other_forms, tool_form
from manifest_studio.ui.widgets import fields, findings, model_view, remarks

_FORMS = {
    "tools": tool_form.draw,
    "resources": other_forms.resource,
    "prompts": other_forms.prompt,
    "server": other_forms.server,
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
            about_it = [thread for thread in threads(view.editing) if thread.item == view.item]
            comments.draw(view, view.item, about_it, narrow=True)
        if view.item[0] == "tools" and is_editable:
            with st.container(border=True):
                _what_the_model_sees(view)
    with form:
        _heading(view, is_editable)
        if is_editable:
            _FORMS[view.item[0]](view)
        else:
            fields.kept_as_it_is("This entry", view.draft.get(view.item))


def _what_the_model_sees(view: View) -> None:
    tool = view.draft.tool(view.item[1])
    listed = listed_tool(tool, view.draft.binding.of_tool(tool))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("What the model sees")
        exact = st.toggle("Exact JSON", key="exact")
    if exact:
        st.code(write_json(listed), language="json", wrap_lines=True)
    else:
        st.html(model_view.readable(listed))


def _heading(view: View, is_editable: bool) -> None:
    item = view.item
    name = "The server" if item == SERVER else item_label(item, view.draft)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html(tag("h1", name, css="ms-title"))
        if item == SERVER or view.is_read_only:
            return
        buttons.reorder(view, item, name)
        if is_editable:
            buttons.small(view, item, "Duplicate", "content_copy", partial(_duplicate, view, name))
        buttons.remove(view, item, f"the {NOUNS[item[0]]} {name}")


def _duplicate(view: View, name: str) -> None:
    section, key = view.item[0], new_key()
    copy = partial(items.duplicate, item=view.item, new_key=key)
    view.edit(f"Duplicated {name}", copy, then_open=(section, key, NAME_KEYS[section]))()

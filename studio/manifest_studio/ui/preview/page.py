"""Draws the whole tool list as each model gets it, with what is lost and what it costs."""

import pandas as pd
import streamlit as st

from manifest_server.manifest import guidance_of, write_json
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.preview.apis import (
    APIS,
    CUT_BY_CLAUDE_CODE,
    Preview,
    client_cuts,
    preview,
)
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, model_view
from manifest_studio.ui.widgets.text import note

_BARS_AT_MOST = 25


def draw(view: View) -> None:
    st.html(tag("h1", "What the model sees", css="ms-title"))
    if not view.draft.manifest.tools:
        st.write("There are no tools yet.")
        controls.button(
            "Add the first tool",
            type="primary",
            disabled=view.is_read_only,
            on_click=view.add_item,
            args=("tools",),
        )
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        name = st.segmented_control(
            "Shown as",
            list(APIS),
            default="mcp",
            required=True,
            format_func=lambda name: APIS[name].title,
            label_visibility="collapsed",
            key="api",
            persist_state="session",
        )
        exact = st.toggle("Exact JSON")
        strict = APIS[name].has_strict_mode and st.toggle("Strict mode")
    result = preview(view.draft.project(), name, strict)
    tools, aside = st.columns([3, 2], gap="medium")
    with tools:
        if exact:
            st.code(write_json(result.request), language="json", wrap_lines=True)
        else:
            st.html(
                join_html(
                    *_tool_cards(view, result, name), _beside_tools(view) if name == "mcp" else ""
                )
            )
    with aside, st.container(key="aside"):
        with st.container(border=True):
            _what_is_lost(view, result, name, strict)
        with st.container(border=True):
            _tokens(result)


def _tool_cards(view: View, result: Preview, api_name: str) -> list[Html]:
    return [
        tag(
            "section",
            model_view.readable(seen.tool, mark_cut=api_name in CUT_BY_CLAUDE_CODE),
            *(
                note("warning", cut)
                for cut in client_cuts(seen.tool, view.draft.manifest, api_name)
            ),
            *(note("suggestion", f"Changed to fit: {change}") for change in seen.changes),
            css="ms-card",
        )
        for seen in result.tools
    ]


def _beside_tools(view: View) -> Html:
    manifest, parts = view.draft.manifest, []
    if guidance := guidance_of(manifest):
        parts += [
            tag("p", "Instructions, given on connecting", css="ms-label"),
            model_view.cut_text(guidance.content),
        ]
    for heading, named in (
        ("Resources", [(resource.uri, resource.description) for resource in manifest.resources]),
        ("Prompt templates", [(prompt.name, prompt.description) for prompt in manifest.prompts]),
    ):
        if rows := [
            tag("li", tag("span", name, css="ms-name"), prose(text)) for name, text in named
        ]:
            parts += [tag("p", heading, css="ms-label"), tag("ul", *rows, css="ms-list")]
    return tag("section", *parts, css="ms-card") if parts else Html("")


def _what_is_lost(view: View, result: Preview, api_name: str, strict: bool) -> None:
    api = APIS[api_name]
    st.subheader(api.title)
    if api.never_receives:
        st.write(f"This model never receives {api.never_receives}.")
        changed = sum(bool(seen.changes) for seen in result.tools)
        st.caption(
            f"Tools changed to fit: {changed}. Each says how."
            if changed
            else "Nothing had to be changed to fit."
        )
    else:
        st.write(
            "This is all that the server sends. Each assistant passes only part of it to its "
            "model: pick one above to see which."
        )
    for caution in result.cautions:
        st.html(note("warning", caution))
    st.download_button(
        "Download this list" + (" (strict)" if strict else ""),
        write_json(result.request),
        view.file_name(f"tools.{api_name}{'.strict' if strict else ''}", "json"),
        "application/json",
        icon=":material/download:",
        on_click="ignore",
    )


def _tokens(result: Preview) -> None:
    st.subheader("Estimated tokens")
    sizes = pd.DataFrame(
        [(seen.tool["name"], seen.tokens) for seen in result.tools], columns=["Tool", "Tokens"]
    )
    largest = sizes.nlargest(_BARS_AT_MOST, "Tokens")
    only = f" The chart shows the largest {_BARS_AT_MOST}." if len(sizes) > _BARS_AT_MOST else ""
    st.caption(
        f"About {sizes['Tokens'].sum():,} in all, read again with every question. This is an "
        f"estimate: each model counts in its own way.{only}"
    )
    bars = {
        "mark": {"type": "bar", "tooltip": True},
        "encoding": {
            "y": {
                "field": "Tool",
                "type": "nominal",
                "sort": "-x",
                "title": None,
                "axis": {"labelLimit": 200},
            },
            "x": {"field": "Tokens", "type": "quantitative", "title": "Tokens (estimate)"},
        },
    }
    st.vega_lite_chart(
        largest, bars, height=70 + 28 * len(largest), alt="Estimated tokens for each tool"
    )

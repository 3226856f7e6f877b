"""Draws the whole tool list as each model gets it, with what is lost and what it costs."""

import pandas as pd
import streamlit as st

from manifest_server.common.messages import sentences
from manifest_server.manifest import guidance_of, write_json
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.preview.apis import (
    APIS,
    CUT_BY_CLAUDE_CODE,
    Preview,
    client_cuts,
    preview,
)
from manifest_studio.i18n import tr, translated
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, figures, model_view
from manifest_studio.ui.widgets.text import note

_BARS_AT_MOST = 25


def draw(view: View) -> None:
    st.html(tag("h1", tr("What the model sees"), css="ms-title"))
    if not view.draft.manifest.tools:
        st.write(tr("There are no tools yet."))
        controls.button(
            tr("Add the first tool"),
            type="primary",
            disabled=view.is_read_only,
            on_click=view.add_item,
            args=("tools",),
        )
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        name = st.segmented_control(
            tr("Shown as"),
            list(APIS),
            default="mcp",
            required=True,
            format_func=lambda name: APIS[name].title,
            label_visibility="collapsed",
            key="api",
            persist_state="session",
        )
        exact = st.toggle(tr("Exact JSON"), key="exact-json")
        strict = APIS[name].has_strict_mode and st.toggle(tr("Strict mode"), key="strict-mode")
    result = preview(view.draft.project(), name, strict)
    tools, aside = st.columns([3, 2], gap="medium")
    with tools:
        if exact:
            st.code(write_json(result.request), language="json", wrap_lines=True)
        else:
            st.html(
                join_html(
                    *_tool_cards(view, result, name),
                    _instructions_card(view) if name == "mcp" else "",
                )
            )
    with aside, st.container(key="aside"):
        with st.container(border=True):
            _draw_omissions(view, result, name, strict)
        with st.container(border=True):
            _draw_tokens(result)


def _tool_cards(view: View, result: Preview, api_name: str) -> list[Html]:
    return [
        tag(
            "section",
            model_view.readable(previewed.tool, mark_cut=api_name in CUT_BY_CLAUDE_CODE),
            *(
                note("warning", cut)
                for cut in client_cuts(previewed.tool, view.draft.manifest, api_name)
            ),
            *(
                note("suggestion", tr("Changed to fit: {change}", change=change))
                for change in previewed.changes
            ),
            css="ms-card",
        )
        for previewed in result.tools
    ]


def _instructions_card(view: View) -> Html:
    manifest, parts = view.draft.manifest, []
    if guidance := guidance_of(manifest):
        parts += [
            tag("p", tr("Instructions, given on connecting"), css="ms-label"),
            model_view.cut_text(guidance.content),
        ]
    for heading, named in (
        (
            tr("Resources"),
            [(resource.uri, resource.description) for resource in manifest.resources],
        ),
        (
            tr("Prompt templates"),
            [(prompt.name, prompt.description) for prompt in manifest.prompts],
        ),
    ):
        if rows := [
            tag("li", tag("span", name, css="ms-name"), prose(text)) for name, text in named
        ]:
            parts += [tag("p", heading, css="ms-label"), tag("ul", *rows, css="ms-list")]
    return tag("section", *parts, css="ms-card") if parts else Html("")


def _draw_omissions(view: View, result: Preview, api_name: str, strict: bool) -> None:
    api = APIS[api_name]
    st.subheader(api.title)
    if api.omissions:
        st.write(translated(api.omissions))
        changed = sum(bool(previewed.changes) for previewed in result.tools)
        st.caption(
            tr("Tools changed to fit: {count}. Each says how.", count=changed)
            if changed
            else tr("Nothing had to be changed to fit.")
        )
    else:
        st.write(
            tr(
                "This is all that the server sends. Each assistant passes only part of it to its "
                "model: pick one above to see which."
            )
        )
    for caution in result.cautions:
        st.html(note("warning", caution))
    controls.download(
        tr("Download this list (strict)") if strict else tr("Download this list"),
        write_json(result.request),
        view.file_name(f"tools.{api_name}{'.strict' if strict else ''}", "json"),
        "application/json",
    )


def _draw_tokens(result: Preview) -> None:
    st.subheader(tr("Estimated tokens"))
    sizes = pd.DataFrame(
        [(previewed.tool["name"], previewed.tokens) for previewed in result.tools],
        columns=["Tool", "Tokens"],
    )
    largest = sizes.nlargest(_BARS_AT_MOST, "Tokens")
    total = tr(
        "About {count:,} in all, read again with every question. This is an estimate: each model "
        "counts in its own way.",
        count=int(sizes["Tokens"].sum()),
    )
    limit = tr("The chart shows the largest {count}.", count=_BARS_AT_MOST)
    st.caption(sentences(total, limit) if len(sizes) > _BARS_AT_MOST else total)
    tokens = {"field": "Tokens", "type": "quantitative", "title": tr("Tokens (estimate)")}
    bars = {
        "mark": "bar",
        "config": figures.chart_config(),
        "encoding": {
            "y": {
                "field": "Tool",
                "type": "nominal",
                "sort": "-x",
                "title": None,
                "axis": {"labelLimit": 200},
            },
            "x": tokens,
            "tooltip": [{"field": "Tool", "title": tr("Tool")}, tokens],
        },
    }
    st.vega_lite_chart(
        largest, bars, height=70 + 28 * len(largest), alt=tr("Estimated tokens for each tool")
    )

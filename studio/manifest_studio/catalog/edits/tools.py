"""Adds a template's tools to a project that gets its first documents or its first figures."""

from manifest_server.common.values import ABSENT
from manifest_server.manifest import guidance_of
from manifest_server.sources.documents.operations import OPERATIONS
from manifest_studio.catalog.bindings import tools_bound_to
from manifest_studio.design import starter_texts, templates
from manifest_studio.design.draft import Draft
from manifest_studio.importers.design_merge import merge_designs


def document_tool_keys(draft: Draft) -> list[str]:
    """Returns the keys of the tools that search or read the project's documents."""
    return [key for operation in OPERATIONS.values() for key, _ in tools_bound_to(draft, operation)]


def with_document_tools(draft: Draft) -> Draft:
    """Adds the tools for documents, unless the draft has one already."""
    if document_tool_keys(draft):
        return draft
    template = templates.documents_template(draft.translator.code)
    return _with_template_tools(draft, template, draft.worded(starter_texts.GUIDANCE_ON_DOCUMENTS))


def with_figure_tools(draft: Draft) -> Draft:
    """Adds the tools for figures, unless the draft has any tool that is not for documents.

    Such a tool may be the officer's own for these figures.
    """
    if len(document_tool_keys(draft)) < len(draft.keys("tools")):
        return draft
    template = templates.statistics_template(draft.translator.code)
    guidance = template.get((*templates.guidance_address(template), "text"))
    return _with_template_tools(draft, template, guidance)


def _with_template_tools(draft: Draft, template: Draft, more_guidance: str) -> Draft:
    """Merges a template into a draft.

    A draft that has guidance gets `more_guidance` at its end, in place of the template's resource.
    """
    if guidance := guidance_of(draft.manifest):
        text = f"{guidance.content.rstrip()}\n\n{more_guidance}"
        draft = draft.set(draft.address_of((*guidance.path, "text")), text)
        template = template.set(templates.guidance_address(template), ABSENT)
    return merge_designs(draft, template)

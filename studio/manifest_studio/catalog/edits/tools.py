"""Gives a project the template's tools for the kind of content that it has just been given."""

from manifest_server.manifest import guidance_of
from manifest_server.sources.documents.operations import OPERATIONS
from manifest_studio.catalog.bindings import tools_bound_to
from manifest_studio.design import starter_texts, templates
from manifest_studio.design.draft import Draft
from manifest_studio.importers.design_merge import merge_designs


def document_tools(draft: Draft) -> list[str]:
    return [key for operation in OPERATIONS.values() for key, _ in tools_bound_to(draft, operation)]


def with_document_tools(draft: Draft) -> Draft:
    if document_tools(draft):
        return draft
    template = templates.documents_template(draft.translator.code)
    return _with_template_tools(draft, template, draft.worded(starter_texts.GUIDANCE_ON_DOCUMENTS))


def with_figure_tools(draft: Draft) -> Draft:
    """Adds none where the officer has other tools, which may be meant for these figures."""
    if len(document_tools(draft)) < len(draft.keys("tools")):
        return draft
    template = templates.statistics_template(draft.translator.code)
    return _with_template_tools(draft, template, template.manifest.resources[0].content)


def _with_template_tools(draft: Draft, template: Draft, more_guidance: str) -> Draft:
    if guidance := guidance_of(draft.manifest):
        text = f"{guidance.content.rstrip()}\n\n{more_guidance}"
        draft = draft.set(draft.address_of((*guidance.path, "text")), text)
        _, *others = template.content["resources"].items()
        template = template.set(("resources",), dict(others))
    return merge_designs(draft, template)

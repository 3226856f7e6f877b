"""Offers a breakdown as an input of the tools for figures, or withdraws it."""

import re

from manifest_server.common.words import fold
from manifest_server.manifest import ToolBinding
from manifest_server.sources.base import BREAKDOWN
from manifest_server.sources.tables.operations import OBSERVATIONS
from manifest_studio.catalog.bindings import tools_bound_to
from manifest_studio.design import starter_texts
from manifest_studio.design.draft import Draft
from manifest_studio.design.edits import items
from manifest_studio.design.edits.upgrades import with_input

_LONGEST_INPUT_NAME = 40


def offer(draft: Draft, breakdown: str) -> Draft:
    """Gives each tool for figures an input that is tied to the breakdown's code list."""
    description = draft.worded(starter_texts.breakdown_input(breakdown))
    schema = {"type": "string", "description": description, "codelist": breakdown}
    for key, bound in list(tools_bound_to(draft, OBSERVATIONS)):
        if _inputs_for(bound, breakdown):
            continue
        taken = {*draft.input_keys(key), *OBSERVATIONS.parameters}
        name = "_".join(re.findall("[a-z0-9]+", fold(breakdown)))[:_LONGEST_INPUT_NAME].strip("_")
        name = items.free_name(name if name[:1].isalpha() else f"group_{name}".strip("_"), taken)
        draft = with_input(draft, key, name, BREAKDOWN + breakdown, schema)
    return draft


def withdraw(draft: Draft, breakdown: str) -> Draft:
    for key, bound in list(tools_bound_to(draft, OBSERVATIONS)):
        for name in _inputs_for(bound, breakdown):
            draft = items.remove(draft, ("tools", key, "inputs", draft.input_keys(key)[name]))
    return draft


def _inputs_for(bound: ToolBinding, breakdown: str) -> list[str]:
    wanted = (BREAKDOWN + breakdown).upper()
    return [name for name, parameter in bound.inputs.items() if parameter.upper() == wanted]

"""Projects to start from: the example's tools, without its fictional office."""

import re

from manifest_server.manifest.project import read_project
from manifest_studio import bundled
from manifest_studio.draft import Draft
from manifest_studio.edits import items

_NEUTRAL = {
    ("server", "server"): "official-statistics",
    ("server", "description"): "Published official statistics, with their metadata and sources.",
    ("tools", "@get_observations", "inputs", "@ref_area", "schema", "description"): (
        "A code from the REF_AREA code list, which list_code_values gives. Leave it out for the "
        "whole country, or where the series has only one area."
    ),
    ("tools", "@list_code_values", "description"): (
        "Look up the codes for areas, breakdowns and statuses. Returns each code with its label in "
        "the language asked for. Use this before get_observations when a question names a place "
        "or a group, so that you never guess a code."
    ),
}
_GUIDANCE = ("resources", "@stats://guidance", "text")


def statistics_template() -> Draft:
    draft = example_design()
    for key in ("@sex", "@age"):
        draft = items.remove(draft, ("tools", "@get_observations", "inputs", key))
    for address, text in _NEUTRAL.items():
        draft = draft.set(address, text)
    return draft.set(_GUIDANCE, re.sub(r"\A.*", "This server has 0 series.", draft.get(_GUIDANCE)))


def example_design() -> Draft:
    example = read_project(bundled.EXAMPLE)
    return Draft.of(example.manifest, example.binding, {})


TEMPLATES = {"statistics": statistics_template}

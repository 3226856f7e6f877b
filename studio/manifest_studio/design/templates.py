"""Projects to start from: an example's tools, without its fictional office."""

import csv
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from manifest_server.manifest import read_project
from manifest_studio.common import bundled
from manifest_studio.design.draft import Address, Draft
from manifest_studio.design.edits import items
from manifest_studio.design.edits.upgrades import upgrade_design
from manifest_studio.design.merge import merge
from manifest_studio.design.questions import FILE_NAME

_NEUTRAL: dict[Address, str] = {
    ("server", "server"): "official-statistics",
    ("server", "description"): "Published official statistics, with their metadata and sources.",
    ("tools", "@get_observations", "inputs", "@ref_area", "schema", "description"): (
        "A place's name, or its code from the REF_AREA code list. Join several with +, give * for "
        "every area, or a name followed by /* for the areas directly inside it. Leave it out for "
        "the whole country, or where the series has only one area."
    ),
    ("tools", "@list_code_values", "description"): (
        "Look up the codes for areas, breakdowns and statuses. Returns each code with its label in "
        "the language asked for. Use this when get_observations does not know a name, or to see "
        "which places and groups exist."
    ),
}
_NEUTRAL_FOR_DOCUMENTS: dict[Address, str] = {
    ("server", "server"): "official-documents",
    ("server", "description"): "The office's methods, classifications and release notes.",
}


def statistics_template() -> Draft:
    draft = _design_of(bundled.EXAMPLE)
    for key in ("@sex", "@age"):
        draft = items.remove(draft, ("tools", "@get_observations", "inputs", key))
    return _make_neutral(draft, _NEUTRAL, "This server has 0 series.")


def documents_template() -> Draft:
    opening = "This server holds the office's documents."
    return _make_neutral(_design_of(bundled.DOCUMENTS_EXAMPLE), _NEUTRAL_FOR_DOCUMENTS, opening)


def _make_neutral(draft: Draft, texts: Mapping[Address, str], guidance_opening: str) -> Draft:
    for address, text in texts.items():
        draft = draft.set(address, text)
    guidance = ("resources", draft.keys("resources")[0], "text")
    return draft.set(guidance, re.sub(r"\A.*", guidance_opening, draft.get(guidance)))


def _design_of(folder: Path) -> Draft:
    example = read_project(folder)
    return Draft.of(example.manifest, example.binding, {})


class Template(NamedTuple):
    example: Path
    draft: Callable[[], Draft]

    def in_place_of_example(self, draft: Draft) -> Draft:
        """Without the example's questions, and whatever of its wording is unchanged."""
        # An earlier release's example is brought up to date, or its words would pass for edits.
        draft, _ = merge(_design_of(self.example), upgrade_design(draft), self.draft())
        with (self.example / FILE_NAME).open(encoding="utf-8", newline="") as file:
            asked = {row["question"] for row in csv.DictReader(file)}
        return draft.with_questions(
            one for one in draft.questions if one.get("question") not in asked
        )


TEMPLATES = {
    "statistics": Template(bundled.EXAMPLE, statistics_template),
    "documents": Template(bundled.DOCUMENTS_EXAMPLE, documents_template),
}

"""Makes a project's first design from an example's tools, without its fictional office."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from manifest_server.common.messages import join_texts, tr, trc
from manifest_server.manifest import Binding, read_project
from manifest_studio.common import bundled
from manifest_studio.design import starter_texts
from manifest_studio.design.draft import Address, Draft
from manifest_studio.design.edits import items
from manifest_studio.design.edits.languages import (
    in_project_language,
    with_language,
    with_language_key,
)
from manifest_studio.design.edits.upgrades import upgrade_design
from manifest_studio.design.language import DEFAULT_LANGUAGE
from manifest_studio.design.merge import merge
from manifest_studio.design.questions import FILE_NAME


class Template(NamedTuple):
    example: Path
    example_name: str
    project_name: str
    texts: Mapping[Address, str]
    """These messages take the place of the example's texts."""
    guidance: Sequence[str]
    """These are the paragraphs of the first resource."""
    left_out: Sequence[Address] = ()

    def draft(self, language: str = DEFAULT_LANGUAGE) -> Draft:
        draft = with_language_key(self._example_design(), language)
        for address in self.left_out:
            draft = items.remove(draft, address)
        for address, text in self.texts.items():
            draft = draft.set(address, draft.worded(text))
        guidance = draft.worded(join_texts("\n\n", self.guidance))
        return draft.set((*guidance_address(draft), "text"), guidance)

    def in_place_of_example(self, draft: Draft) -> Draft:
        """Removes the example's questions, and replaces whatever of its wording is unchanged."""
        language = draft.translator.code
        # The example and the draft are brought to one wording, or the studio's own changes of
        # release and of language would pass for an officer's edits.
        example = with_language(self._example_design(), language)
        current = in_project_language(upgrade_design(draft))
        draft, _ = merge(example, current, self.draft(language))
        with (self.example / FILE_NAME).open(encoding="utf-8", newline="") as file:
            asked = {row["question"] for row in csv.DictReader(file)}
        return draft.with_questions(
            row for row in draft.questions if row.get("question") not in asked
        )

    def _example_design(self) -> Draft:
        example = read_project(self.example)
        return Draft.of(example.manifest, example.binding, {})


TEMPLATES = {
    "statistics": Template(
        bundled.EXAMPLE,
        tr("Example (fictional)"),
        tr("Our statistics"),
        {
            # Translators: a server's name has only unaccented letters and hyphens.
            ("server", "server"): trc("a server's name", "official-statistics"),
            ("tools", "@search_series", "example", "@query"): starter_texts.EXAMPLE_VALUES["query"],
            ("tools", "@list_code_values", "example", "@language"): (
                starter_texts.EXAMPLE_VALUES["language"]
            ),
            **starter_texts.STATISTICS,
        },
        starter_texts.STATISTICS_GUIDANCE,
        left_out=[("tools", "@get_observations", "inputs", key) for key in ("@sex", "@age")],
    ),
    "documents": Template(
        bundled.DOCUMENTS_EXAMPLE,
        tr("Documents example (fictional)"),
        tr("Our documents"),
        {
            ("server", "server"): trc("a server's name", "official-documents"),
            ("tools", "@search_docs", "example", "@query"): trc(
                "an example of a search for documents", "who counts as unemployed"
            ),
            ("tools", "@query_docs", "example", "@command"): trc(
                "an example of a command", "sed -n '16,25p' /methods/labour-force-survey.md"
            ),
            **starter_texts.DOCUMENTS,
        },
        starter_texts.DOCUMENTS_GUIDANCE,
    ),
}


def guidance_address(template: Draft) -> Address:
    """Returns the address of a template's guidance, which is always its first resource."""
    return ("resources", template.keys("resources")[0])


def statistics_template(language: str = DEFAULT_LANGUAGE) -> Draft:
    return TEMPLATES["statistics"].draft(language)


def documents_template(language: str = DEFAULT_LANGUAGE) -> Draft:
    return TEMPLATES["documents"].draft(language)


def empty_design(language: str = DEFAULT_LANGUAGE) -> Draft:
    manifest = {"server": "", "version": "1.0.0", "description": "", "tools": []}
    draft = with_language_key(Draft.of(manifest, Binding({}), {}), language)
    return draft.set(("server", "server"), draft.worded(trc("a server's name", "my-statistics")))

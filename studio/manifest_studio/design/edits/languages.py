"""Changes a project's language, and with it the texts that are still as the studio wrote them."""

from collections.abc import Iterator

from manifest_server.common.values import ABSENT, as_list
from manifest_studio.design import starter_texts
from manifest_studio.design.draft import SERVER, Address, Draft
from manifest_studio.design.language import DEFAULT_LANGUAGE, LANGUAGE_KEY
from manifest_studio.design.own_wording import OwnWording

_PARAGRAPH_BREAK = "\n\n"
_EXAMPLE_WORDINGS = {name: OwnWording(text) for name, text in starter_texts.EXAMPLE_VALUES.items()}


def with_language(draft: Draft, language: str) -> Draft:
    return in_project_language(with_language_key(draft, language))


def in_project_language(draft: Draft) -> Draft:
    """Rewrites the studio's own paragraphs. One that an officer has changed at all stays."""
    for address, wording in list(_rewritable_fields(draft)):
        if isinstance(text := draft.get(address), str):
            paragraphs = (
                draft.worded(wording.message_of(paragraph) or paragraph)
                for paragraph in text.split(_PARAGRAPH_BREAK)
            )
            if (rewritten := _PARAGRAPH_BREAK.join(paragraphs)) != text:
                draft = draft.set(address, rewritten)
    return draft


def with_language_key(draft: Draft, language: str) -> Draft:
    """Records the language, and changes no text. The default needs no key."""
    return draft.set((*SERVER, LANGUAGE_KEY), ABSENT if language == DEFAULT_LANGUAGE else language)


def _rewritable_fields(draft: Draft) -> Iterator[tuple[Address, OwnWording]]:
    for address in draft.prose_addresses():
        yield address, starter_texts.ALL_WORDING
    for key in draft.keys("prompts"):
        arguments = ("prompts", key, "arguments")
        for index in range(len(as_list(draft.get(arguments)))):
            yield (*arguments, str(index), "description"), starter_texts.ALL_WORDING
    for key in draft.keys("tools"):
        bound = draft.binding.of_tool(draft.tool(key))
        for name, parameter in bound.inputs.items() if bound else ():
            if wording := _EXAMPLE_WORDINGS.get(parameter):
                yield ("tools", key, "example", draft.input_keys(key)[name]), wording

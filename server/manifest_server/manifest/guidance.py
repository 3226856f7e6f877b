"""Finds which resource tells the model how to use the tools."""

import re

from manifest_server.common.words import fold
from manifest_server.manifest.language import is_readable, listed_words
from manifest_server.manifest.model import Manifest, Resource


def guidance_of(manifest: Manifest) -> Resource | None:
    names = {tool.name for tool in manifest.tools if tool.name}
    return next(
        (resource for resource in manifest.resources if _is_guidance(resource, names)), None
    )


def _is_guidance(resource: Resource, tool_names: set[str]) -> bool:
    written = f"{resource.description} {resource.text('text')}"
    text = fold(written)
    tools_named = len(tool_names.intersection(re.findall(r"[\w-]+", written)))
    if not resource.uri or not text.strip():
        return False
    words = re.findall(r"[^\W_]+", text)
    of_tools = not listed_words("tool").isdisjoint(words)
    name = re.sub(r"[\W_]", "", fold(f"{resource.uri} {resource.name}"))
    if any(stem in name for stem in listed_words("name_of_guidance")):
        on_topic = tools_named or of_tools or _has_stem(words, "about_the_work")
        return bool(on_topic) or not is_readable(written)
    return _has_stem(words, "about_use") and (of_tools or tools_named > 1)


def _has_stem(words: list[str], word_list: str) -> bool:
    stems = tuple(listed_words(word_list))
    return any(word.startswith(stems) for word in words)

"""Adds one design's tools to another."""

from manifest_server.common.values import as_object, as_text
from manifest_server.runtime import ANSWERED_BY
from manifest_studio.design.draft import NAME_KEYS, Draft, new_key
from manifest_studio.design.edits.items import free_name
from manifest_studio.design.edits.renames import with_binding_spelt_out


def merge_designs(draft: Draft, other: Draft) -> Draft:
    """Returns the draft with the other's sources and items added.

    A tool whose name is taken gets a number. A resource or a prompt that is there already stays.
    """
    for key in draft.keys("tools"):
        draft = with_binding_spelt_out(draft, key)
    sources, renamed = dict(draft.binding.sources), {}
    for name, settings in as_object(other.binding.raw.get("sources")).items():
        renamed[name] = name if sources.get(name) == settings else free_name(name, sources)
        sources[renamed[name]] = settings
    if renamed:
        draft = draft.set(("binding", "sources"), sources)
    for section, name_key in NAME_KEYS.items():
        for item in other.content[section].values():
            taken = {draft.name_of(section, key) for key in draft.keys(section)}
            name = as_text(as_object(item).get(name_key))
            if not name or (name in taken and section != "tools"):
                continue
            item = item | {name_key: free_name(name, taken)}
            if source := as_object(item.get(ANSWERED_BY)).get("source"):
                item[ANSWERED_BY] = item[ANSWERED_BY] | {"source": renamed.get(source, source)}
            draft = draft.set((section, new_key()), item)
    return draft

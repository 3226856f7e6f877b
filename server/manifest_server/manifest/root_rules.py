"""Says a rule across inputs, such as "one of these two", in words for clients that refuse it."""

from manifest_server.common.values import JsonObject, as_list, as_object, texts_in
from manifest_server.common.words import listed

_OPENINGS = {
    "oneOf": "Give exactly one of",
    "anyOf": "Give at least one of",
    "allOf": "Give all of",
}


def rule_in_words(keyword: str, schema: JsonObject) -> str | None:
    """Returns a sentence for a model, if the rule is only about which inputs are given.

    Words could not say any other rule in full.
    """
    branches = [as_object(branch) for branch in as_list(schema.get(keyword))]
    groups = [texts_in(branch.get("required")) for branch in branches]
    only_presence = all(set(branch) <= {"required", "title", "description"} for branch in branches)
    if keyword not in _OPENINGS or not groups or not all(groups) or not only_presence:
        return None
    choices = (" with ".join(f"`{name}`" for name in group) for group in groups)
    return f"{_OPENINGS[keyword]} {listed(choices, 'and' if keyword == 'allOf' else 'or', 100)}."

"""The cookbook's advice on what a tool is and what it takes."""

import re
from collections.abc import Iterator

from manifest_server.check import lexicon
from manifest_server.check.prose import (
    has_any,
    is_readable,
    opening_word,
    phrase_in,
    sentences,
    verb_in_name,
    verb_of,
    words_of,
)
from manifest_server.check.rule import Names, Problem, rule
from manifest_server.check.tool_kinds import is_coded_concept, is_period, squeezed
from manifest_server.manifest.language import language_of
from manifest_server.manifest.mentions import mentions_in
from manifest_server.manifest.model import Input, Tool
from manifest_server.values import as_object
from manifest_server.words import listed, quoted

_PERIOD_FORMAT = (
    r"(?i)(?<!\d)(1[89]|2\d)\d\d(?!\d)|yyyy|aaaa|"
    r"\biso\b|iso.?8601|sdmx|digits|chiffres|d[ií]gitos|rfc.?\d|unix|epoch"
)
_NEXT_CLAUSE = r",? (?:and|or|then|et|ou|y|o) (?:also )?(?=\w+ (?:the|an?|les?|el|las?|los) )"


@rule(
    Tool,
    "name-not-verb",
    "warning",
    "The name does not start with a verb",
    why="A verb tells a model what a call will do. A noun leaves it to guess.",
    bad={"name": "series_data"},
    good={"name": "search_series"},
)
def name_not_verb(tool: Tool, _: Names) -> Iterator[Problem]:
    first = "".join(words_of(tool.name)[:1])
    language = language_of(tool.description)
    is_infinitive = language in ("fr", "es") and first.endswith(("er", "ir", "re", "ar"))
    # A verb that we do not know gives itself away by opening the description, before its object.
    is_imperative = re.match(rf"{re.escape(first)}s? (the|an?|all|one) ", tool.description.lower())
    if is_readable(tool.description) and not (
        verb_in_name(tool.name) or is_infinitive or is_imperative
    ):
        detail = f"begin {quoted(tool.name)} with what it does, such as get, list or search."
        yield Problem((*tool.path, "name"), detail)


@rule(
    Tool,
    "sounds-like-writing",
    "warning",
    "The tool sounds as if it changes something",
    why="A model avoids it for a simple question, or tells people that it has changed the data.",
    bad={"name": "update_series"},
    good={"name": "search_series"},
)
def sounds_like_writing(tool: Tool, _: Names) -> Iterator[Problem]:
    if tool.raw.get("readOnlyHint") is True and (found := _action(tool, lexicon.WRITING_VERBS)):
        key, verb = found
        detail = f"it is marked read-only, and its {key} says {quoted(verb)}. Say what it reads."
        yield Problem((*tool.path, key), detail)


@rule(
    Tool,
    "computes-figures",
    "warning",
    "The tool seems to compute figures",
    why="Its results would carry the office's name although the office never published them.",
    bad={"name": "forecast_series"},
    good={"name": "search_series"},
)
def computes_figures(tool: Tool, _: Names) -> Iterator[Problem]:
    verbs = lexicon.COMPUTING_VERBS
    if has_any(f"{tool.name} {' '.join(sentences(tool.description)[:1])}", lexicon.FIGURE_WORDS):
        verbs |= lexicon.ANALYSING_VERBS
    if found := _action(tool, verbs, lexicon.COMPUTING_PHRASES):
        key, verb = found
        yield Problem(
            (*tool.path, key),
            f"its {key} says {quoted(verb)}. Serve published figures only, or accept this as a "
            "decision of the office.",
        )


def _action(
    tool: Tool, verbs: frozenset[str], phrases: frozenset[str] = frozenset()
) -> tuple[str, str] | None:
    """Where the tool says that it does one of these things, and in which words."""
    if (verb := verb_in_name(tool.name)) and verb in verbs:
        return "name", verb
    if not is_readable(tool.description):
        return None
    for at, sentence in enumerate(sentences(tool.description)):
        if has_any(sentence, lexicon.NEGATIONS):
            continue
        if phrase := phrase_in(sentence, phrases):
            return "description", phrase
        # In "The office updates ... and revises ...", it is not the tool that acts.
        is_about_the_tool = verb_of(opening_word(sentence), lexicon.VERBS)
        for number, clause in enumerate(
            re.split(_NEXT_CLAUSE, sentence) if is_about_the_tool else ()
        ):
            word, words = opening_word(clause), words_of(clause)
            if (verb := verb_of(word, verbs)) and not _is_noun(word, words):
                # Later on, a bare "Set limit to 1" or "Add a period" is advice to the model.
                is_advice = at > 0 and word == verb and (number > 0 or words[0] == word)
                if not (is_advice and language_of(tool.description) == "en"):
                    return "description", word
    return None


def _is_noun(word: str, words: list[str]) -> bool:
    """As in "Estimates are flagged", "Set of series" and "the changes"."""
    at = words.index(word)
    following = words[at + 1 : at + 4]
    is_subject = {"are", "is", "may", "have", "appear", "come"} & set(following)
    return following[:1] == ["of"] or words[at - 1 : at] in (["the"], ["a"]) or bool(is_subject)


@rule(
    Tool,
    "free-text-for-code",
    "warning",
    "An input takes free text where a code is expected",
    why="A model types a name or guesses a code. A code list takes the guess away.",
    bad={"inputs": {"region": {"type": "string", "description": "The name of the region"}}},
    good={
        "inputs": {
            "region": {"type": "string", "description": "A region's code", "codelist": "REF_AREA"}
        }
    },
)
def free_text_for_code(tool: Tool, names: Names) -> Iterator[Problem]:
    resolves_names = "codes" in tool.outputs or "code" in tool.outputs
    for one in tool.inputs.values():
        if is_coded_concept(one) and _is_free_text(one) and not resolves_names:
            text = one.description
            sends_to_tool = any(mention.name in names.tools for mention in mentions_in(text))
            shows_codes = re.search(r"\b[A-Z]{2,}\b|\b[A-Z]\b(?! [a-z]+ )|\w-\w+-\d", text[1:])
            says_so = sends_to_tool or shows_codes or has_any(text, lexicon.CODE_MARKS)
            if is_readable(text, tool.description) and not says_so:
                detail = f"give {quoted(one.name)} a code list or a list of choices."
                yield Problem((*one.path, "codelist"), detail, cause=f"{tool.id} {one.name} {text}")


def _is_free_text(one: Input) -> bool:
    schema = as_object(one.raw.get("items")) if one.type == "array" else one.raw
    is_text = Input(one.path, schema).type == "string"
    constraints = {"enum", "const", "codelist", "format", "pattern", "anyOf"}
    return is_text and not any(schema.get(key) or one.raw.get(key) for key in constraints)


@rule(
    Tool,
    "period-without-format",
    "warning",
    "A period has no format",
    why='A model may send "Q2 2025", "April 2025" or "last year", and only one spelling works.',
    bad={"inputs": {"start_period": {"type": "string", "description": "The first period"}}},
    good={"inputs": {"start_period": {"type": "string", "description": "Such as 2024 or 2025-Q2"}}},
)
def period_without_format(tool: Tool, _: Names) -> Iterator[Problem]:
    periods = [one for one in tool.inputs.values() if is_period(one) and one.type == "string"]
    texts = " ".join(one.description for one in periods)
    in_description = re.search(r"(?i)yyyy|iso.?8601|\d{4}-[QM\d]", tool.description)
    is_set = not all(map(_is_free_text, periods))
    if periods and not is_set and not in_description and not re.search(_PERIOD_FORMAT, texts):
        names = listed(quoted(one.name) for one in periods)
        detail = f"show how to write {names}, for example 2024 or 2025-Q2."
        yield Problem((*periods[0].path, "description"), detail)


@rule(
    Tool,
    "input-repeats-name",
    "suggestion",
    "An input's description only repeats its name",
    why="The model already has the name. It needs to know what to put there.",
    bad={"inputs": {"query": {"type": "string", "description": "The query"}}},
    good={"inputs": {"query": {"type": "string", "description": "Words from the question"}}},
)
def input_repeats_name(tool: Tool, _: Names) -> Iterator[Problem]:
    for one in tool.inputs.values():
        said = "".join(word for word in words_of(one.description) if word not in ("the", "a"))
        if said == squeezed(one.name) or (len(said) < 2 and said.isascii()):
            detail = f"say what {quoted(one.name)} means and where a model gets its value."
            yield Problem((*one.path, "description"), detail)

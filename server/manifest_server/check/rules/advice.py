"""The cookbook's advice on what a tool is and what it takes."""

import re
from collections.abc import Iterator

from manifest_server.check.prose import (
    VERBS,
    advice_for,
    opening_word,
    read_input,
    verb_in_name,
    verb_of,
    words_of,
)
from manifest_server.check.rule import ManifestNames, Problem, Severity, rule
from manifest_server.check.sentences import (
    Cue,
    Sentence,
    affirmed_in,
    cues_in,
    read_sentences,
    split_sentences,
)
from manifest_server.check.tool_kinds import is_coded_concept, is_named, is_period, squeeze_name
from manifest_server.common.messages import join_texts, tr
from manifest_server.common.values import as_object
from manifest_server.common.words import listed, quoted
from manifest_server.manifest import (
    Input,
    Tool,
    is_readable,
    language_of,
    listed_words,
    mentions_in,
)

# A year, or a pattern such as YYYY in the letters of any language.
_PERIOD_FORMAT = r"(?i)(?<!\d)(1[89]|2\d)\d\d(?!\d)|([a-z])\2{3}"


@rule(
    Tool,
    "name-not-verb",
    Severity.WARNING,
    tr("The name does not start with a verb"),
    why=tr("A verb tells a model what a call will do. A noun leaves it to guess."),
    bad={"name": "series_data"},
    good={"name": "search_series"},
)
def name_not_verb(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    first = "".join(words_of(tool.name)[:1])
    language = language_of(tool.description)
    lists = language.words if language else {}
    is_infinitive = first.endswith(tuple(lists.get("infinitive_ending", ())))
    # A verb that we do not know gives itself away by opening the description, before its object.
    opening, following, *_rest = *words_of(tool.description[:80]), "", ""
    is_imperative = opening in (first, f"{first}s") and following in lists.get("determiner", ())
    if is_readable(tool.description) and not (
        verb_in_name(tool.name) or is_infinitive or is_imperative
    ):
        detail = tr(
            "begin {name} with what it does, such as get, list or search.", name=quoted(tool.name)
        )
        yield Problem((*tool.path, "name"), detail)


@rule(
    Tool,
    "sounds-like-writing",
    Severity.WARNING,
    tr("The tool sounds as if it changes something"),
    why=tr(
        "A model avoids it for a simple question, or tells people that it has changed the data."
    ),
    bad={"name": "update_series"},
    good={"name": "search_series"},
)
def sounds_like_writing(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    if tool.raw.get("readOnlyHint") is True and (
        claim := _claimed_action(tool, listed_words("writing_verb"), "writing")
        or _claimed_creation(tool)
    ):
        key, verb = claim
        detail = (
            tr(
                "it is marked read-only, and its name says {verb}. Say what it reads.",
                verb=quoted(verb),
            )
            if key == "name"
            else tr(
                "it is marked read-only, and its description says {verb}. Say what it reads.",
                verb=quoted(verb),
            )
        )
        yield Problem((*tool.path, key), detail)


@rule(
    Tool,
    "computes-figures",
    Severity.WARNING,
    tr("The tool seems to compute figures"),
    why=tr("Its results would carry the office's name although the office never published them."),
    bad={"name": "forecast_series"},
    good={"name": "search_series"},
)
def computes_figures(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    verbs = listed_words("computing_verb")
    # To rank or to sum computes figures only when figures are what it works on.
    if is_named(" ".join([tool.name, *split_sentences(tool.description)[:1]]), "figure"):
        verbs |= listed_words("analysing_verb")
    if claim := _claimed_action(tool, verbs, "computing"):
        key, verb = claim
        detail = (
            tr("its name says {verb}.", verb=quoted(verb))
            if key == "name"
            else tr("its description says {verb}.", verb=quoted(verb))
        )
        advice = tr("Serve published figures only, or accept this as a decision of the office.")
        yield Problem((*tool.path, key), join_texts(" ", [detail, advice]))


def _claimed_action(tool: Tool, verbs: frozenset[str], phrase: str) -> tuple[str, str] | None:
    """Returns the key in which the tool says that it does one of these things, and its words."""
    if (verb := verb_in_name(tool.name)) and verb in verbs:
        return "name", verb
    if not is_readable(tool.description):
        return None
    # "Set two areas side by side" changes nothing, although a tool named set_area would.
    sentences, verbs = read_sentences(tool.description), verbs - listed_words("two_sided_verb")
    if cue := next(affirmed_in(sentences, phrase), None):
        return "description", cue.text
    for number, sentence in enumerate(sentences):
        for place, is_bare in _places_of_verbs(sentence):
            word = place.tokens[0].word
            # Later on, a bare "Set limit to 1" or "Add a period" is advice to the model.
            is_advice = number > 0 and is_bare and place.has_word("advice_verb")
            is_innocent = (
                is_advice or place.cues("no_writing") or place.is_negated or _is_noun(place)
            )
            if verb_of(word, verbs) and not is_innocent:
                return "description", place.text
    return None


def _claimed_creation(tool: Tool) -> tuple[str, str] | None:
    """Returns the key and the words in which the tool says that it creates what is missing.

    It reads "a place that is not listed is added", but not "places are added every year".
    """
    for cue in cues_in(read_sentences(tool.description), "creating"):
        is_denied = cue.sentence.at(max(cue.start - 1, 0)).cues("negation")
        if cue.before(cue.clause).cues("absent") and not is_denied:
            return "description", cue.text
    return None


def _places_of_verbs(sentence: Sentence) -> Iterator[tuple[Cue, bool]]:
    """Yields where a verb would be the tool's own doing, and whether it lacks a subject."""
    tokens = sentence.tokens
    for actor in sentence.cues("actor"):
        if actor.end < len(tokens):
            yield sentence.at(actor.end), actor.end - actor.start < 2
    # In "The office updates ... and revises ...", it is not the tool that acts.
    opening = opening_word(sentence.text)
    if verb_of(opening, listed_words(*VERBS)):
        for position in [index for index, token in enumerate(tokens) if token.word == opening][:1]:
            yield sentence.at(position), position == 0
        yield from ((sentence.at(cue.end - 2), True) for cue in sentence.cues("next_verb"))


def _is_noun(place: Cue) -> bool:
    """Tells whether a verb's form serves as a noun.

    It does in "Estimates are flagged", "Set of series" and "the changes".
    """
    sentence, position = place.sentence, place.start
    has_object = sentence.at(position + 1).has_word("determiner")
    is_subject = not has_object and Cue(sentence, "", position + 1, position + 5).has_word("being")
    has_article = position > 0 and sentence.at(position - 1).has_word("article")
    return is_subject or has_article or sentence.at(position + 1).has_word("of")


@rule(
    Tool,
    "free-text-for-code",
    Severity.WARNING,
    tr("An input takes free text where a code is expected"),
    why=tr("A model types a name or guesses a code. A code list takes the guess away."),
    bad={"inputs": {"region": {"type": "string", "description": tr("The name of the region")}}},
    good={
        "inputs": {
            "region": {
                "type": "string",
                "description": tr("A region's code"),
                "codelist": "REF_AREA",
            }
        }
    },
)
def free_text_for_code(tool: Tool, names: ManifestNames) -> Iterator[Problem]:
    resolves_names = "codes" in tool.outputs or "code" in tool.outputs
    for tool_input in tool.inputs.values():
        if is_coded_concept(tool_input) and _is_free_text(tool_input) and not resolves_names:
            text = tool_input.description
            sends_to_tool = any(mention.name in names.tools for mention in mentions_in(text))
            shows_codes = re.search(r"\b[A-Z]{2,}\b|\b[A-Z]\b(?! [a-z]+ )|\w-\w+-\d", text[1:])
            says_so = sends_to_tool or shows_codes or _speaks_of_codes(tool_input, tool)
            if is_readable(text, tool.description) and not says_so:
                detail = tr(
                    "give {name} a code list or a list of choices.", name=quoted(tool_input.name)
                )
                yield Problem(
                    (*tool_input.path, "codelist"),
                    detail,
                    cause=f"{tool.id} {tool_input.name} {text}",
                )


def _speaks_of_codes(tool_input: Input, tool: Tool) -> bool:
    return is_named(tool_input.description, "code") or any(
        cues_in(read_input(tool_input, tool), "choices")
    )


def _is_free_text(tool_input: Input) -> bool:
    schema = (
        as_object(tool_input.raw.get("items")) if tool_input.type == "array" else tool_input.raw
    )
    is_text = Input(tool_input.path, schema).type == "string"
    constraints = {"enum", "const", "codelist", "format", "pattern", "anyOf"}
    return is_text and not any(schema.get(key) or tool_input.raw.get(key) for key in constraints)


@rule(
    Tool,
    "period-without-format",
    Severity.WARNING,
    tr("A period has no format"),
    why=tr('A model may send "Q2 2025", "April 2025" or "last year", and only one spelling works.'),
    bad={"inputs": {"start_period": {"type": "string", "description": tr("The first period")}}},
    good={
        "inputs": {"start_period": {"type": "string", "description": tr("Such as 2024 or 2025-Q2")}}
    },
)
def period_without_format(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    periods = [
        tool_input
        for tool_input in tool.inputs.values()
        if is_period(tool_input) and tool_input.type == "string"
    ]
    texts = " ".join(tool_input.description for tool_input in periods)
    in_description = re.search(r"(?i)([a-z])\1{3}|iso.?8601|\d{4}-[QM\d]", tool.description)
    is_set = not all(map(_is_free_text, periods))
    is_shown = re.search(_PERIOD_FORMAT, texts) or any(
        any(sentence.cues("period_format", quoted_too=True))
        for sentence in read_sentences(texts, tool.description)
    )
    if periods and not (is_set or in_description or is_shown):
        names = listed(quoted(tool_input.name) for tool_input in periods)
        wording = advice_for(tool.description, "period")
        detail = tr("show how to write {names}: {wording}.", names=names, wording=quoted(wording))
        yield Problem((*periods[0].path, "description"), detail)


@rule(
    Tool,
    "input-repeats-name",
    Severity.SUGGESTION,
    tr("An input's description only repeats its name"),
    why=tr("The model already has the name. It needs to know what to put there."),
    bad={"inputs": {"query": {"type": "string", "description": tr("The query")}}},
    good={"inputs": {"query": {"type": "string", "description": tr("Words from the question")}}},
)
def input_repeats_name(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for tool_input in tool.inputs.values():
        letters = "".join(
            word for word in words_of(tool_input.description) if word not in listed_words("article")
        )
        if letters == squeeze_name(tool_input.name) or (len(letters) < 2 and letters.isascii()):
            detail = tr(
                "say what {name} means and where a model gets its value.",
                name=quoted(tool_input.name),
            )
            yield Problem((*tool_input.path, "description"), detail)

"""What a description promises, and no input or output gives."""

from collections.abc import Iterator

from manifest_server.check.prose import cite, read_input, stems, subjects_of
from manifest_server.check.rule import (
    ManifestNames,
    Problem,
    Severity,
    rule,
    sound_description_with,
)
from manifest_server.check.sentences import Cue, Sentence, family_members, read_name, read_sentences
from manifest_server.check.tool_kinds import carried_with, is_named, is_of_statistics
from manifest_server.common.messages import tr
from manifest_server.common.words import listed
from manifest_server.manifest import Tool, little_words
from manifest_server.statistics import VOCABULARY

_TOLD_WITH_A_FIGURE = {"unit", "status", "source", "period", "frequency", "area"}
_MAY_HOLD = {
    "methodology": {"precision", "microdata", "population"},
    "universe": {"population"},
    "observations": {"figures", "forecast"},
    "OBS_VALUE": {"figures", "forecast"},
    "codes": {"codes", "unit", "frequency"},
    "disaggregation": {"codes"},
    "labels": {"codes"},
    "RELEASE": {"release"},
    "release_calendar": {"next_release", "release"},
    "authoring_entity": {"contact"},
    "footnotes": {"limits", "breaks"},
    "notes": {"limits", "breaks"},
}
"""What an output gives, beyond what its name says."""


def _listed_after(opening: Cue, family: str) -> Iterator[Cue]:
    """Yields the family's cues that are items of the list that this opens."""
    sentence = opening.sentence
    end = next(
        (
            position
            for position, token in enumerate(sentence.tokens)
            if position >= opening.end and token.text == ";"
        ),
        len(sentence.tokens),
    )
    rest = Cue(sentence, "", opening.end, end)
    asides = (cue.start for cue in rest.cues("aside") if not _continues_a_filter(opening, cue))
    rest = rest._replace(end=min(asides, default=end))
    starts = [opening.end, *(cue.end for cue in rest.cues("joiner"))]
    starts += [
        position + 1 for position, token in enumerate(rest.tokens, rest.start) if token.text in ",:"
    ]
    for item in rest.cues(family):
        lead = Cue(
            sentence, "", max(position for position in starts if position <= item.start), item.start
        )
        if _is_only_a_qualifier(lead, family) and not item.is_negated and not item.is_example:
            yield item


def _continues_a_filter(opening: Cue, aside: Cue) -> bool:
    """Tells whether a word continues a filter, as in "filter by sex and by age"."""
    return opening.name == "filtering" and aside.tokens[0].word == opening.tokens[-1].word


def _is_only_a_qualifier(lead: Cue, family: str) -> bool:
    """Tells whether the words before an item only qualify it.

    They do in "a short definition" and "level of education", but not "values for a chart".
    """
    others = [token for token in lead.tokens if not lead.sentence.lists("determiner", token)]
    telling = [token for token in others if token.word not in little_words()]
    is_subordinate = bool(telling) and others[-1] is not telling[-1]
    is_short = len(telling) <= 2 if family == "topic." else len(telling) <= 1 and not is_subordinate
    return is_short and "(" not in (token.text for token in others)


def _own_sentences(tool: Tool, names: ManifestNames) -> Iterator[Sentence]:
    others = names.tools - {tool.name}
    for sentence in read_sentences(tool.description):
        if others.isdisjoint(token.text for token in sentence.tokens):
            yield sentence


@rule(
    Tool,
    "filter-not-there",
    Severity.WARNING,
    tr("The description offers a choice that no input gives"),
    why=tr("A model sends an input that is refused, or reports a total as the part asked for."),
    bad={"description": sound_description_with(tr("You can filter the matches by frequency."))},
    good={"description": sound_description_with(tr("You cannot filter the matches by frequency."))},
)
def filter_not_there(tool: Tool, names: ManifestNames) -> Iterator[Problem]:
    sentences = list(_own_sentences(tool, names))
    offered = [cue for sentence in sentences for cue in _choices(sentence)]
    others = [
        run for sentence in sentences for run in _other_filters(sentence) if is_of_statistics(names)
    ]
    takes_any_filter = any(
        field.type in ("object", "") or is_named(name, "name_of_filters")
        for name, field in tool.inputs.items()
    )
    if not (offered or others) or takes_any_filter:
        return
    described = [sentence for field in tool.inputs.values() for sentence in read_input(field, tool)]
    inputs = [*map(read_name, tool.inputs), *described]
    given, spoken_of = family_members(inputs, "topic."), subjects_of(inputs)
    missing = {cue.member: cue.text for cue in offered if cue.member not in given}
    missing |= {run.text: run.text for run in others if not stems(run.text) & spoken_of}
    if missing:
        detail = tr(
            "there is no input for {missing}. Add one, or reword it.",
            missing=listed(map(cite, missing.values())),
        )
        yield Problem((*tool.path, "description"), detail)


def _choices(sentence: Sentence) -> Iterator[Cue]:
    if sentence.cues("yourself"):
        return
    for cue in sentence.affirmed("filtering"):
        # "Says whether it can be split by sex" promises no filter.
        if not cue.before(cue.part).cues("reported"):
            yield from _listed_after(cue, "topic.")
    for cue in sentence.affirmed("giving"):
        # "Specify the unit" is likelier to be about the model's answer than about its call.
        topics = sentence.at(cue.end).cues("topic.")
        yield from (topic for topic in topics if topic.member not in _TOLD_WITH_A_FIGURE)
    for cue in sentence.affirmed("named_input"):
        yield from cue.cues("topic.")


def _other_filters(sentence: Sentence) -> Iterator[Cue]:
    """Yields what follows a plain "filter by", where it is no subject that we have a list for."""
    for cue in sentence.affirmed("plain_filter"):
        rest = cue.after(cue.part)
        is_known = rest.cues("topic.") or rest.cues("field.") or rest.has_word("name_of_label")
        is_promise = not (cue.before(cue.part).cues("reported") or sentence.cues("yourself"))
        if is_promise and stems(rest.text) and not is_known:
            yield rest


@rule(
    Tool,
    "result-not-there",
    Severity.WARNING,
    tr("The description promises a result that no output gives"),
    why=tr("A model will look for it in the answer, and may make it up when it is not there."),
    bad={"description": sound_description_with(tr("It also returns a chart of each series."))},
    good={"description": sound_description_with(tr("It returns no chart."))},
)
def result_not_there(tool: Tool, names: ManifestNames) -> Iterator[Problem]:
    # An output with a name of its own may hold anything.
    if not tool.outputs or not VOCABULARY.keys() >= set(tool.outputs):
        return
    promised = [
        item
        for sentence in _own_sentences(tool, names)
        for cue in sentence.affirmed("returns")
        if not cue.before(cue.part).has_word("condition")
        for item in _listed_after(cue, "result.")
    ]
    outputs = [*tool.outputs, *carried_with(tool.outputs)] if promised else []
    given = family_members([read_name(name) for name in outputs], "result.")
    given = given.union(*(_MAY_HOLD.get(name, ()) for name in outputs))
    if missing := {cue.member: cue.text for cue in promised if cue.member not in given}:
        detail = tr(
            "no output gives {missing}. Add one, or reword it.",
            missing=listed(map(cite, missing.values())),
        )
        yield Problem((*tool.path, "description"), detail)

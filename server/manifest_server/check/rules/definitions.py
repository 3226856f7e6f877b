"""Prose against the tool's own definition."""

from collections.abc import Container, Iterator

from manifest_server.check.prose import cite, read_input, stems
from manifest_server.check.rule import (
    ManifestNames,
    Problem,
    Severity,
    rule,
    sound_description_with,
)
from manifest_server.check.sentences import (
    Cue,
    Sentence,
    affirmed_in,
    cues_in,
    family_members,
    read_name,
    read_sentences,
)
from manifest_server.check.stated import (
    StatedLimits,
    effective_limits,
    is_a_bound,
    stated_choices,
    stated_limits,
    stated_numeric_limits,
)
from manifest_server.check.tokens import number_in
from manifest_server.check.tool_kinds import edge_of, is_period, limit_of
from manifest_server.common.messages import join_texts, tr
from manifest_server.common.values import JsonObject, texts_in
from manifest_server.common.words import listed, quoted
from manifest_server.manifest import Input, Tool, language_code

_NEAREST_WORDS = 3
_EARLIEST_YEAR = 1800


def _example_input(name: str, description: str, kind: str = "string") -> JsonObject:
    return {"inputs": {name: {"type": kind, "description": description}}}


@rule(
    Tool,
    "required-or-optional",
    Severity.WARNING,
    tr("The text and the settings differ on whether an input is needed"),
    why=tr("A model leaves out what the text lets it, and the server then refuses the call."),
    bad=_example_input("query", tr("The topic. Leave it out to list every series.")),
    good=_example_input("query", tr("The topic, in a few words.")),
)
def required_or_optional(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    omissions = [
        cue for cue in affirmed_in(read_sentences(tool.description), "omitting") if tool.required
    ]
    for name, field in tool.inputs.items():
        path, sentences = (*field.path, "description"), read_input(field, tool)
        if field.type in ("object", "") or "\n" in field.description:
            continue  # its text speaks of its own fields
        if name in tool.required:
            of_input = (
                cue
                for cue in affirmed_in(sentences, "optional")
                if not _is_of_another(cue, field, tool)
            )
            of_tool = (cue for cue in omissions if _is_omitted(field, cue))
            for place, cues in ((path, of_input), ((*tool.path, "description"), of_tool)):
                if cue := next(cues, None):
                    detail = tr(
                        "it says {quote}, and every call must give {name}. Change the one or the "
                        "other.",
                        quote=cite(cue.part.text),
                        name=quoted(name),
                    )
                    yield Problem(place, detail)
        elif "required" in tool.raw or (tool.example and name not in tool.example):
            for cue in affirmed_in(sentences, "mandatory"):
                is_conditional = any(sentence.whole.has_word("condition") for sentence in sentences)
                if not is_conditional and not _is_of_another(cue, field, tool):
                    detail = tr(
                        "it says {quote}, and a call may leave {name} out. Mark it as required, or "
                        "reword the text.",
                        quote=cite(cue.text),
                        name=quoted(name),
                    )
                    yield Problem(path, detail)


def _is_of_another(cue: Cue, field: Input, tool: Tool) -> bool:
    """Tells whether a cue is about something else than this input.

    It is so for "Leave it out" about another input, or "the month is optional" about a piece.
    """
    named = {token.text for token in cue.clause.tokens} & tool.inputs.keys()
    subject = cue.before(cue.part)
    is_predicate = cue.has_word("being") or subject.has_word("being")
    has_a_subject = is_predicate and subject.tokens and not subject.has_word("itself")
    return bool(named - {field.name} if named else has_a_subject)


def _is_omitted(field: Input, omission: Cue) -> bool:
    start, end = omission.start - _NEAREST_WORDS, omission.end + _NEAREST_WORDS
    part = omission.part
    near = Cue(omission.sentence, "", max(start, part.start), min(end, part.end))
    subjects = family_members([read_name(field.name)], "field.") & {"area", "period", "language"}
    is_named = any(token.text == field.name for token in near.tokens)
    edges = {cue.member for cue in near.cues("edge.")}
    is_described = any(cue.member in subjects for cue in near.cues("field."))
    return is_named or (is_described and edges <= {edge_of(field)})


@rule(
    Tool,
    "default-not-allowed",
    Severity.WARNING,
    tr("A description's default is not among the values that it allows"),
    why=tr("A model cannot tell which of the two is out of date."),
    bad=_example_input("limit", tr("The most matches, 1 to 20; default 25"), "integer"),
    good=_example_input("limit", tr("The most matches, 1 to 20; default 5"), "integer"),
)
def default_not_allowed(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for field in tool.inputs.values():
        path, default = (*field.path, "description"), stated_limits(field, tool).default
        if default is None:
            continue
        allowed, number = effective_limits(field, tool), number_in(default)
        choices = field.raw.get("enum") or stated_choices(field, tool)
        if is_period(field) and field.type == "string":
            years = stated_numeric_limits(field, tool)
            allowed = years if (years.minimum or 0) >= _EARLIEST_YEAR else allowed
        # A zero often stands for "no limit", outside the range on purpose.
        if number and not allowed.allows(number):
            yield Problem(
                path,
                tr(
                    "it gives {default} as the default, and allows {range}.",
                    default=default,
                    range=allowed.range,
                ),
            )
        elif _is_missing_from(default, texts_in(choices)):
            others = listed(texts_in(choices), "or")
            yield Problem(
                path,
                tr(
                    "it gives {default} as the default, and allows {others}.",
                    default=quoted(default),
                    others=others,
                ),
            )


def _is_missing_from(value: str, choices: list[str]) -> bool:
    """Tells whether a value is missing from the choices.

    Words such as "all" or "English" may describe a choice, so only a like value counts.
    """
    is_alike = all(
        len(choice) == len(value) and choice.isupper() == value.isupper() for choice in choices
    )
    return len(choices) > 1 and is_alike and value not in choices


@rule(
    Tool,
    "texts-disagree",
    Severity.WARNING,
    tr("The description and an input say different things"),
    why=tr("A model reads both, and cannot know which is out of date."),
    bad={"description": sound_description_with(tr("Returns up to 50 matches."))},
    good={"description": sound_description_with(tr("Returns up to 20 matches."))},
)
def texts_disagree(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for field, difference in (
        *_count_differences(tool),
        *_ceiling_differences(tool),
        *_language_differences(tool),
        *_period_end_differences(tool),
    ):
        detail = join_texts(" ", [difference, tr("Make them agree.")])
        yield Problem((*tool.path, "description"), detail, cause=f"{tool.id} {field.name}")


_Difference = tuple[Input, str]
"""An input, and a sentence on how the description differs from it."""


def _count_differences(tool: Tool) -> Iterator[_Difference]:
    if (limit := limit_of(tool)) is None:
        return
    settled = effective_limits(limit, tool)
    default = number_in(settled.default or "")
    for sentence in read_sentences(tool.description):
        for cue, allowed in _counts_in(sentence, settled.maximum, default):
            if cue.numbers and _is_of_results(cue, limit) and cue.numbers[-1] not in allowed:
                yield limit, _against_limits(cue, limit, settled, default)


def _against_limits(cue: Cue, field: Input, limits: StatedLimits, default: float | None) -> str:
    quote, name = cite(cue.part.text), quoted(field.name)
    if limits.maximum is None:
        return _against_default(cue, field, default)
    if default is None:
        return tr(
            "it says {quote}, and {name} allows {range}.",
            quote=quote,
            name=name,
            range=limits.range,
        )
    return tr(
        "it says {quote}, and {name} allows {range} and is {default} by default.",
        quote=quote,
        name=name,
        range=limits.range,
        default=default,
    )


def _against_default(cue: Cue, field: Input, default: object) -> str:
    return tr(
        "it says {quote}, and {name} is {default} by default.",
        quote=cite(cue.part.text),
        name=quoted(field.name),
        default=default,
    )


def _counts_in(
    sentence: Sentence, highest: float | None, default: float | None
) -> Iterator[tuple[Cue, Container[float | None]]]:
    """Yields each number of results that a sentence gives, with what it would be right to give."""
    defaults = [*sentence.cues("default"), *sentence.cues("default_before")]
    if default is not None:
        yield from ((cue, (default,)) for cue in defaults)
    for cue in [*sentence.cues("at_most"), *sentence.cues("range"), *sentence.cues("result_count")]:
        runs = (run for run in (cue.part, cue.clause) if len(run.numbers) == 1)
        if any(run.cues("by_default") for run in runs):
            if default is not None:
                yield cue, (default,)
        elif highest is not None and (cue.name != "result_count" or _is_promised(cue)):
            yield cue, (highest, default)


def _is_promised(count: Cue) -> bool:
    is_given = count.before(count.part).cues("returns") or count.after(count.part).cues("returned")
    return bool(is_given) and not count.sentence.whole.has_word("condition")


def _is_of_results(count: Cue, limit: Input) -> bool:
    """Tells whether a number counts results, unlike "up to 3 words" or "from 1990 to 2020"."""
    following = count.after(count.part)
    near = Cue(count.sentence, "", count.start, min(count.end + 2, following.end))
    is_named = count.before(count.clause).has_word("match") or limit.name in count.clause.text
    is_bare = is_named and (not following.tokens or count.name in ("default", "default_before"))
    is_of_years = any("<year>" in token.keys for token in count.tokens)
    return is_a_bound(count) and not is_of_years and (is_bare or near.has_word("match"))


def _ceiling_differences(tool: Tool) -> Iterator[_Difference]:
    """Yields ceilings that differ, such as "at most 30 years" here and "at most 10" there."""
    of_tool = _ceilings_in(read_sentences(tool.description))
    for field in tool.inputs.values() if of_tool else ():
        for noun, other in _ceilings_in(read_input(field, tool)).items():
            if noun in of_tool and of_tool[noun].numbers != other.numbers:
                difference = tr(
                    "it says {quote}, and {name} is described with {other_quote}.",
                    quote=cite(of_tool[noun].part.text),
                    name=quoted(field.name),
                    other_quote=cite(other.part.text),
                )
                yield field, difference


def _ceilings_in(sentences: list[Sentence]) -> dict[str, Cue]:
    """Returns the ceilings by what they count.

    Results are left to `_count_differences`, which knows of defaults.
    """
    by_noun = (
        (cue.sentence.at(cue.end), cue) for cue in cues_in(sentences, "at_most") if is_a_bound(cue)
    )
    return {
        stem: cue
        for noun, cue in by_noun
        for stem in stems(noun.text)
        if not noun.has_word("match")
    }


def _language_differences(tool: Tool) -> Iterator[_Difference]:
    for field in tool.inputs.values():
        if "language" not in family_members([read_name(field.name)], "topic."):
            continue
        default = language_code(effective_limits(field, tool).default or "")
        for cue in cues_in(read_sentences(tool.description), "by_default") if default else ():
            sentence = cue.sentence
            named = {sentence.value_of("language", token) for token in cue.clause.tokens} - {None}
            if named and default not in named:
                yield field, _against_default(cue, field, default)


def _period_end_differences(tool: Tool) -> Iterator[_Difference]:
    for field in filter(is_period, tool.inputs.values()):
        inclusions = {_is_included(cue) for cue in _inclusions(read_input(field, tool))}
        for cue in _inclusions(read_sentences(tool.description)) if len(inclusions) == 1 else ():
            part = cue.part if cue.part.cues("edge.") else cue.clause
            edges = {edge.member for edge in part.cues("edge.")}
            is_about_it = edges == {edge_of(field)} and part.cues("field.period")
            is_named = tool.inputs.keys() & {token.text for token in part.tokens} == {field.name}
            if (is_about_it or is_named) and _is_included(cue) not in inclusions:
                quote, name = cite(cue.part.text), quoted(field.name)
                difference = (
                    tr(
                        "it says {quote}, and {name} is described as included.",
                        quote=quote,
                        name=name,
                    )
                    if True in inclusions
                    else tr(
                        "it says {quote}, and {name} is described as left out.",
                        quote=quote,
                        name=name,
                    )
                )
                yield field, difference


def _inclusions(sentences: list[Sentence]) -> list[Cue]:
    included = affirmed_in(sentences, "inclusive")
    return [*cues_in(sentences, "exclusive"), *included]


def _is_included(cue: Cue) -> bool:
    return cue.name == "inclusive"

"""Text that names a tool, an input or an output that is not there."""

import re
from collections.abc import Iterator

from manifest_server.check.prose import GIVING_VERBS, words_of
from manifest_server.check.rule import (
    SOUND_DESCRIPTION,
    ManifestNames,
    ManifestText,
    Problem,
    SetValue,
    Severity,
    fix,
    rule,
)
from manifest_server.check.sentences import Sentence, read_sentences
from manifest_server.check.tool_kinds import carried_with
from manifest_server.common.messages import sentences, tr
from manifest_server.common.words import nearest_spellings, quoted
from manifest_server.manifest import Mention, Tool, listed_words, mentions_in, with_mentions_renamed
from manifest_server.statistics import VOCABULARY

_LITERALS = {"true", "false", "null", "none", "snake_case"}


def _unknown_mentions(
    text: ManifestText, names: ManifestNames
) -> Iterator[tuple[Mention, Sentence]]:
    """Yields each identifier that the manifest does not define, with its sentence."""
    if not text.is_prose or ("_" not in text.value and "`" not in text.value):
        return
    for sentence in text.sentences:
        for mention in mentions_in(sentence.text):
            name = mention.name
            known = (names.tools, names.inputs, names.outputs, names.others, VOCABULARY, _LITERALS)
            is_identifier = re.fullmatch(r"[a-z][A-Za-z0-9_]*", name)
            if (
                is_identifier
                and not any(name in group for group in known)
                and not _is_plural(mention, names)
            ):
                yield mention, sentence


def _is_plural(mention: Mention, names: ManifestNames) -> bool:
    return not mention.quoted and mention.name.removesuffix("s") in names.inputs


def _is_a_value(mention: Mention, sentence: Sentence) -> bool:
    """Tells whether a mention is part of a sample, a file name or a query."""
    before, after = sentence.text[: mention.start], sentence.text[mention.end :]
    if re.search(r"""[/.:='"{\[<$@#-]$""", before) or re.match(r"""[/='"}\]>*]|[.:-]\w""", after):
        return True
    marks = [*sentence.cues("example", quoted_too=True), *sentence.cues("listing")]
    is_example = any(mark.tokens[0].start < mention.start for mark in marks)
    return is_example or before.count("`") % 2 == 1


def _is_tool_like(mention: Mention, sentence: Sentence, names: ManifestNames) -> bool:
    verb, *rest = words_of(mention.name) or [""]
    if not rest:
        return False
    called = listed_words("calling").intersection(words_of(sentence.text[: mention.start])[-1:])
    said_to_be = listed_words("tool").intersection(words_of(sentence.text[mention.end :])[:1])
    is_close = nearest_spellings(mention.name, names.tools, 1, 0.85)
    return bool(
        verb in listed_words(*GIVING_VERBS, "tool_verb") or called or said_to_be or is_close
    )


@rule(
    ManifestText,
    "tool-not-there",
    Severity.WARNING,
    tr("The text names a tool that does not exist"),
    why=tr("A model will try to call it, fail, and may give up or invent an answer."),
    bad={"description": tr("Start with find_indicators.")},
    good={"description": tr("Start with search_series.")},
)
def tool_not_there(text: ManifestText, names: ManifestNames) -> Iterator[Problem]:
    for mention, sentence in _unknown_mentions(text, names):
        name, renamed = mention.name, dict(names.former).get(mention.name)
        if renamed:
            follow = SetValue(text.path, with_mentions_renamed(text.value, name, renamed))
            detail = tr("{name} is now called {new_name}.", name=name, new_name=renamed)
            yield Problem(
                text.path, detail, fix(tr("Write {new_name}", new_name=renamed), follow), cause=name
            )
        elif _is_tool_like(mention, sentence, names) and not _is_a_value(mention, sentence):
            close = nearest_spellings(name, names.tools, 1)
            advice = (
                tr("Did you mean {name}?", name=close[0])
                if close
                else tr("Name one of the tools, or remove it.")
            )
            yield Problem(text.path, _not_there(name, advice), cause=name)


def _not_there(name: str, advice: str) -> str:
    return sentences(tr("there is no {name}.", name=quoted(name)), advice)


@rule(
    ManifestText,
    "field-not-there",
    Severity.WARNING,
    tr("The text names an input or an output that does not exist"),
    why=tr("A model will send an input that is refused, or wait for a field that never comes."),
    bad={"description": tr("Searches return up to `max_hits` matches.")},
    good={"description": tr("Searches return up to `limit` matches.")},
)
def field_not_there(text: ManifestText, names: ManifestNames) -> Iterator[Problem]:
    tool = text.tool
    for mention, sentence in () if "SELECT " in text.value else _unknown_mentions(text, names):
        name = mention.name
        if name in dict(names.former) or _is_tool_like(mention, sentence, names):
            continue
        field_names = [*tool.inputs, *tool.outputs] if tool else [*names.inputs, *names.outputs]
        close = nearest_spellings(name, field_names, 1, 0.75)
        # An input's description lists its values, and where no outputs are listed any unknown
        # name could be one. There, only a near miss is evidence.
        could_be_fine = tool is not None and (len(text.path) > 3 or not tool.outputs)
        if _is_a_value(mention, sentence) or (
            could_be_fine and not _is_near_miss(name, close, field_names)
        ):
            continue
        advice = (
            tr("Did you mean {name}?", name=close[0])
            if close
            else tr("Add it, or reword the text.")
        )
        cause = f"{tool.id if tool else ''} {name}"
        yield Problem(text.path, _not_there(name, advice), cause=cause)


def _is_near_miss(name: str, close: list[str], field_names: list[str]) -> bool:
    """Tells whether a name is misspelt, or is the other end of a pair.

    The latter is what start_date is where only start_period exists.
    """
    halves = words_of(name)
    shares_a_half = len(halves) == 2 and any(
        len(other := words_of(field_name)) == 2
        and other[0] == halves[0]
        and other[0] in listed_words("name_of_pair")
        for field_name in field_names
    )
    return shares_a_half or bool(nearest_spellings(name, close, 1, 0.88))


@rule(
    ManifestText,
    "resource-not-there",
    Severity.WARNING,
    tr("The text names a resource that does not exist"),
    why=tr("A model will try to read it, and fail."),
    bad={"description": tr("See stats://methods for the methods.")},
    good={"description": tr("See stats://guidance first.")},
)
def resource_not_there(text: ManifestText, names: ManifestNames) -> Iterator[Problem]:
    if text.is_prose and "://" in text.value:
        schemes = {name.partition("://")[0] for name in names.others if "://" in name}
        for address, scheme in re.findall(
            r"(\b([a-z][a-z0-9]{1,20})://[\w./-]*\w)(?![\w/{])", text.value
        ):
            if scheme in schemes - {"http", "https"} and address not in names.others:
                advice = tr("Add it, or reword the text.")
                yield Problem(text.path, _not_there(address, advice), cause=address)


@rule(
    Tool,
    "promise-not-kept",
    Severity.WARNING,
    tr("The description promises what this tool does not have"),
    why=tr(
        "A model will look for the field in the answer, and may make it up when it is not there."
    ),
    bad={
        "description": f"{SOUND_DESCRIPTION} Returns measurement_unit too.",
        "outputs": ["idno"],
    },
    good={
        "description": f"{SOUND_DESCRIPTION} Returns measurement_unit too.",
        "outputs": ["idno", "measurement_unit"],
    },
)
def promise_not_kept(tool: Tool, names: ManifestNames) -> Iterator[Problem]:
    if not tool.outputs:
        return
    field_names = {*tool.inputs, *tool.outputs, *carried_with(tool.outputs)}
    field_names |= {tool_input.codelist for tool_input in tool.inputs.values()} | {
        str(value) for value in tool.example.values()
    }
    for sentence in read_sentences(tool.description):
        named = dict.fromkeys(
            mention.name
            for mention in mentions_in(sentence.text)
            if not _is_a_value(mention, sentence)
        )
        about_another = named.keys() & (names.tools - {tool.name})
        is_promise = (
            sentence.cues("returns") or sentence.cues("result") or named.keys() & set(tool.outputs)
        )
        if about_another or not is_promise or sentence.cues("negation"):
            continue
        for name in named:
            is_field = name in VOCABULARY or name in names.outputs or name in names.inputs
            is_codelist = name.isupper() and "codes" in tool.outputs
            if is_field and name not in field_names and not is_codelist:
                detail = (
                    tr(
                        "{name} is not among its outputs. Add it, or reword the text.",
                        name=quoted(name),
                    )
                    if name in VOCABULARY or name in names.outputs
                    else tr(
                        "{name} is not among its inputs. Add it, or reword the text.",
                        name=quoted(name),
                    )
                )
                yield Problem((*tool.path, "description"), detail, cause=f"{tool.id} {name}")

"""Descriptions that are long enough, and still of no use to a model."""

import re
from collections import Counter
from collections.abc import Iterator

from manifest_server.check.prose import advice_for, description_parts, stems, subjects_of, words_of
from manifest_server.check.rule import SOUND_DESCRIPTION, ManifestNames, Problem, Severity, rule
from manifest_server.check.sentences import (
    cues_in,
    family_members,
    read_name,
    read_sentences,
    split_sentences,
)
from manifest_server.common.messages import join_texts, sentences, tr
from manifest_server.common.words import quoted
from manifest_server.manifest import Tool, listed_words

_FOR_DEVELOPERS = (
    r"\b(?:GET|POST|PUT|PATCH|DELETE) +(?:/\S*|https?://\S+|requests?\b|endpoint)|"
    r"\bHTTP (?:GET|POST|[1-5]\d\d)\b|(?<![\w/.:])/(?:api|rest|v\d+)/\S*|"
    r"(?<![\w/.:])(?:/[\w-]+)+/\{\w+\}|\b200 OK\b|\bSELECT \S+ FROM\b"
)


@rule(
    Tool,
    "filler",
    Severity.WARNING,
    tr("The description is padded"),
    why=tr("Repeating words meets the count and tells the model nothing more."),
    bad={"description": join_texts("", [tr("Search the series. ")] * 7)},
    good={"description": SOUND_DESCRIPTION},
)
def filler(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    text, path = tool.description.lower(), (*tool.path, "description")
    # Runs of letters, not words, so that it works in any script. Long texts repeat by nature.
    runs = [text[start : start + 8] for start in range(min(len(text), 300) - 7)]
    is_repetitive = len(runs) > 20 and len(set(runs)) < 0.55 * len(runs)
    whole_sentences = Counter(
        sentence
        for sentence in split_sentences(text)
        if sentence[-1] in ".。" and len(sentence) > 30
    )
    words = text.split()
    is_noise = len(words) > 10 and (
        len(set(words[:30])) < 0.4 * len(words[:30]) or sum(map(len, words)) < 2 * len(words)
    )
    repeated = sum(len(sentence) * (count - 1) for sentence, count in whole_sentences.items())
    if is_repetitive or is_noise or repeated * 4 > len(text):
        detail = tr("it repeats itself. Say instead what comes back and when to use the tool.")
        yield Problem(path, detail, explains=(path,))


@rule(
    Tool,
    "written-for-developers",
    Severity.WARNING,
    tr("The description is written for developers"),
    why=tr("A model never sees the API behind a tool. It needs to know what the tool is for."),
    bad={"description": sentences(tr("Calls GET /api/v2/series."), SOUND_DESCRIPTION)},
    good={"description": SOUND_DESCRIPTION},
)
def written_for_developers(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    match = re.search(_FOR_DEVELOPERS, tool.description)
    phrases = (cue.text for cue in cues_in(read_sentences(tool.description), "for_developers"))
    if jargon := match[0] if match else next(phrases, ""):
        path = (*tool.path, "description")
        detail = tr(
            "take out {jargon}, and say which questions the tool answers.", jargon=quoted(jargon)
        )
        yield Problem(path, detail, explains=(path,))


@rule(
    Tool,
    "boilerplate",
    Severity.WARNING,
    tr("The description says too little about this tool"),
    why=tr("A text that fits any tool, or only restates the name, gives a model nothing to go on."),
    bad={
        "description": tr(
            "Our office is committed to offering the highest quality to all citizens, in keeping "
            "with its mandate and with the values that guide it."
        )
    },
    good={"description": SOUND_DESCRIPTION},
)
def boilerplate(tool: Tool, names: ManifestNames) -> Iterator[Problem]:
    text, parts = tool.description, description_parts(tool, names.tools)
    if parts is None:
        return
    text_stems = stems(text) - stems(" ".join(listed_words("empty")))
    own_names = [tool.name, tool.text("title"), *tool.inputs, *tool.outputs]
    name_stems = stems(" ".join(own_names))
    on_topic = len(text_stems & name_stems)
    puffery = len({cue.text.lower() for cue in cues_in(read_sentences(text), "puffery")})
    if not on_topic:  # names are often English where the text is not
        named, sentences_read = [read_name(name) for name in own_names], read_sentences(text)
        on_topic = len(family_members(named, "field.") & family_members(sentences_read, "field."))
        on_topic += len((subjects_of(named) - name_stems) & subjects_of(sentences_read))
    is_unrelated = not on_topic and not parts["does"]
    is_vague = len(text_stems - name_stems) < 3 or (
        not on_topic and len(text_stems) * 4 < len(words_of(text))
    )
    if is_unrelated or is_vague or (puffery >= (3 if parts["when"] else 2) and on_topic < 3):
        path = (*tool.path, "description")
        detail = tr("say what it does, what comes back and when to use it.")
        yield Problem(path, detail, explains=(path,))


@rule(
    Tool,
    "result-not-described",
    Severity.SUGGESTION,
    tr("The description does not say what comes back"),
    why=tr("Most clients never show a model the outputs, so the description has to."),
    bad={
        "description": tr(
            "Scan the published series by topic. Considers the best matches, each with its "
            "identifier and unit. Use this first, when the identifier is not yet known."
        )
    },
    good={"description": SOUND_DESCRIPTION},
)
def result_not_described(tool: Tool, names: ManifestNames) -> Iterator[Problem]:
    if (parts := description_parts(tool, names.tools)) and not parts["returns"]:
        yield _opener_to_add(tool, "returns")


@rule(
    Tool,
    "use-not-described",
    Severity.SUGGESTION,
    tr("The description does not say when to use the tool"),
    why=tr("A model chooses between tools by the situation that it is in."),
    bad={
        "description": tr(
            "Search the published series by topic. Returns the best matches, each with its "
            "identifier and unit. The matches are ranked by relevance."
        )
    },
    good={"description": SOUND_DESCRIPTION},
)
def use_not_described(tool: Tool, names: ManifestNames) -> Iterator[Problem]:
    if (parts := description_parts(tool, names.tools)) and not parts["when"]:
        yield _opener_to_add(tool, "when")


def _opener_to_add(tool: Tool, part: str) -> Problem:
    opening = advice_for(tool.description, part)
    detail = tr("add a sentence that starts with {opening}.", opening=quoted(opening))
    return Problem((*tool.path, "description"), detail)

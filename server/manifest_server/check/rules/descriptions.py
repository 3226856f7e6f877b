"""Descriptions that are long enough, and still of no use to a model."""

import re
from collections import Counter
from collections.abc import Iterator

from manifest_server.check import lexicon
from manifest_server.check.prose import parts_of, sentences, stems, words_of
from manifest_server.check.rule import SOUND_DESCRIPTION, Names, Problem, Text, rule
from manifest_server.manifest.model import Tool
from manifest_server.words import quoted

# TODO only in capitals, and not in running Spanish, where todo means "all".
_PLACEHOLDER = (
    r"\b(?:TODO(?! (?i:el|lo|un)\b)|TBD|TBC|FIXME|XXX+(?![\w-]))\b|\?\?|"
    r"(?i:\blorem ipsum|^(?:todo|tbd|x{3,}|n/a|placeholder|description|test)\W*$|\btodo:|"
    r"\bto be (?:written|completed|filled in)\b|\b(?:description|text) goes here|"
    r"[\[<](?:insert|add|describe|enter|your) [^\]>]{1,60}[\]>]|\b[àa] compléter\b|"
    r"\b(?:por|pendiente de) (?:completar|redactar)|\b[àa] rédiger\b)"
)
_FOR_DEVELOPERS = (
    r"\b(?:GET|POST|PUT|PATCH|DELETE) +(?:/\S*|https?://\S+|requests?\b|endpoint)|"
    r"\bHTTP (?:GET|POST|[1-5]\d\d)\b|(?<![\w/.:])/(?:api|rest|v\d+)/\S*|"
    r"(?<![\w/.:])(?:/[\w-]+)+/\{\w+\}|"
    r"(?i:\b(?:wrapper (?:around|for|over)|wraps the|"
    r"(?:calls|hits|proxies) the \S+ (?:\S+ )?endpoint|"
    r"status code \d{3}|stored procedure)\b)|\b200 OK\b|\bSELECT \S+ FROM\b"
)
_EMPTY_STEMS = stems(lexicon.EMPTY_WORDS)


@rule(
    Text,
    "placeholder",
    "warning",
    "A note to self was left in",
    why="The model reads it as part of its instructions, and so does the public.",
    bad={"description": "Official figures. TODO check with the methods unit."},
    good={"description": "Official figures."},
)
def placeholder(text: Text, _: Names) -> Iterator[Problem]:
    is_example = text.path[2:3] == ("example",)
    if (text.is_prose or is_example) and (match := re.search(_PLACEHOLDER, text.value)):
        is_value = (
            match[0].lower() in ("test", "description", "n/a") and text.path[-1] != "description"
        )
        if not is_value and not _is_quoted(text.value, match):
            detail = f"finish the text, and remove {quoted(match[0])}."
            yield Problem(text.path, detail, explains=(text.path,))


def _is_quoted(text: str, match: re.Match[str]) -> bool:
    before = text[: match.start()]
    return before.endswith(("'", '"')) or before.count("`") % 2 == 1


@rule(
    Tool,
    "filler",
    "warning",
    "The description is padded",
    why="Repeating words meets the count and tells the model nothing more.",
    bad={"description": "Search the series. " * 7},
    good={"description": SOUND_DESCRIPTION},
)
def filler(tool: Tool, _: Names) -> Iterator[Problem]:
    text, path = tool.description.lower(), (*tool.path, "description")
    # Runs of letters, not words, so that it works in any script. Long texts repeat by nature.
    runs = [text[at : at + 8] for at in range(min(len(text), 300) - 7)]
    is_repetitive = len(runs) > 20 and len(set(runs)) < 0.55 * len(runs)
    whole_sentences = Counter(one for one in sentences(text) if one[-1] in ".。" and len(one) > 30)
    words = text.split()
    is_noise = len(words) > 10 and (
        len(set(words[:30])) < 0.4 * len(words[:30]) or sum(map(len, words)) < 2 * len(words)
    )
    repeated = sum(len(one) * (count - 1) for one, count in whole_sentences.items())
    if is_repetitive or is_noise or repeated * 4 > len(text):
        detail = "it repeats itself. Say instead what comes back and when to use the tool."
        yield Problem(path, detail, explains=(path,))


@rule(
    Tool,
    "written-for-developers",
    "warning",
    "The description is written for developers",
    why="A model never sees the API behind a tool. It needs to know what the tool is for.",
    bad={"description": f"Calls GET /api/v2/series. {SOUND_DESCRIPTION}"},
    good={"description": SOUND_DESCRIPTION},
)
def written_for_developers(tool: Tool, _: Names) -> Iterator[Problem]:
    if match := re.search(_FOR_DEVELOPERS, tool.description):
        path = (*tool.path, "description")
        detail = f"take out {quoted(match[0])}, and say which questions the tool answers."
        yield Problem(path, detail, explains=(path,))


@rule(
    Tool,
    "boilerplate",
    "warning",
    "The description says too little about this tool",
    why="A text that fits any tool, or only restates the name, gives a model nothing to go on.",
    bad={
        "description": "Our office is committed to offering the highest quality to all citizens, "
        "in keeping with its mandate and with the values that guide it."
    },
    good={"description": SOUND_DESCRIPTION},
)
def boilerplate(tool: Tool, names: Names) -> Iterator[Problem]:
    text, parts = tool.description, parts_of(tool, names.tools)
    if parts is None:
        return
    said = stems(text) - _EMPTY_STEMS
    own = stems(" ".join([tool.name, tool.text("title"), *tool.inputs, *tool.outputs]))
    on_topic = len(said & own)
    words = words_of(text)
    joined = f" {' '.join(words)} "
    puffery = sum(f" {phrase} " in joined for phrase in lexicon.PUFFERY)
    is_unrelated = not on_topic and not parts["does"]
    is_vague = len(said - own) < 3 or (not on_topic and len(said) * 4 < len(words))
    if is_unrelated or is_vague or (puffery >= 2 and on_topic < 3 and not parts["when"]):
        path = (*tool.path, "description")
        detail = "say what it does, what comes back and when to use it."
        yield Problem(path, detail, explains=(path,))


@rule(
    Tool,
    "result-not-described",
    "suggestion",
    "The description does not say what comes back",
    why="Most clients never show a model the outputs, so the description has to.",
    bad={
        "description": SOUND_DESCRIPTION.replace("Search", "Scan").replace("Returns", "Considers")
    },
    good={"description": SOUND_DESCRIPTION},
)
def result_not_described(tool: Tool, names: Names) -> Iterator[Problem]:
    if (parts := parts_of(tool, names.tools)) and not parts["returns"]:
        yield Problem((*tool.path, "description"), 'add a sentence that starts with "Returns".')


@rule(
    Tool,
    "use-not-described",
    "suggestion",
    "The description does not say when to use the tool",
    why="A model chooses between tools by the situation that it is in.",
    bad={
        "description": SOUND_DESCRIPTION.partition("Use")[0]
        + "The matches are ranked by relevance."
    },
    good={"description": SOUND_DESCRIPTION},
)
def use_not_described(tool: Tool, names: Names) -> Iterator[Problem]:
    if (parts := parts_of(tool, names.tools)) and not parts["when"]:
        yield Problem(
            (*tool.path, "description"), 'add a sentence that starts with "Use this when".'
        )

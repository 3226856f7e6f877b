"""What earlier editing left behind."""

import re
from collections import Counter
from collections.abc import Iterator

from manifest_server.check.design import Design, ToolNotes
from manifest_server.check.prose import cited, read_input, stems, words_of
from manifest_server.check.rule import SOUND_DESCRIPTION, Names, Problem, Text, rule
from manifest_server.check.sentences import (
    Cue,
    Sentence,
    cues_in,
    members,
    read_in_every_language,
    read_name,
)
from manifest_server.check.tokens import Token
from manifest_server.check.tool_kinds import edge_of, is_period
from manifest_server.manifest.language import Language, languages, languages_by_little_word
from manifest_server.manifest.model import Input, Tool
from manifest_server.values import JsonObject
from manifest_server.words import quoted

# TODO only in capitals: in running Spanish, todo means "all".
_PLACEHOLDER = re.compile(
    r"\b(?:TODO|TBD|TBC|FIXME|XXX+(?![\w-]))\b|\?\?|"
    r"(?i:^(?:todo|tbd|x{3,}|n/a|placeholder|description|test)\W*$)"
)
_OPENING_WORDS = 5
_FEWEST_FOREIGN_WORDS = 2
_LONGEST_NAME = 7
_MOSTLY = 0.7
_TEMPLATES_LANGUAGE = "en"


def _with_inputs(**descriptions: str) -> JsonObject:
    return {"inputs": {k: {"type": "string", "description": v} for k, v in descriptions.items()}}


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
    if text.is_prose or text.is_for_a_model or text.path[2:3] == ("example",):
        phrases = (cue.text for cue in cues_in(text.sentences, "placeholder"))
        if note := _marker(text) or next(phrases, ""):
            detail = f"finish the text, and remove {quoted(note)}."
            yield Problem(text.path, detail, explains=(text.path,))


def _marker(text: Text) -> str:
    if (match := _PLACEHOLDER.search(text.value)) is None:
        return ""
    before = text.value[: match.start()]
    is_quoted = before.endswith(("'", '"')) or before.count("`") % 2 == 1
    is_value = match[0].lower() in ("test", "description", "n/a") and text.path[-1] != "description"
    is_a_word = any(cues_in(text.sentences, "no_placeholder"))
    return "" if is_quoted or is_value or is_a_word else match[0]


@rule(
    Text,
    "note-to-colleague",
    "warning",
    "A note to a colleague was left in",
    why="The model reads it as part of its instructions, and so does the public.",
    bad={"description": "Official figures. Check this with Amina before we publish."},
    good={"description": "Official figures."},
)
def note_to_colleague(text: Text, _: Names) -> Iterator[Problem]:
    for cue in cues_in(text.sentences, "colleague") if text.is_for_a_model else ():
        if not cue.is_example:
            detail = f"settle {cited(cue.sentence.text)}, and take it out."
            yield Problem(text.path, detail, explains=(text.path,))
            return


@rule(
    Text,
    "sentence-cut-off",
    "warning",
    "A sentence is cut off",
    why="What was lost is often the condition that a model needed.",
    bad={"description": "Official figures. Use them together with the"},
    good={"description": "Official figures. Use them together with the notes."},
)
def sentence_cut_off(text: Text, _: Names) -> Iterator[Problem]:
    sentences = text.sentences if text.is_for_a_model else []
    if sentences and sentences[-1].languages and _is_cut_off(sentences[-1], text):
        ending = " ".join(sentences[-1].text.split()[-_OPENING_WORDS:])
        yield Problem(text.path, f"it ends with {cited(ending)}. Finish the sentence.")


def _is_cut_off(sentence: Sentence, text: Text) -> bool:
    written = sentence.text.removesuffix("...").removesuffix("…").rstrip()
    is_a_label = len(text.value.split()) <= 2  # such as "Sort by"
    if is_a_label or len(sentence.tokens) < 2 or sentence.tokens[-1].quotation or not written:
        return False
    if written[-1] in ",(" or (written[-1] == ":" and len(text.sentences) > 1):
        return True
    if not written[-1].isalnum():
        return False
    has_open_bracket = written.rfind("(") > written.rfind(")")
    return (
        has_open_bracket
        or bool(sentence.cues("cut_off"))
        or _dangles(sentence)
        or _is_half_a_word(sentence, text)
    )


def _dangles(sentence: Sentence) -> bool:
    """In "words to search for" the preposition is stranded. In "default en" it is a code."""
    *earlier, last = sentence.tokens
    if not last.text.islower() or not sentence.lists("dangling", last):
        return False
    end = sentence.at(len(earlier))
    is_stranded = sentence.cues("stranding") and not sentence.cues("use_this")
    is_a_language = last.text in languages() and sentence.cues("field.language")
    follows_a_sign = earlier[-1].is_mark and earlier[-1].text != ","
    is_value = len(last.text) <= 2 and (
        is_a_language or follows_a_sign or end.clause.cues("by_default")
    )
    return not (is_stranded or is_value)


def _is_half_a_word(sentence: Sentence, text: Text) -> bool:
    """Its last word is the start of a word that we know, and the sentences before it have stops."""
    last = sentence.tokens[-1]
    is_of_an_input = len(text.path) > 3  # those often end without a stop
    if is_of_an_input or len(text.sentences) < 2 or "\n" in text.value or not last.text.islower():
        return False
    known = {word for language in sentence.languages for word in language.vocabulary}
    known.update(words_of(text.value)[:-1])
    is_a_start = any(
        word.startswith(last.word) and len(word) > len(last.word) + 2 for word in known
    )
    return len(last.word) > 3 and is_a_start and not {last.word, last.word[:-1]} & known


@rule(
    Text,
    "half-translated",
    "warning",
    "The text changes language",
    why="A model may answer in the wrong language, and reviewers skip what they cannot read.",
    bad={"description": "Les chiffres officiels de l'institut, with the source of each."},
    good={"description": 'The official figures of the office, such as "taux de chômage".'},
)
def half_translated(text: Text, _: Names) -> Iterator[Problem]:
    if not text.is_for_a_model or any(cues_in(text.sentences, "translation")):
        return
    sentences = read_in_every_language(text.value, "example")
    evidence = [one for sentence in sentences for one in _telling_words(sentence)]
    counts = Counter(language for speakers, _, _ in evidence for language in speakers)
    main = max(counts, key=lambda one: (counts[one], one.is_readable), default=None)
    foreign = [one for one in evidence if main not in one[0]]
    others = Counter(one for speakers, _, _ in foreign for one in speakers if one.is_readable)
    for other, count in others.most_common(1) if main and main.is_readable else ():
        own = sum(main in speakers and other not in speakers for speakers, _, _ in evidence)
        if main and min(count, own) >= _FEWEST_FOREIGN_WORDS:
            sentence, token = next(one[1:] for one in foreign if other in one[0])
            detail = (
                f"{quoted(sentence.text[token.start :])} is in {other.name}, and another part is "
                f"in {main.name}. Finish the translation, or put quotation marks around an example."
            )
            yield Problem(text.path, detail, explains=(text.path,))


def _telling_words(sentence: Sentence) -> Iterator[tuple[list[Language], Sentence, Token]]:
    """Little words in running text: not quoted, in an example, in a proper name or a lone code."""
    tokens, speakers = sentence.tokens, languages_by_little_word()
    examples = [cue.end for cue in sentence.cues("example")]
    depth = 0
    for position, token in enumerate(tokens[: min(examples, default=len(tokens))][:-1]):
        depth += (token.text == "(") - (token.text == ")")
        following = tokens[position + 1]
        if token.word in speakers and depth <= 0 and not (token.quotation or following.is_mark):
            start = max(position - _LONGEST_NAME, sentence.at(position).part.start)
            is_in_a_name = any("<name>" in one.keys for one in tokens[start : position + 3])
            is_a_code = token.text in languages() and sentence.lists("and", following)
            if not (is_in_a_name or is_a_code or "<code>" in token.keys):
                yield speakers[token.word], sentence, token


@rule(
    Design,
    "left-untranslated",
    "warning",
    "A text was left in English",
    why="A model may answer in the wrong language, and the text is likely to be out of date.",
    bad={
        "tools": [
            {"description": "Renvoie les valeurs d'une série."},
            {"description": "Renvoie les codes d'une liste."},
            {"description": "Renvoie la fiche d'une série."},
            {"description": "Returns the date of the next release."},
        ],
        "resources": [],
        "description": "",
    },
    good={"tools": [{"description": "Renvoie les valeurs d'une série."}]},
)
def left_untranslated(design: Design, _: Names) -> Iterator[Problem]:
    """Templates and imports come in English, so a translation leaves English behind."""
    counts = Counter(language for notes in design.notes for language, _ in notes.languages)
    for main, count in counts.most_common(1):
        if main.code != _TEMPLATES_LANGUAGE and count >= _MOSTLY * counts.total():
            detail = f"most of the manifest is in {main.name}. Translate this too."
            for language, path in (one for notes in design.notes for one in notes.languages):
                if language.code == _TEMPLATES_LANGUAGE:
                    yield Problem(path, detail)


@rule(
    Tool,
    "input-text-repeated",
    "warning",
    "Two inputs have the same description",
    why="A model cannot tell what belongs in which.",
    bad=_with_inputs(start_period="The first period", end_period="The first period"),
    good=_with_inputs(start_period="The first period", end_period="The last period"),
)
def input_text_repeated(tool: Tool, _: Names) -> Iterator[Problem]:
    first_with: dict[str, str] = {}
    for name, field in tool.inputs.items():
        said = " ".join(words_of(field.description))
        if said and (first := first_with.setdefault(said, name)) != name:
            path = (*field.path, "description")
            both = (path, (*tool.inputs[first].path, "description"))
            detail = f"{quoted(name)} has the text of {quoted(first)}. Say what is different here."
            yield Problem(path, detail, explains=both, cause=f"{tool.id} {said}")


@rule(
    Tool,
    "input-text-misplaced",
    "warning",
    "An input has the description of another",
    why="A model trusts the description over the name, and fills in the wrong thing.",
    bad=_with_inputs(language="The code of the area", ref_area="The language of the labels"),
    good=_with_inputs(language="The language of the labels", ref_area="The code of the area"),
)
def input_text_misplaced(tool: Tool, _: Names) -> Iterator[Problem]:
    for field in tool.inputs.values():
        if cue := _other_subject(field, tool) or _other_edge(field, tool):
            detail = (
                f"the text of {quoted(field.name)} speaks of {cited(cue.part.text)}. Say what "
                "belongs in this input."
            )
            example = (*tool.path, "example", field.name)
            yield Problem((*field.path, "description"), detail, explains=(field.path, example))


def _other_subject(field: Input, tool: Tool) -> Cue | None:
    """The subject that its text opens with, if the text never comes to that of its name."""
    own, sentences = members([read_name(field.name)], "field."), read_input(field, tool)
    if len(own) != 1 or not sentences or own & members(sentences, "field."):
        return None
    is_a_number = field.type in ("integer", "number") and sentences[0].whole.numbers
    lists_values = "<code>" in sentences[0].tokens[0].keys if sentences[0].tokens else False
    if is_a_number or lists_values or stems(field.name) & stems(field.description):
        return None
    opening = (cue for cue in sentences[0].cues("field.") if cue.start < _OPENING_WORDS)
    cue = next((cue for cue in opening if not cue.is_example), None)
    # Any subject can be searched for, and "words" or "text" can describe any input.
    is_a_search_for_it = (
        own == {"query"} and cue and not sentences[0].cues("code_wanted") and cue.member != "limit"
    )
    return None if is_a_search_for_it else cue


def _other_edge(field: Input, tool: Tool) -> Cue | None:
    sentences, edge = read_input(field, tool)[:1], edge_of(field)
    if not (edge and is_period(field)) or edge in members(sentences, "edge."):
        return None
    return next((cue for cue in cues_in(sentences, "edge.") if cue.start < 2), None)


@rule(
    Design,
    "sentence-of-another-tool",
    "warning",
    "A sentence belongs to another tool",
    why="It is often left over from a duplicate, and sends a model here for the other tool's work.",
    bad={
        "tools": [
            {"name": "list_codes", "description": "Lists codes. Use this to find a place's code."},
            {"name": "get_dates", "description": "Gives dates. Use this to find a place's code."},
        ]
    },
    good={"tools": [{"name": "search_series", "description": SOUND_DESCRIPTION}]},
)
def sentence_of_another_tool(design: Design, _: Names) -> Iterator[Problem]:
    holders: dict[str, list[ToolNotes]] = {}
    for tool in design.tools:
        for key in tool.statements:
            holders.setdefault(key, []).append(tool)
    # A sentence in three tools or more is a house style.
    for key, (first, second) in ((key, two) for key, two in holders.items() if len(two) == 2):
        statement = first.statements[key]
        claims = _claim(first, second, key), _claim(second, first, key)
        owner, other = (second, first) if claims[1] > claims[0] else (first, second)
        if claims[0] != claims[1] or statement.says_when:
            detail = (
                f"{cited(statement.text)} is also in {owner.name}, where it fits better. Reword it "
                "for this tool."
            )
            path = (*other.path, "description")
            yield Problem(path, detail, explains=(path,), cause=f"{owner.name} {other.name}")


def _claim(tool: ToolNotes, rival: ToolNotes, key: str) -> int:
    """How many of a sentence's subjects are this tool's own, and foreign to the rival."""
    elsewhere = (
        one.subjects for other, one in rival.statements.items() if other not in tool.statements
    )
    foreign = tool.named_subjects.difference(rival.named_subjects, rival.input_subjects, *elsewhere)
    return len(tool.statements[key].subjects & foreign)

"""The example against the prose, and codes that two texts write differently."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from manifest_server.check.codes import CodeUse, is_code
from manifest_server.check.design import Design
from manifest_server.check.prose import cited, read_input
from manifest_server.check.rule import Names, Problem, rule
from manifest_server.check.sentences import Sentence, affirmed_in, cues_in, read
from manifest_server.check.stated import stated_choices
from manifest_server.check.tokens import Token
from manifest_server.check.tool_kinds import is_named, is_period
from manifest_server.manifest.language import language_code
from manifest_server.manifest.model import Input, Tool
from manifest_server.sources.periods import parse_period
from manifest_server.values import JsonObject, JsonPath
from manifest_server.words import listed, nearest, quoted

_PATTERN_OF_A_YEAR = re.compile(r"([A-Za-z])\1{3}")
_SEVERAL_CODES = re.compile(r"\s*[+,|]\s*")
_OPENING_WORDS = 6
_LONGEST_SHORT_CODE = 6
_SHORTEST_STEM = 3
_NEARLY_THE_SAME = 0.85
_LONGEST_LANGUAGE_CODE = 3


def _calling(name: str, description: str, value: str) -> JsonObject:
    return {
        "inputs": {name: {"type": "string", "description": description}},
        "example": {name: value},
    }


def _example_texts(tool: Tool) -> Iterator[tuple[JsonPath, Input, str]]:
    for name, value in tool.example.items():
        field = tool.inputs.get(name)
        if field and isinstance(value, str) and value and "enum" not in field.raw:
            yield (*tool.path, "example", name), field, value


def _shown(sentences: list[Sentence]) -> list[Token]:
    """The words of a description, less those that it shows as what not to write."""
    return [
        token
        for sentence in sentences
        for position, token in enumerate(sentence.tokens)
        if not token.word.islower()
        or not token.text.islower()
        or _PATTERN_OF_A_YEAR.search(token.text)
        if not sentence.at(position).is_negated
    ]


@rule(
    Tool,
    "example-name-for-code",
    "warning",
    "The example gives a name where a code is asked for",
    why="Models copy the example, and so send names where the text asks for codes.",
    bad=_calling("ref_area", "A code of the area list, such as NAT", "Northern Province"),
    good=_calling("ref_area", "A code of the area list, such as NAT", "NORTH"),
)
def example_name_for_code(tool: Tool, _: Names) -> Iterator[Problem]:
    for path, field, value in _example_texts(tool):
        sentences = read_input(field, tool)
        asks = list(affirmed_in(sentences[:1], "code_wanted"))
        is_a_language = len(value) > _LONGEST_LANGUAGE_CODE and language_code(value)
        opens_with_it = any(cue.start < _OPENING_WORDS or is_a_language for cue in asks)
        is_wanted = field.codelist or (opens_with_it and not is_named(field.name, "name_of_query"))
        is_allowed = any(affirmed_in(sentences, "or_name")) or _is_shown_as_right(value, sentences)
        if is_wanted and not is_allowed and (is_a_language or _is_a_name(value, field, sentences)):
            detail = f"{quoted(field.name)} is {quoted(value)}. Put its code there."
            yield Problem(path, detail, explains=(path,))


def _is_shown_as_right(value: str, sentences: list[Sentence]) -> bool:
    first_word = value.split()[:1]
    return any(
        [token.text] == first_word
        and sentence.text.startswith(value, token.start)
        and (token.quotation or sentence.at(position).is_example)
        and not sentence.at(position).is_negated
        for sentence in sentences
        for position, token in enumerate(sentence.tokens)
    )


def _is_a_name(value: str, field: Input, sentences: list[Sentence]) -> bool:
    has_capital_codes = any(map(is_code, _shown(sentences))) or field.name == "idno"
    for one in _SEVERAL_CODES.split(value):
        is_word = one.replace("-", "").isalpha() and len(one) > _LONGEST_LANGUAGE_CODE
        if " " in one.strip() or (
            is_word and (one.istitle() or (one.islower() and has_capital_codes))
        ):
            return True
    return False


@rule(
    Tool,
    "example-breaks-format",
    "warning",
    "The example is not written as the description asks",
    why="A model cannot tell whether to follow the description or the example.",
    bad=_calling("start_period", "The first period, such as 2024 or 2025-Q1", "Q1 2025"),
    good=_calling("start_period", "The first period, such as 2024 or 2025-Q1", "2023-Q4"),
)
def example_breaks_format(tool: Tool, _: Names) -> Iterator[Problem]:
    for path, field, value in _example_texts(tool):
        asked = _period_form(value, field, tool) if is_period(field) else _form(value, field, tool)
        if asked:
            detail = f"{quoted(field.name)} is {quoted(value)}, and the text asks for {asked}."
            yield Problem(path, detail, cause=f"{tool.id} {asked}")


def _shape(text: str) -> str:
    """9999-Q9 for both 2025-Q1 and YYYY-Qn."""
    digits = re.sub(r"([A-Za-z])\1+", lambda run: "9" * len(run[0]), text)
    return re.sub(r"\d|(?<=[A-Z])[nNxXq]\b", "9", digits).upper()


def _period_form(value: str, field: Input, tool: Tool) -> str:
    """The forms that the description shows, if the value has none of them."""
    sentences = read_input(field, tool)
    if not _period_samples(sentences):  # "The last period, written the same way"
        periods = filter(is_period, tool.inputs.values())
        sentences = [*sentences, *(one for other in periods for one in read_input(other, tool))]
    in_general = [one for one in read(tool.description) if _PATTERN_OF_A_YEAR.search(one.text)]
    return _other_form(value, sentences) or _other_form(value, in_general)


def _other_form(value: str, sentences: list[Sentence]) -> str:
    samples, shape = _period_samples(sentences), _shape(value)
    year_only = next(affirmed_in(sentences, "year_only"), None)
    if year_only and shape != "9999" and all(_shape(sample) == "9999" for sample in samples):
        return cited(year_only.text)
    shapes = set(map(_shape, samples))
    # A lone Q or M in "YYYY-Q#" has lost its sign, and a time may follow a date.
    if not samples or any(
        shape in (one, f"{one}9") or (shape.startswith(f"{one}T9") and "-" in one) for one in shapes
    ):
        return ""
    is_closed = any(map(_PATTERN_OF_A_YEAR.search, samples)) and not any(
        cues_in(sentences, "period_format")
    )
    letters = set(re.findall("[A-Z]", "".join(shapes)))
    is_respelt = bool(letters) and any(letter in letters | {"T"} for letter in shape)
    is_standard = parse_period(value) is not None and " " not in value
    return listed(samples, "or") if is_closed or is_respelt or not is_standard else ""


def _period_samples(sentences: list[Sentence]) -> list[str]:
    found = (
        token.text
        for token in _shown(sentences)
        if {"<year>", "<period>"} & token.keys
        or _PATTERN_OF_A_YEAR.search(token.text)
        or re.search(r"\D(19|20)\d\d$", token.text)
    )
    return list(dict.fromkeys(found))


def _form(value: str, field: Input, tool: Tool) -> str:
    sentences = read_input(field, tool)
    if any(affirmed_in(sentences, "or_name")) or _is_shown_as_right(value, sentences):
        return ""
    code = re.split(r"[-+,|]", value)[0]
    lengths = {cue.numbers[0]: cue for cue in affirmed_in(sentences, "letters") if cue.numbers}
    breaches = {
        "letters": len(code) not in lengths
        and len(lengths) == 1
        and any(cues_in(sentences, "code_wanted")),
        "language_code": len(code) > _LONGEST_LANGUAGE_CODE or not code.isalpha(),
        "upper_case": value != value.upper() and not any(cues_in(sentences, "lower_case")),
        "lower_case": value != value.lower() and not any(cues_in(sentences, "upper_case")),
    }
    for name in (name for name, is_breached in breaches.items() if is_breached):
        for cue in affirmed_in(sentences, name):
            if not (
                cue.part.cues("at_most") or cue.part.cues("at_least") or cue.part.cues("range")
            ):
                return cited(cue.text)
    choices = stated_choices(field, tool)
    are_codes = all(one.isupper() or len(one) <= _LONGEST_LANGUAGE_CODE for one in choices)
    if choices and are_codes and not set(_SEVERAL_CODES.split(value)) <= set(choices):
        return listed(choices, "or")
    return next((one.text for one in _shown(sentences) if _is_respelling(value, one)), "")


def _is_respelling(value: str, token: Token) -> bool:
    """As nat and NATL are of NAT. NAT_URBAN may be another code."""
    if not is_code(token) or value == token.text:
        return False
    is_longer = value.isalpha() and value.upper().startswith(token.text) and len(token.text) > 2
    return is_longer or _spelling(value) == _spelling(token.text)


def _spelling(code: str) -> str:
    """The same for REF_AREA, REF-AREA, REFAREAS and CL_REF_AREA."""
    letters = re.sub(r"^CL_|[\W_]", "", code.upper())
    return (
        letters.removesuffix("S") if len(letters) > _LONGEST_SHORT_CODE and "_" in code else letters
    )


def _saying(*descriptions: str) -> JsonObject:
    tools = zip(("get_figures", "list_areas"), descriptions, strict=True)
    return {"tools": [{"name": name, "description": text} for name, text in tools]}


@rule(
    Design,
    "codes-disagree",
    "warning",
    "Two texts give different codes for one thing",
    why="At most one of them works, and a model cannot know which.",
    bad=_saying("Give NAT for the whole country.", "For the national total, use TOT."),
    good=_saying("Give NAT for the whole country.", "For the national total, use NAT."),
)
def codes_disagree(design: Design, _: Names) -> Iterator[Problem]:
    yield from _rival_codes(tuple(use for notes in design.notes for use in notes.codes))


def _shortest_forms(codes: set[str]) -> dict[str, str]:
    """LF_UNEMP_PCT for LF_UNEMPLOYED_PCT: they differ in one word, which is cut or misspelt."""
    forms: dict[str, str] = {}
    seen: dict[tuple[str, ...], list[tuple[str, str]]] = {}
    for code in sorted(codes, key=lambda code: (len(code), code)):
        parts = code.split("_")
        for number, part in enumerate(parts if len(parts) > 1 else ()):
            if part.isalpha() and len(part) >= _SHORTEST_STEM:
                frame = (*parts[:number], part[0], *parts[number + 1 :])
                for other, other_code in seen.setdefault(frame, []):
                    if _is_shortened(other, part):
                        forms.setdefault(code, other_code)
                seen[frame].append((part, code))
    return forms


def _is_shortened(short: str, word: str) -> bool:
    """UNEMP for UNEMPLOYED, GRP for GROUP, or a slip of a letter or two."""
    is_cut = len(short) > _SHORTEST_STEM and word.startswith(short)
    is_a_slip = short[:_SHORTEST_STEM] == word[:_SHORTEST_STEM] and nearest(
        word, [short], 1, _NEARLY_THE_SAME
    )
    return is_cut or bool(is_a_slip) or short == word[0] + re.sub("[AEIOU]", "", word[1:])


@lru_cache(maxsize=16)
def _rival_codes(uses: tuple[CodeUse, ...]) -> list[Problem]:
    by_sense: dict[tuple[bool, str], list[CodeUse]] = {}
    shortest = _shortest_forms({use.code for use in uses})
    for use in uses:
        sense = use.meaning or _spelling(shortest.get(use.code, use.code))
        by_sense.setdefault((bool(use.meaning), sense), []).append(use)
    counts = Counter(use.code for use in uses)
    problems = []
    for alike in by_sense.values():
        usual = max(alike, key=lambda use: counts[use.code])
        # One text that gives both spellings says that both work.
        together = {use.code for use in alike if use.path == usual.path}
        for use in alike:
            if use.code not in together:
                detail = f"this has {quoted(use.code)}, and another {quoted(usual.code)}. Keep one."
                problems.append(Problem(use.path, detail, cause=f"{use.code} {usual.code}"))
    return problems

"""The example against the prose."""

import re
from collections.abc import Iterator

from manifest_server.check.codes import is_code, spelling_of
from manifest_server.check.prose import cite, read_input
from manifest_server.check.rule import ManifestNames, Problem, Severity, rule
from manifest_server.check.sentences import Sentence, affirmed_in, cues_in, read_sentences
from manifest_server.check.stated import stated_choices
from manifest_server.check.tokens import Token
from manifest_server.check.tool_kinds import is_named, is_period
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject, JsonPath
from manifest_server.common.words import listed, quoted
from manifest_server.manifest import Input, Tool, language_code
from manifest_server.statistics import parse_period

_PATTERN_OF_A_YEAR = re.compile(r"([A-Za-z])\1{3}")
_SEVERAL_CODES = re.compile(r"\s*[+,|]\s*")
_OPENING_WORDS = 6
_LONGEST_LANGUAGE_CODE = 3


def _example_call(name: str, description: str, value: str) -> JsonObject:
    return {
        "inputs": {name: {"type": "string", "description": description}},
        "example": {name: value},
    }


def _example_texts(tool: Tool) -> Iterator[tuple[JsonPath, Input, str]]:
    for name, value in tool.example.items():
        field = tool.inputs.get(name)
        if field and isinstance(value, str) and value and "enum" not in field.raw:
            yield (*tool.path, "example", name), field, value


def _shown_tokens(sentences: list[Sentence]) -> list[Token]:
    """Returns the words of a description, less those that it shows as what not to write."""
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
    Severity.WARNING,
    tr("The example gives a name where a code is asked for"),
    why=tr("Models copy the example, and so send names where the text asks for codes."),
    bad=_example_call(
        "ref_area", tr("A code of the area list, such as NAT"), tr("Northern Province")
    ),
    good=_example_call("ref_area", tr("A code of the area list, such as NAT"), "NORTH"),
)
def example_name_for_code(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for path, field, value in _example_texts(tool):
        sentences = read_input(field, tool)
        asks = list(affirmed_in(sentences[:1], "code_wanted"))
        is_a_language = len(value) > _LONGEST_LANGUAGE_CODE and language_code(value)
        opens_with_it = any(cue.start < _OPENING_WORDS or is_a_language for cue in asks)
        is_wanted = field.codelist or (opens_with_it and not is_named(field.name, "name_of_query"))
        is_allowed = any(affirmed_in(sentences, "or_name")) or _is_shown_as_right(value, sentences)
        if is_wanted and not is_allowed and (is_a_language or _is_a_name(value, field, sentences)):
            detail = tr(
                "{name} is {value}. Put its code there.",
                name=quoted(field.name),
                value=quoted(value),
            )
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
    has_capital_codes = any(map(is_code, _shown_tokens(sentences))) or field.name == "idno"
    for code in _SEVERAL_CODES.split(value):
        is_word = code.replace("-", "").isalpha() and len(code) > _LONGEST_LANGUAGE_CODE
        if " " in code.strip() or (
            is_word and (code.istitle() or (code.islower() and has_capital_codes))
        ):
            return True
    return False


@rule(
    Tool,
    "example-breaks-format",
    Severity.WARNING,
    tr("The example is not written as the description asks"),
    why=tr("A model cannot tell whether to follow the description or the example."),
    bad=_example_call(
        "start_period", tr("The first period, such as 2024 or 2025-Q1"), tr("Q1 2025")
    ),
    good=_example_call("start_period", tr("The first period, such as 2024 or 2025-Q1"), "2023-Q4"),
)
def example_breaks_format(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for path, field, value in _example_texts(tool):
        asked = (
            _breached_period_form(value, field, tool)
            if is_period(field)
            else _breached_form(value, field, tool)
        )
        if asked:
            detail = tr(
                "{name} is {value}, and the text asks for {asked}.",
                name=quoted(field.name),
                value=quoted(value),
                asked=asked,
            )
            yield Problem(path, detail, cause=f"{tool.id} {asked}")


def _period_shape(text: str) -> str:
    """Returns a period's form, such as 9999-Q9 for both 2025-Q1 and YYYY-Qn."""
    digits = re.sub(r"([A-Za-z])\1+", lambda run: "9" * len(run[0]), text)
    return re.sub(r"\d|(?<=[A-Z])[nNxXq]\b", "9", digits).upper()


def _breached_period_form(value: str, field: Input, tool: Tool) -> str:
    """Returns the forms that the description shows, if the value has none of them."""
    sentences = read_input(field, tool)
    if not _period_samples(sentences):  # "The last period, written the same way"
        periods = filter(is_period, tool.inputs.values())
        sentences = [
            *sentences,
            *(sentence for other in periods for sentence in read_input(other, tool)),
        ]
    in_general = [
        sentence
        for sentence in read_sentences(tool.description)
        if _PATTERN_OF_A_YEAR.search(sentence.text)
    ]
    return _forms_unlike(value, sentences) or _forms_unlike(value, in_general)


def _forms_unlike(value: str, sentences: list[Sentence]) -> str:
    samples, shape = _period_samples(sentences), _period_shape(value)
    year_only = next(affirmed_in(sentences, "year_only"), None)
    if year_only and shape != "9999" and all(_period_shape(sample) == "9999" for sample in samples):
        return cite(year_only.text)
    shapes = set(map(_period_shape, samples))
    # A lone Q or M in "YYYY-Q#" has lost its sign, and a time may follow a date.
    if not samples or any(
        shape in (sample_shape, f"{sample_shape}9")
        or (shape.startswith(f"{sample_shape}T9") and "-" in sample_shape)
        for sample_shape in shapes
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
    samples = (
        token.text
        for token in _shown_tokens(sentences)
        if {"<year>", "<period>"} & token.keys
        or _PATTERN_OF_A_YEAR.search(token.text)
        or re.search(r"\D(19|20)\d\d$", token.text)
    )
    return list(dict.fromkeys(samples))


def _breached_form(value: str, field: Input, tool: Tool) -> str:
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
                return cite(cue.text)
    choices = stated_choices(field, tool)
    are_codes = all(choice.isupper() or len(choice) <= _LONGEST_LANGUAGE_CODE for choice in choices)
    if choices and are_codes and not set(_SEVERAL_CODES.split(value)) <= set(choices):
        return listed(choices, "or")
    return next(
        (token.text for token in _shown_tokens(sentences) if _is_respelling(value, token)), ""
    )


def _is_respelling(value: str, token: Token) -> bool:
    """Tells whether a value respells a code, as nat and NATL do NAT. NAT_URBAN does not."""
    if not is_code(token) or value == token.text:
        return False
    is_longer = value.isalpha() and value.upper().startswith(token.text) and len(token.text) > 2
    return is_longer or spelling_of(value) == spelling_of(token.text)

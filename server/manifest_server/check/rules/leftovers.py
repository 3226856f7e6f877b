"""Notes and unfinished sentences that editing left behind."""

import re
from collections.abc import Iterator

from manifest_server.check.prose import cite, words_of
from manifest_server.check.rule import ManifestNames, ManifestText, Problem, Severity, rule
from manifest_server.check.sentences import (
    Sentence,
    cues_in,
)
from manifest_server.common.messages import tr
from manifest_server.common.words import quoted
from manifest_server.manifest import known_languages

# TODO only in capitals: in running Spanish, todo means "all".
_PLACEHOLDER = re.compile(
    r"\b(?:TODO|TBD|TBC|FIXME|XXX+(?![\w-]))\b|\?\?|"
    r"(?i:^(?:todo|tbd|x{3,}|n/a|placeholder|description|test)\W*$)"
)
_CLOSING_WORDS = 5


@rule(
    ManifestText,
    "placeholder",
    Severity.WARNING,
    tr("A note to self was left in"),
    why=tr("The model reads it as part of its instructions, and so does the public."),
    bad={"description": tr("Official figures. TODO check with the methods unit.")},
    good={"description": tr("Official figures.")},
)
def placeholder(text: ManifestText, _: ManifestNames) -> Iterator[Problem]:
    if text.is_prose or text.is_for_a_model or text.path[2:3] == ("example",):
        phrases = (cue.text for cue in cues_in(text.sentences, "placeholder"))
        if note := _marker(text) or next(phrases, ""):
            detail = tr("finish the text, and remove {note}.", note=quoted(note))
            yield Problem(text.path, detail, explains=(text.path,))


def _marker(text: ManifestText) -> str:
    if (match := _PLACEHOLDER.search(text.value)) is None:
        return ""
    before = text.value[: match.start()]
    is_quoted = before.endswith(("'", '"')) or before.count("`") % 2 == 1
    is_value = match[0].lower() in ("test", "description", "n/a") and text.path[-1] != "description"
    is_a_word = any(cues_in(text.sentences, "no_placeholder"))
    return "" if is_quoted or is_value or is_a_word else match[0]


@rule(
    ManifestText,
    "note-to-colleague",
    Severity.WARNING,
    tr("A note to a colleague was left in"),
    why=tr("The model reads it as part of its instructions, and so does the public."),
    bad={"description": tr("Official figures. Check this with Amina before we publish.")},
    good={"description": tr("Official figures.")},
)
def note_to_colleague(text: ManifestText, _: ManifestNames) -> Iterator[Problem]:
    for cue in cues_in(text.sentences, "colleague") if text.is_for_a_model else ():
        if not cue.is_example:
            detail = tr("settle {quote}, and take it out.", quote=cite(cue.sentence.text))
            yield Problem(text.path, detail, explains=(text.path,))
            return


@rule(
    ManifestText,
    "sentence-cut-off",
    Severity.WARNING,
    tr("A sentence is cut off"),
    why=tr("What was lost is often the condition that a model needed."),
    bad={"description": tr("Official figures. Use them together with the")},
    good={"description": tr("Official figures. Use them together with the notes.")},
)
def sentence_cut_off(text: ManifestText, _: ManifestNames) -> Iterator[Problem]:
    sentences = text.sentences if text.is_for_a_model else []
    if sentences and sentences[-1].languages and _is_cut_off(sentences[-1], text):
        ending = " ".join(sentences[-1].text.split()[-_CLOSING_WORDS:])
        yield Problem(
            text.path, tr("it ends with {quote}. Finish the sentence.", quote=cite(ending))
        )


def _is_cut_off(sentence: Sentence, text: ManifestText) -> bool:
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
    """Tells whether a sentence ends on a word that needs another after it.

    In "words to search for" the preposition is stranded. In "default en" it is a code.
    """
    *earlier, last = sentence.tokens
    if not last.text.islower() or not sentence.lists("dangling", last):
        return False
    end = sentence.at(len(earlier))
    is_stranded = sentence.cues("stranding") and not sentence.cues("use_this")
    is_a_language = last.text in known_languages() and sentence.cues("field.language")
    follows_a_sign = earlier[-1].is_mark and earlier[-1].text != ","
    is_value = len(last.text) <= 2 and (
        is_a_language or follows_a_sign or end.clause.cues("by_default")
    )
    return not (is_stranded or is_value)


def _is_half_a_word(sentence: Sentence, text: ManifestText) -> bool:
    """Tells whether a text ends on the start of a known word, after sentences that have stops."""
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

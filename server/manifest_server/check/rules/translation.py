"""Translations that stopped halfway."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from manifest_server.check.design import DesignSummary
from manifest_server.check.rule import ManifestNames, ManifestText, Problem, Severity, rule
from manifest_server.check.sentences import (
    Sentence,
    cues_in,
    read_in_every_language,
)
from manifest_server.check.tokens import Token
from manifest_server.common.messages import tr, trc
from manifest_server.common.words import quoted
from manifest_server.manifest import Language, known_languages, languages_by_little_word

_FEWEST_FOREIGN_WORDS = 2
_LONGEST_NAME = 7
_MOSTLY = 0.7
_TEMPLATES_LANGUAGE = "en"
_LANGUAGE_NAMES = {
    "en": trc("a text is in", "English"),
    "es": trc("a text is in", "Spanish"),
    "fr": trc("a text is in", "French"),
}


class _TellingWord(NamedTuple):
    """Holds a little word of a text, with the languages that have it."""

    languages: list[Language]
    sentence: Sentence
    token: Token


def _name_of(language: Language) -> str:
    return _LANGUAGE_NAMES.get(language.code, language.name)


@rule(
    ManifestText,
    "half-translated",
    Severity.WARNING,
    tr("The text changes language"),
    why=tr("A model may answer in the wrong language, and reviewers skip what they cannot read."),
    # Translators: leave the second half of this example in English, which is its fault.
    bad={"description": tr("Les chiffres officiels de l'institut, with the source of each.")},
    good={"description": tr('The official figures of the office, such as "taux de chômage".')},
)
def half_translated(text: ManifestText, _: ManifestNames) -> Iterator[Problem]:
    if not text.is_for_a_model or any(cues_in(text.sentences, "translation")):
        return
    sentences = read_in_every_language(text.value, "example")
    evidence = [word for sentence in sentences for word in _telling_words(sentence)]
    counts = Counter(language for word in evidence for language in word.languages)
    main = max(counts, key=lambda language: (counts[language], language.is_readable), default=None)
    foreign = [word for word in evidence if main not in word.languages]
    others = Counter(
        language for word in foreign for language in word.languages if language.is_readable
    )
    for other, count in others.most_common(1) if main and main.is_readable else ():
        only_in_main = sum(
            main in word.languages and other not in word.languages for word in evidence
        )
        if main and min(count, only_in_main) >= _FEWEST_FOREIGN_WORDS:
            _speakers, sentence, token = next(word for word in foreign if other in word.languages)
            detail = tr(
                "{quote} is in {language}, and another part is in {main_language}. Finish the "
                "translation, or put quotation marks around an example.",
                quote=quoted(sentence.text[token.start :]),
                language=_name_of(other),
                main_language=_name_of(main),
            )
            yield Problem(text.path, detail, explains=(text.path,))


def _telling_words(sentence: Sentence) -> Iterator[_TellingWord]:
    """Yields the little words that are outside quotations, examples, proper names and codes."""
    tokens, speakers = sentence.tokens, languages_by_little_word()
    examples = [cue.end for cue in sentence.cues("example")]
    depth = 0
    for position, token in enumerate(tokens[: min(examples, default=len(tokens))][:-1]):
        depth += (token.text == "(") - (token.text == ")")
        following = tokens[position + 1]
        if token.word in speakers and depth <= 0 and not (token.quotation or following.is_mark):
            start = max(position - _LONGEST_NAME, sentence.at(position).part.start)
            is_in_a_name = any("<name>" in nearby.keys for nearby in tokens[start : position + 3])
            is_a_code = token.text in known_languages() and sentence.lists("and", following)
            if not (is_in_a_name or is_a_code or "<code>" in token.keys):
                yield _TellingWord(speakers[token.word], sentence, token)


@rule(
    DesignSummary,
    "left-untranslated",
    Severity.WARNING,
    tr("A text was left in English"),
    why=tr("A model may answer in the wrong language, and the text is likely to be out of date."),
    bad={
        "tools": [
            {"description": tr("Renvoie les valeurs d'une série.")},
            {"description": tr("Renvoie les codes d'une liste.")},
            {"description": tr("Renvoie la fiche d'une série.")},
            # Translators: leave this example in English, which is its fault.
            {"description": tr("Returns the date of the next release.")},
        ],
        "resources": [],
        "description": "",
    },
    good={"tools": [{"description": tr("Renvoie les valeurs d'une série.")}]},
)
def left_untranslated(design: DesignSummary, _: ManifestNames) -> Iterator[Problem]:
    """Templates and imports come in English, so a translation leaves English behind."""
    counts = Counter(language for summary in design.texts for language, _ in summary.languages)
    for main, count in counts.most_common(1):
        if main.code != _TEMPLATES_LANGUAGE and count >= _MOSTLY * counts.total():
            detail = tr(
                "most of the manifest is in {language}. Translate this too.",
                language=_name_of(main),
            )
            for language, path in (pair for summary in design.texts for pair in summary.languages):
                if language.code == _TEMPLATES_LANGUAGE:
                    yield Problem(path, detail)

"""Text that a model cannot use."""

import re
from collections.abc import Iterator

from manifest_server.check.prose import cite, words_of
from manifest_server.check.rule import ManifestNames, ManifestText, Problem, Severity, rule
from manifest_server.check.sentences import Cue, Sentence, cues_in, read_sentences
from manifest_server.check.tool_kinds import is_of_statistics
from manifest_server.common.messages import tr
from manifest_server.common.words import listed
from manifest_server.manifest import listed_words

_ABBREVIATION = re.compile(r"[A-Z]{2,5}(?:-?\d{1,2})?")
_FEWEST_ABBREVIATIONS = 2


def _cue_for_the_model(text: ManifestText, name: str) -> Cue | None:
    """Returns the first such cue, unless the model is only to pass it on to the user."""
    cues = cues_in(text.sentences, name) if text.is_for_a_model else ()
    meant = (cue for cue in cues if not cue.is_negated and not cue.sentence.cues("for_the_user"))
    return next((cue for cue in meant if not _is_an_example(cue)), None)


def _is_an_example(cue: Cue) -> bool:
    """Tells whether a cue is in an example. In "works like the tool above", "like" opens none."""
    return cue.is_example and cue.name != "elsewhere_on_page"


@rule(
    ManifestText,
    "written-for-a-screen",
    Severity.WARNING,
    tr("The text speaks of buttons or menus"),
    why=tr("A model sees no screen. It can only give values to the inputs."),
    bad={"description": tr("Official figures. Pick the area from the drop-down list.")},
    good={"description": tr("Official figures. Give the area as a code.")},
)
def written_for_a_screen(text: ManifestText, _: ManifestNames) -> Iterator[Problem]:
    if cue := _cue_for_the_model(text, "screen"):
        yield Problem(
            text.path,
            tr("take out {quote}, and say which values to give.", quote=cite(cue.part.text)),
        )


@rule(
    ManifestText,
    "points-by-position",
    Severity.WARNING,
    tr("The text points at something by its position"),
    why=tr("Clients reorder the tools, and may show a model one without the others."),
    bad={"description": tr("Official figures. Take the identifier from the tool above.")},
    good={"description": tr("Official figures. Take the identifier from search_series.")},
)
def points_by_position(text: ManifestText, _: ManifestNames) -> Iterator[Problem]:
    # Further on in a long text, "above" can mean the text itself.
    opening = cues_in(text.sentences[:1], "above") if text.is_for_a_model else iter(())
    if cue := _cue_for_the_model(text, "elsewhere_on_page") or next(opening, None):
        yield Problem(
            text.path, tr("for {quote}, give the name, or repeat the words.", quote=cite(cue.text))
        )


@rule(
    ManifestText,
    "refers-elsewhere",
    Severity.WARNING,
    tr("The text sends the reader to something that a model cannot open"),
    why=tr("A model has only the tools and the resources. What it needs has to be in them."),
    bad={"description": tr("Official figures. For the codes, see the dissemination handbook.")},
    good={"description": tr("Official figures. For the codes, call list_code_values.")},
)
def refers_elsewhere(text: ManifestText, names: ManifestNames) -> Iterator[Problem]:
    if cue := _cue_for_the_model(text, "elsewhere"):
        tokens = cue.sentence.tokens
        is_within_reach = any(token.text in names.tools or "://" in token.text for token in tokens)
        # A model knows the international manuals.
        if not is_within_reach and not cue.part.cues("standard"):
            detail = tr(
                "it says {quote}. Put what is needed here, or in a resource.",
                quote=cite(cue.part.text),
            )
            yield Problem(text.path, detail, explains=(text.path,))


@rule(
    ManifestText,
    "goes-stale",
    Severity.WARNING,
    tr("The text will go out of date"),
    why=tr("A model does not know when this was written, and takes it as true for ever."),
    bad={"description": tr("Official figures. They are being revised until next Monday.")},
    good={"description": tr("Official figures. The release calendar has the dates of revisions.")},
)
def goes_stale(text: ManifestText, _: ManifestNames) -> Iterator[Problem]:
    cues = cues_in(text.sentences, "stale") if text.is_for_a_model else ()
    for cue in cues:
        before = cue.before(cue.part)
        # "Says which series will be released next week" is true in any week.
        is_asked_about = before.cues("reported") or any(
            map(before.has_word, ("condition", "relative_pronoun"))
        )
        is_example = cue.before(cue.sentence.whole).cues("example")
        if not (is_asked_about or is_example or cue.sentence.cues("relative")):
            detail = tr(
                "it says {quote}. Leave dates and notices to the data and the calendar.",
                quote=cite(cue.text),
            )
            yield Problem(text.path, detail)
            return


@rule(
    ManifestText,
    "abbreviation-unexplained",
    Severity.WARNING,
    tr("Abbreviations are not explained"),
    why=tr("A model does not know an office's own abbreviations, and guesses what they mean."),
    bad={"description": tr("Figures from the DSU, by the zones of the MGF.")},
    good={"description": tr("Figures from the DSU (district survey unit), by zone.")},
)
def abbreviation_unexplained(text: ManifestText, names: ManifestNames) -> Iterator[Problem]:
    unknown = list(_abbreviations(text.sentences)) if text.is_for_a_model else []
    # We list the well-known abbreviations of statistics, and not those of every trade.
    if len(unknown) < _FEWEST_ABBREVIATIONS or not is_of_statistics(names):
        return
    around = read_sentences(text.tool.description) if text.tool else []
    explained = {
        cue.text for cue in _abbreviations([*text.sentences, *around]) if _is_explained(cue)
    }
    defined = set(words_of(" ".join([*names.tools, *names.inputs, *names.outputs, *names.others])))
    unknown = [
        cue for cue in unknown if cue.text not in explained and cue.tokens[0].word not in defined
    ]
    spellings = dict.fromkeys(cue.text for cue in unknown)
    # Codes that are offered as values stand in a list, and take no article.
    in_prose = {cue.text for cue in unknown if not _is_in_a_list(cue)}
    is_jargon = any(map(_is_a_noun, unknown)) or len(in_prose) > _FEWEST_ABBREVIATIONS
    if len(spellings) >= _FEWEST_ABBREVIATIONS and is_jargon:
        yield Problem(
            text.path,
            tr("spell out {spellings}, or use plain words.", spellings=listed(spellings, most=6)),
        )


def _is_in_a_list(cue: Cue) -> bool:
    tokens, sentence = cue.sentence.tokens, cue.sentence
    return any(
        "<code>" in tokens[cue.start + 2 * way].keys
        and (tokens[cue.start + way].text == "," or sentence.lists("and", tokens[cue.start + way]))
        for way in (-1, 1)
        if 0 <= cue.start + 2 * way < len(tokens)
    )


def _abbreviations(sentences: list[Sentence]) -> Iterator[Cue]:
    known = listed_words("known_abbreviation", "emphasis")
    for sentence in sentences:
        for position, token in enumerate(sentence.tokens if sentence.languages else ()):
            if "<code>" in token.keys and _ABBREVIATION.fullmatch(token.text):
                letters = token.word.rstrip("-0123456789")
                is_a_word = any(letters in language.vocabulary for language in sentence.languages)
                if not (token.quotation or letters in known or is_a_word):
                    yield sentence.at(position)


def _is_explained(cue: Cue) -> bool:
    """Tells whether brackets or a meaning stand beside an abbreviation.

    One that is offered as a value needs no explaining.
    """
    tokens = cue.sentence.tokens
    before, after = (
        tokens[position].text if 0 <= position < len(tokens) else ""
        for position in (cue.start - 1, cue.end)
    )
    in_brackets = after == "(" or (before, after) == ("(", ")")
    has_meaning = cue.sentence.at(cue.end).cues("means") and not _is_a_noun(cue)
    return bool(in_brackets or has_meaning or cue.before(cue.sentence.whole).cues("example"))


def _is_a_noun(cue: Cue) -> bool:
    return cue.start > 0 and cue.sentence.at(cue.start - 1).has_word("before_a_noun")

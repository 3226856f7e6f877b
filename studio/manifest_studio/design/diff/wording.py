"""Shows changes to people, word by word or as a release note."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any, Literal

from manifest_server.check import RULES
from manifest_server.common.messages import join_texts, sentences, tr
from manifest_server.common.values import ABSENT, as_list, as_object, as_text
from manifest_server.common.words import UNSPACED, quoted, shortened
from manifest_studio.common.markup import Html, join_html, on_one_line, prose, tag
from manifest_studio.design.diff.changes import Change
from manifest_studio.design.diff.summaries import ChangeKind
from manifest_studio.design.diff.versions import Bump
from manifest_studio.design.draft import SERVER
from manifest_studio.design.edits.typed import to_text
from manifest_studio.i18n import ENGLISH, Translator, translated

EFFECTS = {
    Bump.MAJOR: tr("Can break existing calls"),
    Bump.MINOR: tr("New or wider"),
    Bump.PATCH: tr("Wording and data"),
    Bump.NONE: tr("No effect on calls"),
}

_PIECES = rf"{UNSPACED}|(?:(?!{UNSPACED})\w)+|\s+|."
_MOST_PIECES = 4000  # matching takes quadratic time
_LONGEST_BULLET = 300

WordEdit = tuple[Literal["kept", "removed", "added"], str]


def word_edits(old: Any, new: Any) -> Iterator[WordEdit]:
    """Yields the runs of words that two values share, and those that only one of them has."""
    texts = (translated(_value_text(value)) for value in (old, new))
    before, after = (re.findall(_PIECES, text, re.DOTALL) for text in texts)
    matcher = SequenceMatcher(None, before, after, autojunk=len(after) > _MOST_PIECES)
    removed = added = ""
    for operation, start, end, new_start, new_end in matcher.get_opcodes():
        old_run, new_run = "".join(before[start:end]), "".join(after[new_start:new_end])
        # A lone space between two changes is part of them, or each word would stand apart.
        if operation != "equal" or (old_run.isspace() and removed and added):
            removed, added = removed + old_run, added + new_run
            continue
        yield from _replacement(removed, added)
        removed = added = ""
        yield "kept", old_run
    yield from _replacement(removed, added)


def _replacement(removed: str, added: str) -> Iterator[WordEdit]:
    if removed:
        yield "removed", removed
    if added:
        yield "added", added


def _value_text(value: Any) -> str:
    if isinstance(value, bool):
        return tr("yes") if value else tr("no")
    return join_texts(", ", map(to_text, value)) if isinstance(value, list) else to_text(value)


def word_diff_html(old: Any, new: Any) -> Html:
    """Removed words are struck out and added ones underlined, so that no colour is needed."""
    elements = {"removed": "del", "added": "ins"}
    edits = word_edits(old, new)
    return prose(*(tag(elements[kind], text) if kind in elements else text for kind, text in edits))


def has_words(change: Change) -> bool:
    """Tells whether a change has values to show beside its summary."""
    has_values = change.old is not ABSENT or change.new is not ABSENT
    return has_values and change.kind is not ChangeKind.RENAMED and change.address[0] != "files"


def shown_values(change: Change) -> list[Any]:
    """Returns the old and the new value for a reader, who should never be shown JSON."""
    values = ["" if value is ABSENT else value for value in (change.old, change.new)]
    if change.address == (*SERVER, "accepted"):
        return [join_texts("\n", map(_acceptance_text, as_list(value))) for value in values]
    return values


def _acceptance_text(acceptance: Any) -> str:
    """Returns its tool, warning and reason. A warning on the data is shown with its table."""
    entry = as_object(acceptance)
    title = next((rule.title for rule in RULES if rule.id == entry.get("rule")), "")
    parts = (as_text(entry.get("tool")), title, as_text(entry.get("reason")))
    return join_texts(" · ", filter(None, parts))


def change_html(change: Change) -> Html:
    is_breaking = change.bump is Bump.MAJOR
    effect = tag("span", EFFECTS[change.bump], css="ms-chip ms-error" if is_breaking else "ms-chip")
    if change.sentence:  # a release has many of these, and all are data
        heading = prose(change.sentence, " ", effect if change.bump > Bump.PATCH else "")
    else:
        heading = tag("div", tag("strong", change.summary), effect, css="ms-chips")
    if not has_words(change):
        return heading
    old, new = shown_values(change)
    if change.kind is ChangeKind.ADDED:  # a whole paragraph underlined is hard to read
        return join_html(heading, prose(_value_text(new)))
    return join_html(heading, word_diff_html(old, new))


def release_note(changes: Iterable[Change], translator: Translator = ENGLISH) -> str:
    """Lists what can break a caller first, and each table's changes under its title."""
    changes, sections = list(changes), []
    for bump, effect in EFFECTS.items():
        with_effect = [change for change in changes if bump and change.bump is bump]
        if with_effect:
            heading = translator.render(tr("{heading}:", heading=effect))
            sections.append("\n".join([heading, *_bullets(with_effect, translator)]))
    return "\n\n".join(sections)


def _bullets(changes: list[Change], translator: Translator) -> Iterator[str]:
    def bullet(text: str) -> str:
        return f"- {shortened(on_one_line(translator.render(text)), _LONGEST_BULLET)}"

    for table, group in groupby(changes, lambda change: change.sentence and change.item):
        if table:
            yield bullet(table)
        indent = "  " if table else ""
        yield from (indent + bullet(_note_entry(change)) for change in group)


def _note_entry(change: Change) -> str:
    old, new = _value_text(change.old), _value_text(change.new)
    if change.sentence:
        if not has_words(change) or "\n" in old + new:
            return change.sentence
        values = tr("Was {old}, now {new}.", old=quoted(old), new=quoted(new))
        return sentences(change.sentence, values)
    if change.kind is ChangeKind.CHANGED and change.bump > Bump.PATCH and has_words(change):
        return tr("{change}: was {old}, now {new}", change=change.summary, old=old, new=new)
    return change.summary

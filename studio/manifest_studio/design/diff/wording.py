"""Changes for people to read: word by word, and as a release note."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any, Literal

from manifest_server.common.values import ABSENT
from manifest_server.common.words import UNSPACED, printable, quoted, shortened
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.diff.changes import Change
from manifest_studio.design.diff.versions import Bump
from manifest_studio.design.edits.typed import to_text

EFFECTS = {
    Bump.MAJOR: "Can break existing calls",
    Bump.MINOR: "New or wider",
    Bump.PATCH: "Wording and data",
    Bump.NONE: "No effect on calls",
}

_PIECES = rf"{UNSPACED}|(?:(?!{UNSPACED})\w)+|\s+|."
_MOST_PIECES = 4000  # matching takes quadratic time

WordEdit = tuple[Literal["kept", "removed", "added"], str]


def word_edits(old: Any, new: Any) -> Iterator[WordEdit]:
    before, after = (re.findall(_PIECES, _on_a_line(one), re.DOTALL) for one in (old, new))
    matcher = SequenceMatcher(None, before, after, autojunk=len(after) > _MOST_PIECES)
    removed = added = ""
    for operation, start, end, new_start, new_end in matcher.get_opcodes():
        was, now = "".join(before[start:end]), "".join(after[new_start:new_end])
        # A lone space between two changes is part of them, or each word would stand apart.
        if operation != "equal" or (was.isspace() and removed and added):
            removed, added = removed + was, added + now
            continue
        yield from _replacement(removed, added)
        removed = added = ""
        yield "kept", was
    yield from _replacement(removed, added)


def _replacement(removed: str, added: str) -> Iterator[WordEdit]:
    if removed:
        yield "removed", removed
    if added:
        yield "added", added


def _on_a_line(value: Any) -> str:
    return ", ".join(map(to_text, value)) if isinstance(value, list) else to_text(value)


def word_diff_html(old: Any, new: Any) -> Html:
    """Removed words are struck out and added ones underlined, so that no colour is needed."""
    elements = {"removed": "del", "added": "ins"}
    edits = word_edits(old, new)
    return prose(*(tag(elements[kind], text) if kind in elements else text for kind, text in edits))


def has_words(change: Change) -> bool:
    has_values = change.old is not ABSENT or change.new is not ABSENT
    return has_values and change.kind != "renamed" and change.address[0] != "files"


def change_html(change: Change) -> Html:
    is_breaking = change.bump is Bump.MAJOR
    effect = tag("span", EFFECTS[change.bump], css="ms-chip ms-error" if is_breaking else "ms-chip")
    if change.sentence:  # a release has many of these, and all are data
        heading = prose(change.sentence, " ", effect if change.bump > Bump.PATCH else "")
    else:
        heading = tag("div", tag("strong", change.summary), effect, css="ms-chips")
    if change.kind == "added" and has_words(change):  # a whole paragraph underlined is hard to read
        return join_html(heading, prose(_on_a_line(change.new)))
    return join_html(heading, word_diff_html(change.old, change.new) if has_words(change) else "")


def release_note(changes: Iterable[Change]) -> str:
    """Plain text, with what can break a caller first, and each table's changes under its title."""
    changes, sections = list(changes), []
    for bump, effect in EFFECTS.items():
        lines = []
        own = (change for change in changes if bump and change.bump is bump)
        for table, group in groupby(own, lambda change: change.sentence and change.item):
            lines += [_bullet(table)] if table else []
            lines += [("  " if table else "") + _bullet(_in_a_note(change)) for change in group]
        if lines:
            sections.append("\n".join([f"{effect}:", *lines]))
    return "\n\n".join(sections)


def _bullet(text: str) -> str:
    return f"- {shortened(printable(text), 300)}"


def _in_a_note(change: Change) -> str:
    old, new = _on_a_line(change.old), _on_a_line(change.new)
    if change.sentence:
        is_short = has_words(change) and "\n" not in old + new
        return (
            f"{change.sentence} Was {quoted(old)}, now {quoted(new)}."
            if is_short
            else change.sentence
        )
    is_short = change.kind == "changed" and change.bump > Bump.PATCH and has_words(change)
    return f"{change.summary}: was {old}, now {new}" if is_short else change.summary

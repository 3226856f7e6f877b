"""Shows both values when two people have changed one field, so that a person can choose."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from manifest_server.common.values import ABSENT
from manifest_studio.common.markup import prose, tag
from manifest_studio.design import labels
from manifest_studio.design.diff.changes import gist
from manifest_studio.design.draft import Address
from manifest_studio.design.edits import fields as stored
from manifest_studio.design.edits.typed import to_text
from manifest_studio.design.merge import both_texts
from manifest_studio.i18n import in_english, tr
from manifest_studio.publishing import incoming
from manifest_studio.ui.session.actions import attempt
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.fields import key_of
from manifest_studio.ui.widgets.text import note
from manifest_studio.workspace import replacements
from manifest_studio.workspace.editing import Conflict


class _Version(NamedTuple):
    """Describes one of the values to choose from, and the button that chooses it."""

    heading: str
    value: Any
    button: str = ""
    choose: Callable[[], None] | None = None


def draw(view: View) -> None:
    for conflict in view.conflicts.values():
        _draw_conflict(view, conflict)
    for replacement in replacements.pending_notices(view.workspace, view.project.id, view.person):
        if replacement.address not in view.conflicts:
            _draw_replacement(view, replacement)
    if not view.is_read_only:
        for clash in incoming.clashes(view.editing):
            _draw_clash(view, clash)


def _draw_conflict(view: View, conflict: Conflict) -> None:
    address, mine = conflict.address, conflict.value
    give_way = partial(view.editing.settle, address, keep_mine=False)
    if view.draft.get(stored.holder_of(address)) is ABSENT:
        news = tr(
            "A colleague removed {field} while you were writing. Copy what you need.",
            field=conflict.label,
        )
        _draw_choice(view, address, news, _Version(tr("Yours"), mine, tr("Dismiss"), give_way))
        return
    theirs = stored.read(view.draft, address)
    keep_mine = partial(view.editing.keep_mine, address, theirs)
    _draw_choice(
        view,
        address,
        tr(
            "A colleague changed {field} while you were writing. Which stays?", field=conflict.label
        ),
        _Version(tr("Yours"), mine, tr("Keep mine"), keep_mine),
        _Version(tr("Theirs"), theirs, tr("Keep theirs"), give_way),
        *_joined_version(view, address, theirs, mine),
    )


def _draw_replacement(view: View, replacement: replacements.Replacement) -> None:
    address, mine, author = replacement
    theirs, field = stored.read(view.draft, address), labels.label(address, view.draft)
    dismiss = partial(replacements.dismiss, view.workspace, view.project.id, view.person, address)
    if author:
        news = tr(
            "{author} wrote {field} at the same time as you, and kept their own version.",
            author=author,
            field=field,
        )
    else:
        news = tr(
            "A colleague wrote {field} at the same time as you, and kept their own version.",
            field=field,
        )
    _draw_choice(
        view,
        address,
        news,
        _Version(tr("Yours"), mine),
        _Version(tr("Theirs"), theirs, tr("Leave it so"), dismiss),
        *_joined_version(view, address, theirs, mine),
    )


def _draw_clash(view: View, clash: Conflict) -> None:
    address = clash.address
    take, keep = (
        attempt(incoming.settle, view.editing, address, takes_theirs)
        for takes_theirs in (True, False)
    )
    _draw_choice(
        view,
        address,
        tr("Both the draft and the repository changed {field}. Which stays?", field=clash.label),
        _Version(tr("In the draft"), view.draft.get(address), tr("Keep the draft's"), keep),
        _Version(tr("In the repository"), clash.value, tr("Take the repository's"), take),
    )


def _joined_version(view: View, address: Address, theirs: Any, mine: Any) -> list[_Version]:
    """Only prose can be joined: two names or two codes would make a wrong one."""
    is_prose = address[-1] in ("description", "title", "text")
    if not (is_prose and isinstance(theirs, str) and isinstance(mine, str)):
        return []
    keep = partial(view.editing.keep_both, address, theirs, mine)
    return [_Version(tr("Both"), both_texts(theirs, mine), tr("Keep both"), keep)]


def _draw_choice(view: View, address: Address, news: str, *versions: _Version) -> None:
    with st.container(border=True):
        st.html(note("warning", news))
        columns = st.columns(max(len(versions), 2))
        for column, version in zip(columns, versions, strict=False):
            heading = tag("p", version.heading, css="ms-label")
            column.html(tag("div", heading, prose(_value_in_words(address, version.value))))
            if version.choose:
                with column:
                    key = f"{in_english(version.button)}-{key_of(view, address)}"
                    controls.button(version.button, key=key, on_click=version.choose)


def _value_in_words(address: Address, value: Any) -> str:
    if value is ABSENT:
        return tr("(removed)")
    if address[0] == "files":
        return tr("(another file)")
    return to_text(gist(value) or value) or tr("(empty)")

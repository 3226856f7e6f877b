"""Shows both values when two people have changed one field, so that a person can choose."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from manifest_server.common.values import ABSENT
from manifest_studio.common.markup import prose, tag
from manifest_studio.design import labels
from manifest_studio.design.diff.changes import gist
from manifest_studio.design.draft import Address
from manifest_studio.design.edits import fields as stored
from manifest_studio.design.edits.typed import to_text
from manifest_studio.design.merge import both_texts
from manifest_studio.publishing import incoming
from manifest_studio.ui.session.actions import attempt
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.fields import key_of
from manifest_studio.ui.widgets.text import note
from manifest_studio.workspace import replacements
from manifest_studio.workspace.editing import Conflict

_Version = tuple[str, Any, str, Callable[[], None]]
"""Whose it is, the value, the label of its button if it has one, and what the button does."""


def draw(view: View) -> None:
    for conflict in view.conflicts.values():
        _conflict(view, conflict)
    for replacement in replacements.pending_notices(view.workspace, view.project.id, view.person):
        if replacement.address not in view.conflicts:
            _replacement(view, replacement)
    for clash in () if view.is_read_only else incoming.clashes(view.editing):
        take, keep = (
            attempt(incoming.settle, view.editing, clash.address, takes_theirs)
            for takes_theirs in (True, False)
        )
        _choice(
            view,
            clash.address,
            f"Both the draft and the repository changed {clash.label}. Which stays?",
            ("In the draft", view.draft.get(clash.address), "Keep the draft's", keep),
            ("In the repository", clash.value, "Take the repository's", take),
        )


def _conflict(view: View, conflict: Conflict) -> None:
    address, mine = conflict.address, conflict.value
    give_way = partial(view.editing.settle, address, keep_mine=False)
    if view.draft.get(stored.holder_of(address)) is ABSENT:
        news = f"A colleague removed {conflict.label} while you were writing. Copy what you need."
        _choice(view, address, news, ("Yours", mine, "Dismiss", give_way))
        return
    theirs = stored.read(view.draft, address)
    _choice(
        view,
        address,
        f"A colleague changed {conflict.label} while you were writing. Which stays?",
        ("Yours", mine, "Keep mine", partial(view.editing.keep_mine, address, theirs)),
        ("Theirs", theirs, "Keep theirs", give_way),
        *_both(view, address, theirs, mine),
    )


def _replacement(view: View, replacement: replacements.Replacement) -> None:
    address, mine, author = replacement
    theirs = stored.read(view.draft, address)
    dismiss = partial(replacements.dismiss, view.workspace, view.project.id, view.person, address)
    _choice(
        view,
        address,
        f"{author or 'A colleague'} wrote {labels.label(address, view.draft)} at the same time as "
        "you, and kept their own version.",
        ("Yours", mine, "", dismiss),
        ("Theirs", theirs, "Leave it so", dismiss),
        *_both(view, address, theirs, mine),
    )


def _both(view: View, address: Address, theirs: Any, mine: Any) -> list[_Version]:
    """Only prose can be joined: two names or two codes would make a wrong one."""
    is_prose = address[-1] in ("description", "title", "text")
    if not (is_prose and isinstance(theirs, str) and isinstance(mine, str)):
        return []
    keep = partial(view.editing.keep_both, address, theirs, mine)
    return [("Both", both_texts(theirs, mine), "Keep both", keep)]


def _choice(view: View, address: Address, news: str, *versions: _Version) -> None:
    with st.container(border=True):
        st.html(note("warning", news))
        columns = st.columns(max(len(versions), 2))
        for column, (whose, value, label, choose) in zip(columns, versions, strict=False):
            text = "(removed)" if value is ABSENT else to_text(gist(value) or value) or "(empty)"
            text = "(another file)" if address[0] == "files" and value is not ABSENT else text
            column.html(tag("div", tag("p", whose, css="ms-label"), prose(text)))
            if label:
                with column:
                    key = f"{label}-{key_of(view, address)}"
                    controls.button(label, key=key, on_click=choose)

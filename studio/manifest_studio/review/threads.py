"""Takes comments and suggested wordings. A thread goes by address, and so follows renames."""

import math

from manifest_server.common.messages import Message, tr
from manifest_server.common.values import ABSENT, same_json
from manifest_server.runtime import ANSWERED_BY
from manifest_studio.design.diff.changes import DATA
from manifest_studio.design.draft import Address, Draft, is_input
from manifest_studio.design.edits import EditRefused, fields
from manifest_studio.design.edits.items import require_item
from manifest_studio.design.labels import label
from manifest_studio.review.content import subject_of, title_of
from manifest_studio.workspace import comments
from manifest_studio.workspace.comments import Comment
from manifest_studio.workspace.editing import Editing

LONGEST_COMMENT = 20_000

_TEXT_FIELDS = {
    "server": ("description", "server", "version"),
    "tools": ("description", "name", "title"),
    "resources": ("description", "text", "uri", "name"),
    "prompts": ("description", "text", "name", "title"),
}
_OTHER_FIELDS = {
    "tools": ("outputs", "example", "readOnlyHint", ANSWERED_BY),
    "resources": (ANSWERED_BY,),
}
_PARTS_OF_AN_INPUT = (("schema", "description"), ("name",), ())


class Thread(comments.StoredThread):
    """A thread holds the comments on one field, and knows what has become of that field."""

    @property
    def item(self) -> Address:
        return subject_of(self.address)

    def is_orphan(self, draft: Draft) -> bool:
        """Tells whether its field is gone. A table's removal is itself to be discussed."""
        return self.address[0] != DATA and (
            draft.get(self.address if is_input(self.address) else fields.holder_of(self.address))
            is ABSENT
        )

    def label(self, draft: Draft) -> str:
        if self.address[0] == DATA:
            return self.first_label
        if self.is_orphan(draft):
            return tr("{field} (since removed)", field=self.first_label)
        return label(self.address, draft)


def fields_of(draft: Draft, item: Address) -> list[Address]:
    """Returns what can be commented on. An input's own address stands for its type and limits."""
    inputs = [(*item, "inputs", key) for key in draft.keys(*item, "inputs")]
    return [
        *((*item, key) for key in _TEXT_FIELDS[item[0]]),
        *((*address, *part) for address in inputs for part in _PARTS_OF_AN_INPUT),
        *draft.inner_descriptions(item),
        *((*item, key) for key in _OTHER_FIELDS.get(item[0], ())),
    ]


def takes_wording(address: Address) -> bool:
    return address[-1] in _TEXT_FIELDS.get(address[0], ())


def threads(editing: Editing, until: float = math.inf) -> list[Thread]:
    """Returns the project's threads, as they stood at the moment `until`."""
    return [Thread(*stored) for stored in comments.threads(editing, until)]


def comment(editing: Editing, address: Address, text: str, suggestion: str | None = None) -> None:
    """Joins the field's open thread if it has one, so that suggestions stand side by side."""
    editing.person.require_name()
    if not text.strip() and suggestion is None:
        raise EditRefused(tr("Write a comment, or change the wording to suggest another."))
    if len(text) + len(suggestion or "") > LONGEST_COMMENT:
        raise EditRefused(
            tr("A comment can have at most {most:,} characters.", most=LONGEST_COMMENT)
        )
    if suggestion is not None and not takes_wording(address):
        raise EditRefused(tr("A wording can be suggested only for a text."))
    with editing.acting():
        thread = comments.unresolved_thread(editing, address)
        if thread is None:
            thread = comments.add_thread(editing, address, _first_label(editing, address))
        remark = text if isinstance(text, Message) else text.strip()
        comments.add_comment(editing, thread, remark, suggestion)


def _first_label(editing: Editing, address: Address) -> str:
    """Names a thread's subject. An address within a table ends in the title of a figure."""
    if address[0] != DATA:
        return label(address, editing.draft())
    return address[2] if address[2:] else title_of(address, editing.workspace, editing.draft())


def accept(editing: Editing, thread: Thread, suggested: Comment, seen: object) -> None:
    """Takes a suggested wording, unless the field no longer holds `seen`."""
    address = thread.address

    def reworded(draft: Draft) -> Draft:
        require_item(draft, fields.holder_of(address))
        if not same_json(fields.read(draft, address), seen):
            raise EditRefused(tr("The text has just been changed. Look at the suggestion again."))
        return fields.write(draft, address, suggested.suggestion)

    with editing.acting():
        summary = tr(
            "Accepted {author}'s wording for {field}",
            author=suggested.author,
            field=label(address, editing.draft()),
        )
        editing.apply(summary, reworded)
        comments.mark_accepted(editing, suggested)
        comments.set_resolved(editing, thread, True)

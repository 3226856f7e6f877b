"""Lists who changed what and when, and restores an earlier state."""

from manifest_server.common.messages import tr
from manifest_server.common.values import ABSENT, as_object
from manifest_server.runtime import ANSWERED_BY
from manifest_studio.design.diff.alignment import align_keys
from manifest_studio.design.diff.changes import DATA
from manifest_studio.design.draft import NAME_KEYS, Address, Draft, is_input
from manifest_studio.design.edits import EditRefused, fields, items
from manifest_studio.design.labels import label
from manifest_studio.workspace import HistoryEntry
from manifest_studio.workspace.editing import Editing


def entries(editing: Editing, most: int) -> list[HistoryEntry]:
    """Returns the project's changes with the latest first. A run of typing is one entry."""
    return editing.workspace.history(editing.project, most)


def restore(
    editing: Editing, revision: int, address: Address = (), keys_of: int | None = None
) -> None:
    """Restores a field, an item or (with no address) everything, as a new change.

    `keys_of` is the revision whose keys the address is in, if not the present one.
    """
    workspace = editing.workspace
    earlier = align_keys(
        workspace.draft(revision),
        workspace.draft(keys_of) if keys_of else editing.draft(),
        by_key=True,
    )
    if not address:
        editing.apply(tr("Restored everything"), lambda _: earlier)
        return
    if address == (DATA,):
        summary = tr("Restored the data")
    else:
        summary = tr("Restored {field}", field=label(address, editing.draft(), earlier))
    editing.apply(summary, lambda draft: _restored(draft, earlier, address))


def _restored(draft: Draft, earlier: Draft, address: Address) -> Draft:
    if address == (DATA,):  # its files refer to each other, so they go back together
        others = {name: file for name, file in draft.files.items() if not name.startswith("data/")}
        data = {name: file for name, file in earlier.files.items() if name.startswith("data/")}
        return draft.set(("files",), others | data)
    if address[0] not in NAME_KEYS:
        return draft.set(address, earlier.get(address))
    if len(address) == 1 or address[2:] == ("inputs",):
        order = [key for key in earlier.keys(*address) if key in draft.keys(*address)]
        return draft.set(address, dict.fromkeys(order) | as_object(draft.get(address)))
    if len(address) == 2 or is_input(address):
        return _restored_part(draft, earlier, address)
    if draft.get(fields.holder_of(address)) is ABSENT:
        raise EditRefused(tr("It has been removed since. Restore it whole."))
    value = fields.read(earlier, address)
    if fields.is_name(address) and not isinstance(value, str):
        return draft.set(address, value)
    return fields.write(draft, address, value)


def _restored_part(draft: Draft, earlier: Draft, address: Address) -> Draft:
    """Puts a whole item or input back in its old place, with what belongs to it."""
    if earlier.get(address) is ABSENT:
        return items.remove(draft, address)
    if is_input(address):
        items.require_item(draft, address[:2])
    if draft.get(address) is ABSENT:
        place = earlier.keys(*address[:-1]).index(address[-1])
        draft = items.move_to(draft.set(address, earlier.get(address)), address, place)
    name_field = (*address, "name" if is_input(address) else NAME_KEYS[address[0]])
    if isinstance(name := earlier.get(name_field), str):
        if is_input(address) and _input_names(draft, address[:2]).count(name) > 1:
            raise EditRefused(tr("Another input has taken its name. Rename that one first."))
        if draft.get(name_field) != name:
            draft = fields.write(draft, name_field, name)  # so that the mentions follow
    draft = draft.set(address, earlier.get(address))
    if is_input(address):
        tool, key = address[:2], address[3]
        draft = fields.write(
            draft, (*address, "required"), fields.read(earlier, (*address, "required"))
        )
        draft = draft.set((*tool, "example", key), earlier.get((*tool, "example", key)))
        if feeds := fields.read(earlier, (*address, ANSWERED_BY)):
            draft = fields.write(draft, (*address, ANSWERED_BY), feeds)
    return draft


def _input_names(draft: Draft, tool: Address) -> list[object]:
    return [draft.get((*tool, "inputs", key, "name")) for key in draft.keys(*tool, "inputs")]

"""A model's remarks block nothing, change nothing, and hold only for the text that it read."""

from manifest_server.common.messages import tr
from manifest_studio.design.draft import Draft
from manifest_studio.design.edits import EditRefused, fields
from manifest_studio.design.labels import label
from manifest_studio.workspace.editing import Editing
from manifest_studio.workspace.second_readings import Remark, stored_remarks


def current_remarks(editing: Editing, draft: Draft) -> list[Remark]:
    return [remark for remark in stored_remarks(editing) if remark.holds_for(draft)]


def accept(editing: Editing, remark: Remark) -> None:
    """Applies the suggested wording as this person's edit, which can be undone like any other."""

    def reword(draft: Draft) -> Draft:
        if remark.suggestion is None or not remark.holds_for(draft):
            raise EditRefused(tr("The text has changed since the model read it."))
        return fields.write(draft, remark.address, remark.suggestion)

    history_entry = tr(
        "Accepted the wording of {model} (a model) for {field}",
        model=remark.model,
        field=label(remark.address, editing.draft()),
    )
    editing.apply(history_entry, reword)

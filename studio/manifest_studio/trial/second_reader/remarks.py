"""A model's remarks. They block nothing, change nothing, and hold only for the text it read."""

from manifest_studio.design.draft import Draft
from manifest_studio.design.edits import EditRefused, fields
from manifest_studio.design.labels import label
from manifest_studio.workspace.editing import Editing
from manifest_studio.workspace.second_readings import Remark, stored_remarks


def current_remarks(editing: Editing, draft: Draft) -> list[Remark]:
    return [remark for remark in stored_remarks(editing) if remark.holds_for(draft)]


def accept(editing: Editing, remark: Remark) -> None:
    """The edit is that of the person who accepts it, and can be undone like any other."""

    def reworded(draft: Draft) -> Draft:
        if remark.suggestion is None or not remark.holds_for(draft):
            raise EditRefused("The text has changed since the model read it.")
        return fields.write(draft, remark.address, remark.suggestion)

    where = label(remark.address, editing.draft())
    editing.apply(f"Accepted the wording of {remark.model} (a model) for {where}", reworded)

"""A project's tidy tables: what they hold, and putting others in their place."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import BinaryIO

from manifest_server.errors import InputError
from manifest_server.sources.tables.files import LAYOUTS, layout_of
from manifest_server.sources.tables.index import Index
from manifest_server.sources.tables.source import TableSource
from manifest_server.words import listed, quoted
from manifest_studio.draft import Draft
from manifest_studio.people import Role
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing


@contextmanager
def index_of(workspace: Workspace, draft: Draft) -> Iterator[Index]:
    with closing(TableSource(workspace.files.folder(draft.files) / "data", {})) as source:
        yield source.index


def replace_tables(editing: Editing, uploads: Mapping[str, BinaryIO]) -> None:
    """Each replaces the table of its name. Unless all can then be served, nothing changes."""
    editing.person.require(Role.EDITOR)
    for name in uploads:
        if layout_of(name) is None or not name.replace("-", "").replace(".", "", 1).isalnum():
            names = listed((f"{layout.stem}.csv" for layout in LAYOUTS), "or")
            raise InputError(f"{quoted(name)} is not one of the tables. Name it {names}.")
    added = {
        f"data/{name.lower()}": editing.workspace.files.add(one) for name, one in uploads.items()
    }

    def with_tables(draft: Draft) -> Draft:
        return draft.set(("files",), draft.files | added)

    with index_of(editing.workspace, with_tables(editing.draft())):
        editing.apply(f"Replaced {listed(uploads)}", with_tables)

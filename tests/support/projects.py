"""Gives a test's project the tidy tables that the test writes out."""

import io


def put_data(editing, **tables):
    """Replaces all of a draft's data. Each keyword is a file's name without .csv."""
    files = {
        f"data/{name}.csv": editing.workspace.files.add(io.BytesIO(text.encode()))
        for name, text in tables.items()
    }
    editing.apply("Replaced the data", lambda draft: draft.set(("files",), files))

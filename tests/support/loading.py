"""Loading a table into a draft, without a browser."""

from pathlib import Path
from tempfile import TemporaryDirectory

from manifest_studio.catalog.edits import tables
from manifest_studio.ingest.choices import LoadRequest, TableChoices
from manifest_studio.ingest.pipeline.file_batch import open_batch


def load_text(editing, text, name="table.csv", **choices):
    with TemporaryDirectory() as scratch:
        file = Path(scratch, name)
        file.write_text(text, encoding="utf-8")
        batch = open_batch({name: file}, Path(scratch))
        return tables.load_into_draft(
            editing, batch, LoadRequest(common=TableChoices(**choices)), Path(scratch)
        )

"""Mends the search of series, with keywords, headline marks and the office's own words."""

import io
import re
from collections.abc import Callable

from manifest_server.common.messages import tr
from manifest_server.common.values import ABSENT
from manifest_server.common.words import fold, quoted
from manifest_server.sources.tables import files
from manifest_server.sources.tables.search import keywords_in
from manifest_studio.catalog.contents import contents_of
from manifest_studio.catalog.edits import tables
from manifest_studio.catalog.series_search import thesaurus_of
from manifest_studio.design.draft import Draft
from manifest_studio.design.edits import EditRefused
from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.ingest.store.catalog import as_csv
from manifest_studio.workspace.editing import Editing

_LONGEST_LINE = 200
_THESAURUS_FILE = f"data/{files.THESAURUS.stem}.csv"
_SPREADSHEET_FORMULA = re.compile(r"^[=+\-@\s]+")


def as_plain_line(text: str) -> str:
    """Makes a stranger's text one short line that hides nothing and that Excel would not run."""
    visible = "".join(
        character if character.isprintable() or character in "\u200c\u200d" else " "
        for character in text
    )
    return _SPREADSHEET_FORMULA.sub("", " ".join(visible.split()))[:_LONGEST_LINE].strip()


def as_keyword(text: str) -> str:
    return as_plain_line(" ".join(keywords_in(text)))


def has_keyword(record: SeriesRecord, text: str) -> bool:
    return fold(as_keyword(text)) in map(fold, keywords_in(record.get("keywords", "")))


def add_keyword(editing: Editing, idno: str, text: str) -> None:
    if not (keyword := as_keyword(text)):
        raise EditRefused(tr("There is no word to add."))
    with editing.workspace.transaction():  # so that a colleague's keyword is not lost
        record = contents_of(editing.workspace, editing.draft()).series.get(idno, {})
        if not has_keyword(record, keyword):
            keywords = "; ".join(filter(None, [record.get("keywords", "").rstrip("; "), keyword]))
            summary = tr("Added the word {word} to {series}", word=quoted(keyword), series=idno)
            tables.edit_series(editing, summary, {idno: {"keywords": keywords}})


def set_headline(editing: Editing, idno: str, is_headline: bool) -> None:
    summary = (
        tr("Marked {series} as a headline series", series=idno)
        if is_headline
        else tr("Unmarked {series} as a headline", series=idno)
    )
    tables.edit_series(editing, summary, {idno: {"headline": "yes" if is_headline else ""}})


def edit_thesaurus(
    editing: Editing, edit: Callable[[list[SeriesRecord]], list[SeriesRecord]]
) -> None:
    workspace = editing.workspace

    def edited(draft: Draft) -> Draft:
        rows = edit(thesaurus_of(workspace, draft))
        for file in contents_of(workspace, draft).data.of(files.THESAURUS):
            draft = draft.set(("files", f"data/{file.name}"), ABSENT)
        if not rows:
            return draft
        content = io.BytesIO(as_csv(files.THESAURUS, rows))
        return draft.set(("files", _THESAURUS_FILE), workspace.files.add(content))

    editing.apply(tr("Changed the office's words for search"), edited)

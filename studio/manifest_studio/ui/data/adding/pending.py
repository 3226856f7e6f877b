"""Keeps the files that an officer has not yet loaded, and what was decided about them."""

import tempfile
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from manifest_studio.catalog.contents import data_folder
from manifest_studio.catalog.edits import tables
from manifest_studio.design.draft import digest_of
from manifest_studio.i18n import tr
from manifest_studio.ingest.choices import LoadRequest, TableQuestion
from manifest_studio.ingest.containers.sheet import Sheet
from manifest_studio.ingest.downloads import DownloadedFile
from manifest_studio.ingest.pipeline.file_batch import Encodings, FileBatch, open_batch
from manifest_studio.ingest.pipeline.next_release import request_to_continue
from manifest_studio.ingest.pipeline.report import LoadReport
from manifest_studio.ingest.sheet_view.answers import (
    LoadDecisions,
    QuestionGroup,
    QuestionKey,
    group_questions,
    key_of,
)
from manifest_studio.ingest.sheet_view.rows import CellRange, SheetRows
from manifest_studio.ingest.store.stored_plans import StoredPlans
from manifest_studio.ui.data.adding.proposal import Proposal
from manifest_studio.ui.session.state import replace_state, state_of
from manifest_studio.ui.session.view import View


class Step(NamedTuple):
    """Records one decision with the decisions before it, so that it can be undone."""

    what: str
    before: LoadDecisions


class Loaded(NamedTuple):
    """Holds a finished load's report, and the revision of the draft that it made."""

    revision: int
    report: LoadReport


class AwaitedRelease(NamedTuple):
    """Names the table whose next release the officer has come to load."""

    table: str
    title: str
    misfit: str = ""
    """Why its fetched file was not loaded."""


@dataclass(frozen=True)
class Position:
    """Says where the officer is on a sheet, as the browser reports it."""

    top: int
    left: int
    selection: CellRange
    level: str = ""
    """The key of a level that was picked in the legend, which then stands for the selection."""


@dataclass
class OpenCard:
    """Says which table and sheet are open. Empty names stand for the first of each."""

    table: str = ""
    sheet: str = ""
    visit: int = 0
    """Grows when a card is opened, so that its sheet starts at the table's first figure."""
    positions: dict[str, Position] = field(default_factory=dict)
    """By the sheet's name."""


@dataclass
class PendingLoad:
    """Holds the files that a session is about to load into one project.

    It outlasts a visit to another page. Its temporary folder is deleted with it.
    """

    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    files: dict[str, Path] = field(default_factory=dict)
    decisions: LoadDecisions = field(default_factory=LoadDecisions)
    history: list[Step] = field(default_factory=list)
    late_questions: list[TableQuestion] = field(default_factory=list)
    """Those that only reading everything, or comparing it with the project, has found."""
    unitless: set[str] = field(default_factory=set)
    """The tables that were found to have no unit. Their fields stay once a unit is typed."""
    card: OpenCard = field(default_factory=OpenCard)
    refusal: str = ""
    """Why the last correction on the sheet could not be made."""
    loaded: Loaded | None = None
    awaited: AwaitedRelease | None = None
    _asked: dict[QuestionKey, TableQuestion] = field(default_factory=dict)
    _folder: tempfile.TemporaryDirectory[str] | None = None
    _batch: FileBatch | None = None
    _rows: dict[Sheet, SheetRows] = field(default_factory=dict)
    _proposal: Proposal | None = None

    @staticmethod
    def of(view: View) -> "PendingLoad":
        return state_of(PendingLoad, view.project.id)

    def start_afresh(self, view: View, loaded: Loaded) -> None:
        replace_state(PendingLoad(loaded=loaded), view.project.id)

    def key(self, *identity: object) -> str:
        """Returns the key of a control that belongs to this load and to no other."""
        return f"adding-{digest_of([self.id, *identity])[:16]}"

    def add_files(self, files: Mapping[str, Path]) -> None:
        """Moves the files into this load's own folder."""
        folder = self._new_folder()
        added = {
            name: path.rename(folder / str(number))
            for number, (name, path) in enumerate(files.items())
        }
        for name in added.keys() & self.files.keys():
            self.remove_file(name)
        self.files |= added
        self.late_questions, self.loaded, self._batch = [], None, None

    def add_download(self, file: DownloadedFile, address: str = "") -> None:
        """The tables in the file will keep the `address`, if one is given."""
        self.add_files({file.name: file.path})
        request, encodings = self.decisions.request, self.decisions.encodings
        if address:
            request = replace(request, addresses={**request.addresses, file.name: address})
        self.decisions = LoadDecisions(request, {**encodings, file.name: file.encoding})
        self.history = []  # Undo would take the address away with an earlier decision.

    def await_release(self, awaited: AwaitedRelease | None) -> None:
        self.awaited, self.loaded, self._batch = awaited, None, None

    def remove_file(self, name: str) -> None:
        if self.files.pop(name, None):
            self.decisions = self.decisions.without_file(name)
            self.history, self.late_questions, self._batch = [], [], None
            self.awaited = self.awaited and self.awaited._replace(misfit="")

    def _new_folder(self) -> Path:
        self._folder = self._folder or tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        return Path(tempfile.mkdtemp(dir=self._folder.name))

    def decide(self, what: str, decisions: LoadDecisions) -> None:
        """Takes one step that `undo` can take back."""
        if decisions != self.decisions:
            self.history.append(Step(what, self.decisions))
            self._turn_to(decisions)

    def correct(self, what: str, request: LoadRequest) -> None:
        self.decide(what, replace(self.decisions, request=request))

    def answer(self, what: str, answers: list[tuple[TableQuestion, str]]) -> None:
        decisions, answered = self.decisions, {key_of(question) for question, _ in answers}
        for question, answer in answers:
            decisions = decisions.answering(question, answer)
        others = [late for late in self.late_questions if key_of(late) not in answered]
        self.decide(what, decisions)
        self.late_questions = others

    def undo(self) -> None:
        if self.history:
            self._turn_to(self.history.pop().before)

    def _turn_to(self, decisions: LoadDecisions) -> None:
        if decisions.encodings != self.decisions.encodings:
            self._batch = None
        self.decisions, self.late_questions, self.refusal = decisions, [], ""

    def question_groups(self, still_open: list[TableQuestion]) -> list[QuestionGroup]:
        """Returns the open questions, together with earlier ones that have an answer."""
        self._asked |= {key_of(question): question for question in still_open}
        return group_questions(self._asked.values(), still_open, self.decisions)

    def proposal(self, view: View) -> Proposal:
        """Returns how the files would be read under the present decisions.

        It raises `OpenQuestions` while a file's encoding has to be named.
        """
        is_newly_opened = self._batch is None
        if self._batch is None:
            remembered = StoredPlans.read(data_folder(view.workspace, view.draft)).encoding_of
            encodings = Encodings(self.decisions.encodings, remembered)
            self._batch, self._rows = open_batch(self.files, self._new_folder(), encodings), {}
        batch, request = self._batch, self.decisions.request
        data = data_folder(view.workspace, tables.ready_for_batch(batch, request, view.draft))
        if self._proposal and self._proposal.data != data:
            self.late_questions = []
        if not (self._proposal and self._proposal.is_for(data, batch, request)):
            self._proposal = Proposal(data, batch, request)
        if is_newly_opened and self.awaited:
            self.correct(
                tr("taking it as the next release"),
                request_to_continue(self._proposal.load, self.awaited.table),
            )
            return self.proposal(view)
        return self._proposal

    def rows_of(self, sheet: Sheet) -> SheetRows:
        return self._rows.setdefault(sheet, SheetRows(sheet))

    def open_card(self, table: str, sheet: str = "") -> None:
        self.card, self.refusal = OpenCard(table, sheet, self.card.visit + 1), ""

"""A table's figures, read by its plan, with an account of everything that is no figure."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from manifest_server.sources.figures import is_ordinary, stands_for_nothing
from manifest_server.sources.tables.files import ATTRIBUTE
from manifest_server.words import counted, listed, quoted
from manifest_studio.ingest.choices import LEAVE_OUT, Question
from manifest_studio.ingest.notation.periods import without_dates
from manifest_studio.ingest.notation.titles import squeezed
from manifest_studio.ingest.notation.totals import is_summary
from manifest_studio.ingest.notation.units import NOT_STATED, has_scale
from manifest_studio.ingest.plan import Block, Place, Plan
from manifest_studio.ingest.read import partial_keys
from manifest_studio.ingest.read.account import Account, column_letters
from manifest_studio.ingest.read.batches import Batch, batches_of
from manifest_studio.ingest.read.dating import Dated, periods_of
from manifest_studio.ingest.read.identity import Identifier
from manifest_studio.ingest.read.remarks import RemarkReader, Remarks, confidentiality_of
from manifest_studio.ingest.read.spellings import Spellings
from manifest_studio.ingest.read.units import units_of
from manifest_studio.ingest.read.values import Values, unscaled, values_of
from manifest_studio.ingest.read.vectors import Mask, Vector, replaced
from manifest_studio.ingest.roles import Role
from manifest_studio.ingest.store.chunk import Chunk, Column, Scope

UNIT = f"{ATTRIBUTE}UNIT_MEASURE"

_MASKED = re.compile(r"\[[cx]\]", re.I)
_MOST_UNDATED = 0.25
"""The share of figures that labels such as "Unknown" may leave out without a question."""

Shared = list[tuple[Scope, dict[str, str]]]


class TableReader:
    """Its attributes are complete once `chunks` has run out."""

    def __init__(self, plan: Plan, spellings: Spellings, supplied: Mapping[str, str]) -> None:
        self.plan = plan
        self.account = Account(plan.key)
        self.identifier = Identifier(plan, spellings)
        self.deletions: list[Scope] = []
        self.units: dict[str, dict[str, None]] = defaultdict(dict)
        """Each series' units. They are codes where the table has a column of units."""
        self.periods: set[str] = set()
        self._supplied = supplied
        self._questions: dict[tuple[str, tuple[str, ...]], Question] = {}
        self._remarks = RemarkReader(plan, self.identifier.stated, self._ask)
        self._undated: dict[str, int] = defaultdict(int)

    def chunks(self, progress: Callable[[int], None] = lambda rows: None) -> Iterator[Chunk]:
        for block in self.plan.blocks:
            self._account_for(block)
            shared = self._shared(block)
            empty: list[int] = []
            for batch in batches_of(block, empty=empty):
                rows = len(batch) // len(block.figure_columns)
                self.account.rows += rows
                yield self._read(batch, shared)
                progress(rows)
            self.account.leave_out(block.sheet, empty, "empty")
            self.account.rows += len(empty) + len(block.note_rows) + len(block.heading_rows) + len(block.left_out_rows)

    def figure_at(self, block: Block, row: int, column: int) -> dict[str, str] | None:
        """One figure as its row in the project's table. None if it is left out."""
        for batch in batches_of(block, range(row, row + 1)):
            batch.keep(batch.columns.where(column.__eq__))
            chunk = self._read(batch, self._shared(block))
            if len(chunk.lines):
                return {name: own.texts[own.positions[0]] for name, own in chunk.columns.items()}
        return None

    @property
    def questions(self) -> list[Question]:
        """Those that only reading can find."""
        undated = self._undated if sum(self._undated.values()) > self.account.figures * _MOST_UNDATED else {}
        unexplained = {**undated, **self.account.unexplained}
        leftovers = self.plan.choices.leftovers
        labels = [label for label in unexplained if _subject(label) not in leftovers]
        if not labels:
            return list(self._questions.values())
        count = counted(sum(unexplained[label] for label in labels), "number")
        text = f"There is no place in the table for {count}: {listed(labels, most=4)}."
        subjects = tuple(dict.fromkeys(map(_subject, labels)))
        options = {LEAVE_OUT: "Leave them out"}
        return [*self._questions.values(), Question("leftovers", text, LEAVE_OUT, subjects, options, self.plan.key)]

    def _ask(self, question: Question) -> None:
        self._questions.setdefault((question.setting, question.subjects[:1]), replace(question, table=self.plan.key))

    def _account_for(self, block: Block) -> None:
        account, sheet = self.account, block.sheet
        for row, reason in block.left_out_rows.items():
            account.leave_out(sheet, [row], reason)
        account.leave_out(sheet, block.note_rows, "below the table: a legend, a note or a name")
        by_reason: dict[str, list[str]] = defaultdict(list)
        for column, reason in block.left_out_columns.items():
            is_untitled = block.titles[column].startswith("Column ")
            by_reason[reason].append(column_letters(column) if is_untitled else quoted(block.titles[column]))
        for reason, titles in by_reason.items() if not self.plan.declaration.format else ():
            account.remarks.append(f"Left out the column {listed(titles)} ({reason}).")
        account.unexplained.update(block.strays)

    def _read(self, batch: Batch, shared: Shared) -> Chunk:
        dates = periods_of(self.plan, batch)
        if not (kept := self._figures_in(batch, dates)).all():
            batch.keep(kept)
            dates = dates.take(kept)
        values = values_of(self.plan, batch, self.account, self._ask)
        keys = self._keys(batch, dates, self.plan.choices.area)
        remarks = _with_shared(self._remarks.read(batch, values, dates), shared, keys)
        columns = keys | self._figures(batch, values, remarks, keys)
        self.periods.update(keys["TIME_PERIOD"].used())
        return Chunk({name: Column(list(own.values), own.positions) for name, own in columns.items()}, batch.lines)

    def _keys(self, batch: Batch, dates: Vector[Dated], area: str) -> dict[str, Vector[str]]:
        return {
            "SERIES": self.identifier.series(batch),
            "REF_AREA": self.identifier.area(batch, area),
            **self.identifier.breakdowns(batch),
            "TIME_PERIOD": batch.combine(lambda dated: dated.period, dates),
        }

    def _figures(
        self, batch: Batch, values: Values, remarks: Remarks, keys: dict[str, Vector[str]]
    ) -> dict[str, Vector[str]]:
        texts, attributes = values.texts, dict(remarks.attributes)
        if (units := keys.get("UNIT_MEASURE")) is None:
            units = units_of(self.plan, batch, values.extras, self._supplied)
            units = attributes[UNIT] = units.map(lambda unit: unit or NOT_STATED)
        if any(extras.power for extras in values.extras.values):
            # A format may show thousands. Unless the unit says so too, the figure is the whole number.
            powers = batch.combine(lambda extras, unit: extras.power * (not has_scale(unit)), values.extras, units)
            texts = batch.combine(unscaled, texts, powers)
        if (is_marked := remarks.status.where(lambda status: not is_ordinary(status))).any():
            is_nothing = batch.combine(stands_for_nothing, replaced(texts, ~is_marked, ""), remarks.status)
            texts = replaced(texts, is_nothing.where(bool), "")
        is_withheld, has_value = remarks.withholding.where(bool), texts.where(bool)
        self.account.withheld += int((is_withheld & has_value).sum())
        self.account.figures += int((has_value & ~is_withheld).sum())
        batch.combine(self._note_unit, keys["SERIES"], replaced(units, ~has_value, ""))
        confidentiality = batch.combine(confidentiality_of, remarks.withholding, replaced(remarks.status, ~has_value & ~is_withheld, ""))
        # Bounds and other notes could give a confidential figure away.
        attributes = {name: replaced(own, is_withheld, "") if name != UNIT else own for name, own in attributes.items()}
        attributes |= {"CONF_STATUS": confidentiality} if any(confidentiality.values) else {}
        return {"OBS_VALUE": replaced(texts, is_withheld, ""), "OBS_STATUS": remarks.status, **attributes}

    def _note_unit(self, series: str, unit: str) -> None:
        self.units[series].update(dict.fromkeys(filter(None, [unit])))

    def _figures_in(self, batch: Batch, dates: Vector[Dated]) -> Mask:
        """Marks the cells that are figures, and accounts for the others."""
        kept = ~self._deletions_in(batch, dates)
        for level in batch.block.having(Role.AREA, Role.BREAKDOWN):
            if level.place is Place.COLUMN and (masked := batch.texts(level).where(_MASKED.fullmatch)).any():
                self._leave_out(batch, masked, f"its {quoted(level.key)} is masked")
                kept &= ~masked
        lacking = dates.where(lambda dated: not dated.period) & kept
        naming = batch.block.having(Role.SERIES)
        nameless = batch.combine(lambda *texts: not any(texts), *map(batch.texts, naming)).where(bool) & kept & bool(naming)
        if lacking.any() or nameless.any():
            has_number = batch.cells().where(lambda cell: re.search(r"\d", cell if isinstance(cell, str) else cell.text))
            self._account_for_undated(batch, dates, lacking, has_number)
            self._account_for_nameless(batch, nameless & ~lacking, has_number)
        return kept & ~lacking & ~nameless

    def _leave_out(self, batch: Batch, figures: Mask, reason: str) -> None:
        if figures.any():
            self.account.leave_out(batch.block.sheet, batch.lines[figures].tolist(), reason)

    def _account_for_undated(self, batch: Batch, dates: Vector[Dated], lacking: Mask, has_number: Mask) -> None:
        if not any(level.across for level in batch.block.having(Role.PERIOD)):
            rows_with_numbers = np.isin(batch.lines, batch.lines[has_number])
            self._leave_out(batch, lacking & ~rows_with_numbers, "no period and no figure")
        labels = dates.map(lambda dated: dated.label)
        firsts = batch.combine(lambda *texts: next(filter(None, texts), ""), *(batch.texts(n) for n in batch.block.levels if n.column is not None))
        for label in labels.take(lacking & has_number).used()[:1000]:
            figures = lacking & has_number & labels.where(label.__eq__)
            if not label and all(map(is_summary, firsts.take(figures).used())):
                self._leave_out(batch, figures, "a sum of the rows above")
                continue
            self._leave_out(batch, figures, f"{quoted(label)} is not a period" if label else "no period")
            if label and not re.search(r"\d", label) and not is_summary(label):
                self._undated[f"{quoted(label)} is not a period"] += int(figures.sum())
            elif not is_summary(label):
                cause = f"{quoted(label)} cannot be read as a period" if label else "some have no period"
                self.account.unexplained[cause] += int(figures.sum())

    def _account_for_nameless(self, batch: Batch, nameless: Mask, has_number: Mask) -> None:
        self._leave_out(batch, nameless, "no series")
        if (figures := nameless & has_number).any():
            line = batch.block.sheet.place(int(batch.lines[figures][0]))
            self.account.unexplained[f"{line} has a figure and no series"] += int(figures.sum())

    def _partial_keys(self, batch: Batch, dates: Vector[Dated]) -> dict[str, Vector[str]]:
        """Here a blank area stands for every area, and not for the whole country."""
        areas = [self.identifier.code(batch, level, "REF_AREA") for level in batch.block.having(Role.AREA)]
        return self._keys(batch, dates, "") | {"REF_AREA": batch.combine(lambda *codes: next(filter(None, codes), ""), *areas)}

    def _deletions_in(self, batch: Batch, dates: Vector[Dated]) -> Mask:
        deleting = self._is_deleting(batch)
        is_bare = np.zeros(len(batch), np.bool_)
        if self.plan.declaration.has_partial_keys and (is_undated := dates.where(_is_blank)).any():
            is_bare = is_undated & ~batch.cells().where(bool)
            self._leave_out(batch, is_bare & ~deleting, "attributes, which went to their figures")
        if deleting.any():
            values = values_of(self.plan, batch, Account(""), lambda question: None)
            remarks = self._remarks.read(batch, values, dates)
            said = (remarks.status, remarks.withholding, *remarks.attributes.values())
            only_notes = deleting & is_bare & batch.combine(lambda *texts: any(texts), *said).where(bool)
            scopes = partial_keys.scopes_of(self._partial_keys(batch, dates), deleting & ~only_notes, batch.lines)
            self.deletions += [scope for _, scope in scopes]
            self._leave_out(batch, only_notes, "deletes only a note")
            self._leave_out(batch, deleting & ~only_notes, "a deletion, which was applied")
        return deleting | is_bare

    @staticmethod
    def _is_deleting(batch: Batch) -> Mask:
        actions = map(batch.texts, batch.block.having(Role.ACTION))
        return batch.combine(lambda *texts: "".join(texts).upper() in ("D", "DELETE"), *actions).where(bool)

    def _shared(self, block: Block) -> Shared:
        """SDMX-CSV 2 may give a multiplier once, in a row with no period, anywhere in the file."""
        titles = set(map(squeezed, block.titles.values()))
        shared: Shared = []
        is_second_version = self.plan.declaration.has_partial_keys and titles & {"structure", "action"}
        for batch in batches_of(block) if is_second_version else ():
            dates = periods_of(self.plan, batch)
            batch.keep(kept := dates.where(_is_blank) & ~batch.cells().where(bool) & ~self._is_deleting(batch))
            if kept.any():
                dates = dates.take(kept)
                remarks = self._remarks.read(batch, values_of(self.plan, batch, Account(""), self._ask), dates)
                columns = {"OBS_STATUS": remarks.status, "CONF_STATUS": remarks.withholding, **remarks.attributes}
                scopes = partial_keys.scopes_of(self._partial_keys(batch, dates), kept[kept], batch.lines)
                shared += [(scope, partial_keys.row_at(columns, figure)) for figure, scope in scopes]
        return shared


def _is_blank(dated: Dated) -> bool:
    return not dated.period and not dated.label


def _with_shared(remarks: Remarks, shared: Shared, keys: Mapping[str, Vector[str]]) -> Remarks:
    columns = {"OBS_STATUS": remarks.status, "CONF_STATUS": remarks.withholding, **remarks.attributes}
    for scope, texts in shared:
        figures = partial_keys.within(scope, keys)
        for name, text in texts.items():
            if text:
                columns[name] = replaced(columns[name], figures & ~columns[name].where(bool), text)
    return Remarks(columns.pop("OBS_STATUS"), columns.pop("CONF_STATUS"), columns)


def _subject(cause: str) -> str:
    """The same in the next release, whose labels have other dates and whose rows have moved."""
    return re.sub(r"\d+", "", without_dates(cause.rpartition(", ")[2] if " has a figure" in cause else cause))

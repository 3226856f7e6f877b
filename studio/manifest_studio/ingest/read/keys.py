"""Reads which series, area and breakdown codes each figure belongs to."""

from collections import defaultdict
from functools import partial
from itertools import pairwise

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.words import fold, quoted
from manifest_server.statistics import NATIONAL
from manifest_studio.ingest.containers.sheet import Cell
from manifest_studio.ingest.metadata import SeriesMetadata
from manifest_studio.ingest.notation.marks import split_label_marks, without_bullet
from manifest_studio.ingest.notation.titles import role_by_title, title_key
from manifest_studio.ingest.notation.totals import is_total
from manifest_studio.ingest.notation.units import is_unit
from manifest_studio.ingest.plan import Level, LevelPosition, Plan
from manifest_studio.ingest.read.batches import FigureBatch
from manifest_studio.ingest.read.nesting import Nesting
from manifest_studio.ingest.read.periods import FigurePeriod
from manifest_studio.ingest.read.spellings import CodeSpellings
from manifest_studio.ingest.read.vectors import Vector
from manifest_studio.ingest.roles import LevelRole


class KeyReader:
    """Reads figures' keys, and collects the names and labels that it meets on the way."""

    def __init__(self, plan: Plan, spellings: CodeSpellings) -> None:
        self.stated = SeriesMetadata()
        """Holds what the file states outright about its series and codes."""
        self.derived = SeriesMetadata()
        """Holds the names inferred from the title and headings, which give way to any others."""
        self.codes: dict[str, dict[str, str]] = defaultdict(dict)
        """Holds each code's label, by breakdown and code."""
        self.nesting = Nesting(spellings)
        self._plan = plan
        self._spellings = spellings

    def labels(self, batch: FigureBatch, level: Level) -> Vector[str]:
        """Returns each figure's heading in a level, without footnote marks and indenting dots."""
        footnotes = batch.block.caption.footnotes

        def bare(cell: Cell) -> str:
            text = (
                cell.text
                if self._plan.declaration.format
                else without_bullet(split_label_marks(cell.text, footnotes)[0])
            )
            return " ".join(text.split())

        return batch.headings(level).map(bare)

    def _names(self, batch: FigureBatch, level: Level) -> Vector[str]:
        """Returns the text that names each figure's code, if another level does."""
        names = [self.labels(batch, label) for label in batch.block.labels_of(level)]
        return batch.first_text(*names)

    def keys(self, batch: FigureBatch, dates: Vector[FigurePeriod]) -> dict[str, Vector[str]]:
        """Returns the figures' keys, by their columns in the project's table."""
        return {
            "SERIES": self._series_of(batch),
            "REF_AREA": self._areas_of(batch),
            **self._breakdowns_of(batch),
            "TIME_PERIOD": batch.combine(lambda dated: dated.period, dates),
        }

    def _series_of(self, batch: FigureBatch) -> Vector[str]:
        """Returns each figure's series, which is empty where its row leaves the series blank."""
        block = batch.block
        naming, measures = block.having(LevelRole.SERIES), block.having(LevelRole.MEASURE)
        titles = [level for level in block.having(LevelRole.TITLE) if level.samples]
        for level in naming[:1] if len(naming) == 1 else ():
            for text in self.labels(batch, level).used():
                self._spellings.of("SERIES", self._prefixed(text))
        parts = [
            batch.combine(_join_headings, *(self.labels(batch, level) for level in levels))
            for levels in (naming, measures, titles)
        ]
        names = self._names(batch, naming[0]) if naming else batch.combine(str)
        series = batch.combine(partial(self._series, bool(naming)), *parts, names)
        for level in block.having(LevelRole.FIELD):
            batch.combine(partial(self._describe, level.name), series, batch.texts(level))
        return series

    def _series(self, is_named: bool, heading: str, measure: str, title: str, name: str) -> str:
        if is_named and not heading:
            return ""
        written = ".".join(filter(None, (heading or self._plan.series, measure)))
        idno = self._spellings.of("SERIES", self._prefixed(written))
        self.stated.series.setdefault(idno, {})
        self.stated.describe(idno, "name", name)
        if not self._plan.declaration.format:
            self.derived.describe(idno, "name", self._name(idno, title, heading, measure))
        return idno

    def _prefixed(self, idno: str) -> str:
        return f"{self._plan.prefix}.{idno}" if self._plan.prefix and idno else idno

    def _name(self, idno: str, *headings: str) -> str:
        """Returns a series' name, made of the table's title and its headings.

        A heading such as "Female" cannot stand alone, so the table's title comes first.
        """
        name = self._plan.title
        for heading in headings:
            is_idle = role_by_title(heading) is LevelRole.VALUE or is_unit(heading)
            is_told = is_total(heading) or heading.isupper() or fold(heading) in fold(name)
            is_idle = is_idle or (heading == self._plan.series and is_told)
            if heading and not is_idle and fold(heading) != fold(name):
                name = f"{name}, {heading}" if name else heading
        return "" if name == idno else name

    def _describe(self, name: str, idno: str, text: str) -> None:
        if idno:
            self.stated.describe(idno, name, text)

    def _areas_of(self, batch: FigureBatch) -> Vector[str]:
        finest_first = batch.block.having(LevelRole.AREA)
        nowhere = NATIONAL if finest_first else self._plan.choices.area or NATIONAL
        nowhere = self._present("REF_AREA", self._spellings.of("REF_AREA", nowhere))
        codes = [self.code(batch, level, "REF_AREA") for level in finest_first]
        for inner, outer in pairwise(codes):
            batch.combine(partial(self.nesting.note, "REF_AREA"), inner, outer)
        return batch.first_text(*codes).map(lambda code: code or nowhere)

    def _breakdowns_of(self, batch: FigureBatch) -> dict[str, Vector[str]]:
        levels = batch.block.having(LevelRole.BREAKDOWN, LevelRole.UNIT)
        coded = [
            level
            for level in levels
            if level.role is LevelRole.BREAKDOWN or level.place is LevelPosition.COLUMN
        ]
        return {level.name: self.code(batch, level, level.name) for level in coded}

    def code(self, batch: FigureBatch, level: Level, codelist: str) -> Vector[str]:
        """Returns each figure's code in a level, and records the codes' labels and parents."""
        texts = self.labels(batch, level)
        for text in texts.used():
            self._spellings.of(codelist, text)  # so that the commonest spelling is the one used
        is_national = self._plan.declaration.has_map_codes and level.role is LevelRole.AREA
        needs_a_name = is_national and bool(batch.block.labels_of(level))
        coding = partial(self._code, level.key, codelist, needs_a_name)
        codes = batch.combine(coding, texts, self._names(batch, level))
        self._note_nesting(batch, level, codelist, codes)
        return codes

    def _note_nesting(
        self, batch: FigureBatch, level: Level, codelist: str, codes: Vector[str]
    ) -> None:
        """Records the heading that each code stands under.

        An indent says more than a section, which only places can lie in.
        """
        notes = batch.block.having(LevelRole.NOTE)
        indents = [
            self.labels(batch, outer) for outer in notes if outer.place is LevelPosition.INDENT
        ]
        sections = [
            outer
            for outer in notes
            if outer.place is LevelPosition.SECTION and level.role is LevelRole.AREA
        ]
        if level.column is None or not (indents or sections):
            return
        cells = (batch.headings(source) for source in (level, *batch.block.labels_of(level)))
        is_indented = batch.combine(_is_any_indented, *cells)
        path = batch.first_text(*indents)
        section = batch.first_text(*(self.labels(batch, outer) for outer in reversed(sections)))

        def note(code: str, is_indented: bool, path: str, section: str) -> None:
            above = path.rpartition(" > ")[2] if is_indented else ""
            self.nesting.note(codelist, code, above or section)

        batch.combine(note, codes, is_indented, path, section)

    def _present(self, codelist: str, spelling: str) -> str:
        """Returns the code that a spelling now stands for, and records it if that is an alias."""
        code = self._spellings.present(codelist, spelling)
        if code != spelling and spelling != NATIONAL:
            self.stated.codes_by_alias[codelist, spelling] = code
        return code

    def _code(self, key: str, codelist: str, needs_a_name: bool, text: str, label: str) -> str:
        code = "" if needs_a_name and not label else self._spellings.of(codelist, text or label)
        if declared := self._plan.declaration.metadata.labels.get((key, text)):
            self.stated.labels[codelist, code] = dict(declared)
        elif code and label and label != code:
            known = self.stated.labels[codelist, code].setdefault("label", label)
            if known != label and title_key(known) != title_key(label):
                raise InputError(
                    tr(
                        "the code {code} is called {label} here and {known} earlier. If they are "
                        "different things, make the column of names a breakdown",
                        code=quoted(code),
                        label=quoted(label),
                        known=quoted(known),
                    )
                )
        present = self._present(codelist, code)
        self.codes[codelist][present] = label or code
        return present


def _is_any_indented(*cells: Cell) -> bool:
    return any(cell.indent or without_bullet(cell.text) != cell.text for cell in cells)


def _join_headings(*texts: str) -> str:
    return " ".join(dict.fromkeys(filter(None, texts)))

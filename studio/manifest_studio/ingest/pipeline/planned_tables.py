"""Gives each table of a load its plan and its identity in the project."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from manifest_server.common.errors import InputError
from manifest_studio.ingest.choices import (
    LEAVE_OUT,
    NEW_TABLE,
    LoadRequest,
    SheetChoices,
    TableChoices,
)
from manifest_studio.ingest.containers.sheet import Sheet
from manifest_studio.ingest.detect.cells import texts_in
from manifest_studio.ingest.detect.identifiers import identifier_for
from manifest_studio.ingest.detect.plans import propose_plan
from manifest_studio.ingest.detect.tables import FoundTable, find_tables, is_a_name
from manifest_studio.ingest.notation.periods import frequency_of, split_period, without_dates
from manifest_studio.ingest.notation.titles import role_by_title
from manifest_studio.ingest.pipeline.file_batch import FileBatch
from manifest_studio.ingest.plan import LevelPosition, Plan
from manifest_studio.ingest.read.spellings import CodeSpellings
from manifest_studio.ingest.read.table_reader import TableReader
from manifest_studio.ingest.roles import LevelRole
from manifest_studio.ingest.store.catalog import Catalog
from manifest_studio.ingest.store.code_rows import successors_in
from manifest_studio.ingest.store.stored_plans import (
    RecalledPlan,
    StoredPlan,
    StoredPlans,
    name_signature,
)

_BATCHES_SURVEYED = 2


@dataclass(frozen=True)
class TrialReading:
    """Holds what reading a table, or the start of a long one, shows before it is loaded."""

    reader: TableReader
    problem: str
    is_whole: bool


@dataclass(frozen=True, eq=False)
class PlannedTable:
    """Holds one table of a load, with the choices that apply to it and the plan that follows."""

    found: FoundTable
    id: str
    requested: TableChoices
    """Holds the choices that were made in this load."""
    choices: TableChoices
    """Holds the requested choices, with the remembered ones where those are empty."""
    recalled: RecalledPlan | None
    plan: Plan | None
    problem: str
    """Says why the table has no plan, if it has none."""
    catalog: Catalog
    supplied: Mapping[str, str]

    @property
    def key(self) -> str:
        return self.found.key

    @property
    def is_left_out(self) -> bool:
        return self.choices.use == LEAVE_OUT

    @property
    def is_known(self) -> bool:
        """Tells whether it is the next release of one of the project's tables."""
        return bool(self.recalled and self.recalled.is_same)

    @property
    def is_named_by_headings(self) -> bool:
        """Tells whether its series' identifiers are mere headings, which another table may have
        too."""
        if self.plan is None or self.plan.declaration.format:
            return False
        levels = self.plan.having(LevelRole.SERIES)
        has_identifiers = any(row.holds_identifiers for row in self.found.layouts[0].header.rows)
        is_chosen = not levels and bool(self.choices.series)
        return not (
            is_chosen
            or has_identifiers
            or any(level.place is LevelPosition.COLUMN for level in levels)
        )

    @cached_property
    def signature(self) -> StoredPlan:
        return signature_of(self.found)

    @cached_property
    def survey(self) -> TrialReading | None:
        if self.plan is None:
            return None
        reader = TableReader(self.plan, spellings_in(self.catalog), self.supplied)
        most = _BATCHES_SURVEYED * len(self.plan.blocks)
        try:
            count = sum(1 for _ in islice(reader.chunks(), most + 1))
        except InputError as error:
            return TrialReading(reader, str(error), False)
        return TrialReading(reader, "", count <= most)

    def to_stored_plan(self) -> StoredPlan:
        """Returns what the project keeps of it. The plan's roles are kept whether proposed or
        chosen."""
        choices = replace(self.choices, period="", earlier="", release_of="")
        if self.plan is None:
            return replace(self.signature, id=self.id, choices=choices)
        block = self.plan.blocks[0]
        roles = {
            level.key: level.written_role
            for level in self.plan.levels
            if level.place is LevelPosition.COLUMN and not level.is_derived
        }
        roles |= {
            title: LevelRole.VALUE
            for column in block.figure_columns
            if role_by_title(title := block.titles[column]) or not split_period(title)
        }
        choices = replace(
            choices,
            roles={**roles, **choices.roles} if not self.plan.declaration.format else choices.roles,
        )
        if choices.series and self.plan.series:
            choices = replace(choices, series=self.plan.series)
        return replace(
            self.signature,
            id=self.id,
            title=self.plan.title,
            choices=choices,
            prefix=self.plan.prefix,
        )


def signature_of(found: FoundTable) -> StoredPlan:
    """Returns a stored plan that holds only the words by which the table is recognised again."""
    sheet = found.sheets[0]
    file = name_signature(f"{sheet.stem} {sheet.tab} {found.opening}")
    # The second table of a sheet is known by its place, where it has no title of its own.
    place = found.key.removeprefix(sheet.name)
    title, tab = without_dates(found.title), without_dates(found.tab)
    return StoredPlan(
        file + place,
        found.columns,
        TableChoices(),
        title_signature=title,
        tab_signature=tab + place,
    )


def sheet_signature(sheet: Sheet) -> str:
    first = next((texts_in(row) for _, row in sheet.lines() if any(row)), [])
    return without_dates(" ".join([sheet.tab, *first[:2]]))


def spellings_in(catalog: Catalog) -> CodeSpellings:
    spellings = CodeSpellings()
    for codelist, code in (*catalog.labels, *(("SERIES", idno) for idno in catalog.series)):
        spellings.know(codelist, code)
    for (codelist, alias), code in successors_in(catalog).items():
        spellings.know_alias(codelist, alias, code)
    return spellings


class Planner:
    """Plans the tables of one load, by its request and by what the project remembers."""

    def __init__(
        self, batch: FileBatch, request: LoadRequest, catalog: Catalog, stored: StoredPlans
    ) -> None:
        self._batch = batch
        self._request = request
        self._catalog = catalog
        self._stored = stored
        self._taken = {stored_plan.id for stored_plan in stored.readings} | catalog.series.keys()

    def sheet_choices(self, sheet: Sheet) -> SheetChoices:
        if (requested := self._request.sheets.get(sheet.name)) is not None:
            return requested
        known = self._stored.sheets
        return known.get(sheet_signature(sheet), SheetChoices()) if known else SheetChoices()

    def tables(self) -> list[PlannedTable]:
        tables: list[PlannedTable] = []
        for found in self._found():
            table = self._planned(found)
            rivals = (other for other in tables if not other.is_left_out and _collide(other, table))
            if table.plan and not table.is_left_out and any(rivals):
                table = replace(table, plan=_set_apart(table.plan, table.id))
            tables.append(table)
        return tables

    def _found(self) -> Iterator[FoundTable]:
        for sheets in self._batch.files:
            for table in find_tables(
                sheets, lambda sheet: self._batch.layouts(sheet, self.sheet_choices(sheet))
            ):
                wanted = tuple(n for n in table.layouts if self._batch.is_wanted(n.sheet))
                if wanted:
                    yield replace(table, layouts=wanted, sheet_count=len(table.sheets))

    def _planned(self, found: FoundTable) -> PlannedTable:
        requested = self._request.choices_for(found.key)
        recalled = self._stored.recall(signature_of(found))
        if continued := self._stored.with_id(requested.release_of):
            recalled = RecalledPlan(continued, True)
        elif recalled and requested.release_of == NEW_TABLE:
            earlier = replace(recalled.plan, choices=replace(recalled.plan.choices, series=""))
            recalled = RecalledPlan(earlier, False)
        choices = requested.over(recalled.plan.choices) if recalled else requested
        known = recalled.plan if recalled and recalled.is_same else None
        table_id = (known and known.id) or self._free_id(found)
        plan, problem = None, ""
        try:
            plan = propose_plan(found, choices, table_id)
            is_apart = requested.release_of == NEW_TABLE and plan.series != table_id
            plan = replace(plan, prefix=table_id if is_apart else known.prefix if known else "")
        except InputError as error:
            problem = str(error)
        return PlannedTable(
            found,
            table_id,
            requested,
            choices,
            recalled,
            plan,
            problem,
            self._catalog,
            self._request.supplied,
        )

    def _free_id(self, found: FoundTable) -> str:
        stem = identifier_for(found)
        names = (stem if n == 1 else f"{stem}_{n}" for n in range(1, len(self._taken) + 2))
        self._taken.add(name := next(name for name in names if name not in self._taken))
        return name


def _set_apart(plan: Plan, table_id: str) -> Plan:
    if plan.series and plan.choices.series:
        return replace(plan, series=f"{plan.series}.{table_id}")
    return replace(plan, prefix=table_id)


def _collide(first: PlannedTable, second: PlannedTable) -> bool:
    """Tells whether two tables of one load would put different things under one identifier."""
    if (
        first.found.declaration.format
        or second.found.declaration.format
        or _subject(first) == _subject(second)
    ):
        return False
    is_one_file = first.found.sheets[0].stem == second.found.sheets[0].stem
    if not is_one_file and not (
        second.is_named_by_headings and _subject(first) and _subject(second)
    ):
        return False
    if not (first.survey and second.survey):
        return False
    reader, rival = first.survey.reader, second.survey.reader
    if not reader.key_reader.stated.series.keys() & rival.key_reader.stated.series.keys():
        return False
    if second.is_named_by_headings:
        return bool(set(map(frequency_of, reader.periods)) & set(map(frequency_of, rival.periods)))
    return (
        bool(reader.periods & rival.periods)
        or reader.key_reader.codes.keys() != rival.key_reader.codes.keys()
    )


def _subject(table: PlannedTable) -> str:
    found = table.found
    name = without_dates(found.tab) if is_a_name(found.tab) else ""
    place = found.key.removeprefix(found.sheets[0].name)
    return " ".join(filter(None, [table.signature.title_signature, name, place]))

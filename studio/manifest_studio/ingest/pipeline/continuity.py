"""Judges whether new figures continue the earlier ones that have the same series identifiers."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from manifest_server.common.messages import tr
from manifest_server.common.words import listed, quoted
from manifest_studio.ingest.choices import NEW_TABLE, TableQuestion
from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.ingest.notation.units import NOT_STATED
from manifest_studio.ingest.pipeline.planned_tables import PlannedTable
from manifest_studio.ingest.store.arrow_table import UNIT
from manifest_studio.ingest.store.change_counts import ChangeCounts, MergeOutcome
from manifest_studio.ingest.store.staging import BreakdownUse
from manifest_studio.ingest.store.stored_plans import StoredPlan

_OF_THE_SCALE = ("measurement_unit", "UNIT_MULT", "base_period")


@dataclass(frozen=True)
class Overlap:
    """Counts the figures that both releases have, by whether they were revised."""

    unchanged: int
    revised: int

    @classmethod
    def of(cls, tally: ChangeCounts, idnos: Iterable[str]) -> "Overlap":
        counts = sum(
            (tally.counts[idno] for idno in idnos if idno in tally.counts), Counter[MergeOutcome]()
        )
        return cls(counts[MergeOutcome.UNCHANGED], counts[MergeOutcome.REVISED])

    @property
    def agrees(self) -> bool:
        return self.unchanged > 0 and self.unchanged >= self.revised

    @property
    def disagrees(self) -> bool:
        return self.revised > self.unchanged


def question_of_identity(
    table: PlannedTable, shared: list[str], owner: StoredPlan | None, overlap: Overlap
) -> TableQuestion | None:
    """Asks whether a table is the next release of one in the project, where that is in doubt.

    `shared` holds its series that the project has already, and `owner` is their table.
    """
    if (
        table.is_known
        or table.requested.release_of
        or table.found.declaration.format
        or overlap.agrees
    ):
        return None
    if table.plan and table.plan.series and table.choices.series and not table.requested.series:
        text = tr(
            "It has the columns of {series}, but another name or title, and other figures. Say "
            "which series it holds.",
            series=table.choices.series,
        )
        return TableQuestion("series", text, table.id, table=table.key)
    if not overlap.disagrees or not (is_retitled(table, owner) or table.is_named_by_headings):
        return None
    series = listed(shared, most=3)
    if owner and owner.title:
        text = tr(
            "The project has {series} from {title}, with mostly other figures for the same "
            "periods.",
            series=series,
            title=quoted(owner.title),
        )
    else:
        text = tr(
            "The project has {series} from another file, with mostly other figures for the same "
            "periods.",
            series=series,
        )
    options = {
        NEW_TABLE: tr("This is another table: keep both"),
        (owner and owner.id) or shared[0]: tr("This is its next release: revise the figures"),
    }
    return TableQuestion("release_of", text, NEW_TABLE, own_options=options, table=table.key)


def is_retitled(table: PlannedTable, owner: StoredPlan | None) -> bool:
    titles = {table.signature.title_signature, owner.title_signature if owner else ""}
    return len(titles - {""}) == 2


def is_plainly_another(table: PlannedTable, owner: StoredPlan | None, overlap: Overlap) -> bool:
    """Tells whether a table clearly does not continue the one whose headings it shares.

    A heading such as "Total" under another title, and over other figures, is another thing.
    """
    is_open = not (table.is_known or table.requested.release_of or overlap.agrees)
    return is_open and table.is_named_by_headings and is_retitled(table, owner)


def describe_breakdown_change(idno: str, new: BreakdownUse, earlier: BreakdownUse) -> str:
    """Says how a series' breakdowns have changed, or returns "" if they have not."""
    if not (differing := (new.always - earlier.named) | (earlier.always - new.named)):
        return ""
    return tr(
        "The earlier figures of {series} have other breakdowns (see {breakdowns}).",
        series=idno,
        breakdowns=listed(sorted(differing)),
    )


def describe_unit_change(
    idno: str, was: SeriesRecord, now: SeriesRecord, units: list[str], overlap: Overlap
) -> str:
    """Says how a series' unit or multiplier has changed, or returns "" if it has not.

    Figures that have stayed the same show that only the wording has changed.
    """
    if overlap.agrees:
        return ""
    before = was.get("measurement_unit", "")
    # Where the units differ by figure, each figure carries its own.
    is_by_figure = " or " in before or (len(units) > 1 and before in units)
    compared = _OF_THE_SCALE[1:] if is_by_figure else _OF_THE_SCALE
    changed = [name for name in compared if was.get(name, "") != now.get(name, "")]
    if not changed or (
        changed == ["UNIT_MULT"] and {was.get("UNIT_MULT", "0"), now["UNIT_MULT"]} == {"0"}
    ):
        return ""
    old, new = (quoted(record.get(changed[0], tr("not stated"))) for record in (was, now))
    return tr(
        "The earlier figures of {series} have another unit or multiplier ({old}, where the new "
        "ones have {new}).",
        series=idno,
        old=old,
        new=new,
    )


def scale_attributes(was: SeriesRecord, now: SeriesRecord) -> Mapping[str, str]:
    """Returns what earlier figures must carry themselves once their series says something else."""
    unit = " ".join(filter(None, (was.get("measurement_unit", NOT_STATED), was.get("base_period"))))
    has_multiplier = "UNIT_MULT" in was or "UNIT_MULT" in now
    return {UNIT: unit} | ({"UNIT_MULT": was.get("UNIT_MULT", "0")} if has_multiplier else {})

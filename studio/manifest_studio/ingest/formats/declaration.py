"""Holds what a self-describing file declares about itself, so that less has to be guessed."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from manifest_studio.ingest.containers.sheet import Sheet
from manifest_studio.ingest.metadata import SeriesMetadata
from manifest_studio.ingest.roles import AssignedRole


def _no_attribute_lines() -> Collection[int]:
    return ()


@dataclass(frozen=True)
class Declaration:
    """Holds what a format says about one sheet. An ordinary sheet has an empty declaration."""

    format: str = ""
    """Names the format for people, as in "PC-Axis". It is empty for an ordinary sheet."""
    roles: Mapping[str, AssignedRole] = field(default_factory=dict)
    """Holds the role of each declared column, by its title. The others' roles are guessed."""
    series: str = ""
    """Identifies the one series of a sheet that has no series column."""
    title: str = ""
    metadata: SeriesMetadata = field(default_factory=SeriesMetadata)
    """A series' total in a breakdown is its field "total:NAME", and its notes are "footnotes"."""
    has_eurostat_flags: bool = False
    """Tells whether lower-case letters after a figure are always flags, and never a unit."""
    has_partial_keys: bool = False
    """Tells whether a row may give only part of a key and no figure, as in SDMX-CSV.

    Such a row holds attributes, such as a multiplier or a note. They apply to every figure that has
    the codes which the row does give.
    """
    find_attribute_lines: Callable[[], Collection[int] | None] = field(
        default=_no_attribute_lines, compare=False
    )
    """Returns the numbers of the rows with a partial key, or None if it takes the plan to tell.

    It is a function because it may have to read the whole sheet.
    """
    has_quality_grades: bool = False
    """Tells whether a status from A to F grades quality, so that C does not mean confidential."""
    has_map_codes: bool = False
    """Tells whether the column of area codes is only there to draw maps, like Open SDG's GeoCode.

    The places are then named in other columns. A row that leaves the name blank is the whole
    country's, even if it has a code.
    """
    header_row: int = 0
    """Holds the number of the header's row, below which all rows hold figures. 0 means unknown."""
    series_column: str = ""
    """Holds the title of a column that identifies the series, such as SDMX's DATAFLOW.

    If the sheet has only one series, an identifier that the officer gives takes its place.
    """


DeclaredSheet = tuple[Sheet, Declaration]

"""A self-describing file declares how it is to be read, so that less has to be guessed."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from manifest_studio.ingest.containers.sheet import Sheet
from manifest_studio.ingest.metadata import SeriesMetadata
from manifest_studio.ingest.roles import AssignedRole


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
    attribute_lines: Callable[[], Collection[int] | None] = field(default=tuple, compare=False)
    """Finds the rows that have no figure and only part of a key. It may read the whole sheet,
    and gives None if only the plan can tell them."""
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

"""A self-describing file declares how it is to be read, so that less has to be guessed."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from manifest_studio.ingest.containers.sheet import Sheet
from manifest_studio.ingest.metadata import SeriesMetadata
from manifest_studio.ingest.roles import AssignedRole


@dataclass(frozen=True)
class Declaration:
    """This is what a format says about one sheet. An ordinary sheet has an empty declaration."""

    format: str = ""
    """This is the format's name for people, such as "PC-Axis". It is empty for an ordinary sheet.
    """
    roles: Mapping[str, AssignedRole] = field(default_factory=dict)
    """These are keyed by column title. A column that is not here gets a proposal."""
    series: str = ""
    """This is the identifier of the one series that a sheet without a series column holds."""
    title: str = ""
    metadata: SeriesMetadata = field(default_factory=SeriesMetadata)
    """A series' total in a breakdown is its field "total:NAME", and its notes are "footnotes"."""
    has_eurostat_flags: bool = False
    """This tells whether any lower-case letters after a figure are flags, and never a unit such as
    m."""
    has_partial_keys: bool = False
    """This tells whether a row without a period lends its attributes to the figures that it
    matches."""
    attribute_lines: Callable[[], Collection[int] | None] = field(default=tuple, compare=False)
    """Finds the rows that have no figure and only part of a key. It may read the whole sheet,
    and gives None if only the plan can tell them."""
    has_quality_grades: bool = False
    """This tells whether a status from A to F grades the figure's quality, so that C is not
    confidential."""
    has_map_codes: bool = False
    """This tells whether an area's code only serves a map, so that a row that names no place is
    national."""
    header_row: int = 0
    """This is the row of the one header, below which every row holds figures. 0 leaves it to be
    found."""
    series_column: str = ""
    """This is the column that names the series unless the officer gives one, as a dataflow's does.
    """


DeclaredSheet = tuple[Sheet, Declaration]

"""What a self-describing file says about how it is to be read."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from manifest_studio.ingest.metadata import SeriesMetadata


@dataclass(frozen=True)
class Declaration:
    format: str = ""
    """The format's name for people, such as "PC-Axis". It is empty for an ordinary sheet."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """By column title, spelt as for `--column`. A column that is not here gets a proposal."""
    series: str = ""
    """The identifier of the one series that a sheet without a series column holds."""
    title: str = ""
    metadata: SeriesMetadata = field(default_factory=SeriesMetadata)
    """A series' total in a breakdown is its field "total:NAME", and its notes are "footnotes"."""
    has_eurostat_flags: bool = False
    """Whether any lower-case letters after a figure are flags, and never a unit such as m."""
    has_partial_keys: bool = False
    """Whether a row without a period lends its attributes to the figures that it matches."""
    attribute_lines: Callable[[], Collection[int] | None] = field(default=tuple, compare=False)
    """Finds the rows that have no figure and only part of a key. It may read the whole sheet,
    and gives None if only the plan can tell them."""
    has_quality_grades: bool = False
    """Whether a status from A to F grades the figure's quality, so that C is not confidential."""
    has_map_codes: bool = False
    """Whether an area's code only serves a map, so that a row that names no place is national."""
    header_row: int = 0
    """The row of the one header, below which every row holds figures. 0 leaves it to be found."""
    series_column: str = ""
    """The column that names the series unless the officer gives one, as a dataflow's does."""

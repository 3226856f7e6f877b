"""Finds which columns hold the names for another column's codes."""

import re
from collections.abc import Collection

from manifest_studio.ingest.detect.sample import BlockSample
from manifest_studio.ingest.notation.titles import (
    PROVENANCE_FIELDS,
    field_by_title,
    role_by_title,
    says_code,
    says_label,
    subject_of,
)
from manifest_studio.ingest.roles import LevelRole

_MOST_COLUMNS_PAIRED = 80


class CodeLabelPairs:
    """Pairs columns such as "Country Code" and "Country Name", by their titles and content."""

    def __init__(self, sample: BlockSample, is_sdmx: bool) -> None:
        self._sample = sample
        self._titles = sample.written_titles
        self._is_sdmx = is_sdmx

    def codes_named_by(self, column: int, candidates: Collection[int]) -> int | None:
        """Returns the candidate column whose codes this column labels, if there is one."""
        near = [other for other in candidates if other != column][:_MOST_COLUMNS_PAIRED]
        paired = (other for other in near if self._are_a_pair(other, column))
        if self._titles[column] and (coded := next(paired, None)) is not None:
            return coded
        follows = column - 1 in candidates and (
            self._follows_its_sdmx_codes(column) or self._spells_out_the_column_before(column)
        )
        return column - 1 if follows and self._may_name(column, column - 1) else None

    def _are_a_pair(self, coded: int, named: int) -> bool:
        sample, of_codes, of_names = self._sample, self._titles[coded], self._titles[named]
        role = role_by_title(of_codes)
        if subject_of(of_codes) != subject_of(of_names):
            is_alike = role in (
                LevelRole.STATUS,
                LevelRole.UNIT,
                LevelRole.SERIES,
            ) and role == role_by_title(of_names)
            fits = is_alike and sample.holds_codes(coded) and not sample.holds_codes(named)
            return fits and self._may_name(named, coded) and sample.follows_from(coded, named)
        if of_codes == of_names and sample.holds_figures(named):
            return False
        if says_code(of_codes) and says_label(of_names):
            return True  # a code that has two names is then reported
        is_titled_so = says_code(of_codes) or says_label(of_names)
        if sample.holds_codes(coded) == sample.holds_codes(named):
            is_likely = coded < named  # codes usually stand before their names
        else:
            is_likely = sample.holds_codes(coded)
        return (is_titled_so or is_likely) and self._may_name(named, coded)

    def _follows_its_sdmx_codes(self, column: int) -> bool:
        """Tells whether it labels the SDMX column before it, as "Geographic area" does REF_AREA."""
        if not self._is_sdmx or not self._is_worded_after_an_id(column):
            return False
        role, before = map(role_by_title, (self._titles[column], self._titles[column - 1]))
        if before is LevelRole.VALUE:
            return not self._sample.distinct[column]
        is_usual = self._has_several_pairs() and not self._sample.holds_codes(column)
        is_usual = is_usual and self._titles[column - 1].isupper()
        is_open = role in (None, LevelRole.BREAKDOWN, LevelRole.NOTE)
        return (role is not None and role == before) or (is_usual and is_open)

    def _spells_out_the_column_before(self, column: int) -> bool:
        """Tells whether it labels the column before it, as Gender does SEXISTAT1 in .Stat."""
        sample, before = self._sample, column - 1
        is_long = not self._is_sdmx and LevelRole.VALUE in map(role_by_title, self._titles)
        if not (is_long and self._is_worded_after_an_id(column) and self._has_several_pairs()):
            return False
        is_a_name = not sample.holds_codes(column) and not sample.holds_figures(column)
        is_coded = self._titles[before].isupper() and sample.holds_codes(before)
        is_open = role_by_title(self._titles[before]) is not LevelRole.PERIOD
        return is_a_name and is_coded and is_open and sample.follows_from(before, column)

    def _has_several_pairs(self) -> bool:
        columns = range(1, min(len(self._titles), _MOST_COLUMNS_PAIRED))
        return sum(map(self._is_worded_after_an_id, columns)) > 1

    def _is_worded_after_an_id(self, column: int) -> bool:
        """Tells whether its title is in words, and the title before it is an identifier."""
        title, before = self._titles[column], self._titles[column - 1]
        is_worded = " " in title or (before.isupper() and not title.isupper())
        is_known = field_by_title(title) in PROVENANCE_FIELDS or ":" in title
        return column > 0 and bool(re.fullmatch(r"\w+", before)) and is_worded and not is_known

    def _may_name(self, column: int, coded: int) -> bool:
        of_codes, of_names = self._titles[coded], self._titles[column]
        is_reversed = (says_code(of_names) and not says_code(of_codes)) or says_label(of_codes)
        # STRUCTURE does not name STRUCTURE_ID, and UOM is of more use than UOM_ID.
        if role_by_title(of_codes) is LevelRole.IGNORE and not says_label(of_names):
            return False
        return not is_reversed and self._sample.follows_from(column, coded)

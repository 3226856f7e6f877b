"""Proposes a role for each column of a block, from its title and from the first rows."""

import re
from collections.abc import Collection, Mapping

from manifest_server.sources.tables.files import ATTRIBUTE
from manifest_studio.ingest.detect.bare_titles import roles_around
from manifest_studio.ingest.detect.code_label_pairs import CodeLabelPairs
from manifest_studio.ingest.detect.sample import BlockSample
from manifest_studio.ingest.formats.declaration import Declaration
from manifest_studio.ingest.notation import titles as words
from manifest_studio.ingest.notation.numbers import looks_missing
from manifest_studio.ingest.notation.period_parts import counted_by
from manifest_studio.ingest.notation.periods import is_period, parts_in, split_period
from manifest_studio.ingest.roles import IDENTIFYING, AssignedRole, LevelRole

_OF_TIME = re.compile("year|date|period|time|ann[eé]e|año|jahr", re.I)
_OF_ANOTHER_TIME = re.compile("base|publi|releas|updat|vintage|edition|extract", re.I)
_OF_A_CODE = re.compile(
    r"(?i)\b(code|c[oó]d(igo)?|kod|id|n[or°º]|nace|isic|coicop|fips|age|edad)\b"
)
_COUNTERS = ("", "id", "no", "n", "nr", "sn", "slno", "sno", "index", "row")
_LONGEST_FLAG = 4


def proposed_roles(
    sample: BlockSample,
    declaration: Declaration,
    settled: Mapping[int, AssignedRole],
    chosen: Collection[int] = (),
) -> dict[int, AssignedRole]:
    """Returns a role for each column. Those in `settled` keep theirs.

    `chosen` holds the columns whose roles the officer or a stored plan will overrule.
    """
    return _Proposal(sample, declaration, settled, chosen).run()


class _Proposal:
    """Gives roles in steps, the surest first. Most steps look only at undecided columns."""

    def __init__(
        self,
        sample: BlockSample,
        declaration: Declaration,
        settled: Mapping[int, AssignedRole],
        chosen: Collection[int],
    ) -> None:
        self._sample = sample
        self._declaration = declaration
        self._is_sdmx = declaration.has_partial_keys
        self._titles = sample.written_titles
        self._texts = sample.distinct
        self._settled = settled
        self._chosen = chosen
        self._roles = dict(settled)
        self._has_a_value_title = LevelRole.VALUE in map(words.role_by_title, self._titles)

    def run(self) -> dict[int, AssignedRole]:
        for step in (
            self._find_periods_across,
            self._find_bare_codes_and_names,
            self._find_labels,
            self._assign_by_title,
            self._keep_one_of_each,
            self._find_areas,
            self._find_periods,
            self._find_figures,
            self._assign_the_rest,
        ):
            step()
        return dict(sorted((self._roles | dict(self._settled)).items()))

    def _undecided(self) -> list[int]:
        return [column for column in range(len(self._titles)) if column not in self._roles]

    def _having(self, role: LevelRole) -> list[int]:
        return sorted(column for column, meaning in self._roles.items() if meaning.role is role)

    def _role(self, column: int) -> LevelRole | None:
        return self._roles[column].role if column in self._roles else None

    def _give(self, role: LevelRole, *columns: int, name: str = "") -> None:
        self._roles |= dict.fromkeys(columns, AssignedRole(role, name))

    def _find_periods_across(self) -> None:
        sample, titles = self._sample, self._titles
        unknown = (
            column for column in self._undecided() if not words.role_by_title(titles[column])
        )
        splits = {column: split for column in unknown if (split := split_period(titles[column]))}
        across = [n for n, (period, rest) in splits.items() if not rest and is_period(period)]
        if not any(map(sample.holds_periods, self._undecided()[:5])):
            across += [n for n in splits if splits[n][1] and sample.holds_figures(n)]
        parts = [n for n, (period, _) in splits.items() if not is_period(period)]
        across += parts if len(parts) > 1 else []
        self._give(LevelRole.VALUE, *across)
        for column in self._undecided() if across else ():
            title, before = words.title_key(titles[column]), words.title_key(titles[column - 1])
            is_beside = self._role(column - 1) is LevelRole.VALUE and not sample.holds_figures(
                column
            )
            if is_beside and title in ("", "flag", "flags", f"{before}f", f"{before}flag"):
                self._give(LevelRole.FLAGS if self._texts[column] else LevelRole.IGNORE, column)
            elif column > min(across) and not self._texts[column]:
                self._give(LevelRole.IGNORE, column)
            elif sample.holds_figures(column) and not self._is_a_label(column, min(across)):
                self._give(LevelRole.VALUE, column)

    def _is_a_label(self, column: int, first_period: int) -> bool:
        """Tells whether a column of numbers beside the periods holds codes, and not figures."""
        sample, title = self._sample, self._titles[column]
        if words.role_by_title(title) is LevelRole.ESTIMATED_AFTER:
            return True
        if column > first_period:
            return False
        is_named = words.role_by_title(title) or words.says_code(title) or _OF_A_CODE.search(title)
        is_first = not any(self._texts[other] for other in range(column))
        is_padded = any(re.match(r"0\d", text) for text in sample.judged(column))
        is_beside = column == first_period - 1 and bool(title) and not sample.holds_periods(column)
        return bool(is_named or is_first or is_padded or not is_beside)

    def _find_bare_codes_and_names(self) -> None:
        """Leaves alone a column that has been given a role, so that its codes stay the same."""
        for subject in () if self._declaration.format else range(len(self._titles)):
            roles = roles_around(self._sample, subject)
            if not any(
                column in self._chosen or self._roles.get(column, role) != role
                for column, role in roles.items()
            ):
                self._roles |= roles

    def _find_labels(self) -> None:
        pairs = CodeLabelPairs(self._sample, self._is_sdmx)
        is_long = self._has_a_value_title
        candidates = {
            column
            for column in self._undecided()
            if is_long or not self._sample.holds_measures(column)
        }
        for column in sorted(candidates):
            if (coded := pairs.codes_named_by(column, candidates)) is not None:
                self._give(LevelRole.LABEL, column, name=self._sample.titles[coded])
                candidates.discard(column)

    def _assign_by_title(self) -> None:
        statuses = sum(words.role_by_title(title) is LevelRole.STATUS for title in self._titles)
        for column in self._undecided():
            title = self._titles[column]
            role, field = self._role_by_title(column), words.field_by_title(title)
            is_beside_figures = statuses > 1 and not self._has_a_value_title
            if (
                role is LevelRole.STATUS
                and is_beside_figures
                and self._sample.holds_figures(column - 1)
            ):
                self._give(LevelRole.FLAGS, column)
            elif field in words.PROVENANCE_FIELDS:
                self._give(LevelRole.FIELD, column, name=field)
            elif role and not self._is_a_quantity(column, role):
                self._give(role, column)

    def _role_by_title(self, column: int) -> LevelRole | None:
        sample, title = self._sample, self._titles[column]
        role = words.role_by_title(title)
        if title.lower().startswith(ATTRIBUTE):
            return LevelRole.NOTE
        if role is LevelRole.SERIES and column == 0 and sample.holds_periods(column):
            return LevelRole.PERIOD  # the corner of a table whose header is a row of identifiers
        if (
            role is LevelRole.PERIOD
            and self._having(LevelRole.VALUE)
            and not self._may_be_dated(column)
        ):
            return None  # a corner that names the header row, as "Year" above the regions
        if role is LevelRole.STATUS and self._is_needed_in_the_key(column, only_in_words=True):
            return LevelRole.BREAKDOWN  # such as employed and unemployed
        if role is LevelRole.MULTIPLIER and self._holds_factors(column):
            return LevelRole.FACTOR
        is_unused = self._counts_the_rows(column) or not (title or self._texts[column])
        return LevelRole.IGNORE if is_unused else role

    def _may_be_dated(self, column: int) -> bool:
        return any(parts_in(text) or text.isdigit() for text in self._sample.judged(column))

    def _holds_factors(self, column: int) -> bool:
        """Tells whether a 10 in it means times ten, and not SDMX's ten to the tenth."""
        texts = self._texts[column]
        is_a_power = words.title_key(self._titles[column]) in ("unitmult", "powercode", "magnitude")
        are_factors = all(re.fullmatch("10*", re.sub("[ ,]", "", text)) for text in texts)
        return are_factors and (not is_a_power or any(len(text) > 2 for text in texts))

    def _is_a_quantity(self, column: int, role: LevelRole) -> bool:
        """Tells whether a column holds figures, although its title suggests this role.

        Area may be hectares, Units the number sold, and Value one of several measures.
        """
        sample = self._sample
        if role is LevelRole.VALUE:
            return (
                not any(words.role_by_title(title) is LevelRole.PERIOD for title in self._titles)
                and (not self._having(LevelRole.VALUE) and not self._declaration.format)
                and sum(map(sample.holds_measures, self._undecided())) > 1
            )
        if self._having(LevelRole.VALUE) or self._has_a_value_title:
            return False
        is_counted = role is LevelRole.UNIT and len(self._texts[column]) > 1
        is_counted = is_counted and not words.says_code(self._titles[column])
        return (is_counted and sample.holds_figures(column)) or (
            role in (LevelRole.AREA, LevelRole.BREAKDOWN)
            and sample.holds_measures(column)
            and column > 0
        )

    def _counts_the_rows(self, column: int) -> bool:
        texts = self._texts[column]
        is_counting = len(texts) == len(self._sample.lines) and all(map(str.isdigit, texts))
        is_named_so = words.title_key(self._titles[column]) in _COUNTERS
        is_a_label = column + 1 < len(self._titles) and not self._sample.holds_periods(column)
        is_alone = not column and self._role(1) is LevelRole.VALUE
        return is_named_so and is_counting and is_a_label and not is_alone

    def _keep_one_of_each(self) -> None:
        """Leaves the series, unit, value and multiplier each to the best of their columns."""
        for role, instead in (
            (LevelRole.SERIES, LevelRole.BREAKDOWN),
            (LevelRole.UNIT, LevelRole.BREAKDOWN),
            (LevelRole.VALUE, LevelRole.NOTE),
            (LevelRole.MULTIPLIER, LevelRole.NOTE),
        ):
            columns = [
                n for n in self._having(role) if words.role_by_title(self._titles[n]) is role
            ]
            columns.sort(key=lambda n: (n not in self._settled, words.rank_of(self._titles[n])))
            self._give(instead, *columns[1:])

    def _find_areas(self) -> None:
        """Picks the column that is the area, and gives the other columns of places their roles.

        Several columns may name one place: by its code, its name, and the places around it.
        """
        sample, columns = self._sample, self._having(LevelRole.AREA)
        if not columns:
            return
        coded = [n for n in columns if sample.holds_codes(n)]
        coded += [
            column
            for column in self._undecided()
            if words.title_key(self._titles[column]) == "code"
        ]
        coded = [n for n in coded if all(sample.follows_from(other, n) for other in columns)]
        main = max(coded or columns, key=lambda column: (sample.fineness(column), -column))
        self._give(LevelRole.AREA, main)
        for column in set(columns) - {main}:
            if not sample.follows_from(column, main):
                self._give(LevelRole.BREAKDOWN, column)
            elif sample.follows_from(main, column) or self._declaration.has_map_codes:
                if main in coded and column not in coded:
                    self._give(LevelRole.LABEL, column, name=sample.titles[main])
                elif coded or sample.fineness(column) == sample.fineness(main):
                    self._give(LevelRole.NOTE, column)

    def _find_periods(self) -> None:
        sample, titles = self._sample, self._titles
        if not any(map(is_period, (titles[column] for column in self._having(LevelRole.VALUE)))):
            self._find_periods_by_content()
        whole = [
            column for column in self._having(LevelRole.PERIOD) if sample.holds_periods(column)
        ]
        finest = max(
            whole, key=lambda n: (len(self._texts[n]), -words.rank_of(titles[n])), default=-1
        )
        has_parts = any(
            (parts := parts_in(text)) and parts.part for text in sample.judged(finest) if whole
        )
        for column in () if has_parts else [*self._undecided(), *self._having(LevelRole.LABEL)]:
            is_counted = counted_by(titles[column]) and all(map(str.isdigit, sample.judged(column)))
            if self._texts[column] and (is_counted or self._completes_the_year(column)):
                self._give_the_period(column)
        for column in set(self._having(LevelRole.PERIOD)) - {finest} if whole else ():
            if column in whole and not self._is_sparse(column):
                # Two that name different years stay periods, and the officer is asked.
                if self._has_the_years_of(column, finest) and not self._is_sparse(finest):
                    self._give(LevelRole.IGNORE, column)
            elif has_parts and not self._is_sparse(column):
                self._give(
                    LevelRole.IGNORE
                    if sample.follows_from(column, finest)
                    else LevelRole.BREAKDOWN,
                    column,
                )

    def _give_the_period(self, column: int) -> None:
        """Makes a column a part of the period.

        Where the quarters' names label a column of codes, those codes add nothing.
        """
        if self._role(column) is LevelRole.LABEL:
            coded = self._sample.titles.index(self._roles[column].name)
            if self._role(coded) is LevelRole.PERIOD:
                return
            self._give(LevelRole.IGNORE, coded)
        self._give(LevelRole.PERIOD, column)

    def _completes_the_year(self, column: int) -> bool:
        sample, title = self._sample, self._titles[column]
        if words.role_by_title(title) is LevelRole.BREAKDOWN or sample.holds_figures(column):
            return False
        is_varied = len(self._texts[column]) > 1 or bool(counted_by(title))
        return (
            is_varied and sample.holds_parts_of_a_year(column) and not sample.holds_periods(column)
        )

    def _is_sparse(self, column: int) -> bool:
        return self._sample.texts[column].count("") * 2 >= len(self._sample.lines)

    def _find_periods_by_content(self) -> None:
        if any(self._may_be_dated(column) for column in self._having(LevelRole.PERIOD)):
            years = [
                column
                for column in self._undecided()[:2]
                if self._is_sparse(column) and self._sample.holds_periods(column)
            ]
            if not any(map(self._sample.holds_periods, self._having(LevelRole.PERIOD))):
                years = [
                    column for column in self._undecided() if self._sample.holds_periods(column)
                ][:1]
            self._give(LevelRole.PERIOD, *years)
            return
        dated = [
            column
            for column in self._undecided()
            if self._sample.holds_periods(column) or self._opens_periods(column)
        ]
        titled = [n for n in dated if _OF_TIME.search(self._titles[n])]
        asides = [n for n in titled if _OF_ANOTHER_TIME.search(self._titles[n])]
        others = [n for n in dated if n not in asides]
        self._give(LevelRole.NOTE, *asides)
        self._give(LevelRole.PERIOD, *([n for n in titled if n not in asides] or others[:1]))

    def _opens_periods(self, column: int) -> bool:
        """Tells whether it has a year, then labels, then another year and the same labels."""
        texts = [text for text in self._sample.texts[column][:2000] if text]
        years = [text for text in texts if is_period(text)]
        is_repeating = len(set(texts)) < len(texts) and len(set(years)) == len(years) > 1
        return is_repeating and texts[0] == years[0] and not self._sample.holds_figures(column)

    def _has_the_years_of(self, column: int, other: int) -> bool:
        pairs = set(zip(self._sample.texts[column], self._sample.texts[other], strict=True))
        return all(_years_in(text) & _years_in(beside) for text, beside in pairs if text)

    def _find_figures(self) -> None:
        if self._having(LevelRole.VALUE):
            return
        sample, periods = self._sample, [self._texts[n] for n in self._having(LevelRole.PERIOD)]
        for column in self._undecided():
            title, texts = self._titles[column], self._texts[column]
            is_coded = any(re.match(r"0\d", text) for text in texts)
            is_coded |= words.says_code(title) and not sample.holds_measures(column)
            is_coded |= not column and not sample.holds_measures(0) and len(self._undecided()) > 1
            if self._role(column - 1) is LevelRole.VALUE and self._holds_flags(column):
                self._give(LevelRole.FLAGS, column)
            elif texts in periods:
                self._give(LevelRole.IGNORE, column)
            elif (sample.holds_figures(column) or all(map(looks_missing, texts))) and not is_coded:
                self._give(LevelRole.VALUE, column)

    def _holds_flags(self, column: int) -> bool:
        if re.search("(?i)(flag|status|mark)s?$", self._titles[column]):
            return True
        texts = self._texts[column]
        are_short = bool(texts) and all(len(text) <= _LONGEST_FLAG for text in texts)
        is_untitled = words.title_key(self._titles[column]) in ("", "codes")
        return are_short and is_untitled and not self._sample.holds_figures(column)

    def _assign_the_rest(self) -> None:
        """Makes each remaining column a breakdown, or a note if it looks like one and is no key."""
        sample, undecided, periods = self._sample, self._undecided(), self._having(LevelRole.PERIOD)
        self._give(LevelRole.BREAKDOWN, *undecided)
        first_figures = min(self._having(LevelRole.VALUE), default=0)
        last_key = max(periods, default=len(self._titles))
        dated = [
            not periods or text[:1].isalnum() for text in sample.texts[min(periods, default=0)]
        ]
        for column in reversed(undecided):
            texts = zip(sample.texts[column], dated, strict=True)
            has_gaps = any(not text and is_dated for text, is_dated in texts)
            # An outer label is given once, in the first row of those that it stands for.
            is_outer = sample.texts[column][0] and any(
                self._role(n) in IDENTIFYING for n in range(column + 1, first_figures)
            )
            trails = self._is_sdmx and column > last_key
            repeats = (
                periods
                and sample.holds_periods(column)
                and self._has_the_years_of(column, periods[0])
            )
            if (
                has_gaps
                and self._texts[column]
                and not re.search(r"\w", "".join(self._texts[column]))
            ):
                self._give(LevelRole.STATUS, column)
            elif sample.holds_measures(column) and column >= max(first_figures - 1, 1):
                self._give(LevelRole.NOTE, column)
            elif (
                repeats or (has_gaps and (self._declaration.format or not is_outer)) or trails
            ) and not self._is_needed_in_the_key(column):
                self._give(LevelRole.IGNORE if repeats else LevelRole.NOTE, column)
        for column in self._having(LevelRole.NOTE):
            is_a_source = words.title_key(self._titles[column]) in ("source", "datasource", "title")
            if is_a_source and self._is_needed_in_the_key(column):
                self._give(LevelRole.BREAKDOWN, column)

    def _is_needed_in_the_key(self, column: int, only_in_words: bool = False) -> bool:
        """Tells whether two rows differ in this column and in no other that identifies a figure."""
        are_codes = all(len(text) <= _LONGEST_FLAG for text in self._texts[column])
        if only_in_words and (self._declaration.format or are_codes):
            return False
        others = [
            other
            for other, title in enumerate(self._titles)
            if other != column
            and (self._role(other) or words.role_by_title(title) or LevelRole.BREAKDOWN)
            in IDENTIFYING
        ]
        return self._sample.count_of_keys([*others, column]) > self._sample.count_of_keys(others)


def _years_in(text: str) -> set[str]:
    return set(re.findall(r"(?:19|20)\d\d", text))

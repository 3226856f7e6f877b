"""A proposal of what each column is, from its title and from the first rows."""

import re
from collections.abc import Iterable
from operator import itemgetter

from manifest_server.sources.tables.files import ATTRIBUTE
from manifest_studio.loading.reading import titles as words
from manifest_studio.loading.reading.dates import (
    is_part_of_a_year,
    looks_like_a_period,
    period_in_title,
)
from manifest_studio.loading.reading.frames import (
    LABEL_SUFFIX,
    OPEN_SDG,
    SDMX,
    Frame,
    written_title,
)
from manifest_studio.loading.reading.numbers import looks_like_a_figure, looks_missing

IDENTIFYING = ("series", "area", "period", "unit", "breakdown")
_FIELDS_IN_COLUMNS = ("RELEASE", "SOURCE_URL", "license", "citation_requirement")
_TEXTS_JUDGED = 300
_OF_TIME = re.compile("year|date|period|time|ann[eé]e|año|jahr", re.I)
_OF_ANOTHER_TIME = re.compile("base|publi|releas|updat|vintage|edition|extract", re.I)


def kind_of(role: str) -> str:
    return role.partition(":")[0]


def proposed_roles(frame: Frame) -> dict[str, str]:
    return _Proposal(frame).run()


class _Proposal:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._titles = list(map(written_title, frame.titles))
        self._texts = frame.distinct
        self._roles: dict[int, str] = {}

    def run(self) -> dict[str, str]:
        for step in (
            self._periods_across,
            self._labels,
            self._by_title,
            self._one_of_each,
            self._areas,
            self._periods,
            self._figures,
            self._the_rest,
        ):
            step()
        return {title: self._roles[at] for at, title in enumerate(self._frame.titles)}

    def _open(self) -> list[int]:
        return [at for at in range(len(self._titles)) if at not in self._roles]

    def _with(self, role: str) -> list[int]:
        return sorted(at for at, own in self._roles.items() if own == role)

    def _periods_across(self) -> None:
        titles = self._titles
        dated = {at: found for at, title in enumerate(titles) if (found := period_in_title(title))}
        across = [at for at, (_, category) in dated.items() if not category]
        if not across and not any(map(self._holds_periods, self._open()[:5])):
            across = [at for at in dated if self._holds_figures(at)]
        parts = [at for at, title in enumerate(titles) if is_part_of_a_year(title)]
        across = across or (parts if len(parts) > 1 else [])
        self._roles |= dict.fromkeys(across, "value")
        for at in self._open() if across else ():
            title, before = words.squeezed(titles[at]), words.squeezed(titles[at - 1])
            if at - 1 in across and title in ("", "flag", "flags", f"{before}f", f"{before}flag"):
                is_flags = self._texts[at] and not self._holds_figures(at)
                self._roles[at] = "flags" if is_flags else "ignore"
            elif at > across[0] and (
                self._holds_figures(at) or not self._texts[at] or re.search(r"\d{4}", title)
            ):
                self._roles[at] = "ignore"  # a total or a change, which is no period's figure

    def _labels(self) -> None:
        for at in self._open():
            if (coded := self._codes_named_by(at)) is not None and coded not in self._roles:
                self._roles[at] = f"label:{self._frame.titles[coded]}"

    def _codes_named_by(self, at: int) -> int | None:
        title = self._titles[at]
        if (name := title.removesuffix(LABEL_SUFFIX)) != title and name in self._frame.titles:
            return self._frame.titles.index(name)
        paired = (other for other in self._open() if other != at and self._are_a_pair(other, at))
        if title and (coded := next(paired, None)) is not None:
            return coded
        return at - 1 if self._follows_its_codes(at) and self._may_name(at, at - 1) else None

    def _are_a_pair(self, coded: int, named: int) -> bool:
        of_codes, of_names = self._titles[coded], self._titles[named]
        role = words.role_by_title(of_codes)
        if words.subject_of(of_codes) != words.subject_of(of_names):
            is_alike = role in ("status", "unit", "series") and role == words.role_by_title(
                of_names
            )
            fits = is_alike and self._holds_codes(coded) and not self._holds_codes(named)
            return fits and self._may_name(named, coded) and self._follows_from(coded, named)
        if of_codes == of_names and self._holds_figures(named):
            return False
        if words.says_code(of_codes) and words.says_label(of_names):
            return True  # a code that has two names is then reported
        is_said = words.says_code(of_codes) or words.says_label(of_names)
        by_content = self._holds_codes(coded) - self._holds_codes(named) or named - coded
        return (is_said or by_content > 0) and self._may_name(named, coded)

    def _follows_its_codes(self, at: int) -> bool:
        """SDMX-CSV may put a column such as "Geographic area" after each one such as REF_AREA."""
        worded = [one for one in range(1, len(self._titles)) if self._is_worded_after_an_id(one)]
        if self._frame.layout != SDMX or at not in worded:
            return False
        role, before = map(words.role_by_title, (self._titles[at], self._titles[at - 1]))
        if before == "value":
            return not self._texts[at]
        is_usual = len(worded) > 1 and self._titles[at - 1].isupper() and not self._holds_codes(at)
        return role == before != "" or (is_usual and role in ("", "breakdown", "note"))

    def _is_worded_after_an_id(self, at: int) -> bool:
        title, before = self._titles[at], self._titles[at - 1]
        is_worded = " " in title or (before.isupper() and not title.isupper())
        is_known = words.field_by_title(title) in _FIELDS_IN_COLUMNS or ":" in title
        return bool(re.fullmatch(r"\w+", before)) and is_worded and not is_known

    def _may_name(self, at: int, coded: int) -> bool:
        is_reversed = words.says_code(self._titles[at]) and not words.says_code(self._titles[coded])
        is_reversed |= words.says_label(self._titles[coded])
        # STRUCTURE does not name STRUCTURE_ID, and UOM is of more use than UOM_ID.
        is_unused = words.role_by_title(self._titles[coded]) == "ignore"
        if is_unused and not words.says_label(self._titles[at]):
            return False
        return not is_reversed and self._follows_from(at, coded)

    def _follows_from(self, at: int, other: int) -> bool:
        pairs = {(row[other], row[at]) for row in self._frame.sample if row[other]}
        alike = {(words.squeezed(code) or code, words.squeezed(text)) for code, text in pairs}
        return len(alike) == len({code for code, _ in alike})

    def _by_title(self) -> None:
        for at in self._open():
            title, layout = self._titles[at], self._frame.layout
            role, field = words.role_by_title(title), words.field_by_title(title)
            if role == "status" and len(self._statuses()) > 1 and self._holds_figures(at - 1):
                role = "flags"
            elif title.lower().startswith(ATTRIBUTE):
                role = "note"
            elif layout == SDMX and words.squeezed(title) == "action":
                role = "action"
            elif field in _FIELDS_IN_COLUMNS:
                role = f"field:{field}"
            elif role == "series" and at == 0 and self._holds_periods(at):
                role = "period"  # the corner of a table whose header is a row of identifiers
            elif layout == OPEN_SDG and role == "series":
                role = "breakdown:VARIANT"  # its Series are variants of one indicator
            elif role == "status" and self._is_needed_in_the_key(at, only_in_words=True):
                role = "breakdown"  # such as employed and unemployed
            elif self._counts_the_rows(at) or (not title and not self._texts[at]):
                role = "ignore"
            if role and not self._is_a_quantity(at, role):
                self._roles[at] = role

    def _is_a_quantity(self, at: int, role: str) -> bool:
        """Area may be hectares, and Units the number sold."""
        is_counted = (
            role == "unit" and len(self._texts[at]) > 1 and not words.says_code(self._titles[at])
        )
        has_no_values = "value" not in self._roles.values() and "value" not in map(
            words.role_by_title, self._titles
        )
        return has_no_values and (
            (is_counted and self._holds_figures(at)) or (role == "area" and self._is_measured(at))
        )

    def _is_measured(self, at: int) -> bool:
        has_decimals = any(re.search(r"\d[.,]\d", text) for text in self._texts[at])
        return has_decimals and self._holds_figures(at)

    def _statuses(self) -> list[str]:
        """Several in a table with no one column of values each belong to the column before."""
        roles = list(map(words.role_by_title, self._titles))
        return [] if "value" in roles else [one for one in roles if one == "status"]

    def _counts_the_rows(self, at: int) -> bool:
        is_named_so = words.squeezed(self._titles[at]) in ("", "id", "no", "n", "index", "row")
        texts = self._texts[at]
        is_counting = len(texts) == len(self._frame.sample) and all(map(str.isdigit, texts))
        return is_named_so and is_counting and not self._holds_periods(at)

    def _one_of_each(self) -> None:
        for role, instead in (
            ("series", "breakdown"),
            ("unit", "breakdown"),
            ("value", "note"),
            ("multiplier", "note"),
        ):
            columns = [at for at in self._with(role) if words.role_by_title(self._titles[at])]
            columns.sort(key=lambda at: words.rank_of(self._titles[at]))
            self._roles |= dict.fromkeys(columns[1:], instead)

    def _areas(self) -> None:
        """Several columns may name one place: by its code, its name, and the places around it."""
        columns = self._with("area")
        coded = [at for at in columns if self._holds_codes(at)]
        coded += [
            at for at in self._open() if columns and words.squeezed(self._titles[at]) == "code"
        ]
        if not columns:
            return
        coded = [at for at in coded if all(self._follows_from(other, at) for other in columns)]
        main = max(coded or columns, key=lambda at: (self._fineness(at), -at))
        self._roles[main] = "area"
        for at in set(columns) - {main}:
            if not self._follows_from(at, main):
                self._roles[at] = "breakdown"
            elif self._follows_from(main, at) or self._frame.layout == OPEN_SDG:
                is_name = main in coded and at not in coded
                is_below = not coded and self._fineness(at) != self._fineness(main)
                named = f"label:{self._frame.titles[main]}"
                self._roles[at] = named if is_name else "area" if is_below else "note"

    def _fineness(self, at: int) -> tuple[int, int]:
        return fineness(self._frame, at)

    def _holds_codes(self, at: int) -> bool:
        texts = self._texts[at]
        are_codes = texts and all(" " not in text and text == text.upper() for text in texts)
        return words.says_code(self._titles[at]) or bool(are_codes)

    def _holds_periods(self, at: int) -> bool:
        texts = self._texts[at][:_TEXTS_JUDGED]
        return sum(map(looks_like_a_period, texts)) * 2 > len(texts)

    def _holds_figures(self, at: int) -> bool:
        texts = [text for text in self._texts[at][:_TEXTS_JUDGED] if not looks_missing(text)]
        return sum(map(looks_like_a_figure, texts)) * 2 > len(texts)

    def _periods(self) -> None:
        if not self._with("period") and not any(map(period_in_title, self._titles)):
            dated = [at for at in self._open() if self._holds_periods(at)]
            titled = [at for at in dated if _OF_TIME.search(self._titles[at])]
            asides = [at for at in titled if _OF_ANOTHER_TIME.search(self._titles[at])]
            self._roles |= dict.fromkeys(asides, "note")
            likely = [at for at in titled if at not in asides] or [
                at for at in dated if at not in asides
            ][:1]
            self._roles |= dict.fromkeys(likely, "period")
        named = self._with("period")
        if not (whole := [at for at in named if self._holds_periods(at)]):
            return
        finest = max(whole, key=lambda at: (len(self._texts[at]), -words.rank_of(self._titles[at])))
        is_years = all(re.fullmatch(r"\d{4}(\.0)?", text) for text in self._texts[finest])
        for at in self._open():
            if is_years and self._texts[at] and all(map(is_part_of_a_year, self._texts[at])):
                self._roles[at] = "period"
        for at in set(named) - {finest}:
            if at in whole:
                # Two that name different years stay periods, and the officer is asked.
                if self._has_the_years_of(at, finest):
                    self._roles[at] = "ignore"
            elif not is_years:
                self._roles[at] = "ignore" if self._follows_from(at, finest) else "breakdown"

    def _has_the_years_of(self, at: int, other: int) -> bool:
        rows = (row for row in self._frame.sample if row[at])
        return all(_years_in(row[at]) & _years_in(row[other]) for row in rows)

    def _only_repeats(self, at: int, period: int) -> bool:
        return self._has_the_years_of(at, period) and not self._is_needed_in_the_key(at)

    def _figures(self) -> None:
        if self._with("value"):
            return
        for at in self._open():
            title, texts = self._titles[at], self._texts[at]
            is_coded = words.says_code(title) and not self._frame.above
            is_coded |= any(re.match(r"0\d", text) for text in texts)
            if self._roles.get(at - 1) == "value" and re.search("(?i)(flag|status|mark)s?$", title):
                self._roles[at] = "flags"
            elif any(texts == self._texts[one] for one in self._with("period")):
                self._roles[at] = "ignore"
            elif (self._holds_figures(at) or all(map(looks_missing, texts))) and not is_coded:
                self._roles[at] = "value"

    def _the_rest(self) -> None:
        """A column is a breakdown unless it looks like a note and the rows differ without it."""
        undecided = self._open()
        self._roles |= dict.fromkeys(undecided, "breakdown")
        last_key = max(self._with("period"), default=len(self._titles))
        periods = self._with("period")
        dated = [row for row in self._frame.sample if not periods or row[periods[0]][:1].isalnum()]
        for at in reversed(undecided):
            has_gaps = any(not row[at] for row in dated)
            trails = self._frame.layout == SDMX and at > last_key
            if periods and self._holds_periods(at) and self._only_repeats(at, periods[0]):
                self._roles[at] = "ignore"
            elif self._is_measured(at) or (
                (has_gaps or trails) and not self._is_needed_in_the_key(at)
            ):
                self._roles[at] = "note"
        for at in self._with("note"):
            is_a_source = words.squeezed(self._titles[at]) in ("source", "datasource", "title")
            if is_a_source and self._is_needed_in_the_key(at):
                self._roles[at] = "breakdown"

    def _is_needed_in_the_key(self, at: int, only_in_words: bool = False) -> bool:
        """Whether two rows differ in this column and in no other that identifies a figure."""
        if only_in_words and (self._frame.layout or all(len(t) < 5 for t in self._texts[at])):
            return False
        others = [
            other
            for other, title in enumerate(self._titles)
            if other != at
            and kind_of(self._roles.get(other) or words.role_by_title(title) or "breakdown")
            in IDENTIFYING
        ]
        return _count(self._frame, [*others, at]) > _count(self._frame, others)


def _years_in(text: str) -> set[str]:
    return set(re.findall(r"(?:19|20)\d\d", text))


def _count(frame: Frame, columns: Iterable[int]) -> int:
    return len(set(map(itemgetter(-1, *columns), frame.sample)))


def fineness(frame: Frame, at: int) -> tuple[int, int]:
    """Greater for the column that names smaller places: it has more of them, or more gaps."""
    return len(frame.distinct[at]), sum(not row[at] for row in frame.sample)

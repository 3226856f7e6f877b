"""What a reader must know before ranking the rows of an answer, or adding them up."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from operator import attrgetter

from manifest_server.common.words import listed
from manifest_server.sources.tables.figure_index import Slice
from manifest_server.sources.tables.operations.choosing import ChosenObservations
from manifest_server.sources.tables.operations.question import ObservationQuery
from manifest_server.statistics import AREA, Codelist, normalized_label

_ALL_AREAS = ("world", "monde", "mundo", "total", "_t")


def _codes_of(one: Slice) -> dict[str, str]:
    return {AREA: one.area, **one.codes}


def _varying_codes(slices: Iterable[Slice]) -> dict[str, dict[str, None]]:
    """Returns the codes of each dimension in which these slices differ."""
    shown: dict[str, dict[str, None]] = defaultdict(dict)
    for one in slices:
        for name, code in _codes_of(one).items():
            shown[name][code] = None
    return {name: codes for name, codes in shown.items() if len(codes) > 1}


class Comparison:
    def __init__(self, question: ObservationQuery, choice: ChosenObservations) -> None:
        self._question = question
        self._choice = choice
        self._varying = _varying_codes(choice.slices.values())
        self._whole_areas = self._containing(AREA, self._varying.get(AREA, ()))
        by_area: dict[str, list[Slice]] = defaultdict(list)
        for one in choice.slices.values():
            by_area[one.area].append(one)
        self._wholes = {
            area: {
                name: self._containing(name, codes) for name, codes in _varying_codes(own).items()
            }
            for area, own in by_area.items()
        }
        """By area and breakdown, the codes that contain others of that area."""

    def total_over(self, one: Slice) -> str:
        """Returns the code lists in which a slice contains others of the answer."""
        names = [
            name for name, wholes in self._wholes[one.area].items() if one.codes[name] in wholes
        ]
        return ", ".join([AREA, *names] if one.area in self._whole_areas else names)

    def notices(self) -> list[str]:
        marked: dict[str, dict[str, None]] = {AREA: dict.fromkeys(self._whole_areas)}
        for of_area in self._wholes.values():
            for name, codes in of_area.items():
                marked.setdefault(name, {}).update(dict.fromkeys(codes))
        notices = [
            f"Other rows are parts of {name} {listed(wholes, 'or')}: leave out the rows marked "
            f"total_over {name} when ranking or adding."
            for name, wholes in marked.items()
            if wholes
        ]
        if self._question.areas.codes is None and self._has_unplaced_areas():
            notices.append(
                "The code list does not say where every area lies, so check the labels for "
                "other groups of areas."
            )
        return notices + self._differing_periods()

    def _has_unplaced_areas(self) -> bool:
        codelist = self._question.index.codelist(AREA)
        areas = self._varying.get(AREA, {}).keys() - set(self._whole_areas)
        return not all(codelist.parent(area) or codelist.children(area) for area in areas)

    def _containing(self, name: str, codes: Collection[str]) -> list[str]:
        codelist = self._question.index.codelist(name)
        wholes = {ancestor for code in codes for ancestor in codelist.ancestors(code)}
        if name == AREA:
            wholes.update(code for code in codes if self._is_all_areas(codelist, code))
        else:
            wholes.update(self._question.totals.among(name, codes)[:1])
        return [code for code in codes if code in wholes]

    def _is_all_areas(self, codelist: Codelist, code: str) -> bool:
        """Tells whether an area contains the others, where the code list does not place it."""
        if codelist.parent(code) or codelist.children(code):
            return False
        names = (code, *self._question.index.labels_of(AREA, code))
        is_called_so = any(normalized_label(name) in _ALL_AREAS for name in names)
        return is_called_so or code in self._question.index.whole_country

    def _differing_periods(self) -> list[str]:
        question, choice = self._question, self._choice
        is_comparing = not question.areas.is_single and not choice.is_cut
        if not (question.latest or is_comparing):
            return []
        valued = sorted((one for one in choice.found if one.value), key=attrgetter("recency"))
        newest = {one.slice: one for one in valued}
        lines: dict[str, list[str]] = defaultdict(list)
        for one in sorted(newest.values(), key=attrgetter("recency"), reverse=True):
            codes = _codes_of(choice.slices[one.slice])
            lines[one.period].append("/".join(codes[name] for name in self._varying))
        if len(lines) < 2:
            return []
        groups = [f"{period} for {listed(names, most=8)}" for period, names in lines.items()]
        shown = "; ".join(groups[:10]) + ("; and earlier for others" if groups[10:] else "")
        return [f"The latest periods differ, so give each figure with its own: {shown}."]

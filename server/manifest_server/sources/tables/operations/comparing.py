"""Works out what a reader must know before ranking the rows of an answer, or adding them up."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from operator import attrgetter

from manifest_server.common.words import listed
from manifest_server.sources.tables.figure_index import Slice
from manifest_server.sources.tables.operations.choosing import ChosenObservations
from manifest_server.sources.tables.operations.query import ObservationQuery
from manifest_server.statistics import AREA, Codelist, normalized_label

_ALL_AREAS = ("world", "monde", "mundo", "total", "_t")


def _codes_of(slice_: Slice) -> dict[str, str]:
    return {AREA: slice_.area, **slice_.codes}


def _varying_codes(slices: Iterable[Slice]) -> dict[str, dict[str, None]]:
    """Returns the codes of each dimension in which these slices differ."""
    shown: dict[str, dict[str, None]] = defaultdict(dict)
    for slice_ in slices:
        for name, code in _codes_of(slice_).items():
            shown[name][code] = None
    return {name: codes for name, codes in shown.items() if len(codes) > 1}


class Comparison:
    """Finds the rows of an answer that contain others, and those whose periods differ."""

    def __init__(self, query: ObservationQuery, chosen: ChosenObservations) -> None:
        self._query = query
        self._chosen = chosen
        self._varying = _varying_codes(chosen.slices.values())
        self._total_areas = self._totals_among(AREA, self._varying.get(AREA, ()))
        by_area: dict[str, list[Slice]] = defaultdict(list)
        for slice_ in chosen.slices.values():
            by_area[slice_.area].append(slice_)
        self._total_codes = {
            area: {
                name: self._totals_among(name, codes)
                for name, codes in _varying_codes(area_slices).items()
            }
            for area, area_slices in by_area.items()
        }
        """The codes that contain others of the same area, by area and breakdown."""

    def total_over(self, slice_: Slice) -> str:
        """Returns the code lists in which a slice contains others of the answer."""
        names = [
            name
            for name, totals in self._total_codes[slice_.area].items()
            if slice_.codes[name] in totals
        ]
        return ", ".join([AREA, *names] if slice_.area in self._total_areas else names)

    def notices(self) -> list[str]:
        marked: dict[str, dict[str, None]] = {AREA: dict.fromkeys(self._total_areas)}
        for totals_in_area in self._total_codes.values():
            for name, codes in totals_in_area.items():
                marked.setdefault(name, {}).update(dict.fromkeys(codes))
        notices = [
            f"Other rows are parts of {name} {listed(totals, 'or')}: leave out the rows marked "
            f"total_over {name} when ranking or adding."
            for name, totals in marked.items()
            if totals
        ]
        if self._query.areas.codes is None and self._has_unplaced_areas():
            notices.append(
                "The code list does not say where every area lies, so check the labels for "
                "other groups of areas."
            )
        return notices + self._differing_periods()

    def _has_unplaced_areas(self) -> bool:
        codelist = self._query.index.codelist(AREA)
        areas = self._varying.get(AREA, {}).keys() - set(self._total_areas)
        return not all(codelist.parent(area) or codelist.children(area) for area in areas)

    def _totals_among(self, name: str, codes: Collection[str]) -> list[str]:
        """Returns those of the codes that contain others of them."""
        codelist = self._query.index.codelist(name)
        totals = {ancestor for code in codes for ancestor in codelist.ancestors(code)}
        if name == AREA:
            totals.update(code for code in codes if self._is_all_areas(codelist, code))
        else:
            totals.update(self._query.totals.among(name, codes)[:1])
        return [code for code in codes if code in totals]

    def _is_all_areas(self, codelist: Codelist, code: str) -> bool:
        """Tells whether an area contains the others, where the code list does not place it."""
        if codelist.parent(code) or codelist.children(code):
            return False
        names = (code, *self._query.index.labels_of(AREA, code))
        is_called_so = any(normalized_label(name) in _ALL_AREAS for name in names)
        return is_called_so or code in self._query.index.whole_country

    def _differing_periods(self) -> list[str]:
        """Returns a notice if the newest figures of the slices are for different periods."""
        query, chosen = self._query, self._chosen
        is_comparing = not query.areas.is_single and not chosen.is_cut
        if not (query.latest or is_comparing):
            return []
        valued = sorted(
            (observation for observation in chosen.observations if observation.value),
            key=attrgetter("recency"),
        )
        newest = {observation.slice: observation for observation in valued}
        slices_by_period: dict[str, list[str]] = defaultdict(list)
        for observation in sorted(newest.values(), key=attrgetter("recency"), reverse=True):
            codes = _codes_of(chosen.slices[observation.slice])
            slices_by_period[observation.period].append(
                "/".join(codes[name] for name in self._varying)
            )
        if len(slices_by_period) < 2:
            return []
        groups = [
            f"{period} for {listed(names, most=8)}" for period, names in slices_by_period.items()
        ]
        shown = "; ".join(groups[:10]) + ("; and earlier for others" if groups[10:] else "")
        return [f"The latest periods differ, so give each figure with its own: {shown}."]

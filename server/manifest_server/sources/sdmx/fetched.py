"""Holds a service's figures, so that they are chosen from as those in the tables are."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from heapq import merge, nlargest
from itertools import islice

from manifest_server.sources.sdmx.digest import Digest, Point, SliceKey, merge_points
from manifest_server.sources.tables.figure_index import Observation, Slice, Slices
from manifest_server.statistics import Period


class FetchedObservations:
    """Serves as the `ObservationStore` for the replies to one query."""

    def __init__(self) -> None:
        self._slices: dict[SliceKey, int] = {}
        self._points: dict[int, list[Point]] = {}
        self._areas: dict[str, None] = {}

    def add(self, digest: Digest) -> None:
        self._areas |= dict.fromkeys(digest.areas)
        for slice_key, points in digest.points.items():
            key = self._slices.setdefault(slice_key, len(self._slices))
            earlier = self._points.get(key)
            self._points[key] = merge_points(earlier + points) if earlier else points

    def areas(self, idno: str) -> list[str]:
        return list(self._areas)

    def slices(self, idno: str, areas: Iterable[str] | None) -> Slices:
        wanted = set(self._areas if areas is None else areas)
        return {
            key: Slice(area, dict(codes))
            for (area, codes), key in self._slices.items()
            if area in wanted
        }

    def observations(self, slices: Iterable[int], within: Period, limit: int) -> list[Observation]:
        lines = (self._within(key, within) for key in slices)
        in_order = merge(*lines, key=lambda row: (row.first_day, row.last_day, row.slice))
        return list(islice(in_order, limit))

    def latest(self, slice_id: int, within: Period, limit: int) -> list[Observation]:
        first, last = within
        valued = (
            point
            for point in self._points[slice_id]
            if point[3] and first <= point[0] and point[1] <= last
        )
        newest = nlargest(limit, valued, key=lambda point: (point[1], point[0], point[2]))
        return [Observation(slice_id, *point) for point in newest]

    def _within(self, slice_id: int, within: Period) -> Iterator[Observation]:
        points = self._points[slice_id]
        start = bisect_left(points, within.first_day, key=lambda point: point[0])
        for point in islice(points, start, None):
            if point[0] > within.last_day:
                return
            if point[1] <= within.last_day:
                yield Observation(slice_id, *point)

    def size(self, slice_id: int) -> int:
        """Returns how many observations of a slice were sent, with a value or without."""
        return len(self._points[slice_id])

    def coverage(self, slices: Iterable[int]) -> tuple[str, str]:
        ends = [self._points[key][end][:3] for key in slices for end in (0, -1)]
        return min(ends)[2], max(ends)[2]

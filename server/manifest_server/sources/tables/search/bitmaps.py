"""Holds sets of series as the bits of an integer, so that one operation treats a whole catalog."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import islice

Bitmap = int
"""Bit n is set if the item at position n is in the set."""


def bitmap_of(positions: Iterable[int], size: int) -> Bitmap:
    bits = bytearray(size // 8 + 1)
    for position in positions:
        bits[position >> 3] |= 1 << (position & 7)
    return int.from_bytes(bits, "little")


def positions_in(bitmap: Bitmap) -> Iterator[int]:
    while bitmap:
        rest = bitmap & (bitmap - 1)
        yield (bitmap ^ rest).bit_length() - 1
        bitmap = rest


def packed(bitmap: Bitmap) -> bytes:
    return zlib.compress(bitmap.to_bytes(bitmap.bit_length() // 8 + 1, "little"), 1)


def unpacked(blob: bytes) -> Bitmap:
    return int.from_bytes(zlib.decompress(blob), "little")


class Tally:
    """Counts whole points for every item, as one bitmap for each binary digit of the points."""

    def __init__(self, digits: Iterable[Bitmap] = ()) -> None:
        self.digits = list(digits)

    def add(self, items: Bitmap, points: int = 1) -> None:
        digits = self.digits
        for place in range(points.bit_length()):
            carry = items if points >> place & 1 else 0
            while carry:
                digits += [0] * (place + 1 - len(digits))
                digits[place], carry = digits[place] ^ carry, digits[place] & carry
                place += 1

    def best(self, among: Bitmap, count: int) -> list[tuple[int, int]]:
        """Returns the position and the points of the items that have the most, best first."""
        ranked = (
            (position, points)
            for points, items in self._tiers(among)
            for position in positions_in(items)
        )
        return list(islice(ranked, count))

    def _tiers(self, among: Bitmap) -> Iterator[tuple[int, Bitmap]]:
        """Yields each number of points with the items that have it, the highest first."""
        waiting = [(among, len(self.digits), 0)]
        while waiting:
            items, places, points = waiting.pop()
            for place in reversed(range(places)):
                if higher := items & self.digits[place]:
                    if higher != items:
                        waiting.append((items ^ higher, place, points))
                    items, points = higher, points | 1 << place
            yield points, items

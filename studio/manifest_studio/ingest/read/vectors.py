"""Holds a value for each of many figures, so that each distinct value is worked on once."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from manifest_studio.ingest.store.chunk import Integers

Mask = NDArray[np.bool_]
T = TypeVar("T", bound=Hashable, covariant=True)
U = TypeVar("U", bound=Hashable)


@dataclass(frozen=True)
class Vector(Generic[T]):
    """Holds a dictionary-encoded column. The value of figure i is `values[positions[i]]`."""

    values: Sequence[T]
    positions: Integers

    def take(self, figures: Integers | Mask) -> "Vector[T]":
        return Vector(self.values, self.positions[figures])

    def map(self, function: Callable[[T], U]) -> "Vector[U]":
        """Applies the function to each value, even to those that no figure has any more."""
        return encode(list(map(function, self.values))).take(self.positions)

    def where(self, test: Callable[[T], object]) -> Mask:
        outcomes = np.fromiter(
            (bool(test(value)) for value in self.values), np.bool_, len(self.values)
        )
        return outcomes[self.positions]

    def used(self) -> list[T]:
        """Returns the values that some figure has, the commonest first."""
        counts = np.bincount(self.positions, minlength=len(self.values))
        return [
            self.values[n] for n in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        ]


def encode(values: Sequence[U]) -> Vector[U]:
    numbers = {value: number for number, value in enumerate(dict.fromkeys(values))}
    return Vector(
        list(numbers), np.fromiter(map(numbers.__getitem__, values), np.int64, len(values))
    )


def repeated(value: U, count: int) -> Vector[U]:
    return Vector([value], np.zeros(count, np.int64))


def replace_where(vector: Vector[U], figures: Mask, value: U) -> Vector[U]:
    if not figures.any():
        return vector
    return Vector([*vector.values, value], np.where(figures, len(vector.values), vector.positions))


def combinations(vectors: Sequence[Vector[Any]], count: int) -> tuple[Integers, Integers]:
    """Numbers the distinct combinations of the vectors' values, in order of appearance.

    Returns the first figure that has each combination, and each figure's combination.
    """
    keys, size = np.zeros(count, np.int64), 1
    for vector in (vector for vector in vectors if len(vector.values) > 1):
        if size * len(vector.values) >= 1 << 62:
            _, keys = np.unique(keys, return_inverse=True)
            size = count
        keys, size = keys * len(vector.values) + vector.positions, size * len(vector.values)
    if size == 1:
        return np.zeros(min(count, 1), np.int64), keys
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[numbers]

"""Tallies add up: counts for each independent unit and pair of coders, held in columns.

A unit's tally has named parts. A part is either a NamedTuple of numbers, or a mapping from
(first coder's label, second coder's label) to a count.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Self, TypeAlias

import numpy as np

from accordant.stats.arrays import Codes, Floats, Mask

Pair: TypeAlias = tuple[int, int]  # two coders' numbers: the lower first, or the reference first
Part: TypeAlias = tuple[Any, ...] | Mapping[tuple[Any, Any], float]
Tally: TypeAlias = Mapping[str, Part]


@dataclass(frozen=True)
class Sums:
    """Rows of a NamedTuple of numbers. Rows of one unit and pair need not be merged."""

    unit: Codes
    pair: Codes  # rows x 2
    kind: type[Any]
    values: Floats  # rows x fields

    def take(self, rows: Codes | Mask) -> Self:
        return replace(self, unit=self.unit[rows], pair=self.pair[rows], values=self.values[rows])

    def total(self) -> Any:
        return self.kind(*self.values.sum(axis=0).tolist())


@dataclass(frozen=True)
class Cells:
    """Cells of contingency tables. Labels are sorted."""

    unit: Codes
    pair: Codes  # cells x 2
    labels: Sequence[Any]
    answers: Codes  # cells x 2, into `labels`
    count: Floats

    def take(self, rows: Codes | Mask) -> Self:
        return replace(
            self, unit=self.unit[rows], pair=self.pair[rows], answers=self.answers[rows], count=self.count[rows]
        )


Tallies: TypeAlias = Mapping[str, Sums | Cells]


def collect(rows: Iterable[tuple[int, Pair, Tally]]) -> Tallies:
    """Put the tallies of many units and pairs into columns."""
    places: defaultdict[str, list[tuple[int, int, int]]] = defaultdict(list)
    parts: defaultdict[str, list[Any]] = defaultdict(list)
    for unit, pair, tally in rows:
        place = (unit, *pair)
        for name, part in tally.items():
            places[name].append(place)
            parts[name].append(part)
    return {name: _columns(_matrix(places[name], 3, np.int32), parts[name]) for name in parts}


def _matrix(rows: Iterable[Iterable[Any]], width: int, dtype: type[Any]) -> Any:
    return np.fromiter(chain.from_iterable(rows), dtype).reshape(-1, width)


def _columns(places: Codes, parts: list[Any]) -> Sums | Cells:
    if isinstance(parts[0], tuple):
        return Sums(places[:, 0], places[:, 1:], type(parts[0]), _matrix(parts, len(parts[0]), np.float64))
    places = np.repeat(places, list(map(len, parts)), axis=0)
    labels, answers = sorted_codes(list(chain.from_iterable(chain.from_iterable(parts))))
    counts = np.fromiter(chain.from_iterable(part.values() for part in parts), np.float64)
    return Cells(places[:, 0], places[:, 1:], labels, answers.reshape(-1, 2), counts)


def sorted_codes(answers: Sequence[Any]) -> tuple[list[Any], Codes]:
    """The distinct answers, sorted as Cells need them, and each answer's place among them."""
    labels = sorted(set(answers))
    code = {label: number for number, label in enumerate(labels)}
    return labels, np.fromiter(map(code.__getitem__, answers), np.int32, len(answers))


def join(batches: Iterable[Tallies]) -> Tallies:
    parts: defaultdict[str, list[Any]] = defaultdict(list)
    for batch in batches:
        for name, part in batch.items():
            parts[name].append(part)
    return {name: _concatenate(parts.pop(name)) for name in list(parts)}


def _concatenate(parts: list[Any]) -> Sums | Cells:
    unit, pair = np.concatenate([part.unit for part in parts]), np.concatenate([part.pair for part in parts])
    if isinstance(parts[0], Sums):
        return Sums(unit, pair, parts[0].kind, np.concatenate([part.values for part in parts]))
    labels = sorted({label for part in parts for label in part.labels})
    code = {label: number for number, label in enumerate(labels)}
    answers = [np.array([code[label] for label in part.labels], np.int32)[part.answers] for part in parts]
    return Cells(unit, pair, labels, np.concatenate(answers), np.concatenate([part.count for part in parts]))

"""Chance correction, written once. Every kappa, pi, alpha and F1 is an Estimate."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from accordant.stats.arrays import Count, Floats, divide
from accordant.stats.distances import NOMINAL, Distance
from accordant.stats.score import Measure, Score

# Leaving a unit out by subtraction leaves rounding dust where the exact answer is 0/0.
_ABSOLUTE_DUST, _RELATIVE_DUST = 1e-9, 1e-12


class Column(NamedTuple):
    """One score for each of many documents, with NaN where a number does not exist."""

    value: Floats
    observed: Floats
    expected: Floats
    items: Floats

    def score(self, row: int, measure: Measure) -> Score:
        value, observed, expected = (None if np.isnan(numbers[row]) else float(numbers[row]) for numbers in self[:3])
        items = round(self.items[row])
        undefined = why_undefined(measure, items) if value is None else None
        return Score(value, observed=observed, expected=expected, items=items, undefined=undefined)


def why_undefined(measure: Measure, items: float) -> str:
    return measure.when_constant if items else measure.when_empty


@dataclass(frozen=True, slots=True)
class Estimate:
    """(observed - expected) / (best - expected), kept as counts so that the estimates of coder pairs add up."""

    observed: Count
    expected: Count
    best: Count
    items: Count
    corrected: bool

    @property
    def value(self) -> Floats:
        room = np.subtract(self.best, self.expected)
        room = np.where(room > _ABSOLUTE_DUST + _RELATIVE_DUST * self.best, room, 0.0)
        return divide(np.subtract(self.observed, self.expected), room, np.nan)

    def first(self) -> "Estimate":
        """Only the first way of summing, which is that of all units."""
        numbers = (np.atleast_1d(each)[:1] for each in (self.observed, self.expected, self.best, self.items))
        return Estimate(*numbers, self.corrected)  # type: ignore[call-arg,arg-type]

    def column(self) -> Column:
        observed = divide(self.observed, self.best, np.nan)
        expected = divide(self.expected, self.best if self.corrected else 0.0, np.nan)
        return Column(*np.broadcast_arrays(*np.atleast_1d(self.value, observed, expected, self.items)))


def chance_corrected(observed: Count, expected: Count, best: Count, items: Count | None = None) -> Estimate:
    """Agreement beyond chance, as a share of the most that could be reached beyond chance."""
    return Estimate(observed, expected, best, best if items is None else items, corrected=True)


def share(part: Count, whole: Count, items: Count | None = None) -> Estimate:
    return Estimate(part, 0.0, whole, whole if items is None else items, corrected=False)


class Matches(NamedTuple):
    """A tally of the things that two coders found."""

    shared: Count
    found: Count  # the first coder's plus the second's


def f1(tally: Matches) -> Estimate:
    return share(2 * tally.shared, tally.found)


class Hits(NamedTuple):
    """A tally of the items that two coders both judged."""

    agreed: Count
    items: Count


def accuracy(tally: Hits) -> Estimate:
    return share(tally.agreed, tally.items)


class Confusion(Protocol):
    """Two coders' contingency table."""

    @property
    def labels(self) -> Sequence[Any]: ...

    @property
    def items(self) -> Floats: ...

    def disagreement(self, distance: Distance) -> Floats:
        """The distance between the two coders' answers, summed over items."""

    def crossed_disagreement(self, distance: Distance) -> Floats:
        """The distance from every answer of one coder to every answer of the other, summed."""


def from_disagreement(observed: Count, expected: Count, items: Count) -> Estimate:
    """1 - observed / expected, for disagreements of at most 1 an item."""
    return chance_corrected(observed=items - observed, expected=items - expected, best=items)


def kappa(table: Confusion, distance: Distance = NOMINAL) -> Estimate:
    """Cohen's kappa, weighted by `distance`. Summed over pairs it is Davies and Fleiss's."""
    items = table.items
    return from_disagreement(table.disagreement(distance), divide(table.crossed_disagreement(distance), items), items)

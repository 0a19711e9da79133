"""Shrout and Fleiss's six intraclass correlations, on the items that every coder rated."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from accordant.measures import references
from accordant.measures.labels.coefficients import LabelMeasure, SummedRatings
from accordant.stats.arrays import Floats, divide
from accordant.stats.coefficients import Estimate, share
from accordant.stats.distances import Distance, Interval
from accordant.stats.score import Measure


class MeanSquares(NamedTuple):
    """In Shrout and Fleiss's letters: between targets, within targets, between judges, and the residual."""

    bms: Floats
    wms: Floats
    jms: Floats
    ems: Floats
    n: Floats
    k: int


def _mean_squares(ratings: SummedRatings, distance: Distance) -> MeanSquares:
    assert isinstance(distance, Interval)
    votes = ratings.votes
    k = int(np.count_nonzero(np.bincount(votes.coder)))
    complete = votes.raters == k
    table = distance.positions[votes.label[complete[votes.item]]].reshape(-1, k)
    table = table - table.mean() if table.size else table

    def summed(by_complete_item: Floats | float) -> Floats:
        by_item = np.zeros(votes.items)
        by_item[complete] = by_complete_item
        return ratings.summing.add(by_item)

    n, sums = summed(1.0), table.sum(axis=1)
    correction = divide(summed(sums) ** 2, n * k)
    total = summed(np.square(table).sum(axis=1)) - correction
    between = summed(sums**2) / k - correction
    judges = divide(sum(summed(column) ** 2 for column in table.T) if table.size else 0.0, n) - correction
    residual = divide(total - between - judges, (n - 1) * (k - 1))
    return MeanSquares(divide(between, n - 1), divide(total - between, n * (k - 1)), judges / (k - 1), residual, n, k)


def _intraclass(
    ratio: Callable[[MeanSquares], tuple[Floats, Floats]], ratings: SummedRatings, distance: Distance
) -> Estimate:
    squares = ratings.once(_mean_squares, distance)
    above, below = ratio(squares)
    scale = np.where(squares.n > 1.5, squares.n, 0.0)  # as sums over items, like every other estimate
    return share(above * scale, below * scale, squares.n)


_FORMS: dict[str, tuple[str, Callable[[MeanSquares], tuple[Floats, Floats]]]] = {
    "1_1": ("one rating, coders differ by item", lambda s: (s.bms - s.wms, s.bms + (s.k - 1) * s.wms)),
    "2_1": (
        "one rating, absolute agreement",
        lambda s: (s.bms - s.ems, s.bms + (s.k - 1) * s.ems + divide(s.k * (s.jms - s.ems), s.n)),
    ),
    "3_1": ("one rating, consistency", lambda s: (s.bms - s.ems, s.bms + (s.k - 1) * s.ems)),
    "1_k": ("mean rating, coders differ by item", lambda s: (s.bms - s.wms, s.bms)),
    "2_k": ("mean rating, absolute agreement", lambda s: (s.bms - s.ems, s.bms + divide(s.jms - s.ems, s.n))),
    "3_k": ("mean rating, consistency", lambda s: (s.bms - s.ems, s.bms)),
}
INTRACLASS_MEASURES = [
    LabelMeasure(
        Measure(
            f"icc_{form}",
            f"ICC({form.replace('_', ',')})",
            f"Intraclass correlation: {meaning}.",
            citation=references.SHROUT_FLEISS,
            when_empty="no item was rated by every coder",
            when_constant="the items that every coder rated are too few, or do not differ",
        ),
        partial(_intraclass, ratio),
        True,
    )
    for form, (meaning, ratio) in _FORMS.items()
]

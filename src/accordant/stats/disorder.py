"""Scores of the form 1 - observed / expected, whose chance term is worked out over the corpus and then held fixed.

Each unit keeps its part of that term when units are left out or drawn for an interval.
"""

import numpy as np

from accordant.stats.arrays import Floats
from accordant.stats.coefficients import Column, from_disagreement
from accordant.stats.intervals import Resampling, with_interval
from accordant.stats.score import Measure, Score
from accordant.stats.summing import AllThenAllButEach, Summing, Weighted


def disorder_column(observed: Floats, expected: Floats, items: Floats) -> Column:
    """Disorder has no upper end, so there is no observed or expected agreement to give."""
    unknown = np.full(len(observed), np.nan)
    return Column(from_disagreement(observed, expected, expected).value, unknown, unknown, items)


def disorder_score(
    measure: Measure, observed: Floats, expected: Floats, items: int, resampling: Resampling | None
) -> Score:
    def column(summing: Summing) -> Column:
        return disorder_column(summing.add(observed), summing.add(expected), np.array([items], float))

    whole = column(AllThenAllButEach())
    score = whole.score(0, measure)
    if resampling is None:
        return score
    return with_interval(
        score, measure.bounds, resampling, whole.value[1:], lambda weights: column(Weighted(weights)).value
    )

"""95% intervals over independent units: the jackknife by default, or the BCa bootstrap."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from accordant.stats.arrays import Floats
from accordant.stats.score import Score
from accordant.stats.student import critical_value

FEWEST_UNITS = 3
_TAIL = 0.025
_DUST = 1e-12
_WEIGHTS_AT_ONCE = 1 << 21


@dataclass(frozen=True)
class Resampling:
    """The jackknife, or with `draws` above 0 the bootstrap."""

    draws: int = 0
    seed: int = 0
    unit: str = "document"


def with_interval(
    score: Score,
    bounds: tuple[float, float],
    resampling: Resampling,
    left_out: Floats,
    reweighted: Callable[[Floats], Floats],
    copies: Floats | None = None,
) -> Score:
    """`score` with its interval, or with the reason that it has none.

    `left_out[i]` is the score without unit i. `reweighted` takes a row of unit weights for each draw and gives
    a score for each. Equal units may be collapsed into one, with their number in `copies`.
    """
    if score.value is None:
        return score
    copies = np.ones(len(left_out)) if copies is None else copies
    units = round(copies.sum())
    if units < FEWEST_UNITS:
        return replace(score, units=units, no_interval=f"it rests on fewer than three {resampling.unit}s")
    if not np.isfinite(left_out).all():
        return replace(score, units=units, no_interval=f"without one {resampling.unit} it is undefined")
    influence = (left_out * copies).sum() / units - left_out
    error = math.sqrt((units - 1) / units * (influence**2 * copies).sum())
    if not bounds[0] + _DUST < score.value < bounds[1] - _DUST:
        return replace(score, units=units, no_interval="the value is at the end of its range")
    if error < _DUST:
        return replace(score, units=units, no_interval=f"it does not vary between {resampling.unit}s")
    if resampling.draws:
        return _bca(replace(score, units=units), _draw(reweighted, copies, resampling), influence, copies)
    low, high = transformed_interval(score.value, error, units, bounds)
    return replace(score, low=low, high=high, error=error, units=units)


def transformed_interval(value: float, error: float, units: int, bounds: tuple[float, float]) -> tuple[float, float]:
    """A t interval on Fisher's z scale, which keeps it inside `bounds`."""
    middle, half = (bounds[0] + bounds[1]) / 2, (bounds[1] - bounds[0]) / 2
    centred = (value - middle) / half
    reach = critical_value(units - 1) * error / half / (1 - centred**2)
    z = math.atanh(centred)
    return middle + half * math.tanh(z - reach), middle + half * math.tanh(z + reach)


def _draw(reweighted: Callable[[Floats], Floats], copies: Floats, resampling: Resampling) -> Floats:
    random = np.random.default_rng(resampling.seed)
    units, at_once = round(copies.sum()), max(1, _WEIGHTS_AT_ONCE // len(copies))
    sizes = [min(at_once, resampling.draws - done) for done in range(0, resampling.draws, at_once)]
    return np.concatenate(
        [reweighted(random.multinomial(units, copies / units, size).astype(np.float64)) for size in sizes]
    )


def _bca(score: Score, draws: Floats, influence: Floats, copies: Floats) -> Score:
    defined = draws[np.isfinite(draws)]
    if len(defined) < (1 - 2 * _TAIL) * len(draws):
        return replace(score, no_interval="it is undefined in more than 5% of the bootstrap draws")
    below = float(np.mean(defined < score - _DUST) + np.mean(defined <= score + _DUST)) / 2
    if not 0 < below < 1:
        return replace(score, no_interval="all bootstrap draws fall on one side of it")
    normal = NormalDist()
    bias = normal.inv_cdf(below)
    acceleration = (influence**3 * copies).sum() / (6 * (influence**2 * copies).sum() ** 1.5)
    shifted = [bias + normal.inv_cdf(level) for level in (_TAIL, 1 - _TAIL)]
    low, high = np.quantile(defined, [normal.cdf(bias + z / (1 - acceleration * z)) for z in shifted])
    return replace(score, low=float(low), high=float(high), error=float(defined.std(ddof=1)))

"""Tests behind the findings. They err on the side of silence."""

import numpy as np

from accordant.stats.arrays import Count, Floats, divide
from accordant.stats.student import upper_tail

# A result draws on at most five families of tests, so that its chance of any false finding stays under 5%.
FAMILY_LEVEL = 0.01


def excess_p_values(excess: Floats, squares: Floats, null_variance: Floats, units: Count, tests: Count) -> Floats:
    """One-sided p-values, after Bonferroni's correction for `tests`, that sums over independent units exceed 0.

    `tests` may differ between them, so long as its reciprocals add up to at most 1 over all tests that could be made.
    `squares` sums the square of each unit's term. The variance is the larger of the one seen between units, which
    allows for dependence within a document, and the one under the null hypothesis, which guards small counts.
    """
    units, tests = np.broadcast_to(units, excess.shape), np.broadcast_to(tests, excess.shape)
    seen = divide((squares - divide(excess**2, units)) * units, units - 1)
    t = divide(excess, np.sqrt(np.maximum(np.maximum(seen, null_variance), 0)))
    p = np.ones(len(t))
    # Where even this lower bound on the normal tail is too large, the exact tail is not worth its time.
    floor = np.exp(-(t**2) / 2) * np.abs(t) / (1 + t**2) / np.sqrt(2 * np.pi)
    for at in np.flatnonzero((t > 0) & (units >= 3) & (floor * tests < 1)):
        p[at] = min(1.0, tests[at] * upper_tail(t[at], units[at] - 1))
    return p

"""Student's t distribution. Importing SciPy's would take longer than scoring a usual corpus."""

import math
from functools import cache
from statistics import NormalDist

_NORMAL_FROM = 1e7  # degrees of freedom beyond which the two distributions agree to seven digits


def upper_tail(t: float, freedom: float) -> float:
    """The probability of a value above `t`."""
    if t < 0:
        return 1 - upper_tail(-t, freedom)
    if t == 0 or freedom > _NORMAL_FROM or math.isinf(t):
        return math.erfc(t / math.sqrt(2)) / 2
    a, x, rest = freedom / 2, freedom / (freedom + t * t), t * t / (freedom + t * t)
    if x < (a + 1) / (a + 2.5):
        return _incomplete_beta(a, 0.5, x, rest) / 2
    return (1 - _incomplete_beta(0.5, a, rest, x)) / 2


@cache
def critical_value(freedom: float, tail: float = 0.025) -> float:
    """The value that leaves `tail` above it, by Newton's method from the normal one, which is always below it."""
    t = -NormalDist().inv_cdf(tail)
    if freedom > _NORMAL_FROM:
        return t
    log_scale = math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2) - math.log(freedom * math.pi) / 2
    for _ in range(100):
        density = math.exp(log_scale - (freedom + 1) / 2 * math.log1p(t * t / freedom))
        step = (upper_tail(t, freedom) - tail) / density
        t += step
        if abs(step) < 1e-9 * t:
            break
    return t


def _incomplete_beta(a: float, b: float, x: float, rest: float) -> float:
    """The regularised function, by its continued fraction. `rest` is 1 - x without the rounding."""
    if x == 0:
        return 0.0
    log_front = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b) + a * math.log(x) + b * math.log(rest)
    fraction, numerators, denominators = 1.0, 1.0, 0.0
    for step in range(1, 20_000):
        m = step // 2
        factor = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        term = factor * x / ((a + step - 1) * (a + step))
        denominators = 1 / (1 + term * denominators or 1e-300)
        numerators = 1 + term / numerators or 1e-300
        fraction *= numerators * denominators
        if abs(numerators * denominators - 1) < 1e-14:
            break
    return math.exp(log_front) / (a * fraction)

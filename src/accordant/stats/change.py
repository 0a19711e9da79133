"""How a score changed between two independent rounds."""

import math
from typing import NamedTuple

from accordant.stats.score import Score
from accordant.stats.student import critical_value


class Change(NamedTuple):
    old: float | None
    new: float | None
    change: float | None = None
    low: float | None = None
    high: float | None = None
    verdict: str = "no interval"


def change_between(old: Score, new: Score, higher_is_better: bool) -> Change:
    """Welch's 95% interval, from the two standard errors."""
    if old.value is None or new.value is None:
        return Change(old.value, new.value, verdict="undefined")
    change = new.value - old.value
    if old.error is None or new.error is None:
        return Change(old.value, new.value, change)
    error = math.hypot(old.error, new.error)
    freedom = 1 / ((old.error / error) ** 4 / (old.units - 1) + (new.error / error) ** 4 / (new.units - 1))
    reach = critical_value(freedom) * error
    verdict = "no clear change" if abs(change) <= reach else "better" if (change > 0) == higher_is_better else "worse"
    return Change(old.value, new.value, change, change - reach, change + reach, verdict)

"""NumPy and Polars work outside the interpreter's lock, so threads pay on long columns."""

from collections.abc import Callable
from typing import Any

_WORTH_THREADS = 200_000  # rows
_MOST_FOR_THREADS = 20_000_000  # beyond that, two steps at once would take too much memory


def at_once(rows: int, *steps: Callable[[], Any]) -> list[Any]:
    """The outcomes of steps that do not depend on one another."""
    if not _WORTH_THREADS <= rows <= _MOST_FOR_THREADS:
        return [step() for step in steps]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(2) as threads:
        return list(threads.map(lambda step: step(), steps))

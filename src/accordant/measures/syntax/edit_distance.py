"""Zhang and Shasha's tree edit distance at unit costs. Numba compiles this same code if it is installed."""

import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from itertools import accumulate
from typing import Any

import numpy as np

from accordant.model.syntax import Shape
from accordant.stats.arrays import Codes, Floats

_WORTH_COMPILING = 3_000_000  # cells; fewer are done before Numba has loaded
_PAIRS_AT_ONCE = 1_000


def edit_distances(
    labels: Any, leftmost: Any, keyroots: Any, starts: Any, first: Any, second: Any, trees: Any, forests: Any, out: Any
) -> None:
    """Trees lie end to end, each node after its children. `trees` and `forests` are square tables to work in."""
    for pair in range(len(first)):
        a, b = starts[first[pair]], starts[second[pair]]
        size, other_size = starts[first[pair] + 1] - a, starts[second[pair] + 1] - b
        for i in range(size):
            for j in range(other_size if keyroots[a + i] else 0):
                if not keyroots[b + j]:
                    continue
                low, other_low = leftmost[a + i], leftmost[b + j]
                above = forests[low]
                for y in range(other_low, j + 2):
                    above[y] = y - other_low
                for x in range(low, i + 1):
                    row, before, of_trees, label = forests[x + 1], forests[leftmost[a + x]], trees[x], labels[a + x]
                    best = row[other_low] = x - low + 1
                    on_path = leftmost[a + x] == low
                    for y in range(other_low, j + 1):
                        left = leftmost[b + y]
                        both = on_path and left == other_low
                        matched = above[y] + (label != labels[b + y]) if both else before[left] + of_trees[y]
                        best = row[y + 1] = min(best + 1, above[y + 1] + 1, matched)
                        if both:
                            of_trees[y] = best
                    above = row
        out[pair] = trees[size - 1][other_size - 1]


def can_compile() -> bool:
    return find_spec("numba") is not None


@cache
def _compiled() -> Callable[..., None]:
    import numba

    compiled: Callable[..., None] = numba.njit(cache=True, nogil=True)(edit_distances)
    return compiled


def _mirrored(shape: Shape) -> Shape:
    """Read from the top down and left to right, and then backwards."""
    depth, ends = [0] * len(shape.sizes), list[int]()
    for node in reversed(range(len(depth))):
        while ends and ends[-1] > node:
            ends.pop()
        depth[node] = len(ends)
        ends.append(node - shape.sizes[node] + 1)
    order = sorted(range(len(depth)), key=lambda node: -(node - shape.sizes[node] + 1 + depth[node]))
    return Shape(tuple(shape.labels[node] for node in order), tuple(shape.sizes[node] for node in order), shape.length)


def _keyroots(shape: Shape) -> set[int]:
    """The highest node over each leftmost leaf."""
    return set({node - size: node for node, size in enumerate(shape.sizes)}.values())


def _work(shape: Shape) -> int:
    return sum(shape.sizes[node] for node in _keyroots(shape))


class Forest:
    """Trees, ready to be compared. Mirroring them all keeps their distances, and is quicker if they branch right."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self.work, shapes = min(
            ((list(map(_work, each)), each) for each in (shapes, list(map(_mirrored, shapes)))),
            key=lambda way: sum(way[0]),
        )
        code: dict[str, int] = {}
        self._columns = (
            [code.setdefault(label, len(code)) for shape in shapes for label in shape.labels],
            [node - size + 1 for shape in shapes for node, size in enumerate(shape.sizes)],
            [
                int(node in roots)
                for shape in shapes
                for roots in [_keyroots(shape)]
                for node in range(len(shape.sizes))
            ],
            list(accumulate((len(shape.sizes) for shape in shapes), initial=0)),
        )
        self._side = max((len(shape.sizes) for shape in shapes), default=0) + 1

    def distances(self, first: Codes, second: Codes) -> Floats:
        work, side = np.array(self.work, float), self._side
        if not can_compile() or ("numba" not in sys.modules and work[first] @ work[second] < _WORTH_COMPILING):
            found = [0] * len(first)
            trees, forests = ([[0] * side for _ in range(side)] for _ in range(2))
            edit_distances(*self._columns, first.tolist(), second.tolist(), trees, forests, found)
            return np.array(found, float)
        columns, compiled, out = (
            [np.array(column, np.int64) for column in self._columns],
            _compiled(),
            np.zeros(len(first)),
        )

        def chunk(start: int) -> None:
            rows = slice(start, start + _PAIRS_AT_ONCE)
            compiled(
                *columns,
                first[rows].astype(np.int64),
                second[rows].astype(np.int64),
                *np.zeros((2, side, side), np.int32),
                out[rows],
            )

        with ThreadPoolExecutor(os.cpu_count()) as threads:
            list(threads.map(chunk, range(0, len(first), _PAIRS_AT_ONCE)))
        return out

"""Zhang and Shasha's tree edit distance at unit costs. Numba compiles this same code if it is installed."""

import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from itertools import accumulate, chain
from typing import Any

import numpy as np

from accordant.model.syntax import Shape
from accordant.stats.arrays import Codes, Floats

_WORTH_COMPILING = 3_000_000  # cells; fewer are done before Numba has loaded
_PAIRS_AT_ONCE = 1_000


def edit_distances(  # noqa: C901 (Numba compiles one function; helpers would need compiling too)
    labels: Any,
    leftmost: Any,
    starts: Any,
    keyroots: Any,
    root_starts: Any,
    first: Any,
    second: Any,
    trees: Any,
    forests: Any,
    out: Any,
) -> None:
    """Trees lie end to end, each node after its children. `trees` and `forests` are square tables to work in.

    `keyroots` has only inner nodes. A leaf's distance to a subtree is that subtree's size, less 1 if it has the label.
    """
    for pair in range(len(first)):
        a, b = first[pair], second[pair]
        own, own_left = labels[starts[a] : starts[a + 1]], leftmost[starts[a] : starts[a + 1]]
        other, other_left = labels[starts[b] : starts[b + 1]], leftmost[starts[b] : starts[b + 1]]
        for x in range(len(own)):
            if own_left[x] == x:
                seen, label, of_trees = -1, own[x], trees[x]
                for y in range(len(other)):
                    seen = y if other[y] == label else seen
                    of_trees[y] = y - other_left[y] + (seen < other_left[y])
        for y in range(len(other)):
            if other_left[y] == y:
                seen, label = -1, other[y]
                for x in range(len(own)):
                    seen = x if own[x] == label else seen
                    trees[x][y] = x - own_left[x] + (seen < own_left[x])
        for i in keyroots[root_starts[a] : root_starts[a + 1]]:
            for j in keyroots[root_starts[b] : root_starts[b + 1]]:
                low, other_low = own_left[i], other_left[j]
                above = forests[low]
                for y in range(other_low, j + 2):
                    above[y] = y - other_low
                for x in range(low, i + 1):
                    row, before, of_trees, label = forests[x + 1], forests[own_left[x]], trees[x], own[x]
                    best = row[other_low] = x - low + 1
                    path = other_low if own_left[x] == low else -1
                    for y in range(other_low, j + 1):
                        deleted = above[y + 1]
                        best = deleted + 1 if deleted < best else best + 1  # uncompiled, min() is far slower
                        if other_left[y] == path:
                            matched = above[y] + (label != other[y])
                            best = of_trees[y] = matched if matched < best else best
                        else:
                            matched = before[other_left[y]] + of_trees[y]
                            best = matched if matched < best else best
                        row[y + 1] = best
                    above = row
        out[pair] = trees[len(own) - 1][len(other) - 1]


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


def _keyroots(shape: Shape) -> list[int]:
    """The highest node over each leftmost leaf, unless that is the leaf itself."""
    return sorted({node - size: node for node, size in enumerate(shape.sizes) if size > 1}.values())


def _work(shape: Shape) -> int:
    return sum(shape.sizes[node] for node in _keyroots(shape)) + shape.sizes.count(1)


class Forest:
    """Trees, ready to be compared. Mirroring them all keeps their distances, and is quicker if they branch right."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self.work, shapes = min(
            ((list(map(_work, each)), each) for each in (shapes, list(map(_mirrored, shapes)))),
            key=lambda way: sum(way[0]),
        )
        code: dict[str, int] = {}
        roots = list(map(_keyroots, shapes))
        self._columns = (
            [code.setdefault(label, len(code)) for shape in shapes for label in shape.labels],
            [node - size + 1 for shape in shapes for node, size in enumerate(shape.sizes)],
            list(accumulate((len(shape.sizes) for shape in shapes), initial=0)),
            list(chain.from_iterable(roots)),
            list(accumulate(map(len, roots), initial=0)),
        )
        self._side = max((len(shape.sizes) for shape in shapes), default=0) + 1

    def distances(self, first: Codes, second: Codes) -> Floats:
        work, side = np.array(self.work, float), self._side
        if not can_compile() or ("numba" not in sys.modules and work[first] @ work[second] < _WORTH_COMPILING):
            found = [0] * len(first)
            trees, forests = ([[0] * side for _ in range(side)] for _ in range(2))
            edit_distances(*self._columns, first.tolist(), second.tolist(), trees, forests, found)
            return np.array(found, float)
        # Unsigned indices spare the compiled code its checks for negative ones.
        columns, compiled, out = (
            [np.array(column, np.uint32) for column in self._columns],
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

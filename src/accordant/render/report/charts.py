"""Where a chart's marks go. The templates draw them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from accordant.render.score_table import document_rows
from accordant.result.agreement import Agreement
from accordant.result.patterns import Cell, ConfusionMatrix

MOST_IN_A_HEAT_MAP = 30
_BINS = 20


class Axis(NamedTuple):
    low: float

    def at(self, value: float) -> str:
        return f"{100 * min(1.0, max(0.0, (value - self.low) / (1 - self.low))):.1f}%"

    def between(self, low: float, high: float) -> str:
        return f"left:{self.at(low)};right:calc(100% - {self.at(high)})"

    @property
    def ticks(self) -> list[float]:
        return [tick for tick in (-1, -0.5, 0, 0.5, 1) if tick >= self.low]


def axis_for(result: Agreement) -> Axis:
    scores = [result.main_scores[name] for name in result.headline]
    lowest = min((score.value if score.low is None else score.low) or 0.0 for score in scores)
    return Axis(0.0 if lowest >= 0 else -0.5 if lowest >= -0.5 else -1.0)


def bands(result: Agreement) -> list[tuple[float, float, str]]:
    return [(low, high, name) for (low, name), (high, _) in pairwise([*result.scale.bands, (1.0, "")])]


class Tile(NamedTuple):
    text: str
    shade: float  # from 0 to 1


class HeatMap(NamedTuple):
    title: str
    caption: str
    names: Sequence[str]
    tiles: Sequence[Sequence[Tile]]


def pair_map(result: Agreement) -> HeatMap | None:
    if len(result.pairs) < 2:
        return None
    lead, coders = result.headline[0], result.coders[:MOST_IN_A_HEAT_MAP]

    def tile(first: str, second: str) -> Tile:
        scores = result.pairs.get((min(first, second), max(first, second)))
        value = scores[lead].value if scores else None
        return Tile("–" if scores else "", 0) if value is None else Tile(f"{value:.2f}", max(0.0, value))

    caption = f"{result.measures[lead].title}. An empty cell means that the two share no work."
    caption += f" The first {len(coders)} coders are shown." if len(coders) < len(result.coders) else ""
    return HeatMap("Agreement by pair of coders", caption, coders, [[tile(a, b) for b in coders] for a in coders])


def confusion_map(matrix: ConfusionMatrix) -> HeatMap:
    shown = range(min(len(matrix.labels), MOST_IN_A_HEAT_MAP))
    totals = np.zeros(len(matrix.labels))
    for (row, _), count in matrix.counts.items():
        totals[row] += count

    def tile(row: int, column: int) -> Tile:
        count = matrix.counts.get((row, column), 0)
        text = "" if not count else f"{count:,.0f}" if count >= 0.5 else "<1"
        return Tile(text, float(count and (count / totals[row]) ** 0.5))

    caption = (
        "Rows are {}'s answers and columns {}'s.".format(*matrix.axes)
        if matrix.axes
        else "When one coder gave the row's answer, what another gave."
    )
    caption += " A darker cell is a larger share of its row."
    caption += (
        f" The first {len(shown)} of {len(matrix.labels):,} are shown." if len(shown) < len(matrix.labels) else ""
    )
    return HeatMap(matrix.title, caption, matrix.labels[: len(shown)], [[tile(a, b) for b in shown] for a in shown])


class ByDocument(NamedTuple):
    names: Sequence[str]
    rows: Sequence[Sequence[Cell]]  # worst first
    axis: Axis
    bins: Sequence[int]


def by_document(result: Agreement) -> ByDocument | None:
    documents = result.main_documents
    names = [name for name in result.headline if name in documents.columns][:6]
    if len(documents) < 2 or not names:
        return None
    values = documents.columns[names[0]].value
    rows = list(document_rows(documents, names))
    defined = values[np.isfinite(values)]
    axis = Axis(0.0 if (defined >= 0).all() else -1.0)
    bins = np.histogram(np.maximum(defined, -1), _BINS, (axis.low, 1.0))[0].tolist()
    return ByDocument(names, [rows[at] for at in np.argsort(values, kind="stable")], axis, bins)

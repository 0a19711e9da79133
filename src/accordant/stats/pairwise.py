"""The scorer for measures that compare each pair of coders by itself and then add the pairs up."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from accordant.stats.arrays import Codes, Floats
from accordant.stats.coefficients import Column, Estimate
from accordant.stats.intervals import Resampling, with_interval
from accordant.stats.score import Measure, Score
from accordant.stats.scorer import Selection
from accordant.stats.summing import AllThenAllButEach, EachAlone, PairPart, Weighted
from accordant.stats.tallies import Cells, Pair, Sums, Tallies


@dataclass(frozen=True)
class PairMeasure:
    """A score: its declaration, the part of the tally that it reads, and its function of that part's sum."""

    measure: Measure
    part: str
    compute: Callable[[Any], Estimate]
    # For the rare measure whose chance term spans all coders: its function of the part summed over several pairs.
    compute_pooled: Callable[[Any], Estimate] | None = None


class PairwiseScorer:
    def __init__(self, definitions: Sequence[PairMeasure], tallies: Tallies) -> None:
        self._definitions = definitions
        self._tallies = tallies
        self._rows = {name: _rows_by_pair(part.pair) for name, part in tallies.items()}

    @property
    def measures(self) -> list[Measure]:
        return [definition.measure for definition in self._definitions]

    def pairs(self) -> set[Pair]:
        """The pairs of coders who share work."""
        return {pair for rows in self._rows.values() for pair in rows}

    def scores(
        self, selection: Selection, resampling: Resampling | None, only: Collection[str] | None = None
    ) -> dict[str, Score]:
        wanted = [each for each in self._definitions if only is None or each.measure.name in only]
        return {
            definition.measure.name: _score(definition.measure, compute, parts, resampling)
            for definition, compute, parts in self._prepared(wanted, selection)
        }

    def by_document(self, selection: Selection, document_of_unit: Codes, documents: int) -> Mapping[str, Column]:
        columns = {}
        for definition, compute, parts in self._prepared(self._definitions, selection, document_of_unit):
            sums, corrected = np.zeros((4, documents)), False
            for part in parts:
                estimate = compute(part.summed(EachAlone()))
                sums[:, part.units] += _stacked(estimate)
                corrected = estimate.corrected
            columns[definition.measure.name] = _unstacked(sums, corrected).column()
        return columns

    def _prepared(
        self, definitions: Iterable[PairMeasure], selection: Selection, regrouped: Codes | None = None
    ) -> Iterable[tuple[PairMeasure, Callable[[Any], Estimate], list[PairPart]]]:
        """Each definition with its function and the selected pairs' parts, which neighbours in the list share."""
        prepared: tuple[str, bool] | None = None
        parts: list[PairPart] = []
        for definition in definitions:
            pooled = definition.compute_pooled if selection.reference is None and len(selection.coders) > 2 else None
            if prepared != (definition.part, bool(pooled)):
                prepared = (definition.part, bool(pooled))
                chosen = self._chosen(definition.part, selection, bool(pooled))
                parts = [
                    PairPart(part if regrouped is None else replace(part, unit=regrouped[part.unit])) for part in chosen
                ]
            yield definition, pooled or definition.compute, parts

    def _chosen(self, name: str, selection: Selection, pooled: bool) -> list[Sums | Cells]:
        if name not in self._tallies:
            return []
        part, rows_of = self._tallies[name], self._rows[name]
        if selection.reference is None and len(selection.coders) ** 2 > len(rows_of):
            members = set(selection.coders)
            chosen = [rows for pair, rows in rows_of.items() if members.issuperset(pair)]
        else:
            chosen = [rows_of[pair] for pair in selection.pairs() if pair in rows_of]
        if pooled and chosen:
            chosen = [np.concatenate(chosen)]
        if selection.units is not None:
            chosen = [rows[selection.units[part.unit[rows]]] for rows in chosen]
        return [part.take(rows) for rows in chosen if len(rows)]


def _rows_by_pair(pairs: Codes) -> dict[Pair, Codes]:
    if not len(pairs):
        return {}
    keys = pairs[:, 0].astype(np.int64) << 32 | pairs[:, 1]
    order = np.argsort(keys, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)
    return {(int(pairs[rows[0], 0]), int(pairs[rows[0], 1])): rows for rows in groups}


def _stacked(estimate: Estimate) -> Floats:
    stacked = np.empty((4, np.size(estimate.best)))
    stacked[0], stacked[1], stacked[2], stacked[3] = estimate.observed, estimate.expected, estimate.best, estimate.items
    return stacked


def _unstacked(sums: Floats, corrected: bool) -> Estimate:
    return Estimate(sums[0], sums[1], sums[2], sums[3], corrected)


def _score(
    measure: Measure, compute: Callable[[Any], Estimate], parts: list[PairPart], resampling: Resampling | None
) -> Score:
    if not parts:
        return Score(None, undefined=measure.when_empty)
    units = parts[0].units if len(parts) == 1 else np.unique(np.concatenate([part.units for part in parts]))
    places = [np.searchsorted(units, part.units) for part in parts]
    total, change = np.zeros((4, 1)), np.zeros((4, len(units)))
    for part, place in zip(parts, places, strict=True):
        estimate = compute(part.summed(AllThenAllButEach()))
        sums = _stacked(estimate)
        total += sums[:, :1]
        change[:, place] += sums[:, 1:] - sums[:, :1]
    score = _unstacked(total, estimate.corrected).column().score(0, measure)
    if resampling is None:
        return score

    def reweighted(weights: Floats) -> Floats:
        drawn = np.zeros((4, len(weights)))
        for part, place in zip(parts, places, strict=True):
            drawn += _stacked(compute(part.summed(Weighted(weights[:, place]))))
        return _unstacked(drawn, estimate.corrected).value

    left_out = _unstacked(total + change, estimate.corrected).value
    return with_interval(score, measure.bounds, resampling, left_out, reweighted)

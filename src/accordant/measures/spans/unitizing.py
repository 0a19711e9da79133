"""Krippendorff's unitizing alpha in its 2004 form. Disagreements here are multiplied by the squared length."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from accordant.measures import references
from accordant.measures.spans.units import Units
from accordant.stats.arrays import Codes, Floats, compact, divide, ranges, run_lengths, run_starts, sum_by
from accordant.stats.coefficients import Column
from accordant.stats.disorder import disorder_column, disorder_score
from accordant.stats.intervals import Resampling
from accordant.stats.score import Measure, Score
from accordant.stats.scorer import Selection

UNITIZING_ALPHA = Measure(
    "unitizing_alpha",
    "Krippendorff's unitizing alpha",
    "Agreement beyond chance on where spans lie. Long spans weigh far more than short ones.",
    citation=references.KRIPPENDORFF,
    has_scale=True,
    when_empty="the documents that every coder did have no spans",
)


class _Terms(NamedTuple):
    """What each span adds to the observed and to the expected disagreement."""

    units: Units
    observed: Floats
    expected: Floats
    documents: Codes


class UnitizingScorer:
    measures = (UNITIZING_ALPHA,)

    def __init__(self, units: Units) -> None:
        self._units = units.take(units.is_free)
        self._is_whole = not (np.any(units.start % 1) or np.any(units.end % 1) or np.any(units.lengths % 1))

    def _terms(self, selection: Selection, end_to_end: bool) -> _Terms:
        units, present = self._units.selected(selection, every_coder=True)
        lengths = np.where(present > 0, units.lengths, 0.0)
        shift = (np.cumsum(lengths) - lengths)[units.document] * end_to_end
        # A group is one label on one continuum.
        keys, group = compact(
            (units.document * (not end_to_end)) * len(units.labels) + units.label, len(lengths) * len(units.labels)
        )
        order = np.lexsort((units.start + shift, units.coder, group))
        units, group, shift = units.take(order), group[order], shift[order]
        length = np.full(len(keys), lengths.sum()) if end_to_end else lengths[keys // max(len(units.labels), 1)]
        coders, start, end = int(present.max(initial=2)), units.start + shift, units.end + shift
        observed = _observed(group, units.coder, start, end, coders)
        return _Terms(
            units, observed, _expected(group, units.coder, start, end, length, coders), np.flatnonzero(present)
        )

    def scores(
        self, selection: Selection, resampling: Resampling | None, only: Collection[str] | None = None
    ) -> Mapping[str, Score]:
        if only is not None and UNITIZING_ALPHA.name not in only:
            return {}
        if not self._is_whole:
            return {
                UNITIZING_ALPHA.name: Score(
                    None, undefined="it counts positions, and the offsets are not whole numbers"
                )
            }
        units, observed, expected, documents = self._terms(selection, end_to_end=True)
        observed_sums, expected_sums = (
            sum_by(units.document, each, len(units.lengths))[documents] for each in (observed, expected)
        )
        return {
            UNITIZING_ALPHA.name: disorder_score(
                UNITIZING_ALPHA, observed_sums, expected_sums, len(observed), resampling
            )
        }

    def _by(self, terms: _Terms, key: Codes, size: int) -> Column:
        observed, expected, spans = (sum_by(key, each, size) for each in (terms.observed, terms.expected, None))
        return disorder_column(observed, expected * self._is_whole, spans)

    def by_document(self, selection: Selection, document_of_unit: Codes, documents: int) -> Mapping[str, Column]:
        terms = self._terms(selection, end_to_end=False)
        return {UNITIZING_ALPHA.name: self._by(terms, terms.units.document, documents)}

    def by_label(self, selection: Selection) -> dict[str, float]:
        terms, labels = self._terms(selection, end_to_end=True), self._units.labels
        return dict(zip(labels, self._by(terms, terms.units.label, len(labels)).value.tolist(), strict=True))


def _keyed(group: Codes, values: Floats) -> Floats:
    """Numbers that sort by group and then value, as complex numbers do."""
    return np.asarray(group + 1j * values)


def _observed(group: Codes, coder: Codes, start: Floats, end: Floats, coders: int) -> Floats:
    """Against each other coder: half the squared shifts of the ends to each span that it overlaps, else its length²."""
    summed, met = np.zeros(len(group)), np.zeros(len(group))
    for other in np.unique(coder):
        theirs, rest = np.flatnonzero(coder == other), np.flatnonzero(coder != other)
        first = np.searchsorted(_keyed(group[theirs], end[theirs]), _keyed(group[rest], start[rest]), side="right")
        count = np.searchsorted(_keyed(group[theirs], start[theirs]), _keyed(group[rest], end[rest])) - first
        own, partner = np.repeat(rest, count), theirs[ranges(first, count)]
        summed += sum_by(own, (start[own] - start[partner]) ** 2 + (end[own] - end[partner]) ** 2, len(group)) / 2
        met[rest] += count > 0
    return (summed + (coders - 1 - met) * (end - start) ** 2) * 2 / (coders * (coders - 1))


def _expected(group: Codes, coder: Codes, start: Floats, end: Floats, length: Floats, coders: int) -> Floats:
    if not len(group):
        return np.zeros(0)
    size, firsts = end - start, run_starts(group * np.int64(coder.max() + 1) + coder)
    lasts = firsts + run_lengths(firsts, len(group)) - 1
    before = start - np.roll(end, 1)
    before[firsts] = start[firsts]
    gaps = np.sort(np.concatenate([_keyed(group, before), _keyed(group[lasts], length[group[lasts]] - end[lasts])]))
    low = np.searchsorted(gaps, _keyed(group, size))
    high = np.searchsorted(gaps.real, group, side="right")
    summed, whole = np.append(0, np.cumsum(gaps.imag)), length[group]
    idle = coders - np.bincount(group[firsts])[group]  # each has one gap, the whole length
    places = summed[high] - summed[low] - (high - low) * (size - 1) + idle * (whole - size + 1)
    within = (np.bincount(group)[group] - 1) / 3 * (2 * size**3 - 3 * size**2 + size)
    pairs = coders * whole * (coders * whole - 1) - sum_by(group, size * (size - 1), 0)[group]
    return divide(2 * whole * (within + size**2 * places), pairs)

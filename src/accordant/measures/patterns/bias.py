"""Coders who favour a label, rate higher, or differ from the rest more than the others do.

Each test compares a coder with the others on the same items, under the hypothesis that the coders of an item
could be swapped. With two coders and independent items it is McNemar's test of equal marginals.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from accordant.result.patterns import Finding, Patterns, PatternTable, cells_of
from accordant.stats.arrays import Codes, Floats, compact, divide, ranges, sum_by
from accordant.stats.significance import FAMILY_LEVEL, excess_p_values
from accordant.stats.votes import Votes

MOST_ROWS = 50
_RATINGS_AT_ONCE = 1 << 16


class _Terms(NamedTuple):
    """For each test, sums over items of: a coder's value less the others' mean, its square, its null variance."""

    excess: Floats
    squares: Floats
    variance: Floats


def _terms(votes: Votes, test: Codes, tests: int, item: Codes, excess: Floats, variance: Floats) -> _Terms:
    copies = votes.copies[item]
    weighted = excess * copies
    if votes.unit is None:
        squares = sum_by(test, weighted * excess, tests)
    else:
        keys, entry = np.unique(votes.unit[item].astype(np.int64) * tests + test, return_inverse=True)
        squares = sum_by(keys % tests, sum_by(entry, weighted, len(keys)) ** 2, tests)
    return _Terms(sum_by(test, weighted, tests), squares, sum_by(test, variance * copies, tests))


def _units_rated(votes: Votes, coders: int) -> Floats:
    if votes.unit is None:
        return sum_by(votes.coder, votes.weights, coders)
    keys = np.unique(votes.unit[votes.item].astype(np.int64) * coders + votes.coder)
    return sum_by(keys % coders, np.ones(len(keys)), coders)


def label_bias(
    votes: Votes, labels: Sequence[str], coders: Sequence[str], noun: str, phrase: str = 'chooses "{}"'
) -> Patterns:
    """The labels that a coder gives more, or less, often than the others do on the same items."""
    keys, terms = _label_terms(votes, len(coders))
    if not len(keys):
        return Patterns()
    coder, label = keys // votes.labels, keys % votes.labels
    units = _units_rated(votes, len(coders))
    two = np.count_nonzero(units) == 2  # then one coder's surplus is the other's lack, and is named once
    tests = int(np.count_nonzero(units) * np.count_nonzero(votes.frequencies)) * (1 if two else 2)
    p = excess_p_values(np.abs(terms.excess), terms.squares, terms.variance, units[coder], tests)
    shown = np.flatnonzero(terms.excess > 0 if two else np.abs(terms.excess) > 1e-9)
    if np.count_nonzero(votes.frequencies) == 2:  # and so is one label's surplus the other's lack
        shown = shown[label[shown] != votes.frequencies.argmax()]
    shown = shown[np.lexsort((-np.abs(terms.excess[shown]).round(9), p[shown] >= FAMILY_LEVEL))][:MOST_ROWS]
    own = _uses(votes, keys[shown])
    findings, rows = [], []
    for at, uses in zip(shown.tolist(), own.tolist(), strict=True):
        who, what, others = coders[coder[at]], labels[label[at]], uses - terms.excess[at]
        rows.append((who, what, round(uses), *cells_of(others, p[at])))
        if p[at] < FAMILY_LEVEL:
            rest = next(coders[c] for c in np.flatnonzero(units).tolist() if c != coder[at]) if two else "the others"
            often = "more" if uses > others else "less"
            times = f"{uses:,.0f} times against {abs(others):,.0f} on the same items"
            text = f"{who} {phrase.format(what)} {often} often than {rest}: {times}."
            findings.append(Finding("bias", text, float(abs(terms.excess[at]) / votes.disputed)))
    caption = f"How often a coder chose a {noun}, the others' mean on the same items, and the corrected p-value."
    columns = ["coder", noun.replace(" ", "_"), "uses", "others", "p"]
    return Patterns(findings, [PatternTable("bias", f"Coders' leanings to a {noun}", caption, columns, rows)])


def _label_terms(votes: Votes, coders: int) -> tuple[Codes, _Terms]:
    """The terms of each coder and label. A rating counts for every label that its item got, if it got several."""
    counts = votes.counts
    kinds = votes.kinds
    first_entry = np.cumsum(kinds) - kinds
    disputed = (kinds > 1)[votes.item]
    # A document's items are tested together; independent ones go in blocks that fit the processor's cache.
    step = _RATINGS_AT_ONCE if votes.unit is None else max(1, len(disputed))
    keys: list[Codes] = [np.zeros(0, dtype=np.intp)]
    parts = [_Terms(*np.zeros((3, 0)))]
    for start in range(0, len(disputed), step):
        rating = start + np.flatnonzero(disputed[start : start + step])
        lengths = kinds[votes.item[rating]]
        entry, rating = ranges(first_entry[votes.item[rating]], lengths), np.repeat(rating, lengths)
        label = counts.label[entry]
        present, test = compact(votes.coder[rating].astype(np.intp) * votes.labels + label, coders * votes.labels)
        raters = votes.raters[counts.unit[entry]]
        scale, share = raters / (raters - 1), counts.first[entry] / raters
        excess, variance = scale * ((votes.label[rating] == label) - share), scale**2 * share * (1 - share)
        keys.append(present)
        parts.append(_terms(votes, test, len(present), counts.unit[entry], excess, variance))
    present, test = compact(np.concatenate(keys), coders * votes.labels)
    return present, _Terms(*(sum_by(test, np.concatenate(each), len(present)) for each in zip(*parts, strict=True)))


def _uses(votes: Votes, keys: Codes) -> Floats:
    present, entry = votes.by_coder
    uses = dict(zip(present.tolist(), sum_by(entry, votes.weights, len(present)).tolist(), strict=True))
    return np.array([uses.get(key, 0.0) for key in keys.tolist()])


def _shifts(votes: Votes, values: Floats, coders: int) -> tuple[Floats, Floats, Floats, Floats]:
    """For each coder: their mean of `values`, that less the others' on the same items, its p-value, and their items.

    `values` has a number for each of the votes' counts. The items are independent.
    """
    item, uses = votes.counts.unit, votes.counts.first
    scale = votes.raters / (votes.raters - 1)
    excess = (values - (sum_by(item, values * uses, votes.items) / votes.raters)[item]) * scale[item]
    variance = sum_by(item, excess**2 * uses, votes.items) / votes.raters
    sums, entries = np.zeros((5, coders)), votes.entry
    for start in range(0, len(entries), step := max(_RATINGS_AT_ONCE, coders)):
        entry, coder, rated = (
            each[start : start + step].astype(np.intp) for each in (entries, votes.coder, votes.item)
        )
        columns = np.ones(len(entry)), values[entry], (own := excess[entry]), own**2, variance[rated]
        sums += [sum_by(coder, column * votes.copies[rated], coders) for column in columns]
    items, total, excess, squares, variance = sums
    p = excess_p_values(np.abs(excess), squares, variance, items, 2 * int(np.count_nonzero(items)))
    return divide(total, items), divide(excess, items), p, items


def rating_bias(votes: Votes, values: Floats, coders: Sequence[str]) -> Patterns:
    """Coders whose ratings run higher or lower than the others'. `values` has a number for each label."""
    unit = float(np.abs(values).max()) or 1.0
    _, shift, p, rated = _shifts(votes, (values / unit)[votes.counts.label], len(coders))
    order = [at for at in np.argsort(-np.abs(shift).round(12), kind="stable").tolist() if rated[at]][:MOST_ROWS]
    two = np.count_nonzero(rated) == 2
    findings = [
        Finding(
            "bias",
            f"{coders[at]} rates {abs(shift[at]) * unit:.3g} {'higher' if shift[at] > 0 else 'lower'} on average "
            f"than the {'other coder' if two else 'others'} on the same items.",
            float(abs(shift[at]) * rated[at] / (np.abs(shift) @ rated)),
        )
        for at in order
        if p[at] < FAMILY_LEVEL and not (two and shift[at] < 0)
    ]
    rows = [(coders[at], round(rated[at]), *cells_of(shift[at] * unit, p[at])) for at in order]
    caption = "A coder's mean rating less the others' on the same items, and the corrected p-value."
    return Patterns(
        findings, [PatternTable("shift", "Coders' mean ratings", caption, ["coder", "items", "shift", "p"], rows)]
    )


def outliers(votes: Votes, apart: Floats, coders: Sequence[str]) -> Patterns:
    """Coders who disagree more than the others do. `apart` is each count's mean distance to its item's others."""
    own, shift, p, rated = _shifts(votes, apart, len(coders))
    order = [at for at in np.argsort(-(shift * rated).round(9), kind="stable").tolist() if rated[at]][:MOST_ROWS]
    findings = [
        Finding(
            "outlier",
            f"{coders[at]} disagrees more than the others do on the same items: {own[at]:.3f} of the largest "
            f"possible distance, against {own[at] - shift[at]:.3f}.",
            float(shift[at] * rated[at] / (own @ rated)),
        )
        for at in order
        if p[at] < FAMILY_LEVEL and shift[at] > 0
    ]
    rows = [(coders[at], round(rated[at]), *cells_of(own[at], own[at] - shift[at], p[at])) for at in order]
    caption = (
        "A coder's mean distance to the other ratings of an item, the same for those others, and the corrected p-value."
    )
    columns = ["coder", "items", "disagreement", "others", "p"]
    return Patterns(findings, [PatternTable("coders", "How far each coder is from the rest", caption, columns, rows)])

"""Agreement on each label, the labels that are confused, and what merging them would gain."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from accordant.result.patterns import ConfusionMatrix, Finding, Patterns, PatternTable, cells_of
from accordant.stats.arrays import Codes, Floats, compact, divide, pairs_within, sum_by
from accordant.stats.coefficients import chance_corrected, from_disagreement
from accordant.stats.significance import FAMILY_LEVEL, excess_p_values
from accordant.stats.votes import Votes

MOST_CONFUSIONS = 50
_NOTABLE_RATIO = 1.25


class _Coincidences(NamedTuple):
    """Krippendorff's coincidences of two different labels, item by item."""

    item: Codes
    pair: Codes  # into `first` and `second`
    weight: Floats  # for one copy of the item
    first: Codes
    second: Codes


def category_table(votes: Votes, labels: Sequence[str], noun: str, members: Votes | None = None) -> PatternTable:
    """Where each of the `votes` is a set, `members` has a row for each member, and those are the categories."""
    used = (members or votes).frequencies
    agreement = divide(_self_coincidences(votes, members), used)
    kappa = chance_corrected(agreement, divide(used, votes.frequencies.sum()), 1.0).value
    order = [at for at in np.argsort(-used, kind="stable").tolist() if used[at]]
    return PatternTable(
        "categories",
        f"Agreement by {noun}",
        f"When one coder chose the {noun}, how often another did too; and Fleiss's kappa on it against all the rest.",
        [noun.replace(" ", "_"), "uses", "agreement", "kappa"],
        [(labels[at], round(used[at]), *cells_of(agreement[at], kappa[at])) for at in order],
        bar="kappa",
    )


def _self_coincidences(votes: Votes, members: Votes | None = None) -> Floats:
    counts = (members or votes).counts
    weight = (votes.copies / (votes.raters - 1))[counts.unit]
    return sum_by(counts.label, counts.first * (counts.first - 1) * weight, counts.labels)


def _coincidences(votes: Votes) -> _Coincidences:
    counts, none = votes.counts, np.zeros(0, dtype=np.intp)
    lower, higher = (np.concatenate(side) for side in zip((none, none), *pairs_within(counts.unit), strict=True))
    item = counts.unit[lower]
    keys, pair = compact(counts.label[lower] * votes.labels + counts.label[higher], votes.labels**2)
    weight = counts.first[lower] * counts.first[higher] / (votes.raters[item] - 1)
    return _Coincidences(item, pair, weight, keys // votes.labels, keys % votes.labels)


def confusion_patterns(votes: Votes, labels: Sequence[str], coders: Sequence[str], noun: str) -> Patterns:
    found = _coincidences(votes)
    confused = sum_by(found.pair, found.weight * votes.copies[found.item], len(found.first))
    matrix = _matrix(votes, found, confused, labels, coders, noun)
    if not len(confused):
        return Patterns(confusions=[matrix])
    shares, expected = confused / confused.sum(), _expected_shares(votes, found)
    p = _p_values(votes, found, confused, expected)
    before, after = _alpha_before_and_after_merging(votes, found, confused)
    notable = (p < FAMILY_LEVEL) & (shares > _NOTABLE_RATIO * expected)
    order = np.lexsort((-confused.round(9), ~notable))[:MOST_CONFUSIONS].tolist()
    names = {at: (labels[found.first[at]], labels[found.second[at]]) for at in order}
    findings = [
        Finding(
            "confusion",
            f'"{names[at][0]}" and "{names[at][1]}" are confused {shares[at] / expected[at]:.1f} times as often as '
            f"chance would have it ({shares[at]:.0%} of the disagreements on the {noun}). Merging them would take "
            f"nominal alpha on the {noun} from {before:.2f} to {after[at]:.2f}.",
            float(shares[at]),
        )
        for at in order
        if notable[at]
    ]
    table = PatternTable(
        "confusions",
        f"Confused {noun}s, and what merging would gain",
        f"Each pair's share of the disagreements, that share over the one that chance gives, its corrected p-value, "
        f"and the change in nominal alpha (now {before:.3f}) if the two were one {noun}.",
        ["first", "second", "share", "times_chance", "p", "gain_if_merged"],
        [(*names[at], *cells_of(shares[at], shares[at] / expected[at], p[at], after[at] - before)) for at in order],
    )
    return Patterns(findings, [table], [matrix])


def _shares_by_frequency(votes: Votes, found: _Coincidences) -> Floats:
    shares = votes.frequencies / votes.frequencies.sum()
    return divide(2 * shares[found.first] * shares[found.second], 1 - shares @ shares)


def _expected_shares(votes: Votes, found: _Coincidences) -> Floats:
    """The larger of two accounts of noise: slips go to labels by their frequency, or to all labels alike."""
    used = votes.frequencies
    alike = divide(used[found.first] + used[found.second], used.sum() * (np.count_nonzero(used) - 1))
    return np.maximum(_shares_by_frequency(votes, found), alike)


def _p_values(votes: Votes, found: _Coincidences, confused: Floats, expected: Floats) -> Floats:
    pairs = len(confused)
    if votes.unit is None:
        unit, pair, weight, copies = found.item, found.pair, found.weight, votes.copies
    else:
        units, unit_of_item = np.unique(votes.unit, return_inverse=True)
        keys, entry = np.unique(unit_of_item[found.item] * pairs + found.pair, return_inverse=True)
        weight = sum_by(entry, found.weight * votes.copies[found.item], len(keys))
        unit, pair, copies = keys // pairs, keys % pairs, np.ones(len(units))
    in_unit = sum_by(unit, weight, len(copies))
    weighted = weight * copies[unit]
    squares = (
        sum_by(pair, weighted * weight, pairs)
        - 2 * expected * sum_by(pair, weighted * in_unit[unit], pairs)
        + expected**2 * (copies @ in_unit**2)
    )
    null_variance = expected * (1 - expected) * (votes.copies[found.item] @ found.weight**2)
    # Pairs of frequent labels matter most, so each pair gets the part of the level that their frequencies give it.
    tests = 1 / _shares_by_frequency(votes, found)
    return excess_p_values(
        confused - expected * confused.sum(), squares, null_variance, float(copies @ (in_unit > 0)), tests
    )


def _alpha_before_and_after_merging(votes: Votes, found: _Coincidences, confused: Floats) -> tuple[float, Floats]:
    used, total = votes.frequencies, votes.frequencies.sum()
    observed, expected = 2 * confused.sum(), (total**2 - used @ used) / (total - 1)
    merged = 2 * used[found.first] * used[found.second] / (total - 1)
    after = from_disagreement(observed - 2 * confused, expected - merged, total).value
    return float(from_disagreement(observed, expected, total).value), after


def _matrix(
    votes: Votes, found: _Coincidences, confused: Floats, labels: Sequence[str], coders: Sequence[str], noun: str
) -> ConfusionMatrix:
    order = np.argsort(-votes.frequencies, kind="stable")[: np.count_nonzero(votes.frequencies)]
    rank = np.zeros(votes.labels, dtype=np.intp)
    rank[order] = np.arange(len(order))
    axes = None
    rows: Codes
    columns: Codes
    lowest, highest = int(votes.coder.min()), int(votes.coder.max())
    if (
        votes.raters.max() == 2
        and np.count_nonzero(votes.coder == lowest) == np.count_nonzero(votes.coder == highest) == votes.items
    ):
        axes = (coders[lowest], coders[highest])
        rows, columns = (
            sum_by(votes.item, votes.label * (votes.coder == c), 0).astype(np.intp) for c in (lowest, highest)
        )
        keys, cell = compact(rows * votes.labels + columns, votes.labels**2)
        rows, columns, counts = keys // votes.labels, keys % votes.labels, sum_by(cell, votes.copies, len(keys))
    else:
        rows, columns = np.r_[found.first, found.second, order], np.r_[found.second, found.first, order]
        counts = np.r_[confused, confused, _self_coincidences(votes)[order]]
    cells = sorted(zip(rank[rows].tolist(), rank[columns].tolist(), counts.tolist(), strict=True))
    return ConfusionMatrix(
        f"Confusions of the {noun}",
        [labels[at] for at in order.tolist()],
        {(row, column): count for row, column, count in cells if count},
        axes,
    )

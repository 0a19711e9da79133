"""The chance term of the multi-kappa: each coder keeps their own shares of the labels."""

from typing import NamedTuple

import numpy as np

from accordant.stats.arrays import Floats, compact, divide, ranges, sum_by
from accordant.stats.distances import Distance
from accordant.stats.votes import Votes

# Leaving an item out moves the shares of all its coders. The product of two such moves is of the order 1/n², and is
# included while it needs no more terms than this, which is where n is small.
_MOST_SECOND_ORDER_TERMS = 200_000


class _Shares(NamedTuple):
    rated: Floats  # by coder
    share: Floats  # by entry, a coder's label
    to_own: Floats  # by entry: the label's distance to that coder's shares
    to_others: Floats  # and to the other coders' shares, summed


class CoderChance:
    """The distance between two different coders' labels, had each drawn theirs from their own shares."""

    def __init__(self, votes: Votes) -> None:
        self._votes, self._coders = votes, int(votes.coder.max()) + 1
        keys, self._entry = votes.by_coder
        self._coder, self._label = np.divmod(keys, votes.labels)

    def _shares(self, weights: Floats, distance: Distance) -> _Shares:
        uses = sum_by(self._entry, None if (weights == 1).all() else weights[self._votes.item], len(self._coder))
        rated = sum_by(self._coder, uses, self._coders)
        share = divide(uses, rated[self._coder])
        to_own = distance.spread(self._coder, self._label, share)
        to_all = distance.spread_all(sum_by(self._label, share, self._votes.labels))
        return _Shares(rated, share, to_own, to_all[self._label] - to_own)

    def weighted(self, weights: Floats, distance: Distance) -> float:
        rated, share, _, to_others = self._shares(weights, distance)
        coders = np.count_nonzero(rated)
        return float(share @ to_others / (coders * (coders - 1)))

    def all_then_all_but_each(self, distance: Distance) -> Floats:
        votes = self._votes
        shares = rated, share, _, to_others = self._shares(votes.copies, distance)
        # Without one rating, a coder's shares move by `step` x (shares - that label); their last takes them away.
        step, is_last = divide(1.0, rated - 1)[self._coder], (rated == 1)[self._coder]
        mean = sum_by(self._coder, share * to_others, self._coders)[self._coder]
        change = 2 * (step * (mean - to_others) - is_last * to_others)
        changes = sum_by(votes.item, change[self._entry], votes.items) + self._second_order(
            shares, step, is_last, distance
        )
        gone = sum_by(votes.item, is_last[self._entry], votes.items) if is_last.any() else np.zeros(votes.items)
        coders = np.count_nonzero(rated) - np.append(0, gone)
        return divide(share @ to_others + np.append(0, changes), coders * (coders - 1))

    def _second_order(self, shares: _Shares, step: Floats, is_last: Floats, distance: Distance) -> Floats | float:
        votes, kinds = self._votes, np.bincount(self._coder, minlength=self._coders)
        if len(votes.item) > _MOST_SECOND_ORDER_TERMS or kinds[votes.coder].sum() > _MOST_SECOND_ORDER_TERMS:
            return 0.0
        entry = ranges((np.cumsum(kinds) - kinds)[votes.coder], kinds[votes.coder])
        rating = np.repeat(np.arange(len(votes.item)), kinds[votes.coder])
        move = step[entry] * shares.share[entry] - (entry == self._entry[rating]) * (step + is_last)[entry]
        keys, at = compact(votes.item[rating] * np.intp(votes.labels) + self._label[entry], votes.items * votes.labels)
        item, label = np.divmod(keys, votes.labels)
        moved = sum_by(at, move, len(keys))
        own_mean = sum_by(self._coder, shares.share * shares.to_own, self._coders)[self._coder]
        with_itself = step**2 * (own_mean - 2 * shares.to_own)
        together = sum_by(item, moved * distance.spread(item, label, moved), votes.items)
        return together - sum_by(votes.item, with_itself[self._entry], votes.items)

"""The items whose coders differ, those furthest apart first, and the items on which they agree."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from accordant.measures.comparison import excerpt
from accordant.measures.labels.metrics import Metric
from accordant.measures.labels.selecting import all_votes, pairable
from accordant.model.ratings import Ratings, label_text
from accordant.result.disagreements import Disagreement, Dispute, Settled
from accordant.stats.arrays import Codes, run_lengths, run_starts

_AT_ONCE = 20_000
_LONGEST_TEXT = 2_000


@dataclass(frozen=True)
class LabelDisputes:
    ratings: Ratings
    coders: Sequence[int]  # those whose agreement is scored
    metric: Metric
    separator: str
    names_of: Callable[[Codes], Sequence[str]]
    texts_of: Callable[[Codes], Sequence[str]]

    def _label_texts(self) -> list[str]:
        return [label_text(label, self.separator) for label in self.ratings.labels]

    def disputes(self, _drawn: bool) -> Generator[Dispute, None, None]:
        votes, items = pairable(all_votes(self.ratings), self.coders, len(self.ratings.coders))
        apart = votes.mean_distances(self.metric.among(np.arange(votes.labels), votes.frequencies))
        disputed = np.flatnonzero(votes.kinds > 1)
        disputed = disputed[np.argsort(-apart[disputed].round(12), kind="stable")]
        starts = np.append(run_starts(votes.item), len(votes.item))
        coders, labels = self.ratings.coders, self._label_texts()
        for block in np.array_split(disputed, len(disputed) // _AT_ONCE + 1):
            names, texts = self.names_of(items[block]), self.texts_of(items[block])
            for name, text, start, end in zip(
                names, texts, starts[block].tolist(), starts[block + 1].tolist(), strict=True
            ):
                given = zip(votes.coder[start:end].tolist(), votes.label[start:end].tolist(), strict=True)
                answers = {coders[coder]: labels[label] for coder, label in given}
                yield Dispute(name, [Disagreement(name, "", "label", excerpt(text, _LONGEST_TEXT), answers)])

    def settled(self) -> Iterator[Settled]:
        ratings, labels = self.ratings, self._label_texts()
        rows = np.isin(ratings.coder, self.coders)
        item, label = ratings.item[rows], ratings.label[rows]
        starts = run_starts(item)
        alike = np.minimum.reduceat(label, starts) == np.maximum.reduceat(label, starts)
        columns = label[starts].tolist(), alike.tolist(), run_lengths(starts, len(item)).tolist()
        for name, first, agreed, raters in zip(self.names_of(item[starts]), *columns, strict=True):
            yield Settled(name, labels[first] if agreed else None, raters)

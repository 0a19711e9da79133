"""What the ratings show beyond their scores: patterns, and why a score may mislead."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from accordant.measures.labels.metrics import Metric
from accordant.measures.patterns.bias import outliers, rating_bias
from accordant.measures.patterns.categories import category_table
from accordant.measures.patterns.paired import label_patterns
from accordant.model.ratings import Ratings, label_text
from accordant.result.patterns import Patterns
from accordant.stats.arrays import ranges
from accordant.stats.score import Score
from accordant.stats.set_distances import members_of
from accordant.stats.threads import at_once
from accordant.stats.votes import Votes

_MOST_POINTS_ON_A_SCALE = 30  # beyond that, ratings are measurements and not categories
_MOST_LABELS_TESTED = 500
_RARE, _WIDE = 20, 0.2


def rating_patterns(votes: Votes, ratings: Ratings, metric: Metric, separator: str) -> Patterns:
    steps = partial(_of_labels, votes, ratings, metric, separator), partial(_of_coders, votes, ratings, metric)
    return sum(at_once(len(votes.item), *steps), Patterns())


def _of_labels(votes: Votes, ratings: Ratings, metric: Metric, separator: str) -> Patterns:
    patterns, used = Patterns(), np.count_nonzero(votes.frequencies)
    if used <= (_MOST_LABELS_TESTED if metric.values is None else _MOST_POINTS_ON_A_SCALE):
        names = [label_text(label, separator) for label in ratings.labels]
        patterns = label_patterns(votes, names, ratings.coders, "label")
        if metric.values is not None:
            patterns = replace(patterns, confusions=[each.in_order(names) for each in patterns.confusions])
    elif metric.values is None and not ratings.has_sets:
        patterns = Patterns(tables=[category_table(votes, list(map(label_text, ratings.labels)), "label")])
    if ratings.has_sets:
        others = [table for table in patterns.tables if table.name != "categories"]
        patterns = replace(patterns, tables=[_members_table(votes, ratings.labels), *others])
    return patterns


def _of_coders(votes: Votes, ratings: Ratings, metric: Metric) -> Patterns:
    patterns = Patterns() if metric.values is None else rating_bias(votes, metric.values, ratings.coders)
    if votes.raters.max() > 2:
        counts, distance = votes.counts, metric.among(np.arange(votes.labels), votes.frequencies)
        apart = distance.spread(counts.unit, counts.label, counts.first) / (votes.raters - 1)[counts.unit]
        patterns += outliers(votes, apart, ratings.coders)
    return patterns


def _members_table(votes: Votes, sets: Sequence[Any]) -> Any:
    names, members, sizes = members_of(sets)
    each = sizes[votes.label]
    label = members[ranges((np.cumsum(sizes) - sizes)[votes.label], each)]
    expanded = Votes(np.repeat(votes.item, each), np.repeat(votes.coder, each), label, max(len(names), 1), votes.copies)
    return category_table(votes, names, "label", expanded)


def prevalence_notes(votes: Votes, ratings: Ratings, metric: Metric, scores: Mapping[str, Score]) -> list[str]:
    shares = votes.frequencies / votes.frequencies.sum()
    top, alpha = int(shares.argmax()), scores["alpha"]
    notes = []
    if scores["observed_agreement"] >= 0.75 and scores["kappa"] < 0.6 and shares[top] >= 0.7:
        notes.append(
            f'Observed agreement is high and kappa is not, because "{label_text(ratings.labels[top])}" has '
            f"{shares[top]:.0%} of the ratings: coders would mostly agree by chance. Kappa measures the other labels."
        )
    rare = np.flatnonzero((votes.frequencies > 0) & (votes.frequencies < _RARE) & (shares < 0.1))
    if len(rare) and metric.values is None and shares[top] >= 0.5 and (alpha.high or 0) - (alpha.low or 0) > _WIDE:
        rarest = rare[votes.frequencies[rare].argmin()]
        notes.append(
            f'The interval is wide because few items have the rare labels ("{label_text(ratings.labels[rarest])}" '
            f"has {votes.frequencies[rarest]:,.0f} of the ratings). More items of those kinds would narrow it."
        )
    return notes

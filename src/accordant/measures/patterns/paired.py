"""All label patterns, for a task that tallies contingency tables of coder pairs."""

from collections.abc import Sequence

from accordant.measures.patterns.bias import label_bias
from accordant.measures.patterns.categories import category_table, confusion_patterns
from accordant.result.patterns import Patterns
from accordant.stats.tallies import Cells
from accordant.stats.votes import Votes, votes_in


def label_patterns(votes: Votes, labels: Sequence[str], coders: Sequence[str], noun: str) -> Patterns:
    categories = Patterns(tables=[category_table(votes, labels, noun)])
    return categories + confusion_patterns(votes, labels, coders, noun) + label_bias(votes, labels, coders, noun)


def paired_patterns(cells: Cells | None, coders: Sequence[str], noun: str) -> Patterns:
    if cells is None or not len(cells.count):
        return Patterns()
    return label_patterns(votes_in(cells), cells.labels, coders, noun)

"""What two trees of one sentence share. A word that only one coder has counts as wrong, as in an F1."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from accordant.measures import references
from accordant.measures.syntax.words import Place
from accordant.model.syntax import Dependencies, Phrases
from accordant.stats.coefficients import Estimate, Hits, Matches, accuracy, f1, kappa, share
from accordant.stats.pairwise import PairMeasure
from accordant.stats.score import SHARE, Measure
from accordant.stats.tallies import Part

NO_TAG = "_"
_NO_DEPENDENCIES = "there are no dependency trees to compare"


def attachment(tally: Matches) -> Estimate:
    return share(2 * tally.shared, tally.found, items=tally.found / 2)


MEASURES = [
    PairMeasure(
        Measure(
            "uas",
            "Unlabelled attachment (UAS)",
            "The share of words with the same head.",
            SHARE,
            when_empty=_NO_DEPENDENCIES,
        ),
        "uas",
        attachment,
    ),
    PairMeasure(
        Measure(
            "las",
            "Labelled attachment (LAS)",
            "The share of words with the same head and relation.",
            SHARE,
            when_empty=_NO_DEPENDENCIES,
        ),
        "las",
        attachment,
    ),
    PairMeasure(
        Measure(
            "label_kappa",
            "Kappa on relations",
            "Cohen's kappa on each word's relation, whatever its head.",
            citation=references.COHEN,
            has_scale=True,
            when_empty=_NO_DEPENDENCIES,
        ),
        "relations",
        kappa,
    ),
    PairMeasure(
        Measure(
            "upos_kappa",
            "Kappa on parts of speech",
            "Cohen's kappa on each word's tag.",
            citation=references.COHEN,
            has_scale=True,
            when_empty="no word has a tag from both coders",
        ),
        "tags",
        kappa,
    ),
    PairMeasure(
        Measure("exact_match", "Exact match", "The share of sentences with the same labelled tree.", SHARE),
        "exact",
        accuracy,
    ),
    PairMeasure(
        Measure(
            "parseval_f1",
            "Parseval F1",
            "The share of brackets that match in label and span.",
            SHARE,
            when_empty="there are no brackets to compare",
        ),
        "brackets",
        f1,
    ),
]


class Attachment(NamedTuple):
    head: Place | None
    relation: str
    tag: str


def attachments(tree: Dependencies, places: Sequence[Place]) -> dict[Place, Attachment]:
    heads = map([None, *places].__getitem__, tree.heads)
    return dict(zip(places, map(Attachment, heads, tree.relations, tree.tags), strict=True))


def dependency_tally(
    first: dict[Place, Attachment], second: dict[Place, Attachment]
) -> tuple[dict[str, Part], int, int]:
    """The tally, how many words differ, and how many there are."""
    pairs = [(one, second[place]) for place, one in first.items() if place in second]
    attached = [one.relation == other.relation for one, other in pairs if one.head == other.head]
    found, words = len(first) + len(second), len(first) + len(second) - len(pairs)
    tally: dict[str, Part] = {
        "uas": Matches(len(attached), found),
        "las": Matches(sum(attached), found),
        "relations": Counter((one.relation, other.relation) for one, other in pairs),
        "tags": Counter((one.tag, other.tag) for one, other in pairs if NO_TAG not in (one.tag, other.tag)),
        "exact": Hits(2 * sum(attached) == found, 1),
    }
    return tally, words - sum(not differs(one, other) for one, other in pairs), words


def differs(one: Attachment, other: Attachment) -> bool:
    return one[:2] != other[:2] or (one.tag != other.tag and NO_TAG not in (one.tag, other.tag))


def placed_brackets(tree: Phrases, places: Sequence[Place]) -> Counter[tuple[int, int, str]]:
    return Counter((places[start][0], places[end - 1][1], label) for start, end, label in tree.brackets)


def leaf_labels(tree: Phrases, places: Sequence[Place]) -> dict[Place, str]:
    return dict(zip(places, tree.tags if tree.has_words else tree.words, strict=True))


def phrase_tally(trees: Sequence[Phrases], places: Sequence[Sequence[Place]]) -> tuple[dict[str, Part], int, int]:
    (first, second), (one, other) = map(placed_brackets, trees, places), map(leaf_labels, trees, places)
    shared, found = first & second, first.total() + second.total()
    tags = Counter((tag, other[place]) for place, tag in one.items() if place in other)
    labels = Counter((label, label) for _, _, label in shared.elements())
    rivals = {bracket[:2]: bracket[2] for bracket in sorted(second - shared)}
    labels.update(
        (label, rivals[span])
        for span, label in {bracket[:2]: bracket[2] for bracket in sorted(first - shared)}.items()
        if span in rivals
    )
    differing = found - 2 * shared.total() + len(one.items() ^ other.items())
    tally: dict[str, Part] = {
        "brackets": Matches(shared.total(), found),
        "tags": tags,
        "phrases": labels,
        "exact": Hits(not differing, 1),
    }
    return tally, differing, found + len(one) + len(other)

"""The trees as dependencies between segments. A node's head is that of its first nucleus."""

from operator import eq

from accordant.measures.rst.placed import PlacedTree
from accordant.model.discourse import NUCLEUS, SPAN
from accordant.stats.coefficients import Hits, accuracy
from accordant.stats.pairwise import PairMeasure
from accordant.stats.score import SHARE, Measure
from accordant.stats.tallies import Part

DEPENDENCY_MEASURES = [
    PairMeasure(Measure(name, title, meaning, SHARE, when_empty="no document is segmented alike"), name, accuracy)
    for name, title, meaning in [
        ("uas", "Unlabelled attachment", "The share of segments that depend on the same segment."),
        ("las", "Labelled attachment", "The share that do so by the same relation."),
    ]
]


def dependencies(tree: PlacedTree) -> tuple[list[int], list[str]]:
    """Each segment's governor, which is -1 for a root's head, and its relation."""
    leaves = tree.inner.start
    head, governor, relation = list(range(leaves)), [-1] * leaves, [SPAN] * leaves
    for children in tree.children[leaves:]:
        for nucleus in children:
            if tree.role[nucleus] == NUCLEUS:
                break
        head.append(head[nucleus])
        for child in children:
            if child != nucleus:
                governor[head[child]], relation[head[child]] = head[nucleus], tree.relation[child]
    return governor, relation


def dependency_tally(first: PlacedTree, second: PlacedTree) -> dict[str, Part]:
    one, other = dependencies(first), dependencies(second)
    labelled = sum(map(eq, zip(*one, strict=True), zip(*other, strict=True)))
    return {"uas": Hits(sum(map(eq, one[0], other[0])), len(one[0])), "las": Hits(labelled, len(one[0]))}

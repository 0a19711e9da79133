"""The two Parsevals of Morey, Muller and Asher (2017), on binarised trees."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from accordant.measures import references
from accordant.measures.rst.placed import PlacedTree, Span
from accordant.model.discourse import NUCLEUS, SPAN
from accordant.stats.arrays import Count
from accordant.stats.coefficients import Estimate, Matches, f1
from accordant.stats.pairwise import PairMeasure
from accordant.stats.score import SHARE, Measure
from accordant.stats.tallies import Part

Labelled: TypeAlias = dict[Span, tuple[str, str]]  # nuclearity and relation
_Child: TypeAlias = tuple[Span, str, str]


class Brackets(NamedTuple):
    span: Count
    nuclearity: Count
    relation: Count
    full: Count
    found: Count


def _f1_on(respect: str) -> Callable[[Brackets], Estimate]:
    return lambda tally: f1(Matches(getattr(tally, respect), tally.found))


PARSEVAL_MEASURES = [
    PairMeasure(
        Measure(
            f"{part}_{respect}", f"{title}, {label}", f"F1 on {nodes} with the same {same}.", SHARE, references.MOREY
        ),
        part,
        _f1_on(respect),
    )
    for part, title, nodes in [
        ("parseval", "Parseval", "inner nodes"),
        ("rst_parseval", "RST-Parseval", "leaves and inner nodes"),
    ]
    for respect, label, same in [
        ("span", "spans", "span"),
        ("nuclearity", "nuclearity", "span and nuclearity"),
        ("relation", "relations", "span and relation"),
        ("full", "full", "span, nuclearity and relation"),
    ]
]


def parseval_tally(first: PlacedTree, second: PlacedTree) -> dict[str, Part]:
    (own_children, own_parents), (other_children, other_parents) = binarised(first), binarised(second)
    return {"rst_parseval": _brackets(own_children, other_children), "parseval": _brackets(own_parents, other_parents)}


def _brackets(first: Labelled, second: Labelled) -> Brackets:
    spans = nuclearity = relation = full = 0
    for span in first.keys() & second.keys():
        one, other = first[span], second[span]
        spans += 1
        nuclearity += one[0] == other[0]
        relation += one[1] == other[1]
        full += one == other
    return Brackets(spans, nuclearity, relation, full, len(first) + len(second))


def binarised(tree: PlacedTree) -> tuple[Labelled, Labelled]:
    """Every node but the roots by its own label, and every inner node by its children's."""
    nodes = list(zip(tree.spans, tree.role, tree.relation, strict=True))
    as_child: Labelled = {}
    as_parent: Labelled = {}
    for children in tree.children[tree.inner.start :]:
        joins = (
            [(nodes[children[0]], nodes[children[1]])] if len(children) == 2 else _joins([nodes[c] for c in children])
        )
        for (left, left_role, left_name), (right, right_role, right_name) in joins:
            as_child[left], as_child[right] = (left_role, left_name), (right_role, right_name)
            as_parent[left[0], right[1]] = (left_role + right_role, right_name if left_name == SPAN else left_name)
    return as_child, as_parent


def _joins(children: Sequence[_Child]) -> list[tuple[_Child, _Child]]:
    """Nuclei branch to the right. They then take their right satellites, and then their left, nearest first."""
    nuclei = [at for at, child in enumerate(children) if child[1] == NUCLEUS]
    joins, core = [], children[nuclei[-1]]
    for at in range(nuclei[-1] - 1, nuclei[0] - 1, -1):
        joins.append((children[at], core))
        core = ((children[at][0][0], core[0][1]), NUCLEUS, SPAN if at == nuclei[0] else core[2])
    for satellite in children[nuclei[-1] + 1 :]:
        joins.append((core, satellite))
        core = ((core[0][0], satellite[0][1]), NUCLEUS, SPAN)
    for satellite in reversed(children[: nuclei[0]]):
        joins.append((satellite, core))
        core = ((satellite[0][0], core[0][1]), NUCLEUS, SPAN)
    return joins

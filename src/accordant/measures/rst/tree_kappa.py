"""Tree kappa, this project's own measure: chance is taken within each text and span width.

Units lie between the boundaries that both coders set. The document is cut wherever both forests break, and the
span of a whole piece, which matches for free, is left out.
"""

from collections import Counter
from itertools import pairwise
from math import log2
from typing import NamedTuple

from accordant.measures.rst.placed import PlacedTree, Span
from accordant.stats.arrays import Count
from accordant.stats.coefficients import Estimate, chance_corrected
from accordant.stats.pairwise import PairMeasure
from accordant.stats.score import Measure
from accordant.stats.tallies import Part


class SpanTally(NamedTuple):
    shared: Count
    chance: Count
    nodes: Count
    items: Count  # the nodes, unweighted


def tree_kappa(tally: SpanTally) -> Estimate:
    """Agreement on nodes beyond what two coders who favour the same span widths reach by luck."""
    return chance_corrected(observed=2 * tally.shared, expected=2 * tally.chance, best=tally.nodes, items=tally.items)


def _declare(name: str, title: str, meaning: str) -> PairMeasure:
    constant = "the trees could not have differed, so chance alone gives full agreement (0/0)"
    measure = Measure(name, title, meaning, when_empty="there are no such nodes below the root", when_constant=constant)
    return PairMeasure(measure, name, tree_kappa)


TREE_KAPPA_MEASURES = [
    _declare(
        "tree_kappa_span", "Tree kappa, spans", "Shared nodes beyond chance for their width. Unrelated trees score 0."
    ),
    _declare("tree_kappa_nuclearity", "Tree kappa, nuclearity", "The same for nodes with the same role."),
    _declare("tree_kappa_relation", "Tree kappa, relations", "The same for nodes with the same relation."),
    _declare("weighted_tree_kappa", "Weighted tree kappa", "Tree kappa on spans, each weighted by log2 of its width."),
]
WIDTHS = {
    "tree_kappa_width_2": "2",
    "tree_kappa_width_3_4": "3-4",
    "tree_kappa_width_5_8": "5-8",
    "tree_kappa_width_9_up": "9 and more",
}
WIDTH_MEASURES = [
    _declare(name, f"Tree kappa, width {width}", f"Tree kappa on the spans of {width} segments.")
    for name, width in WIDTHS.items()
]

_Place = tuple[int, int, int]  # a piece's start and its units, and a width


def tree_kappa_tally(first: PlacedTree, second: PlacedTree, shared_ends: set[int]) -> dict[str, Part]:
    unit_at = {end: unit for unit, end in enumerate([0, *sorted(shared_ends)])}
    breaks = {first.spans[root][1] for root in first.roots} & {second.spans[root][1] for root in second.roots}
    piece_at: list[Span] = []
    for start, end in pairwise([0, *sorted(map(unit_at.__getitem__, breaks))]):
        piece_at += [(start, end - start)] * (end - start)
    own, other = _places(first, unit_at, piece_at), _places(second, unit_at, piece_at)
    twins = [(node, twin) for node in own if (twin := second.node_at.get(first.spans[node])) is not None]
    tally = _by_width(Counter(own.values()), Counter(other.values()), Counter([own[node] for node, _ in twins]))
    for name, labels, other_labels in [
        ("tree_kappa_nuclearity", first.role, second.role),
        ("tree_kappa_relation", first.relation, second.relation),
    ]:
        rivals = Counter(zip(other.values(), map(other_labels.__getitem__, other), strict=True)).get
        chance = sum([rivals((place, labels[node]), 0) / (place[1] - place[2] + 1) for node, place in own.items()])
        shared = sum([labels[node] == other_labels[twin] for node, twin in twins])
        tally[name] = SpanTally(shared, chance, len(own) + len(other), len(own) + len(other))
    return tally


def _places(tree: PlacedTree, unit_at: dict[int, int], piece_at: list[Span]) -> dict[int, _Place]:
    places = {}
    for node, (start, end) in enumerate(tree.spans):
        if start in unit_at and end in unit_at:
            piece, units = piece_at[unit_at[start]]
            width = unit_at[end] - unit_at[start]
            if width < units:
                places[node] = (piece, units, width)
    return places


def _by_width(own: Counter[_Place], other: Counter[_Place], twins: Counter[_Place]) -> dict[str, Part]:
    bands = [[0.0, 0.0, 0.0] for _ in range(5)]  # for leaves, and then the four WIDTHS
    weighted = [0.0, 0.0, 0.0]
    for place in sorted(own.keys() | other.keys()):
        _, units, width = place
        a, b, shared, weight = own.get(place, 0), other.get(place, 0), twins.get(place, 0), log2(width)
        chance = a * b / (units - width + 1)
        band = bands[min((width - 1).bit_length(), 4)]
        band[0] += shared
        band[1] += chance
        band[2] += a + b
        weighted[0] += weight * shared
        weighted[1] += weight * chance
        weighted[2] += weight * (a + b)
    all_shared, all_chance, nodes = map(sum, zip(*bands, strict=True))
    tally: dict[str, Part] = {name: SpanTally(s, c, n, n) for name, (s, c, n) in zip(WIDTHS, bands[1:], strict=True)}
    tally["tree_kappa_span"] = SpanTally(all_shared, all_chance, nodes, nodes)
    tally["weighted_tree_kappa"] = SpanTally(weighted[0], weighted[1], weighted[2], nodes - bands[0][2])
    return tally

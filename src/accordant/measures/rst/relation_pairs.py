"""Pair two coders' relations one by one, after Iruskieta, da Cunha and Taboada (2015).

Each rule pairs what the earlier ones left, and treats both coders alike, so their order changes nothing.
"""

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeAlias

from accordant.measures.rst.placed import PlacedTree, Span
from accordant.model.discourse import NUCLEUS


class Relation(NamedTuple):
    """A satellite with its nucleus, or a multinuclear member with the members that follow it."""

    constituent: Span
    attachment: Span
    direction: str  # SN, NS or NN
    name: str
    central: Hashable  # equal for equal central subconstituents
    node: int  # the node whose children it joins
    # The central subconstituent is `members[position:]`: for a satellite, its own nucleus or else itself.
    members: Sequence[Span]
    position: int


Pairing: TypeAlias = list[tuple[Relation | None, Relation | None]]


def relations_of(tree: PlacedTree, suffixes: dict[tuple[Span, Hashable], int]) -> list[Relation]:
    """`suffixes` numbers the lists of members of both trees, so that long lists compare at once."""
    spans, role, name = tree.spans, tree.role, tree.relation
    core = spans[: tree.inner.start]  # each node's nucleus if it has satellites, or else the node
    relations = []
    for node in tree.inner:
        children = tree.children[node]
        nuclei = [child for child in children if role[child] == NUCLEUS]
        nucleus = (spans[nuclei[0]][0], spans[nuclei[-1]][1])
        core.append(nucleus)
        for child in children:
            if role[child] != NUCLEUS:
                direction = "SN" if spans[child] < nucleus else "NS"
                relations.append(
                    Relation(spans[child], nucleus, direction, name[child], core[child], node, (core[child],), 0)
                )
        if len(nuclei) > 1:
            members = [core[child] for child in nuclei]
            central: Hashable = members[-1]
            for at in range(len(nuclei) - 2, -1, -1):
                central = suffixes.setdefault((members[at], central), len(suffixes))
                rest = (spans[nuclei[at + 1]][0], nucleus[1])
                relations.append(Relation(spans[nuclei[at]], rest, "NN", name[nuclei[at]], central, node, members, at))
    return relations


def pair_relations(first: PlacedTree, second: PlacedTree) -> Pairing:
    suffixes: dict[tuple[Span, Hashable], int] = {}
    own, other = relations_of(first, suffixes), relations_of(second, suffixes)
    pairs: Pairing = []
    # Fields of a Relation: the central subconstituent; constituent and attachment; those two swapped.
    for own_key, other_key in (
        (slice(4, 5), slice(4, 5)),
        (slice(0, 2), slice(0, 2)),
        (slice(0, 2), slice(1, None, -1)),
    ):
        waiting, unpaired = {relation[other_key]: relation for relation in other}, []
        for relation in own:
            if twin := waiting.pop(relation[own_key], None):
                pairs.append((relation, twin))
            else:
                unpaired.append(relation)
        own, other = unpaired, list(waiting.values())
    if own and other:
        own, other = _pair_overlapping(own, other, pairs)
    return pairs + [(relation, None) for relation in own] + [(None, relation) for relation in other]


def _pair_overlapping(
    own: list[Relation], other: list[Relation], pairs: Pairing
) -> tuple[list[Relation], list[Relation]]:
    """Pair relations whose central subconstituents share a member, and return the rest."""
    (own_lists, own_index), (other_lists, other_index) = _by_member(own), _by_member(other)
    shared = sorted(own_index.keys() & other_index.keys())
    for exhaustive in (False, True):  # first one pair for each member, so that none takes another's nearest
        for member in shared:
            (one, at), (two, other_at) = own_index[member], other_index[member]
            while (i := _reaching(one, at)) and (j := _reaching(two, other_at)):
                pairs.append((one.pop(i - 1), two.pop(j - 1)))
                if not exhaustive:
                    break
    return [each for left in own_lists for each in left], [each for left in other_lists for each in left]


def _reaching(relations: list[Relation], position: int) -> int:
    """How many of a node's relations have the member at `position`."""
    return bisect_right(relations, position, key=lambda relation: relation.position)


def _by_member(relations: list[Relation]) -> tuple[list[list[Relation]], dict[Span, tuple[list[Relation], int]]]:
    lists: dict[int, list[Relation]] = {}
    for relation in reversed(relations):  # which puts positions in rising order
        lists.setdefault(id(relation.members), []).append(relation)
    index = {member: (each, at) for each in lists.values() for at, member in enumerate(each[0].members)}
    return list(lists.values()), index

"""How far paired relations match, in the four respects that RST-Tace reports."""

from collections import Counter
from operator import eq
from typing import NamedTuple

from accordant.measures import references
from accordant.measures.rst.placed import ABSENT
from accordant.measures.rst.relation_pairs import Pairing
from accordant.stats.arrays import Count
from accordant.stats.coefficients import Estimate, chance_corrected, share
from accordant.stats.pairwise import PairMeasure
from accordant.stats.score import SHARE, Measure
from accordant.stats.tallies import Part

RESPECTS = ("constituent", "attachment", "direction", "name")  # the first four fields of a Relation
_MISSING = (ABSENT,) * len(RESPECTS)


class RespectTally(NamedTuple):
    agreed: Count
    chance: Count  # taken within the document, since a span means nothing outside it
    items: Count


def _match(tally: RespectTally) -> Estimate:
    return share(tally.agreed, tally.items)


def _kappa(tally: RespectTally) -> Estimate:
    return chance_corrected(tally.agreed, tally.chance, tally.items)


RELATION_MEASURES = [
    PairMeasure(measure, f"paired_{respect}", compute)
    for respect in RESPECTS
    for measure, compute in [
        (
            Measure(
                f"paired_{respect}_match",
                f"Paired relations, same {respect}",
                f"The share of relations that have a counterpart with the same {respect}.",
                SHARE,
                references.IRUSKIETA,
            ),
            _match,
        ),
        (
            Measure(
                f"paired_{respect}_kappa",
                f"Paired relations, {respect} kappa",
                "The same as Cohen's kappa, with chance taken within each document.",
                citation=references.IRUSKIETA,
            ),
            _kappa,
        ),
    ]
]


def relation_tally(pairs: Pairing) -> tuple[dict[str, Part], int]:
    """The tally, and how many of the pairs differ in any respect. An unpaired relation matches in none."""
    if not pairs:
        return {}, 0
    own, other = [one[:4] if one else _MISSING for one, _ in pairs], [two[:4] if two else _MISSING for _, two in pairs]
    tally: dict[str, Part] = {"paired_names": Counter([(one.name, two.name) for one, two in pairs if one and two])}
    for respect, answers, other_answers in zip(RESPECTS, zip(*own, strict=True), zip(*other, strict=True), strict=True):
        chance = sum(filter(None, map(Counter(answers).get, other_answers))) / len(pairs)
        tally[f"paired_{respect}"] = RespectTally(sum(map(eq, answers, other_answers)), chance, len(pairs))
    return tally, len(pairs) - sum(map(eq, own, other))

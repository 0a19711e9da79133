"""Pair two coders' spans one to one, and count what matches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from accordant.measures import references
from accordant.model.spans import Span
from accordant.problems import refusal
from accordant.stats.arrays import Count
from accordant.stats.coefficients import Matches, f1, kappa
from accordant.stats.pairwise import PairMeasure
from accordant.stats.score import SHARE, Measure
from accordant.stats.tallies import Part

MOST_OVERLAPS = 5_000_000  # in one document
# In the tally by label, beside the kinds:
EXACT, OVERLAPPING = "exact", "overlapping"

MEASURES = [
    PairMeasure(
        Measure(
            "exact_f1",
            "Exact F1",
            "The share of spans that both coders have, with the same extent and label.",
            SHARE,
            when_empty="nobody marked a span",
        ),
        "exact",
        f1,
    ),
    PairMeasure(
        Measure(
            "overlap_f1",
            "Overlap F1",
            "The same if spans with one label only have to overlap.",
            SHARE,
            when_empty="nobody marked a span",
        ),
        "overlap",
        f1,
    ),
    PairMeasure(
        Measure(
            "position_f1",
            "Position F1",
            "The same if spans need the same extent, whatever their labels.",
            SHARE,
            when_empty="nobody marked a span",
        ),
        "position",
        f1,
    ),
    PairMeasure(
        Measure(
            "matched_label_kappa",
            "Kappa on matched labels",
            "Cohen's kappa on the labels of spans with the same extent.",
            citation=references.COHEN,
            has_scale=True,
            when_empty="no two spans have the same extent",
        ),
        "labels",
        kappa,
    ),
]


class Kinds(NamedTuple):
    missed: Count
    boundary: Count
    label: Count


KINDS = Kinds._fields


class Difference(NamedTuple):
    kind: str
    first: Span | None
    second: Span | None


def _overlaps(first: Sequence[Span], second: Sequence[Span]) -> Iterator[tuple[int, int]]:
    """A sweep over both coders' spans, which are sorted."""
    sides, still_open, found = (first, second), (list[int](), list[int]()), 0
    starts = [(span.start, side, at) for side in (0, 1) for at, span in enumerate(sides[side])]
    for start, side, at in sorted(starts):
        span, others = sides[side][at], sides[1 - side]
        still_open[1 - side][:] = [
            each for each in still_open[1 - side] if others[each].end > start or others[each].start == start
        ]
        if (found := found + len(still_open[1 - side])) > MOST_OVERLAPS:
            raise refusal(
                f"the spans overlap in more than the limit of {MOST_OVERLAPS:,} pairs", "Score one layer at a time"
            )
        for each in still_open[1 - side]:
            if _shared_length(span, others[each]) > 0 or span.extent == others[each].extent:
                yield (each, at) if side else (at, each)
        still_open[side].append(at)


def _shared_length(one: Span, other: Span) -> float:
    if not (one.fragments or other.fragments):
        return float(min(one.end, other.end) - max(one.start, other.start))
    return float(sum(max(0, min(b, d) - max(a, c)) for a, b in one.extent for c, d in other.extent))


def _most_pairs(candidates: Sequence[tuple[int, int]]) -> Iterable[int]:
    """The first coder's spans in a largest one-to-one choice among the candidates."""
    rows, columns = zip(*candidates, strict=True) if candidates else ((), ())
    if len(set(rows)) == len(rows):  # then no choice can stand in another's way
        return dict(zip(columns, rows, strict=True)).values()
    if len(set(columns)) == len(columns):
        return set(rows)
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    matched = maximum_bipartite_matching(csr_array(([True] * len(rows), (rows, columns))))
    return [row for row in matched.tolist() if row >= 0]


def differences(first: Sequence[Span], second: Sequence[Span]) -> list[Difference]:
    """What is left after the equal spans: first those with one extent pair up, and then those that overlap most."""
    shared = set(first).intersection(second)
    first, second = [span for span in first if span not in shared], [span for span in second if span not in shared]

    def closeness(pair: tuple[int, int]) -> tuple[object, ...]:
        one, other = first[pair[0]], second[pair[1]]
        reach = max(one.end, other.end) - min(one.start, other.start)
        return (
            one.extent != other.extent,
            one.label != other.label,
            -_shared_length(one, other) / (reach or 1),
            sorted((one, other)),
        )

    found, free = [], (dict(enumerate(first)), dict(enumerate(second)))
    for a, b in sorted(_overlaps(first, second), key=closeness):
        if a in free[0] and b in free[1]:
            kind = "label" if first[a].extent == second[b].extent else "boundary"
            found.append(Difference(kind, free[0].pop(a), free[1].pop(b)))
    found += [Difference("missed", span, None) for span in free[0].values()]
    return found + [Difference("missed", None, span) for span in free[1].values()]


def span_tally(first: Sequence[Span], second: Sequence[Span]) -> tuple[dict[str, Part], int]:
    """The tally, and the number of disagreements."""
    shared, differing, total = (
        Counter(span.label for span in set(first).intersection(second)),
        differences(first, second),
        len(first) + len(second),
    )
    candidates = [(a, b) for a, b in _overlaps(first, second) if first[a].label == second[b].label] if differing else []
    overlapping = Counter(first[at].label for at in _most_pairs(candidates)) if differing else shared
    by_label = Counter({(label, EXACT): 2 * count for label, count in shared.items()})
    by_label.update({(label, OVERLAPPING): 2 * count for label, count in overlapping.items()})
    by_label.update((span.label, kind) for kind, *spans in differing for span in spans if span)
    labels = Counter({(label, label): count for label, count in shared.items()})
    labels.update((one.label, other.label) for kind, one, other in differing if kind == "label" and one and other)
    marked = Counter(
        ("misses" if one is None else "marks", "misses" if other is None else "marks") for _, one, other in differing
    )
    marked["marks", "marks"] += shared.total()
    return {
        "exact": Matches(shared.total(), total),
        "overlap": Matches(overlapping.total(), total),
        "position": Matches(labels.total(), total),
        "labels": labels,
        "by_label": by_label,
        "marked": +marked,
        "kinds": Kinds(*(sum(each.kind == kind for each in differing) for kind in KINDS)),
    }, len(differing)

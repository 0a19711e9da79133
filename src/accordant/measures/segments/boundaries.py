"""Boundary or not, after every word. The text's last word counts, as in van der Vliet's table."""

import re
from collections import Counter

from accordant.measures import references
from accordant.measures.patterns.hotspots import AGREED, DISPUTED, Topic
from accordant.model.segmentation import AlignedText
from accordant.stats.coefficients import Matches, f1, kappa
from accordant.stats.pairwise import PairMeasure
from accordant.stats.score import SHARE, Measure
from accordant.stats.tallies import Part

BOUNDARY_MEASURES = [
    PairMeasure(
        Measure(
            "word_kappa",
            "Boundary kappa, all words",
            "Cohen's kappa on whether a boundary follows each word.",
            citation=references.VAN_DER_VLIET,
            has_scale=True,
        ),
        "words",
        kappa,
    ),
    PairMeasure(
        Measure(
            "unit_kappa",
            "Boundary kappa, marked places",
            "The same on just the places that either coder marked. With two coders it is never above 0.",
            citation=references.VAN_DER_VLIET,
            when_constant="the coders set the same boundaries, so every item is in one category (0/0)",
        ),
        "marked",
        kappa,
    ),
    PairMeasure(
        Measure("boundary_f1", "Boundary F1", "The share of boundaries that both coders set.", SHARE), "boundaries", f1
    ),
]
WITHIN_SENTENCES = PairMeasure(
    Measure(
        "within_sentence_kappa",
        "Boundary kappa, inside sentences",
        "Word kappa without the sentence ends, on which coders agree for free.",
        has_scale=True,
        when_empty="no gap between words is known to lie inside a sentence",
    ),
    "inside_sentences",
    kappa,
)
UNIT_KAPPA_NOTE = (
    "unit_kappa is never above 0 with two coders: it has no item on which both said no, "
    "so it is no sign of poor agreement."
)
BESIDE = Topic("boundary_words", "Disputed boundaries by the word beside them", "place", "Boundaries {}")

_CLOSERS = "\"')]”’»」』）"
_SENTENCE_MARKS = tuple(".!?…。！？؟।")
_PUNCTUATION = re.compile(r"[^\w\s]$")


def _table(both: int, first: int, second: int, items: int) -> dict[tuple[int, int], int]:
    return {(1, 1): both, (1, 0): first - both, (0, 1): second - both, (0, 0): items - first - second + both}


def boundary_tally(first: int, second: int, both: int, words: int) -> dict[str, Part]:
    """From how many boundaries each coder set, and how many of them both did."""
    return {
        "words": _table(both, first, second, words),
        "marked": _table(both, first, second, first + second - both),
        "boundaries": Matches(both, first + second),
    }


def inside_sentences(text: AlignedText) -> Part:
    """A sentence ends after a full stop or the like, and after each closing quote or bracket that follows it."""
    ends = {text.length}
    for end, word in enumerate(text.words, 1):
        bare = word.rstrip(_CLOSERS)
        if bare.endswith(_SENTENCE_MARKS) or (not bare and end - 1 in ends):
            ends.add(end)
    first, second = set(text.first.ends) - ends, set(text.second.ends) - ends
    return _table(len(first & second), len(first), len(second), text.length - len(ends))


def words_beside(text: AlignedText) -> Part:
    """Each boundary counts under the word after it, and under the punctuation before it."""
    first, second = set(text.first.ends[:-1]), set(text.second.ends[:-1])
    counts: Counter[tuple[str, str]] = Counter()
    for end in first | second:
        status = AGREED if end in first and end in second else DISPUTED
        counts[f'before "{text.words[end].lower()[:40]}"', status] += 1
        if mark := _PUNCTUATION.search(text.words[end - 1][-1:]):
            counts[f'after "{mark[0]}"', status] += 1
    return counts

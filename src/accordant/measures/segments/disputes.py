"""Disputed boundaries, as rows and in their text."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from accordant.model.segmentation import AlignedText
from accordant.result.disagreements import Disagreement
from accordant.result.drawings import Mark, TextDrawing

_CONTEXT_WORDS = 8
_LONGEST_DRAWN_WITHOUT_TEXT = 2_000


def boundary_rows(document: str, coders: Sequence[str], text: AlignedText) -> list[Disagreement]:
    first, second = set(text.first.ends), set(text.second.ends)
    noun = "unit" if not text.words else "character" if text.by_character else "word"
    reach = _CONTEXT_WORDS * (2 if text.by_character else 1)
    rows = []
    for end in sorted(first ^ second):
        context = f"{text.text(end - reach, end)} | {text.text(end, end + reach)}" if text.words else ""
        answers = {
            coder: "boundary" if end in ends else "none" for coder, ends in zip(coders, (first, second), strict=True)
        }
        anchor = f"boundary {end} {text.text(end - 1, end + 1)}"
        rows.append(Disagreement(document, f"after {noun} {end}", "boundary", context, answers, anchor))
    return rows


def boundary_drawings(coders: Sequence[str], text: AlignedText) -> list[TextDrawing]:
    """Without a text, the units' numbers stand for it."""
    if not text.words and text.length > _LONGEST_DRAWN_WITHOUT_TEXT:
        return []
    words, space = text.words or [str(unit + 1) for unit in range(text.length)], "" if text.by_character else " "
    offsets = [0, *accumulate(len(word) + len(space) for word in words)]
    marks = {}
    for coder, own, other in zip(coders, (text.first, text.second), (text.second, text.first), strict=True):
        marks[coder] = [
            Mark(
                at := offsets[end] - len(space),
                at,
                "",
                "same" if other.ends[bisect_left(other.ends, end)] == end else "unmatched",
            )
            for end in own.ends[:-1]
        ]
    return [TextDrawing(space.join(words), marks)]

"""Lay two coders' segments over the same words.

Positions are offsets into the NFC text without whitespace. Words are cut wherever either coder has whitespace
or a boundary.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from accordant.model.segmentation import AlignedText, Cuts, Segmentation
from accordant.problems import refusal

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han, with the punctuation of the last two.
_UNSPACED_SCRIPT = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]+"
)
_CHARACTERS_A_SPACE = 10  # tokenised text in those scripts has a space every two to five


class _Side(NamedTuple):
    words: list[str]
    ends: list[int]  # in words
    removed: list[int]


def align(first: Segmentation, second: Segmentation) -> AlignedText:
    if first.texts and second.texts:
        return align_texts(first.texts, second.texts)
    if first.texts or second.texts:  # lengths can only count the other coder's words
        side = _side(first.texts or second.texts)
        cuts = Cuts(side.ends, side.removed), Cuts(list(accumulate(first.lengths or second.lengths)))
        aligned = AlignedText(*(cuts if first.texts else cuts[::-1]), side.words)
    else:
        aligned = AlignedText(Cuts(list(accumulate(first.lengths))), Cuts(list(accumulate(second.lengths))))
    if aligned.first.ends[-1] != aligned.second.ends[-1]:
        totals = f"{aligned.first.ends[-1]:,} and {aligned.second.ends[-1]:,}"
        raise refusal(f"the segments' lengths add up to {totals}", "Make both coders cover the same text")
    return aligned


def align_texts(first: Sequence[str], second: Sequence[str]) -> AlignedText:
    one = _side(first)
    other = one if first == second else _side(second)
    texts_differ = one.words != other.words and "".join(one.words) != "".join(other.words)
    by_character = _is_unspaced(one) and _is_unspaced(other)
    if by_character:
        one, other = _into_characters(one), _into_characters(other)
    if one.words != other.words:
        # The alignment of two texts can depend on which comes first, so their content decides that.
        in_order = (one.words, one.ends) < (other.words, other.ends)
        one, other = _on_common_words(one, other) if in_order else _on_common_words(other, one)[::-1]
    cuts = Cuts(one.ends, one.removed), Cuts(other.ends, other.removed)
    return AlignedText(*cuts, one.words, by_character, texts_differ)


def _side(segments: Sequence[str]) -> _Side:
    split = [(text if text.isascii() else unicodedata.normalize("NFC", text)).split() for text in segments]
    removed = [at for at, words in enumerate(split) if not words]
    if len(removed) == len(split):
        raise refusal("the segments have no text", "Restore the text; segments are never paired by number alone")
    return _Side(list(chain.from_iterable(split)), list(accumulate(filter(None, map(len, split)))), removed)


def _is_unspaced(side: _Side) -> bool:
    text = "".join(side.words)
    if (len(side.words) - len(side.ends)) * _CHARACTERS_A_SPACE >= len(text):
        return False
    return 2 * len(_UNSPACED_SCRIPT.sub("", text)) < len(text)


def _offsets(side: _Side) -> list[int]:
    """Where each word ends, after a leading 0."""
    return [0, *accumulate(map(len, side.words))]


def _into_characters(side: _Side) -> _Side:
    offsets = _offsets(side)
    return _Side(list("".join(side.words)), [offsets[end] for end in side.ends], side.removed)


def _segments(side: _Side) -> list[str]:
    return ["".join(side.words[start:end]) for start, end in pairwise([0, *side.ends])]


def _less(side: _Side, unmatched: set[int]) -> _Side:
    """The side without some of the segments that it still has."""
    empty = set(side.removed)
    numbers = [number for number in range(len(side.ends) + len(empty)) if number not in empty]
    kept = [side.words[a:b] for at, (a, b) in enumerate(pairwise([0, *side.ends])) if at not in unmatched]
    removed = sorted(empty | {numbers[at] for at in unmatched})
    return _Side(list(chain.from_iterable(kept)), list(accumulate(map(len, kept))), removed)


def _on_common_words(one: _Side, other: _Side) -> tuple[_Side, _Side]:
    """Both sides on one list of words, which are spelled as `one` has them."""
    if "".join(one.words) == "".join(other.words):
        cuts, other_cuts = _offsets(one), _offsets(other)
        shared, other_shared = cuts, other_cuts
        spelled = {cut: cut for cut in other_cuts}
    else:
        from accordant.corpus.matching import match_segments

        match = match_segments(_segments(one), _segments(other))
        one, other = _less(one, match.first.unmatched), _less(other, match.second.unmatched)
        cuts = _offsets(one)
        shared, other_shared = match.first.to_shared(cuts), match.second.to_shared(_offsets(other))
        spelled = dict(zip(other_shared, match.first.from_shared(other_shared), strict=True))
    spelled |= dict(zip(shared, cuts, strict=True))
    spelled[0] = 0
    positions, text = sorted(spelled), "".join(one.words)
    words = [text[spelled[start] : spelled[end]] for start, end in pairwise(positions)]
    word_at = {position: at for at, position in enumerate(positions)}
    return (
        _Side(words, [word_at[shared[end]] for end in one.ends], one.removed),
        _Side(words, [word_at[other_shared[end]] for end in other.ends], other.removed),
    )

"""Where each word lies in its sentence, so that coders who tokenised differently can be compared."""

from typing import TypeAlias

from accordant.model.syntax import Dependencies, Phrases
from accordant.problems import refusal

# Offsets into the sentence without whitespace, and the word's number within a multiword token.
Place: TypeAlias = tuple[int, int, int]
_NO_WORD = "_"


def places_of(first: Dependencies | Phrases, second: Dependencies | Phrases) -> tuple[list[Place], list[Place]] | None:
    """None if the sentences have no words and differ in their number of leaves."""
    if type(first) is not type(second):
        raise refusal("one coder has dependencies and the other brackets", "Compare trees of one kind")
    if first.words == second.words or not (_has_words(first) and _has_words(second)):
        places = [(at, at + 1, 0) for at in range(len(first.words))]
        return (places, places) if len(first.words) == len(second.words) else None
    for by_token in (True, False):
        (one, text), (other, other_text) = _placed(first, by_token), _placed(second, by_token)
        if text == other_text:
            return one, other
    at = next(
        (at for at, (a, b) in enumerate(zip(first.words, second.words, strict=False)) if a != b),
        min(len(first.words), len(second.words)),
    )
    quoted = " and ".join(f'"{" ".join(each.words[at : at + 3])}"' for each in (first, second))
    raise refusal(
        f"the sentences differ from word {at + 1} ({quoted})",
        "Give all coders the same sentences, with the same sent_id or in the same order",
    )


def _has_words(tree: Dependencies | Phrases) -> bool:
    return tree.has_words if isinstance(tree, Phrases) else any(word != _NO_WORD for word in tree.words)


def _placed(tree: Dependencies | Phrases, by_token: bool) -> tuple[list[Place], str]:
    tokens = (
        {first - 1: (last, form) for first, last, form in tree.multiwords}
        if by_token and isinstance(tree, Dependencies)
        else {}
    )
    places: list[Place] = []
    pieces, offset = [], 0
    while (at := len(places)) < len(tree.words):
        last, form = tokens.get(at, (at + 1, tree.words[at]))
        pieces.append("".join(form.split()) or " ")
        parts = range(1, last - at + 1) if last > at + 1 else [0]
        places += [(offset, offset + len(pieces[-1]), part) for part in parts]
        offset += len(pieces[-1])
    return places, "".join(pieces)

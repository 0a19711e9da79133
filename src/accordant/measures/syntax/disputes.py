"""Disputed words and brackets, as rows, and both trees over the sentence."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from accordant.measures.comparison import excerpt, numbered
from accordant.measures.syntax.matching import Attachment, attachments, differs, leaf_labels, placed_brackets
from accordant.measures.syntax.words import Place
from accordant.model.syntax import Dependencies, Phrases
from accordant.result.disagreements import Disagreement, Dispute
from accordant.result.drawings import Arc, ArcDrawing, Branch, Status, TreeDrawing

_CONTEXT = 6


def _in_context(words: Sequence[str], start: int, end: int) -> str:
    return " ".join(
        [
            *words[max(0, start - _CONTEXT) : start],
            f"[{excerpt(' '.join(words[start:end]))}]",
            *words[end : end + _CONTEXT],
        ]
    )


def dependency_dispute(
    name: str, coders: Sequence[str], trees: Sequence[Dependencies], places: Sequence[Sequence[Place]]
) -> Dispute:
    sides = list(map(attachments, trees, places))
    forms = dict(
        sorted(entry for tree, own in zip(trees, places, strict=True) for entry in zip(own, tree.words, strict=True))
    )
    words, number = list(forms.values()), {place: at for at, place in enumerate(forms)}

    def answer(found: Attachment | None, kind: str) -> str:
        if found is None or kind == "tag":
            return "no such word" if found is None else found.tag
        return f"{found.relation} of " + (
            "the root" if found.head is None else f'"{forms[found.head]}" ({number[found.head] + 1})'
        )

    rows, arcs = [], {coder: list[Arc]() for coder in coders}
    for place, at in number.items():
        one, other = sides[0].get(place), sides[1].get(place)
        kind = (
            "tokens"
            if one is None or other is None
            else "head"
            if one.head != other.head
            else "relation"
            if one.relation != other.relation
            else "tag"
            if differs(one, other)
            else ""
        )
        status: Status = "same" if kind in ("", "tag") else "relabelled" if kind == "relation" else "unmatched"
        for coder, found in zip(coders, (one, other), strict=True):
            arcs[coder] += (
                [Arc(at, None if found.head is None else number[found.head], found.relation, status)] if found else []
            )
        if kind:
            answers = dict(zip(coders, (answer(one, kind), answer(other, kind)), strict=True))
            rows.append(
                Disagreement(name, f"word {at + 1}", kind, _in_context(words, at, at + 1), answers, f"word {place}")
            )
    return Dispute(name, rows, [ArcDrawing(words, arcs)])


def phrase_dispute(
    name: str, coders: Sequence[str], trees: Sequence[Phrases], places: Sequence[Sequence[Place]]
) -> Dispute:
    edges = sorted({edge for own in places for place in own for edge in place[:2]})
    unit = {edge: at for at, edge in enumerate(edges)}
    text = min("".join(tree.words) for tree in trees)
    words = (
        min(list(tree.words) for tree in trees)
        if places[0] == places[1]
        else [text[start:end] for start, end in pairwise(edges)]
    )
    phrases, leaves = (
        [_by_span(placed_brackets(*each).elements()) for each in zip(trees, places, strict=True)],
        [
            _by_span((*place[:2], label) for place, label in leaf_labels(*each).items())
            for each in zip(trees, places, strict=True)
        ],
    )
    rows = []
    for sides, kinds in ((phrases, ("bracket", "label")), (leaves, ("tokens", "tag"))):
        for span in sorted(sides[0].keys() | sides[1].keys()):
            if (one := sides[0].get(span, "")) != (other := sides[1].get(span, "")):
                start, end = unit[span[0]], unit[span[1]]
                answers = dict(zip(coders, (one or "none", other or "none"), strict=True))
                rows.append(
                    Disagreement(
                        name,
                        numbered("word", start + 1, end),
                        kinds[bool(one and other)],
                        _in_context(words, start, end),
                        answers,
                        f"{kinds[0]} {span}",
                    )
                )
    drawn = {
        coder: _branches(trees[at], places[at], unit, leaves[1 - at], phrases[1 - at])
        for at, coder in enumerate(coders)
    }
    return Dispute(name, rows, [TreeDrawing(words, drawn)])


def _by_span(nodes: Iterable[tuple[int, int, str]]) -> dict[tuple[int, int], str]:
    labels = defaultdict(list)
    for start, end, label in nodes:
        labels[start, end].append(label)
    return {span: " + ".join(sorted(found)) for span, found in labels.items()}


def _branches(
    tree: Phrases, places: Sequence[Place], unit: Mapping[int, int], *others: Mapping[tuple[int, int], str]
) -> list[Branch]:
    leaves = [(*place[:2], label, others[0]) for place, label in leaf_labels(tree, places).items()]
    inner = [(places[start][0], places[end - 1][1], label, others[1]) for start, end, label in tree.brackets]
    branches: list[Branch] = []
    orphans: list[int] = []
    for start, end, label, theirs in sorted([*leaves, *inner], key=lambda node: (node[1], -node[0])):
        while orphans and branches[orphans[-1]].start >= unit[start]:
            child = orphans.pop()
            branches[child] = branches[child]._replace(parent=len(branches))
        status: Status = (
            "unmatched"
            if (start, end) not in theirs
            else "same"
            if label in theirs[start, end].split(" + ")
            else "relabelled"
        )
        orphans.append(len(branches))
        is_shown = tree.has_words or theirs is others[1] or status != "same"
        branches.append(Branch(unit[start], unit[end], label if is_shown else "", None, status))
    return branches

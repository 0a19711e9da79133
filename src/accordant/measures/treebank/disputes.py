"""A sentence's disputed discriminants, with the words that they cover."""

from collections.abc import Sequence

from accordant.measures.comparison import excerpt, numbered
from accordant.measures.treebank.options import WHOLE_TREE, Side, options_of
from accordant.model.decision_log import CHAIN, DEPENDENCY, ENTRY, KEY_RELATION, LEXICAL_TYPE, RULE, Log, edges
from accordant.result.disagreements import Disagreement, Dispute
from accordant.result.drawings import Mark, TextDrawing

_KINDS = {
    KEY_RELATION: "key relation",
    LEXICAL_TYPE: "lexical type",
    RULE: "rule",
    DEPENDENCY: "dependency",
    CHAIN: "rule",
}
Token = tuple[int, int, str]  # start, end and words


def sentence_dispute(
    name: str, text: str, tokens: Sequence[Token], coders: Sequence[str], logs: Sequence[Log], every_mark: bool
) -> Dispute:
    """Without `tokens` from a chosen tree, the text is cut at spaces, which the grammar may have done otherwise."""
    sides = Side(logs[0]), Side(logs[1])
    tokens = tokens or [(at, at + 1, word) for at, word in enumerate(text.split())]
    shown, rows = " ".join(words for _, _, words in tokens), []
    marks: dict[str, list[Mark]] = {coder: [] for coder in coders}
    different = options_of(*sides, every_mark).different

    def add(place: str, kind: str, words: str, answers: Sequence[str], anchor: str) -> None:
        group = "" if kind == "acceptance" or len(different) < 2 else "choice of parse"
        rows.append(
            Disagreement(name, place, kind, excerpt(words), dict(zip(coders, answers, strict=True)), anchor, group)
        )

    if (logs[0].active > 0) != (logs[1].active > 0):
        add(
            "sentence", "acceptance", text, ["accepted" if log.active > 0 else "rejected" for log in logs], "acceptance"
        )
    for option in sorted(
        different.keys() - {WHOLE_TREE}, key=lambda option: (edges(option.partition("\t")[0]), option)
    ):
        span, kind, key = option.split("\t")
        (start, end), said = edges(span), ["yes", "no"] if different[option] else ["no", "yes"]
        left, right = _characters(tokens, start, end) if start < end else (0, len(shown))
        answers = [
            f"{word}: {key}" + ("" if option in side.clicked else " (inferred)")
            for word, side in zip(said, sides, strict=True)
        ]
        add(
            numbered("token", start + 1, end) if start < end else "sentence",
            _KINDS.get(kind, "other"),
            shown[left:right],
            answers,
            option,
        )
        accepting, rejecting = coders if different[option] else coders[::-1]
        marks[accepting].append(Mark(left, right, f"{key} ({rejecting}: no)", "unmatched"))
    if WHOLE_TREE in different or (
        not rows and len(sides[0].trees) == len(sides[1].trees) == 1 and logs[0].trees != logs[1].trees
    ):
        add("sentence", "tree", text, [_own_nodes(*sides), _own_nodes(*sides[::-1])], "tree")
    return Dispute(name, rows, [TextDrawing(shown, marks)] if any(marks.values()) else [])


def _characters(tokens: Sequence[Token], start: int, end: int) -> tuple[int, int]:
    left = sum(len(words) + 1 for _, last, words in tokens if last <= start)
    return left, max(left, sum(len(words) + 1 for first, _, words in tokens if first < end) - 1)


def _own_nodes(own: Side, other: Side) -> str:
    """What tells this coder's choice from the other's."""
    if len(own.trees) == len(other.trees) == 1:
        theirs = set(other.trees[0].split("\n"))
        found = [node.rstrip(ENTRY).split("\t") for node in own.trees[0].split("\n") if node not in theirs]
    else:
        found = [mark.split("\t")[::-2] for mark in sorted(own.yes & other.no)]
    named = [f"{label} on {edges(span)[0] + 1}-{edges(span)[1]}" for label, span in found]
    return excerpt(", ".join(named)) or "another tree"

"""Penn brackets, with or without words."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from accordant.formats.files import MAX_NESTING
from accordant.formats.syntax.sentence import Source
from accordant.model.syntax import MOST_NODES, Bracket, Phrases, Shape
from accordant.problems import refusal

_TOKEN = re.compile(r"\(\s*[^\s()]*|\)|[^\s()]+")
_COMMENT = re.compile(r"^(?:#|;|\*x\*|<).*", re.MULTILINE)
_LEAF_WITH_SIBLING = re.compile(r"\)\s*[^\s()]|\(\s*[^\s()]+\s+[^\s()]+(?:\s+[^\s)]|\()")
_WRAPPERS, _EMPTY_ELEMENT = ("", "ROOT", "TOP"), "-NONE-"
_MEND = "Mend the brackets, or export the file again"


def sentences(text: str, file: str) -> Iterator[Source]:
    content = _COMMENT.sub(lambda line: line[0] if re.fullmatch(r"\S+?\s*\).*", line[0]) else "", text).encode(
        errors="replace"
    )
    octets = np.frombuffer(content, np.uint8)
    at = np.flatnonzero((octets == ord("(")) | (octets == ord(")")))
    depth = np.cumsum(np.where(octets[at] == ord("("), np.int8(1), np.int8(-1)), dtype=np.int32)

    def refuse(offset: int, message: str) -> Exception:
        return refusal(message, _MEND, file, f"line {content.count(10, 0, offset) + 1}")

    if depth.max(initial=0) > MAX_NESTING:
        raise refuse(at[np.argmax(depth > MAX_NESTING)], f"the brackets nest deeper than the limit of {MAX_NESTING:,}")
    if depth.min(initial=0) < 0:
        raise refuse(at[np.argmax(depth < 0)], "this bracket closes none")
    line, done = 1, 0
    for end in [*(at[depth == 0] + 1).tolist(), len(content)]:
        stretch = content[done:end].lstrip()
        start = end - len(stretch)
        if stretch and not (stretch.startswith(b"(") and stretch.count(b"(") == stretch.count(b")")):
            raise refuse(
                start, "this bracket is never closed" if stretch.startswith(b"(") else "there is text outside any tree"
            )
        line += content.count(10, done, start)
        if stretch:
            yield Source(stretch.decode(), file, line, True)
        line, done = line + stretch.count(10), end


def leaves_are_words(source: Source) -> bool:
    """Whether each leaf is its parent's only child."""
    return _LEAF_WITH_SIBLING.search(source.text) is None


def parse(source: Source) -> Phrases:
    tokens = _TOKEN.findall(source.text if source.text.isascii() else unicodedata.normalize("NFC", source.text))
    if len(tokens) > 2 * MOST_NODES:
        raise source.refusal(f"the tree is past the limit of {MOST_NODES:,} nodes", "Give each sentence its own tree")
    has_words = source.may_have_words and leaves_are_words(source)
    labels: list[str] = []
    sizes: list[int] = []
    words, tags, brackets, opened = list[str](), [], [], []
    for token in tokens:
        if token[0] == "(":
            opened.append((token[1:].strip(), len(labels), len(words)))
            continue
        if token == ")":
            label, first, start = opened.pop()
            is_tag = has_words and len(labels) == first + 1
            if start < len(words) and not is_tag and (opened or label not in _WRAPPERS):
                brackets.append(Bracket(start, len(words), label))
            if not (opened or label) and sizes and sizes[-1] == len(labels):
                continue  # the unlabelled bracket around a Penn tree
        else:
            label, first = token, len(labels)
            if opened[-1][0] != _EMPTY_ELEMENT:
                words.append(token)
                tags.append(opened[-1][0])
        sizes.append(len(labels) - first + 1)
        labels.append(label)
    if not words:
        raise source.refusal("the tree has no leaves", _MEND)
    return Phrases(words, has_words, tags, brackets, Shape(tuple(labels), tuple(sizes), sizes.count(1)))

"""A sentence's dependency tree or phrase structure."""

from collections.abc import Sequence
from typing import NamedTuple

MOST_NODES = 20_000  # in one sentence


class Shape(NamedTuple):
    """An ordered, labelled tree, with each node after its children."""

    labels: tuple[str, ...]
    sizes: tuple[int, ...]  # of each node's subtree
    length: int  # of the sentence, as Skjærholt counts it: a dependency tree's nodes, or a bracket tree's leaves


class Dependencies(NamedTuple):
    words: Sequence[str]
    heads: Sequence[int]  # from 1, and 0 for a root
    relations: Sequence[str]
    tags: Sequence[str]
    multiwords: Sequence[tuple[int, int, str]]  # the first and last word, from 1, and the token as written

    def top_down(self) -> list[int]:
        """The words that a root reaches, each before its dependents, and those from right to left; 0 comes first."""
        children: list[list[int]] = [[] for _ in range(len(self.heads) + 1)]
        for word, head in enumerate(self.heads, 1):
            children[head].append(word)
        order, pending = [], [0]
        while pending:
            order.append(word := pending.pop())
            pending += children[word]
        return order

    @property
    def shape(self) -> Shape:
        order, sizes, labels = self.top_down()[::-1], [1] * (len(self.heads) + 1), ["", *self.relations]
        for word in order[:-1]:
            sizes[self.heads[word - 1]] += sizes[word]
        return Shape(tuple(labels[word] for word in order), tuple(sizes[word] for word in order), len(order))


class Bracket(NamedTuple):
    start: int  # in leaves
    end: int
    label: str


class Phrases(NamedTuple):
    words: Sequence[str]  # the leaves, without empty elements
    has_words: bool  # if not, the leaves are labels such as lexical types
    tags: Sequence[str]  # with words, the label above each
    brackets: Sequence[Bracket]  # those that Parseval counts, each after those inside it
    shape: Shape

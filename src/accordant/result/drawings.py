"""What to draw for a disagreement, with no geometry: a task picks the kind, and the report lays it out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

# How an element compares with the other coders': the same, in the same place with another label, or not there.
Status: TypeAlias = Literal["same", "relabelled", "unmatched"]


class Branch(NamedTuple):
    """A node over the leaves from `start` up to `end`, exclusive."""

    start: int
    end: int
    label: str
    parent: int | None  # its index among the same coder's branches, where children precede their parents
    status: Status
    role: str = ""  # N or S in a discourse tree


@dataclass(frozen=True)
class TreeDrawing:
    """Coders' trees over the same leaves, which are segments or words."""

    leaves: Sequence[str]
    trees: Mapping[str, Sequence[Branch]]


class Mark(NamedTuple):
    """Characters from `start` up to `end`. A boundary has `start` equal to `end`."""

    start: int
    end: int
    label: str
    status: Status


@dataclass(frozen=True)
class TextDrawing:
    """Coders' spans, boundaries or discriminants in running text."""

    text: str
    marks: Mapping[str, Sequence[Mark]]


class Arc(NamedTuple):
    dependent: int
    head: int | None  # None for a root
    label: str
    status: Status


@dataclass(frozen=True)
class ArcDrawing:
    """Coders' dependencies over the same words."""

    words: Sequence[str]
    arcs: Mapping[str, Sequence[Arc]]


Drawing: TypeAlias = TreeDrawing | TextDrawing | ArcDrawing

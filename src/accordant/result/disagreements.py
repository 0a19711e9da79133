"""Where coders differ, and what an adjudicator decided."""

import hashlib
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from accordant.result.drawings import Drawing


@dataclass(frozen=True, slots=True)
class Disagreement:
    """One row of the worklist."""

    document: str
    place: str  # as a person would look it up: "segments 4-7", "words 2-3"
    kind: str  # a word or two, by which the report filters: "relation", "boundary", "missed"
    text: str
    answers: Mapping[str, str]  # by coder
    # Tells it from the document's other disagreements, and stays the same when those are mended.
    anchor: str = ""
    group: str = ""  # the same for a document's rows that follow from one difference

    @property
    def id(self) -> str:
        digest = hashlib.blake2b(f"{self.document}\0{self.anchor}".encode(errors="replace"), digest_size=7)
        return "d" + digest.hexdigest()  # the letter keeps a spreadsheet from reading it as a number


@dataclass(frozen=True, slots=True)
class Dispute:
    """A document, sentence or item with its disagreements."""

    title: str
    disagreements: Sequence[Disagreement]
    drawings: Sequence[Drawing] = ()


def merged(title: str, disputes: Sequence[Dispute]) -> Dispute:
    """The disputes of several pairs of coders as one, with one row for a place on which several pairs differ."""
    drawings = [drawing for dispute in disputes if dispute.disagreements for drawing in dispute.drawings]
    if len(disputes) == 1:
        return Dispute(title, disputes[0].disagreements, drawings)
    rows: dict[str, Disagreement] = {}
    for row in (row for dispute in disputes for row in dispute.disagreements):
        earlier = rows.get(row.anchor, row)
        rows[row.anchor] = replace(earlier, answers=dict(sorted({**row.answers, **earlier.answers}.items())))
    return Dispute(title, list(rows.values()), drawings)


class Settled(NamedTuple):
    """An item of labels, with the label that all its coders gave, if they did."""

    item: str
    label: str | None
    ratings: int


@dataclass(frozen=True)
class Evidence:
    """The disputes, made on demand so that a result stays small however large the corpus."""

    count: int  # how many documents, sentences or items are disputed
    # Yields them worst first, with drawings if its argument is true. A reader may stop early.
    disputes: Callable[[bool], Generator[Dispute, None, None]]
    settled: Callable[[], Iterable[Settled]] | None = None  # every item, where a decision can give its final label


class Decision(NamedTuple):
    """What an adjudicator entered in a worklist row."""

    decision: str = ""
    cause: str = ""
    guideline: str = ""


@dataclass(frozen=True)
class Adjudication:
    entries: Mapping[str, Decision]  # by the disagreement's id
    decided: int
    open: Sequence[Disagreement]
    causes: Mapping[str, int]  # the most frequent first
    labels: Mapping[str, str]  # by item, for labels

"""The outcome of a scoring task, as plain data."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from accordant.result.disagreements import Adjudication, Disagreement, Evidence
from accordant.result.patterns import Patterns
from accordant.stats.coefficients import Column
from accordant.stats.intervals import Resampling
from accordant.stats.scales import Scale
from accordant.stats.score import Measure, Score

Scores: TypeAlias = Mapping[str, Score]


class Excluded(NamedTuple):
    name: str
    reason: str


class DocumentScores(Mapping[str, Scores]):
    """Each document's scores, kept in columns."""

    def __init__(self, names: Sequence[str], columns: Mapping[str, Column], measures: Mapping[str, Measure]) -> None:
        self.names = names
        self.columns = columns
        self._measures = measures

    @cached_property
    def _row(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def __getitem__(self, document: str) -> Scores:
        row = self._row[document]
        return {name: column.score(row, self._measures[name]) for name, column in self.columns.items()}

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)


@dataclass(frozen=True, repr=False, eq=False)
class Agreement:
    task: str
    signature: str
    coders: Sequence[str]  # sorted, without the reference
    reference_name: str | None
    measures: Mapping[str, Measure]
    headline: Sequence[str]  # the scores of the first screen; the first of them ranks documents and coders
    scale: Scale
    resampling: Resampling
    counts: Mapping[str, float | None]
    scores: Scores
    documents: DocumentScores
    pairs: Mapping[tuple[str, str], Scores]
    reference: Mapping[str, Scores]  # by coder
    reference_documents: Mapping[str, DocumentScores]  # by coder
    groups: Mapping[str, Mapping[str, Scores]]  # by the field of `--by`, then its value
    patterns: Patterns
    excluded: Sequence[Excluded]
    notes: Sequence[str]
    score_notes: Mapping[str, str]  # by score: what must be said wherever it is shown
    evidence: Evidence
    inputs: Sequence[Path]  # every file that was read; no output may replace one
    adjudication: Adjudication | None = None
    frames: Mapping[str, Callable[[], Any]] = field(default_factory=dict)  # a task's own, by the level of their rows

    @cached_property
    def disagreements(self) -> list[Disagreement]:
        """Every disagreement, those of the worst document first."""
        return [row for dispute in self.evidence.disputes(False) for row in dispute.disagreements]

    @property
    def main_scores(self) -> Scores:
        """`scores`, or with one coder and a reference that coder's scores against it."""
        return self.scores if len(self.coders) > 1 else self.reference[self.coders[0]]

    @property
    def main_documents(self) -> DocumentScores:
        return self.documents if len(self.coders) > 1 else self.reference_documents[self.coders[0]]

    def notes_on(self, shown: Iterable[str]) -> list[str]:
        """The notes, followed by those on the scores that are shown."""
        return [*self.notes, *(self.score_notes[name] for name in shown if name in self.score_notes)]

    def reading(self, name: str, score: Score) -> str | None:
        """A verdict in words, for the scores that the reading scale was made for."""
        return self.scale.reading(score) if self.measures[name].has_scale else None

    def __repr__(self) -> str:
        leading = ", ".join(f"{name}={self.main_scores[name]}" for name in self.headline[:3])
        return f"<accordant.{self.task} of {len(self.coders)} coders: {leading}>"

"""Patterns of disagreement, in shapes that every renderer knows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import SupportsFloat, TypeAlias

Cell: TypeAlias = str | int | float | None


def cells_of(*numbers: SupportsFloat) -> list[Cell]:
    """Plain floats, with None for NaN."""
    return [None if math.isnan(number) else float(number) for number in numbers]


@dataclass(frozen=True)
class Finding:
    """A pattern that passed a significance test, in plain words."""

    kind: str
    text: str
    weight: float  # the share of the disagreements that it concerns; the heaviest is named first


@dataclass(frozen=True)
class PatternTable:
    name: str  # its key in JSON
    title: str
    caption: str
    columns: Sequence[str]  # snake_case; the first names the row
    rows: Sequence[Sequence[Cell]]  # most telling first
    bar: str | None = None  # a column of scores to draw as bars


@dataclass(frozen=True)
class ConfusionMatrix:
    """How often one coder of a pair gave one label and the other another, without the zeros."""

    title: str
    labels: Sequence[str]  # most frequent first, or in the order of their scale
    counts: Mapping[tuple[int, int], float]
    # Whose labels the rows and columns are. With more than two coders the matrix is symmetric and has no axes.
    axes: tuple[str, str] | None = None

    def in_order(self, scale: Sequence[str]) -> "ConfusionMatrix":
        labels = [label for label in scale if label in self.labels]
        place = [labels.index(label) for label in self.labels]
        counts = {(place[row], place[column]): count for (row, column), count in self.counts.items()}
        return replace(self, labels=labels, counts=dict(sorted(counts.items())))


@dataclass(frozen=True)
class Patterns:
    findings: Sequence[Finding] = ()
    tables: Sequence[PatternTable] = ()
    confusions: Sequence[ConfusionMatrix] = ()

    def __add__(self, other: "Patterns") -> "Patterns":
        findings = sorted([*self.findings, *other.findings], key=lambda finding: (-finding.weight, finding.text))
        return Patterns(findings, [*self.tables, *other.tables], [*self.confusions, *other.confusions])

    def prefixed(self, prefix: str) -> "Patterns":
        """With other names for the tables, where a result has two of a kind."""
        return replace(self, tables=[replace(table, name=f"{prefix}_{table.name}") for table in self.tables])

    def table(self, name: str) -> PatternTable:
        return {table.name: table for table in self.tables}[name]

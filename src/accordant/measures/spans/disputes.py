"""Disputed spans, as rows and in their text; and agreement by label."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from accordant.measures.comparison import excerpt
from accordant.measures.spans.matching import EXACT, KINDS, OVERLAPPING, differences
from accordant.model.spans import Span, SpanDocument
from accordant.result.disagreements import Disagreement, Dispute
from accordant.result.drawings import Mark, Status, TextDrawing
from accordant.result.patterns import PatternTable, cells_of
from accordant.stats.tallies import Cells

_CONTEXT = 40
_LONGEST_PIECED_TEXT = 1_000_000


def _offsets(span: Span) -> str:
    return ";".join(f"{start}-{end}" for start, end in span.extent)


def _answer(span: Span | None, document: SpanDocument) -> str:
    if span is None:
        return "no span"
    words = " … ".join(filter(None, map(document.quote, span.extent)))
    return f'{span.label}: "{excerpt(words, 80)}"' if words.strip() else f"{span.label}: {_offsets(span)}"


def _in_context(text: str, start: int, end: int) -> str:
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    if start > _CONTEXT:
        before = before.partition(" ")[2] or before
    if end + _CONTEXT < len(text):
        after = after.rpartition(" ")[0] or after
    return " ".join(f"{before}[{excerpt(text[start:end])}]{after}".split())


def span_dispute(name: str, coders: Sequence[str], versions: Sequence[SpanDocument], drawn: bool) -> Dispute:
    found, text = differences(versions[0].spans, versions[1].spans), versions[0].text
    status: dict[Span, Status] = {}
    rows = []
    for kind, *spans in sorted(found, key=lambda each: sorted(filter(None, each[1:]))):
        present = sorted(filter(None, spans))
        start, end = present[0].start, max(span.end for span in present)
        status |= dict.fromkeys(present, "relabelled" if kind == "label" else "unmatched")
        around = _in_context(text, start, end) if text else ""
        answers = dict(zip(coders, map(_answer, spans, versions), strict=True))
        anchor = " ".join(f"{_offsets(span)} {span.label}" for span in present)
        rows.append(Disagreement(name, f"offsets {start}-{end}", kind, around, answers, anchor))
    shown = (text or _pieced_together(versions)) if drawn else ""
    marks = {
        coder: [
            Mark(*fragment, span.label, status.get(span, "same")) for span in version.spans for fragment in span.extent
        ]
        for coder, version in zip(coders, versions, strict=True)
        if shown
    }
    return Dispute(name, rows, [TextDrawing(shown, marks)] if shown else [])


def _pieced_together(versions: Sequence[SpanDocument]) -> str:
    """The text as far as the spans quote it, with dots for the rest."""
    edges = [edge for version in versions for span in version.spans for edge in span[:2]]
    if (
        not any(version.quotes for version in versions)
        or max(edges) > _LONGEST_PIECED_TEXT
        or float in map(type, edges)
    ):
        return ""
    text = ["·"] * max(edges)
    for (start, end), quote in (entry for version in versions for entry in version.quotes.items()):
        text[start:end] = quote
    return "".join(text)


def label_table(cells: Cells, alphas: Mapping[str, float]) -> PatternTable:
    outcomes = [EXACT, OVERLAPPING, *KINDS]
    column = np.array([outcomes.index(name) if name in outcomes else 0 for name in cells.labels], np.intp)
    counts = np.zeros((len(cells.labels), len(outcomes)))
    np.add.at(counts, (cells.answers[:, 0], column[cells.answers[:, 1]]), cells.count)
    rows: list[Any] = [
        (
            label,
            round(spans),
            *cells_of(exact / spans, overlapping / spans, alphas.get(label, np.nan)),
            *map(round, kinds),
        )
        for label, (exact, overlapping, *kinds) in zip(cells.labels, counts.tolist(), strict=True)
        if (spans := exact + sum(kinds))
    ]
    caption = "Both coders' spans count. The last three columns say how those without a match differ."
    columns = ["label", "spans", "exact_f1", "overlap_f1", "unitizing_alpha", "missed", "other_boundary", "other_label"]
    return PatternTable(
        "labels", "Agreement by label", caption, columns, sorted(rows, key=lambda row: -row[1]), "exact_f1"
    )

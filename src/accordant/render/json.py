"""A result as JSON, in pieces, so that 100,000 documents need not be held as one text."""

from collections.abc import Iterator, Mapping
from typing import Any

import orjson

from accordant.result.agreement import Agreement, DocumentScores, Scores
from accordant.result.patterns import Patterns
from accordant.stats.coefficients import Column, why_undefined
from accordant.stats.score import Measure

FORMAT = 1
_DOCUMENTS_AT_ONCE = 200


def json_chunks(result: Agreement) -> Iterator[bytes]:
    head = {
        "format": FORMAT,
        "task": result.task,
        "signature": result.signature,
        "coders": result.coders,
        "counts": result.counts,
        "headline": result.headline,
        "scores": _scores(result, result.scores),
    }
    tail = {
        "pairs": [{"coders": coders, "scores": _scores(result, scores)} for coders, scores in result.pairs.items()],
        "groups": {
            field: {value: {"scores": _scores(result, scores)} for value, scores in groups.items()}
            for field, groups in result.groups.items()
        },
        "patterns": _patterns(result.patterns),
        "measures": {name: _measure(measure) for name, measure in result.measures.items()},
        "excluded": [entry._asdict() for entry in result.excluded],
        "notes": result.notes_on(result.scores),
        "decisions": (done := result.adjudication)
        and {"decided": done.decided, "open": [row.id for row in done.open], "causes": done.causes},
    }
    yield b'{%b,"documents":' % _members(head)
    yield from _documents(result.documents, result.measures)
    yield b',"reference":{'
    for at, (coder, scores) in enumerate(result.reference.items()):
        opening = _members({"scores": _scores(result, scores)})
        yield b'%b%b:{%b,"documents":' % (b"," if at else b"", orjson.dumps(coder), opening)
        yield from _documents(result.reference_documents[coder], result.measures)
        yield b"}"
    yield b"},%b}\n" % _members(tail)


def _members(mapping: Mapping[str, Any]) -> bytes:
    """An object's members without its braces. NaN becomes null."""
    return orjson.dumps(mapping, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]


def _scores(result: Agreement, scores: Scores) -> dict[str, Any]:
    return {
        name: {
            **{key: value for key, value in vars(score).items() if key != "extras"},
            "reading": result.reading(name, score),
            **score.extras,
        }
        for name, score in scores.items()
    }


def _measure(measure: Measure) -> dict[str, Any]:
    return {"title": measure.title, "range": measure.bounds, "higher_is_better": measure.higher_is_better}


def _documents(documents: DocumentScores, measures: Mapping[str, Measure]) -> Iterator[bytes]:
    yield b"{"
    for start in range(0, len(documents), _DOCUMENTS_AT_ONCE):
        rows = slice(start, start + _DOCUMENTS_AT_ONCE)
        columns = [_cells(column, rows, measures[name]) for name, column in documents.columns.items()]
        entries = {
            name: {"scores": dict(zip(documents.columns, scores, strict=True))}
            for name, *scores in zip(documents.names[rows], *columns, strict=True)
        }
        yield (b"," if start else b"") + _members(entries)
    yield b"}"


def _cells(column: Column, rows: slice, measure: Measure) -> list[dict[str, Any]]:
    numbers = [each[rows].tolist() for each in (*column[:3], column.items.round().astype(int))]
    return [
        {
            "value": value,
            "observed": observed,
            "expected": expected,
            "items": items,
            "undefined": None if value == value else why_undefined(measure, items),
        }
        for value, observed, expected, items in zip(*numbers, strict=True)
    ]


def _patterns(patterns: Patterns) -> dict[str, Any]:
    return {
        "findings": patterns.findings,
        "tables": {
            table.name: [dict(zip(table.columns, row, strict=True)) for row in table.rows] for table in patterns.tables
        },
        "confusions": [
            {
                "title": matrix.title,
                "axes": matrix.axes,
                "labels": matrix.labels,
                "cells": [[row, column, count] for (row, column), count in matrix.counts.items()],
            }
            for matrix in patterns.confusions
        ],
    }

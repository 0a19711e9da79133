"""Labels in lists, arrays and series, whose items have no names."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import replace
from itertools import chain, combinations
from typing import Any

import numpy as np

from accordant.formats.labels.answers import ALL, Answers, Layout, stacked
from accordant.formats.labels.wide import ROWS_INSPECTED, looks_like_counts, looks_transposed
from accordant.formats.tables.coded import Coded, as_list, coded, is_null, taken
from accordant.formats.tables.identifiers import combined
from accordant.problems import refusal
from accordant.stats.arrays import count_keys

_COUNTS_INSPECTED = 50


def _require_sequence(source: Any, dimensions: int) -> None:
    is_sequence = isinstance(source, Sized) and not isinstance(source, str | bytes | set | frozenset | Mapping)
    if not is_sequence or getattr(source, "ndim", dimensions) != dimensions:
        wanted = (
            "a list, array or series of labels" if dimensions == 1 else "a frame, or rows with a label for each coder"
        )
        raise refusal(f"this {type(source).__name__} is of the wrong kind or shape", f"Give {wanted}")
    if not len(source):
        raise refusal("there are no items", "Give one item or more")


def one_coder(source: Any) -> Answers:
    """A mapping or a pandas series names its items; anything else is paired by position."""
    if isinstance(source, Mapping):
        return Answers(combined([list(source)]), None, coded(list(source.values())), "labels by item")
    _require_sequence(source, 1)
    if hasattr(source, "iloc") and as_list(source.index) != list(range(len(source))):
        return Answers(combined([list(map(str, source.index))]), None, coded(source), "labels by index")
    rows = np.arange(len(source))
    return Answers(Coded(rows, rows + 1), None, coded(source), "labels paired by position", by_position=True)


def two_columns(first: Any, second: Any) -> list[Coded]:
    for column in (first, second):
        _require_sequence(column, 1)
    if len(first) != len(second):
        raise refusal(f"the coders have {len(first):,} and {len(second):,} labels", "Give None for each gap")
    if hasattr(first, "iloc") and hasattr(second, "iloc") and not first.index.equals(second.index):
        remedy = "Pair them by index with a.align(b), or by position with .to_numpy()"
        raise refusal("the two series have different indexes", remedy)
    return [coded(first), coded(second)]


def columns_of(rows: Any, layout: Layout) -> list[Coded]:
    """The columns of an array or a list of rows, each of which is a coder."""
    _require_sequence(rows, 2)
    if hasattr(rows, "ravel"):
        width, (codes, values) = (
            rows.shape[1],
            coded(np.asanyarray(rows).view(type(rows) if np.ma.isMA(rows) else np.ndarray).ravel()),
        )
    else:
        _require_sequence(next(iter(rows)), 1)
        widths = {len(row) if isinstance(row, Sized) and not isinstance(row, str) else -1 for row in rows}
        if len(widths) > 1:
            raise refusal("the rows differ in length", "Give a label for each coder, with None for a gap")
        width, (codes, values) = widths.pop(), coded(list(chain.from_iterable(rows)))
    if not width:
        raise refusal("there are no coders", "Give a label for each coder in every row")
    matrix = codes.reshape(-1, width)
    columns = [Coded(column, values) for column in (matrix if layout.transposed else matrix.T)]
    if list(layout.coders) != [ALL]:
        _require_ratings(columns, layout.transposed)
    return columns


def _require_ratings(columns: Sequence[Coded], transposed: bool) -> None:
    sure = f'or pass coders="{ALL}" if each column is a coder'
    items = len(columns[0].codes)
    if not transposed and looks_transposed(items, len(columns)):
        message = f"the array looks transposed: it would have {len(columns):,} coders and {items:,} items"
        raise refusal(message, f"Pass transposed=True if each row is a coder, {sure}")

    def heads(rows: int) -> list[list[Any]]:
        cells = (as_list(taken(values, codes[:rows])) for codes, values in columns)
        return [["" if is_null(cell) else cell for cell in column] for column in cells]

    if looks_like_counts(heads(_COUNTS_INSPECTED)) and looks_like_counts(heads(ROWS_INSPECTED)):
        raise refusal("every row has the same sum, so the array seems to hold counts", f"Give the labels, {sure}")
    if len(columns) == 3 and items > 3:
        used = [set(head) - {""} for head in heads(ROWS_INSPECTED)]
        words = [any(isinstance(cell, str) for cell in each) for each in used]
        if any(words) and sum(one.isdisjoint(other) for one, other in combinations(used, 2)) > 1 and all(used):
            remedy = f"For triples, give a frame with the columns item, coder and label; {sure}"
            raise refusal("a column shares no label with the others", remedy)


def in_rows(rows: Any, layout: Layout) -> Answers:
    return in_columns(columns_of(rows, layout))


def in_columns(columns: Sequence[Coded]) -> Answers:
    items, digits = len(columns[0].codes), len(str(len(columns)))
    shared = all(column.values is columns[0].values for column in columns)
    return Answers(
        Coded(np.tile(np.arange(items, dtype=np.int32), len(columns)), np.arange(1, items + 1)),
        Coded(
            np.repeat(np.arange(len(columns), dtype=np.int32), items),
            [f"coder{at + 1:0{digits}}" for at in range(len(columns))],
        ),
        Coded(np.concatenate([codes for codes, _ in columns]), columns[0].values) if shared else stacked(columns),
        "a row for each item and a column for each coder",
        by_position=True,
    )


def in_equal_rows(columns: Sequence[Coded]) -> Answers:
    """`in_columns`, with equal rows as one where few kinds of row can occur."""
    sizes = [len(column.values) for column in columns]
    kinds = int(np.prod(sizes, dtype=object))
    if kinds > 16 * len(columns[0].codes):
        return in_columns(columns)
    key = columns[0].codes.astype(np.min_scalar_type(kinds) if kinds < 2**32 else np.int64)
    for column, size in zip(columns[1:], sizes[1:], strict=True):
        key *= size
        np.add(key, column.codes, out=key, casting="unsafe")
    keys, copies = count_keys(key, kinds)
    distinct = []
    for column, size in zip(reversed(columns), reversed(sizes), strict=True):
        keys, codes = np.divmod(keys, size)
        distinct.append(Coded(codes, column.values))
    return replace(in_columns(distinct[::-1]), copies=copies)

"""A worklist that an adjudicator has filled in."""

import re
from pathlib import Path

from accordant.formats.tables.identifiers import texts_of
from accordant.formats.tables.reading import read_table
from accordant.formats.tables.table import Table
from accordant.result.disagreements import Decision

_COLUMNS = ("id", *Decision._fields)
_GUARD = re.compile(r"^'(?=\s*[=+\-@＝＋－＠])")  # what keeps a spreadsheet from running a cell


def _table(path: Path, encoding: str) -> Table:
    return read_table(path, encoding, _COLUMNS)


def holds_decisions(path: Path, encoding: str) -> bool:
    table = _table(path, encoding)
    return any(any(texts_of(table.column(name))) for name in table.named(Decision._fields))


def read_decisions(path: Path, encoding: str) -> dict[str, Decision]:
    """What was entered, by the disagreement's id."""
    table = _table(path, encoding)
    if not (table.named(["id"]) and table.named(["decision"])):
        raise table.refusal(
            "this is no worklist: it lacks the column id or decision", "Give a file that --worklist wrote"
        )
    columns = [
        texts_of(table.column(found[0])) if (found := table.named([name])) else [""] * table.rows for name in _COLUMNS
    ]
    entries: dict[str, Decision] = {}
    for row, (key, *cells) in enumerate(zip(*columns, strict=True)):
        entry = Decision(*(_GUARD.sub("", cell) for cell in cells))
        if any(entry) and not key:
            raise table.refusal("the row has a decision but no id", "Restore its id from the original worklist", row)
        if any(entry) and entries.setdefault(key.lower(), entry) != entry:
            raise table.refusal(f"{key} has two different entries", "Keep one of the rows", row)
    return entries

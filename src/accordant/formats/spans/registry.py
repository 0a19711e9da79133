"""The reader for each kind of file."""

from collections.abc import Callable, Mapping
from pathlib import Path

from accordant.formats.exports import JSON_SUFFIXES
from accordant.formats.files import first_lines
from accordant.formats.spans import bio, brat, exports, webanno
from accordant.formats.spans.reading import Settings, Shelved
from accordant.model.spans import SpanDocument


def _table(path: Path, settings: Settings) -> Shelved:
    from accordant.formats.spans import table

    return table.read(path, settings)


ONE_DOCUMENT: Mapping[str, Callable[[Path, Settings], SpanDocument]] = {".ann": brat.read, ".tsv": webanno.read}
MANY_DOCUMENTS: Mapping[str, Callable[[Path, Settings], Shelved]] = {
    **dict.fromkeys((".conll", ".bio", ".iob", ".iob2", ".bioes"), bio.read),
    **dict.fromkeys(JSON_SUFFIXES, exports.read),
    **dict.fromkeys((".csv", ".xlsx", ".parquet"), _table),
}
SUFFIXES = (*ONE_DOCUMENT, *MANY_DOCUMENTS)


def shelf_reader(path: Path, settings: Settings) -> Callable[[Path, Settings], Shelved] | None:
    """The reader of a file that may hold several documents; None for one that holds one."""
    suffix = path.suffix.lower()
    if suffix == ".ann":
        return None
    if suffix in MANY_DOCUMENTS:
        return MANY_DOCUMENTS[suffix]
    lines = first_lines(path, settings.encoding)
    if suffix == ".tsv" and lines and lines[0].startswith(webanno.SIGNATURE):
        return None
    return bio.read if suffix == ".txt" or has_tags(lines) else _table


def has_tags(lines: list[str]) -> bool:
    last = [line.split()[-1] for line in lines if len(line.split()) > 1 and not line.startswith("#")]
    return 2 * sum(bio.TAG.fullmatch(cell) is not None for cell in last) > len(last)

"""brat's standoff format: a .ann file, with the text in a .txt beside it if there is one."""

import re
from pathlib import Path

from accordant.formats.files import MAX_DOCUMENT_BYTES, lines_of, read_text
from accordant.formats.spans.reading import Settings, same_text
from accordant.model.spans import Fragment, SpanDocument

_ENTITY = re.compile(
    r"T\S*\s+(\S+) +(-?[0-9]{1,15} +-?[0-9]{1,15}(?: *; *-?[0-9]{1,15} +-?[0-9]{1,15})*)(?:\t(.*)| +(\D.*)| *)"
)
_OTHER_LINE = re.compile(r"\s*(?:[RENAM]\S*\s|[#*]|$)")


def text_file(path: Path) -> Path:
    return path.with_suffix(".txt")


def read(path: Path, settings: Settings) -> SpanDocument:
    settings.require_one_layer(path)
    document, entities = SpanDocument(origin=str(path)), []
    for number, line in enumerate(lines_of(read_text(path, settings.encoding, MAX_DOCUMENT_BYTES)), 1):
        if entity := _ENTITY.fullmatch(line):
            fragments = [(int(start), int(end)) for start, end in map(str.split, entity[2].split(";"))]
            entities.append((fragments, entity[1], entity[3] or entity[4], f"line {number}"))
        elif not _OTHER_LINE.match(line):
            document.refuse(
                "this is no line of a brat file", "Write a span as T1, a tab, and `Label 0 4`", f"line {number}"
            )
    if text_file(path).is_file():
        document.text = _text_as_counted(text_file(path), settings.encoding, [(each[0], each[2]) for each in entities])
    for fragments, label, quote, place in entities:
        sound = len(document.spans)
        document.add(fragments, label, place)
        if quote and len(document.spans) > sound:
            _hold_against_text(document, fragments, quote, place)
    return document


def _covered(text: str, fragments: list[Fragment]) -> str:
    return " ".join(text[start:end] for start, end in fragments)


def _text_as_counted(path: Path, encoding: str, entities: list[tuple[list[Fragment], str | None]]) -> str:
    """Line ends may have been changed, or a byte order mark counted, since the offsets were taken. The quotes tell."""
    text = read_text(path, encoding, MAX_DOCUMENT_BYTES)
    plain = text.replace("\r\n", "\n")
    for each in (text, plain, plain.replace("\n", "\r\n"), " " + text):
        if all(not quote or same_text(_covered(each, fragments), quote) for fragments, quote in entities):
            return each
    return text


def _hold_against_text(document: SpanDocument, fragments: list[Fragment], quote: str, place: str) -> None:
    if document.text is not None:
        if not same_text(found := _covered(document.text, fragments), quote):
            message = f'the offsets select "{found[:40]}", not "{quote[:40]}"'
            document.refuse(message, "Restore the text that was annotated, or mend the offsets", place)
    elif len(quote) == sum(end - start + 1 for start, end in fragments) - 1:
        at = 0
        for start, end in fragments:
            document.quotes[start, end] = quote[at : at + end - start]
            at += end - start + 1

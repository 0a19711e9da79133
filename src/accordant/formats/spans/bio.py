"""CoNLL files with a token and its BIO, BIOES or BILOU tag on each line. The text is the tokens with spaces between."""

import re
from pathlib import Path

from accordant.formats.files import lines_of, read_text
from accordant.formats.spans.reading import Settings, Shelved
from accordant.model.spans import SpanDocument

TAG = re.compile(r"O|([BIESLU])(?:[-_](.+))?", re.IGNORECASE)
_Row = tuple[int, str, str]  # a line's number, its token and its tag; an empty token ends a sentence


def read(path: Path, settings: Settings) -> Shelved:
    settings.require_one_layer(path)
    documents: list[list[_Row]] = [[]]
    for number, line in enumerate(lines_of(read_text(path, settings.encoding)), 1):
        cells = [cell.strip() for cell in line.strip().split("\t")] if "\t" in line.strip() else line.split()
        if cells[:1] == ["-DOCSTART-"]:
            documents.append([])
        elif not cells:
            documents[-1].append((number, "", "O"))
        elif not line.startswith("#") or (len(cells) > 1 and "=" not in line and TAG.fullmatch(cells[-1])):
            documents[-1].append((number, cells[0], cells[-1] if len(cells) > 1 else ""))
    filled = [rows for rows in documents if any(token for _, token, _ in rows)] or [[]]
    digits = len(str(len(filled)))
    return Shelved(
        {
            "": {
                f"/{at:0{digits}}" if len(filled) > 1 else "": _document(rows, path)
                for at, rows in enumerate(filled, 1)
            }
        }
    )


def _document(rows: list[_Row], path: Path) -> SpanDocument:
    document = SpanDocument(" ".join(token for _, token, _ in rows if token), str(path))
    marks_ends = any(tag[:2].upper() in ("E-", "L-", "S-", "U-") for _, _, tag in rows)
    offset, opened = 0, None  # the open span's start, label and line
    for number, token, tag in [*rows, (rows[-1][0] if rows else 0, "", "O")]:
        parts = TAG.fullmatch(tag)
        if parts is None:
            document.refuse(f'"{tag}" is no BIO tag', "End each line with O, B-TYPE or I-TYPE", f"line {number}")
        letter, label = (parts[1].upper(), parts[2] or "span") if parts and parts[1] else ("O", "")
        continues = letter in "IEL" and opened is not None and opened[1] == label
        if opened is not None and not continues:
            if marks_ends:
                document.refuse(
                    f"the {opened[1]} that begins here has no end tag",
                    "Tag its last token E-, or a lone one S-",
                    opened[2],
                )
            document.add([(opened[0], offset - 1)], *opened[1:])
            opened = None
        if letter in "IEL" and not continues:
            document.refuse(f"{tag} continues no span of its type", f"Begin the span with B-{label}", f"line {number}")
        if letter != "O" and not continues:
            opened = offset, label, f"line {number}"
        offset += len(token) + 1 if token else 0
        if opened is not None and letter in "ELSU":
            document.add([(opened[0], offset - 1)], *opened[1:])
            opened = None
    return document

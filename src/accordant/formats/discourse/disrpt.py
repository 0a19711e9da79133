"""The .tok and .conllu files of the DISRPT shared tasks: a token a line, and many documents a file."""

import re
from pathlib import Path

from accordant.formats.files import lines_of, read_text
from accordant.model.segmentation import Segmentation
from accordant.problems import refusal

_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[_ ]id\s*=(.*))?\s*$", re.IGNORECASE)
BEGINS_SEGMENT = re.compile(r"(?:^|[|\t])(?:BeginSeg=Yes|Seg=B-seg)\s*(?:[|\r]|$)", re.IGNORECASE | re.MULTILINE)


def read(path: Path, encoding: str = "utf-8") -> dict[str, Segmentation]:
    text = read_text(path, encoding)
    if not BEGINS_SEGMENT.search(text):
        raise refusal("no token is marked BeginSeg=Yes or Seg=B-seg", "Give a DISRPT segmentation file", path)
    documents: dict[str, list[list[str]]] = {"": []}
    segments, begins = documents[""], True
    for number, line in enumerate(lines_of(text), 1):
        if new := _NEW_DOCUMENT.match(line):
            name = (new[1] or "").strip() or str(len(documents))
            if name in documents:
                raise refusal(f"the document {name} occurs twice", "Give each its own id", path, f"line {number}")
            segments, begins = documents.setdefault(name, []), True
        elif line.strip() and not line.startswith("#"):
            fields = line.rstrip().split("\t")
            if len(fields) != 10:
                message = f"the line has {len(fields)} tab-separated fields, not 10"
                raise refusal(message, "Mend the line, or export the file again", path, f"line {number}")
            begins = begins or (fields[9] != "_" and BEGINS_SEGMENT.search(fields[9]) is not None)
            if fields[0].strip().isdecimal():  # not a multiword token or an empty node
                if begins:
                    segments.append([])
                segments[-1].append(fields[1])
                begins = False
    return {name: Segmentation([" ".join(words) for words in found]) for name, found in documents.items() if found}

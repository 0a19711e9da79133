"""Which task a file belongs to. Several formats share an extension, so their first lines decide."""

import re
from pathlib import Path

from accordant.formats.discourse.disrpt import BEGINS_SEGMENT
from accordant.formats.discourse.registry import MANY_DOCUMENTS, ONE_SEGMENTATION, TREES
from accordant.formats.exports import JSON_SUFFIXES
from accordant.formats.files import first_lines
from accordant.formats.labels import registry as labels
from accordant.formats.spans import registry as spans
from accordant.formats.spans.webanno import SIGNATURE
from accordant.formats.syntax.registry import READERS

TASKS = ("rst", "segments", "treebank", "labels", "spans", "syntax")
SUFFIXES = sorted({*TREES, *ONE_SEGMENTATION, *MANY_DOCUMENTS, *READERS, *spans.SUFFIXES, *labels.SUFFIXES})
_OFFSETS_IN_JSON = re.compile(r'"start(?:_offset)?"\s*:|"labels?"\s*:\s*\[\s*\[')


def task_of(path: Path, encoding: str) -> str:
    suffix = path.suffix.lower()
    if path.is_dir():
        return "treebank"
    if suffix in (".conllu", ".conll", ".txt", ".tsv"):
        lines = first_lines(path, encoding)
        if lines and (lines[0].startswith(SIGNATURE) or spans.has_tags(lines)):
            return "spans"
        if (suffix == ".conllu" and BEGINS_SEGMENT.search("\n".join(lines))) or (
            lines and lines[0].lower().startswith("coder\tmasses")
        ):
            return "segments"
    if suffix in JSON_SUFFIXES:
        text = "\n".join(first_lines(path, encoding))
        return (
            "segments"
            if re.search(r'"items"\s*:\s*\{', text)
            else "spans"
            if _OFFSETS_IN_JSON.search(text)
            else "labels"
        )
    if suffix in labels.SUFFIXES:
        from accordant.formats.spans.table import has_offsets, table_in

        return "spans" if has_offsets(table_in(path, encoding)) else "labels"
    return (
        "rst"
        if suffix in TREES
        else "syntax"
        if suffix in READERS
        else "spans"
        if suffix in spans.SUFFIXES
        else "segments"
    )

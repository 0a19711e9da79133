"""segeval's JSON and TSV: the lengths of every coder's segments."""

import re
from pathlib import Path
from typing import Any

from accordant.formats import files
from accordant.formats.labels.numbers import number_in, whole
from accordant.model.segmentation import Segmentation
from accordant.problems import InputError, refusal


def read_json(path: Path, encoding: str = "utf-8") -> dict[str, dict[str, Segmentation]]:
    content = files.read_json(path, encoding)
    items = content.get("items") if isinstance(content, dict) else None
    if not isinstance(items, dict) or not all(isinstance(coders, dict) for coders in items.values()):
        shape = '{"items": {"document": {"coder": [2, 3, 1]}}}'
        raise refusal("this is not segeval's JSON", f"Give segment lengths as {shape}", path)
    by_coder: dict[str, dict[str, Segmentation]] = {}
    for document, coders in items.items():
        for coder, lengths in coders.items():
            place = f"document {document}, coder {coder}"
            by_coder.setdefault(coder, {})[document] = _segmentation(lengths, path, place)
    return by_coder


def read_tsv(path: Path, encoding: str = "utf-8") -> dict[str, dict[str, Segmentation]]:
    """One document: a header, and then a line for each coder with their name and lengths."""
    by_coder: dict[str, dict[str, Segmentation]] = {}
    for number, line in enumerate(files.lines_of(files.read_text(path, encoding)), 1):
        coder, *cells = (
            cell.strip().strip('"') for cell in re.split("\t" if "\t" in line else "[,;]", line.rstrip("\t,; "))
        )
        is_heading = not by_coder and (coder.lower() == "coder" or not any(map(number_in, cells)))
        if is_heading or not (coder or any(cells)):
            continue
        if coder in by_coder:
            raise refusal(f"the coder {coder} has a second line", "Keep one", path, f"line {number}")
        lengths = list(map(number_in, cells))
        by_coder[coder] = {path.stem: _segmentation(lengths, path, f"line {number}")}
    if not by_coder:
        raise refusal("no line has a coder and segment lengths", "Separate them with tabs, a coder a line", path)
    return by_coder


def _segmentation(lengths: Any, path: Path, place: str) -> Segmentation:
    if not isinstance(lengths, list) or str in set(map(type, lengths)):
        raise refusal("the segments' lengths are not a list of numbers", "Write them as [2, 3, 1]", path, place)
    try:
        return Segmentation(map(whole, lengths))
    except InputError as error:
        raise refusal(error.problems[0].message, error.problems[0].remedy, path, place) from None

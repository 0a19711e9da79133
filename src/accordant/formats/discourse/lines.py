"""Plain text with a segment on each line."""

from pathlib import Path

from accordant.formats.files import MAX_DOCUMENT_BYTES, lines_of, read_text
from accordant.model.segmentation import Segmentation
from accordant.problems import refusal


def read(path: Path, encoding: str = "utf-8") -> Segmentation:
    segments = [line for line in lines_of(read_text(path, encoding, MAX_DOCUMENT_BYTES)) if line.strip()]
    if not segments:
        raise refusal("the file has no text", "Put each segment on a line, or remove the file", path)
    return Segmentation(segments)

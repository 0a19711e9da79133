"""The reader for each file extension."""

from collections.abc import Callable, Mapping
from pathlib import Path

from accordant.formats.discourse import dis, disrpt, lines, rs3, segeval
from accordant.model.discourse import DiscourseTree
from accordant.model.segmentation import Segmentation

TREES: Mapping[str, Callable[[Path, str], DiscourseTree]] = {".rs3": rs3.read, ".rs4": rs3.read, ".dis": dis.read}

ONE_SEGMENTATION: Mapping[str, Callable[[Path, str], Segmentation]] = {".txt": lines.read, ".edus": lines.read}

# By document. The name is empty if the file does not name its only document.
MANY_DOCUMENTS: Mapping[str, Callable[[Path, str], Mapping[str, Segmentation]]] = {
    ".tok": disrpt.read,
    ".conllu": disrpt.read,
}

# By coder, then document.
MANY_CODERS: Mapping[str, Callable[[Path, str], Mapping[str, Mapping[str, Segmentation]]]] = {
    ".json": segeval.read_json,
    ".tsv": segeval.read_tsv,
}

"""The reader for each file extension."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from accordant.formats.files import read_text
from accordant.formats.syntax import brackets, conll
from accordant.formats.syntax.sentence import Source
from accordant.model.syntax import Dependencies, Phrases
from accordant.problems import refusal

READERS: Mapping[str, Callable[[str, str], Iterator[Source]]] = {
    **dict.fromkeys((".conllu", ".conll"), conll.sentences),
    **dict.fromkeys((".tree", ".mrg", ".ptb"), brackets.sentences),
}


def read_sentences(source: Path | str, encoding: str, name: str = "") -> list[Source]:
    """From a file, or from such a file's text."""
    if isinstance(source, Path):
        text, reader, name = read_text(source, encoding), READERS[source.suffix.lower()], str(source)
    else:
        text, reader = source, brackets.sentences if source.lstrip().startswith("(") else conll.sentences
    found = list(reader(text.replace("\r\n", "\n").replace("\r", "\n"), name))
    if not found:
        raise refusal("there are no sentences", "Check that it is the right file", name)
    return found


def parse(source: Source) -> Dependencies | Phrases:
    return brackets.parse(source) if source.is_bracketed else conll.parse(source)

"""CoNLL-U and CoNLL-X. Multiword tokens and empty nodes are not words."""

import re
import unicodedata
from collections.abc import Iterator

from accordant.formats.syntax.sentence import Source
from accordant.model.syntax import MOST_NODES, Dependencies

_BLOCK = re.compile(r"^(?:[^\S\n]*\S.*\n?)+", re.MULTILINE)
_SENT_ID = re.compile(r"^#\s*sent_id\s*=(.*)", re.MULTILINE | re.IGNORECASE)
_WORD_LINE = re.compile(r"^[^#]", re.MULTILINE)
_RANGE, _EMPTY_NODE = re.compile(r"([0-9]{1,6})-([0-9]{1,6})"), re.compile(r"[0-9]+\.[0-9]+")
_MEND = "Mend the line, or export the file again"


def sentences(text: str, file: str) -> Iterator[Source]:
    line, done = 1, 0
    for block in _BLOCK.finditer(text):
        line, done = line + text.count("\n", done, block.start()), block.start()
        if _WORD_LINE.search(block[0].rstrip()):
            named = _SENT_ID.search(block[0])
            yield Source(block[0], file, line, False, named[1].strip() if named else None)


def parse(source: Source) -> Dependencies:
    rows, lines, multiwords = list[list[str]](), [], []
    text = source.text if source.text.isascii() else unicodedata.normalize("NFC", source.text)
    for down, line in enumerate(text.rstrip().split("\n")):
        if line.startswith("#"):
            continue
        cells = line.strip().split("\t" if "\t" in line else None)
        if not 8 <= len(cells) <= 10:
            raise source.refusal(f"the line has {len(cells)} fields, not 10", _MEND, down)
        if cells[0] == str(len(rows) + 1):
            rows.append(cells)
            lines.append(down)
        elif span := _RANGE.fullmatch(cells[0]):
            multiwords.append((int(span[1]), int(span[2]), cells[1]))
        elif not _EMPTY_NODE.fullmatch(cells[0]):
            raise source.refusal(
                f"the word has the number {cells[0][:20]}, not {len(rows) + 1}",
                "Number the words from 1, with an empty line between sentences",
                down,
            )
    if not 0 < len(rows) <= MOST_NODES or any(not 0 < first <= last <= len(rows) for first, last, _ in multiwords):
        raise source.refusal(
            f"the sentence has no words, more than {MOST_NODES:,}, or a multiword token beyond them", _MEND
        )
    number = {str(word): word for word in range(len(rows) + 1)}
    heads = [number.get(cells[6].strip(), -1) for cells in rows]
    if -1 in heads:
        at = heads.index(-1)
        raise source.refusal(
            f"word {at + 1} has the head {rows[at][6][:20]}, which is not in the sentence",
            "Attach it in your editor",
            lines[at],
        )
    tree = Dependencies(
        [cells[1] for cells in rows],
        heads,
        [cells[7].strip() for cells in rows],
        [cells[3].strip() for cells in rows],
        multiwords,
    )
    if len(reached := tree.top_down()) <= len(rows):
        word = min(set(range(len(rows) + 1)) - set(reached))
        for _ in rows:  # from below the cycle up into it
            word = heads[word - 1]
        raise source.refusal(
            f"word {word} is in a cycle: it is its own ancestor", "Attach it to the root's tree", lines[word - 1]
        )
    return tree

"""What the readers of spans share."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from accordant.model.spans import SpanDocument
from accordant.problems import refusal


class Settings(NamedTuple):
    encoding: str = "utf-8"
    label: str | None = None  # which control, layer or column holds the labels

    def require_one_layer(self, path: Path) -> None:
        if self.label is not None:
            remedy = "Leave it out; --all and the report give the agreement on each label"
            raise refusal("--label picks a layer or control, and this format has only one", remedy, path)


class Shelved(NamedTuple):
    """A file's documents by coder and then name. Either is empty where the file does not say."""

    documents: Mapping[str, Mapping[str, SpanDocument]]
    notes: Sequence[str] = ()


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def from_utf16(text: str) -> Callable[[int], int]:
    """Turns an offset that counts an emoji as two into one that counts it as one."""
    surplus = utf16_length(text) - len(text)
    if not surplus:
        return lambda offset: offset
    starts = list(accumulate((1 + (character > "\uffff") for character in text), initial=0))
    return lambda offset: bisect_left(starts, offset) if 0 <= offset <= starts[-1] else offset - surplus * (offset > 0)


def same_text(first: str, second: str) -> bool:
    """Whether two texts are the same apart from whitespace."""
    return first == second or "".join(first.split()) == "".join(second.split())

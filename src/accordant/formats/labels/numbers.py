"""Numbers as people type them."""

import math
import re
from collections.abc import Iterable

MOST_CATEGORIES = 30  # more distinct numbers than this are probably measurements
_NUMBER = re.compile(r"[+\-−]?(?:[0-9]{1,300}(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]{1,3})?")
_GROUPED = re.compile(r"[+\-−]?[1-9][0-9]{0,2},[0-9]{3}")
_GAP_WORDS = {"na", "n/a", "#n/a", "null", "nan", "-", "<na>", "–", "—"}


def number_in(text: str) -> float | None:
    if not _NUMBER.fullmatch(text):
        return None
    plain = text.replace(",", ".").replace("−", "-")
    number = int(plain) if plain.lstrip("+-").isdigit() else float(plain)  # a long code keeps all its digits
    return number if math.isfinite(number) else None


def is_gap_word(text: str) -> bool:
    return text.casefold() in _GAP_WORDS


def ambiguous_comma(texts: Iterable[str]) -> str | None:
    """A number such as 1,250, unless another shows that the comma is a decimal one."""
    with_comma = [text for text in texts if "," in text]
    return with_comma[0] if with_comma and all(map(_GROUPED.fullmatch, with_comma)) else None

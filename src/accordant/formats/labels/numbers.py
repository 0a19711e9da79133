"""Numbers as people type them."""

import math
import re
from collections.abc import Sequence
from typing import Any

MOST_CATEGORIES = 30  # more distinct numbers than this are probably measurements
AMBIGUOUS_MARK = "Write numbers without a thousands separator; or give one fraction another number of decimals"
_NUMBER = re.compile(r"[+\-−]?(?:[0-9]{1,300}(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]{1,3})?")
_GROUPED = re.compile(r"[+\-−]?[1-9][0-9]{0,2}[,.][0-9]{3}")
_GAP_WORDS = {"na", "n/a", "#n/a", "null", "nan", "-", "<na>", "–", "—"}


def number_in(text: str) -> float | None:
    if not _NUMBER.fullmatch(text):
        return None
    plain = text.replace(",", ".").replace("−", "-")
    number = int(plain) if plain.lstrip("+-").isdigit() else float(plain)  # a long code keeps all its digits
    return number if math.isfinite(number) else None


def whole(value: Any) -> Any:
    """3.0 as 3, and anything else as it is."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def is_gap_word(text: str) -> bool:
    return text.casefold() in _GAP_WORDS


def ambiguous_mark(texts: Sequence[str]) -> str | None:
    """A number such as 1,250 or 1.250, unless the other numbers show that its mark is a decimal one."""
    for mark in ",.":
        if all(_GROUPED.fullmatch(text) for text in texts if mark in text):
            marked, whole = [text for text in texts if mark in text], [text for text in texts if text.isdecimal()]
            if marked and (
                mark == "," or (whole and (max(map(len, whole)) == 3 or any(text.endswith("0") for text in marked)))
            ):
                return marked[0]
    return None

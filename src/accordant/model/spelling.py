"""Spellings that a person may have meant as one name."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping


def spelling_key(name: str) -> str:
    """Letter case, letter width, runs of whitespace and a final full stop do not count."""
    plain = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    return plain[:-1] if plain.endswith(".") and plain[-2:-1].isalpha() else plain


def alike(names: Iterable[str], key: Callable[[str], Hashable] = spelling_key) -> list[list[str]]:
    """The groups of several names with one key."""
    groups = defaultdict(list)
    for name in names:
        groups[key(name)].append(name)
    return sorted(sorted(group) for group in groups.values() if len(group) > 1)


def usual_spellings(groups: Iterable[list[str]], uses: Mapping[str, float]) -> dict[str, str]:
    """For each name in the groups, the most used of its group."""
    return {name: max(group, key=lambda each: (uses[each], each)) for group in groups for name in group}

"""Users' text stays text in every output."""

import re

# Control characters, and the marks that reverse the direction of what follows them.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def for_terminal(text: str) -> str:
    """One line, with every character that a terminal would act on spelled out."""
    return _ACTIVE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)

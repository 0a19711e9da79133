"""Edits that keep most of a file's form, so that they reach past its first check."""

import contextlib
import re
import tempfile
from pathlib import Path

from hypothesis import strategies

from accordant import InputError, Result
from accordant.render.report.page import report_html

ODD = [
    *b"0 1 2 -1 99 1.5 1e999 999999999999999999999 null true [] {} [[]] NA _ * \" ' ( ) , ; | @ \\ # < > & - O".split(),
    *(b"", b" ", b"\t", b"\n", b"\r", b"\n\n", b"\0", b"\xff", b'""', b'"\\ud800"', b'{"a":1}', b"9" * 5_000),
    *map(str.encode, ["²", "😊", "\u2028", "\ufeff", "é", "İ"]),
]
PIECES = [rb"[\w.]+|[^\w.]", rb'"[^"\n]*"|[^"]|"', rb"[^\n]*\n|[^\n]+", rb"\[[^\[\]]*\]|\{[^{}]*\}|[\w.]+|[^\w.]"]
place = strategies.integers(0, 65_535)
edit = strategies.tuples(
    strategies.sampled_from(PIECES),
    strategies.sampled_from(["replace", "replace", "insert", "copy", "swap", "all", "cut"]),
    place,
    place,
    strategies.sampled_from(ODD) | strategies.binary(max_size=4),
)
edits = strategies.tuples(place, strategies.lists(edit, min_size=1, max_size=4))


def mutated(content, changes):
    for pattern, kind, first, second, odd in changes:
        pieces = re.findall(pattern, content) or [b""]
        at, other = first % len(pieces), second % len(pieces)
        if kind == "swap":
            pieces[at], pieces[other] = pieces[other], pieces[at]
        elif kind == "all":
            pieces = [odd[:20] if piece == pieces[at] else piece for piece in pieces]
        elif kind == "cut":
            del pieces[at : at + 1 + other % 8]
        else:
            pieces[at] = {"replace": odd, "insert": odd + pieces[at], "copy": pieces[other]}[kind]
        content = b"".join(pieces)
    return content


def survive(target, drawn):
    """Whether the mutated input was scored. Any error but our own passes through."""
    which, changes = drawn
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for at, (name, content) in enumerate(target.files.items()):
            content = content if isinstance(content, bytes) else content.encode()
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(mutated(content, changes) if at == which % target.mutable else content)
        try:
            result = target.call()
            str(result), result.to_json()
            if isinstance(result, Result):
                report_html(result).encode()
        except InputError as error:
            assert error.problems
            return False
    return True

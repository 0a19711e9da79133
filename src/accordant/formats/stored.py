"""A result that `--json` stored."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from accordant.formats.files import parse_json, read_text
from accordant.problems import refusal
from accordant.stats.score import Score


class Stored(NamedTuple):
    task: str
    signature: str
    headline: list[str]
    scores: Mapping[str, Score]  # among the coders, or of a lone coder against the reference
    higher_is_better: Mapping[str, bool]


def read_stored(path: Path, encoding: str, newest_format: int) -> Stored:
    return stored_in(read_text(path, encoding), path, newest_format)


def stored_in(text: str, path: Path, newest_format: int) -> Stored:
    content = parse_json(text, path)
    try:
        if content["format"] > newest_format:
            raise refusal(f"the result has format {content['format']}, from a later release", "Upgrade Accordant", path)
        scores = (
            content["scores"] if len(content["coders"]) > 1 else content["reference"][content["coders"][0]]["scores"]
        )
        return Stored(
            content["task"] + "",
            content["signature"] + "",
            [name for name in content["headline"] if name in scores],
            {name: _score(score) for name, score in scores.items()},
            {name: bool(content["measures"][name]["higher_is_better"]) for name in scores},
        )
    except (LookupError, TypeError, AttributeError):
        raise refusal(
            "this is no stored result", "Give a file that a scoring command printed with --json", path
        ) from None


def _score(stored: Mapping[str, Any]) -> Score:
    value, error = (None if stored[name] is None else stored[name] + 0.0 for name in ("value", "error"))
    if type(stored["units"]) is not int or (error is not None and not (0 < error < 1e9 and stored["units"] > 1)):
        raise TypeError
    return Score(value, error=error, units=stored["units"])

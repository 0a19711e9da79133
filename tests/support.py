from contextlib import contextmanager

import pytest

from accordant import InputError


def values(scores):
    return {name: score.value for name, score in scores.items()}


def numbers(scores):
    """Values and interval ends, to compare with `pytest.approx`."""
    return {(name, part): getattr(score, part) for name, score in scores.items() for part in ("value", "low", "high")}


@contextmanager
def refused(*mentions):
    with pytest.raises(InputError) as caught:
        yield
    for mention in mentions:
        assert mention in str(caught.value)


def jackknife_error(left_out):
    mean = sum(left_out) / len(left_out)
    return ((len(left_out) - 1) / len(left_out) * sum((value - mean) ** 2 for value in left_out)) ** 0.5

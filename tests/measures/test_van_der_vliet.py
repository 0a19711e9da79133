"""The numbers that van der Vliet's talk prints."""

from itertools import pairwise

import pytest

import accordant
from accordant import DiscourseTree
from accordant.measures.rst.levels import boundary_levels
from accordant.measures.rst.placed import PlacedTree
from accordant.model.segmentation import Cuts


def test_s_pi_and_kappa_on_the_table_of_100_items():
    rows = [["stat", "stat"]] * 20 + [["ireq", "stat"]] * 20 + [["stat", "ireq"]] * 10 + [["ireq", "ireq"]] * 50
    scores = accordant.labels(rows).scores
    for name, expected, value in [("bennett_s", 0.5, 0.4), ("pi", 0.545, 0.341), ("kappa", 0.54, 0.348)]:
        assert (scores[name].observed, scores[name].expected, scores[name]) == pytest.approx(
            (0.7, expected, value), abs=5e-4
        )


@pytest.mark.parametrize(
    ("places", "words", "only_first", "only_second", "unit_kappa", "chance", "word_kappa"),
    [
        (35, 310, 1, 0, 0, 0.8022, 0.9837),
        (30, 351, 0, 0, None, 0.8437, 1),  # the talk prints 1 where unit kappa is 0/0
        (27, 309, 1, 0, 0, 0.8432, 0.9794),
        (38, 402, 3, 2, -0.07, 0.8390, 0.9228),
        (28, 271, 1, 0, 0, 0.8176, 0.9798),
        (28, 338, 0, 0, None, 0.8480, 1),
        (33, 295, 1, 0, 0, 0.8039, 0.9827),
        (22, 191, 1, 0, 0, 0.8002, 0.9738),
        (23, 204, 0, 0, None, 0.7999, 1),
        (35, 288, 0, 0, None, 0.7865, 1),
    ],
)
def test_the_ten_segmented_texts(places, words, only_first, only_second, unit_kappa, chance, word_kappa):
    marked = [*range(5, 5 * places, 5), words]
    ends = marked[:only_first] + marked[only_first + only_second :], marked[only_first:]
    scores = accordant.segments(*([b - a for a, b in pairwise([0, *each])] for each in ends)).scores
    assert (scores["word_kappa"].expected, scores["word_kappa"]) == pytest.approx((chance, word_kappa), abs=6e-5)
    assert scores["unit_kappa"].value == pytest.approx(unit_kappa, abs=0.005)
    assert (scores["unit_kappa"].items, scores["word_kappa"].items) == (places, words)


def test_the_ten_boundary_levels():
    def node(*children):
        return [("N", "list", child) for child in children]

    tree = DiscourseTree.from_nested(
        node(node(node(node("a", "b"), node("c", node(node("d", "e"), node("f", "g")), node("h", "i"))), "j"), "k")
    )
    assert boundary_levels(PlacedTree(tree, Cuts(range(1, 12))), "mean") == [2, 4, 3, 1, 2, 1, 3, 2, 5, 6]

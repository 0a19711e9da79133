from itertools import pairwise
from random import Random

import pytest
from nltk.metrics.segmentation import pk, windowdiff

import accordant


@pytest.mark.parametrize("seed", range(8))
def test_window_measures_equal_nltks(seed):
    random = Random(seed)
    ends = [[*sorted(random.sample(range(1, 60), random.randint(3, 12))), 60] for _ in range(2)]
    gaps = ["".join("01"[gap in each] for gap in range(1, 60)) for each in ends]
    scores = accordant.segments(*([b - a for a, b in pairwise([0, *each])] for each in ends), window=4).scores
    assert (scores["pk"], scores["window_diff"]) == pytest.approx((pk(*gaps, 4), windowdiff(*gaps, 4)))


@pytest.mark.parametrize("window", [3, 255, 256])
def test_window_diff_with_more_than_256_segments(window):
    expected = windowdiff("1" * 599, "0" * 299 + "1" * 300, window)
    assert accordant.segments([1] * 600, [300] + [1] * 300, window=window).scores["window_diff"] == pytest.approx(
        expected
    )


@pytest.mark.parametrize(
    ("second", "similarity"), [([2, 3, 6], 1), ([2, 2, 7], 0.75), ([5, 6], 0.5), ([2, 3, 3, 3], 2 / 3), ([11], 0)]
)
def test_a_near_miss_costs_half(second, similarity):
    assert accordant.segments([2, 3, 6], second).scores["boundary_similarity"] == pytest.approx(similarity)


def test_sentence_ends_are_left_out_of_the_kappa_within_sentences():
    scores = accordant.segments(
        ["It rained,", "so we left.", "Then it stopped."], ["It rained, so we left.", "Then it stopped."]
    ).scores
    assert scores["word_kappa"] == pytest.approx(5 / 7)
    assert (scores["within_sentence_kappa"].value, scores["within_sentence_kappa"].items) == (0, 6)


def test_text_without_spaces_is_counted_in_characters():
    result = accordant.segments(["今天下雨了，", "我们回家。"], ["今天下雨了，我们回家。"])
    assert result.scores["word_kappa"].items == 11
    assert "characters" in result.notes[0]

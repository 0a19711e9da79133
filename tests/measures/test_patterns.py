from random import Random

import numpy as np
import pytest

import accordant
from accordant import DiscourseTree
from tests.synthetic import treebank
from tests.synthetic.discourse import disturbed, random_forest, random_segments
from tests.synthetic.labels import NAMES, measurements, rating_matrix


def findings(result, kind):
    return [finding.text for finding in result.patterns.findings if finding.kind == kind]


def test_a_planted_leaning_is_found():
    table = rating_matrix(0, 400, 3)
    table[::4, 2] = 1
    result = accordant.labels(NAMES[table])
    assert findings(result, "bias")[0].startswith('coder3 chooses "inform" more often')
    assert result.patterns.table("without_coder").rows[0][0] == "coder3"


def test_a_planted_confusion_is_found_with_the_gain_of_merging():
    table = rating_matrix(0, 600, 2, noise=0.1)
    table = np.where(table < 2, np.random.default_rng(1).integers(0, 2, table.shape), table)
    result = accordant.labels(NAMES[table])
    assert findings(result, "confusion")[0].startswith('"inform" and "request" are confused')
    gain = accordant.krippendorff_alpha(np.maximum(table, 1)) - result.scores["alpha"]
    assert result.patterns.table("confusions").rows[0][-1] == pytest.approx(gain)


def test_a_coder_who_rates_higher_is_found():
    result = accordant.labels(measurements(0, 200, 3) + np.array([0, 0.5, 0]), distance="interval")
    assert findings(result, "bias")[0].startswith("coder2 rates 0.")


def test_a_disputed_word_is_found():
    documents = [
        [f"We left{at}.", "It rained.", "Then we slept", "because we could.", "All was well."] for at in range(15)
    ]
    merged = [[*each[:2], " ".join(each[2:4]), each[4]] for each in documents]
    assert findings(accordant.segments(documents, merged), "boundary_words")[0].startswith(
        'Boundaries before "because"'
    )


def test_a_confusion_of_relations_is_found(random):
    def renamed(node):
        return (
            node
            if isinstance(node, str)
            else [(role, "result" if name == "cause" else name, renamed(child)) for role, name, child in node]
        )

    truths = [random_forest(random, random_segments(random, 14))[0] for _ in range(40)]
    second = [DiscourseTree.from_nested(renamed(disturbed(random, each, 0.1))) for each in truths]
    result = accordant.rst(list(map(DiscourseTree.from_nested, truths)), second)
    assert findings(result, "confusion")[0].startswith('"cause" and "result"')


@pytest.mark.parametrize(("items", "coders", "noise"), [(30, 2, 0.5), (300, 3, 1.0), (300, 6, 0.3)])
def test_noise_in_labels_raises_at_most_5_percent_false_alarms(items, coders, noise):
    results = (
        accordant.labels(rating_matrix(seed, items, coders, noise=noise), distance="linear") for seed in range(300)
    )
    assert sum(bool(result.patterns.findings) for result in results) <= 15


def test_noise_in_trees_raises_at_most_5_percent_false_alarms():
    alarms = 0
    for random in map(Random, range(60)):
        truths = [random_forest(random, random_segments(random, 12))[0] for _ in range(15)]
        coders = ([DiscourseTree.from_nested(disturbed(random, each, 0.25)) for each in truths] for _ in range(2))
        alarms += bool(accordant.rst(*coders).patterns.findings)
    assert alarms <= 3


def test_a_coder_who_rejects_more_is_found(random, tmp_path):
    profiles = treebank.Profile("a"), treebank.Profile("b")
    for item in range(120):
        forest = treebank.random_forest(random)
        for profile, rejection in zip(profiles, (0.0, 0.3), strict=True):
            profile.annotate(random, item, forest, 0.1, rejection)
    result = accordant.treebank(*(profile.write(tmp_path) for profile in profiles))
    assert any(text.startswith("b rejects a sentence more often") for text in findings(result, "bias"))

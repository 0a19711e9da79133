"""Each test asserts the numbers that its source prints."""

import pytest

import accordant

_ = None


def test_artstein_and_poesio_2008(write):
    cells = {("stat", "stat"): 46, ("ireq", "ireq"): 32, ("chck", "chck"): 10, ("ireq", "stat"): 6, ("ireq", "chck"): 6}
    rows = [list(cell) for cell, count in cells.items() for _ in range(count)]
    scores = accordant.labels(rows).scores
    assert [scores[name] for name in ("observed_agreement", "bennett_s", "pi", "kappa", "alpha")] == pytest.approx(
        [0.88, 0.82, 0.7995, 0.8013, 0.8005], abs=5e-5
    )
    weighted = accordant.labels(
        rows, distance=write("d.csv", ",Stat,IReq,Chck\nStat,0,1,0.5\nIReq,,0,0.5\nChck,,,0\n")
    ).scores
    assert (weighted["alpha"], weighted["weighted_kappa"]) == pytest.approx((0.8156, 0.8163), abs=5e-5)


def test_fleiss_1971():
    counts = (
        "00060 03003 01401 00006 03030 20400 00402 20310 20040 00006 10050 11040 03300 10050 02031 "
        "00501 30012 51000 02040 10203 00006 01050 02013 20040 10041 05010 40002 02040 10500 00006"
    )
    rows = [
        [label for label, count in zip("abcde", row, strict=True) for _ in range(int(count))] for row in counts.split()
    ]
    assert accordant.fleiss_kappa(rows) == pytest.approx(0.430, abs=5e-4)
    by_label = {row[0]: row[3] for row in accordant.labels(rows).patterns.table("categories").rows}
    assert [by_label[label] for label in "abcde"] == pytest.approx([0.245, 0.245, 0.520, 0.471, 0.566], abs=4e-3)


@pytest.mark.parametrize(
    ("distance", "alpha"), [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849), ("ratio", 0.797)]
)
def test_krippendorff_2011(distance, alpha):
    observers = [
        [1, 2, 3, 3, 2, 1, 4, 1, 2, _, _, _],
        [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, _, 3],
        [_, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, _],
        [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, _],
    ]
    assert accordant.krippendorff_alpha(observers, transposed=True, distance=distance) == pytest.approx(alpha, abs=5e-4)


def test_shrout_and_fleiss_1979():
    targets = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
    scores = accordant.labels(targets, distance="interval").scores
    forms = [scores[f"icc_{model}_{raters}"] for raters in "1k" for model in "123"]
    assert forms == pytest.approx([0.17, 0.29, 0.71, 0.44, 0.62, 0.91], abs=5e-3)

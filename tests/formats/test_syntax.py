import pytest

import accordant
from tests.support import refused
from tests.synthetic.syntax import conllu

SENTENCE = conllu(
    [("Vamos", "VERB", 0, "root"), ("a", "ADP", 4, "case"), ("el", "DET", 4, "det"), ("mar", "NOUN", 1, "obl")]
)


def test_comments_multiword_tokens_and_empty_nodes_are_not_words(write):
    rest = "\t_" * 8 + "\n"
    rich = "# newdoc\n\n# text = Vamos al mar\n" + SENTENCE.replace("2\ta\t", f"2-3\tal{rest}2\ta\t").replace(
        "4\tmar", f"3.1\tx{rest}4\tmar"
    )
    score = accordant.syntax(write("a.conll", SENTENCE), write("b.conllu", rich.replace("\n", "\r\n"))).scores["las"]
    assert (score.value, score.items) == (1, 4)


@pytest.mark.parametrize(
    ("name", "text", "mentions"),
    [
        ("b.conllu", SENTENCE.replace("1\tobl", "2\tobl"), ["cycle", "line"]),
        ("b.conllu", SENTENCE.replace("1\tobl", "9\tobl"), ["line 4", "head 9"]),
        ("b.conllu", SENTENCE.replace("3\tel", "7\tel"), ["line 3", "number 7"]),
        ("b.mrg", "(S (X a))\n(S (X b)", ["line 2", "never closed"]),
        ("b.mrg", "(S (X a)))", ["line 1", "closes none"]),
        ("b.mrg", "(S (X Vamos))", ["one kind"]),
    ],
)
def test_a_broken_tree_names_its_place(write, name, text, mentions):
    with refused(name, *mentions):
        accordant.syntax(write("a.conllu", SENTENCE), write(name, text))


def test_leaves_with_siblings_are_labels_and_need_not_match(write):
    first, second = "(s n_le (vp v_le n_le))\n(s (r x_le))\n(s a b)", "(s n_le (vp w_le n_le))\n(s (r y_le))\n(s a b)"
    scores = accordant.syntax(write("a.tree", first), write("b.tree", second)).scores
    assert (scores["parseval_f1"], scores["exact_match"]) == pytest.approx((1, 1 / 3))

import pytest

import accordant
from accordant import DiscourseTree
from tests.support import refused
from tests.synthetic.discourse import rs3

NESTED = [("N", "span", [("N", "list", "a (1)"), ("N", "list", "b & c")]), ("S", "cause", "d")]
DIS = """( Root (span 1 3)
  ( Nucleus (span 1 2) (rel2par span)
    ( Nucleus (leaf 1) (rel2par List) (text _!a (1)_!) )
    ( Nucleus (leaf 2) (rel2par List) (text _!b & c_!) ) )
  ( Satellite (leaf 3) (rel2par cause) (text _!d_!) ) )"""
# No span group above the satellite's nucleus, ids out of order, a bare ampersand, and names in capitals.
AS_RSTTOOL_SAVES = """<rst><header>\
<relations><rel name="List" type="multinuc"/><rel name="Cause" type="rst"/></relations>
</header><body>
<segment id="9" parent="5" relname="List">a (1)</segment>
<segment id="2" parent="5" relname="List">b & c</segment>
<segment id="3" parent="5" relname="Cause">d</segment>
<group id="5" type="multinuc"/></body></rst>"""


@pytest.mark.parametrize(
    ("name", "text"),
    [("t.dis", DIS), ("t.rs3", AS_RSTTOOL_SAVES), ("t.RS4", "\ufeff" + rs3(NESTED).replace("\n", "\r\n"))],
)
def test_one_tree_in_every_format(write, name, text):
    result = accordant.rst(write(name, text), DiscourseTree.from_nested(NESTED))
    assert (result.scores["rst_parseval_full"], result.scores["rst_parseval_full"].items, result.disagreements) == (
        1,
        8,
        [],
    )


@pytest.mark.parametrize(
    ("old", "new", "mentions"),
    [
        ('id="3" parent="5"', 'id="3" parent="77"', ["line 5", "parent 77"]),
        ('id="2"', 'id="9"', ["line 4", "id of its own"]),
        ('type="multinuc"/></body>', 'type="multinuc" parent="3" relname="cause"/></body>', ["cycle"]),
        ('id="2" parent="5" relname="List"', 'id="2"', ["not adjacent"]),
        ("</segment>\n<group", "\n<group", ["not well formed"]),
    ],
)
def test_a_broken_tree_names_its_file_and_place(write, old, new, mentions):
    with refused("b.rs3", *mentions):
        accordant.rst(write("a.rs3", AS_RSTTOOL_SAVES), write("b.rs3", AS_RSTTOOL_SAVES.replace(old, new)))


def disrpt(document, mark):
    rows = [f"{at}\t{word}" + "\t_" * 7 + f"\t{mark if word in 'ac' else '_'}\n" for at, word in enumerate("abcde", 1)]
    return f"{document} = d\n" + "".join(rows)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("b.edus", "a b\r\n\r\nc d e"),
        ("b.tok", disrpt("# newdoc_id", "BeginSeg=Yes").replace("\n", "\r")),
        ("b.conllu", disrpt("# newdoc id", "Seg=B-seg")),
        ("b.rs3", rs3("a b", "c d e")),
    ],
)
def test_one_segmentation_in_every_format(write, name, text):
    score = accordant.segments(write("a.txt", "a b\nc\nd e\n"), write(name, text)).scores["boundary_f1"]
    assert score == pytest.approx(4 / 5)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.json", '{"items": {"d": {"a": [2.0, 1, 2], "b": [2, 3]}}}'),
        ("s.tsv", "Coder\tMasses\na\t2\t1\t2\nb\t2\t3\n"),
    ],
)
def test_segevals_files_hold_every_coder(write, name, text):
    assert accordant.segments(write(name, text)).scores["boundary_f1"] == pytest.approx(4 / 5)


def test_a_table_of_relation_classes(write):
    other = write("b.rs3", rs3(NESTED).replace("cause", "reason"))
    table = write("map.csv", "Our classes;\nclass;relation;note\nCausal.;Cause;x\ncausal;reason\njoint;list\n")
    assert accordant.rst(write("a.dis", DIS), other, relations=table).scores["parseval_full"] == 1

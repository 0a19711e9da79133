from pathlib import Path

import openpyxl
import polars as pl

from tests.synthetic.discourse import rs3

TABLE = "item,a,b\n1,x,x\n2,x,y\n3,y,x\n4,y,=z\n5,y,\n6,y,y\n"


def fill_in(path, entries):
    book = openpyxl.load_workbook(path)
    for row in book.active.iter_rows(min_row=2):
        for cell, value in zip(row[-3:], entries.get(row[1].value, ()), strict=False):
            cell.value = value
    book.save(path)


def test_decisions_are_carried_counted_and_applied(write, command):
    command("labels", write("t.csv", TABLE), "--worklist", "w.xlsx")
    fill_in("w.xlsx", {"2": ("Y", "slip", "rule 4"), "3": ("b", "Slip"), "4": (None, "unclear")})
    decisions = command("labels", "t.csv", "--decisions", "w.xlsx", "--worklist", "next.csv", "--json")["decisions"]
    carried = pl.read_csv("next.csv", infer_schema=False)
    assert decisions == {
        "decided": 2,
        "open": carried.filter(document="4")["id"].to_list(),
        "causes": {"slip": 2, "unclear": 1},
    }
    assert carried.filter(document="2").select("decision", "cause", "guideline").row(0) == ("Y", "slip", "rule 4")
    assert pl.read_csv("w-adjudicated.csv").select("label", "status").rows() == [
        ("x", "agreed"),
        ("y", "adjudicated"),
        ("x", "adjudicated"),
        (None, "open"),
        ("y", "one rating"),
        ("y", "agreed"),
    ]


def test_ids_outlast_other_corrections(write, command):
    command("labels", write("t.csv", TABLE), "--worklist", "w.xlsx")
    fill_in("w.xlsx", {"2": ("y",), "3": ("x",)})
    stored = command("labels", write("t.csv", TABLE.replace("2,x,y", "2,y,y")), "--decisions", "w.xlsx", "--json")
    assert stored["decisions"]["decided"] == 1
    assert "1 entry on what is no longer disputed" in " ".join(stored["notes"])


def test_a_worklist_with_decisions_is_never_overwritten(write, command):
    for _ in range(2):
        command("labels", write("t.csv", TABLE), "--worklist", "w.xlsx")
    fill_in("w.xlsx", {"2": (None, "slip")})
    before = Path("w.xlsx").read_bytes()
    for option in ("--worklist", "--table"):
        assert "holds decisions" in command("labels", "t.csv", option, "w.xlsx", status=2)
    assert Path("w.xlsx").read_bytes() == before
    write("saved.csv", "id;text;decision\nd1;café;oui\n".encode("cp1252"))
    assert "holds decisions" in command("labels", "t.csv", "--worklist", "saved.csv", status=2)


def test_a_worklist_of_trees_reads_back_beside_a_corpus_in_another_encoding(write, command):
    trees = [rs3([("N", "span", "café"), ("S", name, "b")]).encode("cp1252") for name in ("cause", "result")]
    arguments = "rst", write("a.rs3", trees[0]), write("b.rs3", trees[1]), "--encoding", "cp1252"
    command(*arguments, "--worklist", "w.csv")
    write("w.csv", Path("w.csv").read_bytes().replace(b",,,\r\n", ",cause,règle,\r\n".encode()))
    assert command(*arguments, "--decisions", "w.csv", "--json")["decisions"] == {
        "decided": 1,
        "open": [],
        "causes": {"règle": 1},
    }

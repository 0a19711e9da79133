"""For each parser: sound files, the one among them to mutate, and the call that reads it."""

import io
import json
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import openpyxl

import accordant
from accordant.tasks.demo import CORPUS
from tests.formats import test_discourse as discourse
from tests.formats import test_label_tables as tables
from tests.formats import test_spans as spans
from tests.formats.test_syntax import SENTENCE


class Target(NamedTuple):
    files: dict  # each name with its content; the first `mutable` of them may be mutated
    call: Callable
    mutable: int = 1


def pair(task, name, content, partner=None, **options):
    files = {f"a/{name}": content, f"b/{name}": content, **(partner or {})}
    return Target(files, lambda: (accordant.check("a"), task(f"a/{name}", f"b/{name}", **options))[1])


def table(name, content, **options):
    return Target({name: content}, lambda: (accordant.check(name), accordant.labels(name, **options))[1])


def side_table(option, content, **options):
    return Target(
        {"side.csv": content, "t.csv": tables.WIDE},
        lambda: accordant.labels("t.csv", **{option: "side.csv"}, **options),
    )


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for line in tables.WIDE.split():
        book.active.append(line.split(","))
    book.save(file)
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in sorted(archive.namelist(), key=lambda name: "sheet1" not in name)}

    def call():
        with zipfile.ZipFile("t.xlsx", "w") as packed:
            for name in parts:
                packed.write(name)
        return accordant.labels("t.xlsx")

    return Target(parts, call)


def profiles():
    files = {
        str(path.relative_to(CORPUS / "treebank")): path.read_bytes()
        for path in sorted((CORPUS / "treebank").glob("*/*"))
    }
    return Target(
        files, lambda: (accordant.check("first"), accordant.treebank("first", "second", skip_invalid=True))[1], 8
    )


def choice(user, label):
    return {
        "completed_by": {"id": user},
        "updated_at": "2026",
        "result": [{"from_name": "c", "type": "choices", "value": {"choices": [label]}}],
    }


STUDIO = json.dumps(
    [
        {"id": at, "data": {"text": "t"}, "annotations": [choice(1, a), choice(2, b)]}
        for at, (a, b) in enumerate(tables.RATINGS[:3])
    ]
)
PRODIGY = tables.lines(
    {"_input_hash": at // 2, "_annotator_id": "ab"[at % 2], "accept": ["xyx"[at % 3]], "answer": "accept"}
    for at in range(6)
)
DISRPT = discourse.disrpt("# newdoc id", "Seg=B-seg")
TARGETS = {
    "rs3": pair(accordant.rst, "t.rs3", (CORPUS / "rst/first/library.rs3").read_bytes()),
    "dis": pair(accordant.rst, "t.dis", discourse.DIS),
    "lines": pair(
        accordant.segments, "t.txt", "It rained all day,\nso we left early.\nThen it stopped, and we came back.\n"
    ),
    "disrpt": pair(accordant.segments, "t.tok", DISRPT),
    "segeval": Target(
        {
            "s/a.json": '{"items": {"d": {"a": [2, 1, 2], "b": [2, 3]}}}',
            "s/b.tsv": "Coder\tMasses\na\t2\t1\t2\nb\t2\t3\n",
        },
        lambda: accordant.segments("s"),
        2,
    ),
    "relation map": Target(
        {"m.csv": "relation,class\ncause,c\nlist,l\n", "t.dis": discourse.DIS},
        lambda: accordant.rst("x=t.dis", "y=t.dis", relations="m.csv"),
    ),
    "profile": profiles(),
    "long table": table("t.csv", tables.LONG),
    "wide table": table("t.csv", tables.WITH_TEXT),
    "ratings": table("t.csv", tables.NUMBERS, distance="interval"),
    "sets": table("t.csv", tables.LONG.replace("mid", "low|high"), sets="|"),
    "workbook": workbook(),
    "label studio labels": table("t.json", STUDIO),
    "prodigy labels": table("t.jsonl", PRODIGY),
    "json lines": table(
        "t.jsonl", tables.lines({"item": at // 2, "coder": "ab"[at % 2], "label": "xyx"[at % 3]} for at in range(6))
    ),
    "distances": side_table("distance", ",low,mid,high\nlow,0,1,2\nmid,1,0,1\nhigh,2,1,0\n"),
    "metadata": side_table("metadata", "item,genre\n1,x\n2,x\n3,y\n", by="genre"),
    "worklist": side_table(
        "decisions", f"id,decision,cause\n{accordant.Disagreement('2', '', '', '', {}).id},low,slip\n"
    ),
    "stored result": Target(
        {"r.json": (Path(__file__).parents[1] / "tasks/stored_format_1.json").read_bytes()},
        lambda: accordant.compare("r.json", "r.json"),
    ),
    "brat": pair(accordant.spans, "t.ann", spans.BRAT + "T3\tX 0 2;5 8\tHi New\n", {"b/t.txt": spans.TEXT}),
    "webanno": pair(accordant.spans, "t.tsv", spans.WEBANNO),
    "bio": pair(accordant.spans, "t.conll", spans.BIO),
    **{
        f"{name.partition('.')[0]} spans": pair(accordant.spans, name, spans.FILES[name])
        for name in ("studio.json", "prodigy.jsonl", "doccano.jsonl")
    },
    "span table": pair(accordant.spans, "t.csv", "coder,label,start,end,document\na,x,1,4,d\na,y,6,9,d\na,,,,e\n"),
    "conll": pair(
        accordant.syntax, "t.conllu", "# sent_id = 1\n" + SENTENCE.replace("2\ta\t", "2-3\tal" + "\t_" * 8 + "\n2\ta\t")
    ),
    "brackets": pair(
        accordant.syntax, "t.mrg", "( (S (NP (PRP We)) (VP (VBD saw) (NP (-NONE- *)))))\n(S (X a) (Y b))\n"
    ),
}

"""Each bomb is refused by a process that may use little time and memory."""

import gzip
import io
import os
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from tests.synthetic.treebank import Profile

resource = pytest.importorskip("resource")
ENTITIES = "".join(f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(12))


def packed(megabytes, byte=b"0"):
    return gzip.compress(byte * (1 << 20)) * megabytes


def workbook_bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * (100 << 20))
    return file.getvalue()


def sparse_workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(file)
    return file.getvalue()


BOMBS = {
    "gzip": ("labels", "t.csv.gz", lambda: packed(4_000), "unpacks to more than"),
    "gzip table": ("treebank", "a/decision.gz", lambda: packed(4_000), "limit"),
    "workbook": ("labels", "t.xlsx", workbook_bomb, "unpacks to more than"),
    "sparse workbook": ("labels", "t.xlsx", sparse_workbook, "limit"),
    "entities": ("rst", "t.rs3", lambda: f'<!DOCTYPE r [<!ENTITY e0 "x">{ENTITIES}]><rst>&e12;</rst>', "entities"),
    "deep XML": ("rst", "t.rs3", lambda: "<a>" * 1_000_000, "depth"),
    "deep dis": ("rst", "t.dis", lambda: "( Nucleus " * 1_000_000, "limit"),
    "deep brackets": ("syntax", "t.mrg", lambda: "(S " * 1_000_000 + "x" + ")" * 1_000_000, "limit"),
    "deep JSON": ("labels", "t.json", lambda: "[" * 1_000_000, "JSON"),
}


def capped():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))


@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused(write, tmp_path, name):
    task, path, content, mention = BOMBS[name]
    profile = Profile("a")
    profile.add(1, "text", [], None, [])
    profile.write(tmp_path)
    source = write(path, content()).partition("/")[0]
    sources = [source] if task == "labels" else [f"x={source}", f"y={source}"]
    done = subprocess.run(
        [sys.executable, "-m", "accordant", task, *sources],
        capture_output=True,
        text=True,
        preexec_fn=capped,
        env={**os.environ, "POLARS_MAX_THREADS": "2"},
    )
    assert done.returncode == 2, done.stderr
    assert mention in done.stderr

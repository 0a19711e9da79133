"""The largest inputs that the docs speak of. It writes about 2 GB of scratch files."""

import os
import sys
import tempfile
from pathlib import Path
from random import Random

from benchmarks.measuring import ACCORDANT, process
from tests.synthetic import discourse, labels, spans


def show(workload, *arguments):
    run = process(ACCORDANT, *arguments)
    print(f"| {workload} | {run.seconds:.3g} s | {run.megabytes:,.0f} MB |", flush=True)


def trees(folder):
    coders = discourse.write_corpus(Random(0), folder, 2_000)
    show("`rst`, 2,000 pairs", "rst", *coders)
    show("the same with `--jobs 1`", "rst", *coders, "--jobs", 1)
    show("the same with `--report`", "rst", *coders, "--report", folder / "r.html")
    print(f"| the report's size | | {(folder / 'r.html').stat().st_size / 2**20:.1f} MB |")
    for coder in coders:
        for path in list(coder.iterdir()):
            for copy in range(49):
                os.link(path, coder / f"{copy}-{path.name}")
    show("`rst`, 100,000 pairs", "rst", *coders)


def ratings(folder):
    for coders in (5, 2_000):
        labels.long_frame(0, 10_000_000, coders).write_parquet(folder / "t.parquet")
        show(f"`labels`, Parquet of 50M rows by {coders:,} coders", "labels", folder / "t.parquet")


def many_spans(folder):
    for documents in (1_050, 10_500):
        show(
            f"`spans`, {documents * 95:,} spans", "spans", spans.write_table(Random(0), folder / "t.csv", documents, 50)
        )


if __name__ == "__main__":
    print("| workload | time | peak memory |\n|---|--:|--:|")
    for part in (trees, ratings, many_spans):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))

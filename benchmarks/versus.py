"""Each workload beside its fastest peer, as a Markdown table. The exit status is 1 if two values disagree."""

import argparse
import json
import pickle
import shutil
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.measuring import ACCORDANT, call, process
from tests.synthetic import discourse, labels, spans, syntax, treebank

MILLION = 1_000_000


def segment_lengths(seed):
    random = np.random.default_rng(seed)
    truth = np.flatnonzero(random.random(MILLION - 4) < 0.05) + 2
    moved = (truth[random.random(len(truth)) < 0.9] for _ in range(2))
    return [
        np.diff(np.unique([0, MILLION, *(ends + random.choice([-1, 0, 0, 0, 0, 1], len(ends)))])).tolist()
        for ends in moved
    ]


def gamma_spans(seed):
    truth = spans.true_spans(random := Random(seed), 1_050)
    return [spans.as_coded(random, truth)[:1_000] for _ in range(3)]


# A workload, our call, the peer and its call, the target, and the data for a seed.
CALLS = [
    (
        "`cohen_kappa`, 1M integers",
        "cohen_kappa",
        "statsmodels",
        "kappa_of_integers",
        4,
        lambda seed: [column.copy() for column in labels.rating_matrix(seed, MILLION, 2).T],
    ),
    (
        "`cohen_kappa`, 1M strings in lists",
        "cohen_kappa",
        "pandas, statsmodels",
        "kappa_of_strings",
        2,
        lambda seed: labels.NAMES[labels.rating_matrix(seed, MILLION, 2)].T.tolist(),
    ),
    (
        "`fleiss_kappa`, 1M x 5",
        "fleiss_kappa",
        "evalaudit",
        "fleiss_kappa",
        10,
        lambda seed: labels.rating_matrix(seed, MILLION, 5),
    ),
    (
        "alpha, 1M rows by 2,000 coders",
        "alpha_of_frame",
        "pandas, krippendorff",
        "alpha_of_frame",
        2,
        lambda seed: labels.long_frame(seed, 200_000, 2_000).to_dict(as_series=False),
    ),
    (
        "interval alpha, 1,000 x 3",
        "interval_alpha",
        "NLTK",
        "interval_alpha",
        None,
        lambda seed: labels.measurements(seed, 1_000, 3),
    ),
    ("interval alpha, 20,000 x 3", "interval_alpha", "", None, None, lambda seed: labels.measurements(seed, 20_000, 3)),
    (
        "interval alpha, 200,000 x 3",
        "interval_alpha",
        "",
        None,
        None,
        lambda seed: labels.measurements(seed, 200_000, 3),
    ),
    (
        "MASI alpha, 20,000 x 3",
        "masi_alpha",
        "NLTK",
        "masi_alpha",
        100,
        lambda seed: labels.label_sets(seed, 20_000, 3),
    ),
    (
        "alpha with its interval, 100,000 x 3",
        "alpha_with_interval",
        "evalaudit",
        "alpha_with_interval",
        50,
        lambda seed: labels.rating_matrix(seed, 100_000, 3),
    ),
    ("boundary similarity, 1M units", "boundary_similarity", "segeval", "boundary_similarity", 100, segment_lengths),
    ("WindowDiff, 1M units", "window_diff", "NLTK", "window_diff", 10, segment_lengths),
    ("gamma, 3 x 1,000 spans", "gamma", "pygamma-agreement, fast", "gamma", 5, gamma_spans),
]


class Bench:
    def __init__(self, options, folder):
        self.options, self.folder, self.disagreements = options, folder, 0

    def wants(self, workload):
        return self.options.only in workload

    def report(self, workload, ours, peer_name, peer, target, tolerance=1e-6):
        cells = [workload, f"{ours.seconds:.3g} s, {ours.megabytes:,.0f} MB"]
        if peer is not None:
            ratio = peer.seconds / ours.seconds
            agree = None if peer.value is None else abs(ours.value - peer.value) <= tolerance
            self.disagreements += agree is False
            cells += [
                f"{peer_name}: {peer.seconds:.3g} s, {peer.megabytes:,.0f} MB",
                f"{ratio:,.2f}" if ratio < 10 else f"{ratio:,.0f}",
            ]
            cells += [
                "" if target is None else f"{target:.2g}, met" if ratio >= target else f"{target:.2g}, **missed**"
            ]
            cells += [{None: "", True: "agree", False: f"**{ours.value} and {peer.value}**"}[agree]]
        print(f"| {' | '.join(cells + [''] * (6 - len(cells)))} |".replace("1e+02", "100"), flush=True)

    def peer_process(self, *arguments, repeats=1):
        return process(self.options.peers, "-m", "benchmarks.peer_calls", *arguments, repeats=repeats)

    def compare_calls(self, workload, ours, peer_name, peer, target, data):
        if self.wants(workload):
            (path := self.folder / "data").write_bytes(pickle.dumps(data(self.options.seed)))
            theirs = peer and call(self.options.peers, f"benchmarks.peer_calls:{peer}", path)
            # pygamma-agreement works in 32-bit floats.
            self.report(
                workload,
                call(sys.executable, f"benchmarks.our_calls:{ours}", path),
                peer_name,
                theirs,
                target,
                1e-4 if ours == "gamma" else 1e-6,
            )

    def rst(self):
        if self.options.data:
            sources = [self.options.data.absolute() / "rst/unsc" / coder for coder in "12"]
        else:
            sources = discourse.write_corpus(Random(self.options.seed), self.folder / "trees", 84)
        shared = sorted(set.intersection(*({path.name for path in each.iterdir()} for each in sources)))
        for pairs, target in ((len(shared), 4), (2_000, 8)):
            if not self.wants(workload := f"`rst`, {pairs:,} pairs, whole process"):
                continue
            folders = [self.folder / str(pairs) / coder for coder in "ab"]
            for source, folder in zip(sources, folders, strict=True):
                folder.mkdir(parents=True)
                for at, name in enumerate(islice(cycle(shared), pairs)):
                    shutil.copyfile(source / name, folder / f"{at}.rs3")
            ours = process(ACCORDANT, "rst", *folders, "--json", repeats=5)
            if self.options.tace:
                theirs = process(
                    self.options.tace, "compare", *(f"{each}/" for each in folders), "-o", f"{self.folder}/out{pairs}/"
                )
                self.report(workload, ours, "RST-Tace", theirs._replace(value=None), target)
            parsed = self.peer_process("parse_xml", *folders, repeats=5)._replace(value=None)
            self.report(workload, ours, "ElementTree, only parsing", parsed, 0.2 if pairs == 2_000 else None)

    def treebank(self):
        if self.wants(workload := "`treebank`, 2 x 50,000 items, whole process"):
            random = Random(self.options.seed)
            forests = [treebank.random_forest(random, random.randint(6, 14), 5) for _ in range(5_000)]
            folders = treebank.write_profiles(random, self.folder / "profiles", forests * 10, rejection=0.05)
            decisions = (folders[0] / "decision").read_bytes().count(b"\n")
            ours, theirs = (
                process(ACCORDANT, "treebank", *folders, "--json", repeats=3),
                self.peer_process("read_profiles", *folders),
            )
            self.report(
                f"{workload} ({decisions:,} decisions each)",
                ours,
                "PyDelphin, only reading",
                theirs._replace(value=None),
                4,
            )

    def tables(self):
        for rows, coders, target in ((5 * MILLION, 5, 2), (5 * MILLION, 2_000, 2), (100, 5, 1 / 1.5)):
            if self.wants(workload := f"`labels`, CSV of {rows:,} rows by {coders:,} coders, whole process"):
                labels.long_frame(self.options.seed, rows // 5, coders).write_csv(path := self.folder / "t.csv")
                ours, theirs = (
                    process(ACCORDANT, "labels", path, "--json", repeats=3),
                    self.peer_process("score_csv", path, repeats=3),
                )
                ours = ours._replace(value=json.loads(ours.value)["scores"]["alpha"]["value"])
                self.report(workload, ours, "pandas, krippendorff", theirs._replace(value=float(theirs.value)), target)

    def tree_folders(self, seed):
        if self.options.data:
            return sorted(map(str, self.options.data.absolute().glob("syntax/ssd/run*")))
        random, folders = Random(seed), [self.folder / "syntax" / coder for coder in "abc"]
        for sentence in range(93):
            for folder, tree in zip(folders, syntax.bracket_versions(random, random.randint(5, 25), 3), strict=True):
                folder.mkdir(parents=True, exist_ok=True)
                (folder / f"{sentence}.tree").write_text(tree)
        return list(map(str, folders))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", required=True, help="the Python that has the peers")
    parser.add_argument("--tace", help="the rsttace command")
    parser.add_argument(
        "--data", type=Path, help="a folder with rst/unsc and syntax/ssd; else synthetic trees stand in"
    )
    parser.add_argument("--only", default="", help="the workloads whose name has this")
    parser.add_argument("--seed", type=int, default=0)
    print("| workload | Accordant | peer | times faster | target | values |\n|---|---|---|--:|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(parser.parse_args(), Path(folder))
        bench.rst()
        bench.treebank()
        bench.tables()
        for row in [*CALLS, ("tree alpha, 3 coders", "tree_alpha", "x-ted", "tree_alpha", 2, bench.tree_folders)]:
            bench.compare_calls(*row)
    return int(bench.disagreements > 0)


if __name__ == "__main__":
    sys.exit(main())

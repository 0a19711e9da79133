"""Every command, format and output, at a usual size and at ten times that, on a fresh seed.

Each cell has the seconds at both sizes. Growth beyond twelve times is marked, and makes the exit status 1.
"""

import argparse
import pickle
import sys
import tempfile
from pathlib import Path
from random import Random

import accordant
from benchmarks.measuring import ACCORDANT, call, process

MOST_GROWTH = 12
OUTPUTS = {
    "JSON": ["--json"],
    "--all, tables": ["--all", "--table", "t.xlsx"],
    "report": ["--report", "r.html"],
    "worklist": ["--worklist", "w.csv"],
    "workbook": ["--worklist", "w.xlsx"],
}


def through_python(arguments):
    task, *rest = map(str, arguments)
    cut = next((at for at, each in enumerate(rest) if each.startswith("--")), len(rest))
    options = {rest[cut][2:]: rest[cut + 1] if rest[cut + 1 :] else True} if rest[cut:] else {}
    function = getattr(accordant, task)
    return lambda: len(function(*rest[:cut], **options).scores)


def measured(workload, seed, scale):
    with tempfile.TemporaryDirectory() as inputs, tempfile.TemporaryDirectory() as outputs:
        arguments = workload(Random(seed), Path(inputs), scale)
        (data := Path(outputs, "arguments")).write_bytes(pickle.dumps(arguments))
        runs = [call(sys.executable, f"{__spec__.name}:through_python", data, seconds=1)]
        runs += [
            process(ACCORDANT, *arguments, *(Path(outputs, each) if "." in each else each for each in extra))
            for extra in OUTPUTS.values()
        ]
        return [*runs, process(ACCORDANT, "check", *(each for each in arguments if isinstance(each, Path)))]


def main():
    from benchmarks.workloads import WORKLOADS

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="")
    parser.add_argument("--seed", type=int, default=Random().randrange(10**6))
    options, too_steep = parser.parse_args(), 0
    columns = ["workload", "Python", *OUTPUTS, "check", "most MB"]
    print(f"Seed {options.seed}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for name in filter(lambda name: options.only in name, WORKLOADS):
        sizes = [measured(WORKLOADS[name], options.seed, scale) for scale in (1, 10)]
        pairs = [(usual.seconds, larger.seconds) for usual, larger in zip(*sizes, strict=True)]
        pairs.append([max(run.megabytes for run in runs) for runs in sizes])
        cells = [
            f"{usual:.3g}, {larger:.3g}" + f" **{larger / usual:.0f}x**" * (larger > MOST_GROWTH * usual)
            for usual, larger in pairs
        ]
        too_steep += sum("**" in cell for cell in cells)
        print(f"| {name.replace('_', ' ')} | {' | '.join(cells)} |", flush=True)
    return int(too_steep > 0)


if __name__ == "__main__":
    sys.exit(main())

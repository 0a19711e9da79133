"""Time and peak memory of a process, or of one call inside a fresh process. It needs a POSIX system."""

import importlib
import json
import pickle
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
ACCORDANT = str(Path(sys.executable).with_name("accordant"))
_PER_MEGABYTE = 1 << (20 if sys.platform == "darwin" else 10)


class Measured(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process; for a call, what it adds to the peak
    value: object = None


def process(*arguments, repeats=1):
    """The quickest run, with the standard output of the last."""
    with tempfile.NamedTemporaryFile() as output:
        # A child starts with its parent's peak, so a small process stands between.
        runs = [Measured(*_inner(sys.executable, "spawn", output.name, *arguments)) for _ in range(repeats)]
        return min(runs)._replace(value=Path(output.name).read_bytes())


def call(python, function, data, seconds=3):
    """`function` is "module:name". It takes the unpickled data and gives back what is to be timed."""
    with tempfile.NamedTemporaryFile() as output:
        _inner(sys.executable, "spawn", output.name, python, "-m", __spec__.name, "call", function, data, seconds)
        return Measured(*json.loads(Path(output.name).read_bytes().splitlines()[-1]))


def _inner(python, *arguments):
    done = subprocess.run([python, "-m", __spec__.name, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def _peak(who):
    return resource.getrusage(who).ru_maxrss / _PER_MEGABYTE


def _spawn(output, *arguments):
    with Path(output).open("wb") as file:
        start = time.perf_counter()
        subprocess.run(arguments, stdout=file, check=True)
    return time.perf_counter() - start, _peak(resource.RUSAGE_CHILDREN)


def _call(function, data, seconds):
    module, _, name = function.partition(":")
    timed = getattr(importlib.import_module(module), name)(pickle.loads(Path(data).read_bytes()))
    before, times = _peak(resource.RUSAGE_SELF), []
    while not times or (sum(times) < float(seconds) and len(times) < 30):
        start = time.perf_counter()
        value = timed()
        times.append(time.perf_counter() - start)
    return min(times), _peak(resource.RUSAGE_SELF) - before, float(value)


if __name__ == "__main__":
    print(json.dumps({"spawn": _spawn, "call": _call}[sys.argv[1]](*sys.argv[2:])))

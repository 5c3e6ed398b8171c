"""Runs whole programs on ClPy, NumPy and, where it is installed, CuPy, and prints the ratios."""

import argparse
import importlib
import importlib.util
import os
import statistics
import sys
from types import ModuleType

import numpy

# The real CuPy is a peer here, so it must not resolve to ClPy.
os.environ["CLPY_NOT_HOOK_CUPY"] = "1"
import clpy

from . import programs  # noqa: F401
from .program import PROGRAMS, Program
from .runner import Runner


def measure(program: Program, size: int, repeats: int, peers: list[ModuleType]) -> list[float]:
    """Prints one row, and returns ClPy's speed relative to each peer."""
    inputs = program.inputs(numpy.random.default_rng(0), size)
    ours, *theirs = runners = [Runner(xp, program, inputs) for xp in (clpy, *peers)]
    first = ours.time()
    # Taking turns gives each library the same share of any disturbance.
    times = [
        min(column)
        for column in zip(*([r.time() for r in runners] for _ in range(repeats)), strict=True)
    ]
    ours.result = None
    with clpy.profile() as profile:
        ours.time()
    for runner in (ours, *theirs[1:]):
        if not runner.agrees_with(theirs[0].result):
            sys.exit(f"{program.name}: {runner.xp.__name__} disagrees with NumPy")

    ratios = [seconds / times[0] for seconds in times[1:]]
    cells = [f"{profile.launches:8}", f"{profile.peak_memory / 2**20:8.0f}", f"{first * 1e3:8.1f}"]
    cells += [f"{seconds * 1e3:9.2f}" for seconds in times] + [f"{r:7.1f}x" for r in ratios]
    print(f"{program.name:20}", *cells, flush=True)
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of: {', '.join(PROGRAMS)}")
    parser.add_argument("--size", type=int, default=8_000_000, help="values in each problem")
    parser.add_argument("--repeats", type=int, default=5, help="runs, of which the best counts")
    options = parser.parse_args()
    if unknown := set(options.names) - set(PROGRAMS):
        parser.error(f"there is no program called {', '.join(sorted(unknown))}")

    peers = [importlib.import_module(n) for n in ("numpy", "cupy") if importlib.util.find_spec(n)]
    names = [peer.__name__ for peer in peers]
    print(f"{clpy.cuda.Device().name}, {options.size:,} values; times in ms")
    headings = [f"{name:>8}" for name in ("launches", "peak MiB", "first")]
    headings += [f"{name:>9}" for name in ("clpy", *names)] + [f"{'/' + name:>8}" for name in names]
    print(" " * 20, *headings)
    chosen = [PROGRAMS[name] for name in options.names or PROGRAMS]
    ratios = [measure(program, options.size, options.repeats, peers) for program in chosen]
    for name, column in zip(names, zip(*ratios, strict=True), strict=True):
        print(f"geometric mean: {statistics.geometric_mean(column):.1f} times as fast as {name}")


main()

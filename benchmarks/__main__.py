"""Runs whole programs on ClPy, NumPy and, where it is installed, CuPy, and prints the ratios."""

import argparse
import sys
from pathlib import Path
from statistics import geometric_mean
from types import ModuleType
from typing import NamedTuple

import numpy

import clpy

from . import chart, programs  # noqa: F401
from .program import PROGRAMS, Program
from .runner import Runner, first_run, peers


class Result(NamedTuple):
    speed: list[float]
    """ClPy's, relative to each peer."""
    memory: list[float]


def runner(xp: ModuleType, program: Program, size: int) -> Runner:
    return Runner(xp, program, program.inputs(numpy.random.default_rng(0), size))


def measure(program: Program, size: int, options: argparse.Namespace) -> Result:
    """Checks one program and prints its row."""
    ours, reference, *others = runners = [runner(xp, program, size) for xp in (clpy, *peers())]
    for each in (ours, *others):
        each.time()
    # Taking turns gives each library the same share of any disturbance.
    rounds = [[each.time() for each in runners] for _ in range(options.repeats)]
    times = [min(column) for column in zip(*rounds, strict=True)]
    peaks = [each.peak_memory() for each in runners]
    for each in (ours, *others):
        if not each.agrees_with(reference.result):
            sys.exit(f"{program.name}: {each.xp.__name__} disagrees with NumPy")

    cells = [f"{seconds * 1e3:11.2f}" for seconds in times]
    cells += [f"{seconds / times[0]:10.1f}x" for seconds in times[1:]]
    cells += [f"{peak / 2**20:11.1f}" for peak in peaks]
    if options.first_run:
        cells += [f"{first_run(each.xp, program, size) * 1e3:11.0f}" for each in (ours, *others)]
    print(f"{program.name:20}", *cells, flush=True)
    return Result([t / times[0] for t in times[1:]], [peaks[0] / max(p, 1) for p in peaks[1:]])


def table(size: int, options: argparse.Namespace) -> None:
    theirs = [peer.__name__ for peer in peers()]
    headings = [f"{name} ms" for name in ("clpy", *theirs)] + [f"vs {name}" for name in theirs]
    headings += [f"{name} MiB" for name in ("clpy", *theirs)]
    headings += [f"{name} first" for name in ("clpy", *theirs[1:]) if options.first_run]
    print(f"\n{size:<20,}", *(f"{heading:>11}" for heading in headings))
    results = {name: measure(PROGRAMS[name], size, options) for name in options.names or PROGRAMS}
    for k, name in enumerate(theirs):
        speeds = [result.speed[k] for result in results.values()]
        memory = geometric_mean(max(result.memory[k], 0.01) for result in results.values())
        print(
            f"against {name}: geometric mean {geometric_mean(speeds):.1f}x, "
            f"least {min(speeds):.1f}x, {memory:.2f} of its peak memory"
        )
    if options.chart:
        speeds_by_name = {name: result.speed[-1] for name, result in results.items()}
        title = f"Speed relative to {theirs[-1]}, on {clpy.cuda.Device().name}"
        options.chart.write_text(chart.bars(title, speeds_by_name), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of: {', '.join(PROGRAMS)}")
    parser.add_argument("--size", type=int, action="append", help="values in each problem")
    parser.add_argument("--repeats", type=int, default=5, help="runs, of which the best counts")
    parser.add_argument("--first-run", action="store_true", help="also time with empty caches")
    parser.add_argument("--chart", type=Path, help="write the last table's ratios as SVG")
    parser.add_argument("--once", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.names) - set(PROGRAMS):
        parser.error(f"there is no program called {', '.join(sorted(unknown))}")

    if options.once:
        (xp,) = (xp for xp in (clpy, *peers()) if xp.__name__ == options.once)
        print(runner(xp, PROGRAMS[options.names[0]], options.size[0]).time())
        return
    print(clpy.cuda.Device().name)
    for size in options.size or [50_000, 8_000_000]:
        table(size, options)


main()

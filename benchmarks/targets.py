"""Measures every speed target against CuPy, or against NumPy where there is no CuPy.

It ends within its time limit: each part has a share, and says how many of its cases fitted.
"""

import argparse
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from types import ModuleType
from typing import NamedTuple

import numpy

import clpy

from . import fusion, loops, npbench, operations
from .program import PROGRAMS, Program
from .routines import least_time
from .runner import Runner, first_run, peers

Ratios = dict[str, float]
Case = tuple[str, Callable[[], Ratios]]


class Part(NamedTuple):
    title: str
    share: int
    cases: Sequence[Case]


def speed(peer: ModuleType, program: Program, size: int = 0) -> Ratios:
    """Raises if the results differ. A program of a given size also has its memory measured."""
    inputs = program.inputs(numpy.random.default_rng(0), size)
    ours, theirs = runners = [Runner(xp, program, inputs) for xp in (clpy, peer)]
    ratios = {"speed": least_time(theirs) / least_time(ours)}
    if not ours.agrees_with(theirs.result):
        raise ValueError(f"the result differs from {peer.__name__}'s")
    if size:
        peaks = [runner.peak_memory() for runner in runners]
        ratios["peak memory"] = max(peaks[0] / max(peaks[1], 1), 0.01)
    return ratios


def cold_speed(peer: ModuleType, program: Program, size: int) -> Ratios:
    return {"speed": first_run(peer, program, size) / first_run(clpy, program, size)}


def parts(peer: ModuleType, size: int, folder: Path | None) -> Iterable[Part]:
    def timed(some: Iterable[Program], size: int = 0) -> list[Case]:
        return [(program.name, partial(speed, peer, program, size)) for program in some]

    yield Part("Whole programs", 4, timed(PROGRAMS.values(), size))
    yield Part("Loops over small arrays", 1, timed(loops.LOOPS))
    yield Part("Single operations", 3, timed(operations.cases(operations.OPERATIONS)))
    yield Part("Copies from and to the host", 1, timed(operations.transfers()))
    expressions = [(" ".join(case), partial(fusion.ratios, *case, size)) for case in fusion.CASES]
    yield Part("Fusable expressions", 1, expressions)
    if folder:
        measure = partial(npbench.ratios, folder, preset="M", others=[peer])
        yield Part("NPBench", 6, [(n, partial(measure, n)) for n in npbench.names_in(folder)])
    if peer is not numpy:
        cold = [(p.name, partial(cold_speed, peer, p, size // 4)) for p in PROGRAMS.values()]
        # Programs of one kind stand together, and time may run out.
        yield Part("First run, with empty caches", 6, cold[::3] + cold[1::3] + cold[2::3])


def run(part: Part, deadline: float) -> list[str]:
    """Prints the first case, and more until the deadline. Returns the lines of the summary."""
    columns: dict[str, list[float]] = {}
    failed: list[str] = []
    for name, measure in part.cases:
        if (columns or failed) and time.monotonic() > deadline:
            break
        try:
            ratios = measure()
        except Exception as error:
            print(f"{name[:48]:48} FAILED: {error!r:.200}", flush=True)
            failed.append(name)
            continue
        print(f"{name[:48]:48}", *(f"{what} {x:.2f}x" for what, x in ratios.items()), flush=True)
        for what, ratio in ratios.items():
            columns.setdefault(what, []).append(ratio)
    return [
        f"{part.title}, {what}: geometric mean {geometric_mean(ratios):.2f}x, from "
        f"{min(ratios):.2f}x to {max(ratios):.2f}x, on {len(ratios)} of {len(part.cases)}"
        for what, ratios in columns.items()
    ] + [f"{part.title}: {name} FAILED" for name in failed]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.targets", description=__doc__)
    parser.add_argument("--npbench", type=Path, help="a checkout of spcl/npbench")
    parser.add_argument("--size", type=int, help="values in each large problem")
    parser.add_argument("--seconds", type=float, default=420, help="when to start no more cases")
    options = parser.parse_args()
    end, peer = time.monotonic() + options.seconds, peers()[-1]
    size = options.size or (8_000_000 if peer is numpy else 1 << 25)
    summary = [f"ClPy on {clpy.cuda.Device().name}, relative to {peer.__name__} {peer.__version__}"]
    print(*summary)

    waiting = list(parts(peer, size, options.npbench))
    while waiting:
        shares, part, now = sum(each.share for each in waiting), waiting.pop(0), time.monotonic()
        print(f"\n{part.title}")
        summary += run(part, now + (end - now) * part.share / shares)
    print("", *summary, sep="\n")


main()

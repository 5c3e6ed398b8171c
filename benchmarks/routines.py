"""Times single routines beside NumPy, and beside CuPy where it is installed."""

import sys
from collections.abc import Iterable
from statistics import geometric_mean

import numpy

import clpy

from .program import Program
from .runner import Runner, peers

SECONDS_PER_TIMING = 0.25


def noise(random: numpy.random.Generator, shape: tuple[int, ...], code: str) -> numpy.ndarray:
    real, imaginary = random.standard_normal((2, *shape))
    return numpy.asarray(real + 1j * imaginary if code in "FD" else real, code)


def least_time(runner: Runner) -> float:
    times: list[float] = []
    while len(times) < (2 if sum(times) > 1 else 4) or sum(times[1:]) < SECONDS_PER_TIMING:
        times.append(runner.time())
    return min(times)


def compare(cases: Iterable[Program]) -> None:
    """Prints a table of the cases whose names contain one of the command's arguments, or of all."""
    others = peers()
    print(f"{'':40}{'clpy':>12}" + "".join(f"{peer.__name__:>12}{'':8}" for peer in others))
    gains = []
    for case in cases:
        if any(word in case.name for word in sys.argv[1:] or [""]):
            inputs = case.inputs(numpy.random.default_rng(0), 0)
            ours, *theirs = (least_time(Runner(xp, case, inputs)) for xp in [clpy, *others])
            gains.append([other / ours for other in theirs])
            cells = "".join(f"{other * 1e3:9.3f} ms{other / ours:7.2f}x" for other in theirs)
            print(f"{case.name:40}{ours * 1e3:9.3f} ms{cells}", flush=True)
    means = "".join(f"{geometric_mean(column):19.2f}x" for column in zip(*gains, strict=True))
    print(f"{'geometric mean':52}{means}")

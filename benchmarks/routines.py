"""Times single routines beside NumPy, and beside CuPy where it is installed."""

import importlib.util
import sys
import time
from collections.abc import Callable, Iterable
from statistics import geometric_mean
from types import ModuleType
from typing import Any, NamedTuple

import numpy

import clpy

SECONDS_PER_TIMING = 0.25


class Case(NamedTuple):
    name: str
    run: Callable[..., Any]
    """Takes the array module, then the inputs."""
    inputs: Callable[[], list[numpy.ndarray]]


def noise(shape: tuple[int, ...], code: str) -> numpy.ndarray:
    real, imaginary = numpy.random.default_rng(0).standard_normal((2, *shape))
    return numpy.asarray(real + 1j * imaginary if code in "FD" else real, code)


def _least_time(xp: ModuleType, case: Case, inputs: list[numpy.ndarray]) -> float:
    arrays = [xp.asarray(each) for each in inputs]
    wait = (lambda: None) if xp is numpy else xp.cuda.Device().synchronize
    times: list[float] = []
    while len(times) < 4 or sum(times[1:]) < SECONDS_PER_TIMING:
        start = time.perf_counter()
        result = case.run(xp, *arrays)
        wait()
        times.append(time.perf_counter() - start)
        del result
    return min(times)


def compare(cases: Iterable[Case]) -> None:
    """Prints a table of the cases whose names contain one of the command's arguments, or of all."""
    peers = [numpy]
    if (spec := importlib.util.find_spec("cupy")) and "clpy" not in str(spec.origin):
        peers.append(importlib.import_module("cupy"))
    print(f"{'':40}{'clpy':>12}" + "".join(f"{peer.__name__:>12}{'':8}" for peer in peers))
    gains = []
    for case in cases:
        if any(word in case.name for word in sys.argv[1:] or [""]):
            inputs = case.inputs()
            ours, *theirs = (_least_time(xp, case, inputs) for xp in [clpy, *peers])
            gains.append([other / ours for other in theirs])
            cells = "".join(f"{other * 1e3:9.3f} ms{other / ours:7.2f}x" for other in theirs)
            print(f"{case.name:40}{ours * 1e3:9.3f} ms{cells}", flush=True)
    means = "".join(f"{geometric_mean(column):19.2f}x" for column in zip(*gains, strict=True))
    print(f"{'geometric mean':52}{means}")

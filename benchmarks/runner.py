"""Times one program on one library."""

import importlib.util
import time
import tracemalloc
from types import ModuleType
from typing import Any

import numpy

import clpy

from .program import Program


def peers() -> list[ModuleType]:
    """NumPy, and the real CuPy where it is installed."""
    spec = importlib.util.find_spec("cupy")
    has_cupy = spec is not None and spec.origin != clpy.__file__
    return [numpy, importlib.import_module("cupy")] if has_cupy else [numpy]


class Runner:
    """One program with its inputs on one library's device."""

    def __init__(self, xp: ModuleType, program: Program, inputs: tuple[Any, ...]) -> None:
        self.xp, self.program = xp, program
        self.inputs = [xp.asarray(x) if isinstance(x, numpy.ndarray) else x for x in inputs]
        self.result: Any = None

    def time(self) -> float:
        """One run, until the device has finished. The result is kept, so it is computed."""
        self.result = None
        self.synchronize()
        start = time.perf_counter()
        self.result = self.program.run(self.xp, *self.inputs)
        self.synchronize()
        return time.perf_counter() - start

    def peak_memory(self) -> int:
        """The most bytes that arrays hold during one run, the inputs included."""
        self.result = None
        inputs = sum(getattr(x, "nbytes", 0) for x in self.inputs)
        if self.xp is numpy:
            tracemalloc.start()
            self.time()
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            return inputs + peak
        pool = self.xp.get_default_memory_pool()
        pool.free_all_blocks()
        before = pool.used_bytes()
        if self.xp is clpy:
            with clpy.profile() as profile:
                self.time()
            return inputs + profile.peak_memory - before
        # CuPy's pool never shrinks, so its size afterwards is its peak.
        self.time()
        return inputs + pool.total_bytes() - before

    def synchronize(self) -> None:
        if self.xp is not numpy:
            self.xp.cuda.Device().synchronize()

    def agrees_with(self, expected: numpy.ndarray) -> bool:
        tolerance = self.program.tolerance
        scale = tolerance * float(numpy.abs(expected).max())
        return numpy.allclose(self.result.get(), expected, rtol=tolerance, atol=scale)

"""Times one program on one library."""

import importlib.util
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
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


@cache
def scipy_of(xp: ModuleType, part: str) -> ModuleType:
    """The part of SciPy, or of its counterpart, that takes a library's arrays."""
    root = "scipy" if xp is numpy else f"{xp.__name__}x.scipy"
    return importlib.import_module(f"{root}.{part}")


def synchronize(xp: ModuleType) -> None:
    if xp is not numpy:
        xp.cuda.Device().synchronize()


def on_host(value: Any) -> Any:
    return value.get() if hasattr(value, "get") else value


@contextmanager
def cold_environment() -> Iterator[dict[str, str]]:
    """The environment of a process that finds every kernel cache empty."""
    caches = ["CLPY_CACHE_DIR", "POCL_CACHE_DIR", "CUPY_CACHE_DIR", "CUDA_CACHE_PATH"]
    with tempfile.TemporaryDirectory() as empty:
        yield os.environ | dict.fromkeys(caches, empty)


def first_run(xp: ModuleType, program: Program, size: int) -> float:
    """The seconds that one run takes in a new process, with every kernel cache empty."""
    command = [sys.executable, "-m", "benchmarks", program.name, f"--size={size}"]
    with cold_environment() as environment:
        return float(subprocess.check_output([*command, f"--once={xp.__name__}"], env=environment))


class Runner:
    """One program with its inputs on one library's device."""

    def __init__(self, xp: ModuleType, program: Program, inputs: tuple[Any, ...]) -> None:
        self.xp, self.program = xp, program
        self.inputs = [xp.asarray(x) if isinstance(x, numpy.ndarray) else x for x in inputs]
        self.result: Any = None

    def time(self) -> float:
        """One run, until the device has finished. The result is kept, so it is computed."""
        self.result = None
        synchronize(self.xp)
        start = time.perf_counter()
        self.result = self.program.run(self.xp, *self.inputs)
        synchronize(self.xp)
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

    def agrees_with(self, expected: Any) -> bool:
        expected, tolerance = on_host(expected), self.program.tolerance
        scale = tolerance * float(numpy.abs(expected).max())
        return numpy.allclose(on_host(self.result), expected, rtol=tolerance, atol=scale)

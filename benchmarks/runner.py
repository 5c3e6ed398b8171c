"""Times one program on one library."""

import time
from types import ModuleType
from typing import Any

import numpy

from .program import Program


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

    def synchronize(self) -> None:
        if self.xp is not numpy:
            self.xp.cuda.Device().synchronize()

    def agrees_with(self, expected: numpy.ndarray) -> bool:
        tolerance = self.program.tolerance
        scale = tolerance * float(numpy.abs(expected).max())
        return numpy.allclose(self.result.get(), expected, rtol=tolerance, atol=scale)

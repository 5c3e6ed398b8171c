"""Transforms of many shapes: `python -m benchmarks.fft [parts of names]`."""

from typing import Any

import numpy

from .program import Program
from .routines import compare, noise

SHAPES = [
    ("fft", (1024,)),
    ("fft", (1 << 16,)),
    ("fft", (1 << 22,)),
    ("fft", (1_000_000,)),
    ("fft", (100_003,)),
    ("fft", (65536, 16)),
    ("fft", (1024, 1024)),
    ("fft", (1000, 1000)),
    ("fft", (256, 4096)),
    ("fft", (512, 1009)),
    ("rfft", (1 << 20,)),
    ("rfft", (2048, 512)),
    ("rfft", (1024, 999)),
    ("irfft", (2048, 257)),
    ("fft2", (256, 256)),
    ("fft2", (2048, 2048)),
    ("rfft2", (1080, 1920)),
    ("fftn", (128, 128, 128)),
]


def case(name: str, shape: tuple[int, ...], precision: str) -> Program:
    code = precision if name.startswith("r") else precision.upper()

    def run(xp: Any, a: Any) -> Any:
        return getattr(xp.fft, name)(a)

    title = f"{name} {shape} {numpy.dtype(code)}"
    return Program(title, lambda random, _: (noise(random, shape, code),), run, 0)


compare(case(name, shape, precision) for precision in "fd" for name, shape in SHAPES)

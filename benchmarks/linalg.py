"""Factorisations and solvers: `python -m benchmarks.linalg [parts of names]`."""

from typing import Any

import numpy

from .program import Program
from .routines import compare, noise

CASES = [
    ("solve", (200, 200), "d"),
    ("solve", (2000, 2000), "d"),
    ("solve", (2000, 2000), "f"),
    ("solve", (1000, 1000), "D"),
    ("inv", (1000, 1000), "d"),
    ("cholesky", (2000, 2000), "d"),
    ("qr", (1000, 1000), "d"),
    ("lstsq", (100_000, 16), "d"),
    ("norm", (2000, 2000), "d"),
    ("inv", (100_000, 4, 4), "d"),
    ("inv", (100_000, 4, 4), "f"),
    ("det", (100_000, 3, 3), "d"),
    ("solve", (5000, 16, 16), "d"),
    ("cholesky", (20_000, 8, 8), "d"),
    ("qr", (20_000, 8, 8), "d"),
    ("eigh", (20_000, 3, 3), "d"),
    ("eigh", (200, 32, 32), "d"),
    ("svd", (20_000, 3, 3), "d"),
    ("svd", (200, 32, 32), "d"),
]


def case(name: str, shape: tuple[int, ...], code: str) -> Program:
    def inputs(random: numpy.random.Generator, size: int) -> tuple[Any, ...]:
        a = noise(random, shape, code)
        if name in ("cholesky", "eigh"):
            return (a @ a.conj().mT + numpy.eye(shape[-1], dtype=code),)
        return (a, noise(random, shape[-2:-1], code)) if name in ("solve", "lstsq") else (a,)

    def run(xp: Any, *arrays: Any) -> Any:
        return getattr(xp.linalg, name)(*arrays)

    return Program(f"{name} {shape} {numpy.dtype(code)}", inputs, run, 0)


compare(case(*each) for each in CASES)

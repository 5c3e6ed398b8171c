"""Matrix products beside their targets: `python -m benchmarks.products [parts of names]`.

For OpenBLAS at full speed, unset OPENBLAS_CORETYPE and OPENBLAS_L2_SIZE.
"""

import subprocess
import sys
from collections.abc import Iterator
from typing import Any

import numpy

from .program import Program
from .routines import compare, noise
from .runner import cold_environment

FIRST_PRODUCT = """
import time, numpy
start = time.perf_counter()
import clpy
a = clpy.asarray(numpy.ones((512, 512), "f"))
(a @ a).get()
print(f"first product with an empty cache: {time.perf_counter() - start:.2f} s (target: under 1)")
"""

OTHER_SHAPES = [
    ((32, 32), (32, 32)),
    ((1000, 1000), (1000, 1000)),
    ((100_000, 64), (64, 16)),
    ((100_000, 3), (3, 3)),
    ((32, 100_000), (100_000, 32)),
    ((64, 128, 64), (64, 64, 128)),
    ((100_000, 4, 4), (100_000, 4, 4)),
]


def case(left: tuple[int, ...], right: tuple[int, ...], code: str, target: str = "") -> Program:
    shapes = " @ ".join("x".join(map(str, shape)) for shape in (left, right))

    def run(xp: Any, a: Any, b: Any) -> Any:
        return a @ b

    name = f"{shapes} {numpy.dtype(code)} {target}"
    return Program(name, lambda r, _: (noise(r, left, code), noise(r, right, code)), run, 0)


def cases() -> Iterator[Program]:
    for code in "fd":
        for n in 256, 512, 1024, 2048:
            yield case((n, n), (n, n), code, "[0.9x]")
        for n in 1024, 4096:
            yield case((n, n), (n,), code, "[0.8x]")
            yield case((n,), (n, n), code, "[0.8x]")
    yield case((1024, 1024), (1024, 1024), "F")
    yield from (case(left, right, "f") for left, right in OTHER_SHAPES)
    for name, run in (
        ("a.T @ b", lambda xp, a: a.T @ a[:, 1:]),
        ("a @ b.T", lambda xp, a: a @ a[1:].T),
    ):
        yield Program(f"{name} 1024 float32", lambda r, _: (noise(r, (1024, 1024), "f"),), run, 0)


with cold_environment() as environment:
    subprocess.run([sys.executable, "-c", FIRST_PRODUCT], env=environment, check=True)
print("Targets against NumPy on a CPU are in brackets.")
compare(cases())

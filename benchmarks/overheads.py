"""The host's cost for one operation, and the cost of many new expressions with an empty cache."""

import os
import random
import tempfile
import time
import timeit
from typing import Any

import numpy

from . import driver


def new_expressions(count: int) -> float:
    """Seconds to compute and read `count` different small expressions over mixed dtypes."""
    start = time.perf_counter()
    import clpy

    choose: Any = random.Random(0).choice
    arrays = [clpy.asarray(numpy.arange(1, 1001) % 7 + 1, code) for code in "bBhiIqefdF"]
    binary = [clpy.add, clpy.multiply, clpy.maximum, clpy.subtract, clpy.true_divide]
    unary = [clpy.abs, clpy.sqrt, clpy.sin, clpy.negative, clpy.sum, clpy.max, clpy.square]
    seen: set[tuple[int, ...]] = set()
    while len(seen) < count:
        recipe = [choose(options) for options in (unary, binary, binary, arrays, arrays, arrays)]
        if (key := tuple(map(id, recipe))) not in seen:
            seen.add(key)
            last, outer, inner, a, b, c = recipe
            last(outer(inner(a, b), c)).get()
    return time.perf_counter() - start


def print_raw_launch() -> None:
    """In bursts short enough that the host never waits for the device."""
    import clpy

    source = "__global__ void k(float *x, float *y, int n) { if (n < 0) *x = *y; }"
    kernel, arguments = clpy.RawKernel(source, "k"), (clpy.ones(100, "f"), clpy.ones(100, "f"), 3)
    count, wait = 200, clpy.cuda.Device().synchronize
    times = timeit.repeat(lambda: kernel((1,), (1,), arguments), wait, repeat=50, number=count)
    print(f"{'RawKernel launch':32}{min(times) / count * 1e6:8.2f} us")
    wait()
    name = clpy.cuda.runtime.getDeviceProperties(0)["name"].decode()
    if (own := driver.launch_seconds(name, count)) is not None:
        print(f"{'  of which in the driver':32}{own * 1e6:8.2f} us")


def main() -> None:
    with tempfile.TemporaryDirectory() as empty:
        os.environ.update(CLPY_CACHE_DIR=empty, POCL_CACHE_DIR=empty)
        print(f"{'1,000 new expressions':32}{new_expressions(1000):8.2f} s")
        import clpy

        statements = [
            "a + b",
            "a * 2.0",
            "clpy.sin(a)",
            "a[1:]",
            "x = x + b",
            "x += b",
            "float(a.sum())",
        ]
        for statement in statements:
            setup = "a, b, x = (clpy.asarray(numpy.ones(100, 'f')) for _ in range(3))"
            timer = timeit.Timer(statement, setup, globals={"clpy": clpy, "numpy": numpy})
            print(f"{statement:32}{min(timer.repeat(7, 20_000)) / 20_000 * 1e6:8.2f} us")
        print_raw_launch()


main()

"""Runs a long mix of operations in one process, and fails if anything keeps growing.

python -m benchmarks.soak [--operations 1000000] [--only NAME ...]
"""

import argparse
import contextlib
import ctypes
import gc
import random
import sys
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import psutil

import clpy as cp
from clpy import _native

ROUNDS = 10
SCALE = "__global__ void scale(float *x, float by) { x[threadIdx.x] *= by; }"
UNARY = "negative", "absolute", "floor", "square", "rint", "sign"
BINARY = "add", "subtract", "multiply", "minimum", "maximum", "copysign"

chance = random.Random(0)


def expression(x: Any) -> None:
    """Almost always one that has not been seen."""
    y = x
    for _ in range(4):
        y = getattr(cp, chance.choice(BINARY))(getattr(cp, chance.choice(UNARY))(y), x)
    y.get()


def unread(x: Any) -> None:
    x[1:] = x[:-1] * 0.5 + 1


def index(x: Any) -> None:
    cp.add.at(x, cp.flatnonzero(x > 2), -1)


def order(x: Any) -> None:
    cp.cumsum(cp.sort(x))


def product(x: Any) -> None:
    square = x[:256].reshape(16, 16)
    cp.linalg.solve(square @ square.T + cp.eye(16, dtype="f"), square)


def transform(x: Any) -> None:
    cp.fft.rfft(x)


def draw(x: Any) -> None:
    cp.random.default_rng(chance.getrandbits(32)).random(x.size, dtype="f").get()


def transfer(x: Any) -> None:
    cp.asarray(np.ones(x.size * chance.choice([1, 1, 1, 300]), "f"))[-1].get()


def stream(x: Any) -> None:
    with cp.cuda.Stream() as own:
        start, y = own.record(), x + 1
        cp.cuda.get_elapsed_time(start, own.record())
    (y + x).get()


def kernel(x: Any) -> None:
    copy = x.copy()
    cp.RawKernel(SCALE, "scale")((1,), (32,), (copy.data.ptr, np.float32(chance.random())))
    cp.ElementwiseKernel("T x", "T y", "y = x + 1", "next")(copy).get()


def pool(x: Any) -> None:
    with cp.cuda.using_allocator(cp.cuda.MemoryPool().malloc):
        (x * 2).get()


def thread(x: Any) -> None:
    worker = threading.Thread(target=lambda: cp.fft.fft(x[:64]).get())
    worker.start()
    worker.join()


def mistake(x: Any) -> None:
    with contextlib.suppress(MemoryError):
        cp.empty(1 << 60, "b")
    with contextlib.suppress(ValueError):
        x + x[2:]


def profile(x: Any) -> None:
    with cp.profile():
        x.sum().get()


# Each with how often it comes up, and the array operations that it makes.
MIX: dict[Callable[[Any], None], tuple[int, int]] = {
    expression: (10, 8),
    unread: (20, 3),
    index: (4, 3),
    order: (4, 2),
    product: (2, 4),
    transform: (2, 1),
    draw: (2, 1),
    transfer: (4, 2),
    stream: (4, 2),
    kernel: (4, 3),
    pool: (2, 1),
    thread: (1, 1),
    mistake: (2, 2),
    profile: (1, 1),
}


class Usage(NamedTuple):
    host_bytes: int
    device_bytes: int
    driver_objects: int


def measure() -> Usage:
    cp.cuda.Device().synchronize()
    gc.collect()
    if sys.platform == "linux":
        # Freed memory that the C library holds back is no leak.
        getattr(ctypes.CDLL(None), "malloc_trim", int)(0)
    resident = psutil.Process().memory_info().rss
    free, total = cp.cuda.Device().mem_info
    return Usage(resident, total - free, _native.driver_objects())


def soak(operations: int, only: list[str] | None = None) -> list[Usage]:
    """Gives the usage after each round."""
    steps = [step for step in MIX if only is None or step.__name__ in only]
    weights, usages = [MIX[step][0] for step in steps], []
    state, done = cp.asarray(np.arange(2000, dtype="f") % 5), 0
    for finished in range(1, ROUNDS + 1):
        while done < operations * finished // ROUNDS:
            (step,) = chance.choices(steps, weights)
            step(state[: chance.randrange(256, 2000)])
            done += MIX[step][1]
        usages.append(measure())
    return usages


def growing(usages: list[Usage]) -> list[str]:
    """What stays above its earlier peak in the last third. Caches fill up in the first two."""
    cut, slack = 2 * len(usages) // 3, Usage(2 << 20, 8 << 20, 64)
    by_measure = zip(Usage._fields, zip(*usages, strict=True), slack, strict=True)
    return [
        name for name, run, allowed in by_measure if min(run[cut + 1 :]) > max(run[:cut]) + allowed
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--operations", type=int, default=1_000_000)
    parser.add_argument("--only", nargs="+", choices=[step.__name__ for step in MIX])
    arguments = parser.parse_args()
    usages = soak(arguments.operations, arguments.only)
    print("operations   host MiB  device MiB  driver objects")
    for number, (host, device, objects) in enumerate(usages, 1):
        done = arguments.operations * number // ROUNDS
        print(f"{done:10} {host / 2**20:10.1f} {device / 2**20:11.1f} {objects:15}")
    names = growing(usages)
    print(f"Growing: {', '.join(names)}" if names else "Flat")
    return bool(names)


if __name__ == "__main__":
    sys.exit(main())

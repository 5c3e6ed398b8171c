"""Times float64 in software against the same device's hardware, and against float32."""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import clpy

CASES: dict[str, Callable[[Any, Any], Any]] = {
    "add": lambda x, y: x + y,
    "multiply": lambda x, y: x * y,
    "divide": lambda x, y: x / y,
    "sqrt": lambda x, y: clpy.sqrt(x),
    "exp": lambda x, y: clpy.exp(x),
    "log": lambda x, y: clpy.log(x),
    "sin": lambda x, y: clpy.sin(x),
    "power": lambda x, y: x**y,
    "polynomial": lambda x, y: (((x * 0.3 + y) * x + 0.7) * x + y) * x + 1.1,
    "sum": lambda x, y: x.sum(),
    "sort": lambda x, y: clpy.sort(x),
    "normal": lambda x, y: clpy.random.standard_normal(len(x), dtype=x.dtype),
    "fft": lambda x, y: clpy.fft.rfft(x.reshape(-1, 1024)),
    "matmul 256": lambda x, y: x[: 256**2].reshape(256, -1) @ y[: 256**2].reshape(256, -1),
    "solve 256": lambda x, y: clpy.linalg.solve(x[: 256**2].reshape(256, -1), y[:256]),
}


def best_time(case: Callable[[Any, Any], Any], x: Any, y: Any) -> float:
    times = []
    for _ in range(6):
        start = time.perf_counter()
        result = case(x, y)
        clpy.cuda.Device().synchronize()
        times.append(time.perf_counter() - start)
        del result
    return min(times)


def in_child(dtype: str, mask: str, size: int) -> list[float]:
    """A mask holds for a whole process."""
    command = [sys.executable, "-m", "benchmarks.float64", f"--size={size}", f"--once={dtype}"]
    environment = os.environ | {"CLPY_MASK": f"{os.environ.get('CLPY_MASK', '')},{mask}"}
    return list(json.loads(subprocess.check_output(command, env=environment)))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.float64", description=__doc__)
    parser.add_argument("--size", type=int, default=1 << 22, help="a multiple of 65,536")
    parser.add_argument("--once", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.once:
        x, y = clpy.random.uniform(0.1, 3, (2, options.size), dtype=options.once)
        print(json.dumps([best_time(case, x, y) for case in CASES.values()]))
        return
    runs = {"software": ("d", "fp64=0"), "float32": ("f", "fp64=0")}
    if clpy.cuda.Device().capabilities["fp64"]:
        runs["hardware"] = ("d", "")
    software, *others = (in_child(*run, options.size) for run in runs.values())
    print(f"{'':12}{'software ms':>14}", *(f"{'cost vs ' + name:>18}" for name in list(runs)[1:]))
    for name, seconds, *theirs in zip(CASES, software, *others, strict=True):
        print(f"{name:12}{seconds * 1e3:14.2f}", *(f"{seconds / t:17.1f}x" for t in theirs))


main()

"""Times each device primitive on several shapes, beside NumPy and, where installed, CuPy."""

import argparse
import statistics
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import numpy

import clpy

from .program import Program
from .runner import Runner, on_host, peers

LINES = {"long": None, "short": 8, "wide": 1024, "thin": -8}
"""The length of the lines that a primitive works along. Thin ones are the columns of 8."""

Case = tuple[Callable[..., Any], tuple[Any, ...], Callable[[Any], Any]]
"""What to time, its inputs, and what of its result every library must agree on."""


def whole(result: Any) -> Any:
    return result


def add_at(xp: ModuleType, like: Any, index: Any, values: Any) -> Any:
    totals = xp.zeros_like(like)
    xp.add.at(totals, index, values)
    return totals


def scatter(xp: ModuleType, a: Any, index: Any) -> Any:
    result = xp.zeros_like(a)
    result[index] = a
    return result


def cases(size: int, line: int | None, dtype: str) -> Iterator[tuple[str, Case]]:
    random = numpy.random.default_rng(0)
    shape, axis = ((size,), 0) if line is None else ((size // abs(line), abs(line)), int(line > 0))
    a, length = random.standard_normal(shape).astype(dtype), shape[axis]
    half, before = length // 2, (slice(None),) * axis

    def taken(indices: Any) -> Any:
        return numpy.take_along_axis(a, indices, axis)

    def lesser(values: Any) -> Any:
        return numpy.sort(values[(*before, slice(half))], axis)

    yield "cumsum", (lambda xp, a: a.cumsum(axis), (a,), whole)
    starts = numpy.arange(0, length, min(half, 100))
    yield "reduceat", (lambda xp, a, i: xp.add.reduceat(a, i, axis), (a, starts), whole)
    yield "sort", (lambda xp, a: xp.sort(a, axis), (a,), whole)
    yield "argsort", (lambda xp, a: xp.argsort(a, axis), (a,), taken)
    yield "partition", (lambda xp, a: xp.partition(a, half, axis), (a,), lesser)
    yield (
        "argpartition",
        (lambda xp, a: a.argpartition(half, axis), (a,), lambda i: lesser(taken(i))),
    )
    yield "median", (lambda xp, a: xp.median(a, axis), (a,), whole)
    index, mask = random.permutation(length), random.random(length) < 0.5
    yield "gather", (lambda xp, a, i: a.take(i, axis), (a, index), whole)
    yield "scatter", (lambda xp, a, i: scatter(xp, a, (*before, i)), (a, index), whole)
    yield "mask", (lambda xp, a, m: a[(*before, m.copy())], (a, mask), whole)
    yield "nonzero", (lambda xp, m: m.copy().nonzero(), (a > 0,), whole)
    repeated = random.integers(0, length, length)
    yield "add.at", (lambda xp, a, i: add_at(xp, a, (*before, i), a), (a, repeated), whole)

    # These have no axis, so the length of a line is the size of their table.
    table, bins = numpy.sort(a.ravel()[:length]), random.integers(0, length, size)
    yield "searchsorted", (lambda xp, t, a: xp.searchsorted(t, a), (table, a), whole)
    yield "bincount", (lambda xp, x: xp.bincount(x), (bins,), whole)
    count = min(length, 1 << 16)
    yield "histogram", (lambda xp, a: xp.histogram(a, count, (-4, 4))[0], (a,), whole)


def comparable(result: Any) -> numpy.ndarray:
    return numpy.stack([*map(on_host, result)]) if isinstance(result, tuple) else on_host(result)


def measure(name: str, case: Case, repeats: int) -> list[float]:
    """Prints one row, and returns ClPy's speed relative to each peer."""
    run, inputs, essence = case
    program = Program(name, lambda *_: inputs, run, 1e-3)
    runners = [Runner(xp, program, inputs) for xp in (clpy, *peers())]
    rounds = [[runner.time() for runner in runners] for _ in range(repeats + 1)]
    times = [min(column) for column in zip(*rounds, strict=True)]
    expected = essence(comparable(runners[1].result))
    # Only sums may differ, by their order.
    slack = program.tolerance * abs(expected).max() * name.startswith(("cumsum", "reduceat", "add"))
    for runner in runners:
        if not numpy.allclose(essence(comparable(runner.result)), expected, rtol=0, atol=slack):
            sys.exit(f"{name}: {runner.xp.__name__} disagrees with NumPy")
    ratios = [seconds / times[0] for seconds in times[1:]]
    cells = [f"{seconds * 1e3:9.2f}" for seconds in times] + [f"{r:7.2f}x" for r in ratios]
    print(f"{name:20}", *cells, flush=True)
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.primitives", description=__doc__)
    parser.add_argument("names", nargs="*", help="primitives, such as sort; by default all")
    parser.add_argument("--shapes", nargs="+", choices=LINES, default=list(LINES))
    parser.add_argument("--size", type=int, default=1 << 22, help="values in each problem")
    parser.add_argument("--dtype", choices=["float32", "float64"], default="float32")
    parser.add_argument("--repeats", type=int, default=5, help="runs, of which the best counts")
    options = parser.parse_args()

    names = [peer.__name__ for peer in peers()]
    print(f"{clpy.cuda.Device().name}, {options.size:,} {options.dtype} values; times in ms")
    print(" " * 20, *(f"{n:>9}" for n in ("clpy", *names)), *(f"{'/' + n:>8}" for n in names))
    ratios = [
        measure(f"{name} {shape}", case, options.repeats)
        for shape in options.shapes
        for name, case in cases(options.size, LINES[shape], options.dtype)
        if name in options.names or not options.names
    ]
    if not ratios:
        parser.error(f"there is no primitive called {', '.join(options.names)}")
    for name, column in zip(names, zip(*ratios, strict=True), strict=True):
        mean = statistics.geometric_mean(column)
        print(f"geometric mean: {mean:.1f} times as fast as {name}; least: {min(column):.2f}")


main()

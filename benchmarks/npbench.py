"""Runs the CuPy versions of spcl/npbench, from a checkout, on ClPy beside NumPy and CuPy."""

import argparse
import importlib
import json
import runpy
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from types import ModuleType
from typing import Any, NamedTuple

import numpy

import clpy

from .runner import on_host, peers, synchronize


class Outcome(NamedTuple):
    seconds: float
    results: list[Any]
    arguments: list[Any]
    """The arrays among them, afterwards."""


def description(folder: Path, name: str) -> dict[str, Any]:
    return json.loads((folder / "bench_info" / f"{name}.json").read_text("utf-8"))["benchmark"]


def source(folder: Path, info: dict[str, Any], suffix: str) -> Path:
    return (
        folder / "npbench/benchmarks" / info["relative_path"] / f"{info['module_name']}{suffix}.py"
    )


def names_in(folder: Path) -> list[str]:
    """The benchmarks that have a CuPy version."""
    names = sorted(path.stem for path in folder.glob("bench_info/*.json"))
    if not names:
        sys.exit(f"{folder} is not a checkout of npbench")
    return [name for name in names if source(folder, description(folder, name), "_cupy").exists()]


def function(path: Path, name: str, xp: ModuleType) -> Callable[..., Any]:
    """A function of a file, in which `import cupy` has meant `xp`."""
    real = importlib.import_module("cupy")
    sys.modules["cupy"] = xp
    try:
        return runpy.run_path(str(path))[name]
    finally:
        sys.modules["cupy"] = real


def inputs(folder: Path, info: dict[str, Any], preset: str) -> dict[str, Any]:
    data = dict(info["parameters"][preset])
    if start := info.get("init"):
        numpy.random.seed(0)
        initialise = function(source(folder, info, ""), start["func_name"], numpy)
        made = initialise(*(data[key] for key in start["input_args"]))
        made = made if isinstance(made, tuple) else [made]
        data.update(zip(start["output_args"], made, strict=True))
    return data


def run(folder: Path, info: dict[str, Any], data: dict[str, Any], xp: ModuleType) -> Outcome:
    version = "_numpy" if xp is numpy else "_cupy"
    kernel = function(source(folder, info, version), info["func_name"], xp)
    times: list[float] = []
    # Small work is compiled only once it is hot, which may take a few runs.
    while len(times) < (1 if xp is numpy else 2) or (len(times) < 6 and sum(times[1:]) < 1):
        given = data | {key: xp.array(data[key]) for key in info["array_args"]}
        synchronize(xp)
        begun = time.perf_counter()
        returned = kernel(*(given[key] for key in info["input_args"]))
        synchronize(xp)
        times.append(time.perf_counter() - begun)
    results = [given[key] for key in info["output_args"]]
    results += returned if isinstance(returned, tuple | list) else [returned]
    arguments = [on_host(given[key]) for key in info["array_args"]]
    return Outcome(min(times), [on_host(x) for x in results if x is not None], arguments)


def agrees(info: dict[str, Any], expected: Any, actual: Any) -> bool:
    """NPBench's rule: close in each element, or in the norm."""
    if numpy.shape(expected) != numpy.shape(actual):
        return False
    if numpy.allclose(expected, actual, info.get("rtol", 1e-5), info.get("atol", 1e-8), True):
        return True
    error = numpy.linalg.norm(expected - actual) / numpy.linalg.norm(expected)
    return bool(error < info.get("norm_error", 1e-5))


def ratios(folder: Path, name: str, preset: str, others: list[ModuleType]) -> dict[str, float]:
    """ClPy's speed relative to each library. It raises unless the first one's results agree."""
    info = description(folder, name)
    data = inputs(folder, info, preset)
    ours, *theirs = (run(folder, info, data, xp) for xp in (clpy, *others))
    # A few CuPy versions give no result, and only change their arguments.
    pairs = (
        (theirs[0].results, ours.results) if ours.results else (theirs[0].arguments, ours.arguments)
    )
    if not all(map(partial(agrees, info), *pairs)):
        raise ValueError(f"the results differ from {others[0].__name__}'s")
    pairings = zip(others, theirs, strict=True)
    return {f"against {xp.__name__}": each.seconds / ours.seconds for xp, each in pairings}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.npbench", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--preset", default="M")
    options = parser.parse_args()
    names, gains = options.names or names_in(options.folder), []
    print(f"{'':26}", *(f"{'vs ' + peer.__name__:>9}" for peer in peers()))
    for name in names:
        try:
            gains.append(ratios(options.folder, name, options.preset, peers()).values())
            print(f"{name:26}", *(f"{gain:8.2f}x" for gain in gains[-1]), flush=True)
        except Exception as error:
            print(f"{name:26} {error!r:.200}", flush=True)
    means = (f"{geometric_mean(column):8.2f}x" for column in zip(*gains, strict=True))
    print(f"{f'{len(gains)} of {len(names)} validate':26}", *means)


if __name__ == "__main__":
    main()

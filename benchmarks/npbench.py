"""Runs the CuPy versions of spcl/npbench, from a checkout, on ClPy beside NumPy and CuPy.

Each run has a process of its own, so that `import cupy` can mean either library.
"""

import argparse
import importlib
import json
import pickle
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy

from .runner import peers


def description(folder: Path, name: str) -> dict[str, Any]:
    return json.loads((folder / "bench_info" / f"{name}.json").read_text("utf-8"))["benchmark"]


def run_here(folder: Path, name: str, preset: str, library: str) -> tuple[float, Any, Any]:
    """The best time of one benchmark, its results, and its array arguments afterwards."""
    sys.path.insert(0, str(folder))
    info = description(folder, name)
    module = ".".join(
        ["npbench.benchmarks", *info["relative_path"].split("/"), info["module_name"]]
    )
    data = dict(info["parameters"][preset])
    if start := info.get("init"):
        numpy.random.seed(0)
        initialise = getattr(importlib.import_module(module), start["func_name"])
        made = initialise(*(data[key] for key in start["input_args"]))
        data.update(
            zip(start["output_args"], made if isinstance(made, tuple) else [made], strict=True)
        )
    version = "numpy" if library == "numpy" else "cupy"
    xp = importlib.import_module(version)
    kernel = getattr(importlib.import_module(f"{module}_{version}"), info["func_name"])
    wait = (lambda: None) if xp is numpy else xp.cuda.Device().synchronize

    times: list[float] = []
    while len(times) < (1 if xp is numpy else 2) or (len(times) < 5 and sum(times) < 1):
        given = data | {key: xp.array(data[key]) for key in info["array_args"]}
        wait()
        begun = time.perf_counter()
        returned = kernel(*(given[key] for key in info["input_args"]))
        wait()
        times.append(time.perf_counter() - begun)
    results = [given[key] for key in info["output_args"]]
    results += returned if isinstance(returned, tuple | list) else [returned]
    arrays = [given[key] for key in info["array_args"]]
    return min(times), on_host(results), on_host(arrays)


def on_host(values: list[Any]) -> list[Any]:
    return [x.get() if hasattr(x, "get") else x for x in values if x is not None]


def run_in_child(options: argparse.Namespace, name: str, library: str) -> Any:
    """What `run_here` gives, or the reason why it did not."""
    launcher = ["-m", "clpy"] if library == "clpy" else []
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder, "answer")
        command = [sys.executable, *launcher, "-m", "benchmarks.npbench", options.folder, name]
        command += [f"--preset={options.preset}", "--child", library, answer]
        try:
            done = subprocess.run(command, capture_output=True, text=True, timeout=options.timeout)
        except subprocess.TimeoutExpired:
            return f"{library} took over {options.timeout} s"
        if done.returncode:
            return f"{library}: {(done.stderr.strip().splitlines() or ['crashed'])[-1]}"
        return pickle.loads(answer.read_bytes())


def agrees(info: dict[str, Any], expected: Any, actual: Any) -> bool:
    """NPBench's rule: close in each element, or in the norm."""
    if numpy.shape(expected) != numpy.shape(actual):
        return False
    if numpy.allclose(expected, actual, info.get("rtol", 1e-5), info.get("atol", 1e-8), True):
        return True
    error = numpy.linalg.norm(expected - actual) / numpy.linalg.norm(expected)
    return bool(error < info.get("norm_error", 1e-5))


def validates(info: dict[str, Any], reference: Any, ours: Any) -> bool:
    """Compares the results or, for the few CuPy versions that give none, the arguments."""
    part = 1 if ours[1] else 2
    return all(map(partial(agrees, info), reference[part], ours[part]))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.npbench", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--preset", default="M")
    parser.add_argument("--timeout", type=float, default=120, help="seconds for each process")
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        outcome = run_here(options.folder, options.names[0], options.preset, options.child[0])
        Path(options.child[1]).write_bytes(pickle.dumps(outcome))
        return

    theirs, gains = [peer.__name__ for peer in peers()], []
    names = options.names or sorted(path.stem for path in options.folder.glob("bench_info/*.json"))
    if not names:
        parser.error(f"{options.folder} is not a checkout of npbench")
    print(f"{'':26}{'clpy ms':>10}" + "".join(f"{'vs ' + name:>10}" for name in theirs))
    for name in names:
        ours, reference, *_ = runs = [run_in_child(options, name, x) for x in ("clpy", *theirs)]
        if failures := [run for run in runs if isinstance(run, str)]:
            print(f"{name:26}{failures[0]}", flush=True)
        elif not validates(description(options.folder, name), reference, ours):
            print(f"{name:26}disagrees with NumPy", flush=True)
        else:
            gains.append([seconds / ours[0] for seconds, *_ in runs[1:]])
            print(f"{name:26}{ours[0] * 1e3:10.1f}", *(f"{g:8.2f}x" for g in gains[-1]), flush=True)
    means = (f"{geometric_mean(column):8.2f}x" for column in zip(*gains, strict=True))
    print(f"{f'{len(gains)} of {len(names)} validate':36}", *means)


main()

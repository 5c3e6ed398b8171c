"""Runs kernels on both sides. Many share one translation unit, since compilers start slowly."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy

from ..campaign import Fault, Outcomes

_HERE = Path(__file__).parent
_THREADS, _SLOTS, _HEAP_WORDS = 4, 16, 512
_SEED = 77
"""An argument that neither compiler can fold."""
_HOST_OPTIONS = [
    "-std=c++17",
    "-w",
    "-Wno-narrowing",
    "-fno-strict-aliasing",
    "-fsigned-char",
    "-ffp-contract=off",
]
_SANITIZE = ["-fsanitize=undefined,float-cast-overflow", "-fno-sanitize-recover"]
_CLANGS = ["clang++", *(f"clang++-{version}" for version in range(30, 10, -1))]


def _names(source: str) -> list[str]:
    return re.findall(r"__global__ void (\w+)", source)


def on_host(source: str, compiler: str = "g++", sanitize: bool = False) -> numpy.ndarray:
    """What each kernel's threads saw."""
    launches = "".join(f"launch({name}::{name});" for name in _names(source))
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "kernels")
        options = [*_HOST_OPTIONS, *_SANITIZE * sanitize, f"-DSEED={_SEED}", f"-I{_HERE}"]
        subprocess.run(
            [compiler, *options, "-pipe", "-xc++", "-", "-o", program],
            input=f'#include "host.h"\n{source}\nint main() {{ {launches} }}'.encode(),
            capture_output=True,
            check=True,
        )
        output = subprocess.run(program, capture_output=True, check=True).stdout
    return numpy.frombuffer(output, numpy.uint64).reshape(-1, _THREADS, _SLOTS)


def on_device(source: str) -> numpy.ndarray:
    """What each kernel's threads saw, through `RawModule`."""
    import clpy

    prelude = (_HERE / "prelude.h").read_text()
    module = clpy.RawModule(code=prelude + source, options=["--fmad=false"])
    results = []
    for name in _names(source):
        slots = clpy.zeros((_THREADS, _SLOTS), numpy.uint64)
        heap = clpy.zeros(_THREADS * _HEAP_WORDS, numpy.uint64)
        module.get_function(name)((1,), (_THREADS,), (slots, heap, _SEED), shared_mem=64)
        results.append(slots.get())
    return numpy.array(results)


def check(kernels: Sequence[str]) -> Outcomes:
    """A kernel that is checked alone is also checked for undefined behaviour."""
    from clpy.cuda.compiler import CompileException

    source = "\n".join(kernels)
    try:
        expected = on_host(source, sanitize=len(kernels) == 1)
        return list(map(_difference, kernels, on_device(source), expected))
    except subprocess.CalledProcessError as error:
        fault = _refusal("the host fails", error.stderr.decode())
    except CompileException as error:
        fault = _refusal("the device fails", str(error))
    if len(kernels) == 1:
        return [fault]
    half = len(kernels) // 2
    return check(kernels[:half]) + check(kernels[half:])


def _refusal(side: str, message: str) -> Fault:
    reason = message.partition("error")[2].partition("\n")[0]
    return Fault(side + re.sub(r"[`'\u2018].*?[`'\u2019]|\d+", "_", reason), message[:1000])


def _difference(kernel: str, actual: numpy.ndarray, expected: numpy.ndarray) -> Fault | None:
    # g++ 12 breaks some of C++17's rules of order, and evaluates some left sides twice.
    if (actual != expected).any() and (clang := next(filter(shutil.which, _CLANGS), None)):
        expected = on_host(kernel, clang)[0]
    slots = numpy.flatnonzero((actual != expected).any(axis=0))
    return Fault("different values", f"in the slots {slots}") if slots.size else None


def reproducer(kernel: str) -> str:
    """A script that fails while the two sides differ."""
    kernel = re.sub(r"\n\s*\n", "\n", kernel)
    return (
        "from numpy.testing import assert_array_equal\n"
        "from fuzz.kernels.running import on_device, on_host\n\n"
        f'source = r"""\n{kernel}"""\n'
        "assert_array_equal(on_device(source), on_host(source))\n"
    )

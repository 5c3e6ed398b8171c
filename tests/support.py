"""What the tests share. NumPy is the oracle."""

import json
import os
import subprocess
import sys
import textwrap
from ctypes.util import find_library
from pathlib import Path

import numpy as np
import pytest

import clpy as cp

CAPABILITIES = cp.cuda.Device().capabilities
DTYPES = [np.dtype(code) for code in "?bBhHiIqQefdFD"]
IS_CPU = json.loads(cp._native.Device(0).describe())["kind"] == "cpu"
LARGE = CAPABILITIES["interpret_up_to"] + 1001
"""A size that is always compiled, and that no vector width divides."""

HAS_SYSTEM_OPENCL = Path("/usr/include/CL/cl.h").exists() and bool(find_library("OpenCL"))
"""Whether C code can be built against the system's headers and loader."""

every_dtype = pytest.mark.parametrize("dtype", DTYPES, ids=str)


def sample(shape, dtype, seed=0):
    """Random values of a modest size, with both signs where the dtype has them."""
    random, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind == "c":
        parts = random.uniform(-4, 4, (2, *np.broadcast_shapes(shape)))
        return np.asarray(parts[0] + 1j * parts[1], dtype)
    if dtype.kind == "f":
        return np.asarray(random.uniform(-4, 4, shape), dtype)
    low, high = {"b": (0, 2), "u": (0, 100), "i": (-100, 100)}[dtype.kind]
    return np.asarray(random.integers(low, high, shape), dtype)


def assert_matches(actual, expected, ulps=0, scale=0.0):
    """Checks dtype, shape and values. `ulps` are of the larger of `scale` and each value."""
    assert isinstance(actual, cp.ndarray)
    actual, expected = actual.get(), np.asarray(expected)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    if ulps and expected.dtype.kind in "fc":
        info = np.finfo(expected.dtype)
        tolerance = ulps * float(info.eps)
        floor = tolerance * max(scale, float(info.smallest_normal))
        np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=floor)
    else:
        np.testing.assert_array_equal(actual, expected)


def assert_like_numpy(compute, *arrays, ulps=0, scale=0.0):
    """Runs `compute(xp, *arrays)` with NumPy and with ClPy, and compares all results."""
    actual = compute(cp, *map(cp.asarray, arrays))
    with np.errstate(all="ignore"):
        expected = compute(np, *(np.array(array) for array in arrays))
    if not isinstance(expected, tuple | list):
        actual, expected = [actual], [expected]
    for ours, theirs in zip(actual, expected, strict=True):
        assert_matches(ours, theirs, ulps, scale)


def run_python(*arguments, check=True, cwd=None, **environment):
    """Runs this interpreter in a new process."""
    result = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert not check or result.returncode == 0, result.stderr
    return result


def run_code(code, **options):
    """Runs code with `cp` and `np` imported in a new process, and returns what it prints."""
    source = "import numpy as np, clpy as cp\n" + textwrap.dedent(code)
    return run_python("-c", source, **options).stdout.strip()


def masked(mask):
    """A value for CLPY_MASK that adds to the one the tests run under."""
    return f"{os.environ.get('CLPY_MASK', '')},{mask}"

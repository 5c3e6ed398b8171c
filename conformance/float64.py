"""Checks software float64: basic operations against the host's bits, and functions in ulps."""

import argparse
import ctypes
import ctypes.util
import functools
import os
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import numpy

import clpy

Array = Any
Random = numpy.random.Generator
BATCH = 1 << 20
MOST_ULPS = 0.75

EXPONENTS = [(0, 2048), (0, 3), (2045, 2048), (1020, 1028), (960, 1090), (480, 540), (860, 910)]
"""Anything; subnormal; huge; near 1; integers; with subnormal squares; subnormal in float32."""


def edgy(random: Random, count: int) -> Array:
    """Doubles of every class, many with long runs of equal bits, which make ties and carries."""
    bits, choice = random.integers(0, 2**64, (2, count), "Q")
    first, second, form = (choice >> shift & 63 for shift in (0, 6, 12))
    runs = ~numpy.uint64(0) << first ^ ~numpy.uint64(0) << second
    fraction = numpy.where(form < 40, bits << first * (form & 1), runs)
    fraction ^= -(form >> 1 & 1)
    low, high = numpy.array(EXPONENTS, "Q")[(choice >> 18 & 255) % len(EXPONENTS)].T
    exponent = low + (choice >> 32) % (high - low)
    return (fraction & 2**52 - 1 | exponent << 52 | bits & 2**63).view("d")


def operands(random: Random, count: int) -> list[Array]:
    """Three arrays. In a part of them a sum or a fused multiply-add nearly cancels."""
    a = edgy(random, count)
    b, c = numpy.roll(a, 1), numpy.roll(a, 2)
    nudge = random.integers(-4, 5, count) << random.integers(0, 54, count)
    b[::8] = (a.view("q") + nudge).view("d")[::8]
    c[1::4] = -((a * b).view("q") + nudge).view("d")[1::4]
    return [a, b, c]


@functools.cache
def fused(xp: ModuleType) -> Callable[..., Array]:
    """`fma`, which neither library has as a ufunc."""
    if xp is clpy:
        return clpy.ElementwiseKernel("T a, T b, T c", "T d", "d = fma(a, b, c)", "fused")
    fma = ctypes.CDLL(ctypes.util.find_library("m") or "ucrtbase").fma
    fma.restype, fma.argtypes = ctypes.c_double, [ctypes.c_double] * 3
    return lambda *arrays: numpy.fromiter(map(fma, *(x.tolist() for x in arrays)), "d")


def basic_results(xp: ModuleType, a: Array, b: Array, c: Array) -> Iterator[tuple[str, Array]]:
    for name in "add subtract multiply divide less less_equal equal nextafter".split():
        yield name, getattr(xp, name)(a, b)
    for name in "sqrt rint floor ceil trunc".split():
        yield name, getattr(xp, name)(a)
    yield "fma", fused(xp)(a, b, c)
    integers = a.view("q") >> (b.view("q") >> 52 & 63)
    yield "from int64", integers.astype("d")
    yield "from uint64", integers.view("Q").astype("d")
    yield "from float32", a.view("f").astype("d")
    yield "to float32", a.astype("f")
    # NumPy leaves what is out of range to the processor.
    yield "to int64", xp.where(abs(a) < 2.0**63, a, 0).astype("q")
    yield "to uint64", xp.where((a > 0) & (a < 2.0**64), a, 0).astype("Q")


def differences(ours: Array, theirs: Array) -> Array:
    """Processors differ in which NaN they give, so any NaN equals any other."""
    bits = f"u{ours.itemsize}"
    return (ours.view(bits) != theirs.view(bits)) & ~((ours != ours) & (theirs != theirs))


def check_bits(random: Random, count: int) -> bool:
    wrong: dict[str, int] = {}
    for done in range(0, count, BATCH):
        inputs = operands(random, min(BATCH, count - done))
        ours = dict(basic_results(clpy, *map(clpy.asarray, inputs)))
        for name, expected in basic_results(numpy, *inputs):
            places = numpy.flatnonzero(differences(ours.pop(name).get(), expected))
            if len(places) and not wrong.get(name):
                print(name, "differs near", *(x[places[0] % len(x)].hex() for x in inputs))
            wrong[name] = wrong.get(name, 0) + len(places)
    for name, total in wrong.items():
        print(f"{name:14}{total} of {count:,} differ")
    return not any(wrong.values())


FUNCTIONS = """exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan sinh cosh tanh
    arcsinh arccosh arctanh cbrt arctan2 hypot power fmod""".split()


def arguments(random: Random, count: int) -> Array:
    """Edge values, the ranges in which functions change most, and the worst case for sines."""
    share = count // 5
    near_one = 1 + random.normal(size=share) * 2.0 ** random.integers(-55, 0, share)
    spread = (random.uniform(-reach, reach, share) for reach in (1, 30, 750))
    known = [0.0, -0.0, 1, -1, numpy.inf, -numpy.inf, numpy.nan, 6381956970095103 * 2.0**797]
    parts = [edgy(random, share), near_one, *spread, numpy.repeat(known, 64)]
    return random.permutation(numpy.concatenate(parts))


def ulps(ours: Array, exact: Array) -> Array:
    """A result that should be zero, infinite or NaN must be just that."""
    nearest = exact.astype("d")
    error = abs(ours - exact) / numpy.spacing(numpy.minimum(abs(nearest), 1e308))
    special = numpy.where(differences(ours, nearest), numpy.inf, 0)
    is_ordinary = numpy.isfinite(nearest) & numpy.isfinite(ours) & (nearest != 0)
    return numpy.where(is_ordinary, error, special)


def check_functions(random: Random, count: int) -> bool:
    if numpy.finfo(numpy.longdouble).nmant < 63:
        print("the functions are left out: this host's long double is too short to judge them")
        return True
    worst = 0.0
    for name in FUNCTIONS:
        inputs = [arguments(random, count) for _ in range(getattr(numpy, name).nin)]
        # The host's library does not treat a signalling NaN alike in both precisions.
        inputs = [numpy.where(numpy.isnan(x), numpy.nan, x) for x in inputs]
        if name == "power":
            in_range = random.uniform(-745, 710, len(inputs[0])) / numpy.log(abs(inputs[0]))
            inputs[1][::2] = in_range[::2]
        exact = getattr(numpy, name)(*(x.astype(numpy.longdouble) for x in inputs))
        errors = ulps(getattr(clpy, name)(*map(clpy.asarray, inputs)).get(), exact)
        print(f"{name:14}{errors.max():.3f} ulp, at", *(x[errors.argmax()] for x in inputs))
        worst = max(worst, errors.max())
    return worst <= MOST_ULPS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m conformance.float64", description=__doc__)
    parser.add_argument("--operands", type=int, default=100_000_000, help="for each operation")
    parser.add_argument("--arguments", type=int, default=1_000_000, help="for each function")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.environ["CLPY_MASK"] = os.environ.get("CLPY_MASK", "") + ",fp64=0"
    random = numpy.random.default_rng(options.seed)
    with numpy.errstate(all="ignore"):
        passed = [check_bits(random, options.operands), check_functions(random, options.arguments)]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()

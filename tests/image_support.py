"""What the tests of filters and morphology share. SciPy is the oracle."""

import numpy as np
import scipy.ndimage
from support import assert_matches

import clpy as cp
from clpyx.scipy import ndimage

MODES = ["reflect", "constant", "nearest", "mirror", "wrap"]


def on_device(value):
    return cp.asarray(value) if isinstance(value, np.ndarray) else value


def check(name, *arguments, ulps=0, **options):
    expected = getattr(scipy.ndimage, name)(*arguments, **options)
    moved = {key: on_device(value) for key, value in options.items()}
    actual = getattr(ndimage, name)(*map(on_device, arguments), **moved)
    assert_matches(actual, expected, ulps, np.abs(expected).max(initial=4) if ulps else 0)
    assert actual.flags.c_contiguous


def situations(count, seed, longest=6):
    """Shapes with a window's extents, and origins and a mode for it."""
    random = np.random.default_rng(seed)
    for k in range(count):
        ndim = 1 + k % 3
        shape = tuple(random.integers(longest, [400, 90, 24][ndim - 1], ndim))
        extents = random.integers(1, longest + 1, ndim)
        origin = [int(random.integers(-(n // 2), (n + 1) // 2)) for n in extents]
        yield shape, tuple(extents.tolist()), {"origin": origin, "mode": MODES[k % 5], "cval": 3}


def footprint_of(extents, seed=0, share=0.7):
    footprint = np.random.default_rng(seed).random(extents) < share
    footprint.flat[seed % footprint.size] = True
    return footprint

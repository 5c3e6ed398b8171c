"""The convolutions and local filters of `clpyx.scipy.signal`. SciPy is the oracle."""

import numpy as np
import pytest
import scipy.signal
from support import assert_matches, sample

import clpy as cp
from clpyx.scipy import signal

MODES = ["full", "same", "valid"]
SHAPES = [((50,), (7,)), ((4,), (9,)), ((9, 70), (4, 3)), ((2, 3), (6, 8)), ((5, 6, 7), (2, 1, 4))]


def check(name, *arguments, ulps=64, **options):
    expected = getattr(scipy.signal, name)(*arguments, **options)
    moved = [cp.asarray(each) if isinstance(each, np.ndarray) else each for each in arguments]
    assert_matches(getattr(signal, name)(*moved, **options), expected, ulps, np.abs(expected).max())


@pytest.mark.parametrize(
    "dtypes", [pytest.param("ff", marks=pytest.mark.portable), "DD", "dD", "Dh", "bb", "qB"]
)
def test_direct_sums(dtypes):
    for shapes in SHAPES:
        a, b = (sample(shape, dtype) for shape, dtype in zip(shapes, dtypes, strict=True))
        for mode in MODES:
            check("convolve", a, b, mode, "direct")
            check("correlate", a, b, mode, "direct")


def test_large_integers_stay_exact():
    a, b = np.arange(3000) + 2**40, np.arange(2000) + 1
    assert_matches(signal.convolve(cp.asarray(a), cp.asarray(b)), np.convolve(a, b))
    a, b = sample(9000, "b"), sample(8000, "b")
    assert signal.choose_conv_method(cp.asarray(a), cp.asarray(b)) == "fft"
    assert_matches(signal.convolve(cp.asarray(a), cp.asarray(b)), np.convolve(a, b))
    check("convolve", sample(20, "?"), sample(3, "?"))


@pytest.mark.parametrize("mode", MODES)
def test_transforms(mode):
    for shapes in SHAPES[:4]:
        check("fftconvolve", sample(shapes[0], "d"), sample(shapes[1], "d"), mode)
    check("correlate", sample(50, "F"), sample(7, "f"), mode, "fft")
    check("fftconvolve", sample((3, 20), "h"), sample((1, 5), "f"), mode, axes=1, ulps=1 << 30)
    check("fftconvolve", sample((1, 20), "d"), sample((3, 5), "d"), mode, axes=1)


@pytest.mark.parametrize("mode", MODES)
def test_blocks(mode):
    for shapes in [((1500,), (9,)), ((12,), (1100,)), ((9, 1100), (4, 3)), ((1030, 1024), (3, 4))]:
        check("oaconvolve", sample(shapes[0], "d"), sample(shapes[1], "d"), mode)
    check("oaconvolve", sample((1, 1200), "d"), sample((3, 5), "d"), mode, axes=1)
    check("oaconvolve", sample((3, 1200), "d"), sample((3, 5), "d"), mode, axes=1)


@pytest.mark.parametrize("name", ["convolve2d", "correlate2d"])
@pytest.mark.parametrize("dtype", "qD")
def test_matrices(name, dtype):
    for shapes in [((9, 20), (4, 3)), ((5, 4), (5, 6)), ((1, 1), (1, 1))]:
        a, b = sample(shapes[0], dtype), sample(shapes[1], dtype, 1)
        for mode in MODES:
            check(name, a, b, mode)
            check(name, a, b, mode, fillvalue=3 + 1j if dtype == "D" else -3)
            check(name, a, b, mode, "wrap")
            check(name, a, b, mode, "symm")


def test_lags():
    for m in range(1, 6):
        for n in range(1, 6):
            for mode in MODES:
                check("correlation_lags", m, n, mode)


def test_local_filters():
    x = sample((20, 30), "d")
    check("medfilt", x, (3, 5))
    check("medfilt2d", x)
    check("order_filter", x, np.eye(3), 1)
    check("wiener", x, (3, 4))
    check("wiener", x, noise=2.0)
    check("sepfir2d", x, sample(5, "d"), sample(3, "d"))


def test_nothing_to_sum():
    assert signal.convolve(cp.ones(0), cp.ones(3)).shape == (0,)
    check("correlate", np.array(2 + 1j), np.array(3j))


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("as many axes", lambda x: signal.convolve(x, x[0])),
        ("mode", lambda x: signal.fftconvolve(x, x, "most")),
        ("method", lambda x: signal.correlate(x, x, method="quick")),
        ("at least as large", lambda x: signal.convolve(x, x.T, "valid")),
        ("incompatible", lambda x: signal.oaconvolve(x, x.T, axes=0)),
        ("boundary", lambda x: signal.convolve2d(x, x, boundary="edge")),
        ("fillvalue", lambda x: signal.convolve2d(x, x, fillvalue=1j)),
        ("odd", lambda x: signal.medfilt(x, 2)),
    ],
)
def test_bad_arguments(message, call):
    with pytest.raises(ValueError, match=message):
        call(cp.ones((4, 5), "f"))

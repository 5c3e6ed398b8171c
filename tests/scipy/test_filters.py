"""The filters of `clpyx.scipy.ndimage`. SciPy is the oracle."""

import numpy as np
import pytest
import scipy.ndimage
from image_support import MODES, check, footprint_of, situations
from numpy.lib.stride_tricks import sliding_window_view
from support import assert_matches, masked, run_code, sample

import clpy as cp
from clpyx.scipy import ndimage

PADS = dict(zip(MODES, ["symmetric", "constant", "edge", "reflect", "wrap"], strict=True))


def windows_of(x, extents, mode):
    margins = [(n // 2, (n - 1) // 2) for n in extents]
    return sliding_window_view(np.pad(x, margins, PADS[mode]), extents).reshape(*x.shape, -1)


@pytest.mark.parametrize("dtype", [pytest.param("f", marks=pytest.mark.portable), "B", "d"])
def test_correlations(dtype):
    for seed, (shape, extents, options) in enumerate(situations(30, 0)):
        x = sample(shape, dtype, seed)
        weights = sample(extents, "d", seed) * footprint_of(extents, seed)
        check(["correlate", "convolve"][seed % 2], x, weights, ulps=8 * (dtype == "f"), **options)
        options["origin"], line = options["origin"][0], sample(extents[0], "d", seed)
        name = ["correlate1d", "convolve1d"][seed % 2]
        check(name, x, line, seed % x.ndim, ulps=8 * (dtype == "f"), **options)


@pytest.mark.parametrize("dtype", ["B", "h", pytest.param("d", marks=pytest.mark.portable)])
def test_gaussians_round_as_scipy_does(dtype):
    flat = np.arange(256).repeat(40).reshape(128, 80).astype(dtype)
    for sigma in (0.4, 1, (2.5, 0), 30):
        check("gaussian_filter", flat.T, sigma)
    check("gaussian_filter", sample((9, 70, 3), dtype), 1.5, mode=["wrap", "constant"], axes=(1, 0))
    check("gaussian_filter1d", sample(3000, dtype), 4, radius=7, mode="mirror")


@pytest.mark.parametrize("dtype", "dF")
def test_derivatives(dtype):
    x = sample((12, 17, 9), dtype)
    check("gaussian_filter", x, 1.3, (1, 2, 3), ulps=16)
    check("gaussian_laplace", x, (1, 2), axes=(2, 0), truncate=3, ulps=16)
    check("gaussian_gradient_magnitude", x.real, 1.2, mode=MODES[:3], cval=1, ulps=16)
    check("laplace", x, mode="constant", cval=2, ulps=16)


@pytest.mark.parametrize("dtype", "B?i")
def test_integer_results_wrap(dtype):
    x = sample((11, 40), dtype)
    for name in ("sobel", "prewitt", "laplace"):
        check(name, x, mode=["nearest", "constant"], cval=1)
    check("sobel", x, 0, output="d")
    if dtype != "?":
        check("generic_gradient_magnitude", x, lambda *a: module_of(a[0]).sobel(*a))
        check("generic_laplace", x, lambda *a: module_of(a[0]).prewitt(*a))


def module_of(x):
    return ndimage if isinstance(x, cp.ndarray) else scipy.ndimage


@pytest.mark.parametrize("dtype", [pytest.param("B", marks=pytest.mark.portable), "h", "f", "d"])
def test_means(dtype):
    for seed, (shape, extents, options) in enumerate(situations(15, 1)):
        check("uniform_filter", sample(shape, dtype, seed), extents, ulps=32, **options)
    for size in (16, 21, 63, 64, 333, 5000):
        for axis in (0, 1):
            check("uniform_filter1d", sample((70, 45), dtype), size, axis, ulps=32)
    check("uniform_filter", np.full((50, 60), 127, dtype), 49, ulps=1)


def test_a_mean_forgets_what_has_left_its_window():
    x = sample((60, 300), "f")
    x[5, 7], x[30, 100], x[50, 200] = np.nan, np.inf, 1e30
    expected = windows_of(x.astype("d"), (21, 21), "reflect").mean(-1).astype("f")
    assert_matches(ndimage.uniform_filter(cp.asarray(x), 21), expected, 16, 1)


def test_complex_numbers():
    for image, weights in ("DD", "Dd", "dD", "BF"):
        x, w = sample((9, 20), image), sample((3, 4), weights, 1)
        fill = {"mode": "constant", "cval": 1 + 2j if image == "D" else 1}
        check("correlate", x, w, ulps=16, **fill)
        check("convolve", x, w, ulps=16, **fill)
        check("convolve1d", x, w[0], ulps=16, **fill)
    check("uniform_filter", sample((9, 20), "D"), 4, mode="constant", cval=2j, ulps=16)


@pytest.mark.parametrize("dtype", [pytest.param("h", marks=pytest.mark.portable), "?", "d"])
def test_minima_and_maxima(dtype):
    for seed, (shape, extents, options) in enumerate(situations(30, 2, longest=12)):
        name, x = ["minimum_filter", "maximum_filter"][seed % 2], sample(shape, dtype, seed)
        options["cval"] = 1
        check(name, x, extents, **options)
        check(name, x, footprint=footprint_of(extents, seed, 0.93), **options)
    disc = ((np.indices((41, 41)) - 20) ** 2).sum(0) <= 400
    check("maximum_filter", sample((90, 150, 2), dtype), footprint=disc, axes=(0, 1))
    check("minimum_filter1d", sample((700, 40), dtype), 300, 0)


def test_a_constant_that_the_image_cannot_hold():
    x = sample((8, 9), "B")
    for cval in (-1, 50.5, 300):
        check("minimum_filter", x, 3, mode="constant", cval=cval)
        check("median_filter", x, 3, mode="constant", cval=cval)
        check("minimum_filter", x, footprint=np.eye(3), mode="constant", cval=cval)


@pytest.mark.parametrize("dtype", [pytest.param("f", marks=pytest.mark.portable), "b", "d"])
def test_ranks(dtype):
    for seed, (shape, extents, options) in enumerate(situations(30, 3)):
        x, footprint = sample(shape, dtype, seed), footprint_of(extents, seed)
        x = x[:, None] if x.ndim == 1 else x  # SciPy's path for vectors ignores the footprint.
        where = {"footprint": footprint, "axes": range(len(shape)), **options}
        check("rank_filter", x, seed * 7 % footprint.sum() - seed % 2, **where)
        check("percentile_filter", x, seed * 6.5 - 95, **where)
    for size in (3, 5, 7, 8, 19):
        check("median_filter", sample((40, 70), dtype), size)
        check("median_filter", sample((40, 70), dtype) // 2, size, mode="wrap")


@pytest.mark.parametrize("dtype", "Bd")
def test_ranks_along_long_lines(dtype):
    for shape, size, rank in [((20_000,), 201, 100), ((3, 500), 64, 1), ((70,), 333, 330)]:
        x = sample(shape, dtype)
        x[..., ::7], x[..., ::11] = 0, 255
        expected = np.sort(windows_of(x, (1,) * (x.ndim - 1) + (size,), "wrap"))[..., rank]
        actual = ndimage.rank_filter(cp.asarray(x), rank, size, mode="wrap", axes=-1)
        assert_matches(actual, expected)


@pytest.mark.parametrize(("name", "ulps"), [("uniform_filter", 64), ("minimum_filter", 0)])
def test_long_boxes_across_rows(name, ulps):
    for shape, size in [((700, 45), (101, 1)), ((3, 90, 40), (1, 32, 40)), ((20, 70), (65, 1))]:
        for mode, origin in (("reflect", 0), ("constant", [(n - 1) // 2 for n in size])):
            check(name, sample(shape, "d"), size, mode=mode, origin=origin, cval=1, ulps=ulps)


@pytest.mark.parametrize("dtype", "Bd")
def test_ranks_in_windows_of_hundreds(dtype):
    cases = [((2000,), 401, 0), ((2, 900), 450, 1), ((700, 40), 150, 0), ((30,), 500, 0)]
    for seed, (shape, size, axis) in enumerate(cases):
        noise, extents = (
            sample(shape, dtype, seed),
            np.where(np.arange(len(shape)) == axis, size, 1),
        )
        top = np.where(noise > np.median(noise), np.nan if dtype == "d" else 255, 0).astype(dtype)
        for x in (noise, top, np.sort(noise, axis), -np.sort(noise, axis)):
            ordered = np.sort(windows_of(x, tuple(extents), "wrap"))
            for rank in (1, size // 2, -2):
                actual = ndimage.rank_filter(cp.asarray(x), rank, size, mode="wrap", axes=axis)
                assert_matches(actual, ordered[..., rank])
    check("median_filter", sample((1500,), dtype), 600, mode="constant", cval=3, origin=-77)
    assert ndimage.median_filter(cp.zeros((0,), dtype), 500).shape == (0,)


def test_ranks_of_extreme_values_and_nan():
    x = np.resize([np.nan, -np.inf, 1e-310, np.inf, -0.0, -np.nan, 3.0, -1e308, 2.0], (20, 31))
    integers = np.random.default_rng(0).integers(-(2**63), 2**63 - 1, (20, 31))
    for size in (3, 9):
        for image in (x, integers):
            expected = np.sort(windows_of(image, (size, size), "reflect"))[..., -3]
            assert_matches(ndimage.rank_filter(cp.asarray(image), -3, size), expected)
    expected = np.fmin.reduce(windows_of(x, (1, 2), "reflect"), axis=-1)
    assert_matches(ndimage.minimum_filter(cp.asarray(x), (1, 2)), expected)


def test_float16():
    x = sample((20, 30), "e")
    for name, ulps in (("median_filter", 0), ("maximum_filter", 0), ("gaussian_filter", 2)):
        expected = getattr(scipy.ndimage, name)(x.astype("f"), 3).astype("e")
        assert_matches(getattr(ndimage, name)(cp.asarray(x), 3), expected, ulps, 1)


@pytest.mark.portable
@pytest.mark.parametrize("mode", MODES)
def test_windows_larger_than_the_image(mode):
    for shape, extents in [((1, 1), (4, 9)), ((2, 3), (11, 20)), ((3, 1, 2), (8, 3, 7))]:
        x, weights = sample(shape, "f"), sample(extents, "f", 1)
        windows = windows_of(x, extents, mode)
        actual = ndimage.correlate(cp.asarray(x), cp.asarray(weights), mode=mode)
        assert_matches(actual, windows @ weights.ravel(), 16, 100)
        expected = np.sort(windows)[..., weights.size // 2]
        assert_matches(ndimage.median_filter(cp.asarray(x), extents, mode=mode), expected)


@pytest.mark.portable
def test_many_tiles_and_axes():
    check("gaussian_filter", sample((301, 1203), "f"), (9, 2), ulps=8)
    check("correlate", sample((37, 41, 150), "f"), sample((3, 4, 5), "f"), ulps=8)
    check("correlate", sample((150, 130), "f"), sample((41, 45), "f"), mode="wrap", ulps=64)
    check("correlate", sample((5, 4, 6, 3, 7), "f"), sample((2, 3, 1, 2, 3), "f"), ulps=8)
    check("convolve", sample((9, 4, 50, 3), "f"), sample((4, 2), "f"), axes=(2, 0), ulps=8)


def test_short_rows():
    check("gaussian_filter", sample((50, 60, 3), "B"), 1)
    check("convolve", sample((7, 90, 2, 3), "d"), sample((2, 5, 3, 2), "d"), origin=(0, 1, 0, 0))
    check("maximum_filter", sample((200, 9), "h"), footprint=footprint_of((30, 3), 0, 0.95))
    check("median_filter", sample((200, 5, 2), "f"), (3, 4, 1), mode="wrap")


@pytest.mark.parametrize("name", ["gaussian_filter", "uniform_filter", "median_filter"])
def test_views_outputs_and_empty_arrays(name):
    host, ours = sample((30, 40), "d"), getattr(ndimage, name)
    x, expected = cp.asarray(host), getattr(scipy.ndimage, name)(host[3:, ::-2].T, 3)
    assert_matches(ours(x[3:, ::-2].T, 3), expected, 16, 1)
    check(name, host[7:], 3, output="f", ulps=2)
    output = x[:20, :27]
    assert ours(x[3:, ::-2].T, 3, output=output) is output
    assert_matches(output, expected, 16, 1)
    for shape in ((0,), (4, 0), (0, 4), ()):
        check(name, np.ones(shape), 3)
    same = ours(x, 3, axes=())
    assert not cp.shares_memory(same, x)


def test_sizes_and_sigmas_compile_nothing():
    def run(shape, n, mode):
        x = cp.asarray(sample(shape, "f"))
        for name in ("gaussian_filter", "uniform_filter", "maximum_filter"):
            getattr(ndimage, name)(x, n, mode=mode).get()
        ndimage.median_filter(x, n + 6, mode=mode).get()

    run((30, 30), 2, "reflect")
    with cp.profile() as profile:
        run((7, 9, 50), 3, "constant")
    assert not profile.builds


def test_a_window_too_large_for_local_memory():
    code = """
        import scipy.ndimage
        from clpyx.scipy import ndimage
        x = np.random.default_rng(0).integers(0, 255, (150, 90)).astype("B")
        for name, size in (("median_filter", 9), ("uniform_filter", 70)):
            actual = getattr(ndimage, name)(cp.asarray(x), size).get()
            print((actual == getattr(scipy.ndimage, name)(x, size)).all())
    """
    assert run_code(code, CLPY_MASK=masked("schedule=gpu,local_memory=512")).split() == ["True"] * 2


SPREAD = cp.RawKernel(
    """#include <cupy/complex.cuh>
    extern "C" __global__ void spread(const double* x, int n, double* y) {
        *y = x[0] - x[n - 1];
    }""",
    "spread",
)
ABOVE = cp.ReductionKernel(
    "T x", "int32 y", "x > _raw_x[0]", "a + b", "y = a * _in_ind.size()", "0", "above"
)
RISE = cp.RawKernel(
    """extern "C" __global__ void rise(const double* x, ptrdiff_t m, double* y, ptrdiff_t n) {
        for (int k = 0; k < n; k++) y[k] = x[k + m - n] - x[k];
    }""",
    "rise",
)


def test_users_kernels_as_filters():
    host, footprint = sample((6, 7, 8), "h"), footprint_of((3, 4))
    options = {"footprint": footprint, "axes": (0, 2), "origin": (1, -2), "cval": 9}
    functions = {SPREAD: lambda v: v[0] - v[-1], ABOVE: lambda v: (v > v[0]).sum() * len(v)}
    for mode in MODES:
        for ours, theirs in functions.items():
            expected = scipy.ndimage.generic_filter(host, theirs, mode=mode, **options)
            actual = ndimage.generic_filter(cp.asarray(host), ours, mode=mode, **options)
            assert_matches(actual, expected)

        def rise(x, y):
            y[:] = x[3:] - x[:-3]

        expected = scipy.ndimage.generic_filter1d(host, rise, 4, 1, None, mode, 2, 1)
        actual = ndimage.generic_filter1d(cp.asarray(host), RISE, 4, 1, None, mode, 2, 1)
        assert_matches(actual, expected)


@pytest.mark.parametrize("name", ["gaussian", "uniform", "shift", "ellipsoid"])
def test_fourier_filters(name):
    for shape, dtype in [((9,), "D"), ((8, 7), "F"), ((6, 5), "h"), ((4, 5, 6), "D")]:
        x, widths = sample(shape, dtype), [2.5, 0.5, 3][: len(shape)]
        check(f"fourier_{name}", x, widths, ulps=1000 if dtype != "F" else 8)
        check(f"fourier_{name}", x, 1.5, 2 * shape[0] - 1, 0, ulps=1000 if dtype != "F" else 8)


@pytest.mark.parametrize(
    ("error", "message", "call"),
    [
        (RuntimeError, "boundary mode", lambda x: ndimage.uniform_filter(x, mode="edge")),
        (ValueError, "origin", lambda x: ndimage.uniform_filter(x, 4, origin=2)),
        (RuntimeError, "sigma", lambda x: ndimage.gaussian_filter(x, (1, 2, 3))),
        (ValueError, "radius", lambda x: ndimage.gaussian_filter(x, 1, radius=-1)),
        (RuntimeError, "axes", lambda x: ndimage.correlate(x, cp.ones(3))),
        (RuntimeError, "shape", lambda x: ndimage.sobel(x, output=cp.ones(3))),
        (RuntimeError, "size", lambda x: ndimage.median_filter(x)),
        (RuntimeError, "size", lambda x: ndimage.median_filter(x, 0)),
        (RuntimeError, "rank", lambda x: ndimage.rank_filter(x, 9, 3)),
        (RuntimeError, "percentile", lambda x: ndimage.percentile_filter(x, np.nan, 3)),
        (ValueError, "all-zero", lambda x: ndimage.minimum_filter(x, footprint=x * 0)),
        (ValueError, "too large", lambda x: ndimage.uniform_filter(x, 1 << 40)),
        (TypeError, "Complex", lambda x: ndimage.maximum_filter(x * 1j, 3)),
        (TypeError, "RawKernel", lambda x: ndimage.generic_filter(x, max, 3)),
        (TypeError, "asarray", lambda x: ndimage.gaussian_filter(x.get(), 1)),
    ],
)
def test_bad_arguments(error, message, call):
    with pytest.raises(error, match=message):
        call(cp.ones((4, 5), "f"))

"""`clpy.fft` against NumPy's transforms in extended precision."""

import numpy as np
import pytest
from support import assert_like_numpy, masked, run_code, sample

import clpy as cp

precisions = pytest.mark.parametrize("code", "fd")

SHORT = [*range(1, 34), 49, 60, 64, 77, 121, 125, 127, 128, 169, 243, 254, 256, 360, 512]
LONG = [1000, 1024, 2046, 2048, 3125, 4096, 4097, 127 * 113, 30030, 1 << 16]
CONVOLVED = [131, 262, 1009, 2 * 2053, 10007]


def check(name, a, view=lambda a: a, **options):
    """The root mean square error must be a few roundings, and the input must survive."""
    on_device = cp.asarray(a)
    actual = getattr(cp.fft, name)(view(on_device), **options).get()
    exact = getattr(np.fft, name)(view(a.astype(np.result_type(a, np.longdouble))), **options)
    assert actual.shape == exact.shape
    assert (actual.real.dtype, actual.dtype.kind) == (a.real.dtype, exact.dtype.kind)
    bound = 4 * np.finfo(a.dtype).eps * np.linalg.norm(exact.ravel())
    assert np.linalg.norm((actual - exact).ravel()) <= bound, (name, a.shape, options)
    np.testing.assert_array_equal(on_device.get(), a)


@pytest.mark.portable
@precisions
@pytest.mark.parametrize("lengths", [SHORT, LONG, CONVOLVED], ids=["short", "long", "convolved"])
@pytest.mark.parametrize("lines", [1, 11])
def test_lengths(code, lengths, lines):
    for n in lengths:
        z = sample((lines, n), code.upper())
        check("fft", z)
        check("ifft", z)
        check("rfft", z.real.copy())
        check("irfft", z[:, : n // 2 + 1].copy(), n=n)


@precisions
def test_a_line_of_three_stages(code):
    check("ifft", sample(2**17 * 35, code.upper()))


@pytest.mark.portable
@precisions
@pytest.mark.parametrize("shape", [(6, 35, 20), (3, 2, 2500), (137, 9, 4)])
def test_every_axis_of_views(code, shape):
    views = [lambda a: a, lambda a: a.T, lambda a: a[::-1, 1:, ::-2], lambda a: a[1:, :, 1:]]
    z = sample(shape, code.upper())
    for view in views:
        for axis in range(3):
            check("fft", z, view, axis=axis)
            check("rfft", z.real.copy(), view, axis=axis)
            check("irfft", z, view, axis=axis, n=14)
        check("ifftn", z, view)
        check("rfftn", z.real.copy(), view)
        check("irfftn", z, view)


def test_many_axes_that_cannot_be_joined():
    check("fft", sample((3,) * 7 + (5,), "F"), lambda a: a[(slice(2),) * 7])


def test_a_broadcast_input():
    row = sample(24, "F")
    actual = cp.fft.fft2(cp.broadcast_to(cp.asarray(row), (9, 24))).get()
    np.testing.assert_allclose(actual, np.fft.fft2(np.broadcast_to(row, (9, 24))), atol=1e-4)


@pytest.mark.parametrize("norm", [None, "backward", "ortho", "forward"])
def test_cutting_padding_and_norms(norm):
    z = sample((5, 6, 7), "F")
    for n in (1, 4, 7, 12):
        for name in ("fft", "ifft", "irfft", "hfft"):
            check(name, z, n=n, axis=1, norm=norm)
        for name in ("rfft", "ihfft"):
            check(name, z.real, n=n, axis=0, norm=norm)
    for s, axes in [((8, 3), (2, 0)), ((-1, 9), (0, 1)), ((4, 9, 3), (1, 1, 2)), ((3, 8), (1, 1))]:
        for name in ("fftn", "ifft2", "irfftn"):
            check(name, z, s=s, axes=axes, norm=norm)
        # Early releases of NumPy 2 take rfftn's other axes in the opposite order.
        if axes != (1, 1, 2) or np.lib.NumpyVersion(np.__version__) >= "2.4.0":
            check("rfftn", z.real, s=s, axes=axes, norm=norm)


@pytest.mark.parametrize("dtype", "?bief")
@pytest.mark.parametrize("name", ["fft", "rfft", "irfft", "hfft", "ihfft", "irfft2"])
def test_dtypes_of_results(name, dtype):
    a = sample((4, 8), dtype)
    assert getattr(cp.fft, name)(cp.asarray(a)).dtype == getattr(np.fft, name)(a).dtype


def test_results_have_cupys_strides():
    a = cp.ones((2, 3, 4), "F")
    assert cp.fft.fftn(a).flags.c_contiguous
    assert cp.fft.fftn(a.T).flags.f_contiguous
    assert cp.fft.fft2(a.T, axes=(0, 1)).flags.f_contiguous
    assert cp.fft.rfftn(a.real.copy()).flags.c_contiguous
    assert cp.fft.fft(a, axis=1).swapaxes(1, 2).flags.c_contiguous
    assert cp.fft.fftn(a, axes=(2, 0)).swapaxes(0, 2).flags.c_contiguous


@pytest.mark.parametrize("n", [16, 15, 131, 6000])
def test_nan_stays_in_its_line(n):
    a = sample((9, n), "f")
    a[4, 3] = np.nan
    spoiled = cp.isnan(cp.fft.rfft(cp.asarray(a))).any(axis=1).get()
    assert spoiled.nonzero()[0].tolist() == [4]


@pytest.mark.parametrize("n", [16, 15, 6000])
def test_irfft_ignores_imaginary_parts_that_cannot_be(n):
    z = sample(n // 2 + 1, "F")
    expected = np.fft.irfft(z, n)
    z.imag[[0, -1] if n % 2 == 0 else 0] = np.nan
    np.testing.assert_allclose(cp.fft.irfft(cp.asarray(z), n).get(), expected, atol=1e-5)


def test_empty_batches():
    assert cp.fft.fft(cp.ones((0, 5), "f")).shape == (0, 5)
    assert cp.fft.rfft2(cp.ones((0, 3, 262), "f")).shape == (0, 3, 132)
    assert not cp.fft.fft(cp.ones((2, 0), "f"), 4).any()


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (TypeError, lambda a: cp.fft.fft(a.get())),
        (TypeError, lambda a: cp.fft.fft(a, 2.5)),
        (ValueError, lambda a: cp.fft.fft(a, 0)),
        (ValueError, lambda a: cp.fft.irfft(a[:, :1])),
        (ValueError, lambda a: cp.fft.hfft(a, norm="both")),
        (ValueError, lambda a: cp.fft.fftn(a, (2,), (0, 1))),
        (IndexError, lambda a: cp.fft.fft(a, axis=2)),
        (IndexError, lambda a: cp.fft.fft(a[0, 0])),
        (IndexError, lambda a: cp.fft.rfftn(a, axes=())),
        (MemoryError, lambda a: cp.fft.fft(a, 2**50 + 1)),
    ],
)
def test_bad_arguments(error, call):
    with pytest.raises(error):
        call(cp.ones((3, 4), "f"))


def test_new_lengths_and_layouts_need_no_build():
    inputs = [cp.asarray(sample((3, n), "F")) for n in (8, 45, 77, 6000)]
    cp.fft.fft(inputs[0]).get()
    with cp.profile() as profile:
        results = [(cp.fft.ifft2(a), cp.fft.fft(a.T), cp.fft.irfft(a)) for a in inputs[:3]]
        results.append(cp.fft.fft(inputs[3]))
    assert (profile.builds, profile.downloads) == ([], 0)


def test_single_precision_needs_no_float64():
    code = """
        x = np.arange(262 * 3, dtype="f").reshape(3, 262)
        back = cp.fft.irfft2(cp.fft.rfft2(cp.asarray(x), norm="ortho"), norm="ortho")
        print(np.allclose(back.get(), x, atol=1e-2), cp.fft.fftfreq(4, dtype="f").get())
    """
    assert run_code(code, CLPY_MASK=masked("fp64=0")) == "True [ 0.    0.25 -0.5  -0.25]"


@pytest.mark.parametrize("n", [1, 2, 7, 10])
def test_frequencies(n):
    assert_like_numpy(lambda xp: [xp.fft.fftfreq(n, 0.3), xp.fft.rfftfreq(n, 2)], ulps=1)


@pytest.mark.parametrize("axes", [None, 1, (0, -1)])
def test_shifts(axes):
    a = sample((3, 4, 5), "i")
    assert_like_numpy(lambda xp, a: [xp.fft.fftshift(a, axes), xp.fft.ifftshift(a, axes)], a)


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("codes", ["ff", "Fb"])
def test_long_convolutions(mode, codes):
    a, v = sample(1500, codes[0]), sample(600, codes[1], seed=1)

    def compute(xp, a, v):
        return [xp.convolve(a, v, mode), xp.correlate(a, v, mode), xp.correlate(v, a, mode)]

    assert_like_numpy(compute, a, v, ulps=20, scale=np.abs(np.convolve(a, v)).max())

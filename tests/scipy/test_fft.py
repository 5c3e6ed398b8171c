"""`clpyx.scipy.fft` and `fftpack`. SciPy is the oracle."""

import pickle

import numpy as np
import pytest
import scipy.fft
import scipy.fftpack
from support import assert_matches, sample

import clpy as cp
from clpyx.scipy import fft, fftpack

NORMS = [None, "backward", "ortho", "forward"]


def check(name, x, *arguments, ours=fft, theirs=scipy.fft, **options):
    given = cp.asarray(x)
    expected = getattr(theirs, name)(x, *arguments, **options)
    actual = getattr(ours, name)(given, *arguments, **options)
    assert_matches(actual, expected, 64, float(np.abs(expected).max(initial=0)))
    assert_matches(given, x)


@pytest.mark.parametrize("family", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
def test_fourier_transforms(family):
    for dtype in "efdq" if family in ("rfft", "ihfft") else "eFDq":
        x = sample((4, 5, 6), dtype)
        for norm in NORMS:
            check(family, x, 7, 1, norm)
            check(f"{family}2", x, norm=norm, workers=2)
        check(f"{family}n", x)
        check(f"{family}n", x, (3, -1), (2, 0))
        check(f"{family}n", x, 9, 1)


@pytest.mark.parametrize("name", ["dct", "idct", "dst", "idst"])
@pytest.mark.parametrize("kind", [1, 2, 3, 4])
def test_cosine_and_sine_transforms(name, kind):
    for length in [2, 3, 8, 9, 131] + [1] * (kind > 1 or "st" in name):
        for norm in NORMS:
            check(name, sample((2, length), "d"), kind, norm=norm)
    x = sample((4, 5, 6), "f")
    check(name, x, kind, 7, 0, "ortho", orthogonalize=False)
    check(name, x, kind, 3, 1, orthogonalize=True)
    check(name, x[:0], kind)
    check(f"{name}n", x, kind, (-1, 8), (2, 0), "ortho")
    check(f"{name}n", sample((3, 4), "F"), kind)
    check(f"{name}n", sample((3, 4), "b"), kind, 5, norm="forward")


@pytest.mark.portable
def test_cosine_transforms_in_single_precision():
    x = sample((6, 10), "f")
    check("dctn", x, norm="ortho")
    check("idstn", x)


@pytest.mark.parametrize(
    "options",
    [{"type": 5}, {"norm": ""}, {"s": (0, 2)}, {"s": (1.5, 2)}, {"s": (2, 2, 2)}, {"axes": (0, 0)},
     {"axes": 2}, {"s": 2, "axes": (0, 1)}, {"type": 1, "s": (1, 2)}],
    ids=str,
)  # fmt: skip
def test_bad_arguments_of_cosine_transforms(options):
    with pytest.raises(ValueError):
        fft.dctn(cp.ones((3, 4), "f"), **options)


@pytest.mark.parametrize("order", "CF")
def test_overwriting_works_in_place_and_spares_pending_readers(order):
    x = sample((6, 8), "F")
    given = cp.asarray(x, order=order)
    doubled = given * 2
    assert fft.fft2(given, overwrite_x=True) is given
    assert_matches(given, scipy.fft.fft2(x), 32, 50)
    assert_matches(doubled, x * 2)
    repeated = cp.broadcast_to(cp.asarray(x[0]), x.shape)
    expected = scipy.fft.fft(repeated.get())
    assert_matches(fft.fft(repeated, overwrite_x=True), expected, 32, 50)
    assert_matches(fft.fft(cp.asarray(x), 5, overwrite_x=True), scipy.fft.fft(x, 5), 32, 50)


def test_a_plan_serves_only_its_own_transform():
    x = sample((6, 8), "f")
    given = cp.asarray(x)
    plan = fft.get_fft_plan(x, value_type="R2C")
    assert_matches(fft.rfftn(given, plan=plan), scipy.fft.rfftn(x), 32, 50)
    for wrong in (lambda: fft.rfftn(given[1:], plan=plan), lambda: fft.fft(given, plan="plan")):
        with pytest.raises(ValueError, match="plan"):
            wrong()
    with plan, pytest.raises(RuntimeError, match="with"):
        fft.rfftn(given, plan=plan)
    assert cp.cuda.cufft.get_current_plan() is None


def test_the_module_is_a_backend_of_scipy():
    x = sample((3, 8), "f")
    with scipy.fft.set_backend(fft):
        on_device = scipy.fft.dct(cp.asarray(x), 4, workers=-1)
        assert isinstance(scipy.fft.fft(x), np.ndarray)
    assert_matches(on_device, scipy.fft.dct(x, 4), 32, 20)
    with scipy.fft.set_backend(fft, coerce=True):
        uploaded = scipy.fft.rfft(x)
    assert_matches(uploaded, scipy.fft.rfft(x), 32, 20)


def test_functions_can_be_sent_to_other_processes():
    for function in (fft.ihfft2, fft.idstn):
        assert pickle.loads(pickle.dumps(function)) is function


def test_fast_lengths():
    powers = np.indices((13, 8, 6, 5)).reshape(4, -1).T
    smooth = np.unique((np.array([2, 3, 5, 7]) ** powers).prod(1))
    for target in range(1, 4000):
        assert fft.next_fast_len(target) == smooth[np.searchsorted(smooth, target)]
    assert (fft.next_fast_len(0), fft.next_fast_len(np.int64(2**60))) == (0, 2**60)
    with pytest.raises(ValueError, match="negative"):
        fft.next_fast_len(-1)


@pytest.mark.parametrize("name", ["fht", "ifht"])
def test_hankel_transforms(name):
    for n in (15, 16):
        x = sample((2, n), "d")
        check(name, x, 0.3, 0.5)
        check(name, x, 0.3, -1.2, 0.1, 0.4)
        check(name, x, 0.3, -3.0)
    with pytest.warns(UserWarning, match="singular"):
        check(name, x, 0.3, -0.5, 0.0, 0.5 if name == "ifht" else -0.5)


def test_fftpack():
    modules = {"ours": fftpack, "theirs": scipy.fftpack}
    x = sample((5, 6), "f")
    for n in (None, 1, 2, 3, 4, 9):
        for name in ("fft", "ifft", "rfft", "irfft"):
            check(name, x, n, **modules)
            check(name, x, n, 0, **modules)
    for name in ("fft2", "ifft2", "fftn", "ifftn"):
        check(name, x, shape=(4, 7), **modules)

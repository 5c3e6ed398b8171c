"""bfloat16, against the `ml_dtypes` package and against float32."""

import ml_dtypes
import numpy as np
import pytest
from support import DTYPES, LARGE, assert_matches, run_code, sample

import clpy as cp

pytestmark = pytest.mark.portable

BFLOAT16 = np.dtype(ml_dtypes.bfloat16)
WITH_NAN = np.array([1.5, -2.25, np.nan, 3.5, -0.5, np.nan, np.inf, 1.5], BFLOAT16)


def assert_same(actual, expected):
    assert actual.dtype == BFLOAT16
    assert_matches(actual.astype("f"), np.asarray(expected).astype(BFLOAT16).astype("f"))


def test_every_bit_pattern_survives_a_strided_copy():
    bits = np.arange(1 << 16, dtype="H")
    assert_matches(cp.asarray(bits.view(BFLOAT16))[::-1].copy().view("H"), bits[::-1])


@pytest.mark.parametrize("count", [100, LARGE])
def test_float32_rounds_to_nearest_even(count):
    bits = np.random.default_rng(0).integers(0, 1 << 32, count, "I")
    bits[::2] = bits[::2] & 0xFFFF0000 | 0x8000
    bits[:4] = 0x7F800001, 0xFFFFFFFF, 0x7F7FFFFF, 0xFF800000
    with np.errstate(invalid="ignore"):
        assert_same(cp.asarray(bits.view("f")).astype(BFLOAT16), bits.view("f"))


@pytest.mark.parametrize("dtype", [dtype for dtype in DTYPES if dtype.char in "iIlLd"], ids=str)
def test_a_wide_value_is_rounded_once(dtype):
    tie, step = 2**30 + 2**22, 2**23
    values = np.array([tie - 1, tie, tie + 1, tie + step - 1, tie + step], dtype)
    expected = 2**30 + step * np.array([0, 0, 1, 1, 2], "f")
    for sign in (1,) if dtype.kind == "u" else (1, -1):
        assert_same(cp.asarray(sign * values).astype(BFLOAT16), sign * expected)
        assert_same(cp.full(1, sign * values[2], BFLOAT16), sign * expected[2:3])


@pytest.mark.parametrize("count", [100, LARGE])
def test_each_fused_operation_rounds(count):
    a, b = (sample(count, "f", seed).astype(BFLOAT16) for seed in (0, 1))
    x, y = cp.asarray(a), cp.asarray(b)
    assert_same((x * y + x) * y - 3, (a * b + a) * b - BFLOAT16.type(3))


def test_promotion_is_that_of_ml_dtypes():
    for dtype in DTYPES:
        expected = (np.ones(1, BFLOAT16) + np.ones(1, dtype)).dtype
        assert cp.result_type(BFLOAT16, dtype) == expected
    assert cp.sqrt(cp.ones(1, "b")).dtype == "e"


def test_sums_accumulate_in_float32():
    ones = cp.ones(1024, BFLOAT16)
    assert_same(ones.sum(), 1024)
    assert_same(ones.cumsum()[-1], 1024)
    assert_same(ones @ ones, 1024)
    wide = cp.ones((32, 1024), BFLOAT16)
    assert_same(wide @ wide.T, np.full((32, 32), 1024))


def test_neighbours():
    start = np.array([0, 1, -1, np.inf], BFLOAT16)
    toward = np.array([1, 2, 0, 0], BFLOAT16)
    result = cp.nextafter(cp.asarray(start), cp.asarray(toward))
    assert result.view("H").tolist() == [1, 0x3F81, 0xBF7F, 0x7F7F]


@pytest.mark.parametrize(
    "name", ["sort", "unique", "median", "nanmedian", "nanmin", "nancumsum", "round", "sign"]
)
def test_routines_know_that_it_has_nan(name):
    assert_same(getattr(cp, name)(cp.asarray(WITH_NAN)), getattr(np, name)(WITH_NAN.astype("f")))


def test_routines_know_that_it_is_a_float():
    x = cp.asarray(WITH_NAN)
    assert cp.nan_to_num(x)[6].item() == float(ml_dtypes.finfo(BFLOAT16).max)
    counts, _ = cp.histogram(cp.zeros(2, "f"), 1, weights=x[:2])
    assert counts.tolist() == [-0.75]
    total = cp.zeros(2, BFLOAT16)
    cp.add.at(total, cp.array([0, 1, 0]), x[cp.array([0, 1, 3])])
    assert_same(total, [5, -2.25])
    with pytest.raises(TypeError, match="bfloat16 is unsupported"):
        cp.linalg.inv(cp.eye(2, dtype=BFLOAT16))


def test_user_kernels():
    x = cp.asarray(WITH_NAN)
    fused = cp.ElementwiseKernel("T x, bfloat16 step", "T y", "y = x + step")
    assert_same(fused(x, 1), WITH_NAN.astype("f") + 1)
    alone = cp.ElementwiseKernel("raw T x", "T y", "y = x[7 - i]")
    assert_same(alone(x, size=8), WITH_NAN[::-1])


def test_ml_dtypes_is_imported_only_when_it_is_named():
    code = """
        import sys
        (cp.ones(3, "e") + 1).dtype
        print("ml_dtypes" in sys.modules, cp.ones(3, "bfloat16").dtype)
    """
    assert run_code(code) == "False bfloat16"

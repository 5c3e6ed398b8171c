"""Every ufunc on every dtype, with edge values."""

import itertools

import numpy as np
import pytest
from support import DTYPES, LARGE, assert_like_numpy, assert_matches, every_dtype, sample

import clpy as cp

pytestmark = pytest.mark.portable

UFUNCS = {f.__name__: f for f in vars(cp).values() if isinstance(f, cp.ufunc)}
ROUNDED = """arccos arccosh arcsin arcsinh arctan arctan2 arctanh cbrt cos cosh deg2rad exp exp2
    expm1 float_power hypot i0 log log10 log1p log2 logaddexp logaddexp2 power rad2deg sin sinc sinh
    tan tanh""".split()
EXACT_FOR_COMPLEX = """add subtract negative positive conjugate rint maximum minimum fmax fmin equal
    not_equal less less_equal greater greater_equal isnan isinf isfinite logical_and logical_or
    logical_xor logical_not""".split()


def edges(dtype):
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        info = np.iinfo(dtype)
        values = [0, 1, 2, 7, 8 * dtype.itemsize, 40, info.max, info.min]
        return np.array(values + ([-1, -2, -9] if info.min else []), dtype)
    info = np.finfo(dtype)
    if dtype.kind == "c":
        return np.array([0, 1, -2, 1j, 0.5 - 3j, -1 + 1e-3j, 1e-5 + 1e-5j, 3 + 4j], dtype)
    values = np.array([0, 0.1, 0.5, 1, 2.5, 3, 30, info.max, info.smallest_normal, np.inf], dtype)
    return np.concatenate([values, -values, np.array([np.nan], dtype)])


def operands(dtype, count):
    """All combinations of edge values, then random ones."""
    grid = np.meshgrid(*[edges(dtype)] * count)
    return [np.concatenate([g.ravel(), sample(203, dtype, k)]) for k, g in enumerate(grid)]


def oracle(name, arguments):
    """NumPy's answer, or None if it has no loop."""
    dtype = arguments[0].dtype
    if name in ("i0", "sinc"):
        # In NumPy these are not ufuncs, and lose accuracy in narrow dtypes.
        if name == "i0" and dtype.kind == "c":
            return None
        result = np.result_type(dtype, np.float16)
        wide = arguments[0].astype(np.result_type(dtype, float))
        return np.where(
            abs(wide) > 1e30,
            np.where(np.isinf(wide) & (name == "sinc"), np.nan, np.inf if name == "i0" else 0),
            getattr(np, name)(wide),
        ).astype(result)
    if name == "floor_divide" and dtype.kind == "f":
        is_infinite = np.isinf(arguments).any(0)
        return np.where(is_infinite, np.divide(*arguments), np.floor_divide(*arguments))
    if name in ("ceil", "fix", "floor", "trunc") and dtype.kind in "biu":
        return arguments[0]  # NumPy 2.0 alone makes floats of them.
    if name == "positive" and dtype.kind == "b":
        return None  # As in CuPy. The newest NumPy allows it.
    if name == "fix":
        name = "trunc"  # The same function, which the newest NumPy does not deprecate.
    if name == "power" and dtype.kind == "i":
        np.bitwise_and(arguments[1], np.iinfo(dtype).max, out=arguments[1])
    if name == "reciprocal" and dtype.kind in "biu":
        arguments[0][arguments[0] == 0] = 1
    try:
        return getattr(np, name)(*arguments)
    except TypeError:
        return None


@every_dtype
def test_every_ufunc_matches_numpy(dtype):
    cases = []
    for name, ufunc in UFUNCS.items():
        arguments = operands(dtype, ufunc.nin)
        with np.errstate(all="ignore"):
            expected = oracle(name, arguments)
        on_device = [cp.asarray(argument) for argument in arguments]
        if expected is None:
            with pytest.raises(TypeError):
                ufunc(*on_device)
        elif np.result_type(*(expected if ufunc.nout == 2 else [expected])) in DTYPES:
            cases.append((name, ufunc(*on_device), expected))
    cp.cuda.Device().synchronize()

    failures = []
    for name, actual, expected in cases:
        inexact = dtype.kind == "c" and name not in EXACT_FOR_COMPLEX
        ulps = 16 if name in ROUNDED or inexact else 0
        if not cp.cuda.Device().capabilities["exact_divide"] and name in ("true_divide", "sqrt"):
            ulps = max(ulps, 3)
        if "power" in name and dtype.kind == "c":
            ulps = 128
        scale = (
            1.0
            if name in ("sinc", "logaddexp", "logaddexp2") or (inexact and name[:3] == "log")
            else 0.0
        )
        pairs = (
            zip(actual, expected, strict=True)
            if isinstance(actual, tuple)
            else [(actual, expected)]
        )
        for ours, theirs in pairs:
            try:
                assert_matches(ours, theirs, ulps, scale)
            except AssertionError as error:
                failures.append(f"{name}: {error}")
    assert not failures, "\n".join(failures)


@every_dtype
def test_casts_give_numpys_bits(dtype):
    values = np.concatenate([sample(301, dtype), edges(dtype)])
    results = []
    for target in DTYPES:
        source = values.real if target.kind not in "cb" else values
        if dtype.kind in "fc" and target.kind in "iu":
            source = source[np.abs(source) < 100]  # NumPy leaves the rest to the processor.
        with np.errstate(all="ignore"):
            through = np.int64 if dtype.kind in "fc" and target.kind == "u" else source.dtype
            results.append(
                (cp.asarray(source).astype(target), source.astype(through).astype(target))
            )
    cp.cuda.Device().synchronize()
    for actual, expected in results:
        assert_matches(actual, expected)


def test_float64_rounds_to_float16_once():
    halfway = 1 + 2.0**-11
    values = np.array(
        [halfway, halfway + 2.0**-40, halfway - 2.0**-40, 65519.9999, 2.0**-25 * 1.0001]
    )
    assert_like_numpy(lambda xp, x: x.astype("e"), values)
    assert [cp.full((), value, "e").item() for value in values] == values.astype("e").tolist()


def test_floats_beyond_an_integer_saturate():
    values = cp.asarray([np.nan, np.inf, -np.inf, 3e9], "f")
    assert values.astype("i").tolist() == [0, 2**31 - 1, -(2**31), 2**31 - 1]


def test_promotion_follows_numpy_2():
    for a, b in itertools.product(DTYPES, DTYPES):
        assert cp.result_type(a, b) == np.result_type(a, b)
        assert (cp.ones(1, a) * cp.ones(1, b)).dtype == np.result_type(a, b)
        assert (cp.ones(1, a) * b.type(1)).dtype == np.result_type(a, b)
    for dtype, number in itertools.product(DTYPES, [True, 2, 2.0, 2j]):
        assert cp.result_type(dtype, number) == np.result_type(dtype, number)
        assert (number * cp.ones(1, dtype)).dtype == np.result_type(dtype, number)


def test_python_integers_overflow_but_compare():
    small = cp.asarray([-128, 127], "b")
    with pytest.raises(OverflowError, match="1000 out of bounds for int8"):
        small + 1000
    assert (small < 1000).tolist() == [True, True]
    assert (small == -(2**70)).tolist() == [False, False]
    assert (cp.asarray([0, 2**64 - 1], "Q") > -1).tolist() == [True, True]
    assert (small / 1000).tolist() == [-0.128, 0.127]


@pytest.mark.parametrize("code", "iIqQ")
def test_division_of_large_integers_is_exact(code):
    info, random = np.iinfo(code), np.random.default_rng(0)
    shifts = np.repeat(np.arange(info.bits, dtype=code), 32)
    b = random.integers(info.min, info.max, shifts.size, code) >> random.permutation(shifts) | 1
    a = (random.integers(info.min, info.max, shifts.size, code) >> shifts) // b * b
    assert_like_numpy(lambda xp, a, b: (*xp.divmod(a, b), *xp.divmod(a - 1, b)), a, b)


def test_int64_and_uint64_compare_exactly():
    signed = np.array([-1, 2**63 - 1, 2**53 + 1, 5], "q")
    unsigned = np.array([2**64 - 1, 2**63, 2**53, 5], "Q")
    assert_like_numpy(lambda xp, a, b: (a < b, a == b, b >= a, b != a), signed, unsigned)


@pytest.mark.parametrize("exponent", [-1, 0, 0.5, 1, 2, 3, 4, 5, 2.0])
def test_powers_by_a_scalar(exponent):
    assert_like_numpy(lambda xp, x: x**exponent, np.abs(sample(50, "f")), ulps=16)


def test_a_huge_argument_leaves_its_neighbours_alone():
    values = np.tile(np.array([1e-3, 1e30, 1e-20, 0.5], "f"), 16)
    assert_like_numpy(lambda xp, x: (xp.sin(x), xp.cos(x), xp.tan(x)), values, ulps=5)


def test_nothing_is_contracted_across_operations():
    a, b, c, d = (cp.asarray(np.full(33, 1 + 2.0**-12, "f")) for _ in range(4))
    assert not (a * b - c * d).any()


def test_each_operation_rounds_to_its_own_dtype():
    assert_like_numpy(lambda xp, x: (x * x + x) / 3 - x, sample(99, "e"))
    assert_like_numpy(lambda xp, x: (x * x + 100) // 3, sample(99, "b"))


def test_out_dtype_and_casting():
    a, out = cp.asarray([1.5, 2.5], "f"), cp.zeros((3, 2), "i")
    with pytest.raises(TypeError, match="same_kind"):
        cp.add(a, a, out=out)
    assert cp.add(a, a, out=out, casting="unsafe") is out
    assert out.tolist() == [[3, 5]] * 3
    assert cp.add(cp.asarray([200], "B"), 100, dtype="h").tolist() == [300]
    assert cp.less(a, 2, dtype=bool).tolist() == [True, False]
    with pytest.raises(ValueError, match="shape"):
        cp.add(out, out, out=cp.zeros(2, "i"))
    with pytest.raises(ValueError, match="casting must be"):
        cp.add(a, a, casting="always")


def test_two_outputs_may_be_the_inputs():
    a, b = cp.asarray([7, -7]), cp.asarray([2, 2])
    cp.divmod(a, b, out=(a, b))
    assert (a.tolist(), b.tolist()) == ([3, -4], [1, 1])


def test_errors_come_at_the_call():
    with pytest.raises(ValueError, match=r"add: .* shapes \(2,\) \(3,\)"):
        cp.ones(2, "f") + cp.ones(3, "f")
    with pytest.raises(TypeError, match="Unsupported type"):
        cp.add(cp.ones(2, "f"), [1, 2])
    with pytest.raises(TypeError, match="Unsupported type"):
        cp.ones(2, "f") + np.ones(2)
    with pytest.raises(TypeError, match="Unsupported type"):
        assert cp.ones(2, "f") == [1, 1]


def test_where_and_clip():
    def compute(xp, x, n):
        return xp.where(x > 0, x, 0), xp.where(n, 1, n), xp.clip(x, -1, x / 2)

    assert_like_numpy(compute, sample((4, 5), "f"), sample(5, "b"))
    assert_matches(cp.asarray(sample(5, "b")).clip(None, 1000), sample(5, "b"))


@pytest.mark.parametrize("dtype", "?bBiqQ")
def test_division_by_a_power_of_two_rounds_down(dtype):
    a = np.array([0, 1, -1, 7, -7, -8, 127, -128, 2**63 - 1, -(2**63)]).astype(dtype)
    assert_like_numpy(lambda xp, a: [f for n in (1, 2, 8, 64) for f in (a // n, a % n)], a)
    with pytest.raises(OverflowError):
        cp.asarray(a, "b") % 128


@pytest.mark.parametrize("dtype", "qQ")
@pytest.mark.parametrize("bits", [20, 49, 50, 51, 52, 62])
def test_wide_integers_divide_exactly_at_every_size(dtype, bits):
    random = np.random.default_rng(bits)
    b = random.integers(-(2**bits), 2**bits, LARGE) >> random.integers(0, bits, LARGE)
    a = random.integers(-(2**bits), 2**bits, LARGE) // (b | 1) * b + random.integers(-1, 2, LARGE)
    a, b = (abs(x).astype(dtype) if dtype == "Q" else x for x in (a, b))
    assert_like_numpy(lambda xp, a, b: (a // b, a % b), a, b)

"""Sorting, selection and binary search."""

import numpy as np
import pytest
from support import (
    DTYPES,
    assert_like_numpy,
    assert_matches,
    every_dtype,
    run_code,
    sample,
)

import clpy as cp

pytestmark = pytest.mark.portable

SIDES = ["left", "right"]
SELECTED = 1 << 17
"""From this size on, ranks are selected rather than found by sorting."""


def awkward(shape, dtype, seed=0):
    """Values from the dtype's whole range, with ties, both zeros, and NaNs of both signs."""
    random, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind == "c":
        parts = random.choice([np.nan, -np.inf, -1, 0, 2], (*np.broadcast_shapes(shape), 2))
        return parts.astype(dtype.char.lower()).view(dtype)[..., 0]
    if dtype.kind == "b":
        return sample(shape, dtype, seed)
    if dtype.kind == "f":
        a = (random.standard_normal(shape) * 10.0 ** random.integers(-4, 4, shape)).astype(dtype)
        special = [np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0, np.finfo(dtype).max]
    else:
        info = np.iinfo(dtype)
        a = random.integers(info.min, info.max, shape, dtype)
        special = [info.min, info.max, 0, 1]
    return np.where(random.random(shape) < 0.2, random.choice(np.array(special, dtype), shape), a)


def assert_sorts(a, axis):
    device = cp.asarray(a)
    assert_matches(cp.argsort(device, axis), np.argsort(a, axis, kind="stable"))
    ours, theirs = cp.sort(device, axis), np.sort(a, axis, kind="stable")
    assert_matches(ours.real, theirs.real)
    assert_matches(ours.imag, theirs.imag)


@every_dtype
def test_every_dtype_sorts_stably_with_nan_last(dtype):
    assert_sorts(awkward(5000, dtype), 0)


@pytest.mark.parametrize("dtype", ["float32", "int64"])
def test_random_shapes_sort_along_every_axis(dtype):
    random = np.random.default_rng(1)
    for seed in range(60):
        length = max(2 ** random.integers(13) + random.choice([-1, 0, 1, 37]), 0)
        shape = random.permutation([length, random.integers(0, 4), random.choice([1, 9])])
        assert_sorts(awkward(shape, dtype, seed), random.choice([None, 0, 1, -1]))


@pytest.mark.parametrize("dtype", ["uint8", "float32", "int64"])
@pytest.mark.parametrize("shape", [(1, 300_007), (3, 65_537), (20_001, 5)])
def test_long_and_thin_shapes_sort(shape, dtype):
    assert_sorts(awkward(shape, dtype), 1)


@pytest.mark.parametrize("dtype", ["int32", "int64"])
def test_regular_patterns_sort(dtype):
    ramp = np.arange(70_000, dtype=dtype)
    largest = np.full_like(ramp, np.iinfo(dtype).max)
    assert_sorts(np.stack([ramp, ramp[::-1], ramp % 7, ramp * 0, largest]), 1)


def test_sorting_keeps_every_bit():
    bits = np.arange(1 << 16, dtype="uint16")
    result = cp.sort(cp.asarray(bits).view("float16")).get()
    np.testing.assert_array_equal(np.sort(result.view("uint16")), bits)


def test_views_sort_in_place_and_pending_readers_see_the_old_values():
    def compute(xp, a):
        before = a + 0
        a[::2, 1:].sort(0)
        return a, before

    assert_like_numpy(compute, sample((9, 4), "int32"))


def test_sorting_needs_at_most_twice_the_data_as_scratch():
    code = """
        for dtype, routine in ("f", cp.sort), ("f", cp.argsort), ("q", cp.sort), ("q", cp.argsort):
            a = cp.asarray(np.zeros(1 << 21, dtype))
            with cp.profile() as profile:
                result = routine(a)
            print((profile.peak_memory - a.nbytes - result.nbytes) / a.nbytes)
            del result
    """
    assert max(map(float, run_code(code).split())) < 2.1


def test_descending_sorts_are_stable_too():
    a = sample((3, 50), "int8") // 20
    assert_matches(cp.sort(cp.asarray(a), descending=True), -np.sort(-a))
    assert_matches(cp.argsort(cp.asarray(a), 0, descending=True), np.argsort(-a, 0, kind="stable"))


def test_lexsort():
    keys = [sample((3, 500), dtype, seed=k) // 40 for k, dtype in enumerate(["b", "i", "q"])]
    assert_like_numpy(lambda xp, *keys: [xp.lexsort(keys), xp.lexsort(keys, 0)], *keys)
    assert_like_numpy(lambda xp, keys: xp.lexsort(keys), keys[1])


@pytest.mark.parametrize("dtype", ["int8", "float32", "int64"])
@pytest.mark.parametrize("shape", [(3, 50), (1, 2 * SELECTED + 3), (17, 8200), (40, 1100)])
def test_partition(shape, dtype):
    a = awkward(shape, dtype)
    device, ordered = cp.asarray(a), np.sort(a)
    for kth in [0], [shape[1] // 3], [-1], [2, -3], [7, 7, 6]:
        indices = cp.argpartition(device, kth).get()
        np.testing.assert_array_equal(np.sort(indices), np.indices(shape)[1])
        for result in cp.partition(device, kth).get(), np.take_along_axis(a, indices, 1):
            for k in kth:
                np.testing.assert_array_equal(result[:, k], ordered[:, k])
                result[:, :k].sort(), result[:, k:].sort()
            np.testing.assert_array_equal(result, ordered)


@pytest.mark.parametrize("shape", [(4, 5, 6), (2, SELECTED // 2 + 1, 1)])
@pytest.mark.parametrize("axis", [None, 1, (0, 2)])
def test_medians_and_quantiles(shape, axis):
    def compute(xp, a):
        methods = ["linear", "lower", "higher", "nearest", "midpoint"]
        return [
            xp.median(a, axis, keepdims=True),
            xp.percentile(a, 30, axis),
            *(xp.quantile(a, q, axis, method=method) for method in methods),
        ]

    q = np.array([0.125, 1], "float32")
    assert_like_numpy(compute, sample(shape, "float32"), ulps=4, scale=4)


@pytest.mark.filterwarnings("ignore:All-NaN slice", "ignore:invalid value")
@pytest.mark.parametrize("length", [6, SELECTED])
def test_nan_spoils_a_median_but_not_a_nanmedian(length):
    a = sample((4, length), "float32")
    a[1, 0] = a[2, :2] = a[3] = np.nan
    assert_like_numpy(
        lambda xp, a: [xp.median(a, 1), xp.nanmedian(a, 1), xp.quantile(a, 0.5, 1)], a, ulps=2
    )


def test_a_long_median_neither_sorts_nor_waits():
    a = cp.asarray(sample(SELECTED, "float32"))
    with cp.profile() as profile:
        median = cp.median(a)
    assert profile.downloads == 0
    assert not {"sort_pieces", "distribute"} & {kernel.name for kernel in profile.kernels}
    assert_matches(median, np.median(a.get()))


@every_dtype
def test_searchsorted(dtype):
    table, values = np.sort(awkward(300, dtype)), awkward((7, 9), dtype, seed=1)
    assert_like_numpy(
        lambda xp, a, v: [xp.searchsorted(a[:n], v, side) for n in (0, 1, 300) for side in SIDES],
        table,
        values,
    )


def test_searchsorted_with_a_sorter_or_a_number():
    a = sample(50, "int8")
    numbers = [3, 1000, 2.5, np.nan]
    assert_like_numpy(
        lambda xp, a, order: [a.searchsorted(v, sorter=order) for v in numbers], a, a.argsort()
    )


@pytest.mark.parametrize("dtype", [d for d in DTYPES if d.char in "?iqf"], ids=str)
def test_unique(dtype):
    a = awkward((30, 20), dtype)
    assert_like_numpy(lambda xp, a: [xp.unique(a), *xp.unique(a, True, True, True)], a)
    assert_like_numpy(lambda xp, a: [*xp.unique_all(a[:0]), *xp.unique_counts(a)], a)
    rows = (sample((40, 2, 2), "int8") > 0).astype(dtype)
    for axis in 0, -1:
        assert_like_numpy(lambda xp, a, axis=axis: xp.unique(a, True, True, True, axis), rows)


@pytest.mark.parametrize("size", [0, 80])
def test_set_routines(size):
    def compute(xp, a, b):
        routines = [xp.isin, xp.intersect1d, xp.union1d, xp.setdiff1d, xp.setxor1d]
        return [*(f(a, b) for f in routines), *xp.intersect1d(a, b, return_indices=True)]

    assert_like_numpy(compute, sample((9, 9), "int32"), sample(size, "int8", seed=1))


@pytest.mark.parametrize("options", [{}, {"left": -9, "right": 9}, {"period": 3}])
@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_interp(dtype, options):
    points = np.sort(sample(20, "float64")) / 2
    x = np.concatenate([sample(99, "float64", seed=1), points, [np.nan]])
    assert_like_numpy(
        lambda xp, *a: xp.interp(*a, **options).real, x, points, sample(20, dtype), ulps=8, scale=4
    )


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda a: cp.sort(a, 2), np.exceptions.AxisError, "axis 2"),
        (lambda a: cp.sort(a[0, 0]), np.exceptions.AxisError, "dimension 0"),
        (lambda a: cp.sort(a, kind="bubble"), ValueError, "kind"),
        (lambda a: cp.sort(a.get()), TypeError, "asarray"),
        (lambda a: cp.lexsort([a, a[0]]), ValueError, "same shape"),
        (lambda a: cp.partition(a, 3), ValueError, "kth"),
        (lambda a: cp.searchsorted(a, 1), ValueError, "one dimension"),
        (lambda a: cp.searchsorted(a[0], 1, "middle"), ValueError, "side"),
        (lambda a: cp.quantile(a, [0.5, 2]), ValueError, "range"),
        (lambda a: cp.quantile(a[:0], 0.5), IndexError, "empty"),
    ],
)
def test_bad_arguments_are_refused(call, error, message):
    with pytest.raises(error, match=message):
        call(cp.ones((2, 3), "float32"))

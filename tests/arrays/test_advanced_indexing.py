"""Indexing with integer and boolean arrays."""

import numpy as np
import pytest
from support import LARGE, assert_like_numpy, assert_matches, every_dtype, sample

import clpy as cp

pytestmark = pytest.mark.portable


def random_key(random, shape):
    """Any kind of index for `shape`. It may be one that NumPy refuses."""
    key, axis, count = [], 0, random.integers(0, 4)
    while axis < len(shape) and random.random() < 0.9:
        extent, kind = shape[axis], random.integers(9)
        if kind == 0:
            key.append(int(random.integers(-extent, extent)))
        elif kind in (1, 2):
            key.append(slice(random.choice([None, 1]), None, random.choice([1, -1, 2])))
        elif kind in (3, 4, 5):
            size = [(), (count,), (2, 1), (2, count)][random.integers(4)]
            indices = np.asarray(random.integers(-extent, extent, size), "int16")
            key.append(indices.tolist() if kind == 5 else indices)
        elif kind == 6:
            key.append(random.random(shape[axis : axis + random.integers(1, 4)]) < 0.5)
            axis += key[-1].ndim - 1
        else:
            key.append([None, None, True, False, ...][random.integers(5)])
            axis = len(shape) if key[-1] is ... else axis - 1
        axis += 1
    return tuple(key)


@pytest.mark.parametrize("seed", range(4))
def test_random_indices_read_and_write_as_in_numpy(seed):
    random = np.random.default_rng(seed)
    for _ in range(150):
        shape = tuple(random.integers(1, 5, random.integers(0, 5)))
        host = np.arange(np.prod(shape), dtype="int32").reshape(shape)
        device = cp.asarray(host)
        if shape and random.random() < 0.5:
            host, device = host.T[::-1], device.T[::-1]
        key = random_key(random, host.shape)
        ours = tuple(cp.asarray(k) if isinstance(k, np.ndarray) else k for k in key)
        try:
            expected = host[key]
        except IndexError:
            with pytest.raises(IndexError):
                device[ours]
            continue
        assert_matches(device[ours], expected)
        # The value depends only on the element, so it does not matter which write wins.
        for value in -expected, 7:
            host[key], device[ours] = value, cp.asarray(value)
            assert_matches(device, host)


@every_dtype
def test_masks_and_indices_on_every_dtype(dtype):
    def compute(xp, a, mask):
        picked = [a[mask], a[[3, -1, 3]]]
        a[mask] = a[mask][::-1]
        a[~mask] = 1
        return [*picked, a]

    assert_like_numpy(compute, sample(70, dtype), sample(70, bool, seed=1))


@pytest.mark.parametrize("density", [0, 0.001, 0.5, 1])
def test_long_masks(density):
    mask = np.random.default_rng(0).random((3, LARGE)) < density
    assert_like_numpy(
        lambda xp, a, m: [a[m], a[1, 3:][m[1, 3:]], a[:, m[2]], *m.nonzero(), xp.argwhere(m)],
        sample(mask.shape, "float32"),
        mask,
    )


def test_any_byte_but_zero_is_true_in_a_mask():
    assert cp.flatnonzero(cp.arange(256, dtype="uint8").view(bool)).tolist() == [*range(1, 256)]


def test_indices_wrap_around():
    a = cp.arange(5)
    assert a[cp.array([5, -6, 2**62, -(2**63)])].tolist() == [0, 4, 4, 2]
    assert a[cp.array([2**64 - 1], "uint64")].tolist() == [0]
    a[[11]] = -1
    assert a.take([6, -4]).tolist() == [-1, -1]


@pytest.mark.parametrize("extent", [1, 2, 3, 1000, 2**16, LARGE])
def test_indices_of_any_size_wrap_exactly(extent):
    random = np.random.default_rng(extent)
    indices = random.integers(-(2**63), 2**63, LARGE) >> random.integers(0, 64, LARGE)
    for each in indices, indices // extent * extent, indices.view("uint64"):
        assert_matches(cp.arange(extent)[cp.asarray(each)], (each % extent).astype("int64"))


def test_values_may_overlap_their_target():
    def compute(xp, a):
        a[xp.arange(a.size)[::-1]] = a
        return a

    assert_like_numpy(compute, sample(LARGE, "int32"))


def test_masked_assignment_of_one_value_is_one_launch_and_no_wait():
    a = cp.asarray(sample((LARGE, 2), "float32"))
    expected = np.maximum(a.get(), 0)
    with cp.profile() as profile:
        a[a < 0] = 0
        cp.cuda.Device().synchronize()
    assert (profile.launches, profile.downloads) == (1, 0)
    assert_matches(a, expected)


@pytest.mark.parametrize(
    ("key", "message"),
    [
        (np.array([0.5]), "integer or boolean"),
        (1.5, "integer or boolean"),
        ("x", "valid indices"),
        ([True, False], "did not match"),
        (([0, 1], [0, 1, 2]), "broadcast"),
        (([0], [0], [0]), "too many"),
    ],
)
def test_bad_indices_are_refused(key, message):
    with pytest.raises(IndexError, match=message):
        cp.zeros((3, 4), "int32")[key]


def test_bad_values_are_refused():
    a = cp.arange(6)
    with pytest.raises(ValueError, match="broadcast"):
        a[a > 2] = cp.arange(2)
    with pytest.raises(IndexError, match="empty"):
        a[:0][[0]]


def test_routines_that_take():
    def compute(xp, a, i):
        return [
            xp.take(a, i),
            a.T.take(i[0], 1),
            xp.take_along_axis(a, i[:, :2], 1),
            xp.choose(i, [a, -a, a[0]]),
            xp.choose(i * 2 - 1, a, mode="clip"),
            xp.compress([0, 1, 1], a, 1),
            xp.extract(a > 0, a),
            xp.select([a > 50, a > 0], [a, -a], 7),
            xp.repeat(a, 2, 0),
            xp.repeat(a, i[0], 1),
            xp.repeat(a[:0], i[0, :0]),
            *xp.where(a > 0),
        ]

    indices = np.array([[0, 2, 0, 1], [1, 1, 0, 2], [2, 0, 1, 1]])
    assert_like_numpy(compute, sample((3, 4), "int32"), indices)


@pytest.mark.parametrize(
    "write",
    [
        lambda xp, a, v: xp.put(a, [1, -1, 7], v),
        lambda xp, a, v: a.put([-5, 99], v, mode="clip"),
        lambda xp, a, v: xp.place(a, a > 0, v),
        lambda xp, a, v: xp.putmask(a, a > 0, v),
        lambda xp, a, v: xp.putmask(a, a > 0, 5),
        lambda xp, a, v: xp.put_along_axis(a, a.argsort(1)[:, :2], v, 1),
    ],
)
def test_routines_that_put_write_through_a_view(write):
    def compute(xp, a, v):
        write(xp, a.T[1:], v)
        return a

    assert_like_numpy(compute, sample((4, 4), "int32"), np.array([111, 222], "int32"))


def test_routines_that_check_their_indices():
    a = cp.arange(3)
    with pytest.raises(IndexError, match="out of bounds"):
        a.put([3], 0, mode="raise")
    with pytest.raises(ValueError, match="invalid entry"):
        a.choose([1, 2])
    with pytest.raises(ValueError, match="negative"):
        a.repeat([2, -1, 2])


@pytest.mark.parametrize("dtype, default", [("i", 0.5), ("?", 5), ("f", 2j), ("f", 0.5), ("B", 7)])
def test_select_keeps_its_default_whole(dtype, default):
    def compute(xp, a):
        return xp.select([xp.arange(4) > 1], [a], default)

    assert_like_numpy(compute, sample(4, dtype))


def test_a_condition_selects_nothing_beyond_the_array():
    a, condition = cp.arange(6).reshape(2, 3), cp.asarray([0, 1, 0, 0, 0, 0, 1])
    assert cp.compress(condition[:6], a, -1).tolist() == [[1], [4]]
    for axis in (None, 0, -1):
        with pytest.raises(IndexError, match="out of bounds"):
            a.compress(condition, axis)
    with pytest.raises(IndexError, match="out of bounds"):
        cp.extract(condition, a)

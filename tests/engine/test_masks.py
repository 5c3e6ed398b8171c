"""What a mask selects is counted once, and compacted only if it must be."""

import numpy as np
import pytest
from support import LARGE, assert_like_numpy, assert_matches, sample

import clpy as cp

pytestmark = pytest.mark.portable
sizes = pytest.mark.parametrize("size", [3, 70, LARGE])


def kernels_of(work):
    with cp.profile() as profile:
        kept = work()  # noqa: F841
    return str(profile), profile


def update_in_place(xp, x, y):
    x[x > y] *= -3
    return x


def update_from_two(xp, x, y):
    m = x > y
    x[m] = x[m] * y[m] - y[m] + y[0]
    return x, y


def update_a_view(xp, x, y):
    m = y[1:] > 0
    x[::-1][1:][m] = y[:-1][m] // 3
    return x


def read_after_writes(xp, x, y):
    m = x > y
    chosen = x[m]
    x += 1
    m[::2] = False
    return chosen, x[m], y[m]


def write_back_after_writes(xp, x, y):
    m = x > y
    chosen = x[m] + y[m]
    x[1:] = 7
    y[...] = 0
    x[m] = chosen
    return x, chosen


def write_through_another_mask(xp, x, y):
    m = x > y
    y[m[::-1].copy()] = x[m]
    return y


def write_after_the_mask_moved(xp, x, y):
    m = x > y
    chosen = x[m]
    m[...] = xp.roll(m, 1)
    y[m] = chosen
    return y


def write_in_another_order(xp, x, y):
    m = x > y
    chosen = x[m]
    y[m] = chosen[::-1] + chosen + xp.arange(len(chosen))
    return y


def write_what_was_changed(xp, x, y):
    m = x > y
    chosen = x[m]
    chosen[:1] = 5
    y[m] = chosen
    chosen += 1
    x[m] = chosen
    return x, y


def write_another_dtype(xp, x, y):
    m, z = x > y, xp.zeros(len(x), "f")
    z[m] = x[m].astype("b") / 4
    y[m] = x[m].view("Q") >> 60
    return y, z


def reduce_selections(xp, x, y):
    m = x >= x.min() // 2
    chosen = x[m]
    return chosen.sum(), chosen.min(), (y[m] > 90).any(), (chosen - chosen[0]).max(keepdims=True)


def parts_of_one_mask(xp, x, y):
    m = x > y
    return x[1:][m[1:]].sum(), x[:-1][m[:-1]].sum(), x[m], xp.flatnonzero(m)


@sizes
@pytest.mark.parametrize(
    "compute",
    [
        update_in_place,
        update_from_two,
        update_a_view,
        read_after_writes,
        write_back_after_writes,
        write_through_another_mask,
        write_after_the_mask_moved,
        write_in_another_order,
        write_what_was_changed,
        write_another_dtype,
        reduce_selections,
        parts_of_one_mask,
    ],
)
def test_selections_match_numpy(compute, size):
    assert_like_numpy(compute, sample(size, "l"), sample(size, "l", seed=1))


def test_what_a_mask_leaves_out_has_no_effect():
    def compute(xp, x):
        m = xp.isfinite(x)
        before = x[m].sum(), x[m].max(), x[m].prod(), x[m].var()
        x.T[m.T] = 1 / x.T[m.T]
        return x, *before

    assert_like_numpy(compute, np.array([[1, np.nan, 4], [np.inf, -2, 1]]))


def test_a_masked_update_and_a_masked_mean_compact_nothing():
    x, y = cp.asarray(sample(LARGE, "f")), cp.asarray(sample(LARGE, "f", seed=1))

    def work():
        m = x > 0
        x[m] = x[m] ** 2 + y[m]
        return y[m].mean()

    text, profile = kernels_of(work)
    assert "compact" not in text
    assert profile.downloads == 1


def test_dear_work_on_a_few_elements_is_not_done_on_all():
    x = cp.asarray(sample(LARGE, "f"))

    def work():
        m = x > 3.99
        x[m] = cp.tan(x[m]) ** x[m]

    assert "compact" in kernels_of(work)[0]


def test_a_users_code_never_sees_what_the_mask_left_out():
    steps = cp.ElementwiseKernel(
        "int64 n", "int64 k", "k = 0; for (long v = n; v != 1; v /= 2) k++;", "halvings"
    )
    x = cp.array([8, 0, 2, 0])
    m = x > 0
    x[m] = steps(x[m])
    assert_matches(x, np.array([3, 0, 1, 0]))


def test_a_mask_is_counted_again_after_any_kind_of_write():
    x, m = cp.arange(4), cp.array([True, False, False, False])
    assert x[m].tolist() == [0]
    m.set(np.array([True, True, False, False]))
    assert x[m].tolist() == [0, 1]
    cp.RawKernel('extern "C" __global__ void k(bool* m) { m[2] = true; }', "k")((1,), (1,), (m,))
    assert x[m].tolist() == [0, 1, 2]
    m.view("B")[3] = 1
    assert x[m].tolist() == [0, 1, 2, 3]

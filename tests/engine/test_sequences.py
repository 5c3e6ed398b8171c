"""Jobs that share a launch: slabs of rows that stay in the cache, and the tiny jobs of a loop."""

import numpy as np
import pytest
from support import CAPABILITIES, LARGE, assert_like_numpy

import clpy as cp

VALUES = max(4 * CAPABILITIES["cache_bytes"], 2 * CAPABILITIES["interpret_up_to"])
VALUES = max(VALUES, 17_000 * CAPABILITIES["compute_units"])


def table(columns):
    """With a prime number of rows, so that the last slab is short."""
    rows = VALUES // columns + 1
    while any(rows % k == 0 for k in range(2, int(rows**0.5) + 1)):
        rows += 1
    return np.random.default_rng(columns).random((rows, columns), "f")


def softmax(xp, x):
    e = xp.exp(x - x.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


def rotate_columns(xp, x):
    for _ in range(3):
        x = xp.stack([x[:, 1] + 1, x[:, 2] * 2, x[:, 0] - x[:, 1]], axis=1)
    return x


def reads_other_rows(xp, x):
    shifted = x - x.min(axis=1, keepdims=True)
    shifted[:, 0] += 1
    return shifted[::-1] / shifted.max(axis=1, keepdims=True)


def reuses_a_buffer_with_other_rows(xp, x):
    """The dead `wide` has the size of `narrow`, whose rows are half as long."""
    wide = x * 2
    wide[:, 0] = 1
    totals = wide.sum(axis=1, keepdims=True)
    del wide
    narrow = xp.empty((2 * len(x), x.shape[1]), "e")
    narrow[: len(x)] = totals
    narrow[len(x) :] = 0
    return narrow


def run(program, host):
    x = cp.asarray(host)
    with cp.profile() as profile:
        result = program(cp, x)
    tolerance = 2e-3 if result.dtype == "e" else 1e-5
    np.testing.assert_allclose(result.get(), program(np, host), tolerance, 1e-6)
    return profile


@pytest.mark.portable
@pytest.mark.parametrize(
    ("program", "columns"), [(softmax, 37), (softmax, 1000), (rotate_columns, 3)]
)
def test_work_along_rows_shares_a_launch(program, columns):
    # The short slab has a launch of its own, and a tape can be as short as three jobs.
    most = 2 if CAPABILITIES["max_argument_bytes"] > 2048 else 8
    profile = run(program, table(columns))
    assert profile.launches <= most
    assert all(kernel.name.startswith("sequence") for kernel in profile.kernels)


@pytest.mark.portable
@pytest.mark.parametrize("program", [reads_other_rows, reuses_a_buffer_with_other_rows])
def test_work_across_rows_waits_for_every_slab(program):
    run(program, table(40))


def relax(xp, u, steps):
    u = u.copy()
    for step in range(steps):
        u[1:-1] = 0.5 * (u[:-2] + u[2:])
        u[0] = u[-2] + step % 3
        u /= u.max()
    return u


@pytest.mark.portable
@pytest.mark.skipif(not CAPABILITIES["interpret_up_to"], reason="every job is compiled alone")
def test_the_tiny_jobs_of_a_loop_share_launches():
    host = np.random.default_rng(0).random(301, "f")
    first = relax(cp, cp.asarray(host), 1000)
    with cp.profile() as profile:
        again = relax(cp, cp.asarray(host), 1000)
    assert profile.launches < 2000
    for result in (first, again):
        np.testing.assert_allclose(result.get(), relax(np, host, 1000), 1e-3)


def test_interleaved_regions_are_written_in_place():
    host = np.random.default_rng(0).random((400, 400), "f")
    u = cp.asarray(host)
    with cp.profile() as profile:
        u[1:-1:2, 1:-1:2] = u[:-2:2, 1:-1:2] + u[1:-1:2, 2::2]
    host[1:-1:2, 1:-1:2] = host[:-2:2, 1:-1:2] + host[1:-1:2, 2::2]
    assert profile.launches == 1
    np.testing.assert_array_equal(u.get(), host)


@pytest.mark.parametrize("dtype", "BfF")
@pytest.mark.parametrize("step", [-1, 2, 3, 4, 5])
def test_every_lane_of_a_spaced_view_is_moved(dtype, step):
    host = np.arange(abs(step) * LARGE).astype(dtype)
    host += 1j * host[::-1] if dtype == "F" else 0
    source, target, expected = cp.asarray(host), cp.zeros_like(host), np.zeros_like(host)
    target[::step], expected[::step] = source[::step], host[::step]
    np.testing.assert_array_equal(target.get(), expected)


@pytest.mark.portable
def test_a_repeated_plan_notices_each_small_difference():
    def program(xp, x, y):
        kept = []
        for step in range(1300):
            odd = step - 1000 if step % 50 == 0 else 0
            before = x if odd == 50 else None
            shifted = y[1:] if odd == 100 else y[:-1]
            x = (x * 3 + (x[:1] if odd == 150 else shifted) + (2 if odd == 200 else 1)) % 1009
            y[1:] += x[::-1] if odd == 250 else x
            kept += [int(y.sum())] + ([] if before is None else [before])
        return [xp.asarray(sum(kept)), x, y]

    assert_like_numpy(program, np.arange(100), np.arange(101))

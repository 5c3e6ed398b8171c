"""What fuses, what is stored, and what is compiled."""

import numpy as np
import pytest
from support import LARGE, assert_like_numpy, assert_matches, sample

import clpy as cp

pytestmark = pytest.mark.portable

ROWS, COLUMNS = 1 << 14, 16
BYTES = 4 * ROWS * COLUMNS


def on_device(count, shape=(ROWS, COLUMNS)):
    return [cp.asarray(sample(shape, "f", seed)) for seed in range(count)]


def used_bytes():
    cp.cuda.Device().synchronize()
    return cp.get_default_memory_pool().used_bytes()


def haversine(xp, a, b, c, d):
    h = xp.sin((c - a) / 2) ** 2 + xp.cos(a) * xp.cos(c) * xp.sin((d - b) / 2) ** 2
    return 2 * xp.arcsin(xp.sqrt(xp.abs(h)) / 2)


ONE_LAUNCH = {
    "product and sum": lambda xp, a, b, c, d: a * b + c,
    "trigonometry": haversine,
    "stencil": lambda xp, u, *_: u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:],
    "row distance": lambda xp, a, b, *_: ((a - b) ** 2).sum(axis=1),
    "views of results": lambda xp, a, b, *_: (a + b).T[::2, ::-1] * (a[0] * 2)[::2, None],
    "casts": lambda xp, a, b, *_: xp.where((a > b).astype("b") * 3, a.astype("i"), -1),
    "generators": lambda xp, a, *_: a * xp.arange(COLUMNS, dtype="f") + xp.ones_like(a),
}


@pytest.mark.parametrize("name", ONE_LAUNCH)
def test_an_expression_is_one_launch_with_no_temporaries(name):
    inputs = on_device(4)
    before = used_bytes()
    with cp.profile() as profile:
        result = ONE_LAUNCH[name](cp, *inputs)
    assert (profile.launches, profile.transfers) == (1, 0)
    assert profile.peak_memory - before <= 1.125 * result.nbytes + 512
    assert_matches(result, ONE_LAUNCH[name](np, *(x.get() for x in inputs)), ulps=64, scale=30)


@pytest.mark.parametrize("size", [10, LARGE])
def test_new_sizes_and_scalars_compile_nothing(size):
    def run(count, factor):
        a = cp.asarray(np.ones(count, "f"))
        with cp.profile() as profile:
            result = a * factor + a[::-1]
        assert result[0] == factor + 1
        return profile

    run(size, 2.0)
    assert not run(size + 64, 3.5).builds


def test_small_expressions_are_interpreted_until_they_are_hot():
    if not cp.cuda.Device().capabilities["interpret_up_to"]:
        pytest.skip("the interpreter is masked")
    a = cp.asarray(np.arange(1000, dtype="H"))
    with cp.profile() as profile:
        totals = {((a ^ 5) * a - (a >> 1)).get().tobytes() for _ in range(1000)}
    routes = [launch.interpreted for launch in profile.kernels]
    assert routes[0] and not routes[-1] and routes == sorted(routes, reverse=True)
    assert len(totals) == 1


def test_nothing_runs_until_it_is_needed_and_garbage_never_does():
    (a,) = on_device(1)
    with cp.profile() as profile:
        cp.exp(a) + 1
    assert profile.launches == 0


def test_several_results_share_a_pass():
    a, b = on_device(2)
    with cp.profile() as maps:
        results = a + b, a - b, cp.sin(a + b)
    with cp.profile() as folds:
        results = a.sum(1), (a * b).max(1), b.argmin(1)
    assert (maps.launches, folds.launches, len(results)) == (1, 1, 3)


def test_a_dead_input_donates_its_buffer():
    a, b = on_device(2)
    before = used_bytes()
    with cp.profile() as profile:
        a += b
        a *= 2
        b = cp.sqrt(abs(b))
    assert (profile.launches, profile.peak_memory) == (1, before)


def test_assignment_computes_straight_into_the_view():
    a, b = on_device(2)
    before = used_bytes()
    with cp.profile() as profile:
        a[1:-1, ::2] += b[2:, 1::2] * 3
    assert (profile.launches, profile.peak_memory) == (1, before)


def test_a_broadcast_is_reduced_without_being_stored():
    (points,) = on_device(1, (2000, 3))
    before = used_bytes()
    with cp.profile() as profile:
        nearest = ((points[:, None] - points[None, :500]) ** 2).sum(axis=(1, 2))
    assert profile.peak_memory - before < 100 * nearest.nbytes


def test_a_short_axis_fuses_with_what_follows():
    (points,) = on_device(1, (20_000, 3))
    with cp.profile() as profile:
        nearest = cp.sqrt(((points[:, None] - points[None, :16]) ** 2).sum(axis=2)).argmin(axis=1)
    assert (profile.launches, nearest[:16].tolist()) == (1, list(range(16)))


def test_what_a_write_replaces_is_not_computed():
    def compute(xp, u):
        new = xp.exp(u)
        new[1:-1, 1:-1] = u[2:, 2:]
        return new

    (u,) = on_device(1)
    with cp.profile() as profile:
        result = compute(cp, u)
    assert_matches(result, compute(np, u.get()), ulps=4)
    # Only the border is left for the first expression, which is small enough to interpret.
    border = [launch.interpreted for launch in profile.kernels if "exp" in launch.name]
    assert all(border) or not cp.cuda.Device().capabilities["interpret_up_to"]


def test_a_dear_result_that_is_read_often_is_computed_once():
    a, b = on_device(2)
    with cp.profile() as profile:
        row = cp.tanh(a[0])
        result = row * b
        del row
    assert [("tanh" in launch.name) for launch in profile.kernels] == [True, False]
    assert result.shape == b.shape


def test_a_result_that_is_never_read_does_not_hoard_its_inputs():
    x, p = on_device(2, 1 << 21)
    before = used_bytes()
    with cp.profile() as profile:
        for _ in range(12):
            x += p
            p = p[::-1] * 0.5
            p[0].item()
    assert profile.peak_memory - before <= 4 * x.nbytes


def test_a_long_loop_settles_on_a_few_kernels():
    x, v = on_device(2, LARGE)

    def steps(x, v):
        with cp.profile() as profile:
            for _ in range(500):
                v = v - 0.01 * x
                x = x + 0.01 * v
        return profile

    assert len(steps(x, v).builds) <= 8
    assert steps(x, v).launches < 50


def test_the_profile_counts_transfers_and_names_the_line():
    with cp.profile() as profile:
        (cp.asarray(np.ones(100, "f")) * 2).get()
    assert (profile.uploads, profile.upload_bytes) == (1, 400)
    assert (profile.downloads, profile.download_bytes) == (1, 400)
    assert profile.kernels[0].line.startswith(f"{__file__}:")
    assert 0 <= profile.kernel_seconds < profile.seconds
    assert "fused_multiply" in str(profile)


@pytest.mark.parametrize("size", [100, LARGE])
def test_the_parts_of_a_pending_complex_result_fuse(size):
    host = sample(size, "F")
    z = cp.asarray(host)
    with cp.profile() as profile:
        power = (w := z * 2 + 1j).real - w.imag
        del w
    assert profile.launches == 1
    np.testing.assert_array_equal(power.get(), (host * 2).real - (host * 2 + 1j).imag)


@pytest.mark.parametrize("shape", [(1, 17, LARGE // 17 + 1), (19, 3, LARGE // 57 + 1)])
def test_a_transposed_copy_moves_every_element(shape):
    host = sample(shape, "f")
    np.testing.assert_array_equal(cp.asarray(host).T.copy("C").get(), host.T)


def test_reading_neighbouring_elements_waits_once_and_sees_every_write():
    x = cp.arange(1000)
    with cp.profile() as profile:
        assert [int(x[k]) for k in range(100)] == list(range(100))
    assert profile.downloads == 1
    x[7] = -1
    assert int(x[7]) == -1
    x[8:9].set(np.array([-2]))
    assert int(x[8]) == -2
    cp.RawKernel('extern "C" __global__ void k(long long* x) { x[9] = -3; }', "k")((1,), (1,), (x,))
    assert (int(x[9]), int(x[-1]), int(x.view("B")[80])) == (-3, 999, 10)


def test_a_loop_that_fills_new_arrays_keeps_few_of_the_old():
    x = cp.zeros(1 << 19)
    before = used_bytes()
    with cp.profile() as profile:
        for step in range(20):
            new = cp.empty_like(x)
            new[0], new[1:] = step, x[:-1]
            x = new
    assert profile.peak_memory - before <= 4 * x.nbytes
    assert x[:20].tolist() == list(range(19, -1, -1))


@pytest.mark.parametrize("shape", [(64, 1100), (1001, 67), (67, 3, 345), (5, 131, 101)])
def test_rows_that_share_an_operand_are_each_reduced_once(shape):
    a, x = sample(shape, "i"), sample(shape[-1], "i", seed=1)
    assert_matches(cp.asarray(a) @ cp.asarray(x), a @ x)
    axes = tuple(range(1, a.ndim))
    assert_matches((cp.asarray(a) - cp.asarray(x)).max(axes), (a - x).max(axes))


def test_a_roll_of_a_roll_is_not_stored():
    (x,) = on_device(1)
    with cp.profile() as profile:
        total = sum(cp.roll(cp.roll(x, i, 0), j, 1) for i in (-1, 1) for j in (-1, 1))
    assert profile.launches == 1
    host = x.get()
    assert_matches(total, sum(np.roll(host, (i, j), (0, 1)) for i in (-1, 1) for j in (-1, 1)))


@pytest.mark.parametrize(("shape", "dtype"), [((5, 6), "l"), ((40, 50, 41), "b")])
def test_a_roll_of_a_roll_sees_only_the_writes_that_it_should(shape, dtype):
    def compute(xp, x):
        first, second, third = (xp.roll(x[::-1], 2, 0) for _ in range(3))
        results = [xp.roll(first, (-3, 1), (0, -1)), xp.roll(first.reshape(shape[::-1]), 1, 1)]
        results += [xp.roll(first[1:], 1, 1), xp.roll(first.view(dtype.upper()), 1, 1)]
        second[1] = 0
        results.append(xp.roll(second, 1, 1))
        x += 1
        return *results, xp.roll(third, 1, 1)

    assert_like_numpy(compute, sample(shape, dtype))


@pytest.mark.parametrize("axis", [None, 0, 1])
def test_a_scan_takes_over_the_buffer_of_a_dead_source_only(axis):
    host = sample((ROWS, COLUMNS), "i")
    x = cp.asarray(host)
    before = used_bytes()
    with cp.profile() as profile:
        result = (x + 1).cumsum(axis, "i") * 2
    assert profile.peak_memory - before < 1.5 * BYTES
    of_live, of_old = x.cumsum(axis, "i"), x.cumsum(axis, "i")
    assert_matches(of_live, host.cumsum(axis, "i"))
    x[1:] = 0
    assert_matches(of_old, host.cumsum(axis, "i"))
    assert_matches(result, (host + 1).cumsum(axis, "i") * 2)

"""Ranges, `benchmark` and its magic."""

from types import SimpleNamespace

import pytest

import clpy as cp
from clpy.cuda import nvtx
from clpyx import profiler


def test_ranges_hold_the_work_that_was_asked_for_in_them():
    @profiler.time_range()
    def double(x):
        return x * 2

    with cp.profile() as profile:
        x = cp.arange(4, dtype="i")
        with profiler.time_range("both"):
            y = double(double(x))
            nvtx.Mark("mark")
        with profiler.profile():
            y.get()
    summary = [(name, depth, inner.launches) for name, depth, inner in profile.ranges]
    assert summary[:4] == [("both", 0, 2), ("double", 1, 1), ("double", 1, 1), ("mark", 1, 0)]
    assert profile.ranges[4].name == "profiler" and profile.ranges[4].profile.downloads == 1
    assert profile.launches == 3 and "2x    double (2 launches)" in str(profile)


def test_a_range_that_began_outside_a_profile_does_nothing():
    nvtx.RangePush("outside")
    with cp.profile() as profile:
        nvtx.RangePop()
        nvtx.RangePop()
    assert profile.ranges == []


def test_an_open_range_ends_with_its_profile():
    with cp.profile() as profile:
        nvtx.RangePush("open")
        kept = cp.ones(3, "i")
    more = kept + 1
    nvtx.RangePop()
    assert profile.ranges[0].profile.launches == 1 and more[0] == 2


def test_benchmark_computes_every_result():
    x = cp.arange(100, dtype="i")
    with cp.profile() as profile:
        result = profiler.benchmark(cp.negative, (x,), n_repeat=5, n_warmup=2)
    assert profile.launches == 7
    assert result.cpu_times.shape == (5,) and result.gpu_times.shape == (1, 5)
    assert (result.gpu_times > 0).all() and str(result).startswith("negative ")
    assert profiler.benchmark(x.sum, max_duration=0).cpu_times.size == 1
    with pytest.raises(ValueError, match="tuple"):
        profiler.benchmark(cp.negative, x)


def test_the_magic_computes_its_last_expression(capsys):
    magics = []
    shell = SimpleNamespace(
        user_ns={"x": cp.arange(4, dtype="i")},
        transform_cell=str.strip,
        register_magic_function=lambda magic, kind: magics.append(magic),
    )
    profiler.load_ipython_extension(shell)
    with cp.profile() as profile:
        magics[0]("-n 3 --n-warmup=1 -x")
        magics[0]("-n 2 -w 0", "step = 2\nx + step")
    assert profile.launches == 6 and capsys.readouterr().out.count("GPU-0") == 2

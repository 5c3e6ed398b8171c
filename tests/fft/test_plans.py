"""Plans and their cache."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import sample

import clpy as cp
from clpy.cuda import cufft
from clpyx.scipy.fftpack import get_fft_plan


@pytest.fixture
def cache():
    cache = cp.fft.config.get_plan_cache()
    cache.clear()
    yield cache
    cache.set_size(16)
    cache.set_memsize(-1)


def transform(*lengths):
    return [cp.fft.fft(cp.ones(n, "F")) for n in lengths]


def test_the_least_recent_plan_goes_first(cache):
    cache.set_size(2)
    transform(8, 9, 8, 10)
    assert [entry.plan.nx for _, entry in cache] == [10, 8]
    assert "hits / misses: 1 / 3" in repr(cache)


def test_the_memory_limit(cache):
    transform(64)
    cache.set_memsize(cache.get_curr_memsize())
    transform(32)
    assert [entry.plan.nx for _, entry in cache] == [32]
    with pytest.raises(RuntimeError, match="too large"):
        transform(128)


def test_a_disabled_cache_keeps_nothing(cache):
    cache.set_size(0)
    assert transform(4)[0].tolist() == [4, 0, 0, 0]
    assert cache.get_curr_size() == 0


def test_each_thread_has_a_cache(cache):
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(transform, 2).result()[0].tolist() == [2, 0]
    assert cache.get_curr_size() == 0


@pytest.mark.parametrize("shape", [(12,), (6, 10)])
def test_a_plan_in_a_with_block(cache, shape):
    a = sample(shape, "f")
    with get_fft_plan(cp.asarray(a), value_type="R2C") as plan:
        assert cufft.get_current_plan() is plan
        np.testing.assert_allclose(cp.fft.rfftn(cp.asarray(a)).get(), np.fft.rfftn(a), atol=1e-4)
        with pytest.raises(ValueError, match="match"):
            cp.fft.rfftn(cp.asarray(a[1:]))
        with pytest.raises(ValueError, match="another kind"):
            cp.fft.fftn(cp.asarray(a))
    assert (cufft.get_current_plan(), cache.get_curr_size()) == (None, 0)


def test_running_a_plan_directly():
    plan, host = cufft.Plan1d(3000, cufft.CUFFT_C2C, 2), sample((3, 3000), "F")
    a = cp.asarray(host)
    plan.fft(a[:2], a[1:], cufft.CUFFT_INVERSE)
    np.testing.assert_allclose(a[1:].get(), np.fft.ifft(host[:2], norm="forward"), atol=1e-3)
    with pytest.raises(ValueError, match="does not transform"):
        plan.fft(a, plan.get_output_array(a[:2]), cufft.CUFFT_FORWARD)

"""One small case of each family of kernels, for the drivers that are too slow for more.

They run on the last device, so that anything which assumes the first shows where there are two.
"""

import re

import numpy as np
import pytest
import scipy.ndimage
import scipy.special
from support import CAPABILITIES, IS_CPU, assert_like_numpy, assert_matches, sample

import clpy as cp
import clpyx.scipy.ndimage
import clpyx.scipy.special

pytestmark = pytest.mark.portable


@pytest.fixture(autouse=True)
def last_device(capfd, request):
    with cp.cuda.Device(cp.cuda.runtime.getDeviceCount() - 1):
        yield
        cp.cuda.Device().synchronize()
    reports = re.findall(r"(.*)\n\t(?:Kernel|Function): .*", capfd.readouterr().err)
    # Labelling reads parents that other work-items are lowering, and any of the values will do.
    may_race = "label" in request.node.name
    assert not [line for line in reports if not (may_race and "data race" in line)], "by Oclgrind"


def overlap(xp, x):
    x[1:, ::2] += x[:-1, ::2]
    return x


def update(xp, x):
    xp.add.at(x[0], abs(x[1]) % 7, x[2])
    return x


def scipy_of(xp):
    return scipy if xp is np else clpyx.scipy


EXACT = {
    "map": lambda xp, x: xp.where(x > 0, x // 3, x[::-1] << 2).astype("b"),
    "transpose": lambda xp, x: x.T.copy() + x[:, 0],
    "overlap": overlap,
    "reduce": lambda xp, x: (x.sum(), x.max(0), x.argmin(1)),
    "gather": lambda xp, x: x[abs(x[0]) % 5],
    "scan": lambda xp, x: (x.cumsum(), x.cumsum(0)),
    "segments": lambda xp, x: xp.add.reduceat(x, [0, 3, 20], axis=1),
    "compact": lambda xp, x: x[x > 50],
    "sort": lambda xp, x: (xp.sort(x), xp.argsort(x, axis=None, kind="stable")),
    "search": lambda xp, x: xp.searchsorted(xp.arange(-90, 90, 7, dtype="i"), x),
    "update": update,
    "count": lambda xp, x: xp.bincount(abs(x).ravel()),
    "filter": lambda xp, x: scipy_of(xp).ndimage.maximum_filter(x, 3),
    "label": lambda xp, x: scipy_of(xp).ndimage.label(x > 0)[0],
}
ROUNDED = {
    "functions": lambda xp, x: xp.exp(-x * x) + xp.sin(x) / xp.sqrt(1 + abs(x)),
    "halves": lambda xp, x: (x.astype("e") * 3).astype("f"),
    "complex": lambda xp, x: abs((x + 1j) * (x[0] - 2j)),
    "moments": lambda xp, x: (x.mean(0), x.var()),
    "doubles": lambda xp, x: (x.astype("d") ** 2 / 3).sum(1),
    "transform": lambda xp, x: (xp.fft.rfft(x[:4, :60]), xp.fft.ifft(x[:, :2] * 1j, axis=0)),
    "solve": lambda xp, x: xp.linalg.solve(x[:20, :20] + 30 * xp.eye(20, dtype="f"), x[:20, :3]),
    "singular values": lambda xp, x: xp.linalg.svd(x[:9, :6], compute_uv=False),
    "convolve": lambda xp, x: scipy_of(xp).ndimage.convolve(x, x[:3, :3]),
    "special": lambda xp, x: scipy_of(xp).special.erf(x),
}


@pytest.mark.parametrize("name", EXACT)
def test_integers(name):
    assert_like_numpy(EXACT[name], sample((37, 67), "i"))


@pytest.mark.parametrize("name", ROUNDED)
def test_floats(name):
    assert_like_numpy(ROUNDED[name], sample((37, 67), "f"), ulps=64, scale=8)


def test_a_product_that_is_too_large_to_fuse():
    a, b = sample((110, 100), "f"), sample((100, 101), "f", 1)
    assert_like_numpy(lambda xp, a, b: a @ b, a, b, ulps=64, scale=50)


def test_random_numbers():
    values = cp.random.default_rng(0).standard_normal(2000, dtype="f").get()
    assert abs(values.mean()) < 0.1 and abs(values.std() - 1) < 0.1


def test_a_cuda_kernel_with_barriers_shuffles_and_atomics():
    source = """__global__ void total(const int *x, int n, int *sum) {
        __shared__ int mirrored[64];
        if (threadIdx.x >= n) return;
        mirrored[n - 1 - threadIdx.x] = x[threadIdx.x];
        __syncthreads();
        if (threadIdx.x < 32) {
            int part = mirrored[threadIdx.x];
            for (int step = 16; step; step /= 2) part += __shfl_down_sync(~0u, part, step);
            if (threadIdx.x == 0) atomicAdd(sum, part);
        }
    }"""
    total = cp.zeros((), "i")
    cp.RawKernel(source, "total")((3,), (64,), (cp.arange(50, dtype="i")[10:], 40, total))
    assert total == 3 * sum(range(18, 50))


@pytest.mark.skipif(not IS_CPU, reason="a simulator would take minutes")
def test_a_long_loop_is_right_or_raises():
    source = """__global__ void count(int *x, int n) {
        for (int k = 0; k < n; k++) x[0] += x[1];
        if (n > 0) return;
        x[0] = -1;
    }"""
    host, counter = sample(70_000, "i"), cp.asarray([0, 1], "i")

    def count():
        cp.RawKernel(source, "count")((1,), (1,), (counter, host.size))
        assert counter[0] == host.size

    def subtract(length=host.size):
        assert_like_numpy(lambda xp, x: xp.subtract.accumulate(x), host[:length])

    for check in count, subtract:
        if CAPABILITIES["long_loops"]:
            check()
        else:
            with pytest.raises(cp.cuda.runtime.CUDARuntimeError, match="65,535 turns"):
                check()
    subtract(1000)


def test_users_bodies_fuse():
    gap = cp.ElementwiseKernel("T x, T y", "T z", "z = x > y ? x - y : y - x")
    host = sample(300, "i")
    assert_matches(gap(cp.asarray(host), 7).max(), abs(host - 7).max())


def test_arrays_cross_streams_and_devices():
    host = sample(300_000, "i")
    with cp.cuda.Device(0):
        first = cp.asarray(host)
    with cp.cuda.Stream():
        part = cp.asarray(first)[-100:] * 2
    assert_matches(part + 1, host[-100:] * 2 + 1)

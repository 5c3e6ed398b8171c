"""ElementwiseKernel, ReductionKernel, fuse and memoize."""

from unittest import mock

import numpy as np
import pytest
from support import LARGE, assert_matches, every_dtype, sample

import clpy as cp
from clpy.cuda.compiler import CompileException

SQUARED = cp.ElementwiseKernel("T x, T y", "T z", "z = x * x + y", "squared")


@every_dtype
def test_a_placeholder_takes_every_dtype(dtype):
    x, y = sample((3, 37), dtype), sample(37, dtype, 1)
    assert_matches(SQUARED(cp.asarray(x), cp.asarray(y)), x * x + y, ulps=4, scale=16)


@pytest.mark.portable
def test_a_pure_body_fuses_with_its_neighbours():
    x = cp.arange(LARGE, dtype="f") % 7
    with cp.profile() as profile:
        result = SQUARED(SQUARED(x + 1, 2), x)[::-1] - 1
    assert (profile.launches, result.max().item()) == (1, 51 * 51 + 5)


@pytest.mark.portable
def test_an_impure_body_runs_once_even_if_its_result_is_dropped():
    count = cp.ElementwiseKernel(
        "int32 x", "raw int32 bins, int32 y", "atomicAdd(&bins[x], 1); y = x"
    )
    bins = cp.zeros(3, "i")
    count(cp.asarray([0, 2, 2], "i"), bins, cp.empty(3, "i"))
    assert bins.tolist() == [1, 0, 2]


@pytest.mark.portable
def test_a_body_never_sees_values_from_beyond_the_array():
    halve = cp.ElementwiseKernel("int32 x", "int32 n", "for (int v = x; v != 1; v /= 2) n++;")
    memory = cp.asarray([8, 4, 2] + [0] * 40, "i")
    assert halve(memory[:3], cp.zeros(3, "i")).tolist() == [3, 2, 1]


def test_outputs_keep_what_the_body_leaves():
    kernel = cp.ElementwiseKernel("T x", "T y, int64 at", "if (x < 0) continue; y += x; at = i;")
    y, at = cp.ones((2, 2), "f"), cp.full((2, 2), -1)
    results = kernel(cp.asarray([-1, 5], "f"), y.T, at)
    assert results[1] is at and (y.tolist(), at.tolist()) == ([[1, 1], [6, 6]], [[-1, 1], [-1, 3]])


@pytest.mark.portable
def test_raw_arrays_and_the_indexer():
    kernel = cp.ElementwiseKernel(
        "raw T x",
        "T y",
        """const ptrdiff_t *at = _ind.get();
        int mirrored[] = {(int)(x.shape()[0] - 1 - at[0]), (int)at[1]};
        y = x[mirrored] * 100 + x[_ind.size() - 1 - i] + bias(x.ndim, x.size());""",
        preamble="__device__ int bias(int rank, int size) { return rank * size * SCALE; }",
        options=("-DSCALE=1000",),
        reduce_dims=False,
    )
    x = np.arange(12, dtype="i").reshape(3, 4)
    result = kernel(cp.asarray(x).T[::2], cp.empty((2, 3), "i"))
    assert_matches(result, x.T[::2][::-1] * 100 + x.T[::2][::-1, ::-1] + 12000)


def test_size_loop_prep_and_return_forms():
    kernel = cp.ElementwiseKernel(
        "int8 step",
        "raw int32 y",
        "y[i] = i * twice",
        loop_prep="int twice = 2 * step",
        return_tuple=True,
    )
    assert kernel(3, size=3)[0].tolist() == [0, 6, 12]
    assert cp.ElementwiseKernel("", "T y", "y = 1", no_return=True)(cp.empty(0, "f")) is None
    with pytest.raises(ValueError, match="undecided"):
        kernel(3)


def test_overlap_is_read_before_it_is_written():
    for extra in ("", "(void)_ind.size();"):
        x = cp.arange(1000, dtype="i")
        cp.ElementwiseKernel("T x", "T y", f"y = x; {extra}")(x[:-1], x[1:])
        assert x.tolist() == [0, *range(999)]


def test_bad_calls():
    x = cp.ones(2, "f")
    with pytest.raises(TypeError, match="y is float32, not int32"):
        SQUARED(x, cp.ones(2, "i"))
    with pytest.raises(TypeError, match="Wrong number"):
        SQUARED(x)
    with pytest.raises(ValueError, match="shape"):
        SQUARED(x, x, cp.ones(1, "f"))
    with pytest.raises(ValueError, match="kernel name"):
        cp.ElementwiseKernel("T x", "T y", "y = x", "two words")
    with pytest.raises(CompileException, match="y = nothing"):
        cp.ElementwiseKernel("T x", "T y", "y = nothing")(x)


@pytest.mark.portable
def test_a_reduction_over_any_axes():
    norm = cp.ReductionKernel(
        "T x, T p", "T y", "x * x", "a + b", "y = sqrt(a) * p / _out_ind.size()", "0", "norm"
    )
    host = sample((5, 301, 70), "f")
    for axis in (None, 0, -1, (0, 2)):
        expected = np.sqrt((host.astype(float) ** 2).sum(axis, keepdims=True))
        result = norm(cp.asarray(host), 2, axis=axis, keepdims=True)
        assert_matches(result, (expected * 2 / expected.size).astype("f"), ulps=64)
    assert norm(cp.empty((0, 2), "f"), 1, axis=0).tolist() == [0, 0]


@pytest.mark.portable
def test_a_struct_accumulator_and_two_outputs():
    preamble = """struct Best {
        float value; int at;
        __device__ Best(float value = -1e30f, int at = -1) : value(value), at(at) {}
    };"""
    best = cp.ReductionKernel(
        "float32 x", "float32 value, int64 at", "Best(x, _J)", "a.value > b.value ? a : b",
        "value = a.value, at = a.at", None, reduce_type="Best", preamble=preamble,
    )  # fmt: skip
    host = sample((3, 1001), "f")
    value, at = best(cp.asarray(host), axis=1)
    assert (value.tolist(), at.tolist()) == (host.max(1).tolist(), host.argmax(1).tolist())
    with pytest.raises(ValueError, match="no identity"):
        best(cp.empty(0, "f"))


def test_a_reduction_with_a_raw_input_and_a_given_output():
    dot = cp.ReductionKernel("int32 k, raw T table", "T y", "table[k]", "a + b", "y += a", "0")
    out = cp.ones((), "F")
    assert dot(cp.asarray([0, 0, 1], "i"), cp.asarray([1j, 5], "F"), out=out) is out
    assert out.item() == 6 + 2j


def test_fuse_and_memoize():
    @cp.fuse(kernel_name="blend")
    def blend(x, y):
        return cp.sum(x * y + 1)

    x = cp.asarray(np.ones(8, "f"))
    with cp.profile() as profile:
        assert blend(x, 2).item() == 24
    assert (profile.launches, blend.name) == (1, "blend")

    make = cp.memoize(for_each_device=True)(lambda key: object())
    first = make(1)
    assert make(1) is first and make(2) is not first
    cp.clear_memo()
    assert make(1) is not first


def test_a_kernel_that_is_defined_again_is_not_built_again():
    def run(x):
        cp.ElementwiseKernel("raw T x", "T y", "y = x[i] + 7")(x, x.copy())
        return cp.ReductionKernel("T x", "T y", "x + 7", "a + b", "y = a", "0")(x).item()

    x = cp.arange(4, dtype="i")
    assert run(x) == 34
    with mock.patch("clpy._native.Source", side_effect=AssertionError("translated again")):
        assert run(x) == 34


def test_cuda_s_constants_need_no_include():
    kernel = cp.ElementwiseKernel("T x", "T y", "y = x > 0 ? CUDART_PI_F : CUDART_NAN")
    assert_matches(kernel(cp.arange(2, dtype="f")), np.array([np.nan, np.pi], "f"))

"""NumPy's dispatch, pickle and copy."""

import copy
import pickle

import numpy as np
import pytest
from support import assert_matches, every_dtype, sample

import clpy as cp

HOST = sample((4, 4), "f")


@pytest.mark.parametrize(
    "call",
    [
        lambda x: np.add(x, np.float32(1)),
        lambda x: np.multiply(x, x, out=x),
        lambda x: np.modf(x)[1],
        lambda x: np.matmul(x, x),
        lambda x: np.add.reduce(x, 1),
        lambda x: np.add.accumulate(x),
        lambda x: np.multiply.outer(x[0], x[1]),
        lambda x: np.concatenate([x, x]),
        lambda x: np.where(x > 0, x, 0),
        lambda x: np.linalg.norm(x, axis=0),
        lambda x: np.fft.fftshift(x),
        lambda x: np.ones(3, like=x),
        lambda x: np.asarray([1, 2], like=x),
        lambda x: np.isin(x.astype(int), [1, 2]),
    ],
)
def test_numpys_functions_run_on_the_device(call):
    assert_matches(call(cp.asarray(HOST)), call(HOST.copy()), ulps=8, scale=10)


def test_nothing_falls_back_to_the_host():
    x = cp.asarray(HOST)
    for call in (np.asarray, np.histogram_bin_edges, HOST.__add__, HOST.copy().__iadd__):
        with pytest.raises(TypeError):
            call(x)


def test_a_foreign_ufunc_is_not_taken_for_ours_of_the_same_name():
    def power(x, y):
        return x + y

    assert cp.ones(2).__array_ufunc__(power, "__call__", cp.ones(2), 3) is NotImplemented


def test_a_wrapper_of_arrays_gets_its_turn():
    class Wrapper:
        def __array_ufunc__(self, *arguments, **keywords):
            return "wrapped"

        __array_function__ = __array_ufunc__

    x = cp.ones(2)
    assert np.add(x, Wrapper()) == np.concatenate([x, Wrapper()]) == "wrapped"


@every_dtype
def test_pickles_and_copies_keep_values_and_order(dtype):
    host = sample((3, 4), dtype)
    clones = [copy.copy, copy.deepcopy]
    clones += [lambda x, n=n: pickle.loads(pickle.dumps(x, n)) for n in range(2, 6)]
    for view in (
        lambda a: a,
        lambda a: a.T,
        lambda a: a[::2, ::-1],
        lambda a: a[1, 1, ...],
        lambda a: a[:0],
    ):
        x = view(cp.asarray(host))
        for clone in (make(x) for make in clones):
            assert_matches(clone, view(host))
            assert clone.flags.fnc == x.flags.fnc and not cp.shares_memory(clone, x)


def test_protocol_5_passes_the_elements_out_of_band():
    x, buffers = cp.arange(10_000) * 2, []
    data = pickle.dumps(x, 5, buffer_callback=buffers.append)
    x[:] = 0
    assert len(data) < 500 and [buffer.raw().nbytes for buffer in buffers] == [x.nbytes]
    assert_matches(pickle.loads(data, buffers=map(bytes, buffers)), np.arange(10_000) * 2)


def test_what_workers_are_sent_can_be_pickled():
    kernel = cp.ElementwiseKernel("T x", "T y", "y = x + x")
    for function in (cp.exp, cp.sum, cp.linalg.norm, kernel):
        x = cp.asarray(HOST)
        expected = function(x).get()
        assert_matches(pickle.loads(pickle.dumps(function))(x), expected)

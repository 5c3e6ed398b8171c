"""The top level of `clpyx`."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import assert_matches, sample

import clpy as cp
import clpyx


def in_another_thread(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result()


def test_error_state_is_per_thread_and_restored():
    with clpyx.errstate(linalg="raise"):
        assert clpyx.geterr()["linalg"] == "raise"
        assert in_another_thread(clpyx.geterr)["linalg"] == "ignore"
    assert clpyx.geterr()["linalg"] == "ignore"
    with pytest.raises(NotImplementedError, match="divide"):
        clpyx.seterr(divide="raise")


@pytest.mark.parametrize("read", [cp.asnumpy, bool, int, repr, lambda a: a.device.synchronize()])
def test_forbidden_waits_raise(read):
    a = cp.asarray(3)
    with clpyx.allow_synchronize(False):
        with pytest.raises(clpyx.DeviceSynchronized):
            read(a + 1)
        assert in_another_thread(a.item) == 3
    assert a.item() == 3


def test_pinned_arrays_copy_a_layout():
    a = cp.arange(24).reshape(2, 3, 4).transpose(1, 2, 0)
    host = clpyx.zeros_like_pinned(a)
    assert host.strides == a.strides and not host.any()
    assert isinstance(host.base, cp.cuda.PinnedMemoryPointer)
    np.testing.assert_array_equal(a.get(out=clpyx.empty_pinned(a.shape, a.dtype)), a.get())


def test_runtime_info_names_the_device():
    assert cp.cuda.Device().name in str(clpyx.get_runtime_info())


@pytest.mark.parametrize("batched", [False, True])
@pytest.mark.parametrize(
    ("shapes", "options"),
    [
        ([(2, 1, 3, 4), (3, 4, 2)], {}),
        ([(4,), (2, 4, 3)], {}),
        ([(2, 3, 4), (4,)], {}),
        ([(4,), (4,)], {}),
        ([(4, 2, 3), (5, 4, 2)], {"axes": [(2, 0), (1, 0), (0, 2)]}),
    ],
)
def test_a_generalized_ufunc_is_like_matmul(shapes, options, batched):
    def product(a, b):
        assert batched or a.ndim == b.ndim == 2
        return (a[..., None] * b[..., None, :, :]).sum(-2)

    matmul = clpyx.GeneralizedUFunc(product, "(n?,k),(k,m?)->(n?,m?)", supports_batched=batched)
    a, b = (sample(shape, "i") for shape in shapes)
    assert_matches(matmul(cp.asarray(a), cp.asarray(b), **options), np.matmul(a, b, **options))


def test_a_generalized_ufunc_with_loops_and_two_outputs():
    extremes = clpyx.GeneralizedUFunc(
        lambda x: (x.min(), x.max()), "(n)->(),()", signatures=["f->ff"]
    )
    host, out = sample((3, 4), "h"), cp.empty((1, 4), "f")
    low, high = extremes(cp.asarray(host), axis=0, keepdims=True, out=(None, out))
    assert high is out
    assert_matches(low, host.min(0, keepdims=True).astype("f"))
    assert_matches(high, host.max(0, keepdims=True).astype("f"))


def test_generalized_ufunc_errors():
    with pytest.raises(ValueError, match="not a signature"):
        clpyx.GeneralizedUFunc(cp.add, "(n)(n)->()")
    add = clpyx.GeneralizedUFunc(cp.add, "(n),(n)->(n)")
    with pytest.raises(ValueError, match="n is both 2 and 3"):
        add(cp.arange(2), cp.arange(3))
    with pytest.raises(ValueError, match="too few dimensions"):
        add(cp.arange(2), cp.asarray(1))

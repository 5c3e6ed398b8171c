"""Arrays of structured and raw dtypes."""

import pickle

import numpy as np
import pytest
from support import assert_like_numpy, assert_matches

import clpy as cp

pytestmark = pytest.mark.portable

PAIR = np.dtype([("id", "i4"), ("mass", "f4")])
PACKED = np.dtype([("flag", "?"), ("value", "f4"), ("code", "i2")])
NESTED = np.dtype([("pair", PAIR), ("position", "f4", (3,))])


def records(dtype, shape=(3, 4)):
    """Each number in them is different."""
    result = np.zeros(shape, dtype)

    def number(part, start):
        for name in part.dtype.names or ():
            start = number(part[name], start)
        if not part.dtype.names:
            part[...] = start + np.arange(part.size).reshape(part.shape)
        return start + part.size

    number(result, 0)
    return result


@pytest.mark.parametrize("dtype", [PAIR, PACKED, NESTED, "V3"], ids=str)
def test_moving_records(dtype):
    def move(xp, a):
        views = [
            a,
            a.T,
            a[1],
            a[1, 2, ...],
            a[::-1, None, 1::2],
            a[:0],
            a.reshape(2, -1, order="F"),
        ]
        copies = [a[[2, 0], [1, 1]], a[xp.array([True, False, True])], a.T.copy(), a.T.ravel()]
        routines = [
            xp.flip(a),
            xp.stack([a, a], 1),
            xp.take(a, xp.array([5, 1])),
            xp.squeeze(a[:1]),
        ]
        return [*views, *copies, *routines, xp.broadcast_to(a[0], (2, 4)), xp.zeros_like(a)]

    raw = np.arange(36, dtype="B").reshape(3, 12).view("V3")
    assert_like_numpy(move, raw if dtype == "V3" else records(dtype))


@pytest.mark.parametrize("order", "CF")
def test_layout_and_transfers(order):
    host = np.asarray(records(PACKED), order=order)
    a = cp.asarray(host)
    for made in (a, cp.empty((3, 4), PACKED, order), cp.ones_like(a), a.copy("K")):
        assert isinstance(made, cp.ndarray)
        assert (made.strides, made.nbytes, made.flags.fnc) == (host.strides, 84, order == "F")
    assert a.get(order="A").strides == host.strides
    assert_matches(pickle.loads(pickle.dumps(a)), host)
    a[::-1].set(host)
    assert_matches(a, host[::-1])
    assert (a[2, 1].item(), repr(a)) == (host[0, 1].item(), repr(host[::-1]))


def test_a_field_is_a_view():
    def change(xp, a):
        a["pair"]["mass"] *= 2
        a["position"][..., 1] = a["pair"]["id"]
        a[1]["pair"] = (7, 0.5)
        return a, a["position"], a.view("f4")[:, 1::5], a["pair"]["id"].view([("x", "i4")])

    assert_like_numpy(change, records(NESTED))


def test_assignment_goes_by_position_and_spares_other_fields():
    def change(xp, a, b):
        a[["code", "value"]] = b
        a[xp.array([2, 0]), 1] = a[0, 3]
        a[1:] = a[:-1].copy() if xp is np else a[:-1]
        b[0] = xp.arange(4)
        return a, b, xp.full(2, 3, NESTED), b.astype("f4,i2"), b[["id"]].astype("f4")

    assert_like_numpy(change, records(PACKED), records(PAIR))


def test_comparison_is_of_values():
    a = np.array([(1, 0.0), (2, np.nan), (3, 1), (4, 1)], PAIR)
    b = np.array([(1, -0.0), (2, np.nan), (3, 2), (4, 1)], [("id", "i1"), ("mass", "f4")])
    assert_like_numpy(lambda xp, a, b: (a == b, a != b[:, None], a == a[3]), a, b)
    changed = records(NESTED)
    changed["position"][1, 2, 2] = -1
    assert_like_numpy(lambda xp, a, b: a == b, records(NESTED), changed)


@pytest.mark.parametrize(
    "use",
    [
        lambda a: a + 1,
        lambda a: cp.ones(4, "f") * a,
        lambda a: a == 1,
        lambda a: a < a,
        lambda a: a @ a.T,
        lambda a: a.astype("f"),
        lambda a: a.astype(PACKED),
        lambda a: cp.where(cp.array(True), a, a),
        lambda a: cp.ones(4, "f").__setitem__(..., a[0]),
        cp.sum,
        cp.sort,
        cp.nonzero,
        cp.sin,
        np.asarray,
    ],
)
def test_nothing_computes_on_the_bytes(use):
    with pytest.raises(TypeError):
        use(cp.asarray(records(PAIR)))


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: cp.zeros(2, "i,O"), "Python objects"),
        (lambda: cp.empty(2, "V"), "no bytes"),
        (lambda: cp.zeros(2, ">i4,f4"), "byte-order"),
        (lambda: cp.zeros(2, PACKED)["value"], "make_aligned_dtype"),
        (lambda: cp.zeros(2, PAIR)["weight"], "no field of name weight"),
        (lambda: cp.ones(4, "f")[cp.zeros(2, PAIR)], "not records"),
        (lambda: cp.zeros(3, "B").view(PAIR), "whole number"),
        (lambda: cp.make_aligned_dtype(PAIR, alignment=2), "power of two from 4"),
        (lambda: cp.make_aligned_dtype(PAIR[["mass", "id"]]), "out of order"),
    ],
)
def test_refusals(use, message):
    with pytest.raises(ValueError, match=message):
        use()


def test_the_bytes_are_no_axis():
    with pytest.raises(IndexError, match="1-dimensional, but 2 were indexed"):
        cp.zeros(3, PAIR)[0, 0]


def test_aligned_records_are_cuda_structs():
    inner = cp.make_aligned_dtype([("tag", "i1")], alignment=16)
    dtype = cp.make_aligned_dtype([("flag", "?"), ("z", "c8"), ("inner", inner), ("size", "i2")])
    source = """
        struct alignas(16) Inner { char tag; };
        struct Item { bool flag; float2 z; Inner inner; short size; };
        __global__ void fill(Item *items) {
            items[threadIdx.x] = {true, {1, (float)threadIdx.x}, {7}, sizeof(Item)};
        }"""
    items = cp.zeros(3, dtype)
    cp.RawKernel(source, "fill")((1,), (2,), (items[1:],))
    assert items.tolist() == [(0, 0, (0,), 0), (1, 1, (7,), 48), (1, 1 + 1j, (7,), 48)]


def test_elementwise_kernels_reach_fields_by_position():
    kernel = cp.ElementwiseKernel("T x", "T y", "y = x; y.at<1>() += x.at<0>();")
    host = records("i4,i4,f4")
    source, target = cp.asarray(host), cp.ones(host.shape, host.dtype)
    kernel(source[["f0", "f2"]], target[["f0", "f2"]])
    host["f1"], host["f2"] = 1, host["f2"] + host["f0"]
    assert_matches(target, host)
    with pytest.raises(ValueError, match="make_aligned_dtype"):
        kernel(cp.zeros(2, PACKED))

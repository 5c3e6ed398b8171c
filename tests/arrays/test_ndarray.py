"""The array object: views, copies, conversions and subclasses."""

import copy
import itertools
import pickle
import weakref

import numpy as np
import pytest
from support import assert_like_numpy, assert_matches, every_dtype, sample

import clpy as cp

HOST = sample((4, 5, 6), "h")


def assert_same_view(make):
    device = cp.asarray(HOST)
    ours, theirs = make(device), make(HOST)
    assert_matches(ours, theirs)
    moving = [axis for axis, extent in enumerate(theirs.shape) if extent > 1 and theirs.size]
    assert [ours.strides[k] for k in moving] == [theirs.strides[k] for k in moving]
    assert (ours.flags.c_contiguous, ours.flags["F"]) == (
        theirs.flags.c_contiguous,
        theirs.flags["F"],
    )
    assert ours._shares_storage(device) == np.may_share_memory(theirs, HOST) or not theirs.size


@every_dtype
def test_values_survive_the_round_trip(dtype):
    host = sample((3, 4), dtype)
    for source in (
        host,
        host.T,
        host[::2, ::-1],
        host[0, 0],
        host[:0],
        host.astype(dtype.newbyteorder()),
    ):
        assert_matches(cp.asarray(source), np.asarray(source, dtype))
    assert cp.asarray(host)[1, 2].item() == host[1, 2].item()


def test_every_slice():
    device, ends = cp.asarray(HOST[0, 0]), [None, -9, -6, -1, 0, 2, 6, 9, 2**70]
    for key in itertools.starmap(slice, itertools.product(ends, ends, [None, 2, -1, -4, 2**70])):
        assert device[key].tolist() == HOST[0, 0][key].tolist()


@pytest.mark.parametrize(
    "key",
    [1, (-1, ..., np.int8(2)), (None, slice(1, 3), None), (..., None), (), (slice(0), 0)],
    ids=str,
)
def test_basic_indexing_gives_views(key):
    assert_same_view(lambda a: a[key])


def test_bad_indices():
    a = cp.asarray(HOST)
    for key in (4, -5, (0, 0, 0, 0), (..., ...), 1.5, "x", 2**70):
        with pytest.raises(IndexError):
            a[key]
    with pytest.raises(ValueError, match="step cannot be zero"):
        a[::0]
    with pytest.raises(ValueError, match="broadcast"):
        a[0] = a[:, 0]


def test_reshape_is_a_view_whenever_numpys_is():
    views = [
        lambda a: a,
        lambda a: a.T,
        lambda a: a[::2],
        lambda a: a[..., ::2],
        lambda a: a[:, None, ::-1],
    ]
    for view, shape, order in itertools.product(
        views, [(-1,), (2, -1), (-1, 1, 3), (2, 5, -1)], "CFA"
    ):
        assert_same_view(lambda a: view(a).reshape(shape, order=order))  # noqa: B023
    for shape in [(7, -1), (-1, -1), (0, -1), (121,)]:
        with pytest.raises(ValueError):
            cp.asarray(HOST).reshape(shape)


@pytest.mark.parametrize("order", "CFAK")
def test_copies_keep_numpys_memory_order(order):
    for view in (lambda a: a, lambda a: a.T, lambda a: a.transpose(1, 2, 0)[::2]):
        assert_same_view(lambda a: view(a).copy(order))  # noqa: B023
        assert_same_view(lambda a: view(a).astype("f", order))  # noqa: B023
        assert_same_view(lambda a: view(a).flatten(order))  # noqa: B023
        assert (
            cp.ones_like(view(cp.asarray(HOST)), order=order).strides
            == np.ones_like(view(HOST), order=order).strides
        )


def test_other_views():
    for make in (
        lambda a: a.swapaxes(0, -1).mT,
        lambda a: a[:1, :, :1].squeeze(),
        lambda a: a[:1, :, :1].squeeze(-1),
        lambda a: a.view("B"),
        lambda a: a[1:, :, 2:].view("i"),
        lambda a: a.ravel(),
    ):
        assert_same_view(make)
    with pytest.raises(ValueError, match="contiguous"):
        cp.asarray(HOST).T.view("B")


def test_assignment_broadcasts_and_casts():
    def compute(xp, a, row):
        a[0] = 7.9
        a[1, ::2] = row
        a[2, 0] = row[None, None]
        a[3, 1, 1] = np.int8(-3)
        return a

    assert_like_numpy(compute, HOST, sample(6, "f"))
    with pytest.warns(cp.exceptions.ComplexWarning):
        cp.zeros(2, "f")[:] = cp.ones(2, "F")


def test_conversions_to_python():
    one = cp.asarray(2.5, "f")
    assert (int(one), float(one), complex(one), bool(one), f"{one:.2f}") == (
        2,
        2.5,
        2.5,
        True,
        "2.50",
    )
    assert list(range(cp.asarray(2))) == [0, 1]
    assert [row.tolist() for row in cp.eye(2, dtype="i")] == [[1, 0], [0, 1]]
    for convert, error in [
        (bool, ValueError),
        (float, TypeError),
        (hash, TypeError),
        (np.asarray, TypeError),
    ]:
        with pytest.raises(error):
            convert(cp.ones(2, "f"))
    with pytest.raises(TypeError):
        len(one)


def test_printing_is_numpys():
    for host in (HOST[0], np.float32(1.5), np.arange(5000), np.empty((0, 2), "?")):
        assert (repr(cp.asarray(host)), str(cp.asarray(host))) == (
            repr(np.asarray(host)),
            str(host),
        )


def test_get_and_set():
    device, out = cp.asarray(HOST), np.empty(HOST.shape, "h", order="F")
    assert device.get(out=out) is out and (out == HOST).all()
    assert device.get(order="F").flags.f_contiguous and cp.asnumpy(device.T).flags.c_contiguous
    device[:, ::2].set(-HOST[:, ::2])
    assert device[0, :2, 0].tolist() == [-HOST[0, 0, 0], HOST[0, 1, 0]]
    with pytest.raises(TypeError, match="int16"):
        device.set(HOST.astype("i"))
    with pytest.raises(ValueError, match="shape"):
        device.get(out=out[0])


def test_numpy_scalars_and_functions_defer_to_the_array():
    a = cp.arange(3, dtype="f")
    assert_matches(np.float32(2) * a, np.float32([0, 2, 4]))
    assert_matches(np.float32(1) < a, [False, False, True])
    assert_matches(np.sum(np.square(a)), np.float32(5))


def test_copy_pickle_and_weak_references():
    a = cp.asarray(HOST).T
    for twin in (copy.copy(a), copy.deepcopy(a), pickle.loads(pickle.dumps(a))):
        assert_matches(twin, HOST.T)
        assert twin.base is not a.base and twin.flags.f_contiguous
    reference, view = weakref.ref(a.base), a[0]
    del a
    assert reference() is view.base
    del view
    assert reference() is None


def test_subclasses():
    class Tagged(cp.ndarray):
        def __new__(cls, values, tag):
            array = cp.asarray(values).view(cls)
            array.tag = tag
            return array

        def __init__(self, values, tag):
            pass

        def __array_finalize__(self, source):
            self.tag = getattr(source, "tag", None)

    a = Tagged([1, 2, 3], "metres")
    for derived in (a[1:], a.reshape(3, 1), a.copy(), 2 * a, cp.ones(3, "q") + a, cp.asanyarray(a)):
        assert (type(derived), derived.tag) == (Tagged, "metres")
    assert type(cp.asarray(a)) is cp.ndarray and a.sum() == 6


def test_creation():
    def compute(xp):
        return (
            xp.arange(5),
            xp.arange(10, 1, -3, dtype="B"),
            xp.arange(0.5, 3),
            xp.arange(0),
            xp.arange(2**62, 2**63 - 1, 2**61),
            xp.linspace(-1, 2, 7),
            xp.linspace(0, 9, 4, False, dtype="i"),
            xp.linspace(xp.arange(2), 5, 3, axis=1),
            xp.linspace(1, 2, 1),
            xp.eye(2, 3, 1, "h"),
            xp.identity(2),
            xp.full((2, 2), 1.5j),
            xp.full((2, 2), xp.arange(2)),
            xp.zeros(()),
            xp.full_like(xp.arange(2), 2.7),
            xp.array([xp.arange(2), [2.5, 3]]),
            xp.array(1, ndmin=2),
            *xp.meshgrid(xp.arange(2), xp.arange(3)),
        )

    assert_like_numpy(compute)
    with pytest.raises(ValueError, match="negative"):
        cp.zeros(-1)
    with pytest.raises(ValueError, match="Unsupported dtype"):
        cp.asarray(["text"])

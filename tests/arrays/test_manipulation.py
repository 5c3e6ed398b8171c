"""Reshaping, joining, splitting, rearranging and padding."""

import numpy as np
import pytest
from support import LARGE, assert_like_numpy, assert_matches, every_dtype, sample

import clpy as cp

pytestmark = pytest.mark.portable

CUBE = sample((3, 4, 5), "f")


def layouts(x):
    return x, x.T, x[::-1, 1::2, ::-2]


VIEWS = {
    "reshape": lambda xp, x: [xp.reshape(x, (4, -1)), xp.ravel(x), xp.squeeze(x[:1, :, :1], 2)],
    "transposes": lambda xp, x: [
        xp.transpose(x),
        xp.permute_dims(x, (1, 2, 0)),
        xp.matrix_transpose(x),
        xp.swapaxes(x, 0, -1),
    ],
    "moveaxis": lambda xp, x: [xp.moveaxis(x, 0, -1), xp.moveaxis(x, (2, 0), (0, 1))],
    "rollaxis": lambda xp, x: [xp.rollaxis(x, k, s) for k in (0, -1) for s in range(-3, 4)],
    "expand_dims": lambda xp, x: [xp.expand_dims(x, -1), xp.expand_dims(x, (4, 0))],
    "atleast": lambda xp, x: [
        view
        for widen in (xp.atleast_1d, xp.atleast_2d, xp.atleast_3d)
        for view in widen(x, x[0], x[0, 0], x[0, 0, 0, ...])
    ],
    "broadcast": lambda xp, x: [xp.broadcast_to(x[0, 0], (2, 5)), *xp.broadcast_arrays(x, x[0, 0])],
    "flips": lambda xp, x: [xp.flip(x), xp.flip(x, (0, -1)), xp.fliplr(x), xp.flipud(x)],
    "rot90": lambda xp, x: [xp.rot90(x, k, (2, 0)) for k in range(-1, 5)],
    "array_split": lambda xp, x: [*xp.array_split(x, 3, -1), *xp.array_split(x, [1, 9, -1], 1)],
    "splits": lambda xp, x: [*xp.hsplit(x, 2), *xp.vsplit(x, [1]), *xp.dsplit(x, 5)],
    "unstack": lambda xp, x: list(xp.moveaxis(x, 1, 0) if xp is np else xp.unstack(x, axis=1)),
    "diagonal": lambda xp, x: [xp.diagonal(x, k, 2, 0) for k in range(-4, 3)],
    "windows": lambda xp, x: [
        xp.lib.stride_tricks.sliding_window_view(x, (2, 3, 2), (0, 2, 2)),
        xp.lib.stride_tricks.as_strided(x[1], (7, 3), (4, 8)),
    ],
}


@pytest.mark.parametrize("name", VIEWS)
def test_views_match_numpy_and_share_memory(name):
    assert_like_numpy(VIEWS[name], CUBE)
    x = cp.asarray(CUBE)
    assert all(cp.shares_memory(view, x) for view in VIEWS[name](cp, x) if view.size)


COPIES = {
    "concatenate": lambda xp, x: [xp.concatenate([x, x[:, :1], x[:, :0]], 1), xp.concat([x], None)],
    "stacks": lambda xp, x: [
        join([part, part + 1])
        for join in (xp.stack, xp.hstack, xp.vstack, xp.dstack, xp.column_stack)
        for part in (x, x[0], x[0, 0])
    ],
    "roll": lambda xp, x: [xp.roll(x, 7), xp.roll(x, (1, -9, 2), (0, 2, 0)), xp.roll(x, 1, (0, 1))],
    "roll by an array": lambda xp, x: xp.roll(x, xp.array([-1, 2]), (1, 2)),
    "tile": lambda xp, x: [xp.tile(x, reps) for reps in (1, 2, (2, 0), (2, 1, 1, 3))],
    "append": lambda xp, x: [xp.append(x, xp.float32(1)), xp.append(x, x, -1)],
    "delete": lambda xp, x: [
        xp.delete(x, which, 2)
        for which in (-1, slice(1, None), slice(None, None, -2), [0, 0, 2], [], xp.array([1]))
    ],
    "delete by a mask": lambda xp, x: xp.delete(x, x.ravel() > 0),
    "resize": lambda xp, x: [xp.resize(x, shape) for shape in (7, (9, 11), 0, ())],
    "flat": lambda xp, x: [x.flat[7], x.flat[-1], x.flat[::-3], x.flat[...], x.flat.copy()],
    "ravel in memory order": lambda xp, x: xp.broadcast_to(x[:, :1], x.shape).ravel("K"),
}


@pytest.mark.parametrize("name", COPIES)
def test_copies_match_numpy_in_every_layout(name):
    for layout in range(3):
        assert_like_numpy(lambda xp, x, k=layout: COPIES[name](xp, layouts(x)[k]), CUBE)


@every_dtype
def test_index_maps_keep_every_dtype(dtype):
    def compute(xp, x):
        return xp.roll(x, 1, 0), xp.pad(x, 2, "reflect"), xp.pad(x, 1), xp.resize(x, 20)

    assert_like_numpy(compute, sample((3, 4), dtype))


def test_a_result_is_no_view_of_its_source():
    x = cp.arange(4)
    results = [cp.roll(x, 0), cp.tile(x, 1), cp.pad(x, 0), cp.concatenate([x]), cp.resize(x, 4)]
    x[...] = 9
    assert [result.tolist() for result in results] == [[0, 1, 2, 3]] * len(results)


def test_a_stencil_of_rolls_is_one_kernel():
    def laplacian(xp, u):
        return sum(xp.roll(u, step, axis) for step in (1, -1) for axis in (0, 1)) - 4 * u

    host = sample((7, LARGE), "f")
    u = cp.asarray(host)
    with cp.profile() as work:
        result = laplacian(cp, u)
    assert (work.launches, work.transfers) == (1, 0)
    assert_matches(result, laplacian(np, host))


def test_concatenate_into_one_of_its_parts():
    x = cp.arange(6)
    assert cp.concatenate([x[3:], x[:3]], out=x) is x
    assert x.tolist() == [3, 4, 5, 0, 1, 2]


def test_concatenate_promotes_and_casts():
    small, half = cp.ones(2, "b"), cp.ones(1, "e")
    assert cp.concatenate([small, half]).dtype == "e"
    assert cp.concatenate([small, half], dtype="i", casting="unsafe").tolist() == [1, 1, 1]


PADS = [
    ("constant", {"constant_values": ((1, 2), (3, 4))}),
    ("edge", {}),
    ("wrap", {}),
    ("reflect", {}),
    ("symmetric", {}),
    ("reflect", {"reflect_type": "odd"}),
    ("symmetric", {"reflect_type": "odd"}),
    ("linear_ramp", {"end_values": (5, -3)}),
    ("maximum", {"stat_length": 2}),
    ("minimum", {}),
    ("mean", {"stat_length": ((1, 2), (9, 3))}),
    ("median", {}),
]


@pytest.mark.parametrize(("mode", "options"), PADS, ids=str)
def test_pad(mode, options):
    def compute(xp, x):
        wide = xp.pad(x[:, :1], 2, mode, **options)
        return wide, xp.pad(x, ((2, 0), (1, 3)), mode, **options), xp.pad(x.T, 9, mode, **options)

    assert_like_numpy(compute, sample((3, 4), "f"), ulps=16, scale=50)
    if mode != "linear_ramp":
        assert_like_numpy(compute, sample((3, 4), "i"))


def test_pad_by_a_function_and_of_an_empty_array():
    def fill(line, widths, axis, options):
        line[: widths[0]] = options["value"] + axis

    assert_like_numpy(lambda xp, x: xp.pad(x, 1, fill, value=7), sample((2, 3), "i"))
    assert_like_numpy(
        lambda xp, x: [xp.pad(x, 1), xp.pad(x, ((0, 0), (1, 1)), "wrap")], CUBE[0, :0]
    )


def test_copyto():
    def compute(xp, x):
        xp.copyto(x[0], x[1, 0], where=x[2] > 0)
        xp.copyto(x[1], 2)
        xp.copyto(x[2], 5, where=False)
        return x

    assert_like_numpy(compute, CUBE)


def test_trim_zeros():
    for values in ([0, 0, 1, 0, 2, 0], [0, 0], [3]):
        assert_like_numpy(lambda xp, x: [xp.trim_zeros(x, e) for e in ("fb", "f", "B")], values)


def test_require_copies_only_when_it_must():
    x = cp.ones((2, 3), "f")
    assert cp.require(x, "f", "CO") is x
    assert cp.require(x, None, ["F_CONTIGUOUS"]).flags.fnc
    assert cp.require(x[1:], None, "O").base is None
    assert cp.asfarray([1], "f").dtype == "f" and cp.asarray_chkfinite(x) is x


MISTAKES = [
    (ValueError, "cannot be joined", lambda x: cp.concatenate([x, x[:, :1]])),
    (ValueError, "at least one", lambda x: cp.hstack([])),
    (TypeError, "asarray", lambda x: cp.concatenate([x, x.get()])),
    (TypeError, "cannot cast", lambda x: cp.concatenate([x], dtype="i")),
    (TypeError, "cannot cast", lambda x: cp.copyto(x.view("i"), x)),
    (ValueError, "host", lambda x: cp.copyto(x, x.get())),
    (ValueError, "equal sections", lambda x: cp.split(x, 2)),
    (ValueError, "repeated axis", lambda x: cp.moveaxis(x, (0, 0), (1, 2))),
    (np.exceptions.AxisError, "out of bounds", lambda x: cp.roll(x, 1, 3)),
    (IndexError, "out of bounds", lambda x: cp.delete(x, 3, 0)),
    (IndexError, "out of bounds", lambda x: x.flat[60]),
    (ValueError, "negative", lambda x: cp.pad(x, -1)),
    (ValueError, "does not take", lambda x: cp.pad(x, 1, "edge", constant_values=1)),
    (ValueError, "empty axis", lambda x: cp.pad(x[:0], 1, "wrap")),
    (ValueError, "NaN", lambda x: cp.asarray_chkfinite(x / 0)),
    (ValueError, "does not fit", lambda x: cp.lib.stride_tricks.sliding_window_view(x, 4, 0)),
    (ValueError, "", lambda x: cp.lib.stride_tricks.as_strided(x, (61,), (4,))),
]


@pytest.mark.parametrize(("error", "message", "mistake"), MISTAKES)
def test_mistakes_are_named(error, message, mistake):
    with pytest.raises(error, match=message or None):
        mistake(cp.asarray(CUBE))


def test_roll_of_many_narrow_elements():
    def compute(xp, a):
        return xp.roll(a, (3, -700), (0, 1)), xp.roll(a.T, 1, 0), xp.roll(a, 0, 1), xp.roll(a, -5)

    assert_like_numpy(compute, sample((300, 301), "B"))


def test_sharing_by_bounds_looks_no_further():
    a = cp.zeros((6, 8), "f")
    even, odd = a[:, ::2], a[:, 1::2]
    assert cp.shares_memory(even, odd, "MAY_SHARE_BOUNDS") and not cp.shares_memory(even, odd)
    assert cp.shares_memory(a, a.T, "MAY_SHARE_BOUNDS")
    assert not cp.shares_memory(a[:3], a[3:], "MAY_SHARE_BOUNDS")


def test_routines_that_only_call_a_method_leave_a_numpy_array_on_the_host():
    a = np.arange(6).reshape(1, 2, 3)
    calls = {"copy": (), "ravel": (), "reshape": (6,), "squeeze": (), "swapaxes": (0, 2)}
    for name, arguments in (calls | {"transpose": ()}).items():
        result = getattr(cp, name)(a, *arguments)
        assert type(result) is np.ndarray
        np.testing.assert_array_equal(result, getattr(np, name)(a, *arguments), strict=True)


def test_joining_warns_before_it_drops_imaginary_parts():
    parts = [cp.array([1 + 2j]), cp.array([3.0])]
    with pytest.warns(np.exceptions.ComplexWarning):
        joined = cp.concatenate(parts, dtype="f", casting="unsafe")
    assert joined.tolist() == [1, 3]

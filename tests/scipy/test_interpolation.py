"""The geometric transforms of `clpyx.scipy.ndimage` against SciPy's."""

import numpy as np
import pytest
import scipy.ndimage
from support import CAPABILITIES, assert_matches, sample

import clpy as cp
from clpyx.scipy import ndimage

MODES = ["constant", "grid-constant", "nearest", "reflect", "mirror", "wrap", "grid-wrap"]
every_order = pytest.mark.parametrize("order", range(6))
needs_fp64 = pytest.mark.skipif(
    not CAPABILITIES["fp64"], reason="narrow integers are blended in float32"
)


def scipy_has_moved_on(image, arguments, options):
    """SciPy 1.18 changed the prefilter of short reflected lines. We agree with CuPy's."""
    modes = {each for each in arguments if isinstance(each, str)}
    reflects = options.get("mode") == "reflect" or modes & {"reflect", "nearest"}
    filters = options.get("prefilter", True) and options.get("order", 3) > 1
    is_short = any(1 < extent < 24 for extent in image.shape)
    return reflects and filters and is_short and np.lib.NumpyVersion(scipy.__version__) >= "1.18.0"


def check(name, image, *arguments, ulps=1000, **options):
    moved = [cp.asarray(a) if isinstance(a, np.ndarray) else a for a in (image, *arguments)]
    actual = getattr(ndimage, name)(*moved, **options)
    assert actual.flags.c_contiguous
    if not scipy_has_moved_on(image, arguments, options):
        assert_matches(actual, getattr(scipy.ndimage, name)(image, *arguments, **options), ulps, 4)
    assert_matches(moved[0], image)


def near_identity(ndim, seed):
    return np.eye(ndim) + np.random.default_rng(seed).uniform(-0.4, 0.4, (ndim, ndim))


@every_order
def test_every_mode_near_and_far_from_the_image(order):
    random = np.random.default_rng(order)
    for shape in [(9, 23), (1, 2), (3, 1)]:
        image = sample(shape, "d")
        # Quarters are exact, and include the edges and the ties.
        places = (random.integers(-160, 200, (2, 7, 43)) / 4).astype("d")
        places[:, :3] = random.integers(-8, 4 * min(shape) + 8, (2, 3, 43)) / 4
        for mode in MODES:
            for prefilter in (True, False):
                options = {"order": order, "mode": mode, "cval": 1.5, "prefilter": prefilter}
                check("map_coordinates", image, places, **options)


@every_order
def test_zoom_and_shift_in_every_mode(order):
    for mode in MODES:
        for cval in (0.0, -2.0) if order in (1, 3) else (0.0,):
            options = {"order": order, "mode": mode, "cval": cval}
            image = sample((11, 37), "d")
            check("zoom", image, (2.3, 0.6), **options)
            check("zoom", image, (0.1, 1.7), grid_mode=mode not in ("constant", "wrap"), **options)
            check("shift", image, (-2.5, 50.25), prefilter=False, **options)
            check("affine_transform", image, np.array([-0.5, 1.25]), (7, -3), (40, 5), **options)


@pytest.mark.portable
@pytest.mark.parametrize("order", [1, 3])
def test_images_of_many_tiles(order):
    image = sample((150, 301), "f")
    ulps = 50 if CAPABILITIES["fp64"] else 3000
    check("rotate", image, 17, order=order, mode="nearest", ulps=ulps)
    check("zoom", image, (0.7, 1.9), order=order, ulps=50)


@pytest.mark.parametrize(("ndim", "order"), [(1, 3), (3, 1), (3, 3), (4, 2)])
def test_any_number_of_axes(ndim, order):
    image = sample({1: 700, 3: (7, 12, 19), 4: (5, 4, 6, 7)}[ndim], "d")
    for mode in ("grid-constant", "reflect", "constant"):
        options = {"order": order, "mode": mode, "ulps": 3000}
        check("affine_transform", image, near_identity(ndim, ndim), 0.3, cval=2, **options)
        check("zoom", image, (1.6, 0.8, 1, 2)[:ndim], **options)


def test_a_plane_through_a_volume():
    matrix = near_identity(3, 1)[:, :2]
    check("affine_transform", sample((9, 10, 11), "d"), matrix, (1, 2, 3), (8, 20), order=1)


def test_the_forms_of_a_matrix():
    image, matrix = sample((20, 30), "d"), near_identity(3, 2)
    matrix[2] = 0, 0, 1
    check("affine_transform", image, matrix, order=1)
    check("affine_transform", image, matrix[:2], order=1)
    check("affine_transform", image, matrix[:2, :2].tolist(), [1, -1], order=1)
    flat = ndimage.affine_transform(cp.asarray(image), [0, 1], [3, 0], order=1)
    assert_matches(flat, np.tile(image[3], (20, 1)))


@pytest.mark.parametrize("axes", [(0, 1), (2, 0), (-1, -2)])
def test_rotation_of_a_stack(axes):
    image = sample((6, 9, 3), "d")
    for angle in (-33, 1000):
        check("rotate", image, angle, axes, mode="nearest")
        check("rotate", image, angle, axes, reshape=False, order=1, mode="mirror")
    for quarters in range(-1, 5):
        turned = ndimage.rotate(cp.asarray(image), 90 * quarters, axes, order=1)
        assert_matches(turned, np.rot90(image, quarters, sorted(axis % 3 for axis in axes)))


def test_colours_are_not_mixed():
    image = sample((21, 34, 3), "d")
    for mode in ("mirror", "reflect"):
        check("zoom", image, (1.5, 2, 1), mode=mode)
    check("rotate", sample((21, 34, 5), "d"), 20, order=1, cval=1)
    check("rotate", sample((2, 21, 34, 4), "f"), 20, (1, 2), order=0, mode="nearest")
    image[..., 1] = np.nan
    assert not cp.isnan(ndimage.zoom(cp.asarray(image), (2, 2, 1))[..., ::2]).any()


@needs_fp64
@pytest.mark.parametrize("dtype", ["B", "h", "?"])
def test_linear_blends_of_integers_break_ties_alike(dtype):
    image = sample((31, 45), dtype)
    check("shift", image, (0.1, 0.5), order=1, mode="nearest")
    check("zoom", image, (61 / 31, 3), order=1, cval=7)


@needs_fp64
@pytest.mark.parametrize("dtype", ["B", "q"])
def test_integers_round_and_saturate(dtype):
    image = (sample((31, 45), "?") * 255).astype(dtype)
    check("zoom", image, 1.37)
    check("rotate", image, 11, cval=-1000, output="b")


@pytest.mark.portable
def test_labels_survive_order_zero():
    check("zoom", sample((13, 40), "B"), (2.5, 0.4), order=0, mode="nearest", grid_mode=True)


def test_other_dtypes():
    check("zoom", sample((12, 17), "F"), 1.5, cval=1 - 2j, mode="grid-constant", ulps=50)
    check("shift", sample((12, 17), "f"), 0.5, output="d", ulps=1000)
    image = sample((12, 17), "e")
    expected = scipy.ndimage.zoom(image.astype("f"), 2).astype("e")
    assert_matches(ndimage.zoom(cp.asarray(image), 2), expected, 1, 1)
    check("map_coordinates", sample((12, 17), "d"), sample((2, 30), "b") // 5, mode="mirror")


@pytest.mark.parametrize("order", [2, 3, 4, 5])
@pytest.mark.parametrize("dtype", "fd")
def test_spline_filter(order, dtype):
    for shape in [(2, 3, 5), (300,), (17, 1, 140), (131, 35)]:
        for mode in ("mirror", "reflect", "grid-wrap", "nearest", "wrap"):
            image = sample(shape, dtype)
            check("spline_filter", image, order, dtype, mode, ulps=2000)
            check("spline_filter1d", image, order, 0, dtype, mode, ulps=100)


@pytest.mark.parametrize("order", [0, 1, 3])
def test_places_that_are_huge_or_no_numbers(order):
    image = cp.asarray(sample((5, 6), "d"))
    wild = cp.array([np.nan, np.inf, -np.inf, 1e30, -1e30, 2.0**31, -(2.0**63), 1e18], "d")
    places = cp.stack([wild, cp.full(8, 2, "d")])
    for mode in MODES:
        options = {"order": order, "mode": mode, "cval": 9}
        values = ndimage.map_coordinates(image, places, **options).get()
        assert values[0] == 9
        assert (abs(values) < 10).all()
        if mode == "nearest":
            np.testing.assert_allclose(values[1:3], image[[-1, 0], 2].get(), atol=1e-5)
        for step in (1e300, np.nan):
            assert (abs(ndimage.affine_transform(image, [step, 1], **options)) < 10).all()


def test_an_infinite_constant_stays_outside():
    image = sample((8, 40), "d")
    for cval in (np.inf, np.nan, 0.1):
        check("shift", image, (2, -3.5), order=1, cval=cval)


def test_output_may_be_the_input_or_a_view():
    host = sample((20, 24), "d")
    image = cp.asarray(host)
    assert ndimage.shift(image, (1.5, -2), output=image) is image
    assert_matches(image, host := scipy.ndimage.shift(host, (1.5, -2)), 1000, 4)
    ndimage.zoom(image[::-2, :12], 2, output=image[::-1], order=1)
    assert_matches(image[::-1], scipy.ndimage.zoom(host[::-2, :12], 2, order=1), 1000, 4)


def test_empty_images_and_results():
    for mode in ("constant", "nearest"):
        assert ndimage.zoom(cp.ones((0, 3), "d"), 2, mode=mode).shape == (0, 6)
        assert ndimage.zoom(cp.ones((4, 3), "d"), (0.01, 2), mode=mode).shape == (0, 6)
        assert ndimage.rotate(cp.ones((0, 3, 3), "d"), 9, (1, 2), False, mode=mode).shape == (
            0,
            3,
            3,
        )
    assert ndimage.map_coordinates(cp.ones(4, "d"), cp.ones((1, 0), "d")).shape == (0,)
    check("map_coordinates", np.ones(0, "d"), np.ones((1, 2), "d"), cval=3)


def test_opencv_and_textures_blend_with_the_constant():
    host = sample((15, 22), "f")
    image, blending = cp.asarray(host), {"order": 1, "mode": "grid-constant", "cval": 2}
    forward = np.array([[0.9, 0.2, 1.5], [-0.1, 1.1, -2], [0, 0, 1]])
    backward = np.linalg.inv(forward)[[1, 0, 2]][:, [1, 0, 2]]
    expected = scipy.ndimage.affine_transform(host, backward, **blending)
    actual = ndimage.affine_transform(image, forward[:2], order=1, mode="opencv", cval=2)
    assert_matches(actual, expected, 200, 4)
    actual = ndimage.affine_transform(image, backward, cval=2, texture_memory=True)
    assert_matches(actual, expected, 200, 4)
    expected = scipy.ndimage.shift(np.pad(host, 1), (0.5, -0.25))[1:-1, 1:-1]
    assert_matches(ndimage.shift(image, (0.5, -0.25), mode="opencv"), expected, 200, 4)
    expected = scipy.ndimage.zoom(host, 3, order=1, mode="nearest", grid_mode=True)
    assert_matches(ndimage.zoom(image, 3, order=1, mode="opencv"), expected, 50, 4)


def test_a_new_size_map_or_mode_compiles_nothing():
    def run(shape, amount, mode):
        image = cp.asarray(sample(shape, "f"))
        return ndimage.rotate(image, amount, mode=mode), ndimage.zoom(image, amount, mode=mode)

    run((40, 50), 2, "mirror")
    with cp.profile() as profile:
        run((33, 71), 3.5, "grid-wrap")
    assert profile.compiles == 0 < profile.launches


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda a: ndimage.zoom(a, 2, order=6), ValueError, "order"),
        (lambda a: ndimage.zoom(a, -2), ValueError, "negative"),
        (lambda a: ndimage.zoom(a, (1, 2, 3)), RuntimeError, "zoom"),
        (lambda a: ndimage.shift(a, 1, mode="torus"), ValueError, "torus"),
        (lambda a: ndimage.shift(a, 1, "B", cval=np.nan), NotImplementedError, "cval"),
        (lambda a: ndimage.shift(a, 1, a[1:]), RuntimeError, "shape"),
        (lambda a: ndimage.shift(a.get(), 1), TypeError, "asarray"),
        (lambda a: ndimage.shift(a[0, 0], 1), RuntimeError, "axis"),
        (lambda a: ndimage.rotate(a, 5, (0, -2)), ValueError, "plane"),
        (lambda a: ndimage.rotate(a, np.inf), ValueError, "finite"),
        (lambda a: ndimage.affine_transform(a, np.eye(4)), RuntimeError, "matrix"),
        (lambda a: ndimage.map_coordinates(a, a), RuntimeError, "coordinates"),
        (lambda a: ndimage.spline_filter(a, 1), RuntimeError, "order"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call(cp.ones((4, 5), "f"))

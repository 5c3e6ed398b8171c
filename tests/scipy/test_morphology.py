"""The morphology of `clpyx.scipy.ndimage`. SciPy is the oracle."""

import numpy as np
import pytest
import scipy.ndimage
from image_support import check, footprint_of, situations
from support import assert_matches, sample

import clpy as cp
from clpyx.scipy import ndimage


def blobs(shape, seed=0, level=0.5):
    return scipy.ndimage.uniform_filter(np.random.default_rng(seed).random(shape), 3) > level


@pytest.mark.portable
@pytest.mark.parametrize("name", ["erosion", "dilation", "opening", "closing"])
def test_binary_operators(name):
    for seed, (shape, extents, options) in enumerate(situations(24, 4, longest=5)):
        check(
            f"binary_{name}",
            blobs(shape, seed, 0.35 if name in ("erosion", "opening") else 0.6),
            footprint_of(extents, seed, [0.3, 1][seed % 4 == 0]),
            iterations=[1, 2, 11][seed // 2 % 3],
            mask=blobs(shape, seed + 1, 0.4) if seed % 2 else None,
            border_value=seed % 5 > 2,
            origin=options["origin"],
            brute_force=True,
        )


def test_any_number_but_zero_is_in_the_set():
    x = sample((20, 30), "f") * blobs((20, 30))
    x[3, 3] = np.nan
    check("binary_dilation", x.T)
    check("binary_erosion", x, np.zeros((3, 3)))
    check("binary_erosion", np.ones((0, 3)), iterations=0)
    ours = cp.asarray(x)
    assert ndimage.binary_erosion(ours, output=ours) is ours
    assert_matches(ours, scipy.ndimage.binary_erosion(x).astype("f"))


def test_a_list_can_be_the_structure_of_a_line():
    check("binary_dilation", blobs((40,), level=0.7), [1, 0, 0, 1])


def test_a_shape_stands_for_a_box():
    x = blobs((30, 40), level=0.7)
    for shape, box in ((6, (6, 6)), ((2, 3), (2, 3))):
        expected = scipy.ndimage.binary_dilation(x, np.ones(box))
        assert_matches(ndimage.binary_dilation(cp.asarray(x), shape), expected)


@pytest.mark.parametrize("shape", [(200,), (50, 60), (12, 14, 16)], ids=str)
def test_iterating_until_nothing_changes(shape):
    mask, seeds, ndim = blobs(shape), sample(shape, "B") < 2, len(shape)
    lopsided = footprint_of((3,) * ndim, 3**ndim // 2, 0.5)
    for structure in (None, np.ones((3,) * ndim), lopsided, np.ones((5,) * ndim)):
        for border in (0, 1):
            check("binary_propagation", seeds, structure, mask, border_value=border)
            check("binary_erosion", ~seeds, structure, 0, mask, border_value=border)
        check("binary_fill_holes", mask, structure)
    check("binary_fill_holes", mask, axes=-1)
    check("binary_dilation", seeds, iterations=-1, axes=0)


@pytest.mark.parametrize("shape", [(900,), (90, 110), (60, 3, 70)])
def test_many_iterations_from_a_few_seeds(shape):
    seeds, ndim = np.zeros(shape, bool), len(shape)
    seeds.flat[[0, seeds.size // 2 + 7, -1]] = True
    lopsided = footprint_of((4,) * ndim, 1, 0.3)
    lopsided[(1,) * ndim] = True
    for structure, origin in [(None, 0), (np.ones((3,) * ndim), 1), (lopsided, -1)]:
        for iterations, mask in [(19, None), (45, blobs(shape, 1, 0.4)), (120, None)]:
            options = {"origin": origin, "brute_force": True}
            check("binary_dilation", seeds, structure, iterations, mask, **options)
            check("binary_erosion", ~seeds, structure, iterations, mask, border_value=1, **options)


def test_iterations_that_never_settle_are_refused():
    x = cp.arange(9) == 4
    with pytest.raises(RuntimeError, match="never settle"):
        ndimage.binary_dilation(x, cp.array([1, 0, 1]), iterations=0)


def test_hit_or_miss():
    x, hit = blobs((40, 50)), np.array([[0, 1], [1, 1]])
    check("binary_hit_or_miss", x)
    check("binary_hit_or_miss", x, hit)
    check("binary_hit_or_miss", x, hit, np.eye(3) * [1, 0, 0], origin1=-1, origin2=(1, 0))


def test_structures():
    for rank in range(4):
        for connectivity in range(4):
            check("generate_binary_structure", rank, connectivity)
    for extents in ((3, 3), (2, 5)):
        check("iterate_structure", footprint_of(extents), 3)
    assert ndimage.iterate_structure(cp.ones((3, 3)), 2, (1, -1))[1] == [2, -2]


@pytest.mark.parametrize("dtype", "Bd")
@pytest.mark.parametrize(
    "name",
    """grey_erosion grey_dilation grey_opening grey_closing morphological_gradient
    morphological_laplace white_tophat black_tophat""".split(),
)
def test_grey_operators(name, dtype):
    for seed, (shape, extents, options) in enumerate(situations(6, 5, longest=4)):
        x, footprint = sample(shape, dtype, seed), footprint_of(extents, seed)
        heights = sample(extents, "d", seed) * 9
        check(name, x, extents, **options)
        check(name, x, footprint=footprint, **options)
        check(name, x, footprint=footprint, structure=heights, **options)
        check(name, x, structure=heights.round(), **options)


@pytest.mark.parametrize("name", ["grey_erosion", "grey_opening", "white_tophat", "black_tophat"])
def test_grey_operators_on_booleans(name):
    check(name, blobs((20, 30)), 3)
    check(name, blobs((20, 30)), structure=np.ones((3, 3)))

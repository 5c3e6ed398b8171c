"""Every special function over its domain, beside SciPy. mpmath decides where they disagree."""

import numpy as np
import pytest
from special.cases import FAMILIES, largest_errors, on_device
from support import masked, run_python

QUICK = ("error",)
BOUNDS = dict.fromkeys(FAMILIES, 400) | {"error": 24, "elementary": 24}
"""In the units of `Case.errors`. They leave room for the 16 ulp of some of OpenCL's functions."""

EDGES = np.array([np.nan, np.inf, -np.inf, 0, 1, -1, 0.5, 2, -2.5])
EXTREMES = np.array([-1e300, -3e9, 5e-324, 1e-300, 1 - 1e-16, 3e9, 1e18, 1.7e308])

LIMITS = """j0 j1 y0 y1 yn i0 i1 poch binom zeta betaincinv fdtr fdtrc nbdtri ellipeinc ellipj lpmv
sindg cosdg tandg cotdg pseudo_huber""".split()
"""At an infinite argument, these and SciPy differ on whether to give a limit or NaN."""


def on_grid(family, values):
    cases = FAMILIES[family]
    # Repeating the values gives all cases one shape, and the kernels of the other tests.
    cube = [axis.ravel() for axis in np.meshgrid(values, values, values, indexing="ij")]
    inputs = [cube[-len(case.domain) :] for case in cases]
    return zip(cases, inputs, on_device(cases, inputs), strict=True)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(
    "family",
    [pytest.param(f, marks=[pytest.mark.portable] if f in QUICK else []) for f in FAMILIES],
)
def test_errors_are_bounded(family, dtype):
    errors = largest_errors(family, dtype, 400, BOUNDS[family])
    assert {name: error for name, error in errors.items() if error > BOUNDS[family]} == {}


def test_float32_needs_no_float64(tmp_path):
    tests = f"{__file__}::test_errors_are_bounded"
    options = ["-m", "pytest", "-p", "no:cacheprovider", tests, "-k", "float32"]
    run_python(*options, CLPY_MASK=masked("fp64=0"), CLPY_DUMP_DIR=tmp_path)
    sources = [path.read_text() for path in tmp_path.glob("*.cl")]
    assert any("special_float_beta_tails" in source for source in sources)
    assert not any("special_double" in source for source in sources)


@pytest.mark.parametrize("family", [family for family in FAMILIES if family != "complex"])
def test_poles_infinities_and_nan(family):
    for case, arguments, results in on_grid(family, EDGES):
        if case.name in LIMITS:
            is_kept = ~np.isinf(arguments).any(axis=0)
            arguments, results = [x[is_kept] for x in arguments], results[:, is_kept]
        expected = case.scipy(*arguments)
        agrees = np.isclose(results, expected, 1e-12, 1e-15, equal_nan=True).all(axis=0)
        agrees |= np.isnan(arguments).any(axis=0) & np.isnan(results).all(axis=0)
        # SciPy has values outside these domains: for no successes, and for |x| > 1.
        if case.name == "nbdtri":
            agrees |= arguments[1] < 1
        if case.name == "lpmv":
            agrees |= abs(arguments[2]) > 1
        if case.name == "ellipkinc":
            agrees |= (results[0] == -np.inf) & (arguments[0] < 0) & (expected[0] == np.inf)
        assert agrees.all(), (case.name, np.transpose(arguments)[~agrees], results[:, ~agrees])


@pytest.mark.parametrize("family", [family for family in FAMILIES if family != "complex"])
def test_extreme_arguments_end_and_tails_stay_chances(family):
    for case, _, results in on_grid(family, EXTREMES):
        assert results.shape[1] == len(EXTREMES) ** 3
        if family.startswith("incomplete"):
            assert not ((results < 0) | (results > 1)).any(), case.name

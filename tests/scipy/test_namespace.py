"""`clpyx.scipy` itself, and its parts that are not built."""

import numpy as np
import pytest
import scipy.stats
from support import assert_matches, run_python, sample

import clpy as cp
import clpyx


def test_get_array_module():
    assert clpyx.scipy.get_array_module(np.ones(1), cp.ones(1, "f")) is clpyx.scipy
    assert clpyx.scipy.get_array_module(np.ones(1), 2) is scipy


def test_parts_load_on_first_use_and_need_no_scipy():
    code = """
import sys, cupy, cupyx
sys.modules["scipy"] = None
assert "clpyx.scipy.fft" not in sys.modules
for part in dir(cupyx.scipy):
    getattr(cupyx.scipy, part)
import cupyx.scipy.sparse.linalg, cupyx.scipy.spatial.distance
assert not cupyx.scipy.sparse.issparse(cupy.ones(1, "f"))
"""
    run_python("-m", "clpy", "-c", code)


@pytest.mark.parametrize(
    "path",
    ["sparse.csr_matrix", "sparse.linalg.gmres", "signal.butter", "interpolate.BSpline",
     "spatial.distance.cdist", "stats.zscore"],
)  # fmt: skip
def test_a_name_that_is_not_built_says_so(path):
    module, _, name = path.rpartition(".")
    with pytest.raises(ImportError, match=f"{path} is not built"):
        exec(f"from cupyx.scipy.{module} import {name}")
    with pytest.raises(AttributeError, match=f"{path} is not built"):
        eval(f"clpyx.scipy.{path}")


def test_entropy():
    p, q = abs(sample((4, 5), "f")), abs(sample((4, 5), "f", 1))
    p[0, 0] = 0
    ours, theirs = clpyx.scipy.stats.entropy, scipy.stats.entropy
    given = cp.asarray(p)
    assert_matches(ours(given), theirs(p), 16, 1)
    assert_matches(ours(given, cp.asarray(q), 2, 1), theirs(p, q, 2, 1), 16, 1)
    assert_matches(given, p)
    assert_matches(ours(cp.arange(5)), theirs(np.arange(5)), 16)


def test_a_star_import_has_the_subpackages_that_scipy_looks_for():
    run_python("-c", "from clpy import *; testing.assert_allclose(linalg.norm(ones(4, 'f')), 2)")

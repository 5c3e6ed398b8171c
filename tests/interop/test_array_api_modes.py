"""SciPy and scikit-learn, which treat `cupy` specially and `clpy` as any other namespace."""

from pathlib import Path

import pytest
from support import masked, run_python


@pytest.mark.parametrize(("name", "mask"), [("clpy", "unified_memory=0"), ("cupy", "")])
def test_results_match_numpys_and_stay_on_the_device(name, mask):
    cases = Path(__file__).with_name("array_api_cases.py")
    result = run_python(cases, name, SCIPY_ARRAY_API=1, CLPY_MASK=masked(mask))
    assert result.stdout == "25\n"

"""The array API standard's additions, and questions about memory and dtypes."""

import numpy as np
import pytest

import clpy as cp


def test_the_namespace_describes_itself():
    x, info = cp.ones(2, "f"), cp.__array_namespace_info__()
    assert x.__array_namespace__(api_version=cp.__array_api_version__) is cp
    assert info.default_device() == x.device and x.device in info.devices()
    assert "float64" in info.dtypes(device=x.device)
    assert list(info.dtypes(kind="bool")) == ["bool"]
    assert list(info.dtypes(kind=("bool", "real floating"))) == ["bool", "float32", "float64"]
    assert len(info.dtypes()) == 13 and info.default_dtypes()["integral"] == cp.array(1).dtype
    assert cp.empty((1,) * info.capabilities()["max dimensions"], "b").size == 1
    with pytest.raises(ValueError, match="api_version"):
        x.__array_namespace__(api_version="1999.12")


def test_arrays_are_made_on_the_device_that_is_named():
    x, device = cp.ones(2, "f"), cp.__array_namespace_info__().devices()[-1]
    made = [
        *(make(2, dtype="f", device=device) for make in (cp.zeros, cp.ones, cp.arange, cp.eye)),
        *(make(x, device=device) for make in (cp.asarray, cp.empty_like, cp.from_dlpack)),
        cp.full_like(x, 1, device=device),
        cp.linspace(0, 1, 2, dtype="f", device=device),
        cp.astype(x, "i", device=device),
        x.to_device(device),
    ]
    assert {a.device for a in made} == {device}
    with pytest.raises(ValueError, match="Device"):
        cp.zeros(2, device="cpu")


def test_correction_is_ddof():
    x = cp.array([1, 2, 4], "f")
    assert cp.var(x, correction=1) == x.var(ddof=1) and cp.std(x, correction=1) == x.std(ddof=1)


def test_infinite_operands_follow_the_standard():
    inf, nan = np.inf, np.nan
    assert (cp.array([inf, -1], "f") // cp.array([2, inf], "f")).tolist() == [inf, 0]
    z = cp.array([complex(inf, nan), complex(0, nan), complex(30, inf)], "F")
    np.testing.assert_array_equal(cp.exp(z).real.get(), [inf, nan, nan])
    np.testing.assert_array_equal(cp.tanh(z).real.get(), [1, 0, nan])


def test_shared_memory():
    x = cp.zeros(8, "F")
    assert cp.may_share_memory(x.real, x.imag) and not cp.shares_memory(x.real, x.imag)
    assert cp.shares_memory(x[::2], x[::-3].view()) and not cp.may_share_memory(x[:4], x[4:])
    assert not cp.may_share_memory(x, x.copy()) and not cp.may_share_memory(x, x[:0])
    assert cp.byte_bounds(x[6:1:-2]) == (x.data.ptr + 16, x.data.ptr + 56)


def test_who(capsys):
    x = cp.zeros((2, 3), "f")
    cp.who({"x": x, "alias": x, "other": 1})
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert lines[2] == ["x", "2", "x", "3", "24", "float32"] and lines[-1][-1] == "24"


def test_questions_about_dtypes():
    x = cp.ones(1, "h")
    assert cp.min_scalar_type(x[0]) == "h" and cp.min_scalar_type(300) == "H"
    assert cp.common_type(x) is np.float64 and cp.obj2sctype(x) is np.int16
    assert cp.issubsctype(x, np.integer) and cp.sctype2char(float) == "d"
    assert cp.issctype(np.int8) and not cp.issctype(list) and not cp.issubclass_(1, int)


def test_reduced_view():
    x = cp.zeros((2, 1, 3, 4), "f")
    assert x.reduced_view().shape == (24,) and x[..., :2].reduced_view().shape == (6, 2)


def test_private_names_that_packages_import():
    from cupy._core.internal import _normalize_axis_index, _normalize_axis_indices
    from cupy._util import PerformanceWarning

    assert _normalize_axis_index(-1, 3) == 2 and _normalize_axis_indices((-1, 0), 3) == (0, 2)
    assert cp._core._scalar.get_typename("F") == "complex<float>"
    assert issubclass(PerformanceWarning, RuntimeWarning)

"""xarray gives the same results around our arrays as around NumPy's, and leaves them ours."""

import warnings

import numpy as np
import pytest
import xarray as xr
from support import assert_matches, sample

import clpy as cp

HOST = sample((12, 5), "d")
HOST[2, 3] = np.nan
DAYS = np.datetime64("2020-01-20", "ns") + np.arange(12) * np.timedelta64(5, "D")

OPERATIONS = """
    np.sin(a) * a.mean("t"); a.std("x"); a.median("t"); a.quantile([0.3, 0.6], "x"); a.cumsum("t")
    a.count(); a.idxmax("x"); a.isel(t=[1, 3]); a.sel(x=2.0); a.where(a > 0); a.fillna(0)
    a.dropna("t"); a.diff("t"); a.shift(t=1); a.roll(x=2); a.pad(x=1); xr.concat([a, a], "z")
    a.stack(z=("t", "x")).unstack(); a.groupby("t.month") - a.groupby("t.month").mean()
    a.resample(t="10D").sum(); a.rolling(t=3).mean(); a.coarsen(t=3).max(); a.isin([1.0])
    a.weighted(abs(a.fillna(0))).mean("t"); a.sortby("x", ascending=False); a.reindex(x=[0.0, 7.0])
    a.differentiate("x"); a.integrate("x"); xr.corr(a, a * a, "t"); xr.full_like(a, 3)
    a.to_dataset(name="v").mean("t").v; a.chunk(t=5).mean("t").compute()
"""


def labelled(data):
    return xr.DataArray(data, {"t": DAYS, "x": np.arange(5.0)}, ("t", "x"))


@pytest.mark.parametrize(
    "code", [part.strip() for line in OPERATIONS.strip().splitlines() for part in line.split(";")]
)
def test_operations(code):
    ours, theirs = (
        eval(code, {"np": np, "xr": xr, "a": labelled(d)}) for d in (cp.asarray(HOST), HOST)
    )
    assert ours.dims == theirs.dims
    assert_matches(ours.data, theirs.data, ulps=64, scale=4)


def test_quantiles_skip_nan_as_numpys_do():
    host = HOST.astype("f")
    host[:, 0], host[1:, 1] = np.nan, np.nan
    for method in ("linear", "midpoint", "lower", "higher", "nearest"):
        for q, axis in [(30, None), ([0, 50, 99], 0), ([10], 1)]:
            with warnings.catch_warnings(action="ignore"):
                expected = np.nanpercentile(host, q, axis, method=method)
            actual = cp.nanpercentile(cp.asarray(host), q, axis, method=method)
            np.testing.assert_allclose(actual.get(), expected, 1e-5, 1e-6)


def test_values_reach_the_host():
    import cupy

    a = labelled(cupy.asarray(HOST))
    xr.testing.assert_identical(a.as_numpy(), labelled(HOST))
    assert "nan" in repr(a[2])

"""The routines beyond NumPy's that CuPy keeps in `cupyx`."""

from clpy import ufunc as _ufunc

rsqrt = _ufunc("rsqrt")

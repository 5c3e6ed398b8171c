"""Arrays of records: NumPy's structured dtypes, and its raw `V` ones.

The engine knows nothing of them. The native creation routines, `join`, `view` and `astype` pass
such a dtype on to the functions that are imported here.
"""

from .array import Records, bytes_under, cast, filled, join, upload, view
from .layout import make_aligned_dtype

__all__ = ["make_aligned_dtype"]

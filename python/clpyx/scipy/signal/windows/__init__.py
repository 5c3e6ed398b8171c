"""Window functions, as float64 arrays on the device.

Each has `M` points. With `sym=False` it is periodic: the first `M` of `M + 1` symmetric points.
"""

from ._by_name import *
from ._shapes import *

"""Tools that NumPy keeps in `numpy.lib`."""

from . import stride_tricks

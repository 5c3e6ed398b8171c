"""NumPy's newer polynomial interface, in which the lowest power comes first."""

from . import polynomial, polyutils

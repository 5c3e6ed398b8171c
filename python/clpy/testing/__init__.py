"""Helpers for tests of array code, most of which compare ClPy with NumPy."""

from ._against_numpy import *
from ._assertions import *
from ._conditions import *
from ._parameters import *
from ._samples import *
from ._seeding import *
from ._variants import *

"""Routines that stand on sorting, selection and binary search."""

from .histograms import *
from .interpolation import *
from .quantiles import *
from .sets import *
from .sorting import *

"""Discrete Fourier transforms, on the device."""

from . import config
from ._frequencies import *
from ._transforms import *

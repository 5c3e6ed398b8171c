"""Convolutions, local filters and windows."""

from .._unbuilt import missing_names
from . import windows
from ._convolution import *
from ._local import *
from .windows import get_window as get_window

__getattr__ = missing_names(__name__)

"""Convolutions, local filters and windows."""

from .._unbuilt import missing_names
from . import windows
from .windows import get_window

__getattr__ = missing_names(__name__)

"""Devices, streams and memory, under the names that CuPy gives CUDA's."""

from . import device, memory, stream
from .device import *
from .memory import *
from .stream import *

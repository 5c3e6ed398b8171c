"""CuPy's interface on any OpenCL device.

Operations are deferred and fused: they run when a value is read or a device is synchronised.
"""

import atexit as _atexit

from . import _alias, _native, cuda, exceptions
from ._array import *
from ._creation import *
from ._elementwise import *
from ._from_numpy import *
from ._profile import profile
from ._reductions import *
from ._scans import *
from ._selection import *
from ._ufuncs import *
from .cuda.memory import get_default_memory_pool

__version__ = "14.2.0"
"""The CuPy release whose interface this is, since that is what programs test."""

clpy_version = _native.version

_alias.install_unless_disabled()
_atexit.register(_native.wait_for_devices)

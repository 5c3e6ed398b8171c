"""CuPy's interface on any OpenCL device.

Operations are deferred and fused: they run when a value is read or a device is synchronised.
"""

import atexit as _atexit
import importlib as _importlib
import types as _types
import typing as _typing

from . import _alias, _core, _dask, _native, _util, cuda, exceptions, lib
from ._array import *
from ._array_api import *
from ._creation import *
from ._elementwise import *
from ._exchange import *
from ._extension import get_include as get_include
from ._from_numpy import *
from ._functional import *
from ._indices import *
from ._io import *
from ._kernels import *
from ._logic import *
from ._manipulation import *
from ._math import *
from ._ordering import *
from ._polynomials import *
from ._products import *
from ._profile import profile as profile
from ._records import *
from ._reductions import *
from ._scans import *
from ._selection import *
from ._statistics import *
from ._ufuncs import *
from .cuda._installation import is_available as is_available
from .cuda._installation import show_config as show_config
from .cuda.memory import get_default_memory_pool as get_default_memory_pool
from .cuda.pinned_memory import get_default_pinned_memory_pool as get_default_pinned_memory_pool
from .exceptions import *

__version__ = "14.2.0"
"""The CuPy release whose interface this is, since that is what programs test."""

clpy_version = _native.version

# Private in CuPy, but packages read them.
_default_memory_pool = get_default_memory_pool()
_default_pinned_memory_pool = get_default_pinned_memory_pool()


if _typing.TYPE_CHECKING:
    from . import cublas as cublas
    from . import fft as fft
    from . import linalg as linalg
    from . import opencl as opencl
    from . import polynomial as polynomial
    from . import random as random
    from . import testing as testing
    from . import typing as typing
    from . import utils as utils
else:

    def __getattr__(name: str) -> _typing.Any:
        """Imports the larger subpackages on first use."""
        if name in (
            "cublas",
            "fft",
            "linalg",
            "opencl",
            "polynomial",
            "random",
            "testing",
            "typing",
            "utils",
        ):
            return _importlib.import_module(f".{name}", __name__)
        if name == "__all__":
            # `from cupy import *` brings these subpackages, whether or not they have been used yet.
            public = {each for each in globals() if not each.startswith("_")}
            return sorted(public | {"fft", "linalg", "polynomial", "random", "testing"})
        if name == "special":
            # Where SciPy's array API mode looks for a namespace's special functions.
            return _importlib.import_module("clpyx.scipy.special")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


# The star imports also bring the private packages' own modules.
for _name, _value in list(globals().items()):
    if isinstance(_value, _types.ModuleType) and _value.__name__.count(".") > 1:
        del globals()[_name]

_alias.install_unless_disabled()
_atexit.register(_native.wait_for_devices)

"""SciPy's transforms, on the device. The module is also a backend for `scipy.fft.set_backend`."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy

from clpy import asarray, ndarray
from clpy.fft import fftfreq as fftfreq
from clpy.fft import fftshift as fftshift
from clpy.fft import ifftshift as ifftshift
from clpy.fft import rfftfreq as rfftfreq

from ._fourier import *
from ._hankel import *
from ._planning import *
from ._trigonometric import *

__ua_domain__ = "numpy.scipy.fft"


def __ua_convert__(dispatchables: Iterable[Any], coerce: bool) -> Any:
    """Declines arrays on the host, unless asked to upload them."""
    values = []
    for each in dispatchables:
        stays = each.type is not numpy.ndarray or isinstance(each.value, ndarray)
        if not (stays or (coerce and each.coercible)):
            return NotImplemented
        values.append(each.value if stays else asarray(each.value))
    return values


def __ua_function__(method: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    """Calls the namesake of one of SciPy's functions."""
    ours = globals().get(method.__name__)
    return NotImplemented if ours is None else ours(*args, **kwargs)

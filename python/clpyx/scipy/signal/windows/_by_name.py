"""Finding a window by the names that SciPy's spectral routines take."""

import inspect
from typing import Any

from clpy import ndarray

from . import _shapes

__all__ = ["get_window"]

_OTHER_NAMES = {
    "barthann": "brthan bth",
    "bartlett": "bart brt",
    "blackman": "black blk",
    "blackmanharris": "blackharr bkh",
    "bohman": "bman bmn",
    "boxcar": "box ones rect rectangular",
    "chebwin": "cheb",
    "cosine": "halfcosine",
    "exponential": "poisson",
    "flattop": "flat flt",
    "gaussian": "gauss gss",
    "general_gaussian": "general_gauss ggs",
    "hamming": "hamm ham",
    "hann": "han hanning",
    "kaiser": "ksr",
    "kaiser_bessel_derived": "kbd",
    "lanczos": "sinc",
    "nuttall": "nutl nut",
    "parzen": "parz par",
    "triang": "tri triangle",
    "tukey": "tuk",
}
_WINDOWS = {
    alias: getattr(_shapes, name)
    for name in _shapes.__all__
    for alias in (name, *_OTHER_NAMES.get(name, "").split())
}


def get_window(window: str | float | tuple[Any, ...], Nx: int, fftbins: bool = True) -> ndarray:
    """A window of `Nx` points, which is periodic if `fftbins`.

    `window` is a name, a tuple of a name and parameters, or the `beta` of a Kaiser window. A name
    that ends in `_periodic` or `_symmetric` overrules `fftbins`.
    """
    if not isinstance(window, str | tuple):
        try:
            window = "kaiser", float(window)
        except TypeError:
            raise ValueError(f"a window cannot be described by a {type(window)}") from None
    name, *parameters = window if isinstance(window, tuple) and window else (window,)
    stem, _, ending = (name := str(name).replace(" ", "_")).rpartition("_")
    if ending in ("periodic", "symmetric"):
        name, fftbins = stem, ending == "periodic"
    if name not in _WINDOWS:
        raise ValueError(f"Unknown window type {name!r}")
    try:
        inspect.signature(_WINDOWS[name]).bind(Nx, *parameters, sym=True)
    except TypeError as error:
        raise ValueError(f"the tuple {window!r} has the wrong parameters: {error}") from None
    result: ndarray = _WINDOWS[name](Nx, *parameters, sym=not fftbins)
    return result

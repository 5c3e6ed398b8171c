"""Makes the public ufuncs, which are rows of the core's table of operations with a docstring."""

from ._native import ufunc


def described(call: str, meaning: str, prefix: str = "") -> ufunc:
    """The row that is named by `prefix` and the function of `call`, such as `add(x, y)`."""
    function = ufunc(prefix + call.partition("(")[0])
    function.__doc__ = f"{call}\n\n{meaning}."
    return function

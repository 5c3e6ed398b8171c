"""Writes a call. A parameter's name suggests its usual value."""

import random
import re
from inspect import Parameter

from ..shrinking import optional
from .routines import routines

# The first rounds over the routines spoil no argument, and take each of these at ranks 1 and 2.
_DTYPES = "fiFB?e"
USUAL_ROUNDS = 2 * len(_DTYPES)
USUAL = "  # usual"

_NAMES_BY_VALUE = {
    "1": "k rank ddof decimals offset shift kth axis2 destination ngood nbad nsample deg iterations"
    " connectivity nonc low start mu loc mean val value fill_value side default"
    " transa transb trans",
    "2": "n repeats reps indices_or_sections pad_width df dfnum dfden right zoom radius alpha beta"
    " window_shape filter_size kernel_size mysize sigma std sig kappa scale high max length bins",
    "0": "axis axis1 source left min origin",
    "4": "M N Nx stop num size in1_len in2_len minlength",
    "0.5": "q p percentile at dln angle lam",
    "(4, 4)": "shape new_shape newshape dims dimensions output_shape",
    "(0,)": "axes",
    "DTYPE": "dtype out_dtype from_ to",
    "[ARRAY, ARRAY]": "tup arrays arys choices choicelist keys arrs alist coordinates",
    "[ARRAY > 1, ARRAY > 2]": "condlist",
    "[0, 1]": "funclist",
    "[0.5, 0.5]": "pvals",
    "array((4,), 'i')": "indices slices ind index obj sorter",
    "ARRAY > 1": "mask condition where",
    "ARRAY.astype('i')": "labels",
    "(lambda x, *_, **__: x)": "func function func1d pyfunc",
    "'hann'": "window",
}
_VALUES = {name: value for value, names in _NAMES_BY_VALUE.items() for name in names.split()}
# A pattern for the routine and the parameter, where the name alone misleads.
_EXCEPTIONS = {
    r"random.* (a|b|shape|mode)|\.(randn?|reshape|transpose) \w+|multigammaln d": "2",
    r"choose a|take_along_axis indices|put_along_axis indices": "ARRAY.astype('i') % 2",
    r"cublas\.(axpy|scal) a": "2",
    r"cublas.* [xy]|digitize bins|polyval p|multivariate_normal mean|dirichlet alpha": "VECTOR",
    r"map_coordinates coordinates": "clpy.stack([ARRAY] * ARRAY.ndim)",
    r"affine_transform matrix": "clpy.eye(ARRAY.ndim, dtype='f')",
    r"order_filter domain": "array((3,) * ARRAY.ndim, DTYPE)",
    r"sepfir2d h...|leslie s|cross \w": "array((3,), DTYPE)",
    r"einsum \w+": "'...i,...i', ARRAY, ARRAY",
    r"gradient varargs|next_fast_len \w+|\.at b": "2",
}

_NUMBERS = "0, -1, -5, 1, 3, 65, 2**31 + 1, 2**62, 2**63 - 1, 2**63, -(2**63), 2**64, True, 0.5"
_BAD = [
    *_NUMBERS.split(", "),
    *(form.format(n) for n in _NUMBERS.split(", ") for form in ("({0},)", "({0}, {0})")),
    *("None", "'x'", "''", "b'x'", "1j", "np.nan", "np.inf", "-1e300", "object()", "{}", "..."),
    *("()", "[]", "[[]]", "[None]", "[[1], [2, 3]]", "(1,) * 70", "slice(None)", "'U3'", "object"),
    *("np.ones(4)", "np.int8(-3)", "clpy.array([-1, 2**62, -(2**63), 0])", "ARRAY * np.nan"),
    *("ARRAY[::-1]", "ARRAY[:0]", "ARRAY[:1]", "[ARRAY[:0]]", "clpy.empty((0, 2**40), DTYPE)"),
    *["ARRAY"] * 4,
    *(f"array({shape}, DTYPE)" for shape in [(), (0,), (1,), (0, 0), (4, 0), (3, 5)] * 3),
    *(f"array({shape}, DTYPE)" for shape in [(0, 4, 4), (4, 0, 0), (2, 4, 4), (1,) * 40]),
    *("array((), 'i')", "array((0,), 'i')", "array((4,), '?')", "array((4,), 'F')"),
]


def _usual(routine: str, parameter: Parameter) -> str:
    for pattern, value in _EXCEPTIONS.items():
        if re.search(f"({pattern})$", f"{routine} {parameter.name}"):
            return value
    is_many = parameter.kind == Parameter.VAR_POSITIONAL
    return "ARRAY, ARRAY" if is_many else _VALUES.get(parameter.name, "ARRAY")


def generate(seed: int) -> str:
    """Successive seeds go round the routines."""
    turn, index = divmod(seed, len(routines()))
    name, parameters = routines()[index]
    parameters = [each for each in parameters if each.kind != Parameter.VAR_KEYWORD]
    chance = random.Random(seed)
    if turn < USUAL_ROUNDS:
        dtype, rank, extent, spoiled = _DTYPES[turn // 2], 1 + turn % 2, 37, []
    else:
        dtype, rank, extent = chance.choice("fffi"), chance.choice([1, 2, 2]), 4
        spoiled = chance.sample(parameters, min(chance.choice([1, 1, 2]), len(parameters)))
    needed = [each for each in parameters if each.default is Parameter.empty]
    takes_array = any("ARRAY" in _usual(name, each) for each in needed) or "MATRIX" in name
    # Without these, a routine would give float64 or refuse to run.
    wanted = ("size", "shape") if takes_array else ("size", "dtype")
    arguments, is_in_order = [], True
    for parameter in parameters:
        is_needed = parameter.default is Parameter.empty
        usual = _usual(name, parameter) if is_needed or parameter.name in wanted else None
        is_in_order &= parameter.kind != Parameter.KEYWORD_ONLY
        is_in_order &= is_needed or parameter.kind == Parameter.POSITIONAL_ONLY
        label = "" if is_in_order else f"{parameter.name}="
        simpler = f"{label}{usual}, " if usual else ""
        bad = f"{label}{chance.choice(_BAD)}, "
        arguments.append(optional(bad, simpler) if parameter in spoiled else simpler)
    text = f"{name}({''.join(arguments)})".replace("MATRIX", "ARRAY")
    text = text.replace("VECTOR", "array((4,), DTYPE)")
    text = text.replace("ARRAY", f"array({(4,) * rank}, DTYPE)").replace("DTYPE", repr(dtype))
    text = re.sub(r"\(4,( 4)?\)", lambda shape: shape[0].replace("4", str(extent)), text)
    return text if turn >= USUAL_ROUNDS else text + USUAL

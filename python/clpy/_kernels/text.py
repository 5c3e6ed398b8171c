"""Writes the CUDA source around a user's body."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy

from .._records.layout import alignment_of, fields_of, is_records
from .parameters import Parameter, Types, c_name

ENTRY = "_entry"


class Body(NamedTuple):
    """All that the user gave, apart from the parameters."""

    operation: str
    preamble: str = ""
    loop_prep: str = ""
    after_loop: str = ""
    options: tuple[str, ...] = ()


class Layout(NamedTuple):
    """What a kernel's source depends on in an array argument."""

    rank: int
    contiguous: bool
    narrow: bool
    """Whether all its byte offsets fit 32 bits."""


def mentions(name: str, *texts: str) -> bool:
    return any(re.search(rf"\b{name}\b", text) for text in texts)


def _quoted(label: str, text: str) -> str:
    """Messages count lines from the start of each piece that the user wrote."""
    return f'\n#line 1 "<{label}>"\n{text}\n'


def _declare(name: str, dtype: numpy.dtype) -> str:
    """Declares a placeholder's type. A record's fields are reached by position, as `x.at<0>()`."""
    if not is_records(dtype):
        return f"typedef {c_name(dtype)} {name};\n"
    fields, alignment = fields_of(dtype), alignment_of(dtype)
    is_aligned = all(field.offset % alignment_of(field.dtype) == 0 for field in fields)
    if dtype.itemsize % alignment or not is_aligned:
        raise ValueError(
            f"the fields of {dtype} are not aligned for a kernel: use make_aligned_dtype"
        )
    kinds = [f"_{name}_{k}" for k in range(len(fields))]
    choices = "".join(
        f"if constexpr (K == {k}) return *({kinds[k]} *)(_bytes + {field.offset}); else "
        for k, field in enumerate(fields)
    )
    # The bytes between the fields may belong to other fields of the array that this is a view of.
    copies = "".join(f"at<{k}>() = other.at<{k}>();" for k in range(len(fields)))
    return f"""{"".join(map(_declare, kinds, (field.dtype for field in fields)))}
struct alignas({alignment}) {name} {{
    static constexpr int field_count = {len(fields)};
    char _bytes[{dtype.itemsize}];
    template <int K> __device__ auto &at() const {{
        {choices} static_assert(K < 0, "there is no such field");
    }}
    __device__ {name} &operator=(const {name} &other) {{
        {copies or "memcpy(_bytes, other._bytes, sizeof _bytes);"} return *this;
    }}
}};
"""


def head(parameters: Iterable[Parameter], types: Types, body: Body) -> str:
    """The includes, the placeholders' types and the preamble."""
    typedefs = "".join(_declare(name, types[name]) for name in sorted(types))
    used = " ".join([typedefs, *body[:4], *(parameter.ctype for parameter in parameters)])
    headers = ["complex", "carray", "atomics"]
    headers += [name for name in ("float16", "bfloat16") if mentions(f"({name}|_*half2?)", used)]
    includes = "".join(f"#include <cupy/{name}.cuh>\n" for name in headers)
    includes += "#include <math_constants.h>\n" * mentions(r"CUDART_\w+", used)
    return includes + typedefs + _quoted("preamble", body.preamble)


def _parts(dtype: numpy.dtype) -> tuple[str, int]:
    """The C++ type and the number of the values that one element is stored as."""
    if dtype.kind == "c":
        return c_name(numpy.finfo(dtype).dtype), 2
    is_plain = dtype.kind in "iu" or dtype.char in "fd"
    return c_name(dtype if is_plain else numpy.dtype(f"u{dtype.itemsize}")), 1


def function(
    inputs: Sequence[Parameter],
    outputs: Sequence[Parameter],
    types: Types,
    body: Body,
    updates: bool,
    counts: bool = True,
) -> str:
    """A function of one element, as `_native.Source.operation` wants it.

    It takes the inputs, with `updates` the outputs' old values, and with `counts`, `i`.
    """
    taken, given, unpack, pack = [], [], [], []
    for index, parameter in enumerate([*inputs, *outputs]):
        (part, count), is_output = _parts(parameter.dtype_in(types)), index >= len(inputs)
        names = [f"_{index}_{k}" for k in range(count)] if updates or not is_output else []
        taken += [f"{part} {name}" for name in names]
        unpack.append(f"{part} _{index}[{count}] = {{{', '.join(names)}}};")
        if is_output:
            given += [f"{part} &_out{index}_{k}" for k in range(count)]
            pack += [f"_out{index}_{k} = _{index}[{k}];" for k in range(count)]
    declared = [f"const {p.ctype} &{p.name}" for p in inputs] + [
        f"{p.ctype} &{p.name}" for p in outputs
    ]
    passed = [f"*({p.ctype} *)_{index}" for index, p in enumerate([*inputs, *outputs])]
    position = "_i_unused" if any(p.name == "i" for p in (*inputs, *outputs)) else "i"
    return f"""{head([*inputs, *outputs], types, body)}
__device__ void _element({", ".join([*declared, f"const long {position}"])}) {{
    do {{{_quoted("operation", body.operation)};}} while (false);
}}
__device__ void {ENTRY}({", ".join([*taken, *["long long _i"] * counts, *given])}) {{
    {" ".join(unpack)}
    _element({", ".join([*passed, "_i" if counts else "0"])});
    {" ".join(pack)}
}}
"""


def kernel(
    inputs: Sequence[Parameter],
    outputs: Sequence[Parameter],
    types: Types,
    body: Body,
    layouts: Sequence[Layout | None],
    loop: Layout,
) -> str:
    """A kernel that runs the body once for each element.

    It takes each scalar, each array's pointer and `_Layout`, and then the loop's `_Layout`.
    """
    declared, arrays, elements = [], [], []
    for index, (parameter, layout) in enumerate(zip([*inputs, *outputs], layouts, strict=True)):
        name, ctype = parameter.name, parameter.ctype
        const = "const" if index < len(inputs) else ""
        if layout is None:
            declared.append(f"const {ctype} {name}")
            continue
        declared += [f"{ctype} *_data{index}", f"const _Layout<{layout.rank}> _layout{index}"]
        view = name if parameter.raw else f"_raw_{name}"
        kind = f"CArray<{ctype}, {', '.join(str(int(field)) for field in layout)}>"
        arrays.append(
            f"{const} {kind} {view}(_data{index}, _layout{index}.shape, _layout{index}.strides);"
        )
        if not parameter.raw:
            elements.append(
                f"{const} {ctype} &{name} = {view}[{'_i' if layout.contiguous else '_ind.get()'}];"
            )
    # Intel's driver is ten times slower if the guard compares an int with a long.
    position = "int" if loop.narrow else "long"
    return f"""{head([*inputs, *outputs], types, body)}
template <int N> struct _Layout {{ long shape[N ? N : 1], strides[N ? N : 1]; }};
extern "C" __global__ void {ENTRY}({", ".join([*declared, f"const _Layout<{loop.rank}> _loop"])}) {{
    {" ".join(arrays)}
    CIndexer<{loop.rank}, {int(loop.narrow)}> _ind(_loop.shape);
    {_quoted("loop_prep", body.loop_prep)};
    const {position} _i = ({position})blockIdx.x * blockDim.x + threadIdx.x;
    if (_i < ({position})_ind.size()) do {{
        long i = _i;
        _ind.set(i);
        {{ {" ".join(elements)} {{{_quoted("operation", body.operation)};}} }}
    }} while (false);
    {_quoted("after_loop", body.after_loop)};
}}
"""

"""Views and elementwise expressions of a program's arrays, as Python text."""

import math
import random
from typing import Any, TypeVar

import numpy

from .vocabulary import MOST_ELEMENTS, for_numpy

_T = TypeVar("_T")
Shape = tuple[int, ...]

DTYPES = "?bBhHiIqQefdFD"
# Each of these is exact or correctly rounded. `+ 0` hides the sign of a zero, which may differ.
_UNARY = [
    *("(-{})", "(~{})", "xp.logical_not({})", "xp.isnan({})", "xp.conj({})", "xp.rint({})"),
    *("abs({}.real)", "xp.sign({}.real)", "rounded(xp.sqrt({}.real))"),
    "xp.floor(rounded({} / 2.0))",
    *("xp.square({}.real)", "xp.clip({}.real, 1, 3)", "xp.imag({})"),
    "({}.real.astype('f').astype(bfloat16) * xp.asarray(bfloat16(1.3))).astype('f')",
]
_BINARY = [
    *("({} + {})", "({} - {})", "(whole({}) * whole({}))", "({}.real * {}.real)") * 3,
    *(f"({{}} {operator} {{}})" for operator in ("<", ">=", "==", "!=", "&", "|", "^", "<<", ">>")),
    *(f"xp.{name}({{}}, {{}})" for name in ("maximum", "minimum")),
    # As in CuPy, these refuse a negative scalar beside an unsigned array.
    *(f"xp.logical_{name}(abs({{}}.real), abs({{}}.real))" for name in ("and", "xor")),
    *("(whole({}) // (whole({}) + 0))", "(whole({}) % whole({}))"),
    "(rounded({}.real / ({}.real + 0)))",
    "xp.fmax({}.real, {}.real)",
]


class Operands:
    """Runs a program with NumPy while it is written, to know its shapes and dtypes."""

    def __init__(self, seed: int, dtypes: str) -> None:
        self.random = random.Random(seed)
        self.names = for_numpy([])
        self.arrays: list[str] = []
        self.dtypes = self.random.sample(dtypes, self.pick(1, 2, 3, len(dtypes)))

    def below(self, end: int) -> int:
        """Takes one random number whatever `end` is, so that sizes do not change later choices."""
        return int(self.random.random() * end)

    def pick(self, *choices: _T) -> _T:
        """One of the arguments."""
        return choices[self.below(len(choices))]

    def chance(self, probability: float) -> bool:
        """True this often."""
        return self.random.random() < probability

    def dtype(self) -> str:
        """One of the program's dtypes, in quotes."""
        return repr(self.pick(*self.dtypes))

    def value(self, text: str) -> Any:
        """What NumPy makes of an expression."""
        return eval(text, self.names)

    def axis(self, array: numpy.ndarray) -> int:
        """Mostly the last, where rows lie."""
        return self.pick(-1, self.random.randrange(array.ndim))

    def subscript(self, extent: int) -> str:
        """An integer or a slice."""
        at = self.below(extent)
        return self.pick(
            f"{at}", f"{at}:", f":{at + 1}", f"{at}::-2", "::-1", "::2", "1:", ":", ":"
        )

    def view(self, writable: bool = False) -> tuple[str, numpy.ndarray]:
        """An array of the program, or a view of one, with its present value."""
        text = self.pick(*self.arrays[-6:], *self.arrays[-2:])
        array = self.names[text]
        match self.random.randrange(14):
            case 0 | 1:
                text += f".transpose({self.random.sample(range(array.ndim), array.ndim)})"
            case 2 | 3 | 4:
                text += f"[{', '.join([*map(self.subscript, array.shape), '...'])}]"
            case 5:
                divisors = [n for n in range(1, 20) if array.size % n == 0]
                text += f".reshape({self.pick('-1', f'{self.pick(*divisors)}, -1')})"
            case 6 if array.ndim < 4:
                text += self.pick("[None]", "[..., None]")
            case 7 if array.dtype.kind == "c":
                text += self.pick(".real", ".imag")
            case 7 if array.dtype.kind in "iu" and array.ndim and array.flags.c_contiguous:
                text += f".view({self.pick('B', 'h', 'I')!r})"
                if not self.value(text).flags.aligned:
                    raise ValueError("a device cannot read misaligned elements")
            case 8 if array.ndim > 1 and not writable:
                text += f".diagonal({self.pick(0, 1, -1)})"
            case 8 if not writable:
                text = f"xp.broadcast_to({text}, {(self.pick(2, 5), *array.shape)})"
            case _:
                return text, array
        return text, self.value(text)

    def fitting(self, shape: Shape) -> str:
        """A view that broadcasts to `shape`."""
        text, array = self.view()
        if array.shape == shape:
            return text
        key = [str(self.below(n)) for n in array.shape[: max(array.ndim - len(shape), 0)]]
        kept = array.shape[len(key) :]
        for available, wanted in zip(kept, shape[len(shape) - len(kept) :], strict=True):
            wanted = wanted if self.chance(0.9) and wanted <= available else 1
            start = self.below(available - wanted + 1)
            key.append(f"{start}:{start + wanted}")
        return f"{text}[{', '.join([*key, '...'])}]"

    def cast(self, text: str) -> str:
        """A cast to any of the program's dtypes."""
        dtype = self.dtype()
        return f"fits({text}, {dtype}).astype({dtype})"

    def other(self, shape: Shape, depth: int) -> str:
        """A second operand: a Python scalar, or an expression that broadcasts to `shape`."""
        if self.chance(0.2):
            return f"({self.pick(0, 1, 2, 3, -1, 7, True, 2.0, 0.5)})"
        return self.mapped(self.fitting(shape), shape, depth)

    def mapped(self, text: str, shape: Shape, depth: int) -> str:
        """Applies up to `depth` elementwise operations, whose results nobody holds."""
        for level in range(self.random.randint(0, max(depth, 0))):
            match self.random.randrange(10):
                case 0:
                    text = self.cast(text)
                case 1 | 2:
                    text = self.pick(*_UNARY).format(text)
                case 3:
                    test = f"{self.fitting(shape)} != 1"
                    text = f"xp.where({test}, {text}, {self.mapped(self.fitting(shape), shape, 0)})"
                case _:
                    pair = [text, self.other(shape, level)]
                    text = self.pick(*_BINARY).format(*pair[:: self.pick(1, 1, -1)])
        return text

    def operand(self, depth: int = 1) -> tuple[str, numpy.ndarray]:
        """An expression, with a view that has its shape."""
        text, array = self.view()
        return self.mapped(text, array.shape, depth), array

    def data(self, shape: Shape, dtype: str) -> str:
        """A NumPy array."""
        if math.prod(shape) > MOST_ELEMENTS:
            raise MemoryError
        return f"data({self.random.randrange(999)}, {shape}, {dtype}{', True' * self.chance(0.2)})"

    def positions(self, extent: int, distinct: bool = False) -> str:
        """An index array for an axis."""
        if not distinct and self.chance(0.5):
            return f"(fits({self.view()[0]}.real, 'q').astype('q').ravel()[:9] % {extent})"
        aside = random.Random(self.random.random())
        chosen = aside.sample(range(extent), 1 + self.below(min(extent, 9)))
        return f"xp.array({[index - extent * (aside.random() < 0.2) for index in chosen]})"

"""The statements of a random array program."""

import contextlib
import itertools
import random
from collections.abc import Callable

from ..shrinking import optional, plain
from .operands import DTYPES, Operands, Shape
from .running import quietly
from .vocabulary import MOST_ELEMENTS

SIZES = 16
"""How many successive seeds of `resized` share their steps."""
_DROPPED = ArithmeticError, LookupError, MemoryError, TypeError, ValueError


class _Program(Operands):
    """Each step gives one line, and is dropped if NumPy raises."""

    def __init__(self, seed: int, dtypes: str) -> None:
        super().__init__(seed, dtypes)
        self.seed, self.most_elements = seed, 1 << 16
        self.numbers = itertools.count()
        self.rough: list[str] = []
        self.extent = self.pick(2, 3, 4, 5, 6, 8, 9, 16, 19)
        self.row, self.ranks = self.extent, [0, 1, 1, 1, 2]
        if self.chance(0.1):
            self.extent, self.ranks = self.random.randint(64, 140), [0, 1, 1, 1]
        elif self.chance(0.25):
            edge = 2 ** self.random.randint(4, 11) + self.pick(-1, 0, 0, 1)
            self.extent, self.row = (
                self.pick(2, 3, 5),
                self.pick(edge, self.random.randint(9, edge)),
            )

    def resize(self, sizes: random.Random) -> None:
        """Takes extents around the edges of vectors, groups and tiles, up to the largest arrays."""

        def extent(bits: float) -> int:
            return max(sizes.choice([int(2**bits), 2 ** int(bits) + sizes.randint(-1, 1)]), 2)

        self.ranks = self.pick([0, 1, 1, 1], [0, 1, 1, 1, 2])
        bits = sizes.choice([sizes.uniform(6, 15), sizes.uniform(15, 18.5)])
        outer = sizes.uniform(1, (bits - 1) / max(self.ranks))
        self.extent, self.row = extent(outer), extent(bits - outer * max(self.ranks))
        self.most_elements = MOST_ELEMENTS

    def shape(self) -> Shape:
        outer = [self.pick(*[self.extent] * 9, 1, 2, 2) for _ in range(self.pick(*self.ranks))]
        shape = (*outer, self.row if self.chance(0.99) else 0)
        return shape[:: self.pick(1, 1, 1, -1)]

    def create(self) -> str:
        shape, dtype = self.shape(), self.dtype()
        return self.pick(
            *[f"xp.array({self.data(shape, dtype)})"] * 4,
            f"xp.full({shape}, {self.pick(0, 1, 3)}, {dtype})",
            f"(xp.arange({shape[-1]}) % 7).astype({dtype})",
        )

    def combine(self) -> str:
        text, array = self.operand(4)
        return text if text.startswith("(") else f"({text} + {self.other(array.shape, 1)})"

    def convert(self) -> str:
        text = self.operand()[0]
        return self.pick(self.cast(text), f"{text}.copy()", f"{text}.flatten()")

    def reduced(self, text: str, axis: object, keepdims: bool) -> str:
        form = self.pick(
            *["sums({}).sum", "{}.max"] * 3,
            *("{}.min", "{}.any", "{}.all", "{}.argmax", "{}.real.argmin", "multiplies({}).prod"),
            "sums(whole({}).real).mean",
        )
        call = f"{form.format(text)}(axis={axis}, keepdims={keepdims})"
        return f"rounded({call})" if form.endswith("mean") else call

    def reduce(self) -> str:
        text, array = self.operand(2)
        axes = tuple(self.random.sample(range(array.ndim), min(array.ndim, 2)))
        axis = self.pick(None, axes, self.axis(array), self.axis(array)) if array.ndim else None
        return self.reduced(text, axis, self.chance(0.5))

    def normalize(self) -> str:
        """Maps that read a reduction of their own rows, perhaps to be reduced again."""
        text, array = self.operand()
        axis = self.axis(array)
        for _ in range(self.pick(1, 1, 2)):
            summary = self.mapped(self.reduced("x", axis, True), (), 1)
            form = self.pick(
                "x - {}", "x + {}", "xp.maximum(x, {})", "rounded(x.real / ({}.real + 0))"
            )
            text = f"(lambda x: {form.format(summary)})({text})"
        return self.reduced(text, axis, self.chance(0.5)) if self.chance(0.3) else text

    def rearrange(self) -> str:
        text, array = self.operand()
        axis = self.axis(array)
        return self.pick(
            f"xp.roll({text}, {self.random.randint(-5, 5)}, {self.pick(axis, None)})",
            f"xp.roll(xp.roll({text}, {self.random.randint(-5, 5)}, {axis}), -2, -1)",
            f"xp.pad({text}, {self.pick(1, (0, 2))}, {self.pick('constant', 'edge', 'wrap')!r})",
            f"xp.concatenate([{text}, {self.like(array.shape)}], {axis})",
            f"xp.stack([{text}, {self.like(array.shape)}], {axis})",
            f"xp.tile({text}, 2)",
            f"xp.repeat({text}, 2, {axis})",
            f"xp.diff({text}, axis={axis})",
            f"xp.tril(xp.atleast_2d({text}))",
        )

    def like(self, shape: Shape) -> str:
        return f"xp.broadcast_to({self.mapped(self.fitting(shape), shape, 1)}, {shape})"

    def key(self, shape: Shape, distinct: bool) -> str:
        """An advanced index."""
        axis = self.random.randrange(len(shape))
        parts = [":"] * axis + [self.positions(shape[axis], distinct)]
        if axis + 1 < len(shape) and self.chance(0.4):
            parts.append(self.pick(f"{self.positions(shape[axis + 1], distinct)}[:, None]", "-1"))
        return ", ".join(parts)

    def gather(self) -> str:
        text, array = self.operand()
        return f"{text}[{self.key(array.shape, False)}]"

    def scan(self) -> str:
        text, array = self.operand()
        axis = self.axis(array)
        return self.pick(
            f"sums({text}).cumsum({self.pick(axis, None)})",
            f"sums({text}).cumsum({axis})",
            f"multiplies({text}).cumprod({axis})",
            f"xp.maximum.accumulate({text}.real, {axis})",
        )

    def order(self) -> str:
        text, array = self.operand()
        axis = self.axis(array)
        # NumPy's default sort of float16 can leave values out of order.
        widened = ".astype('f')" * (self.value(text).dtype == "e")
        return self.pick(
            f"xp.sort({text}, {axis}, kind='stable')",
            f"xp.argsort({text}, {axis}, kind='stable')",
            f"xp.unique({text}.real{widened})",
            f"xp.searchsorted(xp.sort({text}.real, None, kind='stable'), {self.view()[0]}.real)",
            f"xp.median(whole({text}).real, {axis})",
        )

    def select(self) -> str:
        text, array = self.operand()
        mask = f"{self.like(array.shape)} > 1"
        return self.pick(f"{text}[{mask}]", f"xp.argwhere({mask})", f"xp.flatnonzero({text})")

    def product(self) -> str:
        text, array = self.operand()
        if array.size * self.extent > 16 * self.most_elements:
            raise MemoryError
        left = f"sums({text}, 2)"
        right = f"sums({self.like((array.shape[-1], self.extent))}, 2)"
        if self.chance(0.8):
            right += f".astype({self.value(text).dtype.char!r})"
        form = self.pick(
            "{} @ {}", "xp.dot({}, {})", "xp.einsum('...j,jk', {}, {})", "{} @ {}[:, 0]"
        )
        return form.format(f"whole({left})", f"whole({right})")

    def approximate(self) -> str:
        text, array = self.operand()
        along = f"(axis={self.axis(array)}, keepdims=True)"
        form = self.pick(
            f"(lambda e: e / e.sum{along})(xp.exp(x - x.max{along}))",
            f"x - xp.log(xp.exp(x).sum{along})",
            f"(x - x.mean{along}) / xp.sqrt(x.var{along} + 1) + 9",
            f"x / xp.sqrt((x * x).mean{along} + 1)",
            f"xp.tanh(x) + xp.hypot(x, 2).sum{along}",
        )
        dtype = self.pick("f", "d") if "d" in self.dtypes else "f"
        return f"precisely(lambda x: {form}, modest({text}).astype({dtype!r}))"

    def assign(self) -> str:
        target, array = self.view(writable=True)
        source = self.mapped(self.fitting(array.shape), array.shape, 2)
        return f"{target}[...] = apart(fits({source}, {array.dtype.char!r}))"

    def update(self) -> str:
        target, array = self.view(writable=True)
        right = self.mapped(self.fitting(array.shape), array.shape, 1)
        left = self.fitting(array.shape)
        return self.pick(
            *(f"{target}[...] {operator}= apart({right})" for operator in "++-^"),
            f"{target}[...] += 1",
            f"xp.multiply(apart(whole({left})), apart(whole({right})), out={target})",
            f"xp.minimum({target}, apart({right}), out={target})",
            f"xp.copyto({target}, apart({right}), where={left} != 0)",
            f"{target}[{self.like(array.shape)} != 0] = 1",
            f"{target}.fill(2)",
        )

    def mask(self, shape: Shape) -> str:
        """A new mask, or a view of an array that may be one already, and be written later."""
        fitted = f"xp.broadcast_to({self.fitting(shape)}, {shape}).astype(bool, copy=False)"
        return self.pick(f"{self.like(shape)} > 1", fitted)

    def selected(self, text: str, shape: Shape) -> str:
        """Work on what the mask `m` selects from an array, and from others of its shape."""
        chosen = self.mapped(f"{text}[m]", (), 2)
        return self.pick(chosen, f"xp.maximum({chosen}, {self.like(shape)}[m])", f"{chosen}[::-1]")

    def summarize(self) -> str:
        text, array = self.operand()
        summary = self.reduced(f"({self.selected(text, array.shape)})", None, self.chance(0.5))
        return f"(lambda m: {summary})({self.mask(array.shape)})"

    def write_back(self) -> str:
        target, array = self.view(writable=True)
        source = self.selected(self.pick(target, self.like(array.shape)), array.shape)
        write = f"{target}.__setitem__(m, fits({source}, {array.dtype.char!r}))"
        return f"(lambda m: {write})(apart({self.mask(array.shape)}))"

    def scatter(self) -> str:
        target, array = self.view(writable=True)
        key = self.key(array.shape, distinct=True)
        source = self.fitting(self.value(f"{target}[{key}]").shape)
        return f"{target}[{key}] = apart(fits({source}, {array.dtype.char!r}))"

    def accumulate(self) -> str:
        target, array = self.view(writable=True)
        return self.pick(
            f"xp.add.at(whole({target}), {self.positions(array.shape[0])}, {array.dtype != bool})",
            f"{target}.sort({self.axis(array)})",
            f"xp.max(apart({self.like((3, *array.shape))}).astype({target}.dtype), 0, out={target})"
            if array.dtype.kind in "bfc"
            else f"{target}[{self.like(array.shape)} != 0] += 1",
        )

    def transfer(self) -> str:
        target, array = self.view(writable=True)
        upload = f"upload({target}, {self.data(array.shape, repr(array.dtype.char))})"
        return self.pick(upload, upload, f"see({self.operand()[0]})", "synchronize()")

    def line(self, step: Callable[[], str], is_value: bool, may_replace: bool = True) -> str:
        """Runs a step with NumPy. A value gets a name, often that of an array that it replaces."""
        text = step()
        if not is_value:
            exec(text, self.names)
            return text
        text = text if step == self.alias else f"own({text})"
        value = self.value(text)
        if value.size > self.most_elements or (value.size == 0 and self.chance(0.8)):
            raise MemoryError
        held = self.rough if step == self.approximate else self.arrays
        if may_replace and held is self.arrays and len(held) > 2 and self.chance(0.3):
            name = held.pop(self.random.randrange(len(held)))
        else:
            name = f"a{next(self.numbers)}"
        held.append(name)
        self.names[name] = value
        return f"{name} = {text}"

    def alias(self) -> str:
        return self.view(writable=True)[0]

    def forget(self) -> str:
        if len(self.arrays) < 3:
            raise LookupError
        return f"del {self.arrays.pop(self.random.randrange(len(self.arrays)))}"

    def loop(self, rounds: int) -> str:
        """Statements that repeat. It ends the program, since a failed attempt spoils the values."""
        lines = []
        steps = [self.combine, self.normalize, self.assign, self.update, self.transfer]
        for step in self.random.choices(steps, k=7):
            with contextlib.suppress(*_DROPPED):
                lines.append(self.line(step, step in (self.combine, self.normalize), False))
        body = "".join(optional(f"    {line}\n") for line in lines)
        try:
            exec(plain(f"for _ in range({rounds - 1}):\n{body}    pass"), self.names)
        except _DROPPED:
            rounds = 1
        return f"for _ in range({rounds}):\n{body}    pass\n"

    def text(self, length: int, fuses_only: bool, rounds: int) -> str:
        values = [self.combine] * 4 + [self.alias, self.reduce, self.normalize] * 2
        values += [self.create, self.convert, self.rearrange, self.gather, self.approximate]
        actions = [self.assign, self.update] * 3 + [self.forget, self.transfer, self.scatter]
        if not fuses_only:
            values += [self.scan, self.order, self.select, self.summarize, self.product] * 2
            actions += [self.accumulate, self.write_back] * 2
        # A program that leaves some steps out reaches further with the others.
        steps = [(step, step in values) for step in values + actions if self.chance(0.7)]
        streams = self.pick(0, 0, 0, 1, 2)
        lines: list[str] = []
        for attempt in range(20 * length):
            self.random.seed(self.seed << 16 | attempt)
            step, is_value = self.pick(*steps) if len(lines) > 1 else (self.create, True)
            try:
                line = self.line(step, is_value)
            except _DROPPED:
                continue
            stream = self.random.randint(0, streams)
            lines.append(f"with stream({stream}): {line}" if stream else line)
            if len(lines) == length:
                break
        loop = self.loop(rounds) if rounds else ""
        reads = [f"see({name})" for name in self.arrays if self.chance(0.8)]
        reads += [f"see({name}, roughly=True)" for name in self.rough]
        self.random.shuffle(reads)
        before, after = ("".join(optional(f"{x}\n") for x in part) for part in (lines, reads))
        return before + loop + after


def generate(seed: int) -> str:
    """A program, with marks for the shrinker. That of an odd seed has only steps that fuse."""
    with quietly():
        program = _Program(seed, DTYPES)
        length = 300 if seed % 500 == 199 else program.pick(6, 12, 18)
        rounds = 1000 if seed % 1000 == 299 else program.pick(*[0] * 15, 6)
        return program.text(length, seed % 2 == 1, rounds)


def resized(seed: int) -> str:
    """Much the same program as its neighbours, at other sizes, so that it reuses their kernels."""
    with quietly():
        program = _Program(seed // SIZES, DTYPES)
        program.resize(random.Random(f"sizes {seed}"))
        return program.text(program.pick(6, 9, 12), seed // SIZES % 4 > 0, program.pick(0, 0, 0, 3))

"""Expressions without effects. Each is defined for any values of its operands."""

import itertools
import random
from collections.abc import Callable, Iterator
from typing import TypeVar

from ..shrinking import optional
from .model import (
    BOOL,
    FLOATS,
    INT,
    INTEGERS,
    SCALARS,
    UNSIGNED,
    WORD,
    Array,
    Cells,
    Place,
    Record,
    Scalar,
    Scope,
    Type,
    Value,
    common,
    is_noisy,
)

_T = TypeVar("_T")
_REALS = ["0.0", "0.1", "1.0", "2.5", "-0.0", "-3.75", "1e10", "1e-20", "16777217.0", "3e38"]
_SUFFIXES = {"int": "", "unsigned": "u", "long long": "ll", "Word": "ull"}


def _reaches(kind: Type, wanted: Callable[[Type], bool]) -> bool:
    return wanted(kind) or any(_reaches(inner, wanted) for _, inner in _steps(kind))


def _steps(kind: Type) -> Iterator[tuple[str, Type]]:
    if isinstance(kind, Record):
        yield from kind.members
    elif not isinstance(kind, Scalar):
        yield "", kind.element if isinstance(kind, Array) else UNSIGNED


class Values:
    """The first layer of the generator."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.numbers = itertools.count()
        self.records: list[Record] = []

    def pick(self, *choices: _T) -> _T:
        """One of the arguments."""
        return self.random.choice(choices)

    def chance(self, probability: float) -> bool:
        """True this often."""
        return self.random.random() < probability

    def fresh(self, stem: str) -> str:
        """A name that the kernel has not used."""
        return f"{stem}{next(self.numbers)}"

    def literal(self, kind: Scalar) -> Value:
        """A constant, often at an edge of its type."""
        if kind.is_float:
            return Value(f"({self.pick(*_REALS)}{'f' * (kind.bits == 32)})", kind)
        top = (1 << kind.bits - kind.is_signed) - 1
        number = self.pick(0, 1, 2, 3, 7, 100, top, top // 2 + 1, self.random.randint(0, top)) & top
        text = f"{self.pick(str, hex)(number)}{_SUFFIXES.get(kind.name, '')}"
        if kind.is_signed and self.chance(0.3):
            text = f"(-{text} - 1)"
        return Value(text if kind.name in _SUFFIXES else f"(({kind}){text})", kind)

    def place(
        self, scope: Scope, wanted: Callable[[Type], bool], writable: bool = False, depth: int = 1
    ) -> Place | None:
        """A variable or a part of one, if any has a wanted type."""
        roots = [p for p in scope.places if p.is_writable >= writable and _reaches(p.kind, wanted)]
        if not roots:
            return None
        text, kind, is_writable = self.pick(*roots, *roots[-3:])
        while True:
            steps = [step for step in _steps(kind) if _reaches(step[1], wanted)]
            if wanted(kind) and (not steps or self.chance(0.7)):
                break
            length = kind.length if isinstance(kind, Array) else 4
            member, kind = self.pick(*steps)
            if member:
                text = self.pick(f"{text}.{member}", f"{text}.{member}", f"(&{text})->{member}")
            else:
                index = self.index(scope, length, depth - 1)
                text = self.pick(*[f"{text}[{index}]"] * 3, f"(*({text} + {index}))")
        is_bit_field = isinstance(kind, Scalar) and kind.is_bit_field
        if depth > 0 and not is_bit_field and self.chance(0.12):
            other = self.place(scope, lambda t: t == kind, is_writable, 0)
            if other and other.is_writable == is_writable:
                test = self.value(scope, 1).text
                text = self.pick(
                    f"({test} ? {text} : {other.text})",
                    f"(*({test} ? &{text} : &{other.text}))" if is_writable else text,
                    f"either({test}, {text}, {other.text})" if is_writable else text,
                )
        return Place(text, kind, is_writable)

    def index(self, scope: Scope, length: int, depth: int) -> str:
        """An integer from 0 to below `length`."""
        if depth < 0 or self.chance(0.5):
            return str(self.random.randrange(length))
        return f"((unsigned){self.integer(scope, depth).text} % {length})"

    def converted(self, value: Value, kind: Scalar, explicit: bool = False) -> str:
        """The value, made fit for an implicit conversion to `kind`, or cast to it."""
        text = value.text
        if value.kind.is_float and not kind.is_float and kind != BOOL:
            text = f"(int)fit({text})" if kind.is_enum else f"fit({text})"
        if explicit or kind.is_enum:
            return self.pick(f"(({kind}){text})", f"static_cast<{kind}>({text})")
        return text

    def as_integer(self, value: Value) -> Value:
        """The value itself unless it is a float."""
        if not value.kind.is_float:
            return value
        kind = self.pick(*INTEGERS)
        return Value(self.converted(value, kind, explicit=True), kind)

    def integer(self, scope: Scope, depth: int) -> Value:
        """An expression of an integer or enum type."""
        return self.as_integer(self.value(scope, depth))

    def small(self, value: Value) -> Value:
        """An integer of at most 15 bits and a sign, so that no product overflows."""
        if value.kind.bits < 16 or (value.kind.bits == 16 and value.kind.is_signed):
            return value
        return Value(f"({value.text} % 30011)", value.kind.promoted)

    def right_operand(self, operator: str, left: Scalar, right: Value) -> Value:
        """Makes `right` safe as a divisor or a count of places."""
        if operator in ("<<", ">>"):
            width = 15 if operator == "<<" and left.promoted.is_signed else left.promoted.bits - 1
            return Value(f"({right.text} & {width})", right.kind.promoted)
        if operator in "/%" and not common(left, right.kind).is_float:
            forms = [f"(({right.text} & 62) + 1)", f"(({right.text} | 2) ^ 2 | 4)"]
            return Value(self.pick(*forms), right.kind.promoted)
        return right

    def binary(self, left: Value, right: Value, operator: str = "") -> Value:
        """An operator on two values, each of which is evaluated once."""
        operator = operator or self.pick(*"++--**/%&|^<>", "<<", ">>", "<=", ">=", "==", "!=")
        if operator in ("%", "&", "|", "^", "<<", ">>"):
            left, right = self.as_integer(left), self.as_integer(right)
        if operator in "+-*" and common(left.kind, right.kind).can_overflow:
            left, right = self.small(left), self.small(right)
        if operator == "<<" and left.kind.promoted.is_signed:
            left = Value(f"({left.text} & 0xffff)", left.kind.promoted)
        right = self.right_operand(operator, left.kind, right)
        kind = left.kind.promoted if operator in ("<<", ">>") else common(left.kind, right.kind)
        is_test = operator in ("<", ">", "<=", ">=", "==", "!=")
        return Value(f"({left.text} {operator} {right.text})", BOOL if is_test else kind)

    def unary(self, value: Value) -> Value:
        """An operator, a cast or a call of the prelude on one value."""
        match self.random.randrange(8):
            case 0:
                value = self.small(value) if value.kind.can_overflow else value
                return Value(f"(-{value.text})", value.kind.promoted)
            case 1:
                value = self.as_integer(value)
                return Value(f"(~{value.text})", value.kind.promoted)
            case 2:
                return Value(f"(!{value.text})", BOOL)
            case 3:
                return Value(f"which({value.text})", INT)
            case 4:
                return Value(f"same({value.text})", value.kind)
        kind = self.pick(*SCALARS)
        return Value(self.converted(value, kind, explicit=True), kind)

    def conditional(self, test: Value, left: Value, right: Value) -> Value:
        """`?:`, `&&` or `||`."""
        if self.chance(0.4):
            return Value(f"({test.text} {self.pick('&&', '||')} {left.text})", BOOL)
        kind = left.kind if left.kind == right.kind else common(left.kind, right.kind)
        return Value(f"({test.text} ? {left.text} : {right.text})", kind)

    def read(self, text: str, kind: Scalar) -> Value:
        """The value of an lvalue. Compilers disagree on the type of a bit-field in `?:`."""
        return Value(f"(+{text})", INT) if kind.is_bit_field else Value(text, kind)

    def marked(self, value: Value) -> Value:
        """Lets the shrinker put a constant in the value's place."""
        return Value(optional(value.text, f"(({value.kind})1)"), value.kind)

    def value(self, scope: Scope, depth: int = 2) -> Value:
        """An expression of any scalar type."""
        if depth <= 0 or self.chance(0.2):
            place = self.place(scope, lambda t: isinstance(t, Scalar), depth=depth + 1 >> 1)
            if place and isinstance(place.kind, Scalar) and self.chance(0.8):
                return self.marked(self.read(place.text, place.kind))
            return self.literal(self.pick(*SCALARS, *FLOATS))

        def operand() -> Value:
            return self.value(scope, depth - 1)

        match self.random.randrange(14):
            case 0 | 1 | 2:
                value = self.unary(operand())
            case 3 | 4:
                value = self.conditional(operand(), operand(), operand())
            case 5:
                terms = [self.integer(scope, 0).text for _ in range(self.random.randrange(4))]
                value = Value(f"total({', '.join(terms)})", WORD)
            case 6:
                value = self.about_memory(scope) or operand()
            case _:
                value = self.binary(operand(), operand())
        return self.marked(value)

    def about_memory(self, scope: Scope) -> Value | None:
        """A size, a comparison of addresses, a byte of an integer, or a temporary's field."""
        match self.random.randrange(5):
            case 0:
                place = self.place(scope, lambda t: not isinstance(t, Scalar))
                return place and Value(f"(int)sizeof({place.text})", INT)
            case 1:
                return Value(f"({self.cells(scope)} {self.pick('==', '!=')} t.cells)", BOOL)
            case 2:
                place = self.place(scope, lambda t: t in (INT, WORD))
                byte = self.index(scope, 4, 0)
                return place and Value(f"((const char *)&{place.text})[{byte}]", INTEGERS[0])
        quiet = [record for record in self.records if not record.is_noisy]
        if quiet:
            record = self.pick(*quiet)
            name, kind = self.pick(*record.members)
            if isinstance(kind, Scalar):
                return self.read(f"{self.of_type(scope, record, 0)}.{name}", kind)
        return None

    def cells(self, scope: Scope) -> str:
        """A pointer that may be stored anywhere."""
        place = self.place(scope, lambda t: isinstance(t, Cells))
        text = place.text if place else "t.cells"
        return self.pick(
            *[text] * 4,
            "t.cells",
            f"(&{text}[3] - 3)",
            f"((unsigned *)(void *){text})",
            f"((unsigned *)(Word){text})",
        )

    def braces(self, scope: Scope, kind: Array | Record, depth: int) -> str:
        """An initialiser list, which may leave zeros or defaults at its end."""
        if isinstance(kind, Array):
            parts = [kind.element] * kind.length
        elif kind.constructor is not None:
            arguments = (self.of_type(scope, part, depth) for part in kind.constructor)
            return f"{{{', '.join(['t', *arguments])}}}"
        else:
            parts = [*([kind.base] if kind.base else []), *(part for _, part in kind.fields)]
        while parts and isinstance(parts[-1], Scalar) and self.chance(0.2):
            parts.pop()
        texts = [
            self.braces(scope, part, depth - 1)
            if isinstance(part, Array) or (isinstance(part, Record) and self.chance(0.5))
            else self.of_type(scope, part, depth - 1)
            for part in parts
        ]
        return f"{{{', '.join(texts)}}}"

    def of_type(self, scope: Scope, kind: Type, depth: int = 1) -> str:
        """Something that initialises a `kind`. Only making a noisy record has effects."""
        if isinstance(kind, Scalar):
            return self.converted(self.value(scope, depth), kind)
        if isinstance(kind, Cells):
            return self.cells(scope)
        if isinstance(kind, Array):
            return self.braces(scope, kind, depth)
        place = self.place(scope, lambda t: t == kind)
        if place and self.chance(0.6):
            return f"moved({place.text})" if self.chance(0.2) else place.text
        made = f"{kind}{self.braces(scope, kind, depth)}"
        if place and not is_noisy(kind) and self.chance(0.3):
            return f"({self.value(scope, 1).text} ? {place.text} : {made})"
        return made

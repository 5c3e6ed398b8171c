"""The types of generated C++, and what is in scope at a point of it."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple


@dataclass(frozen=True)
class Scalar:
    """An arithmetic or enum type. Two spellings of one type are equal."""

    name: str
    bits: int
    is_signed: bool = True
    is_float: bool = False
    is_enum: bool = False
    is_bit_field: bool = False
    alias: str = field(default="", compare=False)

    def __str__(self) -> str:
        return self.alias or self.name

    @property
    def promoted(self) -> "Scalar":
        """The type after the integer promotions."""
        return INT if self.bits < 32 else UNSIGNED if self.is_enum else self

    @property
    def can_overflow(self) -> bool:
        """Whether arithmetic in this type can be undefined."""
        return self.is_signed and not self.is_float and self.bits >= 32


BOOL, INT, UNSIGNED = Scalar("bool", 1, False), Scalar("int", 32), Scalar("unsigned", 32, False)
WORD = Scalar("Word", 64, False)
FLOATS = [Scalar("float", 32, is_float=True), Scalar("double", 64, is_float=True)]
INTEGERS = [
    Scalar("char", 8),
    Scalar("signed char", 8),
    Scalar("unsigned char", 8, False),
    Scalar("short", 16),
    Scalar("unsigned short", 16, False),
    INT,
    UNSIGNED,
    Scalar("long long", 64),
    WORD,
]
ENUMS = [Scalar("Small", 16, is_enum=True), Scalar("Wide", 32, False, is_enum=True)]
SCALARS = [BOOL, *INTEGERS, INT, UNSIGNED, *FLOATS, *ENUMS]


def common(left: Scalar, right: Scalar) -> Scalar:
    """The usual arithmetic conversions."""
    return max(left.promoted, right.promoted, key=lambda t: (t.is_float, t.bits, not t.is_signed))


@dataclass(frozen=True)
class Cells:
    """A pointer to four `unsigned`s that live as long as the kernel, in any address space."""

    def __str__(self) -> str:
        return "unsigned *"


@dataclass(frozen=True)
class Array:
    """An array of a fixed length."""

    element: "Type"
    length: int


@dataclass(eq=False)
class Record:
    """A class. An aggregate takes braces, and any other the arguments of its constructor."""

    name: str
    fields: list[tuple[str, "Type"]]
    base: "Record | None" = None
    constructor: "list[Type] | None" = None
    methods: "list[Function]" = field(default_factory=list)
    is_noisy: bool = False
    """Whether making, copying or destroying one has an effect."""
    is_plain: bool = True
    """Whether one may be declared without a value, as shared memory requires."""

    def __str__(self) -> str:
        return self.name

    @property
    def members(self) -> list[tuple[str, "Type"]]:
        """The fields, with those of the base."""
        return [*(self.base.members if self.base else []), *self.fields]


Type = Scalar | Cells | Array | Record


def is_noisy(kind: Type | None) -> bool:
    """Whether the type holds a `Noisy`."""
    if isinstance(kind, Array):
        return is_noisy(kind.element)
    return isinstance(kind, Record) and kind.is_noisy


def declare(kind: Type | None, declarator: str) -> str:
    """C++'s declaration of a name, which may start with `const`, and then `&` or `*`."""
    if isinstance(kind, Array):
        const, _, name = declarator.rpartition(" ")
        name = f"({name})" if name[0] in "&*" else name
        return declare(kind.element, f"{const} {name}[{kind.length}]".strip())
    return f"{kind or 'void'} {declarator}"


class Value(NamedTuple):
    """An expression of a scalar type."""

    text: str
    kind: Scalar


class Place(NamedTuple):
    """An lvalue without effects."""

    text: str
    kind: Type
    is_writable: bool = True


class Parameter(NamedTuple):
    """`passing` is empty, `&`, `*` or `const &`."""

    kind: Type
    passing: str = ""


class Function(NamedTuple):
    """Anything that is called with the trace and then its parameters."""

    name: str
    parameters: list[Parameter]
    result: Type | None
    is_const: bool = False
    synchronizes: bool = False


@dataclass
class Scope:
    """What a statement may use. An inner block works on a copy."""

    places: list[Place]
    functions: list[Function]
    result: Type | None = None
    pointers: list[tuple[str, Type, list[Place]]] = field(default_factory=list)
    """Those that may be changed, each with the places that outlive it."""
    jumps: list[str] = field(default_factory=list)
    uses_goto: bool = False
    """ultima refuses `goto` beside destructors and barriers, so a function has only one kind."""
    is_uniform: bool = False
    """Whether all threads that have not returned get here together."""

    def inner(self, *places: Place, jumps: tuple[str, ...] = ()) -> "Scope":
        """The scope of a block that only some threads may enter."""
        return replace(
            self,
            places=[*self.places, *places],
            functions=[*self.functions],
            pointers=[*self.pointers],
            jumps=[*self.jumps, *jumps],
            is_uniform=False,
        )

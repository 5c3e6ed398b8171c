"""A whole kernel, with its classes, functions and variables, in a namespace of its own."""

from dataclasses import replace

from ..shrinking import optional
from .model import (
    INT,
    INTEGERS,
    SCALARS,
    UNSIGNED,
    WORD,
    Array,
    Cells,
    Parameter,
    Place,
    Record,
    Scalar,
    Scope,
    Type,
    declare,
    is_noisy,
)
from .statements import Statements, braced


def _is_plain(kind: Type) -> bool:
    if isinstance(kind, Array):
        return _is_plain(kind.element)
    return not isinstance(kind, Record) or kind.is_plain


class _Program(Statements):
    """The last layer of the generator."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.file = Scope([], [])

    def noisy(self) -> None:
        kind = self.pick(*SCALARS)
        record = Record(f"Noisy<{kind}>", [("value", kind)], None, [kind], [], True, False)
        self.records.append(record)

    def field(self, parameter: Scalar | None) -> Type:
        if self.chance(0.15):
            kind = self.pick(*INTEGERS)
            return replace(kind, bits=self.random.randint(2, min(kind.bits, 15)), is_bit_field=True)
        return parameter if parameter and self.chance(0.5) else self.any_type(quiet=False)

    def record(self) -> str:
        name, argument = self.fresh("S"), self.pick(*SCALARS)
        parameter = replace(argument, alias="T") if self.chance(0.3) else None
        base = self.pick(*self.records) if self.records and self.chance(0.25) else None
        fields = [(self.fresh("m"), self.field(parameter)) for _ in range(self.pick(1, 2, 3, 4))]
        if base and not all(kind in SCALARS for _, kind in fields):
            # ultima lets only whole scalars into the tail padding of a base.
            fields.insert(0, (self.fresh("m"), WORD))
        kinds = [kind for _, kind in fields] + ([base] if base else [])
        record = Record(f"{name}<{argument}>" if parameter else name, fields, base)
        record.is_noisy, record.is_plain = any(map(is_noisy, kinds)), all(map(_is_plain, kinds))
        lines = [self.member(record, *field) for field in fields]
        if self.chance(0.35):
            lines.append(self.constructor(record, name))
        for _ in range(self.pick(0, 0, 1)):
            lines.append(self.method(record))
        record.fields = [(n, argument if kind is parameter else kind) for n, kind in fields]
        self.records.append(record)
        head = "template <class T> " * bool(parameter) + f"struct {name}"
        return f"{head}{f' : {base}' * bool(base)} " + braced("\n".join(lines)) + ";"

    def member(self, record: Record, name: str, kind: Type) -> str:
        if isinstance(kind, Scalar) and kind.is_bit_field:
            return f"{kind} {name} : {kind.bits};"
        if isinstance(kind, Scalar) and self.chance(0.15):
            record.is_plain = False
            return f"{kind} {name} = {self.literal(kind).text};"
        return f"{declare(kind, name)};"

    def constructor(self, record: Record, name: str) -> str:
        record.constructor, record.is_plain = [self.pick(*SCALARS), Cells()], False
        places = [Place(self.fresh("p"), kind) for kind in record.constructor]
        scope, parts = Scope([*places], []), []
        if record.base:
            parts.append(f"{record.base}{self.braces(scope, record.base, 1)}")
        for member, kind in record.fields:
            value = self.of_type(scope, kind)
            parts.append(member + (value if isinstance(kind, Array) else f"({value})"))
            scope.places.append(Place(f"this->{member}", kind))
        head = ", ".join(["const Trace &t", *(declare(p.kind, p.text) for p in places)])
        return f"__device__ {name}({head}) : {', '.join(parts)} {{}}"

    def method(self, record: Record) -> str:
        function = self.signature(self.pick("operator()", self.fresh("method")), quiet=False)
        function = function._replace(is_const=self.chance(0.4))
        own = [Place(f"this->{n}", kind, not function.is_const) for n, kind in record.members]
        head, body = self.definition(function, self.file.inner(*own), 1)
        record.methods.append(function)
        start = declare(function.result, function.name)
        return optional(f"__device__ {start}{head}{' const' * function.is_const} {body}")

    def function(self) -> str:
        function = self.signature(self.fresh("g"), quiet=False)
        function = function._replace(synchronizes=self.chance(0.12))
        prefix, spelled, scope = "", function, self.file
        if self.chance(0.3):
            argument, number = self.pick(*SCALARS), self.random.randint(-9, 9)
            extra = Parameter(replace(argument, alias="T"), self.pick("", "const &"))
            prefix = "template <class T, int N> "
            spelled = function._replace(parameters=[*function.parameters, extra])
            function = function._replace(
                name=f"{function.name}<{argument}, {number}>",
                parameters=[*function.parameters, Parameter(argument, extra.passing)],
            )
        head, body = self.definition(spelled, scope, 2)
        if prefix:
            body = body.replace("{\n", "{\n  t.see(0, N);\n", 1)
        elif not function.synchronizes and self.chance(0.1):
            function = function._replace(name=f"(t.slots ? {function.name} : nullptr)")
        self.file.functions.append(function)
        return f"{prefix}__device__ {declare(spelled.result, spelled.name)}{head} {body}"

    def table(self) -> str:
        kind, name = self.pick(*SCALARS), self.fresh("table")
        values = ", ".join(self.literal(kind).text for _ in range(3))
        self.file.places.append(Place(name, Array(kind, 3), False))
        storage = self.pick("__constant__ const", "__device__ const", "__device__ constexpr")
        return f"{storage} {kind} {name}[3] = {{{values}}};"

    def outside(self, scope: Scope, offset: int) -> str:
        """A thread's own variable in shared or global memory."""
        kind, name = self.any_type(quiet=True, arrays=False), self.fresh("v")
        kind = kind if _is_plain(kind) else UNSIGNED
        every = declare(kind, f"all_{name}[THREADS]")
        start, home = self.pick(
            (f"__shared__ {every};\n", f"all_{name}[threadIdx.x]"),
            (f"static {every};\n", f"all_{name}[threadIdx.x]"),
            ("", f"*({declare(kind, '*')})(heap + {offset})"),
        )
        value = self.of_type(scope, kind)
        scope.places.append(Place(name, kind))
        return f"{start}{declare(kind, '&' + name)} = {home}; {name} = {value};"

    def kernel(self, name: str) -> str:
        scope = self.file.inner(Place("id", INT, False))
        scope.uses_goto = self.chance(0.2)
        scope.is_uniform = not scope.uses_goto and self.chance(0.4)
        homes = ["own", "common", "(unsigned *)heap"]
        lines = [
            "int id = threadIdx.x; heap += id * HEAP_WORDS;",
            self.pick("__shared__ unsigned block[THREADS * 4];", "DYNAMIC_SHARED(block);"),
            "unsigned own[4] = {1, 2u + id, 3u * argument}, *common = block + id * 4;",
            "for (int i = 0; i < 4; i++) common[i] = id * 9 + i;",
            f"const Trace t{{slots + id * SLOTS, {self.pick(*homes)}}};",
        ]
        if scope.is_uniform:
            lines.append("board[id] = id;")
        for home in self.random.sample(homes, self.pick(0, 1, 2)):
            scope.places.append(Place(self.fresh("v"), Cells()))
            lines.append(optional(f"unsigned *{scope.places[-1].text} = {home};"))
        lines += [optional(self.outside(scope, 8 + 250 * i)) for i in range(self.pick(0, 1, 2))]
        lines += [optional(self.variable(scope, 0)) for _ in range(2)]
        lines += [self.statements(scope, self.pick(4, 6, 8), 2), self.observe(scope, scope.places)]
        head = f'extern "C" __global__ void {name}(Word *slots, Word *heap, int argument) '
        return head + braced("\n".join(lines))

    def text(self, name: str) -> str:
        if self.chance(0.4):
            self.noisy()
        makers = [self.table] * self.pick(0, 1) + [self.record] * self.pick(0, 1, 2)
        parts = [optional(make()) for make in makers + [self.function] * self.pick(0, 1, 2)]
        start = f"namespace {name} {{\n__shared__ unsigned board[THREADS];"
        return "\n".join([start, *parts, self.kernel(name), "}\n"])


def generate(seed: int) -> str:
    """The source of one kernel, with marks for the shrinker."""
    return _Program(seed).text(f"kernel{seed}".replace("-", "_"))

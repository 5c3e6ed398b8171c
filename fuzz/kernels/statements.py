"""Statements. Every loop has a counter that nothing else changes."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from textwrap import indent

from ..shrinking import optional
from .effects import Effects
from .model import (
    INT,
    SCALARS,
    UNSIGNED,
    Array,
    Cells,
    Function,
    Parameter,
    Place,
    Record,
    Scalar,
    Scope,
    Type,
    declare,
    is_noisy,
)

_Maker = Callable[[Scope, int], str | None]
_IDIOMS = Path(__file__).with_name("idioms.txt").read_text().strip().split("\n\n")[1:]


def braced(lines: str) -> str:
    """A block."""
    return f"{{\n{indent(lines, '  ')}\n}}"


def _has_address(kind: Type) -> bool:
    return not (isinstance(kind, Scalar) and kind.is_bit_field)


class Statements(Effects):
    """The third layer of the generator."""

    def any_type(self, quiet: bool, arrays: bool = True) -> Type:
        """The type of a new variable or field."""
        records = [record for record in self.records if not (quiet and record.is_noisy)]
        kinds: list[Type] = [*SCALARS, Cells(), Cells()]
        kind = self.pick(*kinds)
        if records and self.chance(0.4):
            kind = self.pick(*records)
        while arrays and self.chance(0.2 if isinstance(kind, Scalar) else 0.1):
            kind = Array(kind, self.pick(1, 2, 2, 3))
        return kind

    def statements(self, scope: Scope, count: int, depth: int) -> str:
        """Statements that nest at most `depth` deep. Their declarations join `scope`."""
        makers: list[_Maker] = [self.variable, self.expression] * 3
        makers += [self.alias, self.repoint, self.copy, self.copy, self.unpack, self.jump]
        makers += [self.invocation] * 3 + [self.exchange] * scope.is_uniform
        if depth > 0:
            makers += [self.branch, self.branch, self.loop, self.loop, self.switch, self.closure]
            makers += [self.idiom] * 4
            makers += [self.goto] * 3 * scope.uses_goto
        lines: list[str] = []
        while len(lines) < count:
            if line := self.pick(*makers)(scope, depth - 1):
                lines.append(optional(line))
        return "\n".join(lines)

    def block(self, scope: Scope, depth: int) -> str:
        """A few statements in braces."""
        return braced(self.statements(scope, self.pick(1, 2, 2, 3), depth))

    def observe(self, scope: Scope, places: list[Place]) -> str:
        """Records a part of each of the places."""
        views = (replace(scope, places=[place]) for place in places)
        parts = (self.place(view, lambda t: isinstance(t, Scalar), depth=0) for view in views)
        values = (self.read(p.text, p.kind) for p in parts if p and isinstance(p.kind, Scalar))
        return "\n".join(optional(f"{self.seen(value).text};") for value in values)

    def expression(self, scope: Scope, depth: int) -> str:
        value = self.effect(scope)
        return f"{self.pick(value, self.seen(value)).text};"

    def variable(self, scope: Scope, depth: int) -> str:
        kind, name = self.any_type(scope.uses_goto), self.fresh("v")
        is_const = self.chance(0.15)
        declaration = declare(kind, "const " * is_const + name)
        if isinstance(kind, Scalar):
            value = self.converted(self.effect(scope, self.pick(0, 1, 2)), kind)
            text = declaration + self.pick(f" = {value}", f"{{{value}}}", f" = {{{value}}}")
        elif isinstance(kind, Array) and isinstance(kind.element, Scalar):
            items = (
                self.converted(self.effect(scope, 1), kind.element) for _ in range(kind.length)
            )
            text = f"{declaration} = {{{', '.join(items)}}}"
        elif isinstance(kind, Record) and self.chance(0.3):
            text = declaration + self.braces(scope, kind, 1)
        else:
            if is_const and isinstance(kind, Record) and self.chance(0.5):
                declaration = declare(kind, f"const &{name}")
            text = f"{declaration} = {self.of_type(scope, kind)}"
        scope.places.append(Place(name, kind, not is_const))
        return f"{text};"

    def alias(self, scope: Scope, depth: int) -> str | None:
        place, name = self.place(scope, _has_address), self.fresh("r")
        if not place:
            return None
        const = "" if place.is_writable else "const "
        if self.chance(0.5):
            scope.places.append(place._replace(text=name))
            declaration = self.pick(declare(place.kind, f"{const}&{name}"), f"auto &&{name}")
            return f"{declaration} = {place.text};"
        if place.is_writable:
            scope.pointers.append((name, place.kind, [*scope.places]))
        scope.places.append(place._replace(text=f"(*{name})"))
        return f"{declare(place.kind, f'{const}*{name}')} = &{place.text};"

    def repoint(self, scope: Scope, depth: int) -> str | None:
        if not scope.pointers:
            return None
        name, kind, older = self.pick(*scope.pointers)
        place = self.place(replace(scope, places=older), lambda t: t == kind, writable=True)
        return place and f"{name} = &{place.text};"

    def copy(self, scope: Scope, depth: int) -> str | None:
        def is_copied(kind: Type) -> bool:
            return isinstance(kind, Record | Cells) and not (scope.uses_goto and is_noisy(kind))

        place = self.place(scope, is_copied, writable=True)
        return place and f"{place.text} = {self.of_type(scope, place.kind)};"

    def unpack(self, scope: Scope, depth: int) -> str | None:
        place = self.place(scope, lambda t: isinstance(t, Record) and not (t.base or t.is_noisy))
        if not place or not isinstance(place.kind, Record):
            return None
        # C++17 lets no lambda capture a binding, so these end with their block.
        parts = [Place(self.fresh("b"), kind, place.is_writable) for _, kind in place.kind.fields]
        names = ", ".join(part.text for part in parts)
        body = self.statements(scope.inner(*parts), 2, 0)
        return braced(f"auto {self.pick('', '&')}[{names}] = {place.text};\n{body}")

    def invocation(self, scope: Scope, depth: int) -> str | None:
        def is_allowed(function: Function) -> bool:
            kinds = [function.result, *(parameter.kind for parameter in function.parameters)]
            return not (scope.uses_goto and any(map(is_noisy, kinds)))

        call = self.call(scope, is_allowed)
        if not call or not call[1] or self.chance(0.15):
            return call and f"{call[0]};"
        target = self.place(scope, lambda t: t == call[1], writable=True)
        if target and self.chance(0.5):
            return f"{target.text} = {call[0]};"
        scope.places.append(Place(self.fresh("v"), call[1]))
        return f"{self.pick('auto ', 'auto &&')}{scope.places[-1].text} = {call[0]};"

    def exchange(self, scope: Scope, depth: int) -> str:
        name, value = self.fresh("v"), self.converted(self.value(scope), UNSIGNED)
        scope.places.append(Place(name, UNSIGNED))
        return (
            f"board[threadIdx.x] = {value}; __syncthreads();\n"
            f"unsigned {name} = board[(threadIdx.x + {self.pick(1, 2, 3)}) % 4]; __syncthreads();"
        )

    def leave(self, scope: Scope) -> str:
        """A `return`. Whether a local is copied on the way is the compiler's choice."""
        if is_noisy(scope.result) and isinstance(scope.result, Record):
            return f"return {self.pick('', scope.result)}{self.braces(scope, scope.result, 1)};"
        return f"return {self.of_type(scope, scope.result)};" if scope.result else "return;"

    def jump(self, scope: Scope, depth: int) -> str | None:
        if not scope.jumps and self.chance(0.6):
            return None
        jump = self.pick(*scope.jumps * 2, "") or self.leave(scope)
        return f"if ({self.test(scope)} && {self.test(scope)}) {jump}"

    def branch(self, scope: Scope, depth: int) -> str:
        inner = scope.inner()
        start = self.variable(inner, 0) + " " if self.chance(0.2) else ""
        text = f"if ({start}{self.test(inner)}) {self.block(inner.inner(), depth)}"
        return text + (f" else {self.block(inner.inner(), depth)}" if self.chance(0.5) else "")

    def loop(self, scope: Scope, depth: int) -> str | None:
        name, count = self.fresh("i"), self.pick(1, 2, 3, "(t.slots ? 2 : 3)")
        counter = Place(name, INT, False)
        inner = scope.inner(counter, jumps=("break;", "continue;"))
        if scope.is_uniform and self.chance(0.5):
            body = self.block(replace(scope.inner(counter), is_uniform=True), depth)
            return f"for (int {name} = 0; {name} < {count}; {name}++) {body}"
        more = f" && {self.test(inner)}" if self.chance(0.3) else ""
        match self.random.randrange(5):
            case 0:
                text = f"while ({name}++ < {count}{more}) {self.block(inner, depth)}"
            case 1:
                text = f"do {self.block(inner, depth)} while (++{name} < {count}{more});"
            case 2:
                return self.range_loop(scope, depth)
            case _:
                step = f", {self.effect(inner, 1).text}" if self.chance(0.4) else ""
                head = f"int {name} = 0; {name} < {count}{more}; ++{name}{step}"
                return f"for ({head}) {self.block(inner, depth)}"
        return braced(f"int {name} = 0;\n{text}")

    def range_loop(self, scope: Scope, depth: int) -> str | None:
        place = self.place(scope, lambda t: isinstance(t, Array))
        if not place or not isinstance(place.kind, Array):
            return None
        item = Place(self.fresh("e"), place.kind.element, place.is_writable)
        must_refer = isinstance(item.kind, Array) or (scope.uses_goto and is_noisy(item.kind))
        body = self.block(scope.inner(item, jumps=("break;", "continue;")), depth)
        return (
            f"for (auto {'&' * (must_refer or self.chance(0.5))}{item.text} : {place.text}) {body}"
        )

    def switch(self, scope: Scope, depth: int) -> str:
        labels = self.random.sample(["case 0", "case 1", "case 2", "case 3", "default"], 3)
        selector = f"{self.as_integer(self.effect(scope, 1)).text} & 3"
        cases = (
            optional(f"{label}: {self.block(scope.inner(jumps=('break;',)), depth - 1)}")
            + self.pick("", " break;" * (index > 0))
            for index, label in enumerate(labels)
        )
        return f"switch ({selector}) " + braced("\n".join(cases))

    def goto(self, scope: Scope, depth: int) -> str:
        label, count = self.fresh("label"), self.fresh("n")
        jump, test = f"goto {label};", self.test(scope)
        match self.random.randrange(3):
            case 0:
                body = self.block(scope.inner(jumps=(jump, jump)), depth + 1)
                return braced(f"if ({test}) {jump}\n{body}\n{label}:;")
            case 1:
                body = self.block(scope.inner(), depth)
                return braced(f"int {count} = 0;\n{label}: {body}\nif (++{count} < 3) {jump}")
        first, second = (self.block(scope.inner(jumps=("break;",)), depth) for _ in range(2))
        loop = f"for (; {count} < 2; {count}++) " + braced(f"{first}\n{label}: {second}")
        return braced(f"int {count} = 0;\nif ({test}) {jump}\n{loop}")

    def idiom(self, scope: Scope, depth: int) -> str:
        kind = self.pick(*SCALARS)
        holes: dict[str, Callable[[], str]] = {
            "$T": lambda: str(kind),
            "$v": lambda: self.converted(self.value(scope, 1), kind),
            "$u": lambda: self.converted(self.value(scope, 1), UNSIGNED, explicit=True),
            "$e": lambda: self.converted(self.effect(scope, 1), UNSIGNED, explicit=True),
            "$c": lambda: f"({self.test(scope)})",
            "$p": lambda: self.cells(scope),
            "$B": lambda: self.block(scope.inner(), depth - 1),
        }
        idiom = self.pick(*(text for text in _IDIOMS if not (scope.uses_goto and "Noisy" in text)))
        return braced(re.sub(r"\$.", lambda hole: holes[hole[0]](), idiom))

    def signature(self, name: str, quiet: bool) -> Function:
        """At most one argument is noisy, since C++ leaves their order open."""
        parameters = []
        for index in range(self.pick(0, 1, 2, 2, 3)):
            kind = self.any_type(quiet or index > 0)
            ways = ["&", "*", "const &"] + [""] * 3 * (not isinstance(kind, Array))
            parameters.append(Parameter(kind, self.pick(*ways)))
        result = self.any_type(quiet, arrays=False) if self.chance(0.85) else None
        return Function(name, parameters, result)

    def definition(self, function: Function, outer: Scope, depth: int) -> tuple[str, str]:
        """The parameter list and the body of a function that sees what is in `outer`."""
        declarations, places = ["const Trace &t"], []
        for kind, passing in function.parameters:
            name = self.fresh("p")
            declarations.append(declare(kind, passing + name))
            places.append(Place(f"(*{name})" if passing == "*" else name, kind, "c" not in passing))
        kinds = [function.result, *(parameter.kind for parameter in function.parameters)]
        uses_goto = not (function.synchronizes or any(map(is_noisy, kinds))) and self.chance(0.25)
        scope = Scope([*outer.places, *places], [*outer.functions], function.result)
        scope.uses_goto, scope.is_uniform = uses_goto, function.synchronizes
        # A thread that left early would meet the others at a different barrier.
        lines = [self.exchange(scope, 0)] if function.synchronizes else []
        scope.is_uniform = False
        lines += [self.statements(scope, self.pick(1, 2, 3), depth)]
        lines += [self.observe(scope, scope.places[-2:]), self.leave(scope)]
        return f"({', '.join(declarations)})", braced("\n".join(lines))

    def closure(self, scope: Scope, depth: int) -> str:
        function, mode = self.signature(self.fresh("f"), scope.uses_goto), self.pick("&", "&", "=")
        is_mutable = mode == "=" and self.chance(0.5)
        places, functions = scope.places, scope.functions
        if mode == "=":
            places = [
                place._replace(is_writable=place.is_writable and is_mutable)
                for place in places
                if not is_noisy(place.kind)
            ]
            functions = [f for f in functions if not f.name.startswith("f")]
        if self.chance(0.3):
            own = Place(self.fresh("c"), UNSIGNED, is_mutable)
            mode += f", {own.text} = {self.converted(self.value(scope), UNSIGNED, explicit=True)}"
            places = [*places, own]
        head, body = self.definition(function, Scope(places, functions), min(depth, 1))
        scope.functions.append(function)
        result = f"{'mutable ' * is_mutable}-> {function.result or 'void'}"
        call = self.call(scope, lambda f: f == function)
        text = f"auto {function.name} = [{mode}]{head} {result} {body};"
        return f"{text}\n{optional(call[0] + ';')}" if call else text

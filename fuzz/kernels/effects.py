"""Expressions with effects, which appear only where C++17 fixes their order."""

from collections.abc import Callable

from .model import (
    BOOL,
    INT,
    Array,
    Function,
    Parameter,
    Record,
    Scalar,
    Scope,
    Type,
    Value,
    common,
    is_noisy,
)
from .values import Values

_ASSIGNMENTS = ["", "", "", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"]


class Effects(Values):
    """The second layer of the generator."""

    def seen(self, value: Value) -> Value:
        """Records the value in the trace, and gives it back."""
        return Value(f"t.see({self.random.randrange(7, 15)}, {value.text})", value.kind)

    def effect(self, scope: Scope, depth: int = 2) -> Value:
        """An expression of a scalar type that may write, call and record."""
        if depth <= 0:
            return self.value(scope, 1)

        def operand() -> Value:
            return self.effect(scope, depth - 1)

        value: Value | None
        match self.random.randrange(14):
            case 0 | 1 | 2 | 3:
                value = self.assignment(scope, operand())
            case 4:
                value = self.step(scope)
            case 5:
                value = self.conditional(operand(), operand(), operand())
            case 6:
                first, last = operand(), operand()
                value = Value(f"({first.text}, {last.text})", last.kind)
            case 7:
                value = self.binary(operand(), operand(), self.pick("<<", ">>"))
            case 8:
                pair = [operand(), self.literal(self.value(scope, 0).kind)]
                pair = self.random.sample(pair, 2)
                value = self.binary(pair[0], pair[1])
            case 9:
                value = self.unary(operand())
            case 10:
                value = self.seen(operand())
            case _:
                call = self.call(scope, lambda f: isinstance(f.result, Scalar) and _is_quiet(f))
                value = Value(call[0], call[1]) if call and isinstance(call[1], Scalar) else None
        return self.marked(value or self.seen(self.value(scope)))

    def assignment(self, scope: Scope, right: Value) -> Value | None:
        """`=` or a compound assignment, whose left side may have an effect too."""
        place = self.place(scope, lambda t: isinstance(t, Scalar), writable=True)
        if not place or not isinstance(place.kind, Scalar):
            return None
        target, kind, operator = place.text, place.kind, self.pick(*_ASSIGNMENTS)
        if not kind.is_bit_field and self.chance(0.1):
            target = f"({self.effect(scope, 1).text}, {target})"
            right = Value(f"same({right.text})", right.kind)
        if kind.is_bit_field and operator == "<<":
            operator = ">>"
        if kind.is_enum or (kind.is_float and operator not in "+-*/"):
            operator = ""
        if not operator:
            return self.read(f"({target} = {self.converted(right, kind)})", kind)
        if not kind.is_float:
            right = self.as_integer(right)
        if operator in ("+", "-", "*") and common(kind, right.kind).can_overflow:
            right = self.small(right)
            target = f"({target} %= 30011)" if kind.bits >= 32 else target
        if operator == "<<" and kind.promoted.is_signed:
            target = f"({target} &= 127)"
        right = self.right_operand(operator, kind, right)
        return self.read(f"({target} {operator}= {right.text})", kind)

    def step(self, scope: Scope) -> Value | None:
        """An increment or a decrement."""
        place = self.place(
            scope, lambda t: isinstance(t, Scalar) and t != BOOL and not t.is_enum, writable=True
        )
        if not place or not isinstance(place.kind, Scalar):
            return None
        target = f"({place.text} /= 2)" if place.kind.can_overflow else place.text
        text = self.pick("(++{})", "(--{})", "({}++)", "({}--)").format(target)
        return self.read(text, place.kind)

    def argument(self, scope: Scope, parameter: Parameter) -> str | None:
        """`None` if nothing in scope can be passed."""
        kind, passing = parameter
        if passing in ("", "const &") and not isinstance(kind, Array):
            return self.of_type(scope, kind)

        def fits(other: Type) -> bool:
            return other == kind or (isinstance(other, Record) and other.base == kind)

        place = self.place(scope, fits, writable=passing != "const &")
        return place and f"{'&' * (passing == '*')}{place.text}"

    def call(
        self, scope: Scope, wanted: Callable[[Function], bool]
    ) -> tuple[str, Type | None] | None:
        """A call of a function, a lambda or a method, with the type of its result."""
        functions = [*scope.functions]
        owner = self.place(scope, lambda t: isinstance(t, Record) and bool(t.methods))
        if owner and isinstance(owner.kind, Record):
            functions += [
                method._replace(name=f"{owner.text}.{method.name}")
                for method in owner.kind.methods
                if owner.is_writable or method.is_const
            ]
        functions = [f for f in functions if wanted(f) and scope.is_uniform >= f.synchronizes]
        if not functions:
            return None
        function = self.pick(*functions)
        arguments = [self.argument(scope, parameter) for parameter in function.parameters]
        if None in arguments:
            return None
        name = function.name.removesuffix(".operator()")
        return f"{name}({', '.join(['t', *map(str, arguments)])})", function.result

    def test(self, scope: Scope) -> str:
        """A condition that is about as often true as false."""
        value = self.effect(scope, 1) if self.chance(0.3) else self.value(scope)
        if value.kind.is_float or self.chance(0.4):
            return value.text
        return self.binary(value, Value(str(self.pick(1, 2, 4)), INT), "&").text


def _is_quiet(function: Function) -> bool:
    """Whether a call may stand inside any expression."""
    return not function.synchronizes and not any(is_noisy(p.kind) for p in function.parameters)

"""Interprets a Python function of scalars for all the elements of arrays in lockstep.

A value is an array, which holds one number for each element, or an ordinary object that all
elements share. Both sides of a branch run, each under its mask, so everything fuses but the
test of a loop.
"""

import ast
import builtins
import functools
import inspect
import operator
from collections import ChainMap
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any

import numpy

from .._arguments import check_casts
from .._logic import iscomplexobj
from .._native import ndarray, result_type, ufunc
from .counterparts import counterpart_of
from .masks import UNSET, Mask, both, either, has_any, merged, negated, truth

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.BitAnd: operator.and_,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
}


@functools.cache
def _definition(code: CodeType) -> ast.FunctionDef | ast.Lambda:
    try:
        lines, _ = inspect.findsource(code)
    except OSError:
        raise ValueError(f"vectorize cannot find the source of {code.co_name}") from None
    found = [
        node
        for node in ast.walk(ast.parse("".join(lines)))
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == code.co_name
        and [*getattr(node, "decorator_list", ()), node][0].lineno == code.co_firstlineno
    ]
    if len(found) != 1:
        how_many = "Multiple callables are found" if found else "No callable is found"
        raise ValueError(f"{how_many} at {code.co_filename}:{code.co_firstlineno}")
    return found[0]


def call(
    function: Any, arguments: list[Any], keywords: dict[str, Any], caller: "_Frame | None" = None
) -> Any:
    """What `function` returns for the elements that are active in the caller."""
    if not any(map(_varies, [*arguments, *keywords.values()])):
        return function(*arguments, **keywords)
    if isinstance(function, ufunc | numpy.ufunc) and keywords.get("dtype") is not None:
        check_casts([result_type(*arguments)], keywords["dtype"], "same_kind")
    package = (getattr(function, "__module__", None) or "").partition(".")[0]
    if not isinstance(function, FunctionType) or package in ("clpy", "numpy"):
        return counterpart_of(function)(*arguments, **keywords)
    bound = inspect.signature(function, follow_wrapped=False).bind(*arguments, **keywords)
    bound.apply_defaults()
    frame, node = _Frame(function, bound.arguments, caller), _definition(function.__code__)
    if isinstance(node, ast.Lambda):
        return frame.value(node.body)
    frame.run(node.body)
    if frame.active is not False and has_any(frame.active):
        raise TypeError(f"{function.__name__} ends without returning a value")
    return frame.result


def _varies(value: Any) -> bool:
    return any(map(_varies, value)) if isinstance(value, tuple) else isinstance(value, ndarray)


class _Frame:
    """One call. `active` masks the elements that run the current statement."""

    def __init__(
        self, function: FunctionType, arguments: dict[str, Any], caller: "_Frame | None"
    ) -> None:
        callers = caller.stack if caller else []
        if function in callers:
            raise NotImplementedError(f"vectorize cannot run {function.__name__}, which recurses")
        self.stack: list[FunctionType] = [*callers, function]
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        closure = {name: cell.cell_contents for name, cell in cells}
        self.variables = dict(arguments)
        self.scope = ChainMap(self.variables, closure, function.__globals__, vars(builtins))
        self.filename = function.__code__.co_filename
        self.active: Mask = caller.active if caller else True
        self.result: Any = UNSET
        self.broken: Mask = False
        self.continued: Mask = False

    def _unsupported(self, node: ast.stmt | ast.expr) -> NotImplementedError:
        text = ast.unparse(node).partition("\n")[0]
        return NotImplementedError(f"{self.filename}:{node.lineno}: vectorize cannot run `{text}`")

    def _under(self, mask: Mask, node: ast.expr) -> Any:
        outer, self.active = self.active, both(self.active, mask)
        value = self.value(node) if mask is not False else UNSET
        self.active = outer
        return value

    def value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                if name not in self.scope:
                    raise NameError(f"name {name!r} is not defined")
                return self.scope[name]
            case ast.Tuple(items):
                return tuple(map(self.value, items))
            case ast.Attribute(owner, name) if name in ("real", "imag") or not _varies(
                self.value(owner)
            ):
                return getattr(self.value(owner), name)
            case ast.Subscript(owner, index) if not isinstance(self.value(owner), ndarray):
                return self.value(owner)[self.value(index)]
            case ast.UnaryOp(ast.Not(), operand):
                return negated(truth(self.value(operand)))
            case ast.UnaryOp(op, operand):
                return _OPERATORS[type(op)](self.value(operand))
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](self.value(left), self.value(right))
            case ast.Compare(left, ops, rest) if all(type(op) in _OPERATORS for op in ops):
                values = [self.value(each) for each in (left, *rest)]
                tests = map(_compared, ops, values, values[1:])
                return functools.reduce(both, tests)
            case ast.BoolOp(op, [first, *rest]):
                value = self.value(first)
                for each in rest:
                    goes_on = truth(value) if isinstance(op, ast.And) else negated(truth(value))
                    value = merged(goes_on, self._under(goes_on, each), value)
                return value
            case ast.IfExp(test, body, orelse):
                mask = truth(self.value(test))
                return _chosen(mask, self._under(mask, body), self._under(negated(mask), orelse))
            case ast.Call(function, arguments, keywords) if all(each.arg for each in keywords):
                named = {str(each.arg): self.value(each.value) for each in keywords}
                return call(self.value(function), [*map(self.value, arguments)], named, self)
        raise self._unsupported(node)

    def assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(name):
                old = self.variables.get(name, UNSET)
                if old is not UNSET and isinstance(old, tuple) != isinstance(value, tuple):
                    raise TypeError(f"Data type mismatch of variable: {name} is at times a tuple")
                self.variables[name] = merged(self.active, value, old)
            case ast.Tuple(targets) if isinstance(value, tuple):
                for each, item in zip(targets, value, strict=True):
                    self.assign(each, item)
            case _:
                raise self._unsupported(target)

    def run(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            if self.active is not False:
                self.execute(statement)

    def execute(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Assign(targets, source):
                value = self.value(source)
                for target in targets:
                    self.assign(target, value)
            case ast.AnnAssign(target, _, source) if source:
                self.assign(target, self.value(source))
            case ast.AugAssign(target, op, source):
                self.assign(
                    target, self.value(ast.copy_location(ast.BinOp(target, op, source), node))
                )
            case ast.Return(source) if source:
                self.result = merged(self.active, self.value(source), self.result)
                self.active = False
            case ast.Break():
                self.broken, self.active = either(self.broken, self.active), False
            case ast.Continue():
                self.continued, self.active = either(self.continued, self.active), False
            case ast.If(test, body, orelse):
                self._branch(truth(self.value(test)), body, orelse)
            case ast.While(test, body, []):
                self._loop(lambda: truth(self.value(test)), body)
            case ast.For(target, ast.Call(function, bounds, []), body, []) if (
                self.value(function) is range
            ):
                self._count(target, [self.value(bound) for bound in bounds], body)
            case _:
                raise self._unsupported(node)

    def _branch(self, mask: Mask, body: list[ast.stmt], orelse: list[ast.stmt]) -> None:
        before, entering, leaving = self.active, [], []
        for condition, statements in ((mask, body), (negated(mask), orelse)):
            self.active = both(before, condition)
            entering.append(self.active)
            self.run(statements)
            leaving.append(self.active)
        nobody_left = all(map(operator.is_, entering, leaving))
        self.active = before if nobody_left else either(*leaving)

    def _loop(self, goes_on: Callable[[], Mask], body: list[ast.stmt]) -> None:
        outer, self.broken = (self.broken, self.continued), False
        while self.active is not False:
            mask = goes_on()
            if mask is not True:
                self.broken = either(self.broken, both(self.active, negated(mask)))
                self.active = both(self.active, mask)
            if not has_any(self.active):
                break
            self.continued = False
            self.run(body)
            self.active = either(self.active, self.continued)
        self.active, (self.broken, self.continued) = self.broken, outer

    def _count(self, target: ast.expr, bounds: list[Any], body: list[ast.stmt]) -> None:
        dtype = result_type(*bounds)
        if dtype.kind not in "iu" or not 1 <= len(bounds) <= 3:
            raise TypeError("range() takes one to three integers")
        position, stop, step = (0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3]

        def advance() -> Mask:
            nonlocal position
            mask = either(both(step > 0, position < stop), both(step < 0, position > stop))
            outer, self.active = self.active, both(self.active, mask)
            self.assign(target, position)
            self.active, position = outer, position + step
            return mask

        self._loop(advance, body)


def _compared(op: ast.cmpop, left: Any, right: Any) -> Mask:
    is_ordering = isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE)
    if is_ordering and (iscomplexobj(left) or iscomplexobj(right)):
        raise TypeError("complex numbers have no order")
    return _OPERATORS[type(op)](left, right)


def _chosen(mask: Mask, yes: Any, no: Any) -> Any:
    """The result of a conditional expression, which has one dtype whichever way it goes."""
    dtypes = {value.dtype for value in (yes, no) if isinstance(value, ndarray | numpy.generic)}
    if isinstance(mask, ndarray) and len(dtypes) > 1:
        raise TypeError(f"the two sides of a conditional are {yes.dtype} and {no.dtype}")
    return merged(mask, yes, no)

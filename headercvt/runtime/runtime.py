"""Typed bindings to a C library, on ctypes. Call `load` first."""

import builtins as _b
import ctypes as _c
import enum as _enum
import functools as _functools
import typing as _t

_Address = _t.Any
"""None, bytes, a ctypes array or pointer, or what `ctypes.byref` gives."""

_source: _t.Any = None
_callbacks: _b.dict[_t.Any, _t.Any] = {}


def load(library: "str | _c.CDLL | _t.Callable[[], _c.CDLL]") -> None:
    """Names the library, or a function that opens it. It is opened at the first call."""
    global _source
    _source = library
    _library.cache_clear()
    _function.cache_clear()


class StatusError(_b.RuntimeError):
    """A call failed. Each status that the header names has its own subclass."""

    code: _t.ClassVar[int | None] = None

    def __init__(self, function: str, status: int) -> None:
        _b.RuntimeError.__init__(self, function, status)
        self.function, self.status = function, status

    def __str__(self) -> str:
        name = _b.getattr(self.status, "name", "an unknown status")
        return f"{self.function} failed with {name} ({self.status:d})"


class _Handle(_c.c_void_p):
    def __eq__(self, other: _t.Any) -> bool:
        return _b.type(other) is _b.type(self) and other.value == self.value

    def __hash__(self) -> int:
        return _b.hash(self.value)


class _Set:
    """Integers with names. `ctype` is their type in memory."""

    ctype: _t.ClassVar[_t.Any]


class _Enumeration(_Set, _enum.IntEnum):
    pass


class _Flags(_Set, _enum.IntFlag):
    pass


def _is_a(kind: _t.Any, parent: _t.Any) -> bool:
    return kind is not None and _b.issubclass(kind, parent)


def _stored(kind: _t.Any) -> _t.Any:
    return kind.ctype if _is_a(kind, _Set) else kind


@_functools.cache
def _library() -> _t.Any:
    if _source is None:
        raise _b.RuntimeError("no library is loaded: call load() first")
    if _b.isinstance(_source, _c.CDLL):
        return _source
    return _source() if _b.callable(_source) else _c.CDLL(_source)


@_functools.cache
def _function(name: str, result: _t.Any, *parameters: _t.Any) -> _t.Any:
    prototype = _c.CFUNCTYPE(_stored(result), *_b.map(_stored, parameters))
    try:
        return prototype((name, _library()))
    except _b.AttributeError:
        raise _b.NotImplementedError(f"the library has no function {name}") from None


def _argument(name: str, kind: _t.Any, value: _t.Any) -> _t.Any:
    """Refuses what ctypes would let through: another type's handle or member, or an overflow."""
    if _is_a(kind, _c._CFuncPtr) and not _b.isinstance(value, kind):  # type: ignore[attr-defined,unused-ignore]
        # The library may call it at any later time.
        return kind() if value is None else _callbacks.setdefault((kind, value), kind(value))
    if _is_a(kind, _Handle):
        fits = value is None or _b.isinstance(value, kind)
    else:
        fits = not (_is_a(kind, _Set) and _b.isinstance(value, _Set)) or _b.isinstance(value, kind)
    if not fits:
        raise _b.TypeError(f"{name} needs a {kind.__name__}, not {value!r}")
    if _b.isinstance(value, int) and _b.getattr(_stored(kind), "_type_", "") in _b.list(
        "bBhHiIlLqQ"
    ):
        if _stored(kind)(value).value != value:
            raise _b.OverflowError(f"{name}: {value} does not fit a {kind.__name__}")
    return value


def _named(kind: _t.Any, value: _t.Any) -> _t.Any:
    """A member of the set if there is one, since a library may know more than its header."""
    try:
        return kind(value) if _is_a(kind, _Set) else value
    except _b.ValueError:
        return value


def _check(name: str, kind: _t.Any, status: int) -> None:
    if status < 0 or (status and _b.max(kind) > 0):
        errors = (error for error in StatusError.__subclasses__() if error.code == status)
        raise _b.next(errors, StatusError)(name, _named(kind, status))


def _call(name: str, result: _t.Any, *arguments: _t.Any, status: _t.Any = None) -> _t.Any:
    """Takes pairs of a type and a value. A status is the result, or else goes through a pointer."""
    kinds = [kind for kind, _ in arguments]
    values = [_argument(name, kind, value) for kind, value in arguments]
    if status in (None, result):
        code = value = _function(name, result, *kinds)(*values)
    else:
        written = status.ctype()
        value = _function(name, result, *kinds, _c.POINTER(status.ctype))(*values, written)
        code = written.value
    if status is not None:
        _check(name, status, code)
    return _named(result, value)

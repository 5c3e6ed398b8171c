"""Reads Einstein's notation, and checks it against the operands' shapes."""

import operator
import re
import string
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

Labels = tuple[int, ...]
"""One for each axis: a letter's place in `LETTERS`, or a negative number under an ellipsis."""

LETTERS = string.ascii_uppercase + string.ascii_lowercase
TERM = re.compile(r"([A-Za-z]*)(\.\.\.)?([A-Za-z]*)")


class Equation(NamedTuple):
    inputs: tuple[Labels, ...]
    output: Labels
    sizes: dict[int, int]


def split_arguments(arguments: Sequence[Any]) -> tuple[str, Sequence[Any]]:
    """The subscripts and the operands, also from operands that alternate with lists of labels."""
    if arguments and isinstance(arguments[0], str):
        return arguments[0], arguments[1:]
    if len(arguments) < 2:
        raise ValueError("einsum needs subscripts and at least one operand")
    paired = len(arguments) // 2 * 2
    terms = [",".join(map(_spelled, arguments[1::2])), *map(_spelled, arguments[paired:])]
    return "->".join(terms), arguments[:paired:2]


def _spelled(labels: Iterable[Any]) -> str:
    def letter(number: int) -> str:
        if not 0 <= number < len(LETTERS):
            raise ValueError(f"the label {number} is not from 0 to {len(LETTERS) - 1}")
        return LETTERS[number]

    return "".join("..." if label is ... else letter(operator.index(label)) for label in labels)


def _read(term: str) -> tuple[Labels, bool, Labels]:
    """The labels before the ellipsis, whether there is one, and the labels after it."""
    if not (match := TERM.fullmatch(term)):
        raise ValueError(f"the subscripts {term!r} must be letters, with at most one '...'")
    before, dots, after = match.groups()
    return tuple(map(LETTERS.index, before)), bool(dots), tuple(map(LETTERS.index, after))


def _named(label: int) -> str:
    return f"axis {label} of '...'" if label < 0 else repr(LETTERS[label])


def parse(subscripts: str, shapes: Sequence[tuple[int, ...]]) -> Equation:
    """Labels every axis. Between operands, an axis of one element broadcasts."""
    left, arrow, right = subscripts.replace(" ", "").partition("->")
    terms = left.split(",")
    if len(terms) != len(shapes):
        raise ValueError(f"{subscripts!r} is for {len(terms)} operands, not {len(shapes)}")

    inputs: list[Labels] = []
    sizes: dict[int, int] = {}
    for term, shape in zip(terms, shapes, strict=True):
        before, has_dots, after = _read(term)
        spare = len(shape) - len(before) - len(after)
        if spare < 0 or (spare and not has_dots):
            raise ValueError(f"the subscripts {term!r} do not fit an operand of shape {shape}")
        inputs.append((*before, *range(-spare, 0), *after))
        for label, size in zip(inputs[-1], shape, strict=True):
            first, known = shape[inputs[-1].index(label)], sizes.get(label, 1)
            if size != first or (size != known and 1 not in (size, known)):
                other = known if size == first else first
                raise ValueError(f"{_named(label)} has the sizes {other} and {size}")
            sizes[label] = known if size == 1 else size

    under_dots = tuple(sorted(label for label in sizes if label < 0))
    if not arrow:
        once = sorted(LETTERS.index(c) for c in left if c.isalpha() and left.count(c) == 1)
        return Equation(tuple(inputs), (*under_dots, *once), sizes)
    before, has_dots, after = _read(right)
    if under_dots and not has_dots:
        raise ValueError(f"the output {right!r} needs a '...' for the operands' other axes")
    output = (*before, *under_dots, *after)
    for label in output:
        if label not in sizes or output.count(label) > 1:
            raise ValueError(f"{_named(label)} must be in an operand, and only once in the output")
    return Equation(tuple(inputs), output, sizes)

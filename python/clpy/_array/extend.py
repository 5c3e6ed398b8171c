"""Adds Python members to the classes that are defined in Rust."""

from collections.abc import Callable
from typing import TypeVar

Class = TypeVar("Class", bound=type)


def extend(target: type) -> Callable[[Class], Class]:
    """A class decorator that copies the class's functions and properties to `target`."""

    def copy_members(extension: Class) -> Class:
        for name, member in vars(extension).items():
            if callable(member) or isinstance(member, property | classmethod):
                setattr(target, name, member)
        return extension

    return copy_members

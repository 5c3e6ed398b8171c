"""Makes a failing case small.

A generator marks each part of its text that may be replaced, so one shrinker serves every language.
"""

import re
import time
from collections.abc import Callable, Iterator

_OPEN, _OR, _CLOSE = "\ue000", "\ue001", "\ue002"
_MARKS = re.compile(f"{_OPEN}[^{_OR}]*{_OR}|{_CLOSE}")
_BRACKETS = re.compile(f"[{_OPEN}{_CLOSE}]")


def optional(text: str, simpler: str = "") -> str:
    """Marks `text` as a part for which `simpler`, which has no marks, may stand."""
    return f"{_OPEN}{simpler}{_OR}{text}{_CLOSE}"


def plain(marked: str) -> str:
    """The text without its marks."""
    return _MARKS.sub("", marked)


def _parts(marked: str) -> Iterator[tuple[int, int, int]]:
    """The depth, start and end of each part."""
    starts: list[int] = []
    for bracket in _BRACKETS.finditer(marked):
        if bracket[0] == _OPEN:
            starts.append(bracket.start())
        else:
            yield len(starts) - 1, starts.pop(), bracket.end()


def _replaced(marked: str, spans: list[tuple[int, int]]) -> str:
    for start, end in reversed(spans):
        marked = marked[:start] + marked[start + 1 : marked.index(_OR, start)] + marked[end:]
    return marked


def shrink(marked: str, still_fails: Callable[[str], bool], seconds: float) -> str:
    """Replaces parts for as long as the text fails: outer ones first, and many at once."""
    deadline, depth, before = time.monotonic() + seconds, 0, marked

    def level() -> list[tuple[int, int]]:
        return [(start, end) for own, start, end in _parts(marked) if own == depth]

    while time.monotonic() < deadline:
        if not level():
            if marked == before:
                break
            depth, before = 0, marked
        run = len(level())
        while run:
            # Backwards, since later parts use what earlier ones declare.
            last = len(level())
            while last > 0 and time.monotonic() < deadline:
                candidate = _replaced(marked, level()[max(last - run, 0) : last])
                if still_fails(plain(candidate)):
                    marked = candidate
                last -= run
            run //= 3 if run > 2 else 2
        depth += 1
    return plain(marked)

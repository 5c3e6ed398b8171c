"""Ready-made memory hooks."""

import json
import os
import traceback
from dataclasses import dataclass, field
from typing import IO

from .memory_hook import MemoryHook

__all__ = ["DebugPrintHook", "LineProfileHook"]


class DebugPrintHook(MemoryHook):
    """Prints one line of JSON for each allocation and release."""

    name = "DebugPrintHook"

    def __init__(self, file: IO[str] | None = None, flush: bool = True) -> None:
        self.file, self.flush = file, flush

    def _print(self, event: str, facts: dict[str, int]) -> None:
        shown = {name: hex(value) if name == "pmem_id" else value for name, value in facts.items()}
        line = json.dumps({"hook": event, **shown}, separators=(",", ":"))
        print(line, file=self.file, flush=self.flush)

    def alloc_postprocess(self, **facts: int) -> None:
        self._print("alloc", facts)

    def malloc_postprocess(self, **facts: int) -> None:
        self._print("malloc", facts)

    def free_postprocess(self, **facts: int) -> None:
        self._print("free", facts)


@dataclass
class _Call:
    used_bytes: int = 0
    acquired_bytes: int = 0
    callees: dict[str, "_Call"] = field(default_factory=dict)


def _format_size(size: float) -> str:
    units = ["B", "KB", "MB", "GB", "TB"]
    while size >= 1024 and len(units) > 1:
        size, units = size / 1024, units[1:]
    return f"{size:.2f}{units[0]}"


class LineProfileHook(MemoryHook):
    """Adds up memory by call stack. The report has at most `max_depth` levels; zero means all."""

    name = "LineProfileHook"

    def __init__(self, max_depth: int = 0) -> None:
        self._max_depth, self._root = max_depth, _Call()

    def _calls(self) -> list[_Call]:
        """The tree's nodes for the stack that is running, without ClPy's own frames."""
        package = os.path.dirname(os.path.dirname(__file__)) + os.sep
        calls = [self._root]
        for frame in traceback.extract_stack():
            if not frame.filename.startswith(package) and len(calls) != self._max_depth:
                place = f"{frame.filename}:{frame.lineno}:{frame.name}"
                calls.append(calls[-1].callees.setdefault(place, _Call()))
        return calls

    def malloc_preprocess(self, **facts: int) -> None:
        for call in self._calls():
            call.used_bytes += facts["mem_size"]

    def alloc_preprocess(self, **facts: int) -> None:
        for call in self._calls():
            call.acquired_bytes += facts["mem_size"]

    def print_report(self, file: IO[str] | None = None) -> None:
        """Prints each line's bytes from the pool, and how many of those the driver had to give."""
        waiting = [(0, "_root", self._root)]
        while waiting:
            depth, place, call = waiting.pop()
            sizes = f"{_format_size(call.used_bytes)}, {_format_size(call.acquired_bytes)}"
            print(f"{'  ' * depth}{place} ({sizes})", file=file)
            waiting += [(depth + 1, *callee) for callee in reversed(call.callees.items())]

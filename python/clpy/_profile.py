"""`clpy.profile`."""

import json
import os
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from . import _native
from ._trace import format_bytes, kernel_table, trace_events


class Launch(NamedTuple):
    name: str
    interpreted: bool
    line: str | None
    """The file and line that made the kernel's last result."""
    seconds: float
    lines: list[str]
    """The files and lines of all the operations that are fused in it."""
    start: float
    """In seconds from the start of the profile."""
    queue: tuple[int, int]
    """The numbers of its device and its stream."""
    software_float64: bool = False
    """Whether it computes with float64 on a device that has none."""


class Build(NamedTuple):
    source: str
    from_disk: bool
    seconds: float
    start: float


class Range(NamedTuple):
    name: str
    depth: int
    """How many ranges it lies in."""
    profile: "Profile"


@dataclass
class Profile:
    """What the devices did during a block. It is filled in when the block ends."""

    kernels: list[Launch] = field(default_factory=list, repr=False)
    builds: list[Build] = field(default_factory=list, repr=False)
    ranges: list[Range] = field(default_factory=list, repr=False)
    """The NVTX ranges that began in the block, in order."""
    uploads: int = 0
    upload_bytes: int = 0
    downloads: int = 0
    download_bytes: int = 0
    host_calls: list[str] = field(default_factory=list)
    """The routines that ran in the host's LAPACK, and not on a device."""
    peak_memory: int = 0
    """The most bytes that arrays held at once, those from before the block included."""
    seconds: float = 0.0
    started: float = field(default=0.0, repr=False)
    """The value of `time.perf_counter` when it began."""

    @property
    def launches(self) -> int:
        return len(self.kernels)

    @property
    def compiles(self) -> int:
        """Programs that were built from source, and not found in either cache."""
        return sum(not build.from_disk for build in self.builds)

    @property
    def transfers(self) -> int:
        return self.uploads + self.downloads

    @property
    def kernel_seconds(self) -> float:
        return sum(launch.seconds for launch in self.kernels)

    @property
    def software_float64_seconds(self) -> float:
        """The part of `kernel_seconds` in kernels that compute with float64 in software."""
        return sum(launch.seconds for launch in self.kernels if launch.software_float64)

    @property
    def build_seconds(self) -> float:
        return sum(build.seconds for build in self.builds)

    def write_trace(self, path: str | os.PathLike[str]) -> None:
        """Writes the kernels, builds and ranges to a JSON file that Perfetto opens."""
        with open(path, "w", encoding="utf-8") as file:
            json.dump({"traceEvents": list(trace_events(self))}, file)

    def __str__(self) -> str:
        return self.summary()

    def summary(self, kernels: int = 10) -> str:
        """The totals, so many of the dearest kernels with their lines, and the ranges."""
        loaded = len(self.builds) - self.compiles
        lines = [
            f"time       {self.seconds * 1e3:.3f} ms",
            f"launches   {self.launches} ({self.kernel_seconds * 1e3:.3f} ms on the device)",
            f"compiles   {self.compiles}, {loaded} from disk ({self.build_seconds * 1e3:.3f} ms)",
            f"uploads    {self.uploads} ({format_bytes(self.upload_bytes)})",
            f"downloads  {self.downloads} ({format_bytes(self.download_bytes)})",
            f"memory     {format_bytes(self.peak_memory)} at the peak",
        ]
        if count := sum(launch.software_float64 for launch in self.kernels):
            spent = self.software_float64_seconds * 1e3
            lines.append(f"float64    {count} launches in software ({spent:.3f} ms on the device)")
        lines += [f"on host    {n}x {name}" for name, n in Counter(self.host_calls).items()]
        return "\n".join(lines + kernel_table(self, kernels) + self._range_lines())

    def _range_lines(self) -> list[str]:
        by_name: dict[str, list[Profile]] = {}
        for name, depth, inner in self.ranges:
            by_name.setdefault("  " * depth + name, []).append(inner)
        lines = ["ranges"] if by_name else []
        for name, runs in by_name.items():
            seconds, launches = sum(run.seconds for run in runs), sum(run.launches for run in runs)
            lines.append(f"{seconds * 1e3:10.3f} ms {len(runs):6}x  {name} ({launches} launches)")
        return lines


_running: list[tuple[Profile, ExitStack]] = []
"""Each profile, with what ends the ranges that are still open when it ends."""


def begin_range(name: str, depth: int = 0) -> Callable[[], None]:
    """Begins a range in every running profile, and returns the function that ends it."""
    running, measuring = list(_running), ExitStack()
    if running:
        inner = measuring.enter_context(_measure())
        for outer, _ in running:
            outer.ranges.append(Range(name, depth, inner))
        running[0][1].push(measuring)
    return measuring.close


_measured: dict[int, Profile] = {}


def note_host_call(name: str) -> None:
    for running in list(_measured.values()):
        running.host_calls.append(name)


@contextmanager
def profile() -> Iterator[Profile]:
    """Counts the launches, compiles, transfers and time of a block, in all threads.

    Both ends synchronise the devices. A result that nothing refers to at the end is never
    computed, so keep in a variable whatever should be counted.
    """
    with _measure() as result, ExitStack() as open_ranges:
        _running.append((result, open_ranges))
        try:
            yield result
        finally:
            _running[:] = [entry for entry in _running if entry[0] is not result]


@contextmanager
def _measure() -> Iterator[Profile]:
    recording = _native.Recording()
    result = Profile(started=time.perf_counter())
    _measured[id(result)] = result
    try:
        yield result
    except BaseException:
        recording.cancel()
        raise
    finally:
        del _measured[id(result)]
    report = recording.stop()
    result.kernels = [Launch(*launch) for launch in report["launches"]]
    result.builds = [Build(*build) for build in report["builds"]]
    result.uploads, result.upload_bytes = report["uploads"]
    result.downloads, result.download_bytes = report["downloads"]
    result.peak_memory, result.seconds = report["peak_memory"], report["seconds"]

"""A profile for people: sizes, a table of kernels with their lines, and a trace for Perfetto."""

import linecache
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._profile import Launch, Profile

_HOST = 0
"""The trace's process for what the host does. Device k is process k + 1."""


def format_bytes(count: int) -> str:
    power = min(max(count.bit_length() - 1, 0) // 10, 4)
    return f"{count / 1024**power:.4g} {('B', 'KiB', 'MiB', 'GiB', 'TiB')[power]}"


def _printable(text: str) -> str:
    """File names and source lines must not steer the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def _places(launch: "Launch") -> tuple[tuple[str, int], ...]:
    parts = (line.rpartition(":") for line in launch.lines)
    return tuple(sorted({(file, int(number)) for file, _, number in parts}))


def _with_code(file: str, number: int) -> str:
    return f"{file}:{number}  {linecache.getline(file, number).strip()}".rstrip()


def kernel_table(profile: "Profile", most: int) -> list[str]:
    """The dearest kernels, each above the lines whose operations it ran."""
    runs: dict[Any, list[Launch]] = defaultdict(list)
    for launch in profile.kernels:
        mark = " [software float64]" if launch.software_float64 else ""
        runs[launch.name + mark, *launch.lines].append(launch)
    seconds: dict[Any, list[float]] = defaultdict(list)
    for (name, *_), launches in runs.items():
        seconds[name, _places(launches[0])] += [launch.seconds for launch in launches]
    ranked = sorted(seconds.items(), key=lambda entry: sum(entry[1]), reverse=True)
    rows, total = [], profile.kernel_seconds or 1.0

    def add(name: str, times: list[float]) -> None:
        rows.append(
            f"{sum(times) * 1e3:10.3f} ms {sum(times) / total:4.0%} {len(times):6}x  {name}"
        )

    for (name, places), times in ranked[:most]:
        add(name, times)
        rows += [" " * 30 + _with_code(*place) for place in places]
    if rest := ranked[most:]:
        add(f"({len(rest)} more kernels)", [time for _, times in rest for time in times])
    return list(map(_printable, rows))


def trace_events(profile: "Profile") -> Iterator[dict[str, Any]]:
    """The events of Chrome's trace format, with a track for each stream."""

    def span(name: str, start: float, seconds: float, track: tuple[int, int], **more: Any) -> Any:
        times = {"ts": round(start * 1e6, 3), "dur": round(seconds * 1e6, 3)}
        return {"ph": "X", "name": name, "pid": track[0], "tid": track[1], **times, "args": more}

    def names(track: tuple[int, int], process: str, thread: str) -> Iterator[dict[str, Any]]:
        for kind, name in (("process_name", process), ("thread_name", thread)):
            yield {
                "ph": "M",
                "name": kind,
                "pid": track[0],
                "tid": track[1],
                "args": {"name": name},
            }

    builds, ranges = (_HOST, 1), (_HOST, 2)
    yield from names(builds, "Host", "Builds")
    yield from names(ranges, "Host", "Ranges")
    for build in profile.builds:
        yield span("load" if build.from_disk else "compile", build.start, build.seconds, builds)
    for name, _, inner in profile.ranges:
        start = inner.started - profile.started
        yield span(name, start, inner.seconds, ranges, launches=inner.launches)

    ends: dict[tuple[int, int], float] = {}
    for launch in profile.kernels:
        device, stream = launch.queue
        track = (device + 1, stream + 3)
        if track not in ends:
            yield from names(track, f"Device {device}", f"Stream {stream}")
        # Starts join two clocks. A stream's kernels never overlap, and a viewer drops any that do.
        start = max(launch.start, ends.get(track, 0.0))
        ends[track] = start + launch.seconds + 2e-9
        lines = [_with_code(*place) for place in _places(launch)]
        yield span(launch.name, start, launch.seconds, track, lines=lines)

"""`benchmark`."""

import math
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy

from clpy import cuda


class _PerfCaseResult:
    """The seconds that each run took: a row for the host, then one for each device."""

    def __init__(self, name: str, ts: numpy.ndarray, devices: Sequence[int]) -> None:
        self.name, self._ts, self._devices = name, ts, devices

    @property
    def cpu_times(self) -> numpy.ndarray:
        """The host's time to record and launch each run."""
        return self._ts[0]

    @property
    def gpu_times(self) -> numpy.ndarray:
        """For each device, the time of each run on its own clock."""
        return self._ts[1:]

    def to_str(self, show_gpu: bool = False) -> str:
        labels = ["CPU", *(f"GPU-{device}" for device in self._devices if show_gpu)]
        return f"{self.name:20}:" + " ".join(map(_summary, labels, 1e6 * self._ts))

    def __repr__(self) -> str:
        return self.to_str(show_gpu=True)


def _summary(label: str, us: numpy.ndarray) -> str:
    spread = f"   +/- {us.std():6.3f} (min: {us.min():9.3f} / max: {us.max():9.3f}) us"
    return f"    {label}: {us.mean():9.3f} us{spread if us.size > 1 else ''}"


def benchmark(
    func: Callable[..., object],
    args: tuple[Any, ...] = (),
    kwargs: dict[str, Any] | None = None,
    n_repeat: int = 10000,
    *,
    name: str | None = None,
    n_warmup: int = 10,
    max_duration: float = math.inf,
    devices: tuple[int, ...] | None = None,
) -> _PerfCaseResult:
    """Times `func(*args, **kwargs)` up to `n_repeat` times, or for `max_duration` seconds.

    What `func` returns is kept until it has been computed, so it must return its results.
    """
    if not callable(func):
        raise ValueError(f"func must be callable, not {type(func).__name__}")
    if not isinstance(args, tuple):
        raise ValueError(f"args must be a tuple, not {type(args).__name__}")
    if n_repeat < 1:
        raise ValueError(f"n_repeat must be at least 1, not {n_repeat}")
    devices = (cuda.get_device_id(),) if devices is None else devices
    keywords = kwargs or {}

    def record() -> list[cuda.Event]:
        events = []
        for device in devices:
            with cuda.Device(device):
                events.append(cuda.get_current_stream().record())
        return events

    def launch() -> list[cuda.Event]:
        _kept_alive = func(*args, **keywords)
        return record()

    for _ in range(n_warmup):
        launch()
    for event in record():
        event.synchronize()

    runs: list[list[float]] = []
    duration = 0.0
    while len(runs) < n_repeat and not (runs and duration > max_duration):
        starts, began = record(), time.perf_counter()
        ends = launch()
        on_host = time.perf_counter() - began
        runs.append([on_host, *(ms / 1e3 for ms in map(cuda.get_elapsed_time, starts, ends))])
        duration += time.perf_counter() - began
    name = str(getattr(func, "__name__", func)) if name is None else name
    return _PerfCaseResult(name, numpy.array(runs).T, devices)

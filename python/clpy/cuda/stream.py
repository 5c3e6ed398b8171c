"""Streams and events."""

import threading
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, NoReturn, Self
from weakref import WeakValueDictionary

from .. import _native
from ._unavailable import refuse
from .device import Device, get_device_id

__all__ = ["Event", "ExternalStream", "Stream", "get_current_stream", "get_elapsed_time"]

# CUDA's handles for its built-in streams. Ours come after them.
NULL, LEGACY, PER_THREAD = range(3)

_queues: WeakValueDictionary[int, _native.Stream] = WeakValueDictionary()


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.current: dict[int, BaseStream] = {}
        self.entered: dict[int, list[BaseStream]] = defaultdict(list)
        self.entered_devices: list[int] = []
        self.own_queues: dict[int, _native.Stream] = {}


_thread = _ThreadState()


class Event:
    """A point in a stream, to wait for or to time."""

    def __init__(
        self, block: bool = False, disable_timing: bool = False, interprocess: bool = False
    ) -> None:
        if interprocess:
            refuse("An event that processes share")
        self._is_timed = not disable_timing
        self._point: _native.Event | None = None

    @property
    def ptr(self) -> int:
        """A number that tells live events apart."""
        return id(self)

    @property
    def done(self) -> bool:
        """Whether the stream has reached the event. One that was never recorded is done."""
        return self._point is None or self._point.is_done()

    def record(self, stream: "BaseStream | None" = None) -> None:
        """Starts computing the stream's reachable arrays, and marks the point after them."""
        self._point = (stream or get_current_stream())._queue.record()

    def synchronize(self) -> None:
        """Waits until the stream has reached the event."""
        if self._point is not None:
            self._point.wait()


def get_elapsed_time(start_event: Event, end_event: Event) -> float:
    """The milliseconds between two events on the device's clock. It waits for both."""
    if start_event._point is None or end_event._point is None:
        raise _native.CUDARuntimeError("an event must be recorded before it is timed")
    if not (start_event._is_timed and end_event._is_timed):
        raise _native.CUDARuntimeError("an event that was made with disable_timing cannot be timed")
    return 1e3 * start_event._point.seconds_until(end_event._point)


class BaseStream:
    """The stream that has the handle `ptr`."""

    is_non_blocking = False
    priority = 0

    def __init__(self, ptr: int, device_id: int = -1) -> None:
        self.ptr, self.device_id = ptr, device_id
        self._own = _queues.get(ptr)
        if self._own is None and ptr not in (NULL, LEGACY, PER_THREAD):
            raise _native.CUDARuntimeError(
                f"{ptr:#x} is not the handle of a live ClPy stream; CUDA's streams cannot be used"
            )

    @property
    def _queue(self) -> _native.Stream:
        if self._own is not None:
            return self._own
        device = Device()
        if self.ptr != PER_THREAD:
            return device._opened.default_stream()
        if device.id not in _thread.own_queues:
            _thread.own_queues[device.id] = device._opened.new_stream()
        return _thread.own_queues[device.id]

    @property
    def done(self) -> bool:
        """Starts computing this stream's reachable arrays, and tells whether they are done."""
        return self._queue.is_done()

    def use(self) -> Self:
        """Makes this the thread's current stream on the current device."""
        queue, device = self._queue, get_device_id()
        if queue.device_id != device:
            raise RuntimeError(
                f"the stream is on device {queue.device_id}, but the current device is {device}"
            )
        queue.make_current()
        _thread.current[device] = self
        return self

    def synchronize(self) -> None:
        """Computes this stream's reachable arrays, and waits. The null stream waits for all."""
        self._queue.synchronize()

    def record(self, event: Event | None = None) -> Event:
        """Records an event, by default a new one."""
        event = event or Event()
        event.record(self)
        return event

    def wait_event(self, event: Event) -> None:
        """Holds this stream's later work back until the event."""
        if event._point is not None:
            self._queue.wait_for(event._point)

    def launch_host_func(self, callback: Callable[[Any], object], arg: Any) -> None:
        """Waits for the stream, and then calls `callback(arg)` in this thread."""
        self.synchronize()
        callback(arg)

    def add_callback(self, callback: Callable[[Self, int, Any], object], arg: Any) -> None:
        """Like `launch_host_func`, but the call is `callback(stream, 0, arg)`."""
        self.launch_host_func(lambda arg: callback(self, 0, arg), arg)

    def is_capturing(self) -> bool:
        """Never, since graphs cannot be captured."""
        return False

    def begin_capture(self, mode: int | None = None) -> NoReturn:
        """Always raises, since graphs cannot be captured."""
        refuse("Capturing a graph")

    end_capture = begin_capture

    def __enter__(self) -> Self:
        self.use()
        device = get_device_id()
        _thread.entered[device].append(self)
        _thread.entered_devices.append(device)
        return self

    def __exit__(self, *exception: object) -> None:
        # As in CuPy, the enclosing block's stream comes back, and any `use()` is forgotten.
        with Device(_thread.entered_devices.pop()) as device:
            entered = _thread.entered[device.id]
            entered.pop()
            (entered[-1] if entered else Stream.null).use()

    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, self.ptr

    def __eq__(self, other: object) -> bool:
        return self.ptr == other.ptr if isinstance(other, BaseStream) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.ptr)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.ptr} (device {self.device_id})>"


class Stream(BaseStream):
    """A queue of the current device. As a context manager, it takes the work of a block.

    Work on different streams is ordered wherever it touches the same memory, so `non_blocking`
    changes nothing. Nor does `priority`.
    """

    null: ClassVar["Stream"]
    ptds: ClassVar["Stream"]
    _foreign_stream_ref: object

    def __init__(
        self,
        null: bool = False,
        non_blocking: bool = False,
        ptds: bool = False,
        priority: int | None = None,
    ) -> None:
        if null or ptds:
            super().__init__(NULL if null else PER_THREAD)
            return
        queue = Device()._opened.new_stream()
        handle = PER_THREAD + 1 + queue.id
        _queues[handle] = queue
        super().__init__(handle, queue.device_id)
        self.is_non_blocking, self.priority = bool(non_blocking), priority or 0

    @classmethod
    def from_external(cls, obj: Any) -> Self:
        """The stream that `obj.__cuda_stream__()` names, which must be one of ClPy's."""
        if not hasattr(obj, "__cuda_stream__"):
            raise TypeError(f"{type(obj).__name__} does not implement __cuda_stream__")
        match obj.__cuda_stream__():
            case (0, int(handle)):
                stream = cls.__new__(cls)
                BaseStream.__init__(stream, handle)
                stream._foreign_stream_ref = obj
                return stream
            case (int(version), int()):
                raise TypeError(f"__cuda_stream__ gave the unsupported version {version}")
            case (_, _) as pair:
                raise TypeError(f"__cuda_stream__ must return (int, int), not {pair!r}")
            case other:
                raise TypeError(f"__cuda_stream__ must return a 2-tuple, not {other!r}")


Stream.null, Stream.ptds = Stream(null=True), Stream(ptds=True)


class ExternalStream(BaseStream):
    """Another object for the ClPy stream that has the handle `ptr`."""

    def __init__(self, ptr: int, device_id: int = -1) -> None:
        message = "ExternalStream is deprecated; use Stream.from_external"
        warnings.warn(message, DeprecationWarning, stacklevel=2)
        super().__init__(ptr, device_id)


def get_current_stream(device_id: int = -1) -> BaseStream:
    """The stream that takes this thread's work on a device, by default the current one."""
    return _thread.current.get(get_device_id() if device_id == -1 else device_id, Stream.null)


@contextmanager
def running_on(stream: BaseStream | None) -> Iterator[None]:
    """Gives a block's work to the `stream` argument of a call, on whichever device that is."""
    queue = (stream or get_current_stream())._queue
    with Device(queue.device_id):
        previous = get_current_stream()._queue
    queue.make_current()
    try:
        yield
    finally:
        previous.make_current()

"""Streams and events."""

import threading
import time

import numpy as np
import pytest
from support import assert_matches

import clpy as cp
import clpyx

Stream, Event = cp.cuda.Stream, cp.cuda.Event


def slow_work():
    x = cp.linspace(0, 1, 1 << 22, dtype="f")
    for _ in range(12):
        x = cp.sin(x)
    return x


def test_a_stream_computes_its_own_arrays_and_the_null_stream_all():
    first, second = Stream(), Stream(non_blocking=True)
    with cp.profile() as outer:
        with first:
            a = cp.full(5, 1, "i")
        with second:
            b = cp.full(6, 2, "i")
        dropped = cp.full(7, 3, "i")
        first.record().synchronize()
        del a, b, dropped
    assert outer.launches == 1

    with cp.profile() as outer:
        with first:
            a = cp.full(5, 1, "i")
        b = cp.full(6, 2, "i")
        Stream.null.record().synchronize()
        del a, b
    assert outer.launches == 2


@pytest.mark.portable
def test_elapsed_time_covers_deferred_work_on_any_stream():
    slow_work().get()
    start, end = Event(), Event()
    with cp.profile() as profile:
        began = time.perf_counter()
        start.record()
        with Stream():
            kept = slow_work()
        end.record()
        milliseconds = cp.cuda.get_elapsed_time(start, end)
        on_host = time.perf_counter() - began
    assert kept.size and start.done and end.done
    assert 0 < 0.9 * profile.kernel_seconds <= milliseconds / 1e3 <= 1.1 * on_host
    assert cp.cuda.get_elapsed_time(end, start) == -milliseconds


def test_events_that_cannot_be_timed():
    timed, untimed = Stream.null.record(), Stream.null.record(Event(disable_timing=True))
    assert Event().done
    with pytest.raises(cp.cuda.runtime.CUDARuntimeError, match="recorded"):
        cp.cuda.get_elapsed_time(timed, Event())
    with pytest.raises(cp.cuda.runtime.CUDARuntimeError, match="disable_timing"):
        cp.cuda.get_elapsed_time(timed, untimed)


@pytest.mark.portable
def test_wait_event_holds_a_stream_back():
    producer, consumer = Stream(), Stream()
    with producer:
        kept = slow_work()
    produced = producer.record()
    consumer.wait_event(produced)
    consumer.synchronize()
    assert produced.done and kept.size


@pytest.mark.portable
def test_polling_launches_the_work_and_ends():
    deadline = time.monotonic() + 60
    with cp.profile() as profile, Stream() as stream:
        x = slow_work()
        while not stream.done:
            assert time.monotonic() < deadline
        del x
    assert profile.launches > 0


def test_a_host_function_comes_between_the_work_before_and_after():
    stream, host, x = Stream(), np.zeros(3, "i"), cp.zeros(3, "i")
    with stream:
        (x + 4).get(out=host, blocking=False)
        stream.launch_host_func(lambda array: np.multiply(array, 2, out=array), host)
        x.set(host)
    seen = []
    stream.add_callback(lambda *arguments: seen.append(arguments), "argument")
    assert_matches(x, np.full(3, 8, "i"))
    assert seen == [(stream, 0, "argument")]


def test_transfers_take_a_stream_and_leave_the_current_one():
    stream, x = Stream(), cp.empty(4, "i")
    x.set(np.arange(4, dtype="i"), stream=stream)
    assert (x + 1).get(stream=stream).tolist() == [1, 2, 3, 4]
    with cp.profile() as profile:
        y = x * 2
        stream.synchronize()
        del y
    assert profile.launches == 0
    with pytest.raises(TypeError, match="must be a Stream"):
        x.get(stream=3)


def test_blocks_nest():
    with Stream() as outer:
        with Stream.ptds:
            assert cp.cuda.get_current_stream() == Stream(ptds=True) != outer
        assert cp.cuda.get_current_stream() is outer
    assert cp.cuda.get_current_stream() is Stream.null


def test_each_thread_has_its_own_default_stream():
    with cp.profile() as profile:
        with Stream.ptds:
            x = cp.full(3, 1, "i")
        other = threading.Thread(target=Stream.ptds.synchronize)
        other.start()
        other.join()
        del x
    assert profile.launches == 0


def test_only_our_own_handles_name_streams():
    runtime = cp.cuda.runtime
    stream = Stream()
    assert Stream.from_external(stream) == stream
    handle = runtime.streamCreate()
    runtime.streamSynchronize(handle)
    assert runtime.streamQuery(handle) == 0
    runtime.streamDestroy(handle)
    with pytest.raises(runtime.CUDARuntimeError, match="not the handle"):
        runtime.streamSynchronize(handle)


def test_waits_can_be_forbidden():
    event = Stream.null.record()
    for wait in (event.synchronize, Stream.null.synchronize):
        with clpyx.allow_synchronize(False), pytest.raises(clpyx.DeviceSynchronized):
            wait()

"""One device for each worker of Dask's `distributed`.

This module is also a preload script: `dask worker ADDRESS --name node-0 --preload clpyx.dask`.
"""

import re
from typing import Any

from distributed import LocalCluster, Worker

from clpy import _native

__all__ = ["LocalDeviceCluster"]


def dask_setup(worker: Worker) -> None:
    """Gives all of a worker's threads the device whose number ends the worker's name.

    Numbers beyond the last device start again from 0. A worker that is restarted keeps its name.
    """
    count = _native.device_count()
    # A worker that was given no name goes by its address.
    name = "" if worker.name is None or "://" in str(worker.name) else str(worker.name)
    number = re.search(r"\d+$", name)
    if number is None and count > 1:
        raise ValueError(f"to choose among {count} devices, end the worker's name with a number")
    _native.Device(int(number[0]) % count if number else 0).make_default()


class LocalDeviceCluster(LocalCluster):
    """A `LocalCluster` of one worker process for each device, unless `n_workers` is given."""

    def __init__(
        self,
        n_workers: int | None = None,
        threads_per_worker: int = 1,
        preload: str | list[str] | None = None,
        **options: Any,
    ) -> None:
        preloads = [preload] if isinstance(preload, str) else preload or []
        super().__init__(
            n_workers=_native.device_count() if n_workers is None else n_workers,
            threads_per_worker=threads_per_worker,
            processes=True,
            preload=[__name__, *preloads],
            **options,
        )

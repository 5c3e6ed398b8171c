"""Runs jobs on two workers, one of which is killed during the last, and reports as JSON."""

import json
import os
import signal
import sys
from pathlib import Path

import dask
import dask.array as da
import numpy as np
from distributed import Client, wait

import clpy as cp
from clpyx.dask import LocalDeviceCluster


def doubled_unless_first(chunk, marker):
    """The first call anywhere kills its own worker, with the chunks that it holds."""
    try:
        marker.touch(exist_ok=False)
    except FileExistsError:
        return chunk * 2
    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))


def devices(client):
    """Where a task's thread makes its arrays, on each worker."""
    tasks = [client.submit(lambda: cp.ones(1).device.id, workers=[n], pure=False) for n in (0, 1)]
    return client.gather(tasks)


def compare(result, expected):
    return [type(result).__module__, np.array_equal(result.get(), expected)]


def main(folder):
    host = np.random.default_rng(0).integers(9, size=(40, 40))
    # On a busy machine, a restart can outlast the cluster's usual patience.
    dask.config.set({"distributed.deploy.lost-worker-timeout": "300s"})
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": folder}
    with LocalDeviceCluster(2, **options) as cluster, Client(cluster) as client:
        report = {"count": cp.cuda.runtime.getDeviceCount(), "devices": devices(client)}
        x = da.from_array(host, 20).map_blocks(cp.asarray).persist()
        wait(x)
        report["product"] = compare((x @ x.T).compute(), host @ host.T)
        # Small shards travel in one pickle, and large ones each on its own.
        for side in (8, 400):
            square = np.arange(side * side).reshape(side, side)
            rows = da.from_array(square, (side // 2, side)).map_blocks(cp.asarray)
            columns = rows.rechunk((side, side // 2), method="p2p")
            report[f"rechunk {side}"] = compare(columns.compute(), square)

        processes = set(client.run(os.getpid).values())
        doubled = x.map_blocks(doubled_unless_first, folder / "killed", meta=x._meta)
        report["sum"] = compare((doubled + x.T).sum(0).compute(), (2 * host + host.T).sum(0))
        client.wait_for_workers(2)
        report["restarted"] = len(set(client.run(os.getpid).values()) - processes)
        report["devices after"] = devices(client)
    print(json.dumps(report))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

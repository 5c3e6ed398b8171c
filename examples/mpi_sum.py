"""Estimates pi with a sum across ranks: `mpiexec -n 2 python examples/mpi_sum.py`."""

import numpy as np
from mpi4py import MPI

import clpy as cp

STEPS = 10_000_000

world = MPI.COMM_WORLD
# The ranks of one machine take its devices in turn.
machine = world.Split_type(MPI.COMM_TYPE_SHARED)
cp.cuda.Device(machine.rank % cp.cuda.runtime.getDeviceCount()).use()

x = (cp.arange(world.rank, STEPS, world.size) + 0.5) / STEPS
part = (4 / (1 + x * x)).sum() / STEPS

total = np.empty(())
world.Allreduce(part.get(), total, op=MPI.SUM)
if world.rank == 0:
    print(f"pi is {total:.10f}, from {world.size} ranks")

"""Two clusters of stars fall together. The forces come from a tiled CUDA kernel."""

from typing import Any

import cupy as cp

STARS, BLOCK, SOFTENING, STEP = 2048, 128, 0.01, 0.005

pull = cp.RawKernel(
    """extern "C" __global__ void pull(const float3 *place, float3 *force, int n, float softening) {
        __shared__ float3 tile[BLOCK];
        const int i = blockIdx.x * BLOCK + threadIdx.x;
        const float3 own = place[i];
        float3 sum = make_float3(0, 0, 0);
        for (int first = 0; first < n; first += BLOCK) {
            tile[threadIdx.x] = place[first + threadIdx.x];
            __syncthreads();
            for (const float3 &other : tile) {
                const float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
                const float near = rsqrtf(x * x + y * y + z * z + softening);
                const float weight = near * near * near / n;
                sum.x += x * weight, sum.y += y * weight, sum.z += z * weight;
            }
            __syncthreads();
        }
        force[i] = sum;
    }""",
    "pull",
    options=(f"-DBLOCK={BLOCK}",),
)


def forces(place: Any) -> Any:
    force = cp.empty_like(place)
    pull((STARS // BLOCK,), (BLOCK,), (place, force, STARS, cp.float32(SOFTENING)))
    return force


def energy(place: Any, velocity: Any) -> float:
    """The table of distances is never stored: it fuses with its sum."""
    distance = cp.sqrt(((place[:, None] - place) ** 2).sum(axis=2) + SOFTENING)
    return float((velocity**2).sum(axis=1).mean() - (1 / distance).mean()) / 2


if __name__ == "__main__":
    place = 0.3 * cp.random.default_rng(0).standard_normal((STARS, 3), dtype="f")
    place[::2, 0] += 2
    velocity = cp.zeros_like(place)
    before = energy(place, velocity)
    for _ in range(100):
        place += STEP / 2 * velocity
        velocity += STEP * forces(place)
        place += STEP / 2 * velocity
    print(f"energy {before:.4f} at the start, and {energy(place, velocity):.4f} at the end")

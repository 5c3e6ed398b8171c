//! Times the whole command on files of growing length: `cargo bench -p ultima`.

use std::process::{Command, Stdio};
use std::time::Instant;

/// 25 lines, with `$` for a number that keeps the names apart.
const UNIT: &str = "\
struct Particle$ {
    float3 position;
    float mass;
};

template <class T> __device__ T pull$(T distance, T mass) {
    return mass * rsqrtf(distance * distance + 1e-3f);
}

__global__ void attract$(const Particle$ *all, float *force, int n) {
    __shared__ Particle$ tile[64];
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id >= n) return;
    float sum = 0;
    for (int start = 0; start < n; start += 64) {
        tile[threadIdx.x] = all[min(start + threadIdx.x, n - 1u)];
        __syncthreads();
        for (const Particle$ &other : tile) {
            sum += pull$(other.position.x - all[id].position.x, other.mass);
        }
        __syncthreads();
    }
    atomicAdd(force + id % 8, expf(-sum));
}

";

fn main() -> std::io::Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    for (lines, runs) in [(50, 21), (2_500, 3), (5_000, 3), (10_000, 3), (20_000, 3)] {
        let units =
            (0..lines / UNIT.lines().count()).map(|index| UNIT.replace('$', &index.to_string()));
        std::fs::write(&file, units.collect::<String>())?;
        let mut times = Vec::new();
        for _ in 0..runs {
            let start = Instant::now();
            let status = Command::new(env!("CARGO_BIN_EXE_ultima"))
                .arg(file.path())
                .stdout(Stdio::null())
                .status()?;
            assert!(status.success());
            times.push(start.elapsed());
        }
        times.sort();
        println!("{lines:>6} lines: median {:>8.1?}, best {:>8.1?}", times[runs / 2], times[0]);
    }
    Ok(())
}

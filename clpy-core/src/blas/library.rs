//! Hands a product to CLBlast.

use super::problem::Problem;
use crate::device::Device;
use crate::error::bail;
use crate::opencl::clblast::{self, Gemm, Placement};
use crate::{Array, DType, Order, Result};

pub fn supports(device: &Device, dtype: DType) -> bool {
    let is_in_hardware = dtype == DType::Float64 && device.capabilities().fp64;
    (dtype == DType::Float32 || is_in_hardware) && clblast::is_installed()
}

/// Of a stack's first matrix, if CLBlast can address it: its kernels count in 32 bits, also in
/// the padded copies that it makes.
fn placement(x: &Array) -> Option<Placement> {
    let ([rows, columns], [row, column]) = (x.matrix_shape(), x.matrix_strides());
    let (pitch, is_transposed) = match (row, column) {
        (_, 1) if row >= columns as isize => (row as usize, false),
        (1, _) if column >= rows as isize => (column as usize, true),
        _ => return None,
    };
    let is_small = x.storage_bytes().size() / x.dtype().size() <= 1 << 30;
    is_small.then_some(Placement { offset: x.offset() as usize, pitch, is_transposed })
}

fn call(problem: &Problem) -> Option<Gemm> {
    let c = placement(&problem.c).filter(|c| !c.is_transposed)?;
    Some(Gemm {
        is_double: problem.c.dtype() == DType::Float64,
        sizes: problem.sizes(),
        alpha: problem.alpha.number().parts().0,
        beta: problem.beta.number().parts().0,
        placements: [placement(&problem.a)?, placement(&problem.b)?, c],
    })
}

pub fn takes(problem: &Problem) -> bool {
    call(problem).is_some()
}

/// For a single matrix.
pub fn launch(problem: &Problem) -> Result<()> {
    // CLBlast runs without the graph's lock, while other threads may write beside a view.
    if problem.c.nbytes() < problem.c.storage_bytes().size() {
        let apart = Problem { c: problem.c.copy(Order::C)?, ..problem.clone() };
        return launch(&apart).and_then(|()| problem.c.assign((&apart.c).into()));
    }
    let Some(gemm) = call(problem) else { bail!(Unsupported, "CLBlast cannot take these strides") };
    let arrays = [(&problem.a, false), (&problem.b, false), (&problem.c, true)];
    Device::current()?
        .launch_foreign("CLBlast gemm", arrays, |queue, buffers| gemm.enqueue(queue, buffers))
}

//! The ways of solving a real problem, and the choice among them.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::problem::Problem;
use super::{check, cpu, gpu, library, sum_dtype, tuning};
use crate::device::Device;
use crate::error::bail;
use crate::{DType, Error, Result};

/// The sums that a work-item keeps, and how much of k it takes at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tile {
    pub rows: usize,
    /// In vectors on a CPU.
    pub columns: usize,
    pub depth: usize,
}

impl Tile {
    pub(super) const fn new(rows: usize, columns: usize, depth: usize) -> Self {
        Self { rows, columns, depth }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Method {
    Registers(Tile),
    LocalMemory(Tile),
    /// With `split`, by the instructions of older GPUs.
    MatrixUnits {
        tile: Tile,
        split: bool,
    },
    ClBlast,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, Tile { rows, columns, depth }) = match self {
            Self::Registers(tile) => ("registers", tile),
            Self::LocalMemory(tile) => ("local memory", tile),
            Self::MatrixUnits { tile, split: false } => ("matrix units", tile),
            Self::MatrixUnits { tile, split: true } => ("older matrix units", tile),
            Self::ClBlast => return f.write_str("CLBlast"),
        };
        write!(f, "{name}, {rows} x {columns} x {depth}")
    }
}

/// A value of `CLPY_BLAS`, which sends every product but the thinnest one way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Forced {
    Own,
    MatrixUnits,
    ClBlast,
}

pub fn forced() -> Result<Option<Forced>> {
    static FORCED: LazyLock<Result<Option<Forced>>> = LazyLock::new(|| {
        match &*std::env::var_os("CLPY_BLAS").unwrap_or_default().to_string_lossy() {
            "" => Ok(None),
            "own" => Ok(Some(Forced::Own)),
            "matrix_units" => Ok(Some(Forced::MatrixUnits)),
            "clblast" => Ok(Some(Forced::ClBlast)),
            other => {
                Err(Error::Setting(format!("CLPY_BLAS={other}: use own, matrix_units or clblast")))
            }
        }
    });
    FORCED.clone()
}

impl Method {
    /// Our own methods for a real dtype, the likeliest to be fastest first.
    pub(super) fn candidates(device: &Device, dtype: DType) -> Result<Vec<Self>> {
        if device.is_cpu() { Ok(cpu::candidates(device)) } else { gpu::candidates(device, dtype) }
    }

    pub(super) fn choose(device: &'static Device, problem: &Problem) -> Result<Self> {
        let dtype = problem.a.dtype();
        let (own, name) = (Self::candidates(device, dtype)?, &device.info().name);
        let preferred = match forced()? {
            None => tuning::method_for(device, problem),
            Some(Forced::ClBlast) if dtype.is_plain_float() => {
                if !library::supports(device, dtype)
                    || !check::is_sound(device, Self::ClBlast, dtype)?
                {
                    bail!(Setting, "CLPY_BLAS=clblast: CLBlast is missing, or fails on '{name}'");
                }
                Some(Self::ClBlast)
            }
            Some(_) => None,
        };
        let is_usable = |method: &Self| match method {
            Self::ClBlast => library::supports(device, dtype) && library::takes(problem),
            _ => own.contains(method),
        };
        for &method in preferred.filter(is_usable).iter().chain(&own) {
            if check::is_sound(device, method, dtype)? {
                return Ok(method);
            }
        }
        bail!(Unsupported, "'{name}' has too little local memory for a product")
    }

    /// Whether it takes `dtype` as it is.
    pub(super) fn reads(self, dtype: DType) -> bool {
        dtype == sum_dtype(dtype) || matches!(self, Self::MatrixUnits { .. })
    }

    /// Into how many parts to cut k, so that the whole device has work.
    pub(super) fn parts(self, device: &Device, problem: &Problem) -> usize {
        match self {
            Self::Registers(_) => cpu::parts(device, problem),
            Self::LocalMemory(_) | Self::MatrixUnits { .. } => gpu::parts(device, problem),
            Self::ClBlast => 1,
        }
    }

    pub(super) fn launch(self, problem: &Problem) -> Result<()> {
        match self {
            Self::Registers(tile) => cpu::launch(tile, problem),
            Self::LocalMemory(tile) => gpu::launch(tile, None, problem),
            Self::MatrixUnits { tile, split } => gpu::launch(tile, Some(split), problem),
            Self::ClBlast => library::launch(problem),
        }
    }
}

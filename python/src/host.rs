//! Tells the core about Python: how to release the GIL, and which line is running.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use clpy_core::host::{self, Host, Origin};
use pyo3::intern;
use pyo3::prelude::*;
use rustc_hash::FxHashMap;

use crate::ffi::Frame;

/// A program that keeps generating code gets no more lines after this many functions.
const MOST_FUNCTIONS: usize = 1 << 16;

/// The functions that have recorded work. An origin is one of these and a place in its bytecode,
/// which is much cheaper to find than a line.
#[derive(Default)]
struct Functions {
    codes: Vec<Py<PyAny>>,
    /// By address. Zero marks our own code, whose caller is what users want to see.
    numbers: FxHashMap<usize, u32>,
}

fn functions() -> MutexGuard<'static, Functions> {
    static FUNCTIONS: std::sync::LazyLock<Mutex<Functions>> =
        std::sync::LazyLock::new(Mutex::default);
    FUNCTIONS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn install(py: Python) -> PyResult<()> {
    let prefix = py.import("sys")?.getattr("prefix")?.extract()?;
    let user = py.import("site")?.call_method0("getuserbase")?.extract::<Option<PathBuf>>()?;
    host::install(Host {
        prefixes: std::iter::once(prefix).chain(user).collect(),
        blocking: |work| Python::attach(|py| py.detach(work)),
        // A daemon thread may still be waiting after Python has stopped.
        poll: || match Python::try_attach(|py| py.check_signals()) {
            Some(Err(raised)) => Err(Arc::new(raised)),
            _ => Ok(()),
        },
        origin: || Python::attach(origin).unwrap_or_default(),
        describe: |origin| Python::attach(|py| describe(py, origin)),
    });
    if clpy_core::device::is_checking().unwrap_or(false) {
        // A kernel that crashes a CPU's driver then shows its line. This needs a real stderr.
        let _ = py.import("faulthandler")?.call_method0("enable");
    }
    Ok(())
}

fn origin(py: Python) -> Option<Origin> {
    let mut frame = Frame::innermost(py)?;
    loop {
        match number_of(&frame)? {
            0 => frame = frame.caller()?,
            number => {
                let place: u32 = frame.0.getattr(intern!(py, "f_lasti")).ok()?.extract().ok()?;
                return Some(Origin(u64::from(number) << 32 | u64::from(place)));
            }
        }
    }
}

fn number_of(frame: &Frame) -> Option<u32> {
    let code = frame.code();
    let address = code.as_ptr() as usize;
    if let Some(&number) = functions().numbers.get(&address) {
        return Some(number);
    }
    let module = frame
        .0
        .getattr("f_globals")
        .and_then(|globals| globals.get_item("__name__")?.extract::<String>());
    let is_ours = module.is_ok_and(|name| matches!(name.split('.').next(), Some("clpy" | "clpyx")));
    let mut functions = functions();
    (functions.codes.len() < MOST_FUNCTIONS).then(|| {
        // Holding the code keeps its address from being reused.
        functions.codes.push(code.unbind());
        let number = if is_ours { 0 } else { functions.codes.len() as u32 };
        functions.numbers.insert(address, number);
        number
    })
}

fn describe(py: Python, Origin(origin): Origin) -> Option<String> {
    let (number, place) = ((origin >> 32) as usize, origin as u32);
    let code = functions().codes.get(number.checked_sub(1)?)?.bind(py).clone();
    let ranges = code.call_method0("co_lines").ok()?.try_iter().ok()?;
    let mut ranges = ranges.filter_map(|range| range.ok()?.extract::<(u32, u32, u32)>().ok());
    let (.., line) = ranges.find(|&(start, end, _)| (start..end).contains(&place))?;
    Some(format!("{}:{line}", code.getattr("co_filename").ok()?))
}

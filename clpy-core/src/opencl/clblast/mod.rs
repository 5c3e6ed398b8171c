//! CLBlast, where it is installed, through bindings that headercvt generates.

#[rustfmt::skip]
mod generated;

use std::ffi::{CStr, c_void};
use std::path::Path;
use std::ptr::{null, null_mut};
use std::sync::LazyLock;

use generated::{CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeYes, Library};
use parking_lot::Mutex;

use super::{Buffer, Event, Queue, Result, Status, loader};

const NAMES: [&str; 3] = ["libclblast.so.1", "libclblast.1.dylib", "clblast.dll"];

/// Before version 1.6.1, threads race in its cache of programs.
static LIBRARY: LazyLock<Option<Mutex<Library>>> = LazyLock::new(|| {
    let library = NAMES.iter().find_map(|name| loader::open(Path::new(name)))?;
    // SAFETY: any symbol can be read as an address.
    let address =
        |name: &CStr| unsafe { library.get::<*const c_void>(name) }.map_or(null(), |s| *s);
    // SAFETY: these are CLBlast's own functions, and the library is never closed.
    Some(Mutex::new(unsafe { Library::load(address) }))
});

pub fn is_installed() -> bool {
    LIBRARY.is_some()
}

/// Where a row-major matrix, or its transpose, lies in a buffer. In elements.
#[derive(Clone, Copy)]
pub struct Placement {
    pub offset: usize,
    pub pitch: usize,
    pub is_transposed: bool,
}

/// `c = alpha * a @ b + beta * c`, where `a` is m by k and `b` is k by n.
pub struct Gemm {
    pub is_double: bool,
    pub sizes: [usize; 3],
    pub alpha: f64,
    pub beta: f64,
    /// Of `a`, `b` and `c`, which cannot be transposed.
    pub placements: [Placement; 3],
}

impl Gemm {
    /// Gives the event of the last kernel that it launches.
    pub fn enqueue(&self, queue: &Queue, buffers: [&Buffer; 3]) -> Result<Event> {
        let missing = cl3::error_codes::DLOPEN_FUNCTION_NOT_AVAILABLE;
        let missing = Status { call: "loading CLBlast", code: missing };
        let library = LIBRARY.as_ref().ok_or(missing)?.lock();
        queue.forecast.expect_anything();
        let ([m, n, k], [a, b, c]) = (self.sizes, self.placements);
        let [a_form, b_form] =
            [a, b].map(|x| if x.is_transposed { CLBlastTransposeYes } else { CLBlastTransposeNo });
        let [a_buffer, b_buffer, c_buffer] = buffers.map(|buffer| generated::cl_mem(buffer.0));
        let (mut queue, mut event) =
            (generated::cl_command_queue(queue.raw.0), generated::cl_event(null_mut()));
        macro_rules! gemm {
            ($function:ident, $real:ty) => {
                // SAFETY: the handles are live, and CLBlast checks the sizes against the buffers.
                unsafe {
                    library.$function(
                        CLBlastLayoutRowMajor,
                        a_form,
                        b_form,
                        m,
                        n,
                        k,
                        self.alpha as $real,
                        a_buffer,
                        a.offset,
                        a.pitch,
                        b_buffer,
                        b.offset,
                        b.pitch,
                        self.beta as $real,
                        c_buffer,
                        c.offset,
                        c.pitch,
                        &mut queue,
                        &mut event,
                    )
                }
            };
        }
        match if self.is_double { gemm!(CLBlastDgemm, f64) } else { gemm!(CLBlastSgemm, f32) } {
            Ok(_) => Ok(Event::own(event.0)),
            Err(generated::Error::Failed(call, status)) => Err(Status { call, code: status.0 }),
            Err(generated::Error::Missing(_)) => Err(missing),
        }
    }
}

//! A safe view of libclang's C API, loaded at run time.
//!
//! [`Unit::parse`] parses a source. Cursors, types and positions borrow their unit, so none can
//! outlive it, and a unit stays on the thread that parsed it.

#![allow(unsafe_code)]

/// Calls a libclang function on handles that borrow a live [`Unit`].
macro_rules! clang {
    ($function:ident($($argument:expr),* $(,)?)) => {
        // SAFETY: the library is loaded on this thread, since a unit cannot leave the thread that
        // parsed it. Handles borrow that unit, and pointers refer to the caller's live variables.
        unsafe { clang_sys::$function($($argument),*) }
    };
}

mod cursor;
mod kinds;
mod limits;
mod load;
mod source;
mod spelled;
mod strings;
mod types;
mod unit;

pub use cursor::{Constant, Cursor};
pub use kinds::{BinaryOperator, Kind, TypeKind, UnaryOperator};
pub use limits::{STACK_BYTES, Watchdog, read_source};
pub use load::{libraries, load};
pub use source::{Extent, Place, Position};
pub use spelled::SpelledType;
pub use strings::unescape;
pub use types::Type;
pub use unit::{Diagnostic, Unit, VirtualFile};

/// Why a source could not be parsed at all. Faults in the source itself are [`Diagnostic`]s.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "libclang was not found; run `pip install libclang`, install your system's libclang 18 \
         or later, or set LIBCLANG_PATH to it"
    )]
    NotFound,
    #[error("cannot use the libclang at {path}: {reason}")]
    Unusable { path: String, reason: String },
    #[error("a file name or compiler option holds a NUL character")]
    Nul,
    #[error("libclang could not parse the source (error code {0})")]
    Parse(i32),
}

/// Copies and releases a string that libclang returned.
fn text(string: clang_sys::CXString) -> String {
    let pointer = clang!(clang_getCString(string));
    let copy = if pointer.is_null() {
        String::new()
    } else {
        // SAFETY: the pointer is to a NUL-terminated string that lives until it is disposed below.
        unsafe { std::ffi::CStr::from_ptr(pointer) }.to_string_lossy().into_owned()
    };
    clang!(clang_disposeString(string));
    copy
}

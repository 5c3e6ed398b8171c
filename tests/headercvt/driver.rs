//! Calls a real driver through Rust bindings of cl.h, on handles that the test lends it.

mod bindings;

use std::ffi::{c_char, c_void};
use std::ptr::{null, null_mut};

use bindings::*;

unsafe extern "C" {
    fn dlsym(library: *mut c_void, name: *const c_char) -> *const c_void;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn round_trip(
    loader: *mut c_void,
    context: cl_context,
    queue: cl_command_queue,
    mut value: i32,
) -> i32 {
    unsafe {
        let cl = Library::load(|name| dlsym(loader, name.as_ptr()));
        let refusal = cl.clCreateBuffer(context, CL_MEM_READ_WRITE, 0, null_mut());
        if refusal != Err(Error::Failed("clCreateBuffer", CL_INVALID_BUFFER_SIZE)) {
            return -1;
        }
        let mut copy = 0;
        let (from, to) = ((&raw mut value).cast(), (&raw mut copy).cast());
        let outcome = cl
            .clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, 4, from)
            .and_then(|buffer| {
                cl.clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, to, 0, null(), null_mut())?;
                cl.clReleaseMemObject(buffer)
            });
        if outcome == Ok(CL_SUCCESS) { copy } else { -2 }
    }
}

//! Streams and events, under the classes of `clpy.cuda`.

use std::sync::Arc;

use clpy_core::device::{self, Device, Event, Stream};
use pyo3::intern;
use pyo3::prelude::*;

use crate::errors::{Result, raise};

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<PyEvent>()?;
    module.add_class::<PyStream>()
}

/// A queue of a device.
#[pyclass(frozen, weakref, name = "Stream", module = "clpy._native")]
pub struct PyStream(pub Arc<Stream>);

#[pymethods]
impl PyStream {
    #[getter]
    fn id(&self) -> u64 {
        self.0.id()
    }

    #[getter]
    fn device_id(&self) -> usize {
        self.0.device_number()
    }

    fn make_current(&self) {
        self.0.make_current();
    }

    fn synchronize(&self) -> Result<()> {
        crate::waiting::check()?;
        Ok(self.0.synchronize()?)
    }

    fn is_done(&self) -> Result<bool> {
        Ok(self.0.is_done()?)
    }

    fn record(&self) -> Result<PyEvent> {
        Ok(PyEvent(self.0.record()?))
    }

    fn wait_for(&self, event: &PyEvent) -> Result<()> {
        Ok(self.0.wait_for(&event.0)?)
    }
}

/// A point in a queue.
#[pyclass(frozen, name = "Event", module = "clpy._native")]
struct PyEvent(Event);

#[pymethods]
impl PyEvent {
    fn is_done(&self) -> Result<bool> {
        Ok(self.0.is_done()?)
    }

    fn wait(&self) -> Result<()> {
        crate::waiting::check()?;
        Ok(self.0.wait()?)
    }

    fn seconds_until(&self, end: &Self) -> Result<f64> {
        Ok(device::elapsed_seconds(&self.0, &end.0)?)
    }
}

/// Keeps the `stream` argument of a call current until it is dropped.
pub struct OnStream {
    previous: Arc<Stream>,
}

impl OnStream {
    pub fn enter(stream: Option<Bound<PyAny>>) -> Result<Option<Self>> {
        let Some(stream) = stream else { return Ok(None) };
        let Some(queue) = stream.getattr_opt(intern!(stream.py(), "_queue"))? else {
            raise!(PyTypeError, "`stream` must be a Stream, not {}", stream.get_type());
        };
        let queue = queue.cast_into::<PyStream>().map_err(PyErr::from)?.get().0.clone();
        let previous = Device::get(queue.device_number())?.current_stream();
        queue.make_current();
        Ok(Some(Self { previous }))
    }
}

impl Drop for OnStream {
    fn drop(&mut self) {
        self.previous.make_current();
    }
}

//! The counters under `clpy.profile`.

use clpy_core::profile::Profile;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rustc_hash::FxHashMap;

use crate::errors::{Result, raise};

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Recording>()
}

/// A profile that is running.
#[pyclass(module = "clpy._native")]
struct Recording(Option<Profile>);

#[pymethods]
impl Recording {
    #[new]
    fn new() -> Result<Self> {
        Ok(Self(Some(Profile::start()?)))
    }

    /// Stops without computing anything more.
    fn cancel(&mut self) {
        self.0 = None;
    }

    fn stop<'py>(&mut self, py: Python<'py>) -> Result<Bound<'py, PyDict>> {
        let Some(profile) = self.0.take() else {
            raise!(PyRuntimeError, "the profile has already stopped")
        };
        let report = profile.stop()?;
        let mut lines = FxHashMap::default();
        let launches = report.launches.into_iter().map(|launch| {
            let line =
                lines.entry(launch.origin).or_insert_with(|| launch.origin.describe()).clone();
            (launch.name, launch.interpreted, line, launch.time.as_secs_f64())
        });
        let builds = report
            .builds
            .into_iter()
            .map(|build| (build.source, build.from_disk, build.time.as_secs_f64()));

        let fields = PyDict::new(py);
        fields.set_item("launches", launches.collect::<Vec<_>>())?;
        fields.set_item("builds", builds.collect::<Vec<_>>())?;
        fields.set_item("uploads", (report.uploads.count, report.uploads.bytes))?;
        fields.set_item("downloads", (report.downloads.count, report.downloads.bytes))?;
        fields.set_item("peak_memory", report.peak_memory)?;
        fields.set_item("seconds", report.wall_time.as_secs_f64())?;
        Ok(fields)
    }
}

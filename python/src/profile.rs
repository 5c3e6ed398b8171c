//! The counters under `clpy.profile`.

use std::time::Instant;

use clpy_core::host::Origin;
use clpy_core::profile::Profile;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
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
        let (started, report) = (profile.started(), profile.stop()?);
        let since = |moment: Instant| moment.saturating_duration_since(started).as_secs_f64();
        let mut lines = FxHashMap::default();
        let mut describe = |origin: Origin| {
            let text = || origin.describe().map(|line| PyString::new(py, &line));
            lines.entry(origin).or_insert_with(text).clone()
        };
        let launches = report.launches.into_iter().map(|launch| {
            let (line, seconds) = (describe(launch.origin), launch.time.as_secs_f64());
            let lines: Vec<_> = launch.origins.into_iter().filter_map(&mut describe).collect();
            let (start, place) = (since(launch.start), (launch.device, launch.stream));
            (
                launch.name,
                launch.interpreted,
                line,
                seconds,
                lines,
                start,
                place,
                launch.software_float64,
            )
        });
        let builds = report.builds.into_iter().map(|build| {
            (build.source, build.from_disk, build.time.as_secs_f64(), since(build.start))
        });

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

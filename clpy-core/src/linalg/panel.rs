//! Launching the kernels that factorise a few columns at a time.

use super::stack::{Stack, pitch};
use crate::Result;
use crate::opencl::Argument;
use crate::template::{Pass, Template, template};

static PANELS: Template = template!("panels" using "teams", "columns");

/// The most columns in a panel.
pub const PANEL: usize = 32;

/// Where to cut `length` in two, so that the first part is whole panels.
pub fn middle(length: usize) -> usize {
    (length / 2).next_multiple_of(PANEL)
}

/// Launches a kernel of `panels.cl`, with the parameters that follow those they all have.
pub fn factorise(name: &'static str, panel: &Stack, more: &[Pass]) -> Result<()> {
    let teams = panel.teams(panel.rows * panel.columns * panel.columns)?;
    let (pitch, words) = (pitch(panel.rows), panel.words());
    let scratch = teams.scratch(panel.columns * pitch, panel.dtype())?;
    let common = [
        Pass::Write(&panel.array),
        Pass::Value(Argument::Words(&words)),
        Pass::Write(&scratch),
        Pass::Size(scratch.shape()[1]),
        Pass::Size(pitch),
    ];
    panel.kernels(&PANELS, teams.size, &[])?.launch(name, teams.grid, &[&common, more].concat())
}

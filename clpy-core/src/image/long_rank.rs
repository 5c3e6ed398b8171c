//! Ranks in long windows along one axis, where sorting the line once beats reading each window.

use super::{Sweep, Window};
use crate::primitives::keys::Keys;
use crate::template::{Define, Grid, Pass, Template, template};
use crate::{Array, DType, Options, Result, Scalar, Subscript, layout};

static LONG_RANK: Template = template!("long_rank");

impl Window {
    /// The axis along which the window is a line that is long enough for `rank_by_sorting`.
    pub(super) fn long_axis(&self, image: &Array) -> Option<usize> {
        let (device, count) = (image.device(), self.taps.len());
        let axis = self.line_axis()?;
        let vectors = if axis + 1 == self.sweeps.len() { 32 } else { 8 };
        let is_long = count > vectors * device.lanes(image.dtype());
        // Every line is padded to two windows at least.
        let results = self.sweeps[axis].results;
        let is_affordable = 4 * results >= count || image.size() / results.max(1) * count < 1 << 22;
        (device.is_cpu() && image.size() > 0 && is_long && is_affordable).then_some(axis)
    }

    pub(super) fn rank_by_sorting(
        &self,
        image: &Array,
        axis: usize,
        rank: usize,
        fill: Scalar,
    ) -> Result<Array> {
        let (keys, last) = (Keys::of(image.dtype()), self.sweeps.len() - 1);
        let Sweep { extent: count, results, .. } = self.sweeps[axis];
        let blocks = results.div_ceil(count);
        let mut swapped: Vec<_> = (0..=last as isize).collect();
        swapped.swap(axis, last);

        // A window of one tap copies the lines, with their boundaries.
        let mut sweeps = self.sweeps.clone();
        sweeps.swap(axis, last);
        (sweeps[last].extent, sweeps[last].results) = (1, (blocks + 1) * count);
        let padded = Window::new(sweeps, None)?.rank(&image.transpose(&swapped)?, 0, fill)?;
        let outer = &padded.shape()[..last];
        let lines = layout::size(outer);
        let rows = keys.encode.call(&[(&padded).into()], Options::default())?.swap_remove(0);
        let rows = rows.shaped(&[lines * (blocks + 1), count])?.contiguous()?;
        let order = rows.argsort(-1)?.contiguous()?;

        let groups = Grid::Tasks(lines * blocks, 16 * count).groups(image.device());
        let key_room = Array::empty(&[groups, 2, count + 1], keys.dtype())?;
        let link_room = Array::empty(&[groups, 6, count + 1], DType::Int32)?;
        let out = Array::empty(&[outer, &[blocks * count]].concat(), keys.dtype())?;
        let arguments = [
            &[&rows, &order].map(Pass::View)[..],
            &[&key_room, &link_room, &out].map(Pass::Write),
            &[lines, blocks, count, rank].map(Pass::Size),
        ];
        let kernels = LONG_RANK.with(&[Define::Type("Key", keys.dtype())])?;
        kernels.launch("slide_sorted", Grid::Groups(groups), &arguments.concat())?;

        let wanted = Subscript::Slice { start: None, stop: Some(results as isize), step: 1 };
        let out = out.index(&[Subscript::Ellipsis, wanted])?.transpose(&swapped)?;
        keys.decode.call(&[(&out).into()], Options::default())?.swap_remove(0).contiguous()
    }
}

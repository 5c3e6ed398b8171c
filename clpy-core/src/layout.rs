//! Shapes, and affine maps from a shape's indices to positions in a buffer.

use smallvec::{SmallVec, smallvec};

use crate::Result;
use crate::error::bail;

pub type Shape = SmallVec<[usize; 4]>;
/// In elements.
pub type Strides = SmallVec<[isize; 4]>;

/// NumPy's limit, which also lets a set of axes be one word.
pub const MAX_RANK: usize = 64;

/// A set of axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axes(pub u64);

impl Axes {
    pub fn all(rank: usize) -> Self {
        Self(u64::MAX.checked_shr((MAX_RANK - rank) as u32).unwrap_or(0))
    }

    pub fn contains(self, axis: usize) -> bool {
        self.0 >> axis & 1 == 1
    }

    /// `shape` with these axes shrunk to one element.
    pub fn collapse(self, shape: &[usize]) -> Shape {
        per_axis(shape.len(), |axis| if self.contains(axis) { 1 } else { shape[axis] })
    }
}

pub fn size(shape: &[usize]) -> usize {
    shape.iter().product()
}

/// The number of elements, if an array of this shape and item size can be addressed at all.
#[inline]
pub fn checked_size(shape: &[usize], item_size: usize) -> Result<usize> {
    if shape.len() > MAX_RANK {
        bail!(Value, "an array has at most {MAX_RANK} dimensions, not {}", shape.len());
    }
    let bytes = shape.iter().try_fold(item_size, |bytes, &n| bytes.checked_mul(n.max(1)));
    match bytes.map(isize::try_from) {
        Some(Ok(_)) => Ok(size(shape)),
        _ => bail!(
            Value,
            "array is too big: shape {} has more bytes than can be addressed",
            show(shape)
        ),
    }
}

/// C order.
#[inline]
pub fn dense_strides(shape: &[usize]) -> Strides {
    per_axis(shape.len(), |axis| shape[axis + 1..].iter().map(|&n| n.max(1) as isize).product())
}

/// Whether these strides are C order, in every axis that has several elements.
#[inline]
pub fn is_dense(shape: &[usize], strides: &[isize]) -> bool {
    let mut expected = 1;
    shape.iter().zip(strides).rev().all(|(&n, &stride)| {
        let matches = n == 1 || stride == expected;
        expected *= n as isize;
        matches
    })
}

/// Widens `shape` so that `other` broadcasts to it, or returns false.
pub fn broadcast_into(shape: &mut Shape, other: &[usize]) -> bool {
    if other.len() > shape.len() {
        shape.insert_from_slice(0, &other[..other.len() - shape.len()]);
    }
    shape.iter_mut().rev().zip(other.iter().rev()).all(|(extent, &other)| {
        if *extent == 1 {
            *extent = other;
        }
        *extent == other || other == 1
    })
}

/// A shape as Python prints it.
pub fn show(shape: &[impl ToString]) -> String {
    let extents: Vec<_> = shape.iter().map(ToString::to_string).collect();
    format!("({}{})", extents.join(", "), if shape.len() == 1 { "," } else { "" })
}

/// Position `offset + Σ index[k] * strides[k]`, over a shape that its user knows. An axis of
/// one element has stride zero, so equal maps compare equal.
#[derive(Debug, PartialEq, Eq)]
pub struct Access {
    pub offset: isize,
    pub strides: Strides,
}

impl Clone for Access {
    #[inline]
    fn clone(&self) -> Self {
        Self { offset: self.offset, strides: copied(&self.strides) }
    }
}

/// Several times as quick as `collect` or `clone`, which push each item.
#[inline(always)]
pub fn small<T: Copy + Default, const N: usize>(
    length: usize,
    mut item: impl FnMut(usize) -> T,
) -> SmallVec<[T; N]> {
    if length > N {
        return SmallVec::from_vec((0..length).map(item).collect());
    }
    let mut items = [T::default(); N];
    (0..N).filter(|&index| index < length).for_each(|index| items[index] = item(index));
    SmallVec::from_buf_and_len(items, length)
}

#[inline(always)]
pub fn per_axis<T: Copy + Default>(rank: usize, item: impl FnMut(usize) -> T) -> SmallVec<[T; 4]> {
    small(rank, item)
}

#[inline(always)]
pub fn copied<T: Copy + Default>(items: &[T]) -> SmallVec<[T; 4]> {
    per_axis(items.len(), |axis| items[axis])
}

/// Whether `target` is a sum of multiples of the steps, which descend, each up to its count. It
/// errs towards yes once it has used up its `tries`.
fn is_reachable(target: isize, steps: &[(isize, isize)], tries: &mut usize) -> bool {
    let Some((&(step, count), rest)) = steps.split_first() else { return target == 0 };
    let reach: isize = rest.iter().map(|(step, count)| step * count).sum();
    let (least, most) = (-(reach - target).div_euclid(step), target.div_euclid(step));
    (least.max(0)..=most.min(count)).any(|times| {
        *tries = tries.saturating_sub(1);
        *tries == 0 || is_reachable(target - times * step, rest, tries)
    })
}

impl Access {
    #[inline]
    pub fn new(shape: &[usize], offset: isize, strides: &[isize]) -> Self {
        Self::broadcast(shape.len(), shape, offset, strides)
    }

    /// The same, over a shape that has leading axes as well, up to this `rank`.
    #[inline]
    pub fn broadcast(rank: usize, shape: &[usize], offset: isize, strides: &[isize]) -> Self {
        let stride = |axis: usize| match (axis + shape.len()).checked_sub(rank) {
            Some(own) if shape[own] != 1 => strides[own],
            _ => 0,
        };
        Self { offset, strides: per_axis(rank, stride) }
    }

    pub fn dense(shape: &[usize]) -> Self {
        Self::new(shape, 0, &dense_strides(shape))
    }

    #[inline]
    pub fn is_dense(&self, shape: &[usize]) -> bool {
        self.offset == 0 && is_dense(shape, &self.strides)
    }

    /// If it meets only the first or only the second of each pair of positions: which, and the
    /// map to the pairs.
    pub fn in_pairs(&self) -> Option<(usize, Self)> {
        self.strides.iter().all(|stride| stride % 2 == 0).then(|| {
            let strides = self.strides.iter().map(|stride| stride / 2).collect();
            (self.offset as usize % 2, Self { offset: self.offset / 2, strides })
        })
    }

    /// The least and greatest positions, for a shape that is not empty.
    pub fn bounds(&self, shape: &[usize]) -> (isize, isize) {
        let reaches =
            shape.iter().zip(&self.strides).map(|(&n, &stride)| (n as isize - 1) * stride);
        reaches.fold((self.offset, self.offset), |(low, high), r| (low + r.min(0), high + r.max(0)))
    }

    /// False only if no position is in both, as with two columns or the squares of a chessboard.
    pub fn may_overlap(&self, other: &Self, shape: &[usize]) -> bool {
        let ((low, high), (other_low, other_high)) = (self.bounds(shape), other.bounds(shape));
        if high < other_low || other_high < low {
            return false;
        }
        // They meet if steps up from the bottom of one and down from the top of the other do.
        let mut steps: SmallVec<[(isize, isize); 8]> = SmallVec::new();
        let axes = [self, other].into_iter().flat_map(|access| access.strides.iter().zip(shape));
        for (step, count) in axes.map(|(s, &n)| (s.abs(), n as isize - 1)).filter(|s| s.0 > 0) {
            match steps.iter_mut().find(|known| known.0 == step) {
                Some(known) => known.1 += count,
                None => steps.push((step, count)),
            }
        }
        steps.sort_unstable_by_key(|&(step, _)| -step);
        is_reachable(other_high - low, &steps, &mut 32)
    }

    /// `self` reads, over `shape`, a dense array of `inner_shape`, each element of which is
    /// computed from position `inner`. This gives the direct map, if it is affine.
    pub fn through(&self, shape: &[usize], inner_shape: &[usize], inner: &Self) -> Option<Self> {
        if shape == inner_shape && self.is_dense(shape) {
            return Some(inner.clone());
        }
        let mut result = Self { offset: inner.offset, strides: smallvec![0; shape.len()] };
        let mut rest = self.clone();
        // Split the offset and the strides into digits, one for each run of the inner map.
        for (extent, stride) in runs(inner_shape, &inner.strides).into_iter().rev() {
            let extent = extent as isize;
            let digits = Self {
                offset: rest.offset % extent,
                strides: rest.strides.iter().map(|step| step % extent).collect(),
            };
            let (low, high) = digits.bounds(shape);
            if low < 0 || high >= extent {
                return None;
            }
            result.offset += digits.offset * stride;
            rest.offset /= extent;
            for axis in 0..shape.len() {
                result.strides[axis] += digits.strides[axis] * stride;
                rest.strides[axis] /= extent;
            }
        }
        Some(result)
    }

    /// The rest of a buffer of `len` elements as a few strided regions, if this map's axes nest.
    pub fn complement(&self, shape: &[usize], len: usize) -> Option<Vec<(Shape, Self)>> {
        let mut axes: Vec<_> =
            shape.iter().zip(&self.strides).map(|(&n, s)| (n, s.abs())).collect();
        axes.retain(|&(extent, _)| extent > 1);
        axes.sort_by_key(|&(_, stride)| -stride);
        let (low, high) = self.bounds(shape);
        let run = |offset: isize, end: isize| {
            (smallvec![(end - offset) as usize], Self { offset, strides: smallvec![1] })
        };
        let mut regions: Vec<(Shape, Self)> = match len as isize - (high + 1) {
            // An interior leaves equal ends, which make one region.
            tail if tail == low => {
                let ends: Shape = smallvec![2, low as usize];
                vec![(ends.clone(), Self::new(&ends, 0, &[high + 1, 1]))]
            }
            _ => vec![run(0, low), run(high + 1, len as isize)],
        };
        let mut span = 1;
        while let Some((extent, stride)) = axes.pop() {
            let gap = usize::try_from(stride - span).ok()?;
            let (shape, strides): (Shape, Strides) =
                axes.iter().copied().chain([(extent - 1, stride), (gap, 1)]).unzip();
            let access = Self::new(&shape, low + span, &strides);
            regions.push((shape, access));
            span += (extent as isize - 1) * stride;
        }
        regions.retain(|(shape, _)| size(shape) > 0);
        Some(regions)
    }
}

/// The extent and stride of each run of axes that step as one.
pub fn runs(shape: &[usize], strides: &[isize]) -> SmallVec<[(usize, isize); 4]> {
    let mut runs: SmallVec<[(usize, isize); 4]> = SmallVec::new();
    for (&extent, &stride) in shape.iter().zip(strides).filter(|axis| *axis.0 != 1) {
        match runs.last_mut() {
            Some(outer) if outer.1 == stride * extent as isize => {
                *outer = (outer.0 * extent, stride)
            }
            _ => runs.push((extent, stride)),
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn positions(shape: &[usize], access: &Access) -> Vec<isize> {
        shape.iter().zip(&access.strides).fold(vec![access.offset], |outer, (&n, &stride)| {
            outer.iter().flat_map(|p| (0..n as isize).map(move |i| p + i * stride)).collect()
        })
    }

    /// A map whose least position is in `0..4`.
    fn strided() -> impl Strategy<Value = (Shape, Access)> {
        (prop::collection::vec((1..5_usize, -9..10_isize), 0..4), 0..4_isize).prop_map(
            |(axes, low)| {
                let (shape, strides): (Shape, Strides) = axes.into_iter().unzip();
                let mut access = Access::new(&shape, 0, &strides);
                access.offset = low - access.bounds(&shape).0;
                (shape, access)
            },
        )
    }

    proptest! {
        #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn composed_maps_reach_the_same_positions((shape, outer) in strided(), (inner_shape, inner) in strided()) {
            let in_range = outer.bounds(&shape).1 < size(&inner_shape) as isize;
            if let Some(direct) = outer.through(&shape, &inner_shape, &inner).filter(|_| in_range) {
                let table = positions(&inner_shape, &inner);
                let expected: Vec<_> = positions(&shape, &outer).iter().map(|&p| table[p as usize]).collect();
                prop_assert_eq!(positions(&shape, &direct), expected);
            }
        }

        #[test]
        fn overlap_is_never_missed((shape, first) in strided(), steps in [-9..10_isize, -9..10, -9..10], offset in 0..20_isize) {
            let second = Access::new(&shape, offset, &steps[..shape.len()]);
            let theirs = positions(&shape, &second);
            let meet = positions(&shape, &first).iter().any(|position| theirs.contains(position));
            prop_assert!(first.may_overlap(&second, &shape) || !meet);
        }

        #[test]
        fn a_region_and_its_complement_cover_the_buffer_once((shape, access) in strided(), spare in 1..4_isize) {
            let len = access.bounds(&shape).1 + spare;
            if let Some(rest) = access.complement(&shape, len as usize) {
                let mut all = positions(&shape, &access);
                all.extend(rest.iter().flat_map(|(shape, access)| positions(shape, access)));
                all.sort();
                prop_assert_eq!(all, (0..len).collect::<Vec<_>>());
            }
        }
    }

    #[test]
    fn interleaved_regions_are_apart() {
        let squares = |offset| Access::new(&[499, 499], offset, &[2000, 2]);
        assert!(
            [1, 1000, 1002, 2001]
                .iter()
                .all(|&o| !squares(1001).may_overlap(&squares(o), &[499; 2]))
        );
        assert!(squares(1001).may_overlap(&squares(1003), &[499; 2]));
    }

    #[test]
    fn a_transposed_window_composes() {
        let window = Access::new(&[3, 2], 6, &[1, 5]);
        let column = Access::new(&[4, 5], 7, &[2, 0]);
        assert_eq!(
            window.through(&[3, 2], &[4, 5], &column),
            Some(Access::new(&[3, 2], 9, &[0, 2]))
        );
    }
}

//! Finds the runs of groups in a plan that gain by going through their arrays together, a slab
//! of rows at a time: a reduction and what follows it, or writes to the columns of one array.

use super::Graph;
use super::group::{Group, Wiring};
use super::node::NodeId;
use crate::codegen::{Chain, Footprint, Link, Slabs, Stage, Touch};
use crate::device::Capabilities;

/// The bytes that must be met again, in slabs, to pay for a kernel that serves fewer programs.
const LEAST_REUSE: usize = 8;

/// Consecutive groups that can share a launch.
#[derive(Clone, Default)]
struct Run {
    stages: Vec<Stage>,
    footprint: Footprint<NodeId>,
    slabs: Option<Slabs>,
    /// A write's node lies where its base did, so those count once.
    repeated_bytes: usize,
    reused_bytes: usize,
}

impl Graph {
    pub(super) fn find_chains(&mut self, groups: &mut [Group], device: &Capabilities) {
        let mut start = 0;
        while start + 1 < groups.len() {
            let (mut run, mut end) = (Run::default(), start);
            while groups[start].size > device.interpret_up_to
                && let Some(group) = groups.get(end)
                && group.stream.id() == groups[start].stream.id()
                && let Some(longer) = self.extended(&run, group, device)
            {
                (run, end) = (longer, end + 1);
            }
            match run.slabs.filter(|_| run.reused_bytes >= LEAST_REUSE * device.cache_bytes) {
                Some(slabs) => {
                    let chain = Chain { sequence: self.routes.sequence(run.stages), slabs };
                    groups[start..end].iter_mut().for_each(|g| g.chain = Some(chain.clone()));
                    start = end;
                }
                None => start += 1,
            }
        }
    }

    fn extended(&mut self, run: &Run, group: &Group, device: &Capabilities) -> Option<Run> {
        if group.size == 0 || group.unread.is_some() || group.terms.is_empty() {
            return None;
        }
        let mut wiring = Wiring::default();
        group.wire(self, &mut wiring);
        let Link { stage, rows, touches } = self.routes.link(&wiring.job, device)?;
        let nodes = wiring.inputs.iter().map(|input| input.0).chain(wiring.outputs);
        let (mut longer, mut reused) = (run.clone(), 0);
        for (node, touch) in nodes.zip(touches) {
            let base = self[node].work().filter(|_| touch.writes).and_then(|w| w.effect.base());
            // A write that overlaps its own reads becomes other jobs.
            if base.is_some_and(|base| !longer.footprint.allows(&base, touch)) {
                return None;
            }
            for node in base.into_iter().chain([node]) {
                if !run.footprint.allows(&node, touch) {
                    return None;
                }
                if let Some(Touch { span: Some(bytes), .. }) = run.footprint.of(&node) {
                    reused = reused.max(bytes.min(touch.span.unwrap_or(0)));
                }
                longer.footprint.add(node, touch);
            }
            longer.repeated_bytes += base.and(touch.span).unwrap_or(0);
        }
        if (reused == 0 && run.slabs.is_some()) || !stage.join(&mut longer.stages) {
            return None;
        }
        let rows = run.slabs.map_or(rows, |slabs| greatest_common_divisor(slabs.rows, rows));
        let bytes = longer.footprint.bytes().saturating_sub(longer.repeated_bytes);
        longer.slabs = Some(Slabs::of(rows, bytes, device)?);
        longer.reused_bytes += reused;
        Some(longer)
    }
}

fn greatest_common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

//! Runs one group: finds memory for its outputs, and a route for each of its jobs.
//!
//! The planner only tries to make writes in place possible. This module checks that they are
//! safe, and copies where they are not.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::Graph;
use super::dispatch::{Dispatch, Place, Places, Task};
use super::group::{DENSE, Group, Wiring};
use super::node::{Effect, NodeId, Operand};
use crate::codegen::{Chain, Context, Fixed, Job, Launch, Route, Stall};
use crate::device::{Device, PoolId};
use crate::layout::{self, Access};

/// From this many elements, copying around a region beats copying the whole buffer.
pub(super) const COPY_AROUND: usize = 1 << 15;

/// A dispatch while it is being decided.
struct Run<'a> {
    graph: &'a mut Graph,
    device: &'a Device,
    chain: Option<&'a Chain>,
    /// That of the output that is being placed.
    pool: PoolId,
    dispatch: &'a mut Dispatch,
}

impl Graph {
    /// If it stalls or fails before a launch, the graph is unchanged.
    pub(super) fn run(
        &mut self,
        group: &Group,
        (wiring, dispatch): (&mut Wiring, &mut Dispatch),
        device: &Device,
    ) -> Result<(), Stall> {
        dispatch.start(group);
        let (chain, pool) = (group.chain.as_ref(), PoolId::DEFAULT);
        let mut run = Run { graph: self, device, chain, pool, dispatch };
        let first = group.outputs[0].node();
        match run.graph[first].work().and_then(|work| work.effect.fixed()) {
            Some(launch) => run.prepare_fixed(first, launch.clone())?,
            None => run.prepare(group, wiring)?,
        }
        Ok(dispatch.launch(self, device, &|node| node)?)
    }

    /// The stored nodes that nothing will refer to once `outputs` are stored.
    fn freed_by(&mut self, outputs: &[NodeId]) -> SmallVec<[NodeId; 8]> {
        let mut freed = SmallVec::new();
        let mut dropped: SmallVec<[NodeId; 64]> = SmallVec::new();
        let mut stack: SmallVec<[NodeId; 16]> = outputs.into();
        while let Some(id) = stack.pop() {
            let Some(work) = self[id].work() else {
                freed.push(id);
                continue;
            };
            let first = dropped.len();
            work.inputs().for_each(|input| dropped.push(input));
            for &input in &dropped[first..] {
                self[input].readers -= 1;
                if self[input].readers == 0 && !self[input].held && !outputs.contains(&input) {
                    stack.push(input);
                }
            }
        }
        dropped.iter().for_each(|&input| self[input].readers += 1);
        freed
    }
}

impl Run<'_> {
    fn fresh(&mut self, bytes: usize) -> Place {
        self.dispatch.fresh.push((self.pool, bytes));
        Place::Fresh(self.dispatch.fresh.len() as u32 - 1)
    }

    /// The node's own launch reads its arguments, and writes it.
    fn prepare_fixed(&mut self, id: NodeId, launch: Arc<Fixed>) -> Result<(), Stall> {
        let (freed, mut places) = (self.graph.freed_by(&[id]), Places::new());
        let (node, graph) = (&self.graph[id], &*self.graph);
        let work = node.work().expect("outputs are pending");
        work.reads()
            .try_for_each(|input| graph[input].block().map(|_| places.push(Place::Node(input))))?;
        self.pool = node.pool;
        let result = match (&work.effect, &work.arguments[0]) {
            (Effect::Scan(_), &Operand::Read { node: first, dtype, .. })
                if freed.contains(&first)
                    && dtype == work.dtype
                    && (graph[first].bytes, graph[first].pool) == (node.bytes, node.pool) =>
            {
                Place::Node(first)
            }
            _ => self.fresh(node.bytes),
        };
        let first_written = places.len();
        places.push(result);
        self.dispatch.tasks.push(Task { route: Route::Fixed(launch), places, first_written });
        self.dispatch.results.push((id, result));
        Ok(())
    }

    fn prepare(&mut self, group: &Group, wiring: &mut Wiring) -> Result<(), Stall> {
        group.wire(self.graph, wiring);
        let (job, inputs, outputs) = (&mut wiring.job, &wiring.inputs[..], &wiring.outputs[..]);
        let bases = outputs.iter().filter_map(|&id| self.graph[id].work()?.effect.base());
        let mut needed = inputs.iter().map(|input| input.0).chain(bases);
        needed.try_for_each(|input| self.graph[input].block().map(drop))?;

        let mut freed = self.graph.freed_by(outputs);
        let mut places = Places::new();
        inputs.iter().for_each(|input| places.push(Place::Node(input.0)));
        let mut copy_back = None;
        for &id in outputs {
            self.pool = self.graph[id].pool;
            let (bytes, pinned) = (self.graph[id].bytes, self.graph[id].pinned);
            let work = self.graph[id].work().expect("outputs are pending");
            let (effect, item_size) = (work.effect.clone(), work.dtype.size());
            // Whether each element of `node` is read only by the work-item that writes its place.
            let reads_in_step = |node: NodeId, written: Option<&Access>| {
                inputs.iter().filter(|input| input.0 == node).all(|&(_, dtype, access)| {
                    let (Some(read), Some(written)) =
                        (access.map(|a| &group.accesses[usize::from(a)]), written)
                    else {
                        return false;
                    };
                    dtype.size() == item_size
                        && (read == written || !read.may_overlap(written, &group.shape))
                })
            };

            let Some(base) = effect.base() else {
                let dense =
                    Some(&group.accesses[usize::from(DENSE)]).filter(|_| effect.can_inline());
                let donates = |&node: &NodeId| {
                    let is_base = outputs
                        .iter()
                        .any(|&o| self.graph[o].work().and_then(|w| w.effect.base()) == Some(node));
                    dense.is_some()
                        && (self.graph[node].bytes, self.graph[node].pool) == (bytes, self.pool)
                        && !is_base
                        && reads_in_step(node, dense)
                };
                let place = match freed.iter().position(donates) {
                    Some(donor) => Place::Node(freed.swap_remove(donor)),
                    None => self.fresh(bytes),
                };
                places.push(place);
                self.dispatch.results.push((id, place));
                continue;
            };

            let region =
                if let Effect::Update { region, .. } = &effect { Some(region) } else { None };
            let (exclusive, safe) =
                (freed.contains(&base), group.size == 0 || reads_in_step(base, region));
            let mut place = Place::Node(base);
            if exclusive && safe {
                places.push(place);
            } else if let Some(region) =
                region.filter(|_| exclusive && (pinned || 2 * group.size * item_size < bytes))
            {
                // The new values go to a temporary, and into the region once all are computed.
                let (temporary, dense) =
                    (self.fresh(group.size * item_size), Access::dense(&group.shape));
                let written = job.accesses.len() - outputs.len() + places.len() - inputs.len();
                job.accesses[written] = dense.clone();
                places.push(temporary);
                copy_back = Some((
                    Job::copy(item_size, group.shape.clone(), dense, region.clone()),
                    [temporary, place],
                ));
            } else if pinned {
                // The old contents move out, since the new ones must have this address.
                let old = self.fresh(bytes);
                self.copy_around(None, item_size, bytes, [place, old])?;
                places[..inputs.len()]
                    .iter_mut()
                    .filter(|read| **read == place)
                    .for_each(|read| *read = old);
                places.push(place);
                self.dispatch.results.push((base, old));
            } else {
                place = self.fresh(bytes);
                let region =
                    region.filter(|_| group.size > 0).map(|region| (&group.shape[..], region));
                self.copy_around(region, item_size, bytes, [Place::Node(base), place])?;
                places.push(place);
            }
            self.dispatch.results.push((id, place));
        }

        let unread = group.unread.as_ref().filter(|_| outputs.len() == 1);
        if let Some(pieces) = unread.and_then(|(shape, region)| job.around(shape, region)) {
            pieces
                .into_iter()
                .try_for_each(|piece| self.add_job(&piece, places.clone(), inputs.len(), false))?;
        } else if group.size > 0 {
            self.add_job(job, places, inputs.len(), false)?;
        }
        copy_back.map_or(Ok(()), |(job, places)| self.add_job(&job, places[..].into(), 1, false))
    }

    /// Copies a buffer, leaving out a region that is about to be written if that saves time.
    fn copy_around(
        &mut self,
        region: Option<(&[usize], &Access)>,
        item_size: usize,
        bytes: usize,
        places: [Place; 2],
    ) -> Result<(), Stall> {
        let len = bytes / item_size;
        let region = region.filter(|(shape, _)| {
            bytes.is_multiple_of(item_size) && layout::size(shape) >= COPY_AROUND
        });
        let (item_size, pieces) =
            match region.and_then(|(shape, access)| access.complement(shape, len)) {
                Some(pieces) => (item_size, pieces),
                None => {
                    let widest = 1 << bytes.trailing_zeros().min(3);
                    (widest, vec![(smallvec![bytes / widest], Access::dense(&[bytes / widest]))])
                }
            };
        let is_large = len > self.device.capabilities().interpret_up_to;
        pieces.into_iter().filter(|(shape, _)| layout::size(shape) > 0).try_for_each(
            |(shape, access)| {
                self.add_job(
                    &Job::copy(item_size, shape, access.clone(), access),
                    places[..].into(),
                    1,
                    is_large,
                )
            },
        )
    }

    /// Adds the job's launch, and those that fold its partial results.
    fn add_job(
        &mut self,
        job: &Job,
        mut places: Places,
        first_written: usize,
        is_compiled: bool,
    ) -> Result<(), Stall> {
        let context = Context { is_compiled, chain: self.chain };
        let route = self.graph.routes.prepare(job, context, self.device)?;
        let Route::Alone(launch @ Launch { splits: 2.., .. }) = &route else {
            self.dispatch.tasks.push(Task { route, places, first_written });
            return Ok(());
        };
        let (splits, outputs, is_compiled) =
            (launch.splits, launch.outputs, !launch.is_interpreted());
        let results: Places = places.drain(places.len() - job.expression.folds.len()..).collect();
        let partials: Places =
            job.expression.states().map(|d| self.fresh(splits * outputs * d.size())).collect();
        places.extend_from_slice(&partials);
        self.dispatch.tasks.push(Task { route, places, first_written });
        let (read, places) = (partials.len(), partials.into_iter().chain(results).collect());
        self.add_job(&job.second_pass(splits, outputs), places, read, is_compiled)
    }
}

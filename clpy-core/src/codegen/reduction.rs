//! The generator of reduction kernels, in both schedules.
//!
//! A launch may split each output among several work-items or groups. Their partial results
//! are laid out as `[split][output]`, and the next pass folds those.

use super::emit::line;
use super::expression::{Folding, Lowered};
use super::frame::{Frame, Role};
use super::nest::{Form, Nest};
use super::tiling::{Geometry, STATE_VECTORS, Tiles, longest_run};
use super::width::{Width, scalar_name};
use crate::device::Schedule;
use crate::ir::Type;
use crate::opencl::WorkSize;

/// The largest group of the GPU schedule.
pub const MAX_GROUP_SIZE: usize = 256;

pub const GPU_SETTINGS: &[&str] = &["outputs", "run", "span", "team"];

pub fn write<'a>(frame: &mut Frame<'a>, folding: &'a Folding) {
    let form = frame.form;
    let mut writer = Writer { frame, folding, types: folding.state_types().collect() };
    match form.schedule {
        Schedule::Cpu if form.folds_lanes() => writer.fold_each_row(),
        Schedule::Cpu => writer.fold_rows_together(),
        Schedule::Gpu => writer.fold_in_teams(),
    }
}

struct Writer<'a, 'b> {
    frame: &'b mut Frame<'a>,
    folding: &'a Folding,
    types: Vec<Type>,
}

impl Writer<'_, '_> {
    /// CPU, with the inner axis reduced: one vector of state, folded across at the end.
    fn fold_each_row(&mut self) {
        self.frame.source.push(match self.frame.role {
            Role::Alone => {
                "const index_t split = get_group_id(1) * get_num_groups(0) + get_group_id(0);"
            }
            Role::Stage { .. } => "const index_t split = 0;",
        });
        if self.frame.form.abreast {
            return self.fold_rows_abreast();
        }
        Tiles::open_rows(self.frame);
        let (width, strands) = (self.frame.form.width, self.frame.form.strands);
        let states = self.start_strands();
        Tiles::open_layers(self.frame);
        let mut rest = "first_column".to_owned();
        if strands > 1 {
            let lanes = width.0;
            line!(
                self.frame.source,
                "const index_t share = (end_column - first_column) / {} * {lanes};",
                strands * lanes
            );
            Tiles::open(self.frame, "at", ("first_column", "first_column + share"), lanes);
            for (strand, state) in states.iter().enumerate() {
                line!(
                    self.frame.source,
                    "{{\nconst index_t column = at + {strand} * share;\nconst int count = {lanes};"
                );
                self.accumulate(state);
                self.frame.source.push("}");
            }
            self.frame.source.push("}");
            rest += &format!(" + {strands} * share");
        }
        Tiles::open_columns_from(self.frame, &rest);
        self.accumulate(&states[0]);
        self.frame.source.push("}\n}");
        let state =
            states[1..].iter().fold(states[0].clone(), |all, state| self.merge(width, &all, state));
        let total = self.fold_lanes(state);
        self.frame.write_folds(Width(1), &total, "row");
        self.frame.source.push("}");
    }

    /// The same, with a share of the rows for each strand.
    fn fold_rows_abreast(&mut self) {
        let enter = |frame: &mut Frame, strand: usize| {
            line!(frame.source, "{{\nconst index_t row = min(at + {strand} * share, end_row - 1);");
            frame.advance("start", "row", frame.row_axes());
        };
        Tiles::find(self.frame);
        let strands = self.frame.form.strands;
        line!(
            self.frame.source,
            "const index_t share = (end_row - first_row - 1) / {strands} + 1;"
        );
        Tiles::open(self.frame, "at", ("first_row", "first_row + share"), 1);
        let states = self.start_strands();
        Tiles::open(self.frame, "layer", ("first_layer", "end_layer"), 1);
        Tiles::open_columns(self.frame);
        for (strand, state) in states.iter().enumerate() {
            enter(self.frame, strand);
            self.frame.advance("row", "layer", self.frame.layer_axes());
            self.accumulate(state);
            self.frame.source.push("}");
        }
        self.frame.source.push("}\n}");
        for (strand, state) in states.into_iter().enumerate() {
            enter(self.frame, strand);
            let total = self.fold_lanes(state);
            self.frame.write_folds(Width(1), &total, "row");
            self.frame.source.push("}");
        }
        self.frame.source.push("}");
    }

    /// A fresh vector of state for each strand.
    fn start_strands(&mut self) -> Vec<Vec<String>> {
        let Form { width, strands, .. } = *self.frame.form;
        let states: Vec<_> =
            (0..strands).map(|k| self.declare(&format!("state{k}_"), "", width)).collect();
        states.iter().for_each(|state| self.reset(state));
        states
    }

    /// CPU, with the inner axis kept: a row of states, so that memory is read in order.
    fn fold_rows_together(&mut self) {
        let width = self.frame.form.width;
        line!(self.frame.source, "const index_t split = {};", self.frame.group(1));
        let states = self.declare("state", &format!("[{STATE_VECTORS}]"), width);
        let state = indexed(&states, &format!("(ulong)(column - first_column) / {}", width.0));
        Tiles::open_rows(self.frame);
        Tiles::open_columns(self.frame);
        self.reset(&state);
        self.frame.source.push("}");
        let strands = self.frame.form.strands;
        Tiles::open(self.frame, "block", ("first_layer", "end_layer"), strands);
        Tiles::open_columns(self.frame);
        let running = self.declare("running", "", width);
        self.assign(&running, &state);
        for strand in 0..strands {
            line!(
                self.frame.source,
                "if (block + {strand} < end_layer) {{\nconst index_t layer = block + {strand};"
            );
            self.frame.advance("row", "layer", self.frame.layer_axes());
            self.accumulate(&running);
            self.frame.source.push("}");
        }
        self.assign(&state, &running);
        self.frame.source.push("}\n}");
        Tiles::open_columns(self.frame);
        self.frame.write_folds(width, &state, "row");
        self.frame.source.push("}\n}");
    }

    /// GPU: a team of work-items strides through each output's run, then merges in local
    /// memory. Neighbouring work-items always take neighbouring columns.
    fn fold_in_teams(&mut self) {
        let form = self.frame.form;
        let (shared, groups) = (self.declare_shared(), [0, 1].map(|axis| self.frame.group(axis)));
        // `team` and `seats` are powers of two, and a GPU has no instruction that divides.
        let (member, seat, neighbour) = match form.folds_lanes() {
            true => ("item & team - 1", "(item >> popcount(team - 1))", "1"),
            false => ("item >> popcount(seats - 1)", "(item & seats - 1)", "seats"),
        };
        line!(
            self.frame.source,
            "const int item = get_local_id(0), seats = get_local_size(0) >> popcount(team - 1);
            const int member = {member}, neighbour = {neighbour};
            const index_t output = {} * seats + {seat}, split = {};
            const index_t end = output < outputs ? min(run, (split + 1) * span) : 0;",
            groups[0],
            groups[1],
        );
        self.frame.source.push(match form.folds_lanes() {
            true => "const index_t row = output;",
            false => "const index_t row = output / columns, column = output % columns;\nconst int count = 1;",
        });
        self.frame.advance("start", "row", self.frame.row_axes());
        let state = self.declare("state", "", form.width);
        self.reset(&state);

        self.frame.source.push("index_t first = split * span + member;");
        // With no test between them, the strands' loads wait for memory together.
        for strands in [form.strands, 1].into_iter().skip(usize::from(form.strands == 1)) {
            let last = format!("first + {} * team", strands - 1);
            line!(self.frame.source, "for (; {last} < end; first += {strands} * team) {{");
            for strand in 0..strands {
                line!(self.frame.source, "{{\nconst index_t at = first + {strand} * team;");
                self.step_in_team(&state);
                self.frame.source.push("}");
            }
            self.frame.source.push("}");
        }

        let (own, total) = (indexed(&shared, "item"), self.fold_lanes(state));
        self.assign(&own, &total);
        self.frame.source.push(
            "for (int reach = team / 2; reach > 0; reach /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (member < reach) {",
        );
        let merged = self.merge(Width(1), &own, &indexed(&shared, "item + reach * neighbour"));
        self.assign(&own, &merged);
        self.frame.source.push("}\n}\nif (member == 0 && output < outputs) {");
        self.frame.write_folds(Width(1), &own, "row");
        self.frame.source.push("}");
        if self.frame.role != Role::Alone {
            self.frame.source.push("barrier(CLK_LOCAL_MEM_FENCE);");
        }
    }

    /// Merges the vector numbered `at` of an output's run into `state`.
    fn step_in_team(&mut self, state: &[String]) {
        let (form, lanes) = (self.frame.form, self.frame.form.width.0);
        if !form.folds_lanes() {
            self.frame.source.push("const index_t layer = at;");
        } else if self.frame.layer_axes().is_empty() {
            line!(self.frame.source, "const index_t column = at * {lanes};");
        } else {
            line!(
                self.frame.source,
                "const index_t per_layer = (columns + {lanes} - 1) / {lanes};"
            );
            line!(
                self.frame.source,
                "const index_t layer = at / per_layer, column = at % per_layer * {lanes};"
            );
        }
        if form.folds_lanes() {
            self.frame.count_lanes("columns");
        }
        self.frame.advance("row", "layer", self.frame.layer_axes());
        self.accumulate(state);
    }

    /// An array in local memory for each part of the state. A sequence's stages share `scratch`.
    fn declare_shared(&mut self) -> Vec<String> {
        let declare = |(part, &ty): (usize, &Type)| {
            let (ty, first) = (scalar_name(ty), part * MAX_GROUP_SIZE);
            self.frame.source.push(&match self.frame.role {
                Role::Alone => format!("local {ty} shared{part}[{MAX_GROUP_SIZE}];"),
                _ => format!("local {ty}* const shared{part} = (local {ty}*)(scratch + {first});"),
            });
            format!("shared{part}")
        };
        self.types.iter().enumerate().map(declare).collect()
    }

    /// Declares one variable for each part of the state, and returns their names.
    fn declare(&mut self, name: &str, extent: &str, width: Width) -> Vec<String> {
        let names: Vec<_> = (0..self.types.len()).map(|part| format!("{name}{part}")).collect();
        for (name, &ty) in names.iter().zip(&self.types) {
            line!(self.frame.source, "{} {name}{extent};", width.name(ty));
        }
        names
    }

    fn assign(&mut self, places: &[String], values: &[String]) {
        for (place, value) in places.iter().zip(values) {
            line!(self.frame.source, "{place} = {value};");
        }
    }

    fn reset(&mut self, state: &[String]) {
        let width = self.frame.form.width;
        let identity = self.frame.source.program(&self.folding.identity, width, |_| String::new());
        self.assign(state, &identity);
    }

    fn merge(&mut self, width: Width, first: &[String], second: &[String]) -> Vec<String> {
        let both = [first, second].concat();
        self.frame.source.program(&self.folding.merge, width, |k| both[k].clone())
    }

    /// Computes the current vector of elements and merges it into `state`.
    fn accumulate(&mut self, state: &[String]) {
        let width = self.frame.form.width;
        let elements = self.frame.element("layer");
        let mut merged = self.merge(width, state, &elements);
        self.frame.source.has_spare_lanes = false;
        if self.frame.form.folds_lanes() && !width.is_scalar() {
            let used = width.used_lanes();
            for ((merged, old), &ty) in merged.iter_mut().zip(state).zip(&self.types) {
                *merged = if self.frame.form.schedule == Schedule::Cpu {
                    let partly = width.select(ty, &used, merged, old);
                    format!("count == {} ? {merged} : ({partly})", width.0)
                } else {
                    width.vector(ty, |lane| {
                        let [merged, old] = [&*merged, old].map(|name| width.lane(name, lane));
                        format!("{lane} < count ? {merged} : {old}")
                    })
                };
            }
        }
        self.assign(state, &merged);
    }

    /// Merges the halves of a vector of state until one lane is left.
    fn fold_lanes(&mut self, mut state: Vec<String>) -> Vec<String> {
        for halving in (0..self.frame.form.width.0.ilog2()).rev() {
            let half =
                |name: &str| state.iter().map(|part| format!("{part}.{name}")).collect::<Vec<_>>();
            state = self.merge(Width(1 << halving), &half("lo"), &half("hi"));
        }
        state
    }
}

fn indexed(arrays: &[String], index: &str) -> Vec<String> {
    arrays.iter().map(|array| format!("{array}[{index}]")).collect()
}

/// The launch of the GPU schedule, in groups of `group_size`, which is a power of two.
pub fn gpu_geometry(
    nest: &Nest,
    form: &Form,
    lowered: &Lowered,
    busy_groups: usize,
    group_size: usize,
) -> Geometry {
    /// Work-items that touch memory together on most GPUs.
    const WARP: usize = 32;
    /// A work-item should fold this many values before it joins in a merge.
    const LEAST_STEPS: usize = 8;
    /// Up to this many steps take less time than another launch.
    const UNSPLIT_STEPS: usize = 40;
    /// So many elements stay in a cache, where a quarter of a warp may take a row.
    const CACHED: usize = 1 << 16;

    let (outputs, columns) = (nest.outputs(), nest.axes[form.inner].extent);
    let (run, team) = if form.folds_lanes() {
        let run = nest.run() / columns * columns.div_ceil(form.width.0);
        // Few outputs take larger teams, rather than leave the device idle. With many, a short
        // run takes less than a warp, or merging would be most of the work.
        let filling = run.min(1 << (busy_groups * group_size / outputs).max(1).ilog2());
        let team = (run / LEAST_STEPS).max(WARP.min(run / 4)).max(filling);
        (run, team.next_power_of_two().min(group_size))
    } else {
        let across = if nest.size() <= CACHED { WARP / 4 } else { WARP };
        let seats =
            if outputs >= busy_groups * group_size { group_size } else { outputs.min(across) };
        let most = (group_size / seats.next_power_of_two()).max(1);
        (nest.run(), nest.run().div_ceil(LEAST_STEPS).next_power_of_two().min(most))
    };
    let groups = outputs.div_ceil(group_size / team);
    let most = if run <= team * UNSPLIT_STEPS { 1 } else { run / (team * LEAST_STEPS) };
    let splits = (busy_groups / groups).min(most);
    let splits = splits.max(run.div_ceil(longest_run(lowered).saturating_mul(team))).max(1);
    let span = run.div_ceil(splits).next_multiple_of(team);
    let splits = run.div_ceil(span);
    Geometry {
        settings: [outputs, run, span, team].into(),
        size: WorkSize { groups: [groups, splits, 1], group_size: [group_size, 1, 1] },
        splits,
    }
}

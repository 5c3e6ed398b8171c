//! Rewrites one function so that its collective statements run for the whole block.
//!
//! The rewrite finds out as it goes which variables vary and which loops threads leave at
//! different times. It is repeated until it learns nothing new.

use std::collections::{HashMap, HashSet};

use super::guarded::Guarded;
use super::jumps::{self, Jump};
use super::regions::{RegionKind, Regions};
use super::uniformity::{Uniformity, is_counted};
use super::{Context, Variant};
use crate::ir::{
    self, BinaryOp, Block, Case, Expr, ExprKind, Function, Id, Local, Loop, Stmt, Type,
};

/// For each variant that is called, which of its arguments vary.
type Calls = HashMap<Variant, Vec<bool>>;

pub fn predicate(
    context: &Context,
    original: &Function,
    is_masked: bool,
    varying: &[bool],
) -> Result<(Function, Calls), &'static str> {
    let mut uniformity = Uniformity::new(context, original, varying);
    let mut ragged = HashSet::new();
    loop {
        let known = (uniformity.varying.len(), ragged.len());
        let mut rewriter = Rewriter {
            context,
            function: original.clone(),
            uniformity: &mut uniformity,
            ragged: &mut ragged,
            regions: Regions::default(),
            loops: 0,
            is_next_loop_counted: false,
            depths: HashMap::new(),
            result: None,
            calls: Calls::new(),
        };
        rewriter.function(is_masked)?;
        let Rewriter { function, calls, .. } = rewriter;
        // The next attempt numbers its own flags afresh.
        uniformity.varying.retain(|id| id.index() < original.locals.len());
        if known == (uniformity.varying.len(), ragged.len()) {
            return Ok((function, calls));
        }
    }
}

struct Rewriter<'r, 'c> {
    context: &'c Context<'c>,
    function: Function,
    uniformity: &'r mut Uniformity<'c>,
    /// Each loop, by number, with each kind of jump that only some threads take in it.
    ragged: &'r mut HashSet<(usize, Jump)>,
    regions: Regions,
    loops: usize,
    is_next_loop_counted: bool,
    /// The depth of the regions where each local is declared.
    depths: HashMap<Id<Local>, usize>,
    /// Holds the value to return.
    result: Option<Id<Local>>,
    calls: Calls,
}

type Outcome<T> = Result<T, &'static str>;

impl Rewriter<'_, '_> {
    fn function(&mut self, is_masked: bool) -> Outcome<()> {
        let body = std::mem::take(&mut self.function.body);
        let flag = is_masked.then(|| self.function.add_parameter("active", Type::BOOL));
        self.regions = Regions::of_function(flag);
        let mut body = self.block(body, false)?;
        let declaration = self.regions.leave().filter(|_| !is_masked);
        if self.function.result != Type::Void && !matches!(body.last(), Some(Stmt::Return(_))) {
            body.push(self.result.map_or(self.function.bail_out(), |id| {
                Stmt::Return(Some(self.function.local(id)))
            }));
        }
        let result =
            self.result.map(|id| Stmt::Let(id, Some(Expr::zero(self.function.result.clone()))));
        self.function.body = declaration.into_iter().chain(result).chain(body).collect();
        Ok(())
    }

    fn flag(&mut self, region: usize) -> Expr {
        self.regions.flag(region, &mut self.function)
    }

    fn varies(&self, expr: &Expr) -> bool {
        self.uniformity.varies(expr, self.regions.is_masked())
    }

    fn is_collective(&self, stmt: &Stmt) -> bool {
        let synchronizes = |id: Id<Function>| self.context.effects[id.index()].synchronizes;
        stmt.any(&|stmt| match stmt {
            Stmt::Call(_, call) => stmt.is_barrier() || call.callee().is_some_and(synchronizes),
            _ => false,
        })
    }

    /// `is_followed` says that a collective statement may run after the block.
    fn block(&mut self, block: Block, is_followed: bool) -> Outcome<Block> {
        let collective: Vec<_> = block.iter().map(|stmt| self.is_collective(stmt)).collect();
        let last_collective = collective.iter().rposition(|is| *is);
        let mut output = Guarded::replacing(&block, &self.uniformity.address_taken);
        for (index, stmt) in block.into_iter().enumerate() {
            let is_followed = is_followed || last_collective.is_some_and(|last| index < last);
            let mask = self.regions.mask();
            if collective[index] {
                output.close(&mut self.function, index);
                output.block.extend(self.collective(stmt, is_followed)?);
            } else if self.keeps_uniform(&stmt) && is_followed {
                output.close(&mut self.function, index);
                output.block.push(stmt);
            } else {
                let (statements, may_leave) = self.ordinary(stmt, is_followed)?;
                output.mask = mask;
                output.group.extend(statements);
                if may_leave {
                    output.close(&mut self.function, index + 1);
                }
            }
        }
        output.close(&mut self.function, usize::MAX);
        Ok(output.block)
    }

    /// Whether a statement just sets a uniform variable. If it makes one vary, that is noted.
    fn keeps_uniform(&mut self, stmt: &Stmt) -> bool {
        let id = match stmt {
            Stmt::Let(id, _) => {
                self.depths.insert(*id, self.regions.depth());
                Some(*id)
            }
            Stmt::Assign(place, _) => place.root().as_local(),
            _ => None,
        };
        let Some(id) = id else { return false };
        if self.depths.get(&id).copied().unwrap_or(0) != self.regions.depth()
            || stmt.exprs().any(|expr| self.varies(expr))
        {
            self.uniformity.varying.insert(id);
        }
        !self.uniformity.varying.contains(&id)
    }

    /// A statement without barriers, and whether a thread may become inactive in it.
    fn ordinary(&mut self, stmt: Stmt, is_followed: bool) -> Outcome<(Block, bool)> {
        let (mut labels, mut targets) = (HashSet::new(), HashSet::new());
        ir::walk(std::slice::from_ref(&stmt), &mut |stmt| match stmt {
            Stmt::Label(label) => _ = labels.insert(label),
            Stmt::Goto(label) => _ = targets.insert(label),
            _ => {}
        });
        if !is_followed {
            // What it assigns decides no barrier, and a thread that returns misses none.
            return Ok((vec![stmt], false));
        }
        if !targets.is_subset(&labels) || matches!(stmt, Stmt::Label(_)) {
            return Err("`goto` is not supported before a barrier or a warp operation");
        }
        if !self.uniformity.scan(&stmt, self.regions.is_masked()) {
            return Ok((vec![stmt], false));
        }
        let mut may_leave = false;
        let statements = jumps::replace(stmt, &mut |jump, value, block| {
            may_leave = true;
            self.leave(jump, value, block)
        });
        Ok((statements, may_leave))
    }

    /// The flag that a jump clears.
    fn leave(&mut self, jump: Jump, value: Option<Expr>, block: &mut Block) -> Expr {
        if let Some(value) = value {
            let id = *self
                .result
                .get_or_insert_with(|| self.function.add_local("result", value.ty.clone()));
            block.push(Stmt::Assign(self.function.local(id), value));
        }
        let target = self.regions.target(jump);
        self.ragged.extend(self.regions.loops_from(target).map(|number| (number, jump)));
        self.flag(target)
    }

    fn collective(&mut self, stmt: Stmt, is_followed: bool) -> Outcome<Block> {
        Ok(match stmt {
            Stmt::Call(result, call) => {
                self.uniformity.varying.extend(result);
                vec![Stmt::Call(result, self.call(call))]
            }
            Stmt::Block(inner) => {
                self.is_next_loop_counted = is_counted(&inner);
                vec![Stmt::Block(self.block(inner, is_followed)?)]
            }
            Stmt::If(condition, accept, reject) if !self.varies(&condition) => {
                vec![Stmt::If(
                    condition,
                    self.block(accept, is_followed)?,
                    self.block(reject, is_followed)?,
                )]
            }
            Stmt::If(condition, accept, reject) => {
                self.branches(condition, accept, reject, is_followed)?
            }
            Stmt::Loop(repeat) => self.repeat(*repeat)?,
            Stmt::Switch(value, cases) => self.switch(value, cases)?,
            other => vec![other],
        })
    }

    /// An inactive thread passes zeros for the arguments that it cannot compute.
    fn call(&mut self, mut call: Expr) -> Expr {
        let (callee, mask) = (call.callee(), self.regions.mask());
        let ExprKind::Call(_, arguments) = &mut call.kind else { return call };
        let varying: Vec<_> = arguments.iter().map(|argument| self.varies(argument)).collect();
        if let Some(mask) = &mask {
            for (argument, _) in arguments.iter_mut().zip(&varying).filter(|(_, varies)| **varies) {
                let zero = Expr::zero(argument.ty.clone());
                *argument = mask.clone().select(argument.take(), zero);
            }
        }
        if let Some(callee) = callee {
            let known =
                self.calls.entry((callee, mask.is_some())).or_insert_with(|| varying.clone());
            known.iter_mut().zip(varying).for_each(|(known, varies)| *known |= varies);
            arguments.extend(mask);
        }
        call
    }

    /// Every thread goes through both branches, one after the other.
    fn branches(
        &mut self,
        condition: Expr,
        accept: Block,
        reject: Block,
        is_followed: bool,
    ) -> Outcome<Block> {
        let mask = self.regions.mask().unwrap_or(Expr::bool(true));
        let (mut flags, mut bodies, mut condition) = (Block::new(), Block::new(), condition);
        let rejects_collective = reject.iter().any(|stmt| self.is_collective(stmt));
        let has_else = !reject.is_empty();
        for (body, is_followed) in
            [(accept, is_followed || rejects_collective), (reject, is_followed)]
                .into_iter()
                .take(1 + usize::from(has_else))
        {
            let region = self.regions.enter(RegionKind::Branch);
            let flag = self.flag(region);
            let value = mask.clone().and(std::mem::replace(&mut condition, flag.clone().not()));
            flags.extend(flag.as_local().map(|id| Stmt::Let(id, Some(value))));
            bodies.extend(self.block(body, is_followed)?);
            self.regions.leave();
        }
        Ok(vec![Stmt::Block([flags, bodies].concat())])
    }

    fn repeat(&mut self, mut repeat: Loop) -> Outcome<Block> {
        let number = self.loops;
        self.loops += 1;
        let is_ragged =
            [Jump::Break, Jump::Return].iter().any(|jump| self.ragged.contains(&(number, *jump)));
        let is_ragged = is_ragged || self.varies(&repeat.condition);
        let on_entry = self.regions.mask().filter(|_| !self.is_next_loop_counted);
        self.is_next_loop_counted = false;
        if self.ragged.contains(&(number, Jump::Return)) {
            self.flag(0);
        }
        let region = self.regions.enter(RegionKind::Loop(number));
        let mut head = Block::new();
        if is_ragged {
            // The block goes round until its last thread is done.
            let in_loop = self.flag(region);
            let mask = self.regions.mask().unwrap_or(in_loop.clone());
            let condition = std::mem::replace(&mut repeat.condition, Expr::bool(true));
            if !std::mem::replace(&mut repeat.tests_first, true) {
                repeat.step.push(Stmt::when(condition.not(), vec![Stmt::Break]));
            } else if condition.as_int() != Some(1) {
                head.push(Stmt::Assign(in_loop, mask.clone().and(condition)));
            }
            let (vote, any) = self.vote(mask)?;
            head.extend([vote, Stmt::when(any.not(), vec![Stmt::Break])]);
            repeat.unroll = None;
        }
        let iteration = self.regions.enter(RegionKind::Iteration(number));
        if self.ragged.contains(&(number, Jump::Continue)) {
            self.flag(iteration);
        }
        let body = self.block(repeat.body, true)?;
        repeat.body = head.into_iter().chain(self.regions.leave()).chain(body).collect();
        repeat.step = self.block(repeat.step, true)?;
        let mut output: Block =
            self.regions.leave().into_iter().chain([Stmt::Loop(repeat.into())]).collect();
        // With no thread active, a uniform condition might never become false.
        if let Some(mask) = on_entry.filter(|_| !is_ragged) {
            let (vote, any) = self.vote(mask)?;
            output = vec![vote, Stmt::when(any, output)];
        }
        Ok(output)
    }

    /// A statement that asks the whole block whether `condition` holds anywhere, and its answer.
    fn vote(&mut self, condition: Expr) -> Outcome<(Stmt, Expr)> {
        let vote = self.context.module.vote.ok_or("the built-in headers lack `any_in_block`")?;
        let any = self.function.add_temporary("any_active", Type::BOOL);
        Ok((
            Stmt::Call(Some(any), self.context.module.call(vote, vec![condition])),
            self.function.local(any),
        ))
    }

    /// A switch becomes a row of branches, each taken once a label so far has matched.
    fn switch(&mut self, value: Expr, cases: Vec<Case>) -> Outcome<Block> {
        let (selector, matched) = (
            self.function.add_local("selector", value.ty.clone()),
            self.function.add_local("matched", Type::BOOL),
        );
        self.uniformity.varying.extend([selector, matched]);
        let mut block =
            vec![Stmt::Let(selector, Some(value)), Stmt::Let(matched, Some(Expr::bool(false)))];
        let (selector, matched) = (self.function.local(selector), self.function.local(matched));
        let differs = |label: &Expr| selector.clone().binary(BinaryOp::Ne, label.clone());
        let is_default = cases
            .iter()
            .flat_map(|case| case.labels.iter().flatten())
            .map(differs)
            .fold(Expr::bool(true), Expr::and);
        for case in cases {
            let tests = case.labels.iter().map(|label| {
                label.as_ref().map_or(is_default.clone(), |label| differs(label).not())
            });
            block.push(Stmt::Assign(
                matched.clone(),
                tests.fold(matched.clone(), |any, test| any.binary(BinaryOp::Or, test)),
            ));
            block.push(Stmt::when(matched.clone(), case.body));
        }
        let region = self.regions.enter(RegionKind::Switch);
        self.flag(region);
        let block = self.block(block, true)?;
        Ok(vec![Stmt::Block(self.regions.leave().into_iter().chain(block).collect())])
    }
}

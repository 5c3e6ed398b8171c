//! The parts of a function that threads may be in or not, and the flags that say which.

use super::jumps::Jump;
use crate::ir::{Expr, Function, Stmt, Type};

struct Region {
    kind: RegionKind,
    /// True in the threads that are in it. Made when the first may leave.
    flag: Option<Expr>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RegionKind {
    Function,
    Branch,
    Switch,
    /// With the number of the loop.
    Loop(usize),
    Iteration(usize),
}

/// The regions around a point, from the function's own inwards. Each is known by its position.
#[derive(Default)]
pub struct Regions(Vec<Region>);

impl Regions {
    /// `active` is the parameter of a masked variant.
    pub fn of_function(active: Option<Expr>) -> Self {
        Self(vec![Region { kind: RegionKind::Function, flag: active }])
    }

    pub fn enter(&mut self, kind: RegionKind) -> usize {
        self.0.push(Region { kind, flag: None });
        self.0.len() - 1
    }

    /// Returns the declaration of the region's flag, if it came to need one.
    pub fn leave(&mut self) -> Option<Stmt> {
        Some(Stmt::Let(self.0.pop()?.flag?.as_local()?, Some(Expr::bool(true))))
    }

    pub fn flag(&mut self, region: usize, function: &mut Function) -> Expr {
        let Region { kind, flag } = &mut self.0[region];
        let name = match kind {
            RegionKind::Function => "active",
            RegionKind::Branch => "in_branch",
            RegionKind::Switch => "in_switch",
            RegionKind::Loop(_) => "in_loop",
            RegionKind::Iteration(_) => "in_iteration",
        };
        let add = || {
            let id = function.add_local(name, Type::BOOL);
            function.local(id)
        };
        flag.get_or_insert_with(add).clone()
    }

    /// The condition under which a thread is active here, unless all are.
    pub fn mask(&self) -> Option<Expr> {
        // A branch's flag implies those of the branches around it.
        let innermost = self.0.iter().rposition(|region| region.kind == RegionKind::Branch);
        let counts = |(index, region): &(usize, &Region)| {
            region.kind != RegionKind::Branch || Some(*index) == innermost
        };
        self.0
            .iter()
            .enumerate()
            .filter(counts)
            .filter_map(|(_, region)| region.flag.clone())
            .reduce(Expr::and)
    }

    pub fn is_masked(&self) -> bool {
        self.0.iter().any(|region| region.flag.is_some())
    }

    /// How many regions around this point have threads that skip it and go on afterwards. A
    /// variable stays uniform only if it is assigned at the depth of its declaration.
    pub fn depth(&self) -> usize {
        self.0.iter().skip(1).filter(|region| region.flag.is_some()).count()
    }

    /// The region that a jump leaves.
    pub fn target(&self, jump: Jump) -> usize {
        let is_target = |region: &Region| match region.kind {
            RegionKind::Loop(_) | RegionKind::Switch => jump == Jump::Break,
            RegionKind::Iteration(_) => jump == Jump::Continue,
            _ => false,
        };
        self.0.iter().rposition(is_target).unwrap_or(0)
    }

    /// The numbers of the loops from `region` inwards.
    pub fn loops_from(&self, region: usize) -> impl Iterator<Item = usize> {
        self.0[region..].iter().filter_map(|region| match region.kind {
            RegionKind::Loop(number) | RegionKind::Iteration(number) => Some(number),
            _ => None,
        })
    }
}

//! The flow of pointers through one function.
//!
//! One walk serves twice. The first time it builds the graph. Given the graph's solution, it meets
//! the same nodes in the same order, and writes their spaces into the types.

use super::Pass;
use crate::ir::{Block, Callee, Expr, ExprKind, Function, Id, Spaces, Stmt, Type};

type Node = usize;

/// The first nodes stand for the four spaces, and the next for all exposed pointers. The
/// signature's follow.
pub const EXPOSED: Node = 4;
pub const FIXED_NODES: usize = 5;

fn node_of(space: Spaces) -> Node {
    Spaces::EACH.iter().position(|each| *each == space).expect("a single space")
}

#[derive(Default)]
pub struct Graph {
    successors: Vec<Vec<Node>>,
    /// The flows that end in the signature and start there or at a fixed node.
    summary: Vec<(Node, Node)>,
}

impl Graph {
    /// The spaces that reach each node, from those of the first nodes.
    pub fn spread(&self, seeds: impl Iterator<Item = Spaces>) -> Vec<Spaces> {
        let mut spaces: Vec<_> = seeds.collect();
        let mut pending: Vec<_> = (0..spaces.len()).collect();
        spaces.resize(self.successors.len(), Spaces::NONE);
        while let Some(node) = pending.pop() {
            for &next in &self.successors[node] {
                if !spaces[next].contains(spaces[node]) {
                    spaces[next] = spaces[next] | spaces[node];
                    pending.push(next);
                }
            }
        }
        spaces
    }

    fn summarize(&mut self, signature: std::ops::Range<Node>) {
        for source in 0..if signature.is_empty() { 0 } else { signature.end } {
            let reached =
                self.spread(std::iter::repeat_n(Spaces::NONE, source).chain([Spaces::GLOBAL]));
            let targets = signature
                .clone()
                .filter(|target| *target != source && reached[*target] != Spaces::NONE);
            self.summary.extend(targets.map(|target| (source, target)));
        }
    }
}

/// The nodes of an expression: where it lies if it is a place, and the pointers in its type.
struct Traced {
    home: Node,
    nodes: Vec<Node>,
}

pub struct Tracer<'p, 'm> {
    pass: &'p mut Pass<'m>,
    graph: Graph,
    solution: Option<Vec<Spaces>>,
    locals: Vec<Vec<Node>>,
    result: Vec<Node>,
}

impl<'p, 'm> Tracer<'p, 'm> {
    pub fn trace(
        pass: &'p mut Pass<'m>,
        function: &mut Function,
        solution: Option<Vec<Spaces>>,
    ) -> Graph {
        let graph = Graph { successors: vec![Vec::new(); FIXED_NODES], summary: Vec::new() };
        let mut tracer = Self {
            pass,
            graph,
            solution,
            locals: vec![Vec::new(); function.locals.len()],
            result: Vec::new(),
        };
        for &id in &function.parameters {
            tracer.locals[id.index()] = tracer.fresh(&function.locals[id].ty);
        }
        tracer.result = tracer.fresh(&function.result);
        let signature = FIXED_NODES..tracer.graph.successors.len();
        function.result = tracer.typed(&function.result, &tracer.result.clone());
        for id in function.locals.ids() {
            let ty = &mut function.locals[id].ty;
            if tracer.locals[id.index()].is_empty() {
                tracer.locals[id.index()] = tracer.fresh(ty);
            }
            *ty = tracer.typed(ty, &tracer.locals[id.index()].clone());
        }
        tracer.block(&mut function.body);
        if tracer.solution.is_none() {
            tracer.graph.summarize(signature);
        }
        tracer.graph
    }

    fn count(&mut self, ty: &Type) -> usize {
        self.pass.shapes.count(self.pass.module, ty)
    }

    fn fresh(&mut self, ty: &Type) -> Vec<Node> {
        let start = self.graph.successors.len();
        let end = start + self.count(ty);
        self.graph.successors.resize(end, Vec::new());
        (start..end).collect()
    }

    fn exposed(&mut self, ty: &Type) -> Vec<Node> {
        vec![EXPOSED; self.count(ty)]
    }

    fn typed(&mut self, ty: &Type, nodes: &[Node]) -> Type {
        let Some(solution) = &self.solution else { return ty.clone() };
        let Pass { module, shapes, exposed, .. } = &mut *self.pass;
        shapes.specialize(module, ty, *exposed, &mut nodes.iter().map(|node| solution[*node]))
    }

    fn unify(&mut self, a: &[Node], b: &[Node]) {
        for (&a, &b) in a.iter().zip(b) {
            self.graph.successors[a].push(b);
            self.graph.successors[b].push(a);
        }
    }

    /// Traces a value that is stored where the pointers are `target`. A pointer can be converted
    /// on the way, but those behind it or inside a record cannot.
    fn flow(&mut self, value: &mut Expr, target: &[Node]) {
        let nodes = self.expr(value).nodes;
        let Some(pointer) = value.ty.as_pointer() else { return self.unify(&nodes, target) };
        let widened = self.solution.as_ref().map(|solution| {
            pointer.pointee.clone().pointer_in(solution[target[0]], pointer.qualifiers)
        });
        let is_null = pointer.spaces == Spaces::NONE;
        self.graph.successors[nodes[0]].push(target[0]);
        self.unify(&nodes[1..], &target[1..]);
        if let Some(ty) = widened {
            *value = if is_null && value.ty != ty { Expr::zero(ty) } else { value.take().cast(ty) };
        }
    }

    fn block(&mut self, block: &mut Block) {
        for stmt in block {
            match stmt {
                Stmt::Let(id, Some(value)) => self.flow(value, &self.locals[id.index()].clone()),
                Stmt::Call(Some(id), call) => {
                    let nodes = self.expr(call).nodes;
                    self.unify(&nodes, &self.locals[id.index()].clone());
                }
                Stmt::Assign(place, value) => {
                    let target = self.expr(place).nodes;
                    self.flow(value, &target);
                }
                Stmt::Return(Some(value)) => self.flow(value, &self.result.clone()),
                _ => stmt.exprs_mut().for_each(|expr| _ = self.expr(expr)),
            }
            stmt.blocks_mut().into_iter().for_each(|inner| self.block(inner));
        }
    }

    fn expr(&mut self, expr: &mut Expr) -> Traced {
        let ty = expr.ty.clone();
        let mut home = node_of(Spaces::PRIVATE);
        let nodes = match &mut expr.kind {
            ExprKind::String(_) => vec![node_of(Spaces::CONSTANT)],
            ExprKind::Local(id) => self.locals[id.index()].clone(),
            ExprKind::Global(id) => {
                home = node_of(self.pass.module.globals[*id].storage.space());
                self.exposed(&ty)
            }
            ExprKind::Deref(pointer) => {
                let mut nodes = self.expr(pointer).nodes;
                home = nodes.remove(0);
                nodes
            }
            ExprKind::Index(array, index) => {
                self.expr(index);
                let array = self.expr(array);
                home = array.home;
                array.nodes
            }
            ExprKind::Field(base, index) => {
                let record = base.ty.clone();
                let base = self.expr(base);
                home = base.home;
                self.part(&record, &base.nodes, *index)
            }
            ExprKind::Address(place) => {
                let place = self.expr(place);
                [vec![place.home], place.nodes].concat()
            }
            ExprKind::Aggregate(parts) => {
                let nodes = self.fresh(&ty);
                for (index, part) in parts.iter_mut().enumerate() {
                    let target = self.part(&ty, &nodes, index);
                    self.flow(part, &target);
                }
                nodes
            }
            ExprKind::Binary(_, left, right) if right.ty.is_pointer() => {
                let common = self.fresh(&left.ty);
                self.flow(left, &common);
                self.flow(right, &common);
                Vec::new()
            }
            ExprKind::Binary(_, left, right) => {
                self.expr(right);
                self.expr(left).nodes
            }
            ExprKind::Select(condition, accept, reject) => {
                self.expr(condition);
                let nodes = self.fresh(&ty);
                self.flow(accept, &nodes);
                self.flow(reject, &nodes);
                nodes
            }
            ExprKind::Cast(operand) => self.cast(operand, &ty),
            ExprKind::Call(Callee::Function(id), arguments) => self.call(id, arguments, &ty),
            _ => {
                let mut first_pointer = None;
                expr.each_child_mut(|child| {
                    first_pointer = first_pointer.or(self.expr(child).nodes.first().copied())
                });
                // A built-in that returns a pointer returns one into its first pointer argument.
                let nodes = self.fresh(&ty);
                if let (Some(source), Some(&target)) = (first_pointer, nodes.first()) {
                    self.graph.successors[source].push(target);
                }
                nodes
            }
        };
        expr.ty = self.typed(&ty, &nodes);
        Traced { home, nodes }
    }

    /// The nodes of a field or an element.
    fn part(&mut self, whole: &Type, nodes: &[Node], index: usize) -> Vec<Node> {
        if whole.is_array() {
            return nodes.to_vec();
        }
        let field =
            |this: &Self, index: usize| this.pass.module.record(whole).fields[index].ty.clone();
        if self.pass.shapes.is_opaque(whole) {
            return self.exposed(&field(self, index));
        }
        if nodes.is_empty() {
            return Vec::new();
        }
        let start: usize = (0..index).map(|before| self.count(&field(self, before))).sum();
        nodes[start..start + self.count(&field(self, index))].to_vec()
    }

    fn cast(&mut self, operand: &mut Expr, to: &Type) -> Vec<Node> {
        let from = operand.ty.clone();
        let nodes = self.expr(operand).nodes;
        match (from.as_pointer(), to.as_pointer()) {
            (Some(from), Some(to)) if from.pointee == to.pointee => nodes,
            (Some(_), Some(to)) => {
                // An empty base class gives no way to the memory.
                if !self.pass.module.is_empty_record(&to.pointee) {
                    self.unify(&nodes[1..], &vec![EXPOSED; nodes.len()]);
                }
                [vec![nodes[0]], self.exposed(&to.pointee)].concat()
            }
            (Some(_), None) if *to != Type::BOOL => {
                self.graph.successors[nodes[0]].push(EXPOSED);
                self.unify(&nodes[1..], &vec![EXPOSED; nodes.len()]);
                Vec::new()
            }
            _ => self.exposed(to),
        }
    }

    /// Each call gets its own copy of the callee's signature, with the summary's flows in it.
    fn call(
        &mut self,
        callee: &mut Id<Function>,
        arguments: &mut [Expr],
        result: &Type,
    ) -> Vec<Node> {
        let start = self.graph.successors.len();
        let parameters: Vec<_> =
            arguments.iter().map(|argument| self.fresh(&argument.ty)).collect();
        let result = self.fresh(result);
        let end = self.graph.successors.len();
        let here = |node: Node| if node < FIXED_NODES { node } else { node - FIXED_NODES + start };
        for &(from, to) in &self.pass.graphs[callee.index()].summary {
            self.graph.successors[here(from)].push(here(to));
        }
        for (argument, parameter) in arguments.iter_mut().zip(&parameters) {
            self.flow(argument, parameter);
        }
        if let Some(solution) = &self.solution {
            *callee = self.pass.instance(*callee, solution[start..end].to_vec());
        }
        result
    }
}

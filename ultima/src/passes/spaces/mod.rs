//! Infers the address space of every pointer, and clones functions and records for each use.
//!
//! Every pointer in a type is a node of a graph, whose edges say where values flow. A function's
//! graph is built once, and summarised as flows between the pointers of its signature. Then, from
//! the entries down, spaces are spread along the edges, and each distinct signature gets a clone.
//! A pointer that more than one space reaches becomes generic.
//!
//! A pointer is *exposed* if it is kept where types cannot follow it: in an integer, a union, a
//! global, a recursive record or reinterpreted memory. All exposed pointers share one node.

mod flow;
mod shapes;

use std::collections::HashMap;

use crate::ir::{Arena, Function, Id, Module, Spaces};
use flow::{EXPOSED, FIXED_NODES, Graph, Tracer};
use shapes::Shapes;

pub fn run(module: &mut Module) {
    let mut pass = Pass {
        shapes: Shapes::new(module),
        originals: std::mem::take(&mut module.functions),
        module,
        graphs: Vec::new(),
        instances: HashMap::new(),
        exposed: Spaces::GLOBAL,
    };
    for id in pass.originals.ids() {
        let mut function = pass.originals[id].clone();
        let graph = Tracer::trace(&mut pass, &mut function, None);
        pass.graphs.push(graph);
    }
    // Cloning assumes which spaces are exposed, and may find more.
    let (functions, vote) = loop {
        let assumed = pass.exposed;
        (pass.module.functions, pass.instances) = Default::default();
        let functions: Vec<_> =
            (0..pass.module.entries.len()).map(|index| pass.entry(index)).collect();
        let vote = pass.module.vote.map(|vote| pass.instance(vote, Vec::new()));
        if pass.exposed == assumed {
            break (functions, vote);
        }
    };
    for id in pass.module.globals.ids() {
        let Pass { module, shapes, exposed, .. } = &mut pass;
        let ty = module.globals[id].ty.clone();
        module.globals[id].ty =
            shapes.specialize(module, &ty, *exposed, &mut std::iter::repeat(*exposed));
        if let Some(mut value) = module.globals[id].initializer.take() {
            value.walk_mut(&mut |part| {
                part.ty =
                    shapes.specialize(module, &part.ty, *exposed, &mut std::iter::repeat(*exposed))
            });
            module.globals[id].initializer = Some(value);
        }
    }
    module
        .entries
        .iter_mut()
        .zip(functions)
        .for_each(|(entry, function)| entry.function = function);
    module.vote = vote;
}

struct Pass<'m> {
    module: &'m mut Module,
    originals: Arena<Function>,
    shapes: Shapes,
    graphs: Vec<Graph>,
    instances: HashMap<(Id<Function>, Vec<Spaces>), Id<Function>>,
    exposed: Spaces,
}

impl Pass<'_> {
    /// An entry's pointers are to global memory, but an export's references are to its caller's variables.
    fn entry(&mut self, index: usize) -> Id<Function> {
        let id = self.module.entries[index].function;
        let function = &self.originals[id];
        let mut spaces = Vec::new();
        for local in function.parameters.iter().map(|parameter| &function.locals[*parameter]) {
            let start = spaces.len();
            spaces.resize(start + self.shapes.count(self.module, &local.ty), Spaces::GLOBAL);
            if local.is_reference {
                spaces[start] = Spaces::PRIVATE;
            }
        }
        self.clone_for(id, &spaces)
    }

    fn instance(&mut self, id: Id<Function>, signature: Vec<Spaces>) -> Id<Function> {
        let key = (id, signature);
        if let Some(instance) = self.instances.get(&key) {
            return *instance;
        }
        let instance = self.clone_for(id, &key.1);
        self.instances.insert(key, instance);
        instance
    }

    fn clone_for(&mut self, id: Id<Function>, signature: &[Spaces]) -> Id<Function> {
        let seeds = Spaces::EACH.into_iter().chain([self.exposed]).chain(signature.iter().copied());
        const { assert!(Spaces::EACH.len() + 1 == FIXED_NODES) };
        let solution = self.graphs[id.index()].spread(seeds);
        self.exposed = self.exposed | solution[EXPOSED];
        let mut function = self.originals[id].clone();
        Tracer::trace(self, &mut function, Some(solution));
        self.module.functions.push(function)
    }
}

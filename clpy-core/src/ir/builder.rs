//! Collects instructions while the code that describes an operation runs.
//!
//! The program under construction belongs to the thread, so that a [`Value`] can be a plain
//! `Copy` type with operators, and an operation reads like its formula.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{Id, Instruction, Primitive, Program, Type, Value};

#[derive(Default)]
struct Builder {
    instructions: Vec<Instruction>,
    known: FxHashMap<Instruction, Id>,
}

thread_local! {
    static BUILDER: RefCell<Builder> = RefCell::default();
}

/// Adds an instruction, or finds an equal one.
pub(super) fn push(primitive: Primitive, ty: Type, arguments: &[Value]) -> Value {
    let arguments = arguments.iter().map(|value| value.id).collect();
    let instruction = Instruction { primitive, ty, arguments };
    let id = BUILDER.with_borrow_mut(|Builder { instructions, known }| {
        *known.entry(instruction).or_insert_with_key(|instruction| {
            instructions.push(instruction.clone());
            instructions.len() as Id - 1
        })
    });
    Value { id, ty }
}

/// The argument of `value`, if `primitive` made it.
pub(super) fn argument_of(value: Value, primitive: Primitive) -> Option<Value> {
    BUILDER.with_borrow(|Builder { instructions, .. }| {
        let instruction = &instructions[value.id as usize];
        let &id = instruction.arguments.first().filter(|_| instruction.primitive == primitive)?;
        Some(Value { id, ty: instructions[id as usize].ty })
    })
}

impl Program {
    /// The program that computes what `describe` returns, and nothing else.
    pub fn build(describe: impl FnOnce() -> Vec<Value>) -> Self {
        let outer = BUILDER.take();
        let results = describe();
        let all = BUILDER.replace(outer).instructions;

        let mut used = vec![false; all.len()];
        for result in &results {
            used[result.id as usize] = true;
        }
        for (id, instruction) in all.iter().enumerate().rev() {
            if used[id] {
                instruction.arguments.iter().for_each(|&argument| used[argument as usize] = true);
            }
        }

        let mut moved = vec![0; all.len()];
        let mut instructions = Vec::new();
        for (id, mut instruction) in all.into_iter().enumerate().filter(|&(id, _)| used[id]) {
            instruction.arguments.iter_mut().for_each(|id| *id = moved[*id as usize]);
            moved[id] = instructions.len() as Id;
            instructions.push(instruction);
        }
        Self { instructions, results: results.iter().map(|v| moved[v.id as usize]).collect() }
    }
}

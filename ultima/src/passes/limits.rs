//! Refuses what a driver's compiler or a thread's stack cannot take. Both would crash the host.

use crate::ir::{self, Expr, Module, Stmt};
use crate::{Diagnostic, Error};

/// Drivers' compilers refuse brackets that nest more deeply than 256.
const MAX_NESTING: usize = 240;
/// They recurse along a chain of operators or of `else if`, without looking at their stack.
const MAX_CHAIN: usize = 10_000;
/// CUDA's limit.
const MAX_THREAD_BYTES: u64 = 512 << 10;

pub fn run(module: &Module) -> Result<(), Error> {
    // For each function, the bytes of its variables and of those of its hungriest chain of calls.
    let mut stacks: Vec<u64> = Vec::new();
    for function in module.functions.values() {
        let mut bytes = function.callees().iter().map(|id| stacks[id.index()]).max().unwrap_or(0);
        ir::walk(&function.body, &mut |stmt| {
            let size = stmt.declared().map(|id| module.size_of(&function.locals[id].ty));
            bytes = bytes.saturating_add(size.unwrap_or(0));
        });
        stacks.push(bytes);
        let (nesting, chain) = depths(&function.body);
        let (message, hint) = match () {
            () if nesting > MAX_NESTING => {
                (format!("statements nest more than {MAX_NESTING} deep"), "use more functions")
            }
            () if chain > MAX_CHAIN => (
                format!("a chain of operators or of `else if` is longer than {MAX_CHAIN}"),
                "divide it among several statements",
            ),
            () if bytes > MAX_THREAD_BYTES => (
                format!("a thread's variables take {bytes} bytes, more than {MAX_THREAD_BYTES}"),
                "pass a buffer that the host allocates",
            ),
            () => continue,
        };
        return Err(Diagnostic::error(message).hint(hint).at(function.location.clone()).into());
    }
    Ok(())
}

/// How deeply the braces in a block nest, and how deep its syntax tree is.
fn depths(block: &[Stmt]) -> (usize, usize) {
    let (mut nesting, mut chain) = (0, 0);
    for stmt in block {
        chain = stmt.exprs().map(height).fold(chain, usize::max);
        for (index, inner) in stmt.blocks().into_iter().enumerate() {
            let is_else_if = matches!((stmt, index, &inner[..]), (Stmt::If(..), 1, [Stmt::If(..)]));
            let below = depths(inner);
            nesting = nesting.max(below.0 + usize::from(!is_else_if));
            chain = chain.max(below.1 + 1);
        }
    }
    (nesting, chain)
}

fn height(expr: &Expr) -> usize {
    let mut below = 0;
    expr.each_child(|child| below = below.max(height(child)));
    below + 1
}

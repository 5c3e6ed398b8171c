//! Replaces the jumps out of a statement by flags, so that a thread stays with its block.

use crate::ir::{Block, Expr, Stmt};

/// What a jump leaves.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Jump {
    Break,
    Continue,
    Return,
}

/// The loops and switches around a point, inside the statement being rewritten.
#[derive(Clone, Copy, Default)]
struct Enclosing {
    breakable: bool,
    looping: bool,
}

/// `leave` gives the flag that a jump clears, and stores a returned value.
pub fn replace(
    stmt: Stmt,
    leave: &mut impl FnMut(Jump, Option<Expr>, &mut Block) -> Expr,
) -> Block {
    rewrite(vec![stmt], Enclosing::default(), leave, &mut Vec::new())
}

/// Adds the flags that the block may clear to `cleared`.
fn rewrite(
    block: Block,
    enclosing: Enclosing,
    leave: &mut impl FnMut(Jump, Option<Expr>, &mut Block) -> Expr,
    cleared: &mut Vec<Expr>,
) -> Block {
    let mut output = Block::new();
    let mut statements = block.into_iter();
    while let Some(mut stmt) = statements.next() {
        let jump = match &mut stmt {
            Stmt::Break if !enclosing.breakable => Some((Jump::Break, None)),
            Stmt::Continue if !enclosing.looping => Some((Jump::Continue, None)),
            Stmt::Return(value) => Some((Jump::Return, value.take())),
            _ => None,
        };
        if let Some((jump, value)) = jump {
            let flag = leave(jump, value, &mut output);
            output.push(Stmt::Assign(flag.clone(), Expr::bool(false)));
            output.extend(enclosing.breakable.then_some(Stmt::Break));
            add_new(cleared, [flag]);
            break;
        }
        let (is_loop, is_switch) =
            (matches!(stmt, Stmt::Loop(_)), matches!(stmt, Stmt::Switch(..)));
        let inside = Enclosing {
            breakable: enclosing.breakable || is_loop || is_switch,
            looping: enclosing.looping || is_loop,
        };
        let mut flags = Vec::new();
        for inner in stmt.blocks_mut() {
            *inner = rewrite(std::mem::take(inner), inside, leave, &mut flags);
        }
        output.push(stmt);
        add_new(cleared, flags.clone());
        match flags.into_iter().reduce(Expr::and) {
            Some(stays) if !enclosing.breakable => {
                let rest = rewrite(statements.collect(), enclosing, leave, cleared);
                output.extend((!rest.is_empty()).then(|| Stmt::when(stays, rest)));
                break;
            }
            Some(stays) if is_loop || is_switch => {
                output.push(Stmt::when(stays.not(), vec![Stmt::Break]))
            }
            _ => {}
        }
    }
    output
}

fn add_new(list: &mut Vec<Expr>, flags: impl IntoIterator<Item = Expr>) {
    for flag in flags {
        if !list.contains(&flag) {
            list.push(flag);
        }
    }
}

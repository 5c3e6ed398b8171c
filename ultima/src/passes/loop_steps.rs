//! Moves a step that C cannot write in the head of a `for` to the start of the next pass.

use crate::ir::{self, Expr, Module, Stmt, Type};

pub fn run(module: &mut Module) {
    for function in module.functions.values_mut() {
        let mut body = std::mem::take(&mut function.body);
        ir::walk_mut(&mut body, &mut |stmt, block| match stmt {
            Stmt::Loop(mut repeat) if !repeat.step.iter().all(Stmt::fits_step) => {
                if !repeat.body.iter().any(|stmt| stmt.any(&|stmt| matches!(stmt, Stmt::Continue)))
                {
                    repeat.body.append(&mut repeat.step);
                    return block.push(Stmt::Loop(repeat));
                }
                if repeat.condition.as_int() != Some(1) {
                    repeat.test_in_statements(Vec::new());
                }
                let id = function.add_local("is_repeat", Type::BOOL);
                let step = std::mem::replace(
                    &mut repeat.step,
                    vec![Stmt::Assign(function.local(id), Expr::bool(true))],
                );
                repeat.body.insert(0, Stmt::when(function.local(id), step));
                block.push(Stmt::Block(vec![
                    Stmt::Let(id, Some(Expr::bool(false))),
                    Stmt::Loop(repeat),
                ]));
            }
            other => block.push(other),
        });
        function.body = body;
    }
}

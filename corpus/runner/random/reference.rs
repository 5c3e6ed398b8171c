//! Runs a random kernel as a GPU would: the threads of a block step together, each active or not.

use crate::program::{Expr, Program, Stmt, VARIABLES};

/// One whole warp and part of another.
pub const THREADS: usize = 40;

/// A set of threads.
type Mask = u64;

fn each(mask: Mask) -> impl Iterator<Item = usize> {
    (0..THREADS).filter(move |thread| mask >> thread & 1 == 1)
}

pub fn run(program: &Program, n: u32) -> [u32; THREADS] {
    let mut out = [0; THREADS];
    let results = call(
        program,
        program.0.len() - 1,
        &mut out,
        (1 << THREADS) - 1,
        [[n, THREADS as u32 + 3]; THREADS],
    );
    std::array::from_fn(|thread| out[thread] ^ results[thread])
}

fn call(
    program: &Program,
    index: usize,
    out: &mut [u32; THREADS],
    active: Mask,
    arguments: [[u32; 2]; THREADS],
) -> [u32; THREADS] {
    let variables = arguments.map(|[a, b]| [1, 2, a, b]);
    let mut frame =
        Frame { program, out, variables, results: [0; THREADS], broken: 0, continued: 0 };
    for thread in each(frame.block(&program.0[index], active)) {
        frame.results[thread] = frame.variables[thread].into_iter().fold(0, u32::wrapping_add);
    }
    frame.results
}

struct Frame<'p> {
    program: &'p Program,
    out: &'p mut [u32; THREADS],
    variables: [[u32; VARIABLES]; THREADS],
    results: [u32; THREADS],
    broken: Mask,
    continued: Mask,
}

impl Frame<'_> {
    fn value(&self, expr: &Expr, thread: usize) -> u32 {
        match expr {
            Expr::Number(value) => *value,
            Expr::Thread => thread as u32,
            Expr::Variable(index) => self.variables[thread][*index],
            Expr::Remainder(a, divisor) => self.value(a, thread) % divisor,
            Expr::Binary(op, a, b) => {
                let (a, b) = (self.value(a, thread), self.value(b, thread));
                match *op {
                    "+" => a.wrapping_add(b),
                    "-" => a.wrapping_sub(b),
                    "*" => a.wrapping_mul(b),
                    "^" => a ^ b,
                    "&" => a & b,
                    "<" => (a < b).into(),
                    "&&" => (a != 0 && b != 0).into(),
                    _ => a.checked_shr(b).unwrap_or(0),
                }
            }
        }
    }

    fn those(&self, active: Mask, expr: &Expr, test: impl Fn(u32) -> bool) -> Mask {
        each(active)
            .filter(|thread| test(self.value(expr, *thread)))
            .map(|thread| 1 << thread)
            .sum()
    }

    fn set(&mut self, active: Mask, variable: usize, value: impl Fn(&Self, usize) -> u32) {
        each(active).for_each(|thread| self.variables[thread][variable] = value(self, thread));
    }

    fn add(&mut self, active: Mask, variable: usize, value: impl Fn(usize) -> u32) {
        self.set(active, variable, |frame, thread| {
            frame.variables[thread][variable].wrapping_add(value(thread))
        });
    }

    /// Returns the threads that reach the end.
    fn block(&mut self, block: &[Stmt], active: Mask) -> Mask {
        block.iter().fold(active, |active, stmt| self.statement(stmt, active))
    }

    fn statement(&mut self, stmt: &Stmt, active: Mask) -> Mask {
        let is_odd = |value| value % 2 == 1;
        match stmt {
            Stmt::Assign(variable, expr) => {
                self.set(active, *variable, |frame, thread| frame.value(expr, thread))
            }
            Stmt::Emit(expr) => each(active).for_each(|t| {
                self.out[t] = self.out[t].wrapping_mul(31).wrapping_add(self.value(expr, t))
            }),
            Stmt::Count(variable, expr) => {
                let count = self.those(active, expr, is_odd).count_ones();
                self.add(active, *variable, |_| count);
            }
            Stmt::Ballot(variable, expr) => {
                let votes = self.those(active, expr, is_odd);
                self.add(active, *variable, |thread| (votes >> (thread / 32 * 32)) as u32);
            }
            Stmt::Call(variable, a, b) => {
                let arguments =
                    std::array::from_fn(|thread| [self.value(a, thread), self.value(b, thread)]);
                let results = call(self.program, 0, self.out, active, arguments);
                self.set(active, *variable, |_, thread| results[thread]);
            }
            Stmt::If(condition, accept, reject) => {
                let taken = self.those(active, condition, |value| value != 0);
                return self.block(accept, taken) | self.block(reject, active & !taken);
            }
            Stmt::Loop { tests_first, bound, body } => {
                return self.repeat(*tests_first, bound, body, active);
            }
            Stmt::Switch(value, cases) => {
                let outer = std::mem::take(&mut self.broken);
                let entering = [0..1, 2..4, 1..2]
                    .map(|labels| self.those(active, value, |value| labels.contains(&(value % 4))));
                let last = cases
                    .iter()
                    .zip(entering)
                    .fold(0, |falling, (case, entering)| self.block(case, falling | entering));
                return last | std::mem::replace(&mut self.broken, outer);
            }
            Stmt::Break => self.broken |= active,
            Stmt::Continue => self.continued |= active,
            Stmt::Return(expr) => {
                each(active).for_each(|thread| self.results[thread] = self.value(expr, thread))
            }
        }
        if matches!(stmt, Stmt::Break | Stmt::Continue | Stmt::Return(_)) { 0 } else { active }
    }

    fn repeat(&mut self, tests_first: bool, bound: &Expr, body: &[Stmt], mut active: Mask) -> Mask {
        let outer = (std::mem::take(&mut self.broken), std::mem::take(&mut self.continued));
        for pass in 0..4 {
            let staying =
                self.those(active, bound, |bound| pass < bound % 4 || pass == 0 && !tests_first);
            self.broken |= active & !staying;
            active = self.block(body, staying) | std::mem::take(&mut self.continued);
        }
        let done = self.broken;
        (self.broken, self.continued) = outer;
        done
    }
}

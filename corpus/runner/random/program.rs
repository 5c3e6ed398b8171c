//! Random kernels, in which threads part ways in every manner around barriers and votes.

use std::fmt::{self, Display};

use proptest::collection::vec;
use proptest::prelude::*;

/// The variables `v0`, `v1`, ... of each function. The last two are its parameters.
pub const VARIABLES: usize = 4;
pub const OPERATORS: [&str; 8] = ["+", "-", "*", "^", "&", "<", "&&", ">>"];

#[derive(Clone, Debug)]
pub enum Expr {
    Number(u32),
    Thread,
    Variable(usize),
    Binary(&'static str, Box<Expr>, Box<Expr>),
    Remainder(Box<Expr>, u32),
}

#[derive(Clone, Debug)]
pub enum Stmt {
    Assign(usize, Expr),
    /// Mixes a value into the thread's output.
    Emit(Expr),
    /// Adds the number of the block's threads for which the value is odd.
    Count(usize, Expr),
    /// Adds the ballot of the warp's threads for which it is.
    Ballot(usize, Expr),
    /// Calls the function before this one.
    Call(usize, Expr, Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    /// Goes round while a counter is below the value modulo 4, testing first or last.
    Loop {
        tests_first: bool,
        bound: Expr,
        body: Vec<Stmt>,
    },
    /// The cases 0 and 1 and the default, of the value modulo 4.
    Switch(Expr, [Vec<Stmt>; 3]),
    Break,
    Continue,
    Return(Expr),
}

/// Function bodies. The kernel calls the last.
#[derive(Clone, Debug)]
pub struct Program(pub Vec<Vec<Stmt>>);

fn expr() -> BoxedStrategy<Expr> {
    let leaf = prop_oneof![
        2 => (0..40u32).prop_map(Expr::Number),
        1 => Just(Expr::Thread),
        4 => (0..VARIABLES).prop_map(Expr::Variable),
    ];
    let branch = |inner: BoxedStrategy<Expr>| {
        prop_oneof![
            (prop::sample::select(&OPERATORS[..]), inner.clone(), inner.clone())
                .prop_map(|(op, a, b)| Expr::Binary(op, a.into(), b.into())),
            (inner, 2..5u32).prop_map(|(a, divisor)| Expr::Remainder(a.into(), divisor)),
        ]
    };
    leaf.prop_recursive(2, 4, 2, branch).boxed()
}

#[derive(Clone, Copy)]
struct Context {
    depth: u32,
    can_call: bool,
    can_break: bool,
    can_continue: bool,
}

fn block(context: Context) -> BoxedStrategy<Vec<Stmt>> {
    let variable = || 0..VARIABLES;
    let mut jumps = vec![expr().prop_map(Stmt::Return).boxed()];
    jumps.extend(context.can_break.then(|| Just(Stmt::Break).boxed()));
    jumps.extend(context.can_continue.then(|| Just(Stmt::Continue).boxed()));
    let jump = (expr(), prop::strategy::Union::new(jumps));
    let mut choices = vec![
        (3, (variable(), expr()).prop_map(|(v, e)| Stmt::Assign(v, e)).boxed()),
        (3, expr().prop_map(Stmt::Emit).boxed()),
        (2, (variable(), expr()).prop_map(|(v, e)| Stmt::Count(v, e)).boxed()),
        (1, (variable(), expr()).prop_map(|(v, e)| Stmt::Ballot(v, e)).boxed()),
        (
            2,
            jump.prop_map(|(e, jump)| {
                Stmt::If(Expr::Binary("<", e.into(), Expr::Number(1).into()), vec![jump], vec![])
            })
            .boxed(),
        ),
    ];
    choices.extend(context.can_call.then(|| {
        (2, (variable(), expr(), expr()).prop_map(|(v, a, b)| Stmt::Call(v, a, b)).boxed())
    }));
    if context.depth > 0 {
        let inner = Context { depth: context.depth - 1, ..context };
        let (branch, case) = (block(inner), block(Context { can_break: true, ..inner }));
        let body = block(Context { can_break: true, can_continue: true, ..inner });
        choices.extend([
            (3, (expr(), branch.clone(), branch).prop_map(|(e, a, b)| Stmt::If(e, a, b)).boxed()),
            (
                4,
                (any::<bool>(), expr(), body)
                    .prop_map(|(tests_first, bound, body)| Stmt::Loop { tests_first, bound, body })
                    .boxed(),
            ),
            (
                1,
                (expr(), [case.clone(), case.clone(), case])
                    .prop_map(|(e, cases)| Stmt::Switch(e, cases))
                    .boxed(),
            ),
        ]);
    }
    vec(prop::strategy::Union::new_weighted(choices), 1..4).boxed()
}

/// They are kept small, since PoCL's build time doubles with each conditional barrier.
pub fn program() -> impl Strategy<Value = Program> {
    let function =
        |depth, can_call| block(Context { depth, can_call, can_break: false, can_continue: false });
    let is_small = |program: &Program| program.to_string().lines().count() <= 45;
    (function(1, false), function(2, true))
        .prop_map(|(helper, main)| Program(vec![helper, main]))
        .prop_filter("too large", is_small)
}

impl Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(value) => write!(f, "{value}u"),
            Self::Thread => write!(f, "threadIdx.x"),
            Self::Variable(index) => write!(f, "v{index}"),
            Self::Binary(op, a, b) => write!(f, "unsigned({a} {op} {b})"),
            Self::Remainder(a, divisor) => write!(f, "({a} % {divisor})"),
        }
    }
}

fn text(block: &[Stmt]) -> String {
    block.iter().map(|stmt| format!("{stmt}\n")).collect()
}

impl Display for Stmt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Assign(v, e) => write!(f, "v{v} = {e};"),
            Self::Emit(e) => write!(f, "*out = *out * 31 + {e};"),
            Self::Count(v, e) => write!(f, "v{v} += __syncthreads_count({e} & 1);"),
            Self::Ballot(v, e) => write!(f, "v{v} += __ballot_sync(~0u, {e} & 1);"),
            Self::Call(v, a, b) => write!(f, "v{v} = f0(out, {a}, {b});"),
            Self::If(e, a, b) => write!(f, "if ({e}) {{\n{}}} else {{\n{}}}", text(a), text(b)),
            Self::Loop { tests_first: true, bound, body } => {
                write!(f, "for (unsigned i = 0; i < {bound} % 4; i++) {{\n{}}}", text(body))
            }
            Self::Loop { bound, body, .. } => write!(
                f,
                "{{ unsigned i = 0; do {{\n{}}} while (++i < {bound} % 4); }}",
                text(body)
            ),
            Self::Switch(e, [a, b, c]) => write!(
                f,
                "switch ({e} % 4) {{\ncase 0:\n{}default:\n{}case 1:\n{}}}",
                text(a),
                text(b),
                text(c)
            ),
            Self::Break => write!(f, "break;"),
            Self::Continue => write!(f, "continue;"),
            Self::Return(e) => write!(f, "return {e};"),
        }
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, body) in self.0.iter().enumerate() {
            writeln!(
                f,
                "__device__ unsigned f{index}(unsigned *out, unsigned v2, unsigned v3) {{"
            )?;
            writeln!(f, "unsigned v0 = 1, v1 = 2;\n{}return v0 + v1 + v2 + v3;\n}}", text(body))?;
        }
        writeln!(f, "__global__ void start(unsigned *out, unsigned n) {{")?;
        writeln!(
            f,
            "out[threadIdx.x] ^= f{}(out + threadIdx.x, n, blockDim.x + 3);\n}}",
            self.0.len() - 1
        )
    }
}

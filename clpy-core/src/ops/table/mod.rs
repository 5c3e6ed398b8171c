//! The table of operations. A ufunc is one row: a name, dtype loops and an expression.

use std::sync::LazyLock;

use super::Ufunc;

/// Declares each row as a static, and `ROWS` as the list of them.
macro_rules! table {
    ($($(#[$doc:meta])* $name:ident = $row:expr;)*) => {
        $($(#[$doc])*
        pub static $name: std::sync::LazyLock<$crate::ops::Ufunc> =
            std::sync::LazyLock::new(|| $row.finish());)*

        pub(super) static ROWS: &[(&str, &std::sync::LazyLock<$crate::ops::Ufunc>)] =
            &[$((stringify!($name), &$name)),*];
    };
}

mod arithmetic;
mod floating;
mod limits;
mod logic;
mod order;
mod random;
mod special;
mod transcendental;

pub use arithmetic::*;
pub use floating::*;
pub use logic::*;
pub use order::*;
pub use random::*;
pub use transcendental::*;

static TOPICS: &[&[(&str, &LazyLock<Ufunc>)]] = &[
    arithmetic::ROWS,
    floating::ROWS,
    logic::ROWS,
    order::ROWS,
    random::ROWS,
    special::ROWS,
    special::ELEMENTARY_ROWS,
    transcendental::ROWS,
];

/// The ufunc of this name. Its loops are made on first use.
pub fn named(name: &str) -> Option<&'static LazyLock<Ufunc>> {
    let mut rows = TOPICS.iter().copied().flatten();
    rows.find(|row| row.0.eq_ignore_ascii_case(name)).map(|row| row.1)
}

/// Every ufunc.
pub fn all() -> impl Iterator<Item = &'static Ufunc> {
    TOPICS.iter().copied().flatten().map(|row| &**row.1)
}

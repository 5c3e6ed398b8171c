//! IEEE 754 binary64 for OpenCL devices that have none.
//!
//! ```text
//! OpenCL C -> tokens -> preprocessor -> syntax, with types -> OpenCL C without `double`
//! ```
//!
//! A `double` becomes the `ulong` of its bits, so memory, structs and arguments keep their layout.
//! Each operation on one becomes a call into `library/`, of which the output holds what it uses.
//! Whatever might be a `double` and is not understood is refused.

mod builtins;
mod expression;
mod library;
mod operations;
mod preprocessor;
mod syntax;
mod tokens;
mod types;

use preprocessor::Preprocessor;
use syntax::Rewriter;
pub use tokens::{Token, split};

/// Why a source has no software form.
#[derive(Clone, Debug)]
pub struct Error(String);

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the device has no float64, and {}", self.0)
    }
}

impl std::error::Error for Error {}

type Result<T> = std::result::Result<T, Error>;

macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::Error(format!($($message)+)))
    };
}
use refuse;

pub struct Rewritten {
    pub source: String,
    /// Whether it calls the library, and does not only move doubles about.
    pub computes: bool,
}

/// Reading recurses as deeply as the source nests. Only the part in use is committed.
const STACK_BYTES: usize = 1 << 28;

/// `source` without `double`, or `None` if it names none. The names that this adds start with
/// `prefix`. Macros that only a driver defines count as undefined.
pub fn rewrite(source: &str, prefix: &str) -> Result<Option<Rewritten>> {
    if !source.contains("double") && !source.contains(preprocessor::EXTENSION) {
        return Ok(None);
    }
    let run = || {
        let mut preprocessor = Preprocessor::new()?;
        let tokens = preprocessor.read(source)?;
        if !preprocessor.enables_fp64
            && !tokens.iter().any(|token| types::names_double(&token.text))
        {
            return Ok(None);
        }
        let mut prefix = format!("{prefix}f64_");
        while source.contains(&prefix) {
            prefix.push('x');
        }
        let mut rewriter = Rewriter::new(tokens, prefix);
        rewriter.file()?;
        let computes = !rewriter.library.text.is_empty();
        Ok(Some(Rewritten { source: rewriter.library.text + &rewriter.text + "\n", computes }))
    };
    std::thread::scope(|scope| {
        match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(error) => refuse!("no thread could be started to rewrite a kernel: {error}"),
        }
    })
}

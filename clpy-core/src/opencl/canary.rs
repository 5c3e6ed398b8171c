//! Finds out when a driver has cut a kernel's loops short.
//!
//! Mesa's llvmpipe gives all the loops of a work-item 65,535 turns between them, and after that
//! ends each loop at its first turn without a word. So each kernel ends with a loop of two turns,
//! and sets a flag if that one is cut too.

use parking_lot::Mutex;

use super::{Buffer, Context, LOOPS_CUT_SHORT, Queue, Result, Status};

const PARAMETER: &str = "volatile global int* clpy_flag";
const CHECK: &str = "void clpy_check_loops(volatile global int* flag) { \
    int turns = 0; while (turns < 2 + *flag) turns++; if (turns < 2) *flag = 1; } ";
const CALL: &str = " clpy_check_loops(clpy_flag)";

/// The flag of a program's kernels, which take it as their last argument.
#[derive(Debug)]
pub struct Canary(pub(super) Mutex<Buffer>);

impl Canary {
    pub fn new(context: &Context) -> Result<Self> {
        Ok(Self(Mutex::new(Buffer::with_contents(context, &[0; 4])?)))
    }

    /// Makes each kernel of `source` take the flag, and check its loops wherever it ends.
    pub fn plant(source: &str) -> String {
        let tokens = softfloat::split(&source.replace("\\\n", ""), true);
        let mut words: Vec<_> = tokens.iter().map(|token| token.text.to_string()).collect();
        let (mut depth, mut is_in_kernel) = (0, false);
        for (at, token) in tokens.iter().enumerate() {
            match (&*token.text, is_in_kernel) {
                ("kernel" | "__kernel" | "KERNEL", _) => is_in_kernel = true,
                ("{", true) if depth == 0 => match &*tokens[at - 2].text {
                    "(" | "void" => words[at - 2] = words[at - 2].replace("void", "") + PARAMETER,
                    _ => words[at - 2] += &format!(", {PARAMETER}"),
                },
                ("return", true) => words[at] += CALL,
                ("}", true) if depth == 1 => {
                    (words[at], is_in_kernel) = (format!("{CALL}; }}"), false);
                }
                _ => {}
            }
            depth += i32::from(&*token.text == "{") - i32::from(&*token.text == "}");
        }
        let spaced = tokens.iter().zip(&words).flat_map(|(token, word)| [&*token.before, word]);
        [CHECK, "\n"].into_iter().chain(spaced).chain(["\n"]).collect()
    }

    /// Waits for the launch that was given `flag`, and fails if its loops were cut.
    pub(super) fn check(flag: &Buffer, queue: &Queue) -> Result<()> {
        let mut bytes = [0; 4];
        queue.read(flag, 0, &mut bytes)?;
        if bytes == [0; 4] {
            return Ok(());
        }
        queue.fill(flag, bytes.len(), 0)?;
        queue.finish()?;
        Err(Status { call: "a kernel", code: LOOPS_CUT_SHORT })
    }
}

//! The arguments of a GPU kernel that indexes them at run time: a sequence, or the interpreter.
//!
//! AMD's and Intel's compilers would give each work-item a copy of them in private memory. So one
//! work-item copies them to local memory. The first word also says how many words are in use.

use super::emit::{Source, line};
use crate::device::{Capabilities, Schedule};

/// The bits of the first word that are its own.
const OWN_BITS: u32 = 48;
/// Words are copied this many at a time.
const BLOCK: usize = 16;

/// The name of the kernel's parameter of type `Words`.
pub fn parameter(device: &Capabilities) -> &'static str {
    if device.schedule == Schedule::Gpu { "given" } else { "words" }
}

/// Marks the first `used` of a launch's words as those that the kernel reads.
pub fn mark_used(words: &mut [u64], used: usize, device: &Capabilities) {
    if device.schedule == Schedule::Gpu {
        words[0] |= (used as u64) << OWN_BITS;
    }
}

/// Defines `words`, and `BUFFER(k)` as the parameter `{prefix}{k}`.
pub fn share(
    source: &mut Source,
    words: usize,
    (prefix, buffers): (&str, usize),
    device: &Capabilities,
) {
    source.push("local Words words;");
    if device.fixed_addresses {
        line!(source, "global uchar* local buffers[{buffers}];\n#define BUFFER(k) buffers[k]");
    } else {
        let choices: String =
            (1..buffers).map(|k| format!("(k) == {k} ? {prefix}{k} : ")).collect();
        line!(source, "#define BUFFER(k) ({choices}{prefix}0)");
    }
    source.push("if (get_local_id(0) == 0) {");
    for k in (0..buffers).filter(|_| device.fixed_addresses) {
        line!(source, "buffers[{k}] = {prefix}{k};");
    }
    line!(source, "const int used = given.word[0] >> {OWN_BITS};");
    line!(source, "words.word[0] = given.word[0] & {:#x}L;", (1_u64 << OWN_BITS) - 1);
    for first in (0..words).step_by(BLOCK) {
        let block = first.max(1)..words.min(first + BLOCK);
        let copies: String =
            block.map(|k| format!("words.word[{k}] = given.word[{k}]; ")).collect();
        line!(source, "if (used > {first}) {{ {copies}}}");
    }
    source.push("}\nbarrier(CLK_LOCAL_MEM_FENCE);");
}

//! Random kernels must give the values that a reference interpreter does.
//!
//! `PROPTEST_CASES` asks for more of them, and `PROPTEST_RNG_SEED` for others.

mod program;
mod reference;

use clpy_core::device::Device;
use corpus::{Script, Session};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use reference::THREADS;

fn check(program: &program::Program) -> anyhow::Result<()> {
    let mut source = String::new();
    for n in [0, 7] {
        let expected = reference::run(program, n).map(|value| value.to_string()).join(" ");
        source += &format!(
            "//> uint out[{THREADS}]\n//> run start<<<1, {THREADS}>>>(out, {n})\n//> expect out = {expected}\n"
        );
    }
    source += &program.to_string();
    let script = Script::parse(&source)?;
    let translation = ultima::translate("random.cu", source.as_bytes(), &script.options)?;
    let mut session = Session::new(Device::get(0)?, &translation, &script.options)?;
    script.steps.iter().try_for_each(|step| session.step(step))
}

fn config() -> Config {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = 16;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn divergent_threads_meet_at_barriers(program in program::program()) {
        check(&program).map_err(|error| TestCaseError::fail(format!("{error:#}\n{program}")))?;
    }
}

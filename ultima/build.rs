fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The headers are compiled in, and cargo would not notice a new one.
    println!("cargo::rerun-if-changed=include");
    lalrpop::Configuration::new().use_cargo_dir_conventions().emit_rerun_directives(true).process()
}

fn main() {
    // The headers are compiled in, and cargo would not notice a new one.
    println!("cargo::rerun-if-changed=include");
}

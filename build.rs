fn main() {
    // `include_dir!` does not tell Cargo which files it embeds.
    for folder in ["src/web/assets"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}

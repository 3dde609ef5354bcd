use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => [path.with_extension("rs")].into_iter().filter(|file| file.is_file()).collect(),
    }
}

/// The modules in the order of the contributor's page.
fn layout() -> Vec<&'static str> {
    let rows = include_str!("../../CONTRIBUTING.md").lines().filter_map(|line| line.strip_prefix("| `"));
    rows.map(|row| row.split('`').next().unwrap()).collect()
}

#[test]
fn no_module_reaches_back_up() {
    let (src, layout) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), layout());
    let mut modules: Vec<_> = src.read_dir().unwrap().map(|entry| entry.unwrap().path().with_extension("")).collect();
    modules.retain(|module| !module.ends_with("lib") && !module.ends_with("main"));
    for module in modules {
        let place = layout.iter().position(|name| module.ends_with(name)).expect("the page lists every module");
        for file in sources(&module) {
            let text = std::fs::read_to_string(&file).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<String>();
            for later in &layout[place + 1..] {
                assert!(!code.contains(&format!("crate::{later}::")), "{} uses {later}", file.display());
            }
        }
    }
}

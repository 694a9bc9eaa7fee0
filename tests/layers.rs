//! Each module imports only from those below it.

use std::path::Path;

/// From the bottom up.
const LAYERS: [&str; 13] = [
    "math", "codec", "rules", "map", "path", "script", "sim", "ai", "setup", "driver", "netplay",
    "client", "cli",
];

fn check(path: &Path, above: &[&str]) {
    if path.is_dir() {
        return path.read_dir().unwrap().for_each(|entry| check(&entry.unwrap().path(), above));
    }
    let source = std::fs::read_to_string(path).unwrap();
    for layer in above {
        assert!(!source.contains(&format!("crate::{layer}::")), "{} uses {layer}", path.display());
        assert!(!source.contains(&format!("crate::{layer};")), "{} uses {layer}", path.display());
    }
    assert!(!source.contains("use crate::{"), "{} hides its imports in braces", path.display());
}

#[test]
fn a_module_imports_only_from_those_below_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for entry in
        source.read_dir().unwrap().map(Result::unwrap).filter(|entry| entry.path().is_dir())
    {
        let layer = LAYERS.iter().position(|layer| entry.file_name() == *layer);
        check(&entry.path(), &LAYERS[layer.expect("every module has a layer") + 1..]);
    }
}

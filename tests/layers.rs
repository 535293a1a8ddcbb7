//! Each layer uses only those before it, and only one layer may use the window's crates or rayon.

use std::path::{Path, PathBuf};

const LAYERS: [&str; 10] =
    ["math", "model", "physics", "run", "engine", "analysis", "files", "embed", "cli", "workbench"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn layers_point_one_way() {
    let mut checked = 0;
    for (depth, layer) in LAYERS.into_iter().enumerate() {
        let mut forbidden: Vec<String> = LAYERS[depth + 1..].iter().map(|later| format!("crate::{later}")).collect();
        let barred: &[&str] = match layer {
            "workbench" => &["crate::cli", "rayon::"],
            "analysis" => &["egui", "rfd::"],
            "files" => &["egui", "rfd::", "rayon::", "crate::engine"],
            _ => &["egui", "rfd::", "rayon::"],
        };
        forbidden.extend(barred.iter().map(|name| (*name).to_owned()));
        for path in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)) {
            if path.to_string_lossy().rsplit("src").next().is_some_and(|inner| inner.contains("tests")) {
                continue;
            }
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let used =
                |name: &&String| code.lines().any(|line| !line.trim_start().starts_with("//") && line.contains(*name));
            assert_eq!(forbidden.iter().find(used), None, "in {}", path.display());
            checked += 1;
        }
    }
    assert!(checked > 50);
}

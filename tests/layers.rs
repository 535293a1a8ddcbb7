//! Each layer uses only those before it, and only a few may use the window's crates, rayon or the clock.
//!
//! Paths are read from the source's tokens and resolved, so neither braces nor `super` hide one.

#![allow(clippy::unwrap_used, reason = "helpers of tests")]

use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// From the bottom up.
const LAYERS: &[&str] = &[
    "ambiguity",
    "text",
    "error",
    "progress",
    "math",
    "model",
    "physics",
    "run",
    "camera",
    "files",
    "engine",
    "game",
    "measure",
    "track",
    "audit",
    "figure",
    "lab",
    "foreign",
    "open",
    "export",
    "embed",
    "cli",
    "workbench::jobs",
    "workbench::recovery",
    "workbench::state",
    "workbench::panes",
    "workbench::preferences",
    "workbench::screen",
    "workbench::app",
    "workbench",
];

/// Layers that may not use one that is below them.
const KEPT_APART: &[(&str, &str)] =
    &[("run", "physics"), ("files", "physics"), ("engine", "files"), ("foreign", "engine"), ("workbench", "cli")];

/// Modules that use the crate's root, and no layer.
const BINDINGS: &[&str] = &["embed::js", "embed::python"];

/// Outside code, and the only layers that may use it.
const RESERVED: &[(&str, &[&str])] = &[
    ("egui", &["workbench::panes", "workbench::screen", "workbench::app", "workbench"]),
    ("egui_plot", &["workbench::panes"]),
    ("eframe", &["workbench::preferences", "workbench::app", "workbench"]),
    ("rfd", &["workbench::panes"]),
    ("rayon", &["track", "audit", "lab", "embed"]),
    ("std::time::Instant", &["measure", "lab", "workbench::panes", "workbench::app"]),
];

fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

fn depth_of(path: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| is_within(path, layer))
}

/// Every path in some code of `module`, with `self` and `super` resolved and braces multiplied out.
fn paths(code: TokenStream, module: &[String], prefix: &[String], found: &mut Vec<String>) {
    let tokens: Vec<TokenTree> = code.into_iter().collect();
    let word = |index: Option<usize>| index.and_then(|index| tokens.get(index)).map(ToString::to_string);
    let mut path = prefix.to_vec();
    for (index, token) in tokens.iter().enumerate() {
        let continues = [1, 2].iter().all(|back| word(index.checked_sub(*back)).as_deref() == Some(":"));
        match token {
            TokenTree::Punct(mark) if mark.as_char() == ':' => continue,
            TokenTree::Group(group) if continues && group.delimiter() == Delimiter::Brace => {
                paths(group.stream(), module, &std::mem::take(&mut path), found);
                continue;
            }
            TokenTree::Group(group) if word(index.checked_sub(2)).as_deref() == Some("mod") => {
                let name = tokens[index - 1].to_string();
                if name != "tests" {
                    paths(group.stream(), &[module, &[name]].concat(), &[], found);
                }
            }
            TokenTree::Group(group) => paths(group.stream(), module, &[], found),
            _ => {}
        }
        if !continues {
            if path.len() > prefix.len().max(1) {
                found.push(resolved(&path, module));
            }
            path = prefix.to_vec();
        }
        if let TokenTree::Ident(name) = token {
            path.push(name.to_string());
        } else if continues {
            path.push("*".into());
        }
    }
    if path.len() > prefix.len().max(1) {
        found.push(resolved(&path, module));
    }
}

fn resolved(path: &[String], module: &[String]) -> String {
    let mut whole = Vec::new();
    if ["self", "super"].contains(&path[0].as_str()) {
        whole.push("crate");
        whole.extend(module.iter().map(String::as_str));
    }
    for step in path {
        match step.as_str() {
            "self" => {}
            "super" => drop(whole.pop()),
            name => whole.push(name),
        }
    }
    whole.join("::")
}

/// The paths that `module` must not use.
fn breaches(module: &str, code: &str) -> Vec<String> {
    let depth = depth_of(module).unwrap_or_else(|| panic!("{module} is in no layer"));
    let layer = LAYERS[depth];
    let mut found = Vec::new();
    paths(code.parse().unwrap(), &module.split("::").map(str::to_owned).collect::<Vec<_>>(), &[], &mut found);
    found.retain(|path| match path.strip_prefix("crate::") {
        Some(inner) if let Some(binding) = BINDINGS.iter().find(|binding| is_within(module, binding)) => {
            // `audit` alone is the function.
            depth_of(inner).is_some() && inner != "audit" && !is_within(inner, binding)
        }
        // The crate's root re-exports from every layer, so it counts as above them all.
        Some(inner) => {
            let is_barred = |&(user, used): &(&str, &str)| is_within(layer, user) && is_within(inner, used);
            depth_of(inner).is_none_or(|used| used > depth) || KEPT_APART.iter().any(is_barred)
        }
        None => RESERVED.iter().any(|(name, users)| is_within(path, name) && !users.contains(&layer)),
    });
    found
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

#[test]
fn layers_point_one_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut checked = 0;
    for file in sources(&root) {
        let inner = file.strip_prefix(&root).unwrap().with_extension("");
        let steps: Vec<_> = inner.iter().map(|step| step.to_str().unwrap()).filter(|step| *step != "mod").collect();
        if steps.contains(&"tests") || steps == ["lib"] || steps == ["main"] {
            continue;
        }
        let code = std::fs::read_to_string(&file).unwrap();
        assert_eq!(breaches(&steps.join("::"), &code), [""; 0], "in {}", file.display());
        checked += 1;
    }
    assert!(checked > 100);
}

#[test]
fn no_way_of_writing_a_path_hides_it() {
    for (module, code, breach) in [
        ("files::json", "use crate::{math::brief, engine::{self, Simulator}};", "crate::engine::Simulator"),
        ("files::json", "use super::super::physics::*;", "crate::physics::*"),
        ("model::ball", "mod inner { use super::super::super::run::Run; }", "crate::run::Run"),
        ("model", "fn f() { println!(\"{}\", crate::lab::soak::BATCH); }", "crate::lab::soak::BATCH"),
        ("model", "use crate::Recording;", "crate::Recording"),
        ("embed::python::run", "use crate::{Scene, engine::play};", "crate::engine::play"),
        ("engine", "use std::{fmt, time::{Duration, Instant}};", "std::time::Instant"),
        ("workbench::state::edit", "fn f(ui: &egui::Ui) {}", "egui::Ui"),
        ("workbench::jobs", "use super::state::State;", "crate::workbench::state::State"),
    ] {
        assert!(breaches(module, code).contains(&breach.to_owned()), "{code}: {:?}", breaches(module, code));
    }
    let allowed = "// crate::cli\nuse super::{Ball, rows::PARAMS}; use crate::math; mod tests { use crate::lab; }";
    assert_eq!(breaches("model::scene", allowed), [""; 0]);
}

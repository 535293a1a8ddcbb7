//! Each layer uses only those below it, no files of a folder use each other in a circle, and only a few layers may use
//! the window's crates, rayon or the clock.
//!
//! Paths are read from the source's tokens and resolved, so neither braces nor `super` hide one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// From the bottom up.
const LAYERS: &[&str] = &[
    "ambiguity",
    "text",
    "progress",
    "error",
    "sim::math",
    "sim::model",
    "sim::physics",
    "sim::run",
    "sim::engine",
    "sim::rules",
    "sim",
    "track",
    "formats",
    "lab",
    "output::figure",
    "output::export",
    "output",
    "validation",
    "embed",
    "cli",
    "workbench::jobs",
    "workbench::recovery",
    "workbench::state",
    "workbench::panes",
    "workbench::preferences",
    "workbench::screen",
    "workbench::guard",
    "workbench::app",
    "workbench",
];

/// Layers that may not use one that is below them.
const KEPT_APART: &[(&str, &str)] = &[("sim::run", "sim::physics"), ("formats", "sim::engine"), ("workbench", "cli")];

/// Folders whose files describe one thing between them, and so may use each other in a circle.
const ONE_WHOLE: &[&str] = &["sim::model", "workbench::state"];

/// Modules that use the crate's root, and no layer.
const BINDINGS: &[&str] = &["embed::js", "embed::python"];

/// Outside code, and the only layers that may use it.
const RESERVED: &[(&str, &[&str])] = &[
    ("egui", &["workbench::panes", "workbench::screen", "workbench::guard", "workbench::app", "workbench"]),
    ("egui_plot", &["workbench::panes"]),
    ("eframe", &["workbench::preferences", "workbench::app", "workbench"]),
    ("rfd", &["workbench::panes", "workbench::app", "workbench"]),
    ("rayon", &["lab", "output::figure", "embed"]),
    ("std::time::Instant", &["lab", "workbench::panes", "workbench::app"]),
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

fn paths_in(module: &str, code: &str) -> Vec<String> {
    let mut found = Vec::new();
    paths(code.parse().unwrap(), &module.split("::").map(str::to_owned).collect::<Vec<_>>(), &[], &mut found);
    found
}

/// The paths that `module` must not use.
fn breaches(module: &str, code: &str) -> Vec<String> {
    let depth = depth_of(module).unwrap_or_else(|| panic!("{module} is in no layer"));
    let layer = LAYERS[depth];
    let mut found = paths_in(module, code);
    found.retain(|path| match path.strip_prefix("crate::") {
        Some(inner) if let Some(binding) = BINDINGS.iter().find(|binding| is_within(module, binding)) => {
            depth_of(inner).is_some() && !is_within(inner, binding)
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

/// The code of each module, by its path. Tests and the crate's root are left out.
fn modules() -> BTreeMap<String, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = BTreeMap::new();
    for file in sources(&root) {
        let inner = file.strip_prefix(&root).unwrap().with_extension("");
        let steps: Vec<_> = inner.iter().map(|step| step.to_str().unwrap()).filter(|step| *step != "mod").collect();
        if !steps.contains(&"tests") && steps != ["lib"] && steps != ["main"] {
            modules.insert(steps.join("::"), std::fs::read_to_string(&file).unwrap());
        }
    }
    assert!(modules.len() > 100);
    modules
}

/// The members of a folder, files and folders alike, that use each other in a circle. Its `mod.rs` is not a member.
fn circle_in(folder: &str, modules: &BTreeMap<String, String>) -> Vec<String> {
    let first_step = |path: &str| path.split("::").next().unwrap().to_owned();
    let step_inside = |path: &str| Some(first_step(path.strip_prefix(folder)?.strip_prefix("::")?));
    let is_a_member = |name: &String| modules.contains_key(&format!("{folder}::{name}"));
    let own_paths = paths_in(folder, &modules[folder]);
    let exporter = |name: &str| {
        let exports = own_paths.iter().filter(|path| path.ends_with(&format!("::{name}")));
        exports.map(|path| first_step(path)).find(is_a_member)
    };
    let mut uses = BTreeMap::<String, BTreeSet<String>>::new();
    for (module, code) in modules {
        let Some(member) = step_inside(module) else { continue };
        let names = paths_in(module, code).into_iter().filter_map(|path| step_inside(path.strip_prefix("crate::")?));
        let used = names.filter_map(|name| if is_a_member(&name) { Some(name) } else { exporter(&name) });
        uses.entry(member.clone()).or_default().extend(used.filter(|used| *used != member));
    }
    // A member that uses none of the rest, or that none of them uses, is in no circle.
    loop {
        let is_used = |member: &String| uses.values().any(|used| used.contains(member));
        let is_free = |member: &&String| !is_used(member) || !uses[*member].iter().any(|used| uses.contains_key(used));
        let Some(free) = uses.keys().find(is_free).cloned() else { return uses.into_keys().collect() };
        uses.remove(&free);
    }
}

#[test]
fn layers_point_one_way() {
    let breaches_of = |(module, code): (String, String)| {
        breaches(&module, &code).into_iter().map(move |path| format!("{module} uses {path}"))
    };
    assert_eq!(modules().into_iter().flat_map(breaches_of).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn no_folder_has_a_circle() {
    let modules = modules();
    let folders = modules.keys().filter(|folder| !ONE_WHOLE.contains(&folder.as_str()));
    let circles = folders.map(|folder| (folder, circle_in(folder, &modules))).filter(|(_, circle)| !circle.is_empty());
    assert_eq!(circles.collect::<Vec<_>>(), []);
}

#[test]
fn a_circle_is_found_even_through_a_re_export() {
    let modules = [
        ("lab", "pub use b::Thing;"),
        ("lab::a", "use super::Thing;"),
        ("lab::b", "mod inner;"),
        ("lab::b::inner", "use crate::lab::{a::f, c::g};"),
        ("lab::c", ""),
    ];
    let modules = modules.map(|(module, code)| (module.to_owned(), code.to_owned())).into();
    assert_eq!(circle_in("lab", &modules), ["a", "b"]);
}

#[test]
fn no_way_of_writing_a_path_hides_it() {
    for (module, code, breach) in [
        ("sim::run", "use crate::sim::{math::brief, engine::{self, Simulator}};", "crate::sim::engine::Simulator"),
        ("formats::json", "use super::super::lab::*;", "crate::lab::*"),
        ("sim::model::ball", "mod inner { use super::super::super::run::Run; }", "crate::sim::run::Run"),
        ("track", "fn f() { println!(\"{}\", crate::lab::soak::BATCH); }", "crate::lab::soak::BATCH"),
        ("track", "use crate::Recording;", "crate::Recording"),
        ("embed::python::run", "use crate::{Scene, sim::engine::play};", "crate::sim::engine::play"),
        ("sim::engine", "use std::{fmt, time::{Duration, Instant}};", "std::time::Instant"),
        ("workbench::state::edit", "fn f(ui: &egui::Ui) {}", "egui::Ui"),
        ("workbench::jobs", "use super::state::State;", "crate::workbench::state::State"),
    ] {
        assert!(breaches(module, code).contains(&breach.to_owned()), "{code}: {:?}", breaches(module, code));
    }
    let allowed = "// crate::cli\nuse super::{Ball, rows::PARAMS}; use crate::sim::math; mod tests { use crate::lab; }";
    assert_eq!(breaches("sim::model::scene", allowed), [""; 0]);
}

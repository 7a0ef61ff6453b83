//! The source against the architecture page: imports run one way, and no folder holds a circle.

use crate::harness::*;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A module's path below the crate, such as `["engine", "judge"]`.
type Module = Vec<String>;

/// Each module under `src/`, with its code less its comments, visibilities and unit tests.
fn modules() -> BTreeMap<Module, String> {
    let no_import = Regex::new(r"(?m)^\s*//.*$|pub\(in [\w:]+\)").unwrap();
    let mut modules = BTreeMap::new();
    for (name, bytes) in files_under(&Path::new(ROOT).join("src")) {
        let Some(path) = name.strip_suffix(".rs") else {
            continue;
        };
        if ["lib", "main"].contains(&path) {
            continue;
        }

        let text = String::from_utf8(bytes).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let module = path.trim_end_matches("/mod").split('/').map(String::from);
        modules.insert(
            module.collect(),
            no_import.replace_all(code, "").into_owned(),
        );
    }
    modules
}

/// The paths that a module names from `crate::` or `super::`, with each `{…}` list spread out.
fn paths_named(module: &Module, code: &str) -> Vec<Module> {
    let path = Regex::new(r"\b(crate|super)::((?:\w+::)*)(\w+|\{[^;]*\})").unwrap();
    let mut paths = Vec::new();
    for found in path.captures_iter(code) {
        let list = found[3].trim_matches(['{', '}']);
        for last in list.split(',').filter(|last| !last.trim().is_empty()) {
            let mut whole = match &found[1] {
                "super" => module[..module.len() - 1].to_vec(),
                _ => Vec::new(),
            };
            for part in format!("{}{}", &found[2], last.trim()).split("::") {
                match part {
                    "super" => _ = whole.pop(),
                    "" | "self" => {}
                    _ => whole.push(part.into()),
                }
            }
            paths.push(whole);
        }
    }
    paths
}

/// Each pair of a module and one that it imports from. A folder imports from those in it.
fn imports() -> BTreeSet<(Module, Module)> {
    let modules = modules();
    let mut imports = BTreeSet::new();
    for (module, code) in &modules {
        if module.len() > 1 {
            imports.insert((module[..module.len() - 1].to_vec(), module.clone()));
        }
        for mut path in paths_named(module, code) {
            while !path.is_empty() && !modules.contains_key(&path) {
                path.pop();
            }
            if !path.is_empty() && path != *module {
                imports.insert((module.clone(), path));
            }
        }
    }
    imports
}

/// The row of each top module in the page's table. The first row is 0.
fn rows() -> BTreeMap<String, usize> {
    let page = std::fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let (_, table) = page.split_once("| module | job |\n|---|---|\n").unwrap();

    let mut rows = BTreeMap::new();
    for (index, row) in table
        .lines()
        .take_while(|line| !line.is_empty())
        .enumerate()
    {
        let names = row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
        rows.extend(names.map(|name| (name.to_owned(), index)));
    }
    rows
}

#[test]
fn each_row_of_the_house_imports_only_from_those_below() {
    let rows = rows();
    let tops: BTreeSet<String> = modules()
        .into_keys()
        .map(|mut module| module.remove(0))
        .collect();
    assert_eq!(Vec::from_iter(rows.keys()), Vec::from_iter(&tops));

    let mut crossings = imports();
    crossings.retain(|(from, to)| from[0] != to[0]);
    assert!(crossings.len() > 100, "the imports were not found");

    crossings.retain(|(from, to)| rows[&from[0]] >= rows[&to[0]]);
    assert!(crossings.is_empty(), "{crossings:#?}");
}

#[test]
fn no_folder_holds_a_circle() {
    // An import counts between the two entries of the deepest folder that holds both modules.
    let mut edges = BTreeSet::new();
    for (from, to) in imports() {
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        let [from, to] = [from, to].map(|module| module[..module.len().min(shared + 1)].join("::"));
        edges.insert((from, to));
    }

    let mut in_circles = edges.clone();
    in_circles.retain(|(from, to)| leads_to(&edges, to, from));
    assert!(in_circles.is_empty(), "{in_circles:?}");
}

fn leads_to(edges: &BTreeSet<(String, String)>, start: &String, goal: &String) -> bool {
    let mut seen = BTreeSet::from([start]);
    let mut pending = vec![start];
    while let Some(module) = pending.pop() {
        for (from, to) in edges {
            if from == module && seen.insert(to) {
                pending.push(to);
            }
        }
    }
    seen.contains(goal)
}

#[test]
fn only_the_command_line_prints() {
    let printing = Regex::new(r"\be?print(ln)?!|\b(io|anstream)::std(out|err)\(").unwrap();
    let mut printers = modules();
    printers.retain(|_, code| printing.is_match(code));

    // The probe helper and the driver of calls are compiled into students' programs.
    printers.retain(|module, _| !module.last().unwrap().starts_with("fairmark"));
    // It writes such a program.
    printers.retain(|module, _| module[..] != ["language", "rust", "debugging"]);

    let tops: BTreeSet<&str> = printers.keys().map(|module| module[0].as_str()).collect();
    assert_eq!(Vec::from_iter(tops), ["cli"]);
}

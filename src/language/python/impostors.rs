//! Finds the student's files that Python would import in place of the course's or the library's.

use super::grammar::PythonGrammar;
use crate::language::plan::{Sources, starting_source};
use crate::language::syntax::{Grammar, Parsed, Scope, bindings};
use crate::results::Choice;
use crate::support::error::Result;
use std::collections::HashSet;

/// The module of the probe helper, which is added after these files are left out.
const HELPER: &str = "fairmark.py";

pub fn leave_out(sources: &mut Sources) -> Result<()> {
    let mut course_files = Vec::from_iter(sources.course_files().cloned());
    if sources.is_probe {
        course_files.push(HELPER.into());
    }

    for own in sources.extras.clone() {
        let Some(module) = module_of(&own) else {
            continue;
        };

        if let Some(courses) = course_files
            .iter()
            .find(|it| is_hidden_by(it, &own, module))
        {
            sources.prefer(courses, &own);
        } else if hides_library(&own, module, sources) && !is_used(&own, module, sources)? {
            let note = Choice::HidesLibrary { file: own.clone() };
            sources.leave_out(&own, Some(note));
        }
    }
    Ok(())
}

/// The path of the module that a file is, such as `a/b` for `a/b.py` or `a/b/__init__.py`.
fn module_of(file: &str) -> Option<&str> {
    let (path, extension) = file.split_once('.')?;
    let is_code = matches!(extension, "py" | "pyc" | "so") || extension.ends_with(".so");
    is_code.then(|| path.strip_suffix("/__init__").unwrap_or(path))
}

/// A package is found before a module, and a module before a folder that has no `__init__.py`.
fn is_hidden_by(courses: &str, file: &str, module: &str) -> bool {
    let Some(its_module) = module_of(courses) else {
        return false;
    };
    let folder = format!("{module}/");
    its_module == module || (its_module.starts_with(&folder) && !file.starts_with(&folder))
}

/// Only the folder of the script that is started is searched before the library.
fn hides_library(file: &str, module: &str, sources: &Sources) -> bool {
    let name = module.rsplit('/').next().unwrap_or(module);
    let is_in_package = module.rsplit_once('/').is_some_and(|(folder, _)| {
        let marker = format!("{folder}/__init__.py");
        marker != file && sources.files.contains_key(&marker)
    });
    sources.tools.modules.contains(name) && !is_in_package
}

/// Whether the program may start at the file, or takes something from it that it has.
fn is_used(file: &str, module: &str, sources: &Sources) -> Result<bool> {
    let Some(parsed) = PythonGrammar.parse(sources.files[file].text()?) else {
        return Ok(true);
    };
    if is_start(file, &parsed, sources)? {
        return Ok(true);
    }

    let name = module.rsplit('/').next().unwrap_or(module);
    let offered = names_offered(&parsed, name);

    // What a package offers may lie in any of its files, and a broken file may offer anything.
    let may_offer_more = file.ends_with("/__init__.py")
        || parsed.root().has_error()
        || offered.contains("*")
        || offered.contains("__getattr__");
    for (other, blob) in &sources.files {
        if other == file || !other.ends_with(".py") {
            continue;
        }
        let Some(user) = PythonGrammar.parse(blob.text()?) else {
            return Ok(true);
        };

        let taken = names_taken(&user, name);
        let has_one = taken
            .iter()
            .any(|it| it == "*" || offered.contains(it.as_str()));
        if has_one || (may_offer_more && !taken.is_empty()) || is_quoted(&user.text, name) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The names that a module defines or imports. `*` stands for any.
fn names_offered(parsed: &Parsed, module: &str) -> HashSet<String> {
    let mut offered = HashSet::new();
    for binding in bindings(&PythonGrammar, parsed) {
        if binding.scope == Scope::File {
            offered.insert(binding.name.to_owned());
        }
    }

    for node in parsed.nodes() {
        if node.kind() == "global_statement" {
            offered.extend(parsed.tokens(node, |_| false).into_iter().map(String::from));
        }
        for alias in PythonGrammar.aliases(parsed, node) {
            // A `random.py` that imports from `random` means the library's, and gets nothing.
            if alias.path.first().is_none_or(|first| first != module) {
                offered.insert(alias.name.unwrap_or("*".into()));
                offered.extend(alias.path.into_iter().next());
            }
        }
    }
    offered
}

fn is_start(file: &str, parsed: &Parsed, sources: &Sources) -> Result<bool> {
    if sources.program.names(file) {
        return Ok(true);
    }
    if sources.listed.is_empty() || !PythonGrammar.can_start(file, parsed) {
        return Ok(false);
    }
    Ok(starting_source(sources, &PythonGrammar)? == file)
}

/// As for `importlib`, or for a program that is started by its file's name.
fn is_quoted(text: &str, name: &str) -> bool {
    ["import_module(", "__import__("]
        .iter()
        .any(|call| text.contains(call) && text.contains(name))
        || text.contains(&format!("{name}.py"))
}

/// The names that a file takes from a module, by `from` or after a dot. `*` stands for any.
fn names_taken(user: &Parsed, module: &str) -> Vec<String> {
    let mut taken = Vec::new();
    let mut spellings = Vec::new();
    for node in user.nodes() {
        for alias in PythonGrammar.aliases(user, node) {
            let Some(at) = alias.path.iter().position(|part| part == module) else {
                continue;
            };
            match (alias.path.get(at + 1), alias.name) {
                (Some(name), _) => taken.push(name.clone()),
                (None, Some(spelling)) => spellings.push(spelling),
                (None, None) => taken.push("*".into()),
            }
        }
    }

    // A module that is imported and never looked into is imported for what it does.
    let before_attributes = taken.len();
    for node in user.nodes().filter(|node| node.kind() == "attribute") {
        let object = user.field(node, "object").unwrap_or_default();
        if spellings.iter().any(|spelling| spelling == object) {
            taken.extend(user.field(node, "attribute").map(String::from));
        }
    }
    if !spellings.is_empty() && taken.len() == before_attributes {
        taken.push("*".into());
    }
    taken
}

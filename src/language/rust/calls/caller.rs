//! Makes a hand-in's Rust files into the program that calls their functions.

use super::adapters::{MODULE, PARENT, Writer};
use super::items::Items;
use super::notation::RustNotation;
use super::types::TYPES;
use crate::language::calls::{
    Callable, Caller, ErrorNames, Notation, Order, Stub, Suspect, Traits, in_braces, snake_case,
};
use crate::language::plan::Program;
use crate::language::rust::grammar::RustGrammar;
use crate::language::syntax::Grammar;
use crate::store::{Blob, Files};
use crate::support::error::Result;
use crate::support::files::base_name;
use std::collections::BTreeMap;

/// The crate root where the hand-in's files are not one crate by themselves.
const OWN_ROOT: &str = "fairmark_root.rs";

pub struct RustCaller;

impl Caller for RustCaller {
    fn traits(&self) -> Traits {
        Traits {
            types: Some(&TYPES),
            has_reflection: false,
            has_only_classes: false,
            has_bare_arrays: false,
            is_procedural: false,
            errors: Some(ErrorNames::Rust),
            usual_name: snake_case,
        }
    }

    fn notation(&self) -> &'static dyn Notation {
        &RustNotation
    }

    fn callables(&self, files: &Files) -> Result<Vec<Callable>> {
        let tree = Tree::of(files)?;
        Ok(tree
            .0
            .values()
            .flat_map(Items::callables)
            .cloned()
            .collect())
    }

    fn program(&self, order: &Order) -> Result<(Program, Files)> {
        let files = order.files();
        let tree = Tree::of(&files)?;
        let roots = tree.roots(order);
        let used = Vec::from_iter(roots.iter().flat_map(|root| tree.below(root)));
        let writer = Writer::new(order, &Vec::from_iter(used.iter().map(|it| &tree.0[*it])));

        let mut changed = BTreeMap::new();
        for &name in &used {
            let (items, mut text) = (&tree.0[name], files[name].text()?);
            if let Some(at) = items.main {
                text.insert_str(at, "own_");
            }
            let submodules = Vec::from_iter(tree.children(name).map(|(module, _)| module));
            changed.insert(name.as_str(), text + &writer.module(items, &submodules));
        }

        let root = match roots[..] {
            [only] => only.as_str(),
            _ => OWN_ROOT,
        };
        *changed.entry(root).or_insert_with(|| own_root(&roots)) += &format!(
            "fn main() -> ::std::io::Result<()> {{ ::fairmark_calls::serve(&{MODULE}::all()) }}\n"
        );

        let mut program = Program {
            sources: vec![root.to_owned()],
            flags: vec!["-Adead_code".into()],
            makes_calls: true,
            ..Program::default()
        };
        if order.has_stubs {
            program.flags.push("-Aunused".into());
        }
        let mut students = order.students.clone();
        for (name, text) in changed {
            let is_students = students.contains_key(name) && !order.provided.contains_key(name);
            let place = if is_students {
                &mut students
            } else {
                &mut program.replace
            };
            place.insert(name.to_owned(), Blob::new(text));
        }
        Ok((program, students))
    }

    fn stub(&self, text: &str, suspect: Suspect, exit_code: i32) -> Option<Stub> {
        let body = |code| format!("{{ ::std::process::exit({code}) }}");
        in_braces(&RustGrammar, text, suspect, body, exit_code)
    }
}

fn own_root(files: &[&String]) -> String {
    let (mut modules, mut adapters) = (String::new(), String::new());
    for (number, file) in files.iter().enumerate() {
        let stem = base_name(file).trim_end_matches(".rs");
        let is_name = stem.chars().all(|c| c.is_ascii_lowercase() || c == '_');
        let is_first = !files[..number]
            .iter()
            .any(|it| base_name(it) == base_name(file));
        let module = if is_name && is_first {
            format!("r#{stem}")
        } else {
            format!("file_{number}")
        };
        modules += &format!("#[path = {file:?}] mod {module};\n");
        adapters += &format!("{PARENT}::{module}::{MODULE}::all(), ");
    }
    format!(
        "{modules}mod {MODULE} {{ pub fn all() -> Vec<::fairmark_calls::Adapter> {{ \
         [{adapters}Vec::new()].concat() }} }}\n"
    )
}

/// Each source, by its name.
struct Tree(BTreeMap<String, Items>);

impl Tree {
    fn of(files: &Files) -> Result<Tree> {
        let mut tree = BTreeMap::new();
        for (name, blob) in files.iter().filter(|(name, _)| name.ends_with(".rs")) {
            let parsed = RustGrammar.parse(blob.text()?);
            let items = parsed.map(|parsed| Items::of(&parsed, name));
            tree.insert(name.clone(), items.unwrap_or_default());
        }
        Ok(Tree(tree))
    }

    /// The modules that a file declares, each with its own file.
    fn children(&self, file: &str) -> impl Iterator<Item = (&String, &String)> {
        let folder = file.strip_suffix(base_name(file)).unwrap_or_default();
        let own_folder = format!("{}/", file.trim_end_matches(".rs"));

        self.0[file].modules.iter().filter_map(move |module| {
            let places = [&own_folder, folder]
                .map(|it| [format!("{it}{module}.rs"), format!("{it}{module}/mod.rs")]);
            let mut found = places
                .iter()
                .flatten()
                .filter_map(|it| self.0.get_key_value(it));
            Some((module, found.find(|(name, _)| *name != file)?.0))
        })
    }

    /// A file, and all the modules under it.
    fn below<'a>(&'a self, root: &'a String) -> Vec<&'a String> {
        let mut found = vec![root];
        let mut next = 0;
        while let Some(file) = found.get(next) {
            let more = self.children(file).map(|(_, child)| child);
            let more = Vec::from_iter(more.filter(|it| !found.contains(it)));
            found.extend(more);
            next += 1;
        }
        found
    }

    /// Files that are no other's module, and under which all that is wanted lies. The widest come
    /// first, and a `main.rs` that only uses a `lib.rs` is none of them.
    fn roots(&self, order: &Order) -> Vec<&String> {
        let mut candidates = Vec::from_iter(self.0.keys());
        candidates.sort_by_key(|it| {
            (
                std::cmp::Reverse(self.below(it).len()),
                base_name(it) == "main.rs",
            )
        });

        let mut roots = Vec::new();
        let mut covered = Vec::new();
        for candidate in candidates {
            let below = self.below(candidate);
            let is_apart = !below.iter().any(|it| covered.contains(it));
            let offers_something =
                |it: &&String| order.wants_file(it) && self.0[*it].callables().count() > 0;
            if is_apart && (below.iter().any(offers_something) || self.0.len() == 1) {
                roots.push(candidate);
                covered.extend(below);
            }
        }
        roots
    }
}

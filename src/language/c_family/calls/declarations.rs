//! The functions, classes and types that the files of a C or C++ hand-in declare.

use super::declarator::CType;
use super::reader::{Found, Function, Reader, Struct};
use crate::language::calls::Callable;
use crate::language::syntax::Grammar;
use crate::store::Files;
use crate::support::error::Result;
use crate::support::files::base_name;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Declarations {
    /// Each is defined.
    pub functions: Vec<Function>,
    pub structs: Vec<Struct>,
    /// The file, the name and what it stands for.
    pub typedefs: Vec<(String, String, CType)>,
    /// For each file, the files of the hand-in that it includes.
    includes: BTreeMap<String, Vec<String>>,
}

impl Declarations {
    pub fn of(files: &Files, grammar: &dyn Grammar, is_cpp: bool) -> Result<Declarations> {
        let (mut all, mut found) = (Declarations::default(), Found::default());
        for (file, blob) in files {
            let Some(parsed) = grammar.parse(blob.text()?) else {
                continue;
            };
            let reader = Reader {
                parsed: &parsed,
                file,
                is_cpp,
            };
            for node in parsed.walk(parsed.root(), |it| it.kind() == "compound_statement") {
                reader.add(node, &mut found);
                for header in grammar.imports(&parsed, node) {
                    let own = files
                        .keys()
                        .filter(|it| base_name(it) == base_name(&header));
                    all.includes
                        .entry(file.clone())
                        .or_default()
                        .extend(own.cloned());
                }
            }
        }
        (all.functions, all.structs, all.typedefs) =
            (found.functions, found.structs, found.typedefs);
        all.join_prototypes();
        Ok(all)
    }

    pub fn callables(&self) -> Vec<Callable> {
        let functions = self.functions.iter().map(|it| &it.callable);
        let structs = self.structs.iter().map(|it| &it.callable);
        functions.chain(structs).cloned().collect()
    }

    /// A file, and all that it includes in turn.
    pub fn seen_from<'a>(&'a self, file: &'a String) -> Vec<&'a String> {
        let mut seen = vec![file];
        let mut next = 0;
        while let Some(&file) = seen.get(next) {
            for included in self.includes.get(file).into_iter().flatten() {
                if !seen.contains(&included) {
                    seen.push(included);
                }
            }
            next += 1;
        }
        seen
    }

    /// A prototype has the defaults and says what is public. The definition gives the place.
    fn join_prototypes(&mut self) {
        let (mut defined, prototypes): (Vec<Function>, Vec<Function>) =
            std::mem::take(&mut self.functions)
                .into_iter()
                .partition(|it| it.is_defined);

        for mut prototype in prototypes {
            let Some(place) = prototype.definition_among(&defined) else {
                continue;
            };
            let definition = &mut defined[place];
            if prototype.class.is_none() {
                let required = &mut definition.callable.required;
                *required = prototype.callable.required.min(*required);
                continue;
            }
            prototype.callable.file = definition.callable.file.clone();
            prototype.callable.line = definition.callable.line;
            prototype.callable.parameter_names = definition.callable.parameter_names.clone();
            prototype.callable.fields_set = definition.callable.fields_set.clone();
            prototype.returned = definition.returned.take();
            *definition = prototype;
        }

        // What is still defined under a class's name has no prototype.
        let is_class = |name: &String| self.structs.iter().any(|it| it.callable.name == *name);
        defined.retain(|it| !it.namespaces.iter().any(is_class));
        self.functions = defined;
    }
}

impl Function {
    /// Of overloads, the one whose types are spelt alike, or else the first.
    fn definition_among(&self, all: &[Function]) -> Option<usize> {
        let class = self.class.as_deref().and_then(|it| it.split('<').next());
        let is_candidate = |it: &Function| {
            it.is_defined
                && it.class.is_none()
                && it.callable.name == self.callable.name
                && it.parameters.len() == self.parameters.len()
                && class.is_none_or(|class| it.namespaces.last().is_some_and(|it| it == class))
        };
        let types = |it: &Function| {
            it.callable
                .parameters
                .concat()
                .replace(' ', "")
                .replace("std::", "")
        };
        let alike = all
            .iter()
            .position(|it| is_candidate(it) && types(it) == types(self));
        alike.or(all.iter().position(is_candidate))
    }
}

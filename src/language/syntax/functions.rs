//! Tells which function of a source a line is in.

use super::bindings::{Scope, bindings};
use super::grammar::{Grammar, Sort};
use super::parsed::line;
use std::ops::RangeInclusive;

/// Each named function's lines and its name, which has its type's before it.
pub struct Functions(Vec<(RangeInclusive<u32>, String)>);

impl Functions {
    /// `None` if the text cannot be parsed.
    pub fn of(grammar: &dyn Grammar, text: String) -> Option<Functions> {
        let parsed = grammar.parse(text)?;
        let mut functions = Vec::new();
        for binding in bindings(grammar, &parsed) {
            if binding.sort != Sort::Function {
                continue;
            }
            let name = match binding.scope {
                Scope::Type(owner) => [owner, binding.name].join(grammar.member_sign()),
                Scope::File | Scope::Function(_) => binding.name.to_owned(),
            };
            let last_line = binding.site.end_position().row as u32 + 1;
            functions.push((line(binding.site)..=last_line, name));
        }
        Some(Functions(functions))
    }

    pub fn first_lines(&self) -> impl Iterator<Item = (&String, u32)> {
        self.0.iter().map(|(lines, name)| (name, *lines.start()))
    }

    /// The innermost one.
    pub fn around(&self, line: u32) -> Option<&String> {
        let mut last_first = self.0.iter().rev();
        let (_, name) = last_first.find(|(lines, _)| lines.contains(&line))?;
        Some(name)
    }
}

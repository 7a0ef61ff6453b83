//! Which of the student's classes inherit from which.

use crate::language::syntax::{Binding, Parsed, Sort, children};
use std::collections::HashMap;

/// Kinds of node that list the bases of a class.
const BASE_LISTS: [&str; 5] = [
    "argument_list",
    "base_class_clause",
    "extends_interfaces",
    "super_interfaces",
    "superclass",
];

/// Kinds of node that hold the `T` of a base such as `List<T>`.
const TYPE_ARGUMENTS: [&str; 2] = ["template_argument_list", "type_arguments"];

/// Further heirs of one class are not looked at, which bounds the work on a hostile file.
const MAX_HEIRS: usize = 100;

/// By a class's name, those that name it as a base.
#[derive(Default)]
pub struct Heirs<'a>(HashMap<&'a str, Vec<&'a str>>);

impl<'a> Heirs<'a> {
    pub fn add(&mut self, file: &'a Parsed, class: &Binding<'a>) {
        if class.sort != Sort::Type {
            return;
        }
        let mut lists = children(class.site);
        lists.retain(|part| BASE_LISTS.contains(&part.kind()));

        for list in lists {
            for base in file.tokens(list, |node| TYPE_ARGUMENTS.contains(&node.kind())) {
                self.0.entry(base).or_default().push(class.name);
            }
        }
    }

    /// The class first, and then all that inherit from it at any remove.
    pub fn family_of(&self, class: &'a str) -> Vec<&'a str> {
        let mut family = vec![class];
        let mut next = 0;
        while let Some(&base) = family.get(next) {
            for heir in self.0.get(base).into_iter().flatten().take(MAX_HEIRS) {
                if family.len() < MAX_HEIRS && !family.contains(heir) {
                    family.push(heir);
                }
            }
            next += 1;
        }
        family
    }
}

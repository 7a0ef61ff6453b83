//! The names that a source gives to things, and where each name can be seen.

use super::grammar::{Grammar, Named, Sort};
use super::parsed::{Parsed, children};
use tree_sitter::Node;

/// Kinds of node whose names are seen only inside them.
const FUNCTIONS: [&str; 12] = [
    "function_definition",
    "function_item",
    "function_declarator",
    "method_declaration",
    "constructor_declaration",
    "lambda",
    "lambda_expression",
    "closure_expression",
    "list_comprehension",
    "set_comprehension",
    "dictionary_comprehension",
    "generator_expression",
];

/// Kinds of node whose names are the members of a type.
const TYPES: [&str; 12] = [
    "class_definition",
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "class_specifier",
    "struct_specifier",
    "union_specifier",
    "struct_item",
    "enum_item",
    "trait_item",
    "impl_item",
];

pub struct Binding<'a> {
    pub name: &'a str,
    pub token: Node<'a>,
    /// The whole declaration.
    pub site: Node<'a>,
    pub sort: Sort,
    pub scope: Scope<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scope<'a> {
    File,
    /// It is a member of the type of this name.
    Type(&'a str),
    Function(Node<'a>),
}

impl Binding<'_> {
    /// Whether the declaration itself has this word, such as `static`.
    pub fn is_marked(&self, parsed: &Parsed, word: &str) -> bool {
        let parts = children(self.site);
        parts.iter().any(|part| parsed.text_of(*part) == word)
    }
}

pub fn bindings<'a>(grammar: &dyn Grammar, parsed: &'a Parsed) -> Vec<Binding<'a>> {
    let mut found = Vec::new();
    for site in parsed.nodes() {
        for Named { token, sort } in grammar.named_by(parsed, site) {
            found.push(Binding {
                name: parsed.text_of(token),
                token,
                site,
                sort,
                scope: scope_of(parsed, site, token, sort),
            });
        }
    }
    found
}

/// The innermost function that holds a node.
pub fn function_around(node: Node) -> Option<Node> {
    around(node).find(|outer| FUNCTIONS.contains(&outer.kind()))
}

/// The nodes that hold this one, innermost first.
pub fn around(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.parent(), Node::parent)
}

fn scope_of<'a>(parsed: &'a Parsed, site: Node<'a>, token: Node<'a>, sort: Sort) -> Scope<'a> {
    // As in `void List::sort() {}`.
    let qualifier = token.parent().and_then(|path| parsed.field(path, "scope"));
    if let Some(owner) = qualifier {
        return Scope::Type(without_arguments(owner));
    }
    if sort == Sort::Macro {
        return Scope::File;
    }

    for outer in around(site) {
        if TYPES.contains(&outer.kind()) {
            let owner = parsed.field(outer, "name").or(parsed.field(outer, "type"));
            return Scope::Type(without_arguments(owner.unwrap_or_default()));
        }
        if FUNCTIONS.contains(&outer.kind()) && sort != Sort::Attribute {
            return Scope::Function(with_its_body(outer));
        }
    }
    Scope::File
}

/// In C, parameters lie in a declarator, beside the body in which they are seen.
fn with_its_body(function: Node) -> Node {
    if function.kind() != "function_declarator" {
        return function;
    }
    let mut outwards = around(function);
    let holder = outwards.find(|outer| !outer.kind().ends_with("_declarator"));
    holder.unwrap_or(function)
}

/// `List` for `List<T>`.
fn without_arguments(name: &str) -> &str {
    name.split('<').next().unwrap_or(name).trim()
}

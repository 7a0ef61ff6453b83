//! The variables that a declaration makes, with as much of their types as can be read off it.

use crate::language::syntax::{Parsed, line};
use tree_sitter::Node;

#[derive(Clone)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub line: u32,
    /// Without what the declarator adds.
    pub base: &'a str,
    /// The base is a number or a character.
    pub is_primitive: bool,
    pub shape: Shape,
    /// How many `*` and `[]` it is declared with.
    pub depth: usize,
    pub value: Option<Node<'a>>,
}

/// What the name itself stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Plain,
    Pointer,
    Array,
    Other,
}

/// Of a declaration or a parameter, and none of any other node.
pub fn variables<'a>(parsed: &'a Parsed, declaration: Node<'a>) -> Vec<Variable<'a>> {
    let is_one = matches!(declaration.kind(), "declaration" | "parameter_declaration");
    let (Some(base), true) = (declaration.child_by_field_name("type"), is_one) else {
        return Vec::new();
    };

    let mut all = Vec::new();
    for declarator in declaration.children_by_field_name("declarator", &mut declaration.walk()) {
        let (mut inner, mut shape, mut depth) = (declarator, Shape::Plain, 0);
        while let Some(next) = inner_of(inner) {
            shape = match inner.kind() {
                "init_declarator" => shape,
                "pointer_declarator" => Shape::Pointer,
                "array_declarator" => Shape::Array,
                _ => Shape::Other,
            };
            depth += usize::from(inner.kind() != "init_declarator");
            inner = next;
        }
        all.push(Variable {
            name: parsed.text_of(inner),
            line: line(inner),
            base: parsed.text_of(base),
            is_primitive: matches!(base.kind(), "primitive_type" | "sized_type_specifier"),
            shape,
            depth,
            value: declarator.child_by_field_name("value"),
        });
    }
    all
}

fn inner_of(declarator: Node) -> Option<Node> {
    match declarator.kind() {
        "reference_declarator" | "parenthesized_declarator" => declarator.named_child(0),
        _ => declarator.child_by_field_name("declarator"),
    }
}

/// The name of the function that a node calls, without `std::`, and its arguments.
pub fn call_of<'a>(parsed: &'a Parsed, node: Node<'a>) -> Option<(&'a str, Vec<Node<'a>>)> {
    if node.kind() != "call_expression" {
        return None;
    }
    let list = node.child_by_field_name("arguments")?;
    let mut arguments = Vec::from_iter(list.named_children(&mut list.walk()));
    arguments.retain(|it| !it.is_extra());
    let name = parsed.field(node, "function")?;
    Some((name.trim_start_matches("std::"), arguments))
}

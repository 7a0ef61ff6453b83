//! Reads a declarator such as `*names[3]`: its name, and the type that it gives that name.

use crate::language::syntax::{Parsed, children};
use crate::support::text::on_one_line;
use tree_sitter::Node;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CType {
    /// Such as `unsigned int`, `struct node` or `Point`, without `const`.
    Named(String),
    Pointer(Box<CType>),
    /// With its length as it is written, which may be empty.
    Array(Box<CType>, String),
    Reference,
    /// A function, or a pointer to one.
    Function,
}

pub struct Declared<'a> {
    /// `None` for a parameter that has none.
    pub name: Option<Node<'a>>,
    /// Of a function, what it returns.
    pub of_type: CType,
    /// Set if it declares a function.
    pub parameters: Option<Node<'a>>,
}

pub struct Parameter {
    pub of_type: CType,
    pub name: String,
    /// As it is written, less its default.
    pub text: String,
    /// The same without the name.
    pub type_text: String,
    pub has_default: bool,
}

/// What each declarator of a declaration declares.
pub fn declared_by<'a>(parsed: &Parsed, declaration: Node<'a>) -> Vec<Declared<'a>> {
    let mut cursor = declaration.walk();
    let declarators = declaration.children_by_field_name("declarator", &mut cursor);
    declarators
        .map(|it| follow(parsed, base_type(parsed, declaration), Some(it)))
        .collect()
}

pub fn parameters_in(parsed: &Parsed, list: Node) -> Vec<Parameter> {
    let mut parameters = Vec::new();
    for node in children(list) {
        if !node.kind().ends_with("parameter_declaration") || parsed.compact(node) == "void" {
            continue;
        }
        let declarator = node.child_by_field_name("declarator");
        let declared = follow(parsed, base_type(parsed, node), declarator);

        let sign = children(node).into_iter().find(|it| it.kind() == "=");
        let (start, end) = (
            node.start_byte(),
            sign.map_or(node.end_byte(), |it| it.start_byte()),
        );
        let name = declared.name.map_or(end..end, |it| it.byte_range());
        let (before, after) = (&parsed.text[start..name.start], &parsed.text[name.end..end]);
        parameters.push(Parameter {
            of_type: match declared.parameters {
                Some(_) => CType::Function,
                None => declared.of_type,
            },
            name: parsed.text[name.clone()].to_owned(),
            text: on_one_line(&parsed.text[start..end]),
            type_text: on_one_line(&format!("{}{after}", before.trim_end())),
            has_default: sign.is_some(),
        });
    }
    parameters
}

/// A struct with no tag goes by its place in the file.
pub fn name_of_struct(parsed: &Parsed, specifier: Node) -> String {
    match parsed.field(specifier, "name") {
        Some(tag) => format!("struct {tag}"),
        None => format!("struct #{}", parsed.compact(specifier)),
    }
}

fn base_type(parsed: &Parsed, declaration: Node) -> CType {
    CType::Named(match declaration.child_by_field_name("type") {
        Some(node) if node.kind() == "struct_specifier" => name_of_struct(parsed, node),
        Some(node) if node.kind() == "enum_specifier" => "int".into(),
        Some(node) => on_one_line(parsed.text_of(node)),
        None => String::new(),
    })
}

fn follow<'a>(parsed: &Parsed, base: CType, mut next: Option<Node<'a>>) -> Declared<'a> {
    let mut declared = Declared {
        name: None,
        of_type: base,
        parameters: None,
    };
    while let Some(node) = next {
        next = node.child_by_field_name("declarator");
        let kind = node.kind().trim_start_matches("abstract_");
        let wraps_a_function = kind != "parenthesized_declarator" && kind.ends_with("_declarator");
        if wraps_a_function && declared.parameters.take().is_some() {
            declared.of_type = CType::Function;
        }

        let inner = Box::new(declared.of_type.clone());
        match kind {
            "pointer_declarator" => declared.of_type = CType::Pointer(inner),
            "array_declarator" => {
                let length = parsed.field(node, "size").unwrap_or_default();
                declared.of_type = CType::Array(inner, length.to_owned());
            }
            "function_declarator" => declared.parameters = node.child_by_field_name("parameters"),
            "reference_declarator" => {
                (declared.of_type, next) = (CType::Reference, node.named_child(0))
            }
            "parenthesized_declarator" => next = node.named_child(0),
            "init_declarator" => {}
            _ => (declared.name, next) = (Some(node), None),
        }
    }
    declared
}

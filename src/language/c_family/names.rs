//! What the declarations of C and C++ give names to.

use crate::language::syntax::{Alias, Named, Parsed, Sort, children};
use tree_sitter::Node;

/// The classes of the standard library that a program can make without declaring a variable of
/// them. To the grammar, that looks just like a call of a function.
const LIBRARY_CLASSES: &str = "any array basic_string bitset complex deque forward_list fstream \
    function ifstream istringstream list map multimap multiset ofstream optional ostringstream \
    pair priority_queue queue regex set shared_ptr span stack string string_view stringstream \
    tuple unique_ptr unordered_map unordered_multimap unordered_multiset unordered_set valarray \
    variant vector weak_ptr wstring";

pub fn named_by<'a>(parsed: &Parsed, node: Node<'a>) -> Vec<Named<'a>> {
    let has_body = node.child_by_field_name("body").is_some();
    match node.kind() {
        "function_definition" => declared(node, Sort::Function),
        "type_definition" => declared(node, Sort::Type),
        "parameter_declaration" | "optional_parameter_declaration" => {
            declared(node, Sort::Parameter)
        }
        "declaration" if parsed.text_of(node).starts_with("extern ") => {
            declared(node, Sort::Prototype)
        }
        "declaration" | "field_declaration" | "for_range_loop" => declared(node, Sort::Variable),
        "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier"
            if has_body =>
        {
            Named::by_field(node, Sort::Type)
        }
        "alias_declaration" | "optional_type_parameter_declaration" => {
            Named::by_field(node, Sort::Type)
        }
        "type_parameter_declaration" => each_name_in(node, Sort::Parameter),
        "structured_binding_declarator" => each_name_in(node, Sort::Variable),
        "enumerator" => Named::by_field(node, Sort::Variable),
        "namespace_definition" => Named::by_field(node, Sort::Namespace),
        "preproc_def" | "preproc_function_def" => Named::by_field(node, Sort::Macro),
        _ => Vec::new(),
    }
}

fn each_name_in(node: Node, sort: Sort) -> Vec<Named> {
    let names = children(node).into_iter();
    names
        .filter(|token| token.kind().ends_with("identifier"))
        .map(|token| Named { token, sort })
        .collect()
}

fn declared(node: Node, sort: Sort) -> Vec<Named> {
    let mut cursor = node.walk();
    let declarators = node.children_by_field_name("declarator", &mut cursor);
    declarators
        .filter_map(|declarator| name_in(declarator, sort))
        .collect()
}

/// The name at the heart of a declarator such as `*List::find(int)`.
fn name_in(mut declarator: Node, mut sort: Sort) -> Option<Named> {
    loop {
        let inner = match declarator.kind() {
            "identifier" | "field_identifier" | "type_identifier" | "operator_name"
            | "destructor_name" => {
                let token = declarator;
                return Some(Named { token, sort });
            }
            "qualified_identifier" | "template_function" => declarator.child_by_field_name("name"),
            "reference_declarator" | "parenthesized_declarator" => declarator.named_child(0),
            _ => declarator.child_by_field_name("declarator"),
        }?;

        let is_function = declarator.kind() == "function_declarator"
            && inner.kind() != "parenthesized_declarator";
        if is_function && sort == Sort::Variable {
            sort = Sort::Prototype;
        }
        declarator = inner;
    }
}

pub fn aliases(parsed: &Parsed, node: Node) -> Option<Alias> {
    if !matches!(
        node.kind(),
        "using_declaration" | "namespace_alias_definition"
    ) {
        return None;
    }

    match parsed.tokens(node, |_| false)[..] {
        ["using", "namespace", ref path @ .., ";"] => {
            Some(Alias::of(&format!("{}::*", path.concat()), None))
        }
        ["using", ref path @ .., ";"] => Some(Alias::of(&path.concat(), None)),
        ["namespace", name, "=", ref path @ .., ";"] => Some(Alias::of(&path.concat(), Some(name))),
        _ => None,
    }
}

/// As `map` in `std::map<int, int>()` and in `using std::map;`, and `string` in `string("a")`.
pub fn is_library_class(parsed: &Parsed, word: Node) -> bool {
    let mut classes = LIBRARY_CLASSES.split(' ');
    if word.kind() != "identifier" || !classes.any(|class| class == parsed.text_of(word)) {
        return false;
    }
    let Some(parent) = word.parent() else {
        return false;
    };

    match parent.kind() {
        "template_function" => !is_two_comparisons(parent),
        "qualified_identifier" => parsed.field(parent, "scope") == Some("std"),
        // A bare `set(…)` is far more often a member that a header declares.
        "call_expression" => {
            let arguments = parsed.field(parent, "arguments").unwrap_or_default();
            let is_of_a_range = arguments.contains("begin(") && arguments.contains("end(");
            is_of_a_range || parsed.text_of(word).ends_with("string")
        }
        _ => false,
    }
}

/// The grammar takes `a < b && c > (d)` for a call of a template.
fn is_two_comparisons(call: Node) -> bool {
    let arguments = call.child_by_field_name("arguments");
    let first = arguments.and_then(|list| list.named_child(0));
    let operator = first.and_then(|it| it.child_by_field_name("operator"));
    operator.is_some_and(|it| matches!(it.kind(), "&&" | "||" | "and" | "or"))
}

//! Compares a file's public interface with the starter's. Parameter names, bodies and mere spelling are free.

use super::Breach;
use crate::language::syntax::{Parsed, children, line};
use crate::results::Verdict;
use crate::support::text;
use tree_sitter::Node;

/// A public member, or a function outside any type if `scope` is empty.
struct Item<'a> {
    scope: &'a str,
    /// `None` for the type itself.
    signature: Option<String>,
    node: Node<'a>,
}

pub fn check(language: &str, parsed: &Parsed, starter: &Parsed) -> Option<Breach> {
    let (own, given) = (items(language, parsed), items(language, starter));
    let has = |items: &[Item], item: &Item| {
        items
            .iter()
            .any(|other| (other.scope, &other.signature) == (item.scope, &item.signature))
    };
    let is_closed = |scope: &str| !scope.is_empty() && given.iter().any(|item| item.scope == scope);
    // What does not parse is the compiler's to explain.
    let added = own
        .iter()
        .find(|item| is_closed(item.scope) && !has(&given, item) && !item.node.has_error());
    let gone = given
        .iter()
        .find(|item| !has(&own, item))
        .filter(|_| !own.iter().any(|item| item.node.has_error()));
    let declared = |item: &Item| {
        text::clip(
            starter
                .of(item.node)
                .lines()
                .next()
                .unwrap_or_default()
                .trim_end_matches(['{', ' ']),
            120,
        )
    };
    let (item, summary) = match (added, gone) {
        (Some(item), Some(_)) => (
            item,
            format!("a public member of {} is changed", item.scope),
        ),
        (Some(item), None) => (item, format!("a public member is added to {}", item.scope)),
        (None, Some(item)) => (
            item,
            format!(
                "a public part of {} is missing or changed",
                if item.scope.is_empty() {
                    "the file"
                } else {
                    item.scope
                }
            ),
        ),
        (None, None) => return None,
    };
    let place = added
        .or_else(|| own.iter().find(|other| other.scope == item.scope))
        .map_or(1, |item| line(item.node));
    let verdict = Verdict::wrong(summary)
        .text("The public interface must stay as it is in the starter. Private members are yours.");
    Some((
        place,
        verdict.lines("the starter has", gone.map(declared).into_iter().collect()),
    ))
}

fn items<'a>(language: &str, parsed: &'a Parsed) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    let is_function = |node: Node| {
        node.kind().starts_with("function_") && node.child_by_field_name("body").is_some()
    };
    // Types and functions inside a function's body are no part of the interface.
    let inside_function = move |node: Node| {
        matches!(node.kind(), "block" | "compound_statement")
            && node.parent().is_some_and(is_function)
    };
    let mut covered = 0;
    for node in parsed.walk(parsed.root(), inside_function) {
        let name = match node.kind() {
            "class_specifier" | "struct_specifier" | "class_definition" | "class_declaration"
            | "struct_item" => parsed.field(node, "name"),
            "impl_item" if node.child_by_field_name("trait").is_none() => parsed
                .field(node, "type")
                .and_then(|name| name.split('<').next()),
            "impl_item" => {
                covered = covered.max(node.end_byte());
                None
            }
            _ => None,
        };
        if let Some((scope, body)) = name.zip(node.child_by_field_name("body")) {
            covered = covered.max(node.end_byte());
            items.push(Item {
                scope,
                signature: None,
                node,
            });
            let bases = children(node).into_iter().filter(|part| {
                part.kind() == "base_class_clause" && parsed.of(*part).contains("public")
            });
            let mut public = node.kind() != "class_specifier";
            items.extend(bases.map(|node| Item {
                scope,
                signature: Some(parsed.tokens(node, |_| false).concat()),
                node,
            }));
            let holds_members = move |node: Node| {
                node == body
                    || node.kind().starts_with("preproc_if")
                    || node.kind().starts_with("preproc_el")
                    || node.kind() == "decorated_definition"
            };
            for member in parsed.walk(body, move |node| {
                node != body && !node.parent().is_some_and(holds_members)
            }) {
                if member.kind() == "access_specifier" {
                    public = parsed.of(member).starts_with("public");
                } else if public && let Some(signature) = signature(language, parsed, member, scope)
                {
                    items.push(Item {
                        scope,
                        signature: Some(signature),
                        node: member,
                    });
                }
            }
        } else if node.start_byte() >= covered
            && (is_function(node)
                || (node.kind() == "declaration" && parsed.of(node).contains('(')))
        {
            let signature = signature(language, parsed, node, "").filter(|text| {
                !text.contains("static") && !text.split('(').next().unwrap_or("").contains("::")
            });
            items.extend(signature.map(|signature| Item {
                scope: "",
                signature: Some(signature),
                node,
            }));
        }
    }
    items
}

/// A member in a normal form, or `None` if it is private or no member.
fn signature(language: &str, parsed: &Parsed, member: Node, scope: &str) -> Option<String> {
    let kind = member.kind();
    let is_member = ["declaration", "definition", "_item"]
        .iter()
        .any(|end| kind.ends_with(end))
        && !["friend", "static_assert", "decorated", "attribute"]
            .iter()
            .any(|start| kind.starts_with(start));
    let skip = |node: Node| {
        let is_name = |parent: Node| match parent.kind() {
            "parameter" => parent.child_by_field_name("type") != Some(node),
            "formal_parameter" => {
                parent.child_by_field_name("type") != Some(node) && node.kind() != "dimensions"
            }
            "optional_parameter_declaration" => {
                node.kind() == "identifier"
                    && parent.child_by_field_name("declarator") == Some(node)
            }
            "parameter_declaration"
            | "reference_declarator"
            | "pointer_declarator"
            | "array_declarator" => node.kind() == "identifier",
            _ => false,
        };
        let free = [
            "block",
            "compound_statement",
            "constructor_body",
            "field_initializer_list",
            "default_method_clause",
            "noexcept",
        ];
        free.contains(&node.kind())
            || node.kind().contains("attribute")
            || node.kind().contains("annotation")
            || node.parent().is_some_and(is_name)
    };
    let mut tokens = is_member.then(|| parsed.tokens(member, skip))?;
    tokens.retain(|token| {
        !["inline", "constexpr", "explicit", "final", "extern", ";"].contains(token)
    });
    match language {
        "python" => {
            let name = parsed
                .field(member, "name")
                .filter(|name| !name.starts_with('_'))?;
            Some(format!(
                "{name}/{}",
                member
                    .child_by_field_name("parameters")
                    .map_or(0, |list| list.named_child_count())
            ))
        }
        "java" => tokens.contains(&"public").then(|| tokens.join(" ")),
        "rust" => (tokens.first() == Some(&"pub") && tokens.get(1) != Some(&"(")).then(|| {
            let own = |token: &&str| {
                if *token == "Self" {
                    scope.to_owned()
                } else {
                    token.to_string()
                }
            };
            tokens
                .iter()
                .map(own)
                .collect::<Vec<_>>()
                .join(" ")
                .replace("const fn", "fn")
                .replace(" , )", " )")
        }),
        _ => Some(c_normal_form(&tokens)),
    }
}

/// Makes `const T &` and `T const &` alike, `unsigned` and `unsigned int`, `const int`, `signed` and `int`, `(void)` and
/// `()`, `auto f() -> T` and `T f()`.
fn c_normal_form(tokens: &[&str]) -> String {
    let mut tokens = tokens.to_vec();
    if let Some(auto) = tokens.iter().position(|token| *token == "auto")
        && let Some(arrow) = tokens
            .iter()
            .rposition(|token| *token == "->")
            .filter(|&arrow| arrow > auto)
    {
        let result = tokens.split_off(arrow);
        tokens.splice(auto..=auto, result[1..].iter().copied());
    }
    let normal = |part: &[&str]| {
        let is_word = |token: &&&str| {
            token.starts_with(|c: char| c.is_alphanumeric() || c == '_') && **token != "operator"
        };
        let (base, rest) = part.split_at(part.iter().take_while(is_word).count());
        let mut base = base.to_vec();
        if !base.contains(&"char") {
            base.iter_mut()
                .filter(|word| **word == "signed")
                .for_each(|word| *word = "int");
        }
        let sized = base
            .iter()
            .any(|word| ["unsigned", "long", "short"].contains(word));
        let by_value = matches!(rest, ["," | ")"] | ["(" | "operator", ..]);
        let is_void = base == ["void"] && rest == [")"];
        base.retain(|&word| !(word == "int" && sized || word == "const" && by_value || is_void));
        base.sort_unstable();
        base.dedup_by(|a, b| a == b && *a == "int");
        [&base[..], rest].concat().join(" ")
    };
    tokens
        .split_inclusive(|token| ["(", ",", ")"].contains(token))
        .map(normal)
        .collect::<Vec<_>>()
        .join(" ")
}

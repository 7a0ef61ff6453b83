//! The syntax of C and C++.

use super::{names, suspects};
use crate::language::syntax::{
    Alias, Declaration, Grammar, Lookup, Member, Named, OwnCode, Parsed, StartRule, Suspects,
    children, members_of, nodes_of_body,
};
use std::path::Path;
use tree_sitter::Node;

/// Words that change nothing for a caller.
const UNIMPORTANT: [&str; 6] = ["inline", "constexpr", "explicit", "final", "extern", ";"];

pub enum CGrammar {
    C,
    Cpp,
}

impl Grammar for CGrammar {
    fn tree_sitter(&self) -> tree_sitter::Language {
        match self {
            CGrammar::C => tree_sitter_c::LANGUAGE.into(),
            CGrammar::Cpp => tree_sitter_cpp::LANGUAGE.into(),
        }
    }

    fn suspects(&self, parsed: &Parsed) -> Suspects {
        suspects::of(parsed, matches!(self, CGrammar::Cpp))
    }

    fn imports(&self, parsed: &Parsed, node: Node) -> Vec<String> {
        // The directive's own token is found even where the code around it does not parse.
        if !matches!(node.kind(), "#include" | "preproc_directive") {
            return Vec::new();
        }
        let directive = parsed.text_of(node);
        if !directive.contains("include") && !directive.contains("import") {
            return Vec::new();
        }

        let rest_of_line = parsed.text[node.end_byte()..]
            .lines()
            .next()
            .unwrap_or_default();
        let name = rest_of_line
            .split(['<', '>', '"'])
            .nth(1)
            .unwrap_or(rest_of_line.trim());
        vec![name.trim_start_matches("./").to_owned()]
    }

    fn is_own_import(&self, import: &str, own: &OwnCode) -> bool {
        let import = import.trim_start_matches("../");
        own.files
            .iter()
            .any(|file| Path::new(file).ends_with(import))
    }

    fn aliases(&self, parsed: &Parsed, node: Node) -> Vec<Alias> {
        Vec::from_iter(names::aliases(parsed, node))
    }

    fn named_by<'a>(&self, parsed: &Parsed, node: Node<'a>) -> Vec<Named<'a>> {
        names::named_by(parsed, node)
    }

    fn lookup(&self) -> Lookup {
        Lookup::AcrossFiles
    }

    fn start_rule(&self) -> StartRule {
        StartRule::OnlyMain
    }

    /// One that stands under `#ifdef` is left out, as that is how a file keeps its own tests.
    fn has_main(&self, _: &str, parsed: &Parsed) -> bool {
        let mut top = children(parsed.root());
        top.retain(|node| node.kind() == "function_definition");

        let mut functions = top.into_iter().flat_map(|node| self.named_by(parsed, node));
        functions.any(|function| parsed.text_of(function.token) == "main")
    }

    fn is_type_in_expression(&self, parsed: &Parsed, word: Node) -> bool {
        matches!(self, CGrammar::Cpp) && names::is_library_class(parsed, word)
    }

    fn declaration<'a>(&self, parsed: &'a Parsed, node: Node<'a>) -> Option<Declaration<'a>> {
        let mut is_public = match node.kind() {
            "class_specifier" => false,
            "struct_specifier" => true,
            _ => return None,
        };
        let name = parsed.field(node, "name")?;
        let body = node.child_by_field_name("body")?;

        let mut public = Vec::new();
        for part in children(node) {
            if part.kind() == "base_class_clause" && parsed.text_of(part).contains("public") {
                public.push(Member {
                    node: part,
                    signature: parsed.compact(part),
                });
            }
        }
        for part in nodes_of_body(parsed, body, &["preproc_if", "preproc_el"]) {
            if part.kind() == "access_specifier" {
                is_public = parsed.text_of(part).starts_with("public");
            } else if is_public {
                public.extend(members_of(self, parsed, name, [part]));
            }
        }
        Some(Declaration::Type { name, public })
    }

    fn signature(&self, parsed: &Parsed, member: Node, _: &str) -> Option<String> {
        let mut tokens = parsed.tokens(member, |node| {
            is_implementation(node) || is_parameter_name(node)
        });
        tokens.retain(|token| !UNIMPORTANT.contains(token));
        drop_std(&mut tokens);
        put_result_type_first(&mut tokens);

        let parts = tokens.split_inclusive(|token| ["(", ",", ")"].contains(token));
        Some(parts.map(normal_type).collect::<Vec<_>>().join(" "))
    }

    fn negated(&self, branch: Node, condition: &str) -> String {
        // The condition of a statement comes with its brackets.
        match branch.kind() {
            "conditional_expression" => format!("!({condition})"),
            _ => format!("(!{condition})"),
        }
    }
}

fn is_implementation(node: Node) -> bool {
    let kinds = [
        "compound_statement",
        "field_initializer_list",
        "default_method_clause",
        "noexcept",
    ];
    kinds.contains(&node.kind()) || node.kind().contains("attribute")
}

fn is_parameter_name(node: Node) -> bool {
    if node.kind() != "identifier" {
        return false;
    }
    let Some(parent) = node.parent() else {
        return false;
    };
    match parent.kind() {
        "optional_parameter_declaration" => parent.child_by_field_name("declarator") == Some(node),
        "parameter_declaration"
        | "reference_declarator"
        | "pointer_declarator"
        | "array_declarator" => true,
        _ => false,
    }
}

/// Makes `std::string` into `string`, which is how it is written after `using namespace std;`.
fn drop_std(tokens: &mut Vec<&str>) {
    while let Some(at) = tokens.windows(2).position(|pair| pair == ["std", "::"]) {
        tokens.drain(at..at + 2);
    }
}

/// Makes `auto f() -> T` into `T f()`.
fn put_result_type_first(tokens: &mut Vec<&str>) {
    if let Some(auto) = tokens.iter().position(|token| *token == "auto")
        && let Some(arrow) = tokens.iter().rposition(|token| *token == "->")
        && arrow > auto
    {
        let result = tokens.split_off(arrow);
        tokens.splice(auto..=auto, result[1..].iter().copied());
    }
}

/// A result or a parameter, up to its `(`, `,` or `)`, in one spelling. It makes alike `const T &`
/// and `T const &`; `unsigned` and `unsigned int`; `const int`, `signed` and `int`; `(void)` and
/// `()`.
fn normal_type(part: &[&str]) -> String {
    let word_count = part.iter().take_while(|token| is_word(token)).count();
    let (words, rest) = part.split_at(word_count);
    if words == ["void"] && rest == [")"] {
        return ")".into();
    }

    let mut words = words.to_vec();
    if !words.contains(&"char") {
        for word in words.iter_mut().filter(|word| **word == "signed") {
            *word = "int";
        }
    }
    if words
        .iter()
        .any(|word| ["unsigned", "long", "short"].contains(word))
    {
        words.retain(|word| *word != "int");
    }
    let is_passed_by_value = matches!(rest, ["," | ")"] | ["(" | "operator", ..]);
    if is_passed_by_value {
        words.retain(|word| *word != "const");
    }

    words.sort_unstable();
    words.dedup_by(|a, b| a == b && *a == "int");
    [&words[..], rest].concat().join(" ")
}

fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphanumeric() || c == '_') && token != "operator"
}

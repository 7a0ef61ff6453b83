//! Finds what a file includes or imports.

use super::{Breach, Own};
use crate::language::syntax::{Parsed, children, line};
use crate::results::Verdict;
use crate::support::text;
use tree_sitter::Node;

pub fn check(language: &str, parsed: &Parsed, allowed: &[String], own: &Own) -> Option<Breach> {
    let permits = |import: &str, name: &str| {
        let name = name.trim_matches(['<', '>', '"']);
        let is_header = import.ends_with(".h") || import.ends_with(".hpp");
        import.strip_prefix(name).is_some_and(|rest| {
            rest.is_empty() || rest.starts_with("::") || (rest.starts_with('.') && !is_header)
        })
    };
    let is_allowed = |import: &str| {
        allowed.iter().any(|name| permits(import, name)) || is_own(language, import, own)
    };
    let mut covered = 0;
    let (node, import) = parsed.nodes().find_map(|node| {
        let found = if node.start_byte() < covered {
            Vec::new()
        } else {
            imports(parsed, node)
        };
        covered = if found.is_empty() {
            covered
        } else {
            node.end_byte()
        };
        Some((node, found.into_iter().find(|import| !is_allowed(import))?))
    })?;
    let verdict = Verdict::wrong(format!(
        "{} may not be included or imported",
        text::clip(import, 60)
    ));
    Some((
        line(node),
        verdict.text(format!("Allowed here: {}.", text::list(allowed))),
    ))
}

/// Whether an import leads to one of the files that the rules cover, or to something that they define.
fn is_own(language: &str, import: &str, own: &Own) -> bool {
    let mut parts = import.split(['.', ':']);
    let first = parts.next().unwrap_or_default();
    let is_module = |name: &str| {
        own.files
            .iter()
            .flat_map(|file| file.split(['/', '.']).rev().skip(1))
            .any(|own| own == name)
    };
    match language {
        "python" => first.is_empty() || is_module(first),
        "rust" => !["std", "core", "alloc"].contains(&first) && own.names.contains(first),
        "java" => !first.starts_with("java") && (is_module(first) || parts.any(is_module)),
        _ => own
            .files
            .iter()
            .any(|file| std::path::Path::new(file).ends_with(import.trim_start_matches("../"))),
    }
}

fn imports(parsed: &Parsed, node: Node) -> Vec<String> {
    let joined = |node| parsed.tokens(node, |_| false).concat();
    let named = || {
        node.children_by_field_name("name", &mut node.walk())
            .map(|name| joined(name.child_by_field_name("name").unwrap_or(name)))
            .collect::<Vec<_>>()
    };
    match node.kind() {
        // The directive's own token is found even where the code around it does not parse.
        "#include" | "preproc_directive"
            if ["include", "import"]
                .iter()
                .any(|word| parsed.of(node).contains(word)) =>
        {
            let rest = parsed.text[node.end_byte()..]
                .lines()
                .next()
                .unwrap_or_default();
            let name = rest.split(['<', '>', '"']).nth(1).unwrap_or(rest.trim());
            vec![name.trim_start_matches("./").to_owned()]
        }
        "import_statement" => named(),
        "import_from_statement" => {
            let module = parsed.field(node, "module_name").unwrap_or_default();
            let names: Vec<String> = named()
                .iter()
                .map(|name| format!("{module}.{name}"))
                .collect();
            if names.is_empty() {
                vec![module.to_owned()]
            } else {
                names
            }
        }
        "call" if parsed.field(node, "function") == Some("__import__") => vec!["__import__".into()],
        "import_declaration" => vec![
            children(node)
                .into_iter()
                .filter(|part| !matches!(part.kind(), "import" | "static" | ";"))
                .map(joined)
                .collect(),
        ],
        "use_declaration" => node
            .child_by_field_name("argument")
            .map_or(Vec::new(), |tree| {
                use_paths(&parsed.tokens(tree, |_| false))
            }),
        "extern_crate_declaration" => named(),
        // A full path reaches a library without an import.
        "scoped_identifier" | "scoped_type_identifier" | "field_access" => {
            let path = parsed.of(node).trim_start_matches("::");
            let is_library = ["std::", "core::", "alloc::", "java.", "javax."]
                .iter()
                .any(|root| path.starts_with(root));
            Vec::from_iter(is_library.then(|| path.to_owned()))
        }
        _ => Vec::new(),
    }
}

/// `a::{b, c::d as e}` as `a::b` and `a::c::d`, less the paths into the crate itself.
fn use_paths(tokens: &[&str]) -> Vec<String> {
    let (mut paths, mut prefixes, mut path, mut renaming) =
        (Vec::new(), vec![String::new()], String::new(), false);
    for &token in tokens.iter().chain(&[","]).take(10_000) {
        match token {
            "{" => prefixes.push(path.clone()),
            "," | "}" => {
                if Some(&path) != prefixes.last() {
                    paths.push(
                        path.trim_start_matches("::")
                            .trim_end_matches("::self")
                            .to_owned(),
                    );
                }
                prefixes.truncate((prefixes.len() - usize::from(token == "}")).max(1));
                (path, renaming) = (prefixes[prefixes.len() - 1].clone(), false);
            }
            "as" => renaming = true,
            _ if renaming => {}
            _ => path += token,
        }
    }
    paths.retain(|path| {
        !["crate::", "self::", "super::"]
            .iter()
            .any(|own| path.starts_with(own))
    });
    paths
}

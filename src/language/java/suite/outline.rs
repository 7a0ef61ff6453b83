//! The classes, methods and fields of a Java test file.

use crate::language::framework::{Definition, comments_before, end_with_comment};
use crate::language::java::grammar::JavaGrammar;
use crate::language::syntax::{Grammar, Parsed, children};
use tree_sitter::Node;

pub fn definitions(name: &str, text: &str) -> Option<Vec<Definition>> {
    if !name.ends_with(".java") {
        return None;
    }
    let parsed = JavaGrammar.parse(text.to_owned())?;

    let mut found = Vec::new();
    add_members(&parsed, parsed.root(), &[], &mut found);
    Some(found)
}

fn add_members(parsed: &Parsed, body: Node, outer: &[String], found: &mut Vec<Definition>) {
    for member in children(body) {
        let named = match member.kind() {
            "import_declaration" if !parsed.text_of(member).contains('*') => member.named_child(0),
            _ => member.child_by_field_name("declarator"),
        };
        let named = named.unwrap_or(member);
        let Some(name) = parsed.field(named, "name") else {
            continue;
        };
        let is_class = member.kind() == "class_declaration";
        let is_hook = member.kind() == "constructor_declaration"
            || ["setUp", "tearDown"].contains(&name)
            || (!is_class && !annotations(member).is_empty());
        let has_value = named.child_by_field_name("value").is_some();
        let mut cursor = member.walk();
        let declarators = member.children_by_field_name("declarator", &mut cursor);

        let names = [outer, &[name.to_owned()]].concat();
        found.push(Definition {
            names: names.clone(),
            bytes: member.start_byte()..end_with_comment(member),
            comments_from: comments_before(member),
            is_used_unnamed: is_hook || declarators.count() > 1,
            is_set_up: name == "setUp" || has_value || runs_before(parsed, member),
            stub: "",
        });

        if let (true, Some(body)) = (is_class, member.child_by_field_name("body")) {
            add_members(parsed, body, &names, found);
        }
    }
}

fn annotations(member: Node) -> Vec<Node> {
    let modifiers = member.child(0).filter(|first| first.kind() == "modifiers");
    let mut each = modifiers.map(children).unwrap_or_default();
    each.retain(|modifier| modifier.kind().ends_with("annotation"));
    each
}

/// As with `@Before`, `@BeforeEach` or `@BeforeAll`.
fn runs_before(parsed: &Parsed, member: Node) -> bool {
    let mut names = annotations(member)
        .into_iter()
        .filter_map(|it| parsed.field(it, "name"));
    names.any(|name| {
        name.rsplit('.')
            .next()
            .is_some_and(|it| it.starts_with("Before"))
    })
}

//! The functions, constants and modules of a Rust test file.

use crate::language::framework::{Definition, comments_before, end_with_comment};
use crate::language::rust::grammar::RustGrammar;
use crate::language::syntax::{Grammar, Parsed, children};
use tree_sitter::Node;

pub fn definitions(name: &str, text: &str) -> Option<Vec<Definition>> {
    if !name.ends_with(".rs") {
        return None;
    }
    let parsed = RustGrammar.parse(text.to_owned())?;

    let mut found = Vec::new();
    add_items(&parsed, parsed.root(), &[], &mut found);
    Some(found)
}

fn add_items(parsed: &Parsed, block: Node, outer: &[String], found: &mut Vec<Definition>) {
    let mut first_attribute = None;
    for item in children(block) {
        if item.kind().contains("comment") {
            continue;
        }
        if item.kind() == "attribute_item" {
            first_attribute.get_or_insert(item);
            continue;
        }
        let first = first_attribute.take().unwrap_or(item);
        let named = item.child_by_field_name("argument").unwrap_or(item);
        let Some(name) = parsed.field(named, "name") else {
            continue;
        };

        let names = [outer, &[name.to_owned()]].concat();
        found.push(Definition {
            names: names.clone(),
            bytes: first.start_byte()..end_with_comment(item),
            comments_from: comments_before(first),
            is_used_unnamed: item.kind() == "trait_item" || (named != item && may_be_a_trait(name)),
            is_set_up: false,
            stub: "",
        });

        if let ("mod_item", Some(body)) = (item.kind(), item.child_by_field_name("body")) {
            add_items(parsed, body, &names, found);
        }
    }
}

/// The methods of a trait need its `use`, though they do not name it.
fn may_be_a_trait(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

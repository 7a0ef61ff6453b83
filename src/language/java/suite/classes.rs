//! Which classes a Java source declares, and which sources it needs.

use crate::language::framework::words_in;
use crate::language::java::grammar::JavaGrammar;
use crate::language::java::toolchain::package;
use crate::language::syntax::{Grammar, children};
use crate::store::Files;
use crate::support::error::Result;
use crate::support::files::base_name;
use std::collections::{BTreeMap, BTreeSet, HashSet};

#[derive(Default)]
pub struct Classes {
    package: Option<String>,
    /// Those at the top level. The one that the file is named for is always among them.
    names: BTreeSet<String>,
    /// The words of its code and its strings.
    mentions: HashSet<String>,
}

impl Classes {
    pub fn of(file: &str, text: String) -> Classes {
        let mut classes = Classes::default();
        if let Some(parsed) = JavaGrammar.parse(text) {
            classes.package = package(&parsed);
            for node in children(parsed.root()) {
                if node.kind().ends_with("_declaration")
                    && node.child_by_field_name("body").is_some()
                {
                    let name = parsed.field(node, "name");
                    classes.names.extend(name.map(String::from));
                }
            }
            for token in parsed.tokens(parsed.root(), |_| false) {
                classes
                    .mentions
                    .extend(words_in(token).into_iter().map(String::from));
            }
        }

        if classes.names.is_empty() {
            let stem = base_name(file).trim_end_matches(".java");
            classes.names.insert(stem.into());
        }
        classes
    }

    pub fn full_names(&self) -> impl Iterator<Item = String> {
        self.names.iter().map(|name| match &self.package {
            Some(package) => format!("{package}.{name}"),
            None => name.clone(),
        })
    }
}

/// The `roots`, and each of the `sources` whose class one of those names, in turn.
pub fn needed_by(roots: &[String], sources: &Files) -> Result<Files> {
    let mut others = BTreeMap::new();
    for (name, blob) in sources {
        others.insert(name, Classes::of(name, blob.text()?));
    }

    let mut needed = Files::new();
    let mut pending: Vec<&String> = roots.iter().collect();
    while let Some(name) = pending.pop() {
        let Some(user) = others.remove(name) else {
            continue;
        };
        needed.insert(name.clone(), sources[name].clone());

        for (other, classes) in &others {
            if classes.names.iter().any(|it| user.mentions.contains(it)) {
                pending.push(other);
            }
        }
    }
    Ok(needed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Blob;

    #[test]
    fn a_test_needs_what_its_code_names_and_not_what_its_comments_do() {
        let sources = Files::from(
            [
                (
                    "ATest.java",
                    "class ATest { A a; /* B */ String s = \"C\"; }",
                ),
                ("A.java", "class A { Helper h; }"),
                ("Parts.java", "class Helper {}"),
                ("B.java", "class B {}"),
                ("C.java", "class C {}"),
            ]
            .map(|(name, text)| (name.to_owned(), Blob::new(text))),
        );
        let needed = needed_by(&["ATest.java".into()], &sources).unwrap();
        assert_eq!(
            Vec::from_iter(needed.keys()),
            ["A.java", "ATest.java", "C.java", "Parts.java"]
        );
    }
}

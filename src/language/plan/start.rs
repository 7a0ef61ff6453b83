//! Picks the source at which a program starts, where the spec names its sources by a glob.

use super::sources::Sources;
use crate::language::syntax::Grammar;
use crate::support::error::Result;
use crate::support::text;
use regex::Regex;
use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

/// The usual names for a student's own tests.
static TEST_FILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|/)(?:tests?[/_.]|Test[A-Z])|(?:_tests?|[a-z]Tests?)\.\w+$")
        .expect("a valid pattern")
});

struct Candidate<'a> {
    name: &'a str,
    stem: &'a str,
    is_test: bool,
    /// It has what the language starts at.
    has_main: bool,
    /// The names in its code, which leaves out comments and strings.
    uses: HashSet<String>,
}

/// What speaks for a source as the start. An earlier field counts more than all later ones.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Evidence {
    is_not_a_test: bool,
    is_named_main_and_has_one: bool,
    /// A helper may have a `main` for its own tests, so this comes before `has_main`.
    is_not_a_helper: bool,
    has_main: bool,
    uses_another: bool,
}

/// The first source, unless that is a glob. `has_main` is given a source's name and text.
pub fn starting_source<'a>(
    sources: &'a Sources,
    grammar: &dyn Grammar,
    has_main: impl Fn(&str, &str) -> bool,
) -> Result<&'a str> {
    let first = &sources.listed[0];
    if sources.listed.len() == 1 || sources.program.sources[0] == *first {
        return Ok(first);
    }

    let mut all = Vec::new();
    for name in &sources.listed {
        let text = sources.files[name].text()?;
        let stem = Path::new(name)
            .file_stem()
            .and_then(|stem| stem.to_str())
            .unwrap_or_default();
        let has_main = has_main(name, &text);
        let mut uses = names_in(grammar, text);
        uses.remove(stem);
        all.push(Candidate {
            name,
            stem,
            is_test: TEST_FILE.is_match(name),
            has_main,
            uses,
        });
    }

    // Searched from the end, so that the first of several equal candidates wins.
    let Some(best) = all
        .iter()
        .rev()
        .max_by_key(|candidate| candidate.evidence(&all))
    else {
        return Ok(first);
    };
    tracing::info!(
        "guessed that it starts at {}, of {}: {:?}",
        text::escape(best.name),
        text::escape(text::list(&sources.listed)),
        best.evidence(&all)
    );
    Ok(best.name)
}

fn names_in(grammar: &dyn Grammar, text: String) -> HashSet<String> {
    let Some(parsed) = grammar.parse(text) else {
        return HashSet::new();
    };
    let names = parsed
        .nodes()
        .filter(|node| node.kind().ends_with("identifier") && node.child_count() == 0);
    names.map(|node| parsed.text_of(node).to_owned()).collect()
}

impl Candidate<'_> {
    fn evidence(&self, all: &[Candidate]) -> Evidence {
        let is_named_main = self.stem.trim_matches('_').eq_ignore_ascii_case("main");
        let is_used = all
            .iter()
            .any(|other| !other.is_test && other.uses.contains(self.stem));

        Evidence {
            is_not_a_test: !self.is_test,
            is_named_main_and_has_one: is_named_main && self.has_main,
            is_not_a_helper: is_named_main || !is_used,
            has_main: self.has_main,
            uses_another: all.iter().any(|other| self.uses.contains(other.stem)),
        }
    }
}

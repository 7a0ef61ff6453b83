//! Picks the source at which a program starts, where the spec names its sources by a glob.

use crate::build::recipe::Sources;
use crate::language::syntax::Parsed;
use crate::support::error::Result;
use regex::Regex;
use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

/// The usual names for a student's own tests.
static TESTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|/)(?:tests?[/_.]|Test[A-Z])|(?:_tests?|[a-z]Tests?)\.\w+$")
        .expect("a valid pattern")
});

struct Candidate<'a> {
    name: &'a String,
    stem: &'a str,
    is_test: bool,
    /// It has what the language starts at.
    has_main: bool,
    /// The names in its code, which leaves out comments and strings.
    uses: HashSet<String>,
}

/// The first source, unless that is a glob. A helper may have a `main` for its own tests, so one that no other file uses
/// comes before one that `has_main(name, text)`.
pub fn start<'a>(
    sources: &'a Sources,
    language: &str,
    has_main: impl Fn(&str, &str) -> bool,
) -> Result<&'a String> {
    let first = &sources.listed[0];
    if sources.listed.len() == 1 || sources.program.sources[0] == *first {
        return Ok(first);
    }
    let candidate = |name: &'a String| {
        let text = sources.pool[name].text()?;
        let stem = Path::new(name)
            .file_stem()
            .and_then(|stem| stem.to_str())
            .unwrap_or_default();
        let (is_test, has_main) = (TESTS.is_match(name), has_main(name, &text));
        let uses = Parsed::new(language, text).map(|parsed| {
            let names = parsed
                .nodes()
                .filter(|node| node.kind().ends_with("identifier") && node.child_count() == 0);
            names
                .map(|node| parsed.of(node).to_owned())
                .filter(|used| used != stem)
                .collect()
        });
        Ok(Candidate {
            name,
            stem,
            is_test,
            has_main,
            uses: uses.unwrap_or_default(),
        })
    };
    let all: Vec<Candidate> = sources
        .listed
        .iter()
        .map(candidate)
        .collect::<Result<_>>()?;
    let rank = |own: &&Candidate| {
        let is_main = own.stem.trim_matches('_').eq_ignore_ascii_case("main");
        let is_used = all
            .iter()
            .any(|other| !other.is_test && other.uses.contains(own.stem));
        let uses_others = all.iter().any(|other| own.uses.contains(other.stem));
        (
            own.is_test,
            !(is_main && own.has_main),
            is_used && !is_main,
            !own.has_main,
            !uses_others,
        )
    };
    Ok(all.iter().min_by_key(rank).map_or(first, |best| best.name))
}

//! Finds the files that a glob took in and that the program does not use, such as a student's notes
//! or their own tests.

use super::outline::Outline;
use super::sources::Sources;
use super::start::starting_source;
use crate::language::syntax::{Grammar, StartRule};
use crate::results::Choice;
use crate::support::error::Result;
use crate::support::files::base_name;
use std::collections::{BTreeSet, HashSet};

/// The same program of only the sources that it uses. `None` if it uses them all.
///
/// The others stay in its folder, for whatever reaches them in a way that cannot be read off.
pub fn without_unused<'a>(
    sources: &Sources<'a>,
    grammar: &dyn Grammar,
) -> Result<Option<Sources<'a>>> {
    if !sources.listed.iter().any(|it| sources.extras.contains(it)) {
        return Ok(None);
    }

    let start = starting_source(sources, grammar)?.to_owned();
    let mut used = sources.listed.clone();
    used.retain(|name| *name == start || !sources.extras.contains(name));
    let in_view = loop {
        let in_view = sources.reachable_from(&used, is_quoted)?;
        let in_view: BTreeSet<String> = in_view.into_keys().collect();

        let more = needed_by(&in_view, sources, grammar)?;
        if more.is_empty() {
            break in_view;
        }
        used.extend(more);
    };
    if used.len() == sources.listed.len() {
        return Ok(None);
    }

    let mut lean = sources.clone();
    lean.listed.retain(|name| used.contains(name));
    lean.start = Some(start);

    // A source that another includes is not built by itself, and yet is used.
    let mut files = sources.listed.clone();
    files.retain(|name| !in_view.contains(name));
    if !files.is_empty() {
        lean.choices.push(Choice::LeftOut { files });
    }
    Ok(Some(lean))
}

/// As by `#include`.
fn is_quoted(text: &str, name: &str) -> bool {
    text.contains(&format!("{}\"", base_name(name)))
}

/// The further sources that offer a name which those in view want and do not have.
fn needed_by(
    in_view: &BTreeSet<String>,
    sources: &Sources,
    grammar: &dyn Grammar,
) -> Result<Vec<String>> {
    let mut wanted: HashSet<String> = HashSet::new();
    let mut had: HashSet<String> = HashSet::new();
    for name in in_view {
        let outline = Outline::of(name, sources, grammar)?;
        wanted.extend(outline.wants(grammar));
        had.extend(outline.has(grammar).into_iter().map(String::from));
    }

    let mut needed = Vec::new();
    for name in sources.listed.iter().filter(|it| !in_view.contains(*it)) {
        let outline = Outline::of(name, sources, grammar)?;
        let is_another_program = outline.has_main && grammar.start_rule() == StartRule::OnlyMain;

        // An operator is used without its name.
        let is_wanted = outline.offers(grammar).into_iter().any(|offered| {
            offered.starts_with("operator") || (wanted.contains(offered) && !had.contains(offered))
        });
        if is_wanted && !is_another_program {
            needed.push(name.clone());
        }
    }
    Ok(needed)
}

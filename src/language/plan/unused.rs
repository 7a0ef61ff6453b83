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

/// The same program of only the sources that it uses, in the order in which to try them: first with
/// those that may act though nothing names them, and then without. None if it uses them all.
///
/// The others stay in its folder, for whatever reaches them in a way that cannot be read off.
pub fn without_unused<'a>(
    sources: &Sources<'a>,
    grammar: &dyn Grammar,
) -> Result<Vec<Sources<'a>>> {
    if !sources.listed.iter().any(|it| sources.extras.contains(it)) {
        return Ok(Vec::new());
    }

    let start = starting_source(sources, grammar)?;
    let mut named = sources.listed.clone();
    named.retain(|name| name == start || !sources.extras.contains(name));
    let Some(leanest) = with_only(named, start, sources, grammar)? else {
        return Ok(Vec::new());
    };

    let mut acting = Vec::new();
    for name in &sources.listed {
        let outline = Outline::of(name, sources, grammar)?;
        if !leanest.listed.contains(name) && !outline.has_main && outline.may_act_by_itself(grammar)
        {
            acting.push(name.clone());
        }
    }

    let mut tries = Vec::new();
    if !acting.is_empty() {
        acting.extend(leanest.listed.iter().cloned());
        tries.extend(with_only(acting, start, sources, grammar)?);
    }
    tries.push(leanest);
    Ok(tries)
}

/// The program of the `used` sources and all that they need. `None` if that is all of them.
fn with_only<'a>(
    mut used: Vec<String>,
    start: &str,
    sources: &Sources<'a>,
    grammar: &dyn Grammar,
) -> Result<Option<Sources<'a>>> {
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
    lean.start = Some(start.to_owned());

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

        let is_wanted = outline.offers(grammar).into_iter().any(|offered| {
            // Many operators share one name, so to have one is not to have them all.
            if offered.starts_with("operator") {
                return wanted.contains(&offered.replace(' ', ""));
            }
            let is_a_copy = outline.stem != offered && has_java_file(offered, sources);
            wanted.contains(offered) && !had.contains(offered) && !is_a_copy
        });
        if is_wanted && !is_another_program {
            needed.push(name.clone());
        }
    }
    Ok(needed)
}

/// A Java class is looked for in the file of its name.
fn has_java_file(class: &str, sources: &Sources) -> bool {
    let mut names = sources.listed.iter();
    names.any(|name| base_name(name).strip_suffix(".java") == Some(class))
}

//! Finds the sources at which a program could start, where the spec names them by a glob.

use super::outline::Outline;
use super::sources::Sources;
use crate::language::syntax::{Grammar, StartRule};
use crate::support::error::Result;
use bstr::ByteSlice;
use std::cmp::Reverse;

/// The most sources that are weighed as the start, since each may be built and run.
const MAX_STARTS: usize = 6;

/// The usual names by which a program gets at its input.
const READERS: &str = "BufferedReader Scanner argparse argv cin fgets fileinput getchar getline \
    input scanf stdin";

/// Several sources, each of which could be the start of one program.
pub struct Starts {
    /// The likeliest first.
    pub files: Vec<String>,
    /// The first has the name that a start has, and no other does.
    pub is_first_named: bool,
    /// Further sources could be the start, beyond the most that are tried.
    pub has_untried: bool,
}

/// What speaks for a source as the start. An earlier field counts more than all later ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_not_a_test: bool,
    is_named_main_and_has_one: bool,
    can_start: bool,
    /// A helper may have a `main` for its own tests, so this comes before `has_main`.
    is_not_a_helper: bool,
    has_main: bool,
    uses_another: bool,
    is_named_by_course: bool,
}

/// The source that was picked or that the spec names, or else the likeliest.
pub fn starting_source<'a>(sources: &'a Sources, grammar: &dyn Grammar) -> Result<&'a str> {
    match settled_start(sources, grammar)? {
        Some(start) => Ok(start),
        None => Ok(ranked(sources, grammar)?[0].name),
    }
}

/// `None` unless there is a real doubt.
pub fn starts(sources: &Sources, grammar: &dyn Grammar) -> Result<Option<Starts>> {
    if sources.extras.is_empty()
        || !may_have_two_mains(sources, grammar)?
        || settled_start(sources, grammar)?.is_some()
    {
        return Ok(None);
    }

    let all = ranked(sources, grammar)?;
    let first = &all[0];
    if !sources.is_students(first.name) {
        return Ok(None);
    }

    let is_first_named = has_name_of_a_start(first, sources);
    let mut rivals: Vec<&Outline> = all[1..].iter().collect();
    rivals.retain(|rival| {
        let is_its_helper = is_first_named && is_helper(rival, &all);
        // A student may well call the program itself `test.py`.
        let is_a_test = rival.is_test && !reads_input(rival) && !first.is_test && first.can_start;
        rival.can_start && !is_its_helper && !is_a_test
    });
    let has_untried = rivals.len() >= MAX_STARTS;
    if has_untried {
        rivals.sort_by_key(|rival| {
            let depth = rival.name.matches('/').count();
            let is_named = has_name_of_a_start(rival, sources);
            (rival.is_test, !is_named, depth, !reads_input(rival))
        });
        rivals.truncate(MAX_STARTS - 1);
    }
    if rivals.is_empty() {
        return Ok(None);
    }

    let has_namesake = rivals.iter().any(|it| has_name_of_a_start(it, sources));
    let files = std::iter::once(first).chain(rivals);
    Ok(Some(Starts {
        files: files.map(|file| file.name.to_owned()).collect(),
        is_first_named: is_first_named && !has_namesake,
        has_untried,
    }))
}

fn reads_input(own: &Outline) -> bool {
    let mut readers = READERS.split(' ');
    readers.any(|name| own.mentions.contains(name))
}

/// A quick look, which spares most hand-ins from being parsed.
fn may_have_two_mains(sources: &Sources, grammar: &dyn Grammar) -> Result<bool> {
    let mut count = 0;
    for name in &sources.listed {
        let needs_none = grammar.start_rule() == StartRule::FirstSource;
        count += usize::from(needs_none || sources.files[name].bytes()?.contains_str("main"));
    }
    Ok(count > 1)
}

/// The start, if the hand-in's other files have no say in it.
fn settled_start<'a>(sources: &'a Sources, grammar: &dyn Grammar) -> Result<Option<&'a str>> {
    if let Some(picked) = &sources.start {
        return Ok(Some(picked));
    }
    let first = &sources.listed[0];
    let rule = grammar.start_rule();
    if sources.listed.len() == 1 {
        return Ok(Some(first));
    }
    if rule == StartRule::FirstSource {
        return Ok((sources.program.sources[0] == *first).then_some(first));
    }

    for name in &sources.listed {
        let is_the_courses_own = rule == StartRule::OnlyMain && !sources.is_students(name);
        if (is_the_courses_own || sources.program.sources.contains(name))
            && Outline::of(name, sources, grammar)?.has_main
        {
            return Ok(Some(name));
        }
    }
    Ok(None)
}

/// The likeliest first, and of equals the first in the spec's order. There is at least one.
fn ranked<'a>(sources: &'a Sources, grammar: &dyn Grammar) -> Result<Vec<Outline<'a>>> {
    let mut all = Vec::new();
    for name in &sources.listed {
        all.push(Outline::of(name, sources, grammar)?);
    }

    // Where a start needs a `main`, nothing else can speak for a source that has none.
    let needs_main = grammar.start_rule() != StartRule::FirstSource;
    let ranks: Vec<(bool, Rank)> = all
        .iter()
        .map(|own| (own.has_main || !needs_main, rank(own, &all, sources)))
        .collect();

    let mut ranked: Vec<_> = ranks.into_iter().map(Reverse).zip(all).collect();
    ranked.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(ranked.into_iter().map(|(_, outline)| outline).collect())
}

fn rank(own: &Outline, all: &[Outline], sources: &Sources) -> Rank {
    Rank {
        is_not_a_test: !own.is_test,
        is_named_main_and_has_one: is_named_main(own) && own.has_main,
        can_start: own.can_start,
        is_not_a_helper: is_named_main(own) || !is_helper(own, all),
        has_main: own.has_main,
        uses_another: all.iter().any(|other| own.mentions_file(other)),
        is_named_by_course: is_named_by_course(own, sources),
    }
}

fn is_helper(own: &Outline, all: &[Outline]) -> bool {
    let mut others = all.iter();
    others.any(|other| !other.is_test && other.mentions_file(own))
}

fn is_named_main(own: &Outline) -> bool {
    own.stem.trim_matches('_').eq_ignore_ascii_case("main")
}

fn is_named_by_course(own: &Outline, sources: &Sources) -> bool {
    !sources.extras.contains(own.name) || own.stem.eq_ignore_ascii_case(sources.name)
}

fn has_name_of_a_start(own: &Outline, sources: &Sources) -> bool {
    is_named_main(own) || is_named_by_course(own, sources)
}

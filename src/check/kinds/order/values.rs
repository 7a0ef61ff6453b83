//! The values that an `order` check compares.

use crate::check::resolver::Resolver;
use crate::check::run::Dump;
use crate::check::template::{Expander, Variables};
use crate::spec::At;
use crate::support::error::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

const MAX_VALUES: usize = 20_000;
const MAX_LENGTH: usize = 2000;
/// The most values that are made before those that stand twice are dropped.
const MAX_WITH_REPEATS: usize = 10 * MAX_VALUES;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Neighbours {
    /// The values to start from.
    of: Vec<At<String>>,
    /// Sets of characters. A character in a set is replaced by each other one of that set.
    swap: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FromGraph {
    /// The reference's program.
    program: String,
    /// Requests, of which the last dumps the graph.
    steps: Vec<String>,
}

/// Each value once, simplest first, so that the first failure is a small one.
pub fn gather(
    listed: &[At<String>],
    neighbours: Option<&Neighbours>,
    from_graph: Option<&FromGraph>,
    resolver: &Resolver,
) -> Result<Vec<String>> {
    let mut expander = Expander::default();
    let mut values = expand(listed, &mut expander, resolver)?;
    if let Some(neighbours) = neighbours {
        let starts = expand(&neighbours.of, &mut expander, resolver)?;
        for start in starts.iter().take(MAX_VALUES) {
            neighbours.add_with_neighbours(start, &mut values);
        }
    }
    if let Some(graph) = from_graph {
        let transcript = resolver.reference_answers(&graph.program, &graph.steps)?;
        let dump = Dump::parse(transcript.rows(graph.steps.len().saturating_sub(1)));
        values.extend((0..dump.len()).map(|node| dump.value(node)));
    }

    let mut seen = HashSet::new();
    values.retain(|value| seen.insert(value.clone()));
    let are_short_lines = values
        .iter()
        .all(|value| value.len() <= MAX_LENGTH && !value.contains('\n'));
    if !(2..=MAX_VALUES).contains(&values.len()) || !are_short_lines {
        let help = "give 2 to 20,000 different values, each one line of at most 2,000 bytes";
        return Err(resolver.error(format!("this check has {} values", values.len()), help));
    }

    let blank = blank_of(&values);
    values.sort_by_cached_key(|value| (value.len(), Reverse(value.matches(blank).count())));
    Ok(values)
}

fn expand(
    templates: &[At<String>],
    expander: &mut Expander,
    resolver: &Resolver,
) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for template in templates {
        if let Err(why) = expander.expand(template, &Variables::default(), &mut lines) {
            let problem = "this template is not valid";
            return Err(resolver.error_at(template.span(), problem, why.to_string()));
        }
    }
    Ok(lines)
}

impl Neighbours {
    fn add_with_neighbours(&self, value: &str, values: &mut Vec<String>) {
        values.push(value.to_owned());
        if value.len() > MAX_LENGTH {
            return;
        }

        for (at, old) in value.char_indices() {
            let (before, after) = (&value[..at], &value[at + old.len_utf8()..]);
            let sets = self.swap.iter().filter(|set| set.contains(old));
            for new in sets.flat_map(|set| set.chars()) {
                if values.len() >= MAX_WITH_REPEATS {
                    return;
                }
                if new != old {
                    values.push(format!("{before}{new}{after}"));
                }
            }
        }
    }
}

/// The character that stands for an empty place: the commonest in the first value, and after that
/// the commonest in all.
fn blank_of(values: &[String]) -> char {
    let mut uses: BTreeMap<char, usize> = BTreeMap::new();
    for c in values.iter().flat_map(|value| value.chars()) {
        *uses.entry(c).or_default() += 1;
    }
    let commonest = uses
        .into_iter()
        .max_by_key(|&(c, in_all)| (values[0].matches(c).count(), in_all));
    commonest.map_or(' ', |(c, _)| c)
}

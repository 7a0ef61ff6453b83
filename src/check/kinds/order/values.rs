//! The values that an `order` check compares.

use super::Keys;
use super::laws::Pair;
use crate::check::Resolver;
use crate::check::kinds::graph::Dump;
use crate::check::run::unescape;
use crate::check::template::{Expander, Variables};
use crate::spec::At;
use crate::support::error::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

const MAX_VALUES: usize = 20_000;
const MAX_LENGTH: usize = 2000;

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
pub fn gather(keys: &Keys, resolver: &Resolver) -> Result<Vec<String>> {
    let mut expander = Expander::new(None);
    let mut expand = |templates: &[At<String>]| -> Result<Vec<String>> {
        let mut lines = Vec::new();
        for template in templates {
            let result = expander.expand(template, &Variables::new(), &mut lines);
            result.map_err(|why| {
                resolver.error_at(template.span(), "this template is not valid", why)
            })?;
        }
        Ok(lines)
    };
    let mut values = expand(&keys.values)?;
    if let Some(neighbours) = &keys.neighbours {
        for value in expand(&neighbours.of)?.iter().take(MAX_VALUES) {
            values.push(value.clone());
            for (at, old) in value
                .char_indices()
                .take_while(|_| value.len() <= MAX_LENGTH)
            {
                let swaps = neighbours
                    .swap
                    .iter()
                    .filter(|set| set.contains(old))
                    .flat_map(|set| set.chars())
                    .filter(|&new| new != old);
                let room = (10 * MAX_VALUES).saturating_sub(values.len());
                values.extend(
                    swaps.take(room).map(|new| {
                        format!("{}{new}{}", &value[..at], &value[at + old.len_utf8()..])
                    }),
                );
            }
        }
    }
    if let Some(from) = &keys.from_graph {
        let transcript = resolver.reference_answers(&from.program, &from.steps)?;
        let dump = Dump::parse(transcript.rows(from.steps.len().saturating_sub(1)));
        values.extend(
            dump.labels
                .iter()
                .map(|label| String::from_utf8_lossy(&unescape(label)).into_owned()),
        );
    }
    let mut seen = HashSet::new();
    values.retain(|value| seen.insert(value.clone()));
    if !(2..=MAX_VALUES).contains(&values.len())
        || values
            .iter()
            .any(|value| value.len() > MAX_LENGTH || value.contains('\n'))
    {
        let help = "give 2 to 20,000 different values, each one line of at most 2,000 bytes";
        return Err(resolver.error(format!("this check has {} values", values.len()), help));
    }
    let mut uses = BTreeMap::new();
    values
        .iter()
        .flat_map(|value| value.chars())
        .for_each(|c| *uses.entry(c).or_insert(0) += 1);
    // The first value shows what an empty place looks like.
    let blank = uses
        .keys()
        .max_by_key(|&&c| (values[0].matches(c).count(), uses[&c]))
        .copied()
        .unwrap_or(' ');
    values.sort_by_cached_key(|value| (value.len(), Reverse(value.matches(blank).count())));
    Ok(values)
}

/// Pairs of values that differ in just one byte: the ones that a careless comparison confuses.
pub fn near_pairs(values: &[&str]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for at in 0..values.iter().map(|value| value.len()).max().unwrap_or(0) {
        let mut groups: HashMap<(&[u8], &[u8]), Vec<usize>> = HashMap::new();
        for (index, value) in values
            .iter()
            .map(|value| value.as_bytes())
            .enumerate()
            .filter(|(_, value)| at < value.len())
        {
            let group = groups.entry((&value[..at], &value[at + 1..])).or_default();
            pairs.extend(group.iter().rev().take(3).map(|&other| (other, index)));
            group.push(index);
        }
    }
    pairs
}

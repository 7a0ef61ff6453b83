//! Joins results: a regrade into those that are there already, and the shards of one class into a whole.

use crate::results::{Results, Submission};
use crate::store::Digest;
use crate::support::error::{Error, Result};
use crate::support::text;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The shard, from 1, that a hand-in is in. It depends on nothing but the id and the count.
pub fn shard_of(id: &str, count: u32) -> u32 {
    (Digest::of(&id).number() % u64::from(count)) as u32 + 1
}

/// `new`, with all of `old` that it does not replace.
pub fn regrade(old: Results, mut new: Results, warnings: &mut Vec<String>) -> Results {
    let version = new.submissions.iter().find_map(|fresh| fresh.spec.clone());
    let mut all: BTreeMap<String, Submission> = old
        .submissions
        .into_iter()
        .filter(|kept| !kept.absent)
        .map(|kept| (kept.id.clone(), kept))
        .collect();
    let graded = new.submissions.len();
    for fresh in std::mem::take(&mut new.submissions) {
        let merged = match all.remove(&fresh.id) {
            Some(earlier) => update(earlier, fresh, &new.tests),
            None => fresh,
        };
        all.insert(merged.id.clone(), merged);
    }
    if all.len() > graded {
        new.sandbox.retain(|layer| old.sandbox.contains(layer));
    }
    let is_stale = |kept: &&Submission| {
        version.is_some() && kept.spec != version && kept.regrade_failed.is_none()
    };
    let stale: Vec<String> = all
        .values()
        .filter(is_stale)
        .map(|kept| kept.id.clone())
        .collect();
    if !stale.is_empty() {
        let who = text::first_few(stale);
        warnings.push(format!(
            "the marks of {who} are from an earlier version of the spec. Grade them again"
        ));
    }
    Results {
        submissions: all.into_values().collect(),
        ..new
    }
}

fn update(earlier: Submission, mut fresh: Submission, names: &[String]) -> Submission {
    if fresh.withheld.is_some() && earlier.score.is_some() {
        return Submission {
            regrade_failed: fresh.withheld,
            ..earlier
        };
    }
    // One student's folder, graded alone, says nothing of who or when.
    if fresh.people.is_empty() {
        fresh.people = earlier.people;
    }
    fresh.received = fresh.received.or(earlier.received);
    fresh.spec = fresh.spec.or(earlier.spec);
    let is_replaced = |name: &String| {
        fresh.tests.is_empty() || fresh.tests.iter().any(|test| test.terms.name == *name)
    };
    let kept: Vec<_> = earlier
        .tests
        .into_iter()
        .filter(|test| names.contains(&test.terms.name) && !is_replaced(&test.terms.name))
        .collect();
    if !kept.is_empty() && fresh.files != earlier.files {
        fresh.notes.push(format!(
            "the marks for {} are from an earlier version of the files",
            text::count(kept.len(), "test")
        ));
    }
    fresh.tests.extend(kept);
    fresh
        .tests
        .sort_by_key(|test| names.iter().position(|name| *name == test.terms.name));
    fresh.rescore();
    fresh
}

/// The whole class. Shards that are missing, repeated or from another run are refused by name.
pub fn join_shards(parts: Vec<(PathBuf, Results)>) -> Result<Results> {
    let mut seen: BTreeMap<u32, &PathBuf> = BTreeMap::new();
    let (first_path, first) = parts
        .first()
        .ok_or_else(|| Error::Usage("there are no shards to merge".into()))?;
    let mut count = 0;
    for (path, part) in &parts {
        let Some((shard, own)) = part.shard.as_ref().zip(first.shard.as_ref()) else {
            return Err(Error::in_file(
                path,
                "these are not the staff results of a shard. Grade with --shard I/N and --out",
            ));
        };
        let differences = [
            (
                part.assignment != first.assignment,
                "is of another assignment",
            ),
            (
                part.spec != first.spec,
                "was graded by another version of the spec or of fairmark, or on other tests",
            ),
            (
                shard.count != own.count,
                "is from a split into another number of shards",
            ),
            (
                shard.class != own.class,
                "is from another class, or another download of it",
            ),
        ];
        if let Some((_, how)) = differences.iter().find(|(differs, _)| *differs) {
            return Err(Error::in_file(
                path,
                format!(
                    "unlike {}, it {how}. Grade all shards alike",
                    first_path.display()
                ),
            ));
        } else if let Some(other) = seen.insert(shard.index, path) {
            return Err(Error::in_file(
                path,
                format!(
                    "shard {}/{} is repeated: {} is that shard too",
                    shard.index,
                    shard.count,
                    other.display()
                ),
            ));
        }
        count = shard.count;
    }
    let missing: Vec<String> = (1..=count)
        .filter(|index| !seen.contains_key(index))
        .take(50)
        .map(|index| format!("{index}/{count}"))
        .collect();
    if !missing.is_empty() {
        return Err(Error::Usage(format!(
            "missing: shard {}. Grade each with --shard, and name all the results",
            text::list(missing)
        )));
    }
    let mut whole = Results {
        shard: None,
        submissions: Vec::new(),
        ..first.clone()
    };
    for (_, part) in parts {
        whole.sandbox.retain(|layer| part.sandbox.contains(layer));
        whole.submissions.extend(part.submissions);
    }
    whole.submissions.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(whole)
}

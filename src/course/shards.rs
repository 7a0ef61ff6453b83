//! Splits a class among machines, and joins their results into a whole.

use crate::results::{Results, Shard};
use crate::store::Digest;
use crate::support::error::{Error, Result};
use crate::support::text::list;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The shard, from 1, that a hand-in is in. It depends on nothing but the id and the count.
pub fn shard_of(id: &str, count: u32) -> u32 {
    (Digest::of(&id).number() % u64::from(count)) as u32 + 1
}

/// The whole class. Shards that are missing, repeated or from another run are refused by name.
pub fn join_shards(parts: &[(PathBuf, Results)]) -> Result<Results> {
    let parts_in_hand = parts.iter().map(|(path, results)| Part::of(path, results));
    check_complete(&parts_in_hand.collect::<Result<Vec<Part>>>()?)?;

    let mut parts = parts.iter().map(|(_, results)| results.clone());
    let mut whole = parts.next().unwrap_or_default();
    for part in parts {
        whole.sandbox.retain(|layer| part.sandbox.contains(layer));
        whole.submissions.extend(part.submissions);
    }
    whole.shard = None;
    whole.submissions.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(whole)
}

struct Part<'a> {
    path: &'a Path,
    results: &'a Results,
    shard: &'a Shard,
}

impl<'a> Part<'a> {
    fn of(path: &'a Path, results: &'a Results) -> Result<Part<'a>> {
        let Some(shard) = &results.shard else {
            let problem =
                "these are not the staff results of a shard. Grade with --shard I/N and --out";
            return Err(Error::in_file(path, problem));
        };
        Ok(Part {
            path,
            results,
            shard,
        })
    }

    fn check_same_run(&self, first: &Part) -> Result<()> {
        let how = if self.results.assignment != first.results.assignment {
            "is of another assignment"
        } else if self.results.spec != first.results.spec {
            "was graded by another version of the spec or of fairmark, or on other tests"
        } else if self.shard.count != first.shard.count {
            "is from a split into another number of shards"
        } else if self.shard.class != first.shard.class {
            "is from another class, or another download of it"
        } else {
            return Ok(());
        };
        let other = first.path.display();
        let problem = format!("unlike {other}, it {how}. Grade all shards alike");
        Err(Error::in_file(self.path, problem))
    }
}

fn check_complete(parts: &[Part]) -> Result<()> {
    const MOST_NAMED: usize = 50;
    let Some(first) = parts.first() else {
        return Err(Error::Usage("there are no shards to merge".into()));
    };
    let count = first.shard.count;

    let mut seen = BTreeMap::new();
    for part in parts {
        part.check_same_run(first)?;
        let index = part.shard.index;
        if let Some(other) = seen.insert(index, part.path) {
            let other = other.display();
            let problem = format!("shard {index}/{count} is repeated: {other} is that shard too");
            return Err(Error::in_file(part.path, problem));
        }
    }

    let missing: Vec<String> = (1..=count)
        .filter(|index| !seen.contains_key(index))
        .take(MOST_NAMED)
        .map(|index| format!("{index}/{count}"))
        .collect();
    if missing.is_empty() {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "missing: shard {}. Grade each with --shard, and name all the results",
        list(missing)
    )))
}

//! Keeps one entry for each student, when the same work or the same student comes under another id.

use super::people::{Directory, Match, authors};
use super::roster::Roster;
use crate::intake::HandIn;
use crate::results::{Mark, Results, Submission};
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// The id of today, by the one that a folder may still have.
pub type Renames = BTreeMap<String, String>;

/// Those that the names of the hand-ins show.
pub fn of_former_ids(hand_ins: &[HandIn]) -> Renames {
    let in_use: HashSet<&String> = hand_ins.iter().map(|own| &own.id).collect();
    let mut renames = Renames::new();
    for hand_in in hand_ins {
        for former in &hand_in.former_ids {
            if !in_use.contains(former) {
                renames.insert(former.clone(), hand_in.id.clone());
            }
        }
    }
    renames
}

/// Those of the students who were graded alone, before the class had a hand-in of theirs.
pub fn of_stand_ins(roster: &Roster, earlier: &Results, class: &[HandIn]) -> Renames {
    let mut renames = Renames::new();
    if earlier.stand_ins.is_empty() {
        return renames;
    }

    let directory = Directory::new(&roster.people);
    let class: Vec<Submission> = class
        .iter()
        .map(|own| own.submission(Mark::Absent))
        .collect();
    for alone in &earlier.submissions {
        if earlier.stand_ins.contains_key(&alone.id)
            && !class.iter().any(|own| own.id == alone.id)
            && let Some(same) = only_one_by_same_people(&directory, alone, class.iter())
            && !has_entry(earlier, &same.id)
        {
            renames.insert(alone.id.clone(), same.id.clone());
        }
    }
    renames
}

/// The id of the entry that the roster shows to be the same student's, if `named` has none itself.
pub fn earlier_id(roster: &Roster, earlier: &Results, named: &HandIn) -> Option<String> {
    if has_entry(earlier, &named.id) {
        return None;
    }
    let directory = Directory::new(&roster.people);
    let entries = earlier.submissions.iter().filter(|own| !own.is_absent());
    let same = only_one_by_same_people(&directory, &named.submission(Mark::Absent), entries)?;
    Some(same.id.clone())
}

fn has_entry(results: &Results, id: &str) -> bool {
    let mut entries = results.submissions.iter();
    entries.any(|own| own.id == id && !own.is_absent())
}

fn only_one_by_same_people<'a>(
    directory: &Directory,
    wanted: &Submission,
    others: impl Iterator<Item = &'a Submission>,
) -> Option<&'a Submission> {
    let people = places_of_authors(directory, wanted)?;
    let mut same = others.filter(|own| places_of_authors(directory, own).as_ref() == Some(&people));
    let first = same.next()?;
    same.next().is_none().then_some(first)
}

/// `None` unless the roster has each of them beyond doubt.
fn places_of_authors(directory: &Directory, submission: &Submission) -> Option<BTreeSet<usize>> {
    let mut places = BTreeSet::new();
    for author in authors(submission) {
        let Match::These(found) = directory.find(&author) else {
            return None;
        };
        places.extend(found);
    }
    Some(places)
}

/// Moves each entry to its id of today. It goes if that id has an entry already, or is not among
/// the `graded` ones, as when it now belongs to another shard.
pub fn apply(renames: &Renames, results: &mut Results, graded: &HashSet<&String>) {
    for (former, id) in renames {
        let mut entries = results.submissions.iter();
        let Some(place) = entries.position(|own| own.id == *former && !own.is_absent()) else {
            continue;
        };
        let mut entry = results.submissions.remove(place);
        let stand_in = results.stand_ins.remove(former);
        if has_entry(results, id) || !graded.contains(id) {
            continue;
        }

        entry.id.clone_from(id);
        entry.people.clear();
        results.submissions.retain(|own| own.id != *id);
        results.submissions.push(entry);
        results
            .stand_ins
            .extend(stand_in.map(|own| (id.clone(), own)));
    }
}

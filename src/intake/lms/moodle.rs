//! Moodle's download: `NAME_PARTICIPANT_assignsubmission_file`, as a folder or as the start of a
//! file's name.

use super::clues::Clues;
use crate::intake::hand_in::HandIn;
use crate::intake::level::Level;
use crate::results::{Person, PersonId};
use std::collections::BTreeMap;

pub fn read(level: &mut Level, _: &Clues) -> Result<Option<Vec<HandIn>>, String> {
    let mut hand_ins = BTreeMap::new();
    for entry in level.names() {
        let Some((who, rest)) = entry.split_once("_assignsubmission_") else {
            continue;
        };
        let who = who.trim_end_matches('_');
        let file = rest.split_once('_').map_or(rest, |(_, file)| file);

        let hand_in = hand_ins
            .entry(who.to_owned())
            .or_insert_with(|| empty_hand_in(who));
        hand_in.add(level.take(&entry, file));
    }

    if hand_ins.is_empty() {
        return Ok(None);
    }
    Ok(Some(hand_ins.into_values().collect()))
}

fn empty_hand_in(who: &str) -> HandIn {
    let person = match who.rsplit_once('_') {
        Some((name, number)) => Person::new(Some(name), [PersonId::moodle(number)]),
        // The default group has no number.
        None => Person::new(Some(who), []),
    };
    HandIn {
        people: vec![person],
        ..HandIn::new(who, Vec::new())
    }
}

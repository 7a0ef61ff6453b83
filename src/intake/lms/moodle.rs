//! Moodle: `NAME_PARTICIPANT_assignsubmission_file`, as a folder or as the start of a file's name.

use super::{HandIn, Level, Track, add_to};
use crate::results::Person;
use std::collections::BTreeMap;

pub fn read(level: &mut Level, _: &[Track]) -> Result<Option<Vec<HandIn>>, String> {
    let mut hand_ins = BTreeMap::new();
    for entry in level.0.keys().cloned().collect::<Vec<_>>() {
        let Some((who, rest)) = entry.split_once("_assignsubmission_") else {
            continue;
        };
        let who = who.trim_end_matches('_');
        let file = rest.split_once('_').map_or(rest, |(_, file)| file);
        // The default group has no number.
        let (name, number) = who
            .rsplit_once('_')
            .map_or((who, None), |(name, number)| (name, Some(number)));
        add_to(&mut hand_ins, who, level.parts(&entry, file), |hand_in| {
            hand_in.people = vec![Person::new(
                Some(name),
                number.map(|number| format!("moodle:{number}")),
            )];
        });
        level.0.remove(&entry);
    }
    Ok((!hand_ins.is_empty()).then(|| hand_ins.into_values().collect()))
}

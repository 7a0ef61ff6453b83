//! Finds the members of the group that a hand-in is named after.

use super::names::spelling;
use crate::results::{Person, PersonId};
use crate::support::text::letters;
use std::collections::{BTreeSet, HashMap};
use unicode_normalization::UnicodeNormalization;

/// CourSys starts the slug of every group in this way.
pub const SLUG_START: &str = "g-";

/// A group that a sheet puts someone in.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// Of the columns that may hold groups, the likeliest has the rank 0.
    pub rank: usize,
    pub name: String,
}

pub struct Members {
    /// Their places in the list.
    pub places: Vec<usize>,
    /// The name fits more than one group, and these are the members of them all.
    pub is_ambiguous: bool,
}

/// A way in which a group's name is written down.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Exact,
    /// In the name of a file of Moodle's download.
    Moodle,
    Spelt,
    /// With nothing between its words, as in Canvas's download.
    Squeezed,
}

impl Form {
    const ALL: [Form; 4] = [Form::Exact, Form::Moodle, Form::Spelt, Form::Squeezed];

    fn of(self, name: &str) -> String {
        match self {
            Form::Exact => tidy(name),
            Form::Moodle => tidy(&as_moodle_file_name(name)),
            Form::Spelt => spelling(name),
            Form::Squeezed => letters(name),
        }
    }
}

fn tidy(name: &str) -> String {
    let words: Vec<&str> = name.split_whitespace().collect();
    words.join(" ").nfc().collect()
}

/// Moodle escapes the name as HTML, and then drops what is unsafe in a file's name.
fn as_moodle_file_name(name: &str) -> String {
    name.replace('&', "amp;")
        .replace('<', "lt;")
        .replace('>', "gt;")
        .replace('_', " ")
        .replace(['"', '`', '|', '\'', ':', '\\', '/'], "")
}

/// Each membership, with the member's place, under each form of the group's name.
#[derive(Default)]
pub struct Groups<'a>(HashMap<(Form, String), Vec<(&'a Group, usize)>>);

impl<'a> Groups<'a> {
    pub fn add(&mut self, group: &'a Group, place: usize) {
        for form in Form::ALL {
            let key = form.of(&group.name);
            if !key.is_empty() {
                self.0.entry((form, key)).or_default().push((group, place));
            }
        }
    }

    pub fn find(&self, wanted: &Person) -> Option<Members> {
        let found = keys_of(wanted).iter().find_map(|key| self.0.get(key))?;
        let best_rank = found.iter().map(|(group, _)| group.rank).min()?;

        let (mut places, mut names) = (BTreeSet::new(), BTreeSet::new());
        for (group, place) in found {
            if group.rank == best_rank {
                places.insert(*place);
                names.insert(tidy(&group.name).to_lowercase());
            }
        }
        Some(Members {
            places: places.into_iter().collect(),
            is_ambiguous: names.len() > 1,
        })
    }
}

/// What to look a name up as, with the closest form first. That depends on who wrote it down.
fn keys_of(wanted: &Person) -> Vec<(Form, String)> {
    let name = wanted.name.as_deref().unwrap_or_default();
    match wanted.ids.first() {
        Some(PersonId::Moodle(_)) => {
            vec![(Form::Moodle, tidy(name)), (Form::Spelt, spelling(name))]
        }
        Some(PersonId::Canvas(_)) => vec![(Form::Squeezed, letters(name))],
        _ => {
            let without_start = name.strip_prefix(SLUG_START).unwrap_or(name);
            vec![
                (Form::Exact, tidy(name)),
                (Form::Spelt, spelling(name)),
                (Form::Spelt, spelling(without_start)),
                // A name whose numbers stand apart has a dash here, and so finds nothing.
                (Form::Squeezed, spelling(name)),
                (Form::Squeezed, spelling(without_start)),
            ]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each group has one member. The answer is that member's place, if there is no doubt.
    fn find(names: &[&str], name: &str, id: &str) -> Option<usize> {
        let list = names.iter().map(|name| Group {
            rank: 0,
            name: name.to_string(),
        });
        let list: Vec<Group> = list.collect();
        let mut groups = Groups::default();
        for (place, group) in list.iter().enumerate() {
            groups.add(group, place);
        }

        let members = groups.find(&Person::new(Some(name), [PersonId::parse(id)]))?;
        (!members.is_ambiguous).then_some(members.places[0])
    }

    #[test]
    fn groups_that_differ_only_in_punctuation_are_told_apart() {
        let names = ["Team 1-11", "Team 11-1", "C++", "C#", "R&D", "🔥", "a_b"];
        let files = ["Team 1-11", "Team 11-1", "C++", "C#", "Ramp;D", "🔥", "a b"];
        for (place, file) in files.into_iter().enumerate() {
            assert_eq!(find(&names, file, "moodle:7"), Some(place), "{file}");
        }
        assert_eq!(find(&names, "team_11_1", ""), Some(1));
        assert_eq!(find(&names, "g-team-1-11", ""), Some(0));
    }

    #[test]
    fn a_group_that_is_not_listed_is_not_taken_for_one_like_it() {
        assert_eq!(find(&["Team 11-1"], "Team 1-11", "moodle:7"), None);
        assert_eq!(find(&["Team 11-1"], "Team 111", "moodle:7"), None);
        assert_eq!(find(&["Team 111"], "team-1-11", ""), None);
    }

    #[test]
    fn groups_that_a_download_names_alike_are_in_doubt() {
        assert_eq!(find(&["T 1/11", "T 11/1"], "T 111", "moodle:7"), None);
        assert_eq!(find(&["T_1", "T 1"], "T 1", "moodle:7"), None);
        assert_eq!(find(&["T 1-11", "T 111"], "t111", "canvas:7"), None);
        assert_eq!(find(&["T 1-11", "T 2"], "t111", "canvas:7"), Some(0));
    }
}

//! Tells which of a list of people another is, by an LMS's number, else by any id, else by name.

use crate::results::{Person, Submission};
use crate::support::text::letters;
use std::collections::{BTreeSet, HashMap};

const SYSTEMS: [&str; 2] = ["canvas:", "moodle:"];

/// A roster's mark for the group that a student is in.
pub const GROUP: &str = "group:";

/// A Moodle worksheet's mark for its word for a participant, which is everyone's name under blind marking.
pub const ALIAS: &str = "alias:";

impl Submission {
    /// Whose work it is. Where the download does not say, its id is all that is known.
    pub fn authors(&self) -> Vec<Person> {
        if self.people.is_empty() {
            vec![Person {
                name: Some(self.id.clone()),
                ids: vec![self.id.clone()],
            }]
        } else {
            self.people.clone()
        }
    }
}

/// The ways in which one name is written: "Pat Sample", "Sample, Pat" and Canvas's "samplepat" share one.
fn name_keys(name: &str) -> Vec<String> {
    let mut words: Vec<String> = name
        .split(|c: char| c.is_whitespace() || ",_".contains(c))
        .map(letters)
        .filter(|word| !word.is_empty())
        .collect();
    let mut keys = vec![words.concat()];
    for _ in 1..words.len().min(6) {
        words.rotate_left(1);
        keys.push(words.concat());
    }
    keys
}

/// Some systems drop the letters that are not ASCII.
fn same_name(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| {
        [
            name_keys(name),
            name_keys(&name.replace(|c: char| !c.is_ascii(), "")),
        ]
        .concat()
    });
    a.iter().any(|key| !key.is_empty() && b.contains(key))
}

/// Ids that are no LMS's own number.
fn plain_ids(person: &Person) -> Vec<String> {
    person
        .ids
        .iter()
        .filter(|id| !id.contains(':'))
        .flat_map(|id| id_keys(id))
        .collect()
}

fn number<'a>(person: &'a Person, system: &str) -> Option<&'a str> {
    person.ids.iter().find_map(|id| id.strip_prefix(system))
}

/// An id as it is compared: without its system or letter case, and as a spreadsheet may have left a number.
fn id_keys(id: &str) -> Vec<String> {
    let bare = SYSTEMS
        .iter()
        .find_map(|system| id.strip_prefix(system))
        .unwrap_or(id)
        .to_lowercase();
    let digits = bare
        .strip_suffix(".0")
        .unwrap_or(&bare)
        .trim_start_matches('0');
    let bare = if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        digits.to_owned()
    } else {
        bare
    };
    bare.split_once('@')
        .map(|(login, _)| login.to_owned())
        .into_iter()
        .chain([bare.clone()])
        .collect()
}

pub struct Directory<'a> {
    people: &'a [Person],
    by_id: HashMap<String, BTreeSet<usize>>,
    by_name: HashMap<String, BTreeSet<usize>>,
    by_group: HashMap<String, BTreeSet<usize>>,
}

impl<'a> Directory<'a> {
    pub fn new(people: &'a [Person]) -> Directory<'a> {
        let mut directory = Directory {
            people,
            by_id: HashMap::new(),
            by_name: HashMap::new(),
            by_group: HashMap::new(),
        };
        for (index, person) in people.iter().enumerate() {
            for id in person.ids.iter().filter(|id| !id.starts_with(ALIAS)) {
                let (table, keys) = match id.strip_prefix(GROUP) {
                    Some(group) => (&mut directory.by_group, vec![letters(group)]),
                    None => (&mut directory.by_id, id_keys(id)),
                };
                keys.into_iter()
                    .for_each(|key| _ = table.entry(key).or_default().insert(index));
            }
            person
                .name
                .iter()
                .flat_map(|name| name_keys(name))
                .for_each(|key| _ = directory.by_name.entry(key).or_default().insert(index));
        }
        directory
    }

    /// Who `wanted` is: one person, the members of a group, or nobody. The error is several people who could be meant.
    pub fn find(&self, wanted: &Person) -> Result<Vec<usize>, Vec<usize>> {
        let name = wanted.name.as_deref().unwrap_or_default();
        let under = |table: &HashMap<String, BTreeSet<usize>>, key: &str| {
            table
                .get(key)
                .filter(|_| !key.is_empty())
                .cloned()
                .unwrap_or_default()
        };
        let is_only_a_label = wanted.ids == [name];
        let agrees = |index: &usize| {
            let other = &self.people[*index];
            let same_numbers = SYSTEMS.iter().all(|system| {
                number(wanted, system)
                    .zip(number(other, system))
                    .is_none_or(|(a, b)| id_keys(a) == id_keys(b))
            });
            let is_namesake = other
                .name
                .as_deref()
                .is_none_or(|other| same_name(other, name));
            // Moodle numbers groups and participants apart, so a number alone may be the wrong one.
            let in_moodle = match number(wanted, "moodle:").and(number(other, ALIAS)) {
                Some(alias) => {
                    letters(alias) == letters(name) || (is_namesake && other.name.is_some())
                }
                None => number(wanted, "moodle:").is_none() || is_namesake,
            };
            // A number of one system may by chance be somebody else's in another.
            let shares_id = plain_ids(wanted)
                .iter()
                .any(|id| plain_ids(other).contains(id))
                || SYSTEMS
                    .iter()
                    .any(|system| number(wanted, system).and(number(other, system)).is_some());
            same_numbers && in_moodle && (shares_id || is_namesake || is_only_a_label)
        };
        // Two people of one name are told apart by their other ids.
        let may_be_namesake = |index: &usize| {
            is_only_a_label
                || plain_ids(wanted).is_empty()
                || plain_ids(&self.people[*index]).is_empty()
        };
        let by_id: Vec<usize> = wanted
            .ids
            .iter()
            .flat_map(|id| id_keys(id))
            .flat_map(|key| under(&self.by_id, &key))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .filter(agrees)
            .collect();
        let group = under(&self.by_group, &letters(name));
        if by_id.is_empty() && !group.is_empty() {
            return Ok(group.into_iter().collect());
        }
        let is_exact = |index: &usize| {
            self.people[*index]
                .ids
                .iter()
                .any(|id| wanted.ids.iter().any(|own| own.eq_ignore_ascii_case(id)))
        };
        let exact: Vec<usize> = by_id.iter().copied().filter(is_exact).collect();
        let namesakes: BTreeSet<usize> = name_keys(name)
            .iter()
            .take(1)
            .flat_map(|key| under(&self.by_name, key))
            .collect();
        let by_name = namesakes
            .into_iter()
            .filter(agrees)
            .filter(may_be_namesake)
            .collect();
        let found: Vec<usize> = [exact, by_id, by_name]
            .into_iter()
            .find(|found| !found.is_empty())
            .unwrap_or_default();
        if found.len() > 1 {
            Err(found)
        } else {
            Ok(found)
        }
    }

    /// For each person here, the submissions that are theirs. Each doubt, and each hand-in of nobody's, is a warning.
    pub fn assign(
        &self,
        submissions: &[Submission],
        list: &str,
        warnings: &mut Vec<String>,
    ) -> Vec<Vec<usize>> {
        let mut theirs = vec![Vec::new(); self.people.len()];
        for (index, submission) in submissions.iter().enumerate() {
            for author in submission.authors() {
                let who = if submission.people.len() > 1 {
                    author.name.as_ref().unwrap_or(&submission.id)
                } else {
                    &submission.id
                };
                match self.find(&author) {
                    Ok(found) if found.is_empty() => {
                        warnings.push(format!("{who} is not in {list}"))
                    }
                    Ok(found) => found
                        .into_iter()
                        .for_each(|person| theirs[person].push(index)),
                    Err(several) => warnings.push(format!(
                        "{who} could be any of {} people in {list}, so is taken for none",
                        several.len()
                    )),
                }
            }
        }
        for own in &mut theirs {
            own.dedup();
            // An entry for an absent student only means that the roster did not know the hand-in for theirs.
            if own.iter().any(|&index| !submissions[index].absent) {
                own.retain(|&index| !submissions[index].absent);
            }
        }
        theirs
    }
}

//! Tells which of a list of people another is: by an id, else by a group, else by name.

use super::groups::{Group, Groups};
use super::names::{name_keys, same_name};
use crate::results::{Person, PersonId, Possible, Submission};
use crate::support::text::letters;
use std::collections::{BTreeSet, HashMap};

/// A person in a list, with what the list says of them that is not theirs alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listed {
    pub person: Person,
    pub groups: Vec<Group>,
    /// Their ids are all of a campus or of another service. So a namesake in a download who has
    /// none of them may still be this person.
    pub has_only_other_ids: bool,
    /// A Moodle worksheet's word for "Participant". Under blind marking, it is everyone's name.
    pub participant_word: Option<String>,
}

impl From<Person> for Listed {
    fn from(person: Person) -> Listed {
        Listed {
            person,
            ..Listed::default()
        }
    }
}

/// Who in a list is meant, by their places in it.
#[derive(Debug, PartialEq)]
pub enum Match {
    Nobody,
    /// One person, or the members of a group.
    These(Vec<usize>),
    /// Any one of these could be meant.
    Unsure(Vec<usize>),
}

/// Someone known only by one word, such as a folder's name. It may be an id or a name.
pub fn labelled(label: &str) -> Person {
    let label = label.split_whitespace().collect::<Vec<_>>().join(" ");
    Person::new(Some(&label), [PersonId::parse(&label)])
}

/// Whose work it is. Where the download does not say, its id is all that is known.
pub fn authors(submission: &Submission) -> Vec<Person> {
    if !submission.people.is_empty() {
        return submission.people.clone();
    }
    vec![Person {
        name: Some(submission.id.clone()),
        ids: vec![PersonId::parse(&submission.id)],
        possible: Vec::new(),
    }]
}

/// Each author, and each hand-in under its own id, with the place of the submission of each.
pub fn people_of(submissions: &[Submission]) -> (Vec<Listed>, Vec<usize>) {
    let (mut people, mut places) = (Vec::new(), Vec::new());
    for (place, submission) in submissions.iter().enumerate() {
        people.extend(submission.people.iter().cloned().map(Listed::from));
        people.push(labelled(&submission.id).into());
        places.resize(people.len(), place);
    }
    (people, places)
}

/// Places in the list, by a key.
#[derive(Default)]
struct Index(HashMap<String, BTreeSet<usize>>);

impl Index {
    fn add(&mut self, keys: impl IntoIterator<Item = String>, place: usize) {
        for key in keys {
            if !key.is_empty() {
                self.0.entry(key).or_default().insert(place);
            }
        }
    }

    /// The places that have any of the keys, in order.
    fn get(&self, keys: impl IntoIterator<Item = String>) -> Vec<usize> {
        let mut places = BTreeSet::new();
        for key in keys {
            places.extend(self.0.get(&key).into_iter().flatten());
        }
        places.into_iter().collect()
    }
}

pub struct Directory<'a> {
    people: &'a [Listed],
    by_id: Index,
    by_name: Index,
    groups: Groups<'a>,
}

impl<'a> Directory<'a> {
    pub fn new(people: &'a [Listed]) -> Directory<'a> {
        let (mut by_id, mut by_name, mut groups) = <(Index, Index, Groups)>::default();
        for (place, listed) in people.iter().enumerate() {
            by_id.add(listed.person.ids.iter().flat_map(id_keys), place);
            by_name.add(name_keys(name_of(&listed.person)), place);
            for group in &listed.groups {
                groups.add(group, place);
            }
        }
        Directory {
            people,
            by_id,
            by_name,
            groups,
        }
    }

    pub fn find(&self, wanted: &Person) -> Match {
        if !wanted.possible.is_empty() {
            return self.find_one_of(&wanted.possible);
        }

        let mut found = self.find_by_id(wanted);
        if found.is_empty() {
            match self.groups.find(wanted) {
                Some(members) if members.is_ambiguous => return Match::Unsure(members.places),
                Some(members) => return Match::These(members.places),
                None => found = self.find_by_name(wanted),
            }
        }
        match found.len() {
            0 => Match::Nobody,
            1 => Match::These(found),
            _ => Match::Unsure(found),
        }
    }

    /// For a directory of [`people_of`], with its `places`: all who may go by this label, and the
    /// places of their submissions.
    pub fn submissions_of(&self, label: &str, places: &[usize]) -> (Vec<usize>, Vec<usize>) {
        let people = match self.find(&labelled(label)) {
            Match::Nobody => Vec::new(),
            Match::These(people) | Match::Unsure(people) => people,
        };
        let mut theirs: Vec<usize> = people.iter().map(|&person| places[person]).collect();
        theirs.dedup();
        (people, theirs)
    }

    fn find_one_of(&self, possible: &[Possible]) -> Match {
        if let Some(meant) = self.settle(possible) {
            return self.find(&possible[meant].person);
        }

        let mut places = BTreeSet::new();
        for one in possible {
            if let Match::These(found) | Match::Unsure(found) = self.find(&one.person) {
                places.extend(found);
            }
        }
        if places.is_empty() {
            return Match::Nobody;
        }
        Match::Unsure(places.into_iter().collect())
    }

    /// Which of these is meant: the only one who is here under that name, or else the only
    /// plausible one whose id is here.
    pub fn settle(&self, possible: &[Possible]) -> Option<usize> {
        let (mut by_name, mut by_id) = (Vec::new(), Vec::new());
        for (index, one) in possible.iter().enumerate() {
            let Match::These(places) = self.find(&one.person) else {
                continue;
            };
            if places
                .iter()
                .any(|&place| goes_by(&self.people[place], name_of(&one.person)))
            {
                by_name.push(index);
            } else if one.is_plausible {
                by_id.push(index);
            }
        }

        match (&by_name[..], &by_id[..]) {
            ([only], _) | ([], [only]) => Some(*only),
            _ => None,
        }
    }

    /// Whether `wanted` is a group of the list, and not a person.
    pub fn is_group(&self, wanted: &Person) -> bool {
        self.find_by_id(wanted).is_empty() && self.groups.find(wanted).is_some()
    }

    /// Those who have one of the ids just as it is written come before those who have a likeness.
    fn find_by_id(&self, wanted: &Person) -> Vec<usize> {
        let mut alike = self.by_id.get(wanted.ids.iter().flat_map(id_keys));
        alike.retain(|&place| could_be(wanted, &self.people[place]));

        // The number of a Moodle group may by chance be an id in a list that has no names.
        if moodle_number(wanted).is_some() && self.groups.find(wanted).is_some() {
            alike.retain(|&place| self.people[place].person.name.is_some());
        }

        let mut exact = alike.clone();
        exact.retain(|&place| shares_exact_id(wanted, &self.people[place].person));
        if exact.is_empty() { alike } else { exact }
    }

    fn find_by_name(&self, wanted: &Person) -> Vec<usize> {
        let as_written = name_keys(name_of(wanted)).into_iter().take(1);
        let mut namesakes = self.by_name.get(as_written);
        if namesakes.is_empty() {
            // Canvas runs the numbers in a group's name together.
            namesakes = self.by_name.get([letters(name_of(wanted))]);
            namesakes.retain(|&place| canvas_number(&self.people[place].person).is_some());
        }

        namesakes.retain(|&place| {
            let other = &self.people[place];
            // No id matched. So if both have ids, they are two people of one name.
            let both_have_ids = !is_only_a_label(wanted)
                && !plain_keys(wanted).is_empty()
                && !plain_keys(&other.person).is_empty()
                && !other.has_only_other_ids;
            could_be(wanted, other) && !both_have_ids
        });
        namesakes
    }

    /// For each person here, the places of the submissions that are theirs. Each doubt, and each
    /// hand-in that is nobody's, is a warning that names the `list`.
    pub fn assign(
        &self,
        submissions: &[Submission],
        list: &str,
        warnings: &mut Vec<String>,
    ) -> Vec<Vec<usize>> {
        let mut theirs = vec![Vec::new(); self.people.len()];
        for (index, submission) in submissions.iter().enumerate() {
            for author in authors(submission) {
                let who = match &author.name {
                    Some(name) if submission.people.len() > 1 => name,
                    _ => &submission.id,
                };
                match self.find(&author) {
                    Match::Nobody => warnings.push(format!("{who} is not in {list}")),
                    Match::Unsure(_) if !author.possible.is_empty() => warnings.push(format!(
                        "{who} is taken for nobody in {list}, since its Canvas id is in doubt. \
                         In the download, take the extra number out of the file's name"
                    )),
                    Match::Unsure(several) => warnings.push(format!(
                        "{who} could be any of {} people in {list}, so is taken for none",
                        several.len()
                    )),
                    Match::These(places) => {
                        for place in places {
                            theirs[place].push(index);
                        }
                    }
                }
            }
        }

        for own in &mut theirs {
            own.dedup();
            // Beside a hand-in, an entry as absent only means that the roster missed the hand-in.
            if own.iter().any(|&index| !submissions[index].is_absent()) {
                own.retain(|&index| !submissions[index].is_absent());
            }
        }
        theirs
    }
}

/// Whether this is their name, or that of a group of theirs.
fn goes_by(listed: &Listed, name: &str) -> bool {
    let mut groups = listed.groups.iter();
    same_name(name_of(&listed.person), name)
        || groups.any(|group| letters(&group.name) == letters(name))
}

/// Whether nothing that is known of the two says that they are different people.
fn could_be(wanted: &Person, listed: &Listed) -> bool {
    let other = &listed.person;
    let mut share_a_number = false;
    for number_of in [canvas_number, moodle_number] {
        if let (Some(a), Some(b)) = (number_of(wanted), number_of(other)) {
            if id_keys(a) != id_keys(b) {
                return false;
            }
            share_a_number = true;
        }
    }

    let names_agree = match &other.name {
        Some(name) => same_name(name, name_of(wanted)) || follows_a_group(name, wanted),
        None => true,
    };

    // Moodle numbers groups and participants apart, so its number needs the name to agree too.
    if moodle_number(wanted).is_some() {
        let is_confirmed = match &listed.participant_word {
            Some(word) if letters(word) == letters(name_of(wanted)) => true,
            Some(_) => other.name.is_some() && names_agree,
            None => names_agree,
        };
        if !is_confirmed {
            return false;
        }
    }

    // A number of one system may by chance be somebody else's id in another.
    let other_keys = plain_keys(other);
    let share_an_id = plain_keys(wanted)
        .iter()
        .any(|key| other_keys.contains(key));
    share_a_number || share_an_id || names_agree || is_only_a_label(wanted)
}

/// Older Moodles give each member of a group a folder such as `Team Blue-Pat Sample_3301`.
fn follows_a_group(name: &str, wanted: &Person) -> bool {
    let whole = name_of(wanted);
    let mut endings = whole.match_indices('-').map(|(at, _)| &whole[at + 1..]);
    moodle_number(wanted).is_some() && endings.any(|ending| same_name(name, ending))
}

fn name_of(person: &Person) -> &str {
    person.name.as_deref().unwrap_or_default()
}

/// Whether their name is just their one id, so that it cannot disagree with another name.
fn is_only_a_label(person: &Person) -> bool {
    matches!(&person.ids[..], [only] if only.to_string() == name_of(person))
}

fn canvas_number(person: &Person) -> Option<&PersonId> {
    let mut ids = person.ids.iter();
    ids.find(|id| matches!(id, PersonId::Canvas(_)))
}

fn moodle_number(person: &Person) -> Option<&PersonId> {
    let mut ids = person.ids.iter();
    ids.find(|id| matches!(id, PersonId::Moodle(_)))
}

fn shares_exact_id(a: &Person, b: &Person) -> bool {
    a.ids.iter().any(|own| {
        b.ids.iter().any(|other| {
            let same_system = std::mem::discriminant(own) == std::mem::discriminant(other);
            same_system && own.value().eq_ignore_ascii_case(other.value())
        })
    })
}

/// The keys of the ids that are no one system's own.
fn plain_keys(person: &Person) -> Vec<String> {
    let ids = person.ids.iter();
    let plain = ids.filter(|id| matches!(id, PersonId::Plain(_)));
    plain.flat_map(id_keys).collect()
}

/// An id as it is compared: in lower case, and an e-mail address also as its login.
pub fn id_keys(id: &PersonId) -> Vec<String> {
    // Some systems put a `#` before each id, so that a spreadsheet leaves it alone.
    let id = id.value().trim_start_matches('#').to_lowercase();

    // A spreadsheet drops the zeros before a number, or adds `.0` after it.
    let digits = id.strip_suffix(".0").unwrap_or(&id).trim_start_matches('0');
    if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return vec![digits.to_owned()];
    }

    match id.split_once('@') {
        Some((login, _)) => vec![login.to_owned(), id],
        None => vec![id],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn person(name: &str, ids: &[&str]) -> Person {
        Person::new(Some(name), ids.iter().map(|id| PersonId::parse(id)))
    }

    fn find(list: &[Person], wanted: Person) -> Match {
        let list: Vec<Listed> = list.iter().cloned().map(Listed::from).collect();
        Directory::new(&list).find(&wanted)
    }

    #[test]
    fn an_id_is_found_as_people_and_spreadsheets_write_it() {
        let list = [
            person("Ada Byron", &["ada@example.edu", "00417"]),
            person("Bob Ray", &["bob"]),
        ];
        for label in [
            "ADA",
            "ada@example.edu",
            "417",
            "417.0",
            "#417",
            "Byron, Ada",
            "byronada",
            " Ada\u{a0} Byron",
        ] {
            assert_eq!(
                find(&list, labelled(label)),
                Match::These(vec![0]),
                "{label}"
            );
        }
        assert_eq!(find(&list, labelled("adam")), Match::Nobody);
    }

    #[test]
    fn an_exact_id_beats_a_likeness() {
        let list = [person("A", &["ada@one.edu"]), person("B", &["ada@two.edu"])];
        assert_eq!(find(&list, labelled("ada@two.edu")), Match::These(vec![1]));
        assert_eq!(find(&list, labelled("ada")), Match::Unsure(vec![0, 1]));
    }

    #[test]
    fn namesakes_are_told_apart_by_their_ids_or_not_at_all() {
        let list = [person("Pat Lee", &["plee"]), person("Pat Lee", &["plee2"])];
        assert_eq!(
            find(&list, person("Pat Lee", &["plee2"])),
            Match::These(vec![1])
        );
        assert_eq!(find(&list, person("Pat Lee", &["plee3"])), Match::Nobody);
        assert_eq!(find(&list, labelled("Pat Lee")), Match::Unsure(vec![0, 1]));
    }

    #[test]
    fn an_id_of_another_system_does_not_stand_against_a_name() {
        let list = [person("Pat Lee", &["sis:3001"])];
        let wanted = person("Pat Lee", &["pat@example.edu"]);
        assert_eq!(find(&list, wanted), Match::These(vec![0]));
    }

    #[test]
    fn one_systems_number_is_not_taken_for_anothers() {
        let list = [
            person("Ada Byron", &["4101"]),
            person("Bob Ray", &["canvas:7"]),
        ];
        assert_eq!(
            find(&list, person("Cy Young", &["canvas:4101"])),
            Match::Nobody
        );
        assert_eq!(find(&list, person("Bob Ray", &["canvas:8"])), Match::Nobody);
        assert_eq!(
            find(&list, person("Robert Ray", &["canvas:7"])),
            Match::These(vec![1])
        );
    }

    #[test]
    fn a_moodle_groups_number_is_not_taken_for_a_participants() {
        let member = |name, id| Listed {
            person: person(name, &[id]),
            groups: vec![Group {
                rank: 0,
                name: "Team 1".into(),
            }],
            has_only_other_ids: false,
            participant_word: Some("Participant ".into()),
        };
        let list = [
            member("Ada Byron", "moodle:5"),
            member("Bob Ray", "moodle:6"),
        ];
        let directory = Directory::new(&list);

        let team = person("Team 1", &["moodle:5"]);
        assert_eq!(directory.find(&team), Match::These(vec![0, 1]));
        let one_member = person("Team 1-Bob Ray", &["moodle:6"]);
        assert_eq!(directory.find(&one_member), Match::These(vec![1]));
        let blind = person("Participant", &["moodle:6"]);
        assert_eq!(directory.find(&blind), Match::These(vec![1]));
    }
}

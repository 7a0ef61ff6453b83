//! Holds the hand-ins against the roster: who wrote each, and who handed in nothing.

use super::people::{Directory, Listed, Match};
use super::roster::Roster;
use crate::results::{Mark, Person, Submission};
use std::collections::HashSet;

/// Adds what the roster knows to each submission, and adds a submission for each absent student.
pub fn take(roster: &Roster, submissions: &mut Vec<Submission>, warnings: &mut Vec<String>) {
    let theirs = Directory::new(&roster.people).assign(submissions, "the roster", warnings);
    let max_score = submissions.iter().map(|own| own.max_score).max();
    let mut used_ids: HashSet<String> = submissions.iter().map(|own| own.id.clone()).collect();
    let mut absent = HashSet::new();

    for (index, listed) in roster.people.iter().enumerate() {
        let person = &listed.person;
        for &own in &theirs[index] {
            add_author(&mut submissions[own].people, person);
        }

        // A student who is listed twice is absent once.
        if theirs[index].is_empty() && absent.insert((&person.name, &person.ids)) {
            let mut id = person.label().unwrap_or_default();
            if !used_ids.insert(id.clone()) {
                id += &format!(" (row {})", roster.rows[index] + 1);
            }
            submissions.push(Submission {
                people: vec![person.clone()],
                max_score: max_score.unwrap_or_default(),
                ..Submission::new(&id, Mark::Absent)
            });
        }
    }
}

/// Fills in the author who is this person, or else adds them.
fn add_author(authors: &mut Vec<Person>, person: &Person) {
    let only = [Listed::from(person.clone())];
    let directory = Directory::new(&only);
    let mut known = authors.iter_mut();
    let Some(author) = known.find(|author| directory.find(author) != Match::Nobody) else {
        authors.push(person.clone());
        return;
    };

    if person.name.is_some() {
        author.name.clone_from(&person.name);
    }
    let new_ids = person.ids.iter().filter(|id| !author.ids.contains(id));
    let new_ids: Vec<_> = new_ids.cloned().collect();
    author.ids.extend(new_ids);
}

/// A target for fuzzing: any roster gives each absent student an id that is their own, and is text.
#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    use crate::support::{sheet::Sheet, text::is_invisible};

    let Ok(roster) = Sheet::parse("roster.csv".as_ref(), bytes).and_then(Roster::of) else {
        return;
    };
    let mut submissions = vec![Submission::new("41", Mark::graded(Default::default()))];
    take(&roster, &mut submissions, &mut Vec::new());

    let ids: HashSet<&String> = submissions.iter().map(|own| &own.id).collect();
    assert_eq!(ids.len(), submissions.len());
    assert!(!ids.iter().any(|id| id.contains(is_invisible)));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::testing::submission;
    use crate::support::sheet::Sheet;

    fn attendance(roster: &str) -> Vec<Submission> {
        let sheet = Sheet::parse("roster.csv".as_ref(), roster.as_bytes()).unwrap();
        let mut submissions = vec![submission([])];
        take(
            &Roster::of(sheet).unwrap(),
            &mut submissions,
            &mut Vec::new(),
        );
        submissions
    }

    #[test]
    fn a_hand_in_gains_its_name_and_the_rest_are_absent_once() {
        let found = attendance("login,name\nada,Ada Byron\nbob,Bob\nbob,Bob\n");
        assert_eq!(found[0].names(), "Ada Byron");
        assert_eq!((found.len(), &*found[1].id), (2, "bob"));
        assert!(found[1].is_absent());
    }

    #[test]
    fn two_absent_students_never_share_an_id() {
        let found = attendance("login,name\nada,Ada\nbob,Bob One\nbob,Bob Two\n");
        assert_eq!([&found[1].id, &found[2].id], ["bob", "bob (row 4)"]);
    }
}

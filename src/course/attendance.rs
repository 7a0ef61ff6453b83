//! Holds the hand-ins against the roster: who wrote each, and who handed in nothing.

use super::people::{Directory, Listed, Match, labelled};
use super::roster::Roster;
use crate::results::{Mark, Person, PersonId, Submission};
use crate::support::text::{first_few, list};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// Adds what the roster knows to each submission, and adds a submission for each absent student.
pub fn take(roster: &Roster, submissions: &mut Vec<Submission>, warnings: &mut Vec<String>) {
    let directory = Directory::new(&roster.people);
    forget_members(&directory, submissions);
    if roster.headings.github_account.is_some() {
        name_owners_of_repositories(roster, &directory, submissions);
    }

    let theirs = directory.assign(submissions, "the roster", warnings);
    let mut absent = Vec::new();
    for (place, listed) in roster.people.iter().enumerate() {
        for &own in &theirs[place] {
            add_author(&mut submissions[own].people, &listed.person);
        }
        if theirs[place].is_empty() {
            absent.push(place);
        }
    }

    for several in BTreeSet::from_iter(theirs.iter().filter(|own| own.len() > 1)) {
        let ids = list(several.iter().map(|&own| &submissions[own].id));
        warnings.push(format!("{ids} are the same student's. Keep one"));
    }

    let has_no_ids = roster.people.iter().all(|own| own.person.ids.is_empty());
    if has_no_ids && absent.len() == roster.people.len() {
        let warning = "the roster has only names, and no hand-in has one of them. \
                       If it has a column of ids, call that column `id`";
        warnings.push(warning.into());
    }
    add_absent(roster, &absent, submissions, warnings);
}

/// Without a roster, nothing shows whether `bob` and `Bob` are one student.
pub fn warn_of_like_ids(submissions: &[Submission], warnings: &mut Vec<String>) {
    let mut seen = HashMap::new();
    for id in submissions.iter().map(|own| &own.id) {
        if let Some(other) = seen.insert(id.to_lowercase(), id) {
            warnings.push(format!(
                "{other} and {id} are marked as two students. If they are one, keep one"
            ));
        }
    }
}

/// Where a hand-in's id is a group's name, its members are those whom the roster lists today.
/// Only a server knows who they were when it was handed in.
fn forget_members(directory: &Directory, submissions: &mut [Submission]) {
    for submission in submissions {
        if submission.receipt().is_none() && directory.is_group(&labelled(&submission.id)) {
            submission.people.clear();
        }
    }
}

/// Names the owner of each repository in a class of them. Without a roster, that is what follows
/// the assignment's name, or else the start that all of them share.
pub fn name_owners(roster: Option<&Roster>, assignment: &str, submissions: &mut [Submission]) {
    if let Some(roster) = roster {
        let directory = Directory::new(&roster.people);
        return name_owners_of_repositories(roster, &directory, submissions);
    }

    let first = submissions
        .first()
        .map(|own| own.id.clone())
        .unwrap_or_default();
    let mut starts = vec![format!("{assignment}-")];
    if submissions.len() > 1 {
        starts.extend(
            first
                .rmatch_indices('-')
                .map(|(at, _)| first[..=at].to_owned()),
        );
    }
    starts.retain(|start| {
        submissions
            .iter()
            .all(|own| own.id.starts_with(start) && own.id != *start)
    });

    if let Some(start) = starts.first() {
        for submission in submissions.iter_mut().filter(|own| own.people.is_empty()) {
            let login = PersonId::parse(submission.id[start.len()..].trim_end_matches(".git"));
            submission.people.push(Person::new(None, [login]));
        }
    }
}

/// GitHub Classroom calls each repository `ASSIGNMENT-ACCOUNT`, and both may have dashes. The
/// assignment's name is the start, shared by half or more, that leaves the most accounts.
fn name_owners_of_repositories(
    roster: &Roster,
    directory: &Directory,
    submissions: &mut [Submission],
) {
    let mut starts = BTreeMap::from([("", submissions.len())]);
    for own in submissions.iter() {
        for (at, _) in own.id.match_indices('-') {
            *starts.entry(&own.id[..=at]).or_default() += 1;
        }
    }
    starts.retain(|_, uses| *uses * 2 >= submissions.len());

    let owners = Owners {
        roster,
        directory,
        accounts: roster.github_accounts(),
    };
    let best = starts.into_keys().max_by_key(|start| {
        let found = submissions.iter().filter_map(|own| owners.of(own, start));
        (found.count(), Reverse(start.len()))
    });
    let start = best.unwrap_or_default().to_owned();
    if start.is_empty() {
        return;
    }

    for submission in submissions {
        if submission.people.is_empty() {
            let owner = owners.of(submission, &start);
            submission.people.extend(owner);
        }
    }
}

struct Owners<'a> {
    roster: &'a Roster,
    directory: &'a Directory<'a>,
    accounts: HashMap<String, Vec<usize>>,
}

impl Owners<'_> {
    /// In a repository's name, an account counts before another student's id that is spelt alike.
    fn of(&self, repository: &Submission, start: &str) -> Option<Person> {
        let account = repository.id.strip_prefix(start)?.trim_end_matches(".git");
        let owner = labelled(account);
        let found = self.directory.find(&owner);

        if let Some(places) = self.accounts.get(&account.to_lowercase())
            && let [place] = places[..]
            && found != Match::These(vec![place])
        {
            return Some(self.roster.people[place].person.clone());
        }
        matches!(found, Match::These(_)).then_some(owner)
    }
}

/// `places` are in the roster.
fn add_absent(
    roster: &Roster,
    places: &[usize],
    submissions: &mut Vec<Submission>,
    warnings: &mut Vec<String>,
) {
    let max_score = submissions.iter().map(|own| own.max_score).max();
    let mut used_ids: HashSet<String> = submissions.iter().map(|own| own.id.clone()).collect();
    let mut struck_out = Vec::new();

    for &place in places {
        let person = &roster.people[place].person;
        let mut id = person.label().unwrap_or_default();
        if roster.may_be_struck_out(place) {
            struck_out.push(id);
            continue;
        }

        if !used_ids.insert(id.clone()) {
            id += &format!(" (row {})", roster.rows[place][0] + 1);
        }
        submissions.push(Submission {
            people: vec![person.clone()],
            max_score: max_score.unwrap_or_default(),
            ..Submission::new(&id, Mark::Absent)
        });
    }

    if !struck_out.is_empty() {
        warnings.push(format!(
            "not listed as absent, since a `#` seems to strike them out of the roster: {}",
            first_few(struck_out)
        ));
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

    // The roster may have settled a doubt against the id that the download was read with.
    if let Some(meant) = directory.settle(&author.possible) {
        author.ids = author.possible[meant].person.ids.clone();
    }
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

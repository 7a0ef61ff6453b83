//! The students in a CSV file: a plain roster, a Canvas gradebook or a Moodle worksheet.

use super::groups::Group;
use super::headings::{Headings, Layout};
use super::people::{Listed, id_keys};
use super::repeats::{self, Entry};
use super::worksheet::Participant;
use crate::results::{Person, PersonId};
use crate::support::error::{Error, Result};
use crate::support::sheet::Sheet;
use crate::support::text::escape;
use std::collections::{HashMap, HashSet};
use std::path::Path;

pub struct Roster {
    pub sheet: Sheet,
    pub headings: Headings,
    pub people: Vec<Listed>,
    /// The rows of each person: one, unless they are listed again.
    pub rows: Vec<Vec<usize>>,
    /// Whether a `#` starts some students' rows and not others'.
    has_some_hashes: bool,
}

impl Roster {
    pub fn load(path: &Path) -> Result<Roster> {
        Roster::of(Sheet::read(path)?)
    }

    pub fn of(sheet: Sheet) -> Result<Roster> {
        let mut roster = Roster {
            headings: Headings::find(&sheet)?,
            sheet,
            people: Vec::new(),
            rows: Vec::new(),
            has_some_hashes: false,
        };

        let below = roster.headings.row + 1..roster.sheet.rows.len();
        let mut entries: Vec<Entry> = below.filter_map(|row| roster.student_in(row)).collect();
        let hashes = entries
            .iter()
            .filter(|own| roster.has_hash(&own.rows))
            .count();
        roster.has_some_hashes = hashes < entries.len() && hashes > 0;
        if roster.has_some_hashes {
            roster.strike_out(&mut entries);
        }

        let mut students = repeats::join(entries, &roster.sheet.rows);
        drop_ids_of_others(&mut students, &roster.headings.ranks_of_ids(&roster.sheet));
        for student in students {
            roster.people.push(student.listed);
            roster.rows.push(student.rows);
        }

        roster.check()?;
        Ok(roster)
    }

    /// Whether the `#` before this person may strike them out, rather than be part of their id.
    pub fn may_be_struck_out(&self, place: usize) -> bool {
        self.has_some_hashes && self.has_hash(&self.rows[place])
    }

    fn has_hash(&self, rows: &[usize]) -> bool {
        rows.iter()
            .all(|&row| self.sheet.cell(row, 0).starts_with('#'))
    }

    /// A row with a `#` puts nobody in a group, and gives way to another row of that student.
    fn strike_out(&self, entries: &mut Vec<Entry>) {
        let mut live = HashSet::new();
        for entry in entries.iter_mut() {
            if self.has_hash(&entry.rows) {
                entry.listed.groups.clear();
            } else {
                live.insert(self.first_cell(entry).to_lowercase());
            }
        }

        entries.retain(|entry| match self.first_cell(entry).strip_prefix('#') {
            Some(rest) => !live.contains(&rest.to_lowercase()),
            None => true,
        });
    }

    fn first_cell(&self, entry: &Entry) -> &str {
        self.sheet.cell(entry.rows[0], 0)
    }

    /// The places of the people with an account on GitHub, by its name in lower case.
    pub fn github_accounts(&self) -> HashMap<String, Vec<usize>> {
        let mut accounts: HashMap<String, Vec<usize>> = HashMap::new();
        if let Some(column) = self.headings.github_account {
            for (place, rows) in self.rows.iter().enumerate() {
                let account = self.sheet.cell(rows[0], column).to_lowercase();
                accounts.entry(account).or_default().push(place);
            }
        }
        accounts.remove("");
        accounts
    }

    fn student_in(&self, row: usize) -> Option<Entry> {
        if self.is_note(row) {
            return None;
        }
        let (sheet, headings) = (&self.sheet, &self.headings);

        let mut ids = self.ids_in(row, &headings.ids);
        let has_only_other_ids = ids.iter().all(|id| id.value().is_empty());
        ids.extend(self.ids_in(row, &headings.other_ids));

        let mut participant_word = None;
        if headings.layout == Layout::Moodle {
            let participant = Participant::parse(sheet.cell(row, 0));
            let number = participant.as_ref().map_or("", |own| own.number);
            ids.push(PersonId::moodle(number));
            participant_word = participant.map(|own| escape(own.word));
        }

        let name_parts = headings.name.iter().map(|&column| sheet.cell(row, column));
        let name = name_parts.collect::<Vec<_>>().join(" ");
        let person = Person::new(Some(&name), ids.clone());

        // Canvas's rows of points and of posting marks have a name but no id.
        let is_known_by_name = headings.layout == Layout::Plain && person.name.is_some();
        if person.ids.is_empty() && !is_known_by_name {
            return None;
        }

        let listed = Listed {
            person,
            groups: self.groups_in(row),
            has_only_other_ids,
            participant_word,
        };
        Some(Entry {
            listed,
            id_cells: ids,
            rows: vec![row],
        })
    }

    /// A comment, or the headings that a pasted export repeats. An id may start with `#` too.
    fn is_note(&self, row: usize) -> bool {
        let (sheet, heading_row) = (&self.sheet, self.headings.row);
        let first = sheet.cell(row, 0);
        if let Some(rest) = first.strip_prefix('#') {
            let is_id = rest.starts_with(char::is_alphanumeric) && !rest.contains(' ');
            let is_alone = sheet.rows[row].len() == 1 && sheet.rows[heading_row].len() > 1;
            return !is_id || is_alone;
        }
        first.starts_with('`') || sheet.rows[row] == sheet.rows[heading_row]
    }

    fn ids_in(&self, row: usize, columns: &[usize]) -> Vec<PersonId> {
        let mut ids = Vec::new();
        for &column in columns {
            let cell = self.sheet.cell(row, column);
            if self.headings.canvas_id == Some(column) {
                ids.push(PersonId::canvas(cell));
            } else {
                ids.push(PersonId::parse(cell));
            }
        }
        ids
    }

    fn groups_in(&self, row: usize) -> Vec<Group> {
        let mut groups = Vec::new();
        for (rank, &column) in self.headings.groups.iter().enumerate() {
            let name = escape(self.sheet.cell(row, column));
            groups.push(Group { rank, name });
        }
        groups
    }

    fn check(&self) -> Result<()> {
        let mut ids = self.people.iter().flat_map(|listed| &listed.person.ids);
        if let Some(id) = ids.find(|id| is_rounded(id.value())) {
            let problem = format!(
                "a spreadsheet has rounded the id {id}. \
                 Download the file again, and do not save it from one"
            );
            return Err(Error::in_file(&self.sheet.path, problem));
        }
        if self.people.is_empty() {
            let problem = "it lists no students under its headings";
            return Err(Error::in_file(&self.sheet.path, problem));
        }
        Ok(())
    }
}

/// An id is theirs who have it in the surest column. `ranks` has one for each column of ids.
fn drop_ids_of_others(students: &mut [Entry], ranks: &[usize]) {
    let mut best: HashMap<String, usize> = HashMap::new();
    for student in students.iter() {
        for (id, &rank) in student.id_cells.iter().zip(ranks) {
            for key in id_keys(id) {
                let best = best.entry(key).or_insert(rank);
                *best = rank.min(*best);
            }
        }
    }

    for student in students {
        let (mut own, mut lost) = (HashSet::new(), Vec::new());
        for (id, rank) in student.id_cells.iter().zip(ranks) {
            own.extend(id_keys(id).into_iter().filter(|key| best[key] == *rank));
        }
        for id in student.id_cells.iter().take(ranks.len()) {
            if !id_keys(id).iter().any(|key| own.contains(key)) {
                lost.push(id);
            }
        }
        student.listed.person.ids.retain(|id| !lost.contains(&id));
    }
}

/// A spreadsheet saves a long number as `3.01E+11`.
fn is_rounded(id: &str) -> bool {
    let number = id.rsplit(':').next().unwrap_or(id);
    number.contains("E+") && number.replace(',', ".").parse::<f64>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn read(text: &str) -> Result<Roster> {
        Roster::of(Sheet::parse("roster.csv".as_ref(), text.as_bytes())?)
    }

    #[test]
    fn a_canvas_gradebook_has_canvas_numbers_and_no_row_of_points() {
        let text = "Student,ID,SIS Login ID,Section\nPoints Possible,,,\n\"Byron, Ada\",41,ada,A\n";
        let roster = read(text).unwrap();
        assert_eq!(
            (roster.headings.layout, &roster.rows[..]),
            (Layout::Canvas, &[vec![2]][..])
        );
        let ids = [PersonId::parse("ada"), PersonId::canvas("41")];
        assert_eq!(roster.people[0].person.ids, ids);
    }

    #[test]
    fn a_worksheet_in_another_language_is_known_by_its_participants() {
        let text = "Kennung;Vollständiger Name;Gruppe;Bewertung;Bestwertung;Kommentar\n\
                    Teilnehmer/in7;Ada Byron;Team 1;;10,00;Team 2\n";
        let ada = &read(text).unwrap().people[0];
        assert_eq!(
            ada.person,
            Person::new(Some("Ada Byron"), [PersonId::moodle("7")])
        );
        let groups: Vec<&str> = ada.groups.iter().map(|group| &*group.name).collect();
        assert_eq!(groups, ["Team 1"]);
    }

    #[test]
    fn rows_that_agree_are_one_student_and_rows_that_differ_are_two() {
        let text = "login,email,name,section\n\
                    bob,,Bob Ray,A\nBOB,b@x.edu,\"Ray, Bob\",B\n\
                    cy,none,Cy Young,A\ncy2,none,Cy Young,A\n\
                    ,,Di Lee,A\n,,Di Lee,A\n,,Di Lee,B\n";
        let roster = read(text).unwrap();
        let rows = [vec![1, 2], vec![3], vec![4], vec![5, 6], vec![7]];
        assert_eq!(roster.rows, rows);
        assert_eq!(roster.people[0].person.ids.len(), 2);
    }

    #[test]
    fn a_hash_starts_an_id_or_a_comment() {
        let all = read("id,name\n# from the registry\n#41,Ada\n#end\n").unwrap();
        assert_eq!((all.people.len(), all.may_be_struck_out(0)), (1, false));

        let some = read("id,name\nada,Ada\n#bob,Bob\n").unwrap();
        assert!(!some.may_be_struck_out(0) && some.may_be_struck_out(1));
    }

    #[test]
    fn rounded_ids_and_empty_lists_are_refused() {
        for text in [
            "id,name\n3.01E+11,Ada\n",
            "id\nsis:3.01E+11\n",
            "id,name\n\n",
            "a,b\n1,2\n",
        ] {
            assert!(read(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]
        #[test]
        fn a_roster_reads_the_same_however_it_is_saved(
            names in prop::collection::vec("[A-Zé][a-z;\"]{1,5}(, [a-z]{2})?", 1..5),
            delimiter in "[,;\t]",
            ending in "\n|\r\n|\r|\n\n",
            start in "|\u{feff}|Autumn term\n",
        ) {
            let mut text = format!("{start}Login{delimiter} Name{ending}");
            let mut expected = Vec::new();
            for (index, name) in names.iter().enumerate() {
                let (login, quoted) = (format!("s{index}"), name.replace('"', "\"\""));
                text += &format!("{login}{delimiter}\"{quoted}\"{ending}");
                expected.push(Listed::from(Person::new(Some(name), [PersonId::parse(&login)])));
            }
            prop_assert_eq!(read(&text).unwrap().people, expected);
        }
    }
}

//! The students in a CSV file: a plain roster, a Canvas gradebook or a Moodle worksheet.

use super::people::{ALIAS, Directory, GROUP};
use crate::results::{Person, Submission};
use crate::support::error::{Error, Result};
use crate::support::sheet::Sheet;
use std::collections::HashSet;
use std::path::Path;

const ID_COLUMNS: [&str; 13] = [
    "userid",
    "username",
    "login",
    "sis login id",
    "id",
    "student id",
    "sid",
    "student number",
    "id number",
    "sis user id",
    "email",
    "email address",
    "identifier",
];
const NAME_COLUMNS: [&str; 4] = ["name", "full name", "student", "student name"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Plain,
    Canvas,
    Moodle,
}

pub struct Roster {
    pub sheet: Sheet,
    pub layout: Layout,
    /// The row of headings.
    pub header: usize,
    pub people: Vec<Person>,
    /// The row of each person.
    pub rows: Vec<usize>,
}

/// The word and the number of Moodle's "Participant 3301", whatever the language.
fn participant(cell: &str) -> Option<(&str, &str)> {
    let prefix = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    (prefix.len() < cell.len() && prefix.contains(char::is_alphabetic))
        .then(|| cell.split_at(prefix.len()))
}

/// Whether an id is one person's, and no mark that many share.
fn is_own(id: &str) -> bool {
    !id.starts_with(GROUP) && !id.starts_with(ALIAS)
}

impl Roster {
    pub fn load(path: &Path) -> Result<Roster> {
        Roster::of(Sheet::read(path)?)
    }

    pub fn of(sheet: Sheet) -> Result<Roster> {
        let top = || 0..sheet.rows.len().min(20);
        let width = |row: usize| {
            sheet.rows[row]
                .iter()
                .filter(|cell| !cell.trim().is_empty())
                .count()
        };
        let next_filled = |row: usize| (row + 1..sheet.rows.len()).find(|&next| width(next) > 0);
        let named = top()
            .find(|&row| !sheet.columns(row, &ID_COLUMNS).is_empty())
            .or(top().find(|&row| !sheet.columns(row, &NAME_COLUMNS).is_empty()));
        // A worksheet in another language is known by its participants.
        let is_worksheet = |row: &usize| {
            width(*row) >= 6
                && next_filled(*row).is_some_and(|next| {
                    sheet.cell(next, 0).contains([' ', '/'])
                        && participant(sheet.cell(next, 0)).is_some()
                })
        };
        let Some(header) = named.or(top().find(is_worksheet)) else {
            return Err(Error::in_file(
                &sheet.path,
                "no row of headings was found. The first row needs a column called id, login, email or name",
            ));
        };
        let layout = match () {
            () if sheet.columns(header, &["id", "section", "student"]).len() == 3
                || sheet.columns(header, &["id", "section", "lastname"]).len() == 3 =>
            {
                Layout::Canvas
            }
            () if sheet.columns(header, &["identifier"]) == [0] || is_worksheet(&header) => {
                Layout::Moodle
            }
            () => Layout::Plain,
        };
        let (ids, canvas_id) = (
            sheet.columns(header, &ID_COLUMNS),
            sheet.columns(header, &["id"]),
        );
        let (mut groups, parts) = (
            sheet.columns(header, &["group"]),
            sheet.columns(header, &["first name", "last name", "surname"]),
        );
        let mut full = sheet.columns(header, &NAME_COLUMNS).first().copied();
        if layout == Layout::Moodle && sheet.columns(header, &["identifier"]).is_empty() {
            // In another language, names are second unless marking is blind. The group is somewhere before the maximum
            // grade, and all that a student can write is after it.
            let rows = (header + 1..sheet.rows.len())
                .filter(|&row| participant(sheet.cell(row, 0)).is_some());
            let cells = |column: usize| {
                rows.clone()
                    .map(|row| sheet.cell(row, column))
                    .collect::<Vec<_>>()
            };
            let is_decimal = |cell: &&str| {
                cell.contains(['.', ',']) && cell.replace(',', ".").parse::<f64>().is_ok()
            };
            full = full
                .or((2 * HashSet::<&str>::from_iter(cells(1)).len() > cells(1).len()).then_some(1));
            let maximum =
                (2..sheet.rows[header].len()).find(|&column| cells(column).iter().all(is_decimal));
            groups.extend((2..maximum.unwrap_or(0)).filter(|column| Some(*column) != full));
        }
        let person = |row: usize| {
            let id = |&column: &usize| match (layout, sheet.cell(row, column)) {
                (Layout::Canvas, number) if canvas_id == [column] && !number.is_empty() => {
                    format!("canvas:{number}")
                }
                (Layout::Moodle, _) if column == 0 => String::new(),
                (_, id) => id.to_owned(),
            };
            let mut ids: Vec<String> = ids.iter().map(id).collect();
            if let Some((word, number)) =
                participant(sheet.cell(row, 0)).filter(|_| layout == Layout::Moodle)
            {
                ids.extend([format!("moodle:{number}"), format!("{ALIAS}{word}")]);
            }
            ids.extend(
                groups
                    .iter()
                    .map(|&column| sheet.cell(row, column))
                    .filter(|group| !group.is_empty())
                    .map(|group| format!("{GROUP}{group}")),
            );
            let name = full.map_or_else(
                || {
                    parts
                        .iter()
                        .map(|&column| sheet.cell(row, column))
                        .collect::<Vec<_>>()
                        .join(" ")
                },
                |column| sheet.cell(row, column).into(),
            );
            Person::new(Some(name.trim()), ids)
        };
        // Canvas's rows of points and of posting marks have no id, and a pasted export may repeat its headings.
        let is_student = |(row, person): &(usize, Person)| {
            let is_note = sheet.cell(*row, 0).starts_with(['#', '`'])
                || sheet.rows[*row] == sheet.rows[header];
            !is_note
                && (person.ids.iter().any(|id| is_own(id))
                    || (layout == Layout::Plain && person.name.is_some()))
        };
        let (rows, people): (Vec<usize>, Vec<Person>) = (header + 1..sheet.rows.len())
            .map(|row| (row, person(row)))
            .filter(is_student)
            .unzip();
        if let Some(id) = people
            .iter()
            .flat_map(|person| &person.ids)
            .filter(|id| is_own(id))
            .find(|id| {
                id.contains("E+")
                    && id
                        .rsplit(':')
                        .next()
                        .is_some_and(|id| id.replace(',', ".").parse::<f64>().is_ok())
            })
        {
            return Err(Error::in_file(
                &sheet.path,
                format!(
                    "a spreadsheet has rounded the id {id}. Download the file again, and do not save it from one"
                ),
            ));
        } else if people.is_empty() {
            return Err(Error::in_file(
                &sheet.path,
                "it lists no students under its headings",
            ));
        }
        Ok(Roster {
            sheet,
            layout,
            header,
            people,
            rows,
        })
    }

    /// Adds what the roster knows to each submission, and gives those who have none, each with an id of their own.
    pub fn call(
        &self,
        submissions: &mut [Submission],
        warnings: &mut Vec<String>,
    ) -> Vec<(String, Person)> {
        let theirs = Directory::new(&self.people).assign(submissions, "the roster", warnings);
        let mut taken: HashSet<String> = submissions
            .iter()
            .map(|submission| submission.id.clone())
            .collect();
        let (mut absent, mut listed) = (Vec::new(), HashSet::new());
        for (index, (person, theirs)) in self.people.iter().zip(&theirs).enumerate() {
            let person = Person {
                name: person.name.clone(),
                ids: person.ids.iter().filter(|id| is_own(id)).cloned().collect(),
            };
            for &own in theirs {
                let people = &mut submissions[own].people;
                let is_same = |known: &&mut Person| {
                    Directory::new(std::slice::from_ref(&person))
                        .find(known)
                        .is_ok_and(|found| !found.is_empty())
                };
                match people.iter_mut().find(is_same) {
                    Some(known) => {
                        known.name = person.name.clone().or(known.name.take());
                        known.ids.extend(
                            person
                                .ids
                                .iter()
                                .filter(|id| !known.ids.contains(id))
                                .cloned()
                                .collect::<Vec<_>>(),
                        );
                    }
                    None => people.push(person.clone()),
                }
            }
            if theirs.is_empty() && listed.insert((person.name.clone(), person.ids.clone())) {
                let id = person
                    .ids
                    .first()
                    .or(person.name.as_ref())
                    .cloned()
                    .unwrap_or_default();
                absent.push((
                    if taken.insert(id.clone()) {
                        id
                    } else {
                        format!("{id} (row {})", self.rows[index] + 1)
                    },
                    person,
                ));
            }
        }
        absent
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]
        #[test]
        fn a_roster_reads_the_same_however_it_is_saved(
            names in prop::collection::vec("[A-Zé][a-z;\"]{1,5}(, [a-z]{2})?", 1..5),
            delimiter in "[,;\t]",
            ending in "\n|\r\n|\r|\n\n",
            start in "|\u{feff}|Autumn term\n",
        ) {
            let row = |(i, name): (usize, &String)| format!("s{i}{delimiter}\"{}\"{ending}", name.replace('"', "\"\""));
            let text = format!("{start}Login{delimiter} Name{ending}{}", names.iter().enumerate().map(row).collect::<String>());
            let roster = Roster::of(Sheet::parse("r.csv".as_ref(), text.as_bytes()).unwrap()).unwrap();
            let expected: Vec<Person> = names.iter().zip(0..).map(|(name, i)| Person::new(Some(name), [format!("s{i}")])).collect();
            prop_assert_eq!(roster.people, expected);
        }
    }
}

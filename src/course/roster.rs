//! The students in a CSV file: a plain roster, a Canvas gradebook or a Moodle worksheet.

use super::headings::{Headings, Layout, Participant};
use super::people::Listed;
use crate::results::{Person, PersonId};
use crate::support::error::{Error, Result};
use crate::support::sheet::Sheet;
use crate::support::text::escape;
use std::path::Path;

pub struct Roster {
    pub sheet: Sheet,
    pub headings: Headings,
    pub people: Vec<Listed>,
    /// The row of each person.
    pub rows: Vec<usize>,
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
        };
        for row in roster.headings.row + 1..roster.sheet.rows.len() {
            if let Some(listed) = roster.student_in(row) {
                roster.people.push(listed);
                roster.rows.push(row);
            }
        }
        roster.check()?;
        Ok(roster)
    }

    fn student_in(&self, row: usize) -> Option<Listed> {
        // A pasted export may repeat its headings.
        let is_note = self.sheet.cell(row, 0).starts_with(['#', '`']);
        if is_note || self.sheet.rows[row] == self.sheet.rows[self.headings.row] {
            return None;
        }

        let participant = match self.headings.layout {
            Layout::Moodle => Participant::parse(self.sheet.cell(row, 0)),
            Layout::Plain | Layout::Canvas => None,
        };
        let mut ids = self.ids_in(row);
        ids.extend(participant.as_ref().map(|own| PersonId::moodle(own.number)));
        let person = Person::new(Some(&self.cells(row, &self.headings.name).join(" ")), ids);

        // Canvas's rows of points and of posting marks have a name but no id.
        let is_known_by_name = self.headings.layout == Layout::Plain && person.name.is_some();
        if person.ids.is_empty() && !is_known_by_name {
            return None;
        }

        let groups = self.cells(row, &self.headings.groups);
        Some(Listed {
            person,
            groups: groups.into_iter().map(escape).collect(),
            participant_word: participant.map(|own| escape(own.word)),
        })
    }

    fn ids_in(&self, row: usize) -> Vec<PersonId> {
        let mut ids = Vec::new();
        for &column in &self.headings.ids {
            let cell = self.sheet.cell(row, column);
            let is_participant = self.headings.layout == Layout::Moodle && column == 0;
            if self.headings.canvas_id == Some(column) {
                ids.push(PersonId::canvas(cell));
            } else if !is_participant {
                ids.push(PersonId::parse(cell));
            }
        }
        ids
    }

    fn cells(&self, row: usize, columns: &[usize]) -> Vec<&str> {
        let columns = columns.iter();
        columns
            .map(|&column| self.sheet.cell(row, column))
            .collect()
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
            (Layout::Canvas, &[2][..])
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
        assert!(ada.groups.contains(&"Team 1".into()) && !ada.groups.contains(&"Team 2".into()));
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

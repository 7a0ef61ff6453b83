//! Finds the headings of a sheet of students, and works out what each column holds.

use super::worksheet::Worksheet;
use crate::support::error::{Error, Result};
use crate::support::sheet::Sheet;
use crate::support::text::letters;

/// The headings of the ids that a download may have too. The best to call a student by is first.
const ID_HEADINGS: [&str; 13] = [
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

/// Another heading of an id is one of these kinds, perhaps after one of these owners.
const ID_OWNERS: &str = "student user net network campus university school college login account \
                         computing directory roster orgdefined github gitlab andrew sunet utor \
                         sis ut";
const ID_KINDS: &str = "id login loginid username email emailaddress mail identifier handle \
                        netid eid idnumber";
/// These are ids as they stand.
const LOCAL_IDS: &str = "user account github gitlab uid uni uniqname unikey upi cwl onyen \
                         studentno studentnum loginname kerberos matrikelnummer idnummer \
                         numerodidentification numerodeid numerodeidentificacion \
                         numerodeidentificacao codiceidentificativo";
/// A heading such as "CruzID" is of an id too, unless it starts with one of these.
const NOT_OWNERS: &str = "section course class group team term lab assignment submission partner \
                          advis instructor teacher tutor grader marker parent program \
                          review peer mentor project";

const NAME_HEADINGS: [&str; 4] = ["name", "full name", "student", "student name"];
const NAME_PART_HEADINGS: [&str; 5] = [
    "first name",
    "given name",
    "last name",
    "family name",
    "surname",
];
const GROUP_HEADINGS: [&str; 6] = [
    "group",
    "group slug",
    "group name",
    "groups",
    "team",
    "team name",
];

/// Titles and notes may stand above the headings, which are within this many rows of the top.
const TOP_ROWS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Plain,
    Canvas,
    Moodle,
}

pub struct Headings {
    pub row: usize,
    pub layout: Layout,
    pub ids: Vec<usize>,
    /// Ids of a campus or of another service, which a download may well know nothing of.
    pub other_ids: Vec<usize>,
    /// The one of `ids` that holds Canvas's own number.
    pub canvas_id: Option<usize>,
    /// The column of the accounts on GitHub, after which repositories are named.
    pub github_account: Option<usize>,
    /// The column of whole names, or else those of their parts.
    pub name: Vec<usize>,
    /// The columns that may hold a group, with the likeliest first.
    pub groups: Vec<usize>,
}

impl Headings {
    pub fn find(sheet: &Sheet) -> Result<Headings> {
        let Some(row) = heading_row(sheet) else {
            let problem = "no row of headings was found. \
                           The first row needs a column called id, login, email or name";
            return Err(Error::in_file(&sheet.path, problem));
        };

        let mut headings = Headings {
            row,
            layout: layout(sheet, row),
            ids: sheet.columns(row, &ID_HEADINGS),
            other_ids: Vec::new(),
            canvas_id: None,
            github_account: sheet.column(row, "github username"),
            name: name_columns(sheet, row),
            groups: sheet.columns(row, &GROUP_HEADINGS),
        };
        match headings.layout {
            Layout::Plain => headings.other_ids = other_id_columns(sheet, row),
            Layout::Canvas => headings.canvas_id = sheet.column(row, "id"),
            Layout::Moodle => headings.add_columns_of(sheet),
        }
        Ok(headings)
    }

    /// For each of `ids` and then `other_ids`, how sure it is that a download calls students so.
    /// The surest have the rank 0.
    pub fn ranks_of_ids(&self, sheet: &Sheet) -> Vec<usize> {
        let mut ranks = vec![0; self.ids.len()];
        for &column in &self.other_ids {
            let heading = sheet.cell(self.row, column);
            let is_campus_id = is_known_id(heading) && !letters(heading).starts_with("git");
            ranks.push(if is_campus_id { 1 } else { 2 });
        }
        ranks
    }

    fn add_columns_of(&mut self, sheet: &Sheet) {
        let worksheet = Worksheet::new(sheet, self.row);

        // The first column holds the participant, which is no id as it stands.
        self.ids.retain(|&column| column != 0);
        if worksheet.is_english() {
            return;
        }

        if self.name.is_empty() {
            self.name.extend(worksheet.name_column());
        }
        let email = worksheet.email_column();
        self.other_ids
            .extend(email.filter(|column| !self.ids.contains(column)));

        let mut others = worksheet.possible_group_columns();
        let ids = other_id_columns(sheet, self.row);
        self.other_ids
            .extend(others.iter().filter(|column| ids.contains(column)));
        others.retain(|column| !ids.contains(column));
        if self.groups.is_empty() {
            self.groups = others;
        }
    }
}

/// The first row that has a heading of ids, or else the first that has one of names.
fn heading_row(sheet: &Sheet) -> Option<usize> {
    let top = 0..sheet.rows.len().min(TOP_ROWS);
    let with_ids = top
        .clone()
        .find(|&row| !sheet.columns(row, &ID_HEADINGS).is_empty() || heads_a_worksheet(sheet, row));
    let with_names = top.clone().find(|&row| {
        let has_parts = sheet.columns(row, &NAME_PART_HEADINGS).len() > 1;
        has_parts || !sheet.columns(row, &NAME_HEADINGS).is_empty()
    });
    let mut with_other_ids = top.filter(|&row| !other_id_columns(sheet, row).is_empty());

    // Under a heading such as "NetID", a cell that says "Student" is somebody's role.
    match (with_ids, with_other_ids.next()) {
        (Some(row), _) => Some(row),
        (None, Some(row)) if with_names.is_none() || sheet.filled_cells(row) > 1 => {
            Some(row.min(with_names.unwrap_or(row)))
        }
        (None, _) => with_names,
    }
}

fn layout(sheet: &Sheet, row: usize) -> Layout {
    let has_ids = sheet.columns(row, &["id", "section"]).len() == 2;
    let has_names = !sheet.columns(row, &["student", "lastname"]).is_empty();
    if has_ids && has_names {
        Layout::Canvas
    } else if heads_a_worksheet(sheet, row) {
        Layout::Moodle
    } else {
        Layout::Plain
    }
}

/// A roster may start with a column of cells such as "Team 1" or "Student 1".
fn heads_a_worksheet(sheet: &Sheet, row: usize) -> bool {
    let mut of_a_roster = [&ID_HEADINGS[..], &NAME_HEADINGS, &GROUP_HEADINGS].concat();
    of_a_roster.retain(|heading| !["id", "identifier"].contains(heading));

    sheet.filled_cells(row) > 1
        && !sheet.columns(row, &of_a_roster).contains(&0)
        && Worksheet::new(sheet, row).is_genuine()
}

fn name_columns(sheet: &Sheet, row: usize) -> Vec<usize> {
    let whole_names = sheet.columns(row, &NAME_HEADINGS);
    let mut whole_names = whole_names.into_iter();
    match whole_names.find(|&column| !is_other_id(sheet.cell(row, column))) {
        Some(column) => vec![column],
        None => sheet.columns(row, &NAME_PART_HEADINGS),
    }
}

fn other_id_columns(sheet: &Sheet, row: usize) -> Vec<usize> {
    let mut taken = sheet.columns(row, &ID_HEADINGS);

    // Beside the account's name, this is GitHub's own number, which could be someone's student id.
    if sheet.column(row, "github username").is_some() {
        taken.extend(sheet.column(row, "github id"));
    }

    let mut columns: Vec<usize> = (0..sheet.rows[row].len()).collect();
    columns.retain(|&column| !taken.contains(&column) && is_other_id(sheet.cell(row, column)));
    columns
}

fn is_other_id(heading: &str) -> bool {
    let plain = letters(heading);
    let is_one_word = heading.chars().all(char::is_alphabetic);
    let is_anothers = NOT_OWNERS.split(' ').any(|owner| plain.starts_with(owner));
    is_known_id(heading) || (is_one_word && heading.ends_with("ID") && !is_anothers)
}

fn is_known_id(heading: &str) -> bool {
    let plain = letters(heading);
    let is_student_number = plain == "student" && heading.ends_with('#');
    if is_student_number || is_in(LOCAL_IDS, &plain) || is_in(ID_KINDS, &plain) {
        return true;
    }

    let mut kinds = ID_OWNERS.split(' ').filter_map(|it| plain.strip_prefix(it));
    kinds.any(|kind| is_in(ID_KINDS, kind))
}

fn is_in(words: &str, wanted: &str) -> bool {
    words.split(' ').any(|word| word == wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_students_id_is_told_from_that_of_anything_else() {
        for heading in [
            "NetID",
            "net_id",
            "CruzID",
            "Student #",
            "Campus E-mail",
            "Student NetID",
            "Student ID Number",
            "SIS ID",
            "UT EID",
        ] {
            assert!(is_other_id(heading), "{heading}");
        }
        for heading in ["SectionID", "Course ID", "Partner login", "Paid", "#", ""] {
            assert!(!is_other_id(heading), "{heading}");
        }
    }

    #[test]
    fn a_cell_below_the_headings_is_not_taken_for_one() {
        for text in ["NetID,Role\nada,Student\n", "Name,Town\nAda,MADRID\n"] {
            let sheet = Sheet::parse("a.csv".as_ref(), text.as_bytes()).unwrap();
            assert_eq!(Headings::find(&sheet).unwrap().row, 0, "{text}");
        }
    }
}

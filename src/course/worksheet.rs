//! Knows a Moodle grading worksheet in any language, by the order and contents of its columns.
//!
//! The order is: the participant; the name and further ids, unless marking is blind; the status;
//! perhaps dates, the group and the marker; the grade; its maximum; perhaps the marking state;
//! whether the grade can be changed; and then times and whatever people have written.

use crate::support::sheet::{Sheet, number};
use crate::support::text::letters;
use std::collections::HashSet;

/// A whole worksheet has at least this many columns.
const LEAST_WIDTH: usize = 6;

/// The [`letters`] of "yes" and of "no", in the languages whose locked rows are known.
const YES: &str = "yes si oui ja sim ano tak da igen kylla bai evet ya co taip jah \
                   да так ναι はい 是 예 نعم כן بله ใช";
const NO: &str = "no non nein nao nee nej nei nie ne nu nem ei ez hayır tidak khong \
                  нет ні не οχι いいえ 否 아니오 아니요 لا לא خیر ไม";

/// The starts of the [`letters`] of "comments" or of "feedback", as Moodle's headings have them.
const COMMENT: &str = "comment coment komment koment feedback retroacc retroali opmerking palaute \
                       комментар отзыв コメント 评语 評語";

/// Moodle's "Participant 3301". In many languages there is no space before the number.
pub struct Participant<'a> {
    pub word: &'a str,
    pub number: &'a str,
}

impl Participant<'_> {
    pub fn parse(cell: &str) -> Option<Participant<'_>> {
        let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = &cell[word.len()..];
        if number.is_empty() || !word.contains(char::is_alphabetic) {
            return None;
        }
        Some(Participant { word, number })
    }
}

pub struct Worksheet<'a> {
    sheet: &'a Sheet,
    heading_row: usize,
    /// Those of the participants.
    rows: Vec<usize>,
}

impl<'a> Worksheet<'a> {
    pub fn new(sheet: &'a Sheet, heading_row: usize) -> Worksheet<'a> {
        let mut rows: Vec<usize> = (heading_row + 1..sheet.rows.len()).collect();
        rows.retain(|&row| {
            sheet.filled_cells(row) > 1 && Participant::parse(sheet.cell(row, 0)).is_some()
        });
        Worksheet {
            sheet,
            heading_row,
            rows,
        }
    }

    /// Whether this is a worksheet, and not a roster whose logins end in numbers.
    pub fn is_genuine(&self) -> bool {
        let mut words = self.participant_words();
        if self.is_english() && words.any(|word| letters(word) == "participant") {
            return true;
        }

        let (sheet, heading_row) = (self.sheet, self.heading_row);
        let mut below = heading_row + 1..sheet.rows.len();
        let first_row = below.find(|&row| sheet.filled_cells(row) > 1);
        let Some(word) = only(self.participant_words()) else {
            return false;
        };
        if first_row != self.rows.first().copied() {
            return false;
        }

        let is_wide = sheet.filled_cells(heading_row) >= LEAST_WIDTH;
        let is_whole_word = word.len() >= 6 && !word.starts_with(|c: char| c.is_ascii_lowercase());
        let has_moodles_columns =
            !self.possible_maximums().is_empty() || (is_wide && self.has_times());
        (is_wide && word.contains([' ', '/'])) || (is_whole_word && has_moodles_columns)
    }

    pub fn is_english(&self) -> bool {
        self.sheet.column(self.heading_row, "identifier") == Some(0)
    }

    fn participant_words(&self) -> impl Iterator<Item = &str> {
        let participants = self.cells(0).filter_map(Participant::parse);
        participants.map(|participant| participant.word)
    }

    /// Names are second, unless marking is blind. Then a status is there, which most rows share.
    pub fn name_column(&self) -> Option<usize> {
        let distinct: HashSet<&str> = self.cells(1).collect();
        let has_names = self.email_column().is_some() || 2 * distinct.len() > self.rows.len();
        has_names.then_some(1)
    }

    pub fn email_column(&self) -> Option<usize> {
        self.before_the_grade().find(|&column| {
            let addresses = self.cells(column).filter(|cell| is_address(cell));
            2 * addresses.count() > self.rows.len()
        })
    }

    /// The likeliest first, which is the nearest to the grade.
    pub fn possible_group_columns(&self) -> Vec<usize> {
        let email = self.email_column();
        let columns = self.before_the_grade().rev();
        columns.filter(|&column| Some(column) != email).collect()
    }

    /// All that a student can write is after the grade.
    fn before_the_grade(&self) -> std::ops::Range<usize> {
        let maximums = self.possible_maximums();
        2..maximums.first().map_or(0, |maximum| maximum - 1)
    }

    /// `None` unless exactly one column can be it.
    pub fn grade_column(&self) -> Option<usize> {
        let by_heading = self.sheet.column(self.heading_row, "Grade");
        by_heading.or_else(|| Some(only(self.possible_maximums())? - 1))
    }

    pub fn maximum_column(&self, grade: usize) -> usize {
        let by_heading = self.sheet.column(self.heading_row, "Maximum grade");
        by_heading.unwrap_or(grade + 1)
    }

    /// In another language it is known by its place, which is the last, and by a word.
    pub fn comment_column(&self) -> Option<usize> {
        if self.is_english() {
            return self.sheet.column(self.heading_row, "Feedback comments");
        }
        let last = self.sheet.rows[self.heading_row].len().checked_sub(1)?;
        let heading = letters(self.sheet.cell(self.heading_row, last));
        let mut words = COMMENT.split(' ').map(letters);
        words.any(|word| heading.contains(&word)).then_some(last)
    }

    /// The rows whose grade cannot be changed, or `None` if the words for that are not known.
    pub fn locked_rows(&self, maximum: usize) -> Option<HashSet<usize>> {
        let by_heading = self.sheet.column(self.heading_row, "Grade can be changed");
        let mut after_maximum = maximum + 1..=maximum + 2;
        let column = by_heading.or_else(|| after_maximum.find(|&at| self.has_yes_or_no(at)))?;

        let mut locked: HashSet<usize> = self.rows.iter().copied().collect();
        locked.retain(|&row| is_one_of(NO, self.sheet.cell(row, column)));
        Some(locked)
    }

    fn has_yes_or_no(&self, column: usize) -> bool {
        let mut cells = self.cells(column);
        cells.any(|cell| is_one_of(YES, cell) || is_one_of(NO, cell))
    }

    fn possible_maximums(&self) -> Vec<usize> {
        let columns = 3..self.sheet.rows[self.heading_row].len();
        columns.filter(|&at| self.may_be_maximum(at)).collect()
    }

    /// It is the same in every row, and has grades before it and words after it. In place of a
    /// maximum, a scale has its steps, one on each line.
    fn may_be_maximum(&self, column: usize) -> bool {
        let Some(shared) = only(self.cells(column)) else {
            return false;
        };
        let mut grades = self.cells(column - 1).filter(|cell| !cell.is_empty());
        if shared.contains('\n') {
            return grades.all(|grade| shared.contains(grade));
        }

        number(shared).is_some()
            && grades.all(|grade| number(grade).is_some())
            && self.cells(column + 1).all(|cell| number(cell).is_none())
    }

    /// Whether a column says when each row was last changed, with `-` for never.
    fn has_times(&self) -> bool {
        let mut columns = 3..self.sheet.rows[self.heading_row].len();
        columns.any(|at| self.cells(at).all(|cell| cell == "-" || cell.contains(':')))
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        let rows = self.rows.iter();
        rows.map(move |&row| self.sheet.cell(row, column))
    }
}

/// The value of all the items, if there are some and they are equal.
fn only<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    let first = items.next()?;
    items.all(|other| other == first).then_some(first)
}

fn is_address(cell: &str) -> bool {
    cell.contains('@') && !cell.contains(' ')
}

fn is_one_of(words: &str, cell: &str) -> bool {
    let cell = letters(cell);
    words.split(' ').any(|word| letters(word) == cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sheet(rows: &str) -> Sheet {
        let text = format!("a;b;c;d;e;f;g;h;i\n{rows}");
        Sheet::parse("a.csv".as_ref(), text.as_bytes()).unwrap()
    }

    #[test]
    fn the_grade_is_found_whatever_stands_around_it() {
        for (row, grade) in [
            ("Participante1;Ana;Enviado;;10,00;Sí;-;-;", 3),
            ("Participant1;Zoé;7001;Remis;;10,00;10,00;Oui;-", 5),
            ("Partecipante1;Consegnato;;30;Sì;-;42;-;", 2),
            ("参加者1;花子;提出済み;5;;100.00;はい;-;-", 4),
        ] {
            let sheet = sheet(row);
            let worksheet = Worksheet::new(&sheet, 0);
            assert!(worksheet.is_genuine(), "{row}");
            assert_eq!(worksheet.grade_column(), Some(grade), "{row}");
        }
    }

    #[test]
    fn logins_that_end_in_numbers_are_no_participants() {
        for rows in [
            "s1001;Ada;x;1;2031;y;z;-;-",
            "student1;Ada;x;1;2031;y;z;-;-",
            "Abbott1;Ada;x;1;2031;y;z;-;-\nBarnes2;Bob;x;1;2031;y;z;-;-",
        ] {
            assert!(!Worksheet::new(&sheet(rows), 0).is_genuine(), "{rows}");
        }
    }

    #[test]
    fn a_locked_row_is_known_past_a_marking_state() {
        for (yes, no) in [
            ("Sí", "No"),
            ("Sim", "Não"),
            ("Ναι", "Όχι"),
            ("Evet", "Hayır"),
        ] {
            let sheet = sheet(&format!(
                "P 1;A;s;;10;x;{no};-;\nP 2;B;s;;10;x;{yes};-;{no}"
            ));
            let locked = Worksheet::new(&sheet, 0).locked_rows(4);
            assert_eq!(locked, Some(HashSet::from([1])), "{no}");
        }
        let unknown = sheet("P 1;A;s;;10;Hapana;-;-;");
        assert_eq!(Worksheet::new(&unknown, 0).locked_rows(4), None);
    }
}

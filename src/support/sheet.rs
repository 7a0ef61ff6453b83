//! CSV files as an LMS exports them and as spreadsheets save them again.

use super::decoding::{self, SavedAs};
use super::error::{Error, Result};
use super::{files, text, units};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub const MAX_BYTES: u64 = 32 << 20;
const MAX_CELLS: usize = 2_000_000;

/// Where two fit equally well, the later one is taken.
const DELIMITERS: [u8; 4] = *b"|\t;,";

/// How `.xlsx` and `.ods` files start, and how `.xls` files do.
const WORKBOOK_SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

pub struct Sheet {
    pub path: PathBuf,
    /// Every row that has cells, titles and notes too. Rows may differ in length.
    pub rows: Vec<Vec<String>>,
    /// For each of them, the number that a spreadsheet shows beside it.
    pub row_numbers: Vec<usize>,
    delimiter: u8,
    has_mark: bool,
    has_crlf: bool,
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Sheet> {
        Sheet::parse(path, &files::read_bounded(path, MAX_BYTES)?)
    }

    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Sheet> {
        if WORKBOOK_SIGNATURES
            .iter()
            .any(|signature| bytes.starts_with(signature))
        {
            let problem = "this is a spreadsheet's own format. Save it as CSV";
            return Err(Error::in_file(path, problem));
        }
        let text = decoding::decode(bytes);
        if text.contains('\0') {
            let problem = "this is not text in a known encoding. Save it as CSV, in UTF-8";
            return Err(Error::in_file(path, problem));
        }

        let (delimiter, body) = match stated_delimiter(&text) {
            Some(stated) => stated,
            None => (likeliest_delimiter(&text), text.as_str()),
        };
        let cell_ends = body
            .bytes()
            .filter(|byte| [delimiter, b'\n', b'\r'].contains(byte));
        if cell_ends.count() > MAX_CELLS {
            let problem = "the file is over the limit of 2,000,000 cells";
            return Err(Error::in_file(path, problem));
        }

        let body = without_spaces_before_quotes(body, delimiter);
        let (mut rows, mut starts) = (Vec::new(), Vec::new());
        for record in records(&body, delimiter) {
            let record = record.map_err(|why| Error::in_file(path, why))?;
            starts.push(record.position().map_or(0, |it| it.byte() as usize));
            rows.push(record.iter().map(String::from).collect());
        }
        Ok(Sheet {
            path: path.to_owned(),
            rows,
            row_numbers: row_numbers(&body, &starts),
            delimiter,
            has_mark: SavedAs::of(bytes).has_mark(),
            has_crlf: text.contains("\r\n"),
        })
    }

    /// A cell without the space around it. One that a short row lacks is empty.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        let cell = self.rows.get(row).and_then(|cells| cells.get(column));
        cell.map_or("", |cell| cell.trim())
    }

    pub fn has_commas(&self) -> bool {
        self.delimiter == b','
    }

    pub fn filled_cells(&self, row: usize) -> usize {
        let cells = self.rows[row].iter();
        cells.filter(|cell| !cell.trim().is_empty()).count()
    }

    pub fn set(&mut self, row: usize, column: usize, value: String) {
        let cells = &mut self.rows[row];
        if cells.len() <= column {
            cells.resize(column + 1, String::new());
        }
        cells[column] = value;
    }

    /// The first column whose heading in `row` is `name`, whatever its spacing and letter case.
    pub fn column(&self, row: usize, name: &str) -> Option<usize> {
        let wanted = text::letters(name);
        self.rows[row]
            .iter()
            .position(|heading| text::letters(heading) == wanted)
    }

    /// The [`Sheet::column`] of each of `names` that has one, in the order of `names`.
    pub fn columns(&self, row: usize, names: &[&str]) -> Vec<usize> {
        names
            .iter()
            .filter_map(|name| self.column(row, name))
            .collect()
    }

    /// In UTF-8, and otherwise as the file was saved.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.has_mark {
            write!(out, "\u{feff}")?;
        }
        let line_end = if self.has_crlf {
            csv::Terminator::CRLF
        } else {
            csv::Terminator::Any(b'\n')
        };

        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.delimiter)
            .terminator(line_end)
            .flexible(true)
            .from_writer(out);
        for row in &self.rows {
            writer.write_record(row)?;
        }
        writer.flush()
    }
}

/// The number in a cell, as a plain decimal. Its last point or comma is the decimal mark, and any
/// others, like spaces, set thousands apart.
pub fn number(cell: &str) -> Option<String> {
    let (whole, fraction) = cell.rsplit_once(['.', ',', '٫']).unwrap_or((cell, "0"));
    let whole = whole.replace(|c: char| c.is_whitespace() || ".,'’".contains(c), "");
    let plain = format!("{whole}.{fraction}");

    let has_digit = cell.contains(|c: char| c.is_ascii_digit());
    (has_digit && units::millionths(&plain).is_some()).then_some(plain)
}

/// Writes rows of text as CSV. A byte-order mark tells Excel that they are in UTF-8. Where they are
/// all ASCII, scripts are spared it.
pub fn write_new(out: &mut dyn Write, rows: &[Vec<String>]) -> io::Result<()> {
    if !rows.iter().flatten().all(|cell| cell.is_ascii()) {
        write!(out, "\u{feff}")?;
    }
    let mut writer = csv::Writer::from_writer(out);
    for row in rows {
        writer.write_record(row.iter().map(|cell| as_text(cell)))?;
    }
    writer.flush()
}

/// A spreadsheet would run a cell that starts like a formula.
pub fn as_text(text: &str) -> String {
    if starts_like_a_formula(text) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

/// The opposite of [`as_text`].
pub fn from_text(cell: &str) -> &str {
    match cell.strip_prefix('\'') {
        Some(text) if starts_like_a_formula(text) => text,
        _ => cell,
    }
}

fn starts_like_a_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@'])
}

/// For each record that starts at one of these bytes, the number of its row in a spreadsheet. There
/// a blank line is a row, and a line break inside a cell starts none.
fn row_numbers(text: &str, starts: &[usize]) -> Vec<usize> {
    let (mut numbers, mut number) = (Vec::new(), 1);
    for &start in starts {
        let before = text[..start].trim_end_matches(['\r', '\n']);
        let from_here = text[start..].trim_start_matches(['\r', '\n']);
        let gap = &text[before.len()..text.len() - from_here.len()];
        number += gap.matches('\n').count().max(gap.matches('\r').count());
        numbers.push(number);
    }
    numbers
}

/// People type `ada, "Byron, Ada"`, but CSV knows a quote only at the very start of a cell.
fn without_spaces_before_quotes(text: &str, delimiter: u8) -> String {
    let mut tight = String::with_capacity(text.len());
    let (mut is_at_start, mut is_quoted_cell, mut is_in_quotes) = (true, false, false);
    for c in text.chars() {
        if c == '"' && is_at_start {
            tight.truncate(tight.trim_end_matches(' ').len());
            is_quoted_cell = true;
        }
        if c == '"' && is_quoted_cell {
            is_in_quotes = !is_in_quotes;
        }

        if !is_in_quotes && [char::from(delimiter), '\n', '\r'].contains(&c) {
            (is_at_start, is_quoted_cell) = (true, false);
        } else if c != ' ' {
            is_at_start = false;
        }
        tight.push(c);
    }
    tight
}

fn records(text: &str, delimiter: u8) -> csv::StringRecordsIntoIter<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
        .into_records()
}

/// The delimiter that Excel's first line `sep=;` names, and the text after it.
fn stated_delimiter(text: &str) -> Option<(u8, &str)> {
    let rest = text.strip_prefix("sep=")?;
    match rest.as_bytes() {
        [delimiter, b'\r' | b'\n', ..] => Some((*delimiter, &rest[1..])),
        _ => None,
    }
}

/// The right delimiter gives the most rows of one width. A comma inside a name splits only some.
fn likeliest_delimiter(text: &str) -> u8 {
    let best = DELIMITERS
        .into_iter()
        .max_by_key(|&delimiter| commonest_width(text, delimiter));
    best.unwrap_or(b',')
}

/// How many of the first rows have the commonest width, and that width. Rows of one cell are left
/// out.
fn commonest_width(text: &str, delimiter: u8) -> Option<(usize, usize)> {
    let mut rows_by_width = std::collections::BTreeMap::new();
    for row in records(text, delimiter).take(50).flatten() {
        if row.len() > 1 {
            *rows_by_width.entry(row.len()).or_insert(0) += 1;
        }
    }
    rows_by_width
        .into_iter()
        .map(|(width, rows)| (rows, width))
        .max()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sheet(bytes: &[u8]) -> Sheet {
        Sheet::parse(Path::new("a.csv"), bytes).unwrap()
    }

    #[test]
    fn a_comma_inside_a_name_is_not_taken_for_the_delimiter() {
        let sheet = sheet(b"id;name\n1;Sample, Pat\n2;Kim\n");
        assert_eq!(sheet.cell(1, 1), "Sample, Pat");
    }

    #[test]
    fn a_number_is_read_as_each_language_writes_it() {
        for cell in [
            "1000.50",
            "1000,50",
            "1,000.50",
            "1.000,50",
            "1\u{a0}000,50",
        ] {
            assert_eq!(number(cell).as_deref(), Some("1000.50"), "{cell}");
        }
        for cell in ["", "-", "N/A", "1e3", "10%"] {
            assert_eq!(number(cell), None, "{cell}");
        }
    }

    #[test]
    fn a_quote_after_a_space_starts_a_cell_unless_it_is_inside_one() {
        let sheet = sheet(b"a,b,c\n5\" tall, \"Ray, Bob\",\"x, \"\"y\"\"\"\n");
        assert_eq!(sheet.rows[1], ["5\" tall", "Ray, Bob", "x, \"y\""]);
    }

    #[test]
    fn rows_are_numbered_as_a_spreadsheet_numbers_them() {
        for line_end in ["\n", "\r\n", "\r"] {
            let text = "\na,b\n1,\"x\n\ny\"\n\n2,z\n".replace('\n', line_end);
            assert_eq!(sheet(text.as_bytes()).row_numbers, [2, 3, 5]);
        }
    }

    #[test]
    fn a_stated_delimiter_wins() {
        assert_eq!(sheet(b"sep=;\na,b,c;d\n").rows, [["a,b,c", "d"]]);
    }

    #[test]
    fn a_sheet_is_written_as_it_was_saved() {
        let mut sheet = sheet(b"\xef\xbb\xbfid;mark\r\n1\r\n");
        sheet.set(1, 1, "5".into());

        let mut written = Vec::new();
        sheet.write(&mut written).unwrap();
        assert_eq!(written, b"\xef\xbb\xbfid;mark\r\n1;5\r\n");
    }
}

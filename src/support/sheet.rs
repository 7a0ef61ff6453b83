//! CSV files as an LMS exports them and as spreadsheets save them again.

use crate::support::error::{Error, Result};
use crate::support::text;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const MAX_BYTES: u64 = 32 << 20;
const MAX_CELLS: usize = 2_000_000;

pub struct Sheet {
    pub path: PathBuf,
    /// Every row that has cells, titles and notes too. Rows may differ in length.
    pub rows: Vec<Vec<String>>,
    delimiter: u8,
    has_mark: bool,
    has_crlf: bool,
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Sheet> {
        Sheet::parse(path, &text::read_bounded(path, MAX_BYTES)?)
    }

    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Sheet> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(Error::in_file(
                path,
                "this is a spreadsheet's own format. Save it as CSV",
            ));
        }
        // What is not Unicode is most likely from Excel on Windows.
        let text = text::decode(bytes)
            .unwrap_or_else(|_| encoding_rs::WINDOWS_1252.decode(bytes).0.into_owned());
        if text.contains('\0') {
            return Err(Error::in_file(
                path,
                "this is not text in a known encoding. Save it as CSV, in UTF-8",
            ));
        }
        let hint = text.strip_prefix("sep=").filter(|rest| {
            rest.as_bytes()
                .get(1)
                .is_some_and(|next| b"\r\n".contains(next))
        });
        let body = hint.map_or(text.as_str(), |rest| &rest[1..]);
        let reader = |delimiter| {
            csv::ReaderBuilder::new()
                .delimiter(delimiter)
                .has_headers(false)
                .flexible(true)
                .from_reader(body.as_bytes())
        };
        // The right delimiter gives the most rows of one width, where a comma inside a name splits only some.
        let fit = |&delimiter: &u8| {
            let widths: Vec<usize> = reader(delimiter)
                .records()
                .take(50)
                .flatten()
                .map(|row| row.len())
                .filter(|&width| width > 1)
                .collect();
            widths
                .iter()
                .map(|width| {
                    (
                        widths.iter().filter(|other| *other == width).count(),
                        *width,
                    )
                })
                .max()
        };
        let delimiter = hint.map_or_else(
            || b"|\t;,".iter().copied().max_by_key(fit).unwrap_or(b','),
            |rest| rest.as_bytes()[0],
        );
        if body
            .bytes()
            .filter(|&byte| byte == delimiter || byte == b'\n' || byte == b'\r')
            .count()
            > MAX_CELLS
        {
            return Err(Error::in_file(
                path,
                "the file is over the limit of 2,000,000 cells",
            ));
        }
        let rows = reader(delimiter)
            .records()
            .map(|row| Ok(row?.iter().map(String::from).collect()))
            .collect::<csv::Result<_>>();
        let rows = rows.map_err(|why| Error::in_file(path, why))?;
        let has_mark = encoding_rs::Encoding::for_bom(bytes).is_some();
        Ok(Sheet {
            path: path.to_owned(),
            rows,
            delimiter,
            has_mark,
            has_crlf: text.contains("\r\n"),
        })
    }

    /// A cell without the space around it. One that a short row lacks is empty.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.rows
            .get(row)
            .and_then(|cells| cells.get(column))
            .map_or("", |cell| cell.trim())
    }

    pub fn set(&mut self, row: usize, column: usize, value: String) {
        let cells = &mut self.rows[row];
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = value;
    }

    /// The columns whose heading in `row` is one of `names`, in the order of `names`.
    pub fn columns(&self, row: usize, names: &[&str]) -> Vec<usize> {
        let headings: Vec<String> = self.rows[row]
            .iter()
            .map(|heading| text::letters(heading))
            .collect();
        names
            .iter()
            .filter_map(|name| {
                headings
                    .iter()
                    .position(|heading| *heading == text::letters(name))
            })
            .collect()
    }

    /// In UTF-8, and otherwise as the file was saved.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(if self.has_mark {
            "\u{feff}".as_bytes()
        } else {
            b""
        })?;
        let ending = if self.has_crlf {
            csv::Terminator::CRLF
        } else {
            csv::Terminator::Any(b'\n')
        };
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.delimiter)
            .terminator(ending)
            .flexible(true)
            .from_writer(out);
        self.rows
            .iter()
            .try_for_each(|row| writer.write_record(row))?;
        writer.flush()
    }
}

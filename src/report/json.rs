//! Results as JSON: the format that other programs are written against.

use super::card::Report;
use std::io::{self, Write};

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    match report {
        Report::Staff(results) => serde_json::to_writer_pretty(&mut *out, results)?,
        Report::Students(view) => serde_json::to_writer_pretty(&mut *out, view)?,
    }
    writeln!(out)
}

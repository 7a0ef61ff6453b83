//! How Python's work is counted: `meter.py` is loaded before the program, and traces its lines.
//!
//! The chart's map is text, with a line for each file: its first number, how many it has, and its
//! name.

use super::grammar::PythonGrammar;
use crate::language::plan::{Chart, Escape, Meter, Metered, Sources, Tampering, find_word};
use crate::results::Location;
use crate::store::{Blob, Files};
use crate::support::error::Result;
use regex::Regex;
use std::sync::LazyLock;
use std::time::Duration;

const FOLDER: &str = ".fairmark-meter";
const HELPER: &str = "fairmark.py";

/// The attributes of a frame that stop its tracing.
static SWITCH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\bf_trace(?:_lines)?\b").expect("a valid pattern"));

pub static METER: Meter = Meter {
    step_time: Duration::from_micros(3),
    most_over: 10_000_000,
    env: &[("PYTHONPATH", FOLDER)],

    chart,
};

/// Python loads a module of this name by itself, as it starts.
pub fn meter_file() -> (String, Blob) {
    let name = format!("{FOLDER}/sitecustomize.py");
    (name, Blob::new(include_str!("meter.py")))
}

pub fn find_escape(sources: &Sources) -> Result<Option<Tampering>> {
    find_word(sources, &PythonGrammar, is_script, &SWITCH)
}

fn is_script(name: &str) -> bool {
    name.ends_with(".py")
}

fn chart(program: &Metered, files: &Files) -> Result<Result<Chart, Escape>> {
    let mut chart = Chart::default();
    let mut map = String::new();
    for probe in program.probes.iter().map(String::as_str).chain([HELPER]) {
        map += &format!("{} 0 {probe}\n", Chart::PROBE);
    }

    for (name, blob) in files
        .iter()
        .filter(|(name, _)| program.students.contains(*name))
    {
        // A program may start at a script of any name.
        let bytes = blob.bytes()?;
        let line_ends = bytes.iter().filter(|&&byte| byte == b'\n').count();
        let lines = if is_script(name) { line_ends + 1 } else { 1 };
        let first = Chart::FIRST_LINE as usize + chart.lines.len();
        map += &format!("{first} {lines} {name}\n");

        for line in (1..).take(lines) {
            let file = name.clone();
            chart.add(Location { file, line });
        }
    }
    chart.map = map.into_bytes();
    Ok(Ok(chart))
}

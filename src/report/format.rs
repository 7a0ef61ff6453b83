//! The formats that `--format` can name.

use super::card::{Report, Showing};
use super::{github, json, junit, terminal};
use std::io::{self, Write};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Junit,
    Github,
}

impl Format {
    pub fn write(self, out: &mut dyn Write, report: &Report, showing: &Showing) -> io::Result<()> {
        match self {
            Format::Text => terminal::write(out, &report.cards(showing)),
            Format::Json => json::write(out, report),
            Format::Junit => junit::write(out, report, showing),
            Format::Github => github::write(out, &report.cards(showing)),
        }
    }
}

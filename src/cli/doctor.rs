//! `fairmark doctor`, which shows what works on this machine.

use super::console;
use super::exit::Exit;
use super::options::{IsolationFlags, default_cache_folder};
use crate::support::error::Result;
use crate::support::text::escape;
use crate::workflow::doctor::{Finding, examine, examine_for};
use anstyle::AnsiColor;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Show what works on this machine, or what an assignment needs and how to get it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairmark doctor                 toolchains, layers of isolation and sanitizers
  fairmark doctor lab1 --fetch    what lab1 needs; it exits with 1 if any of that is missing")]
pub struct Args {
    /// A folder with spec.toml, that file, or a handout
    spec: Option<PathBuf>,
    /// Fetch the assignment's dependencies now, if they never were
    #[arg(long, requires = "spec")]
    fetch: bool,
    /// Where dependencies are kept [default: ~/.cache]
    #[arg(long, value_name = "DIR", requires = "spec")]
    cache_dir: Option<PathBuf>,
    #[command(flatten)]
    isolation: IsolationFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        if let Some(spec) = &self.spec {
            return self.show_needs(spec);
        }
        let diagnosis = examine(self.isolation.isolation())?;

        console::print(|out| {
            write_section(out, "Isolation", &diagnosis.isolation)?;
            write_section(out, "Toolchains", &diagnosis.toolchains)?;
            write_section(out, "Sanitizers", &diagnosis.sanitizers)?;
            write_section(out, "Work", &diagnosis.meters)
        })?;
        Ok(Exit::Done)
    }

    fn show_needs(&self, spec: &Path) -> Result<Exit> {
        let libraries = self.cache_dir.clone().or_else(default_cache_folder);
        let inventory = examine_for(spec, self.isolation.isolation(), libraries, self.fetch)?;

        let title = format!("What {} needs", escape(&inventory.assignment));
        console::print(|out| write_section(out, &title, &inventory.findings))?;
        Ok(if inventory.findings.iter().all(|it| it.works) {
            Exit::Done
        } else {
            Exit::Failure
        })
    }
}

fn write_section(out: &mut dyn Write, title: &str, findings: &[Finding]) -> io::Result<()> {
    writeln!(out, "{title}")?;

    for Finding {
        name,
        works,
        remark,
    } in findings
    {
        let (style, sign) = if *works {
            (AnsiColor::Green.on_default(), '✓')
        } else {
            (AnsiColor::Red.on_default(), '✗')
        };
        writeln!(out, "  {style}{sign}{style:#} {name:15} {remark}")?;
    }
    Ok(())
}

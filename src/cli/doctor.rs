//! `fairmark doctor`, which shows what works on this machine.

use super::console;
use super::exit::Exit;
use super::options::IsolationFlags;
use crate::support::error::Result;
use crate::workflow::doctor::{Finding, examine};
use anstyle::AnsiColor;
use std::io::{self, Write};

/// Show which toolchains, layers of isolation and sanitizers work on this machine
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    isolation: IsolationFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let diagnosis = examine(self.isolation.isolation())?;

        console::print(|out| {
            write_section(out, "Isolation", &diagnosis.isolation)?;
            write_section(out, "Toolchains", &diagnosis.toolchains)?;
            write_section(out, "Sanitizers", &diagnosis.sanitizers)?;
            write_section(out, "Work", &diagnosis.meters)
        })?;
        Ok(Exit::Done)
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

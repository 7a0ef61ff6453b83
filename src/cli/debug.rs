//! `fairmark debug`, which writes a failing check as something that a student can run.

use super::console::{self, Console};
use super::exit::Exit;
use super::options::RunningFlags;
use crate::support::error::Result;
use crate::support::text::{escape, list, shell_word};
use crate::workflow::Handout;
use crate::workflow::debug::{Request, Written, debug};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Write a failing check as a short program or an input file, with a Makefile, to run in a debugger
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fairmark debug pub1\n  make -C debug gdb")]
pub struct Args {
    /// A check, or a test for its first failure [default: the first failure of all]
    check: Option<String>,
    /// The folder to write [default: debug, in the handout]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    running: RunningFlags,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let mut handout = Handout::find(Path::new("."))?;
        let request = Request {
            name: self.check,
            out: self.out,
        };
        let written = debug(
            &self.running.engine_for_own_work()?,
            &mut handout,
            &request,
            &Console,
        )?;

        if !written.copies.is_empty() {
            let names = list(written.copies.iter().map(escape));
            console::note(&format!(
                "the folder has a copy of {names}, and no link. Edit your own, and run this again"
            ));
        }
        console::print(|out| write_outcome(out, &written))?;
        Ok(Exit::Done)
    }
}

fn write_outcome(out: &mut dyn Write, written: &Written) -> io::Result<()> {
    let here = std::env::current_dir().unwrap_or_default();
    let folder = written.folder.strip_prefix(here).unwrap_or(&written.folder);
    let folder = Path::new(if folder.as_os_str().is_empty() {
        ".".as_ref()
    } else {
        folder
    });

    writeln!(out, "{}: {}", written.check, written.headline)?;
    if let Some(file) = &written.case_file {
        writeln!(out, "The case is in {}.", folder.join(file).display())?;
    }
    if let Some(remark) = written.remark {
        writeln!(out, "{remark}")?;
    }
    writeln!(out)?;
    let folder = shell_word(&folder.to_string_lossy());
    for (target, does) in &written.targets {
        writeln!(out, "  make -C {folder} {target:9} {does}")?;
    }
    Ok(())
}

//! Puts a class's marks in a file that its LMS imports.

use super::listener::Listener;
use crate::course::export::{Controls, Export, Scale, canvas, check_one_scale, coursys, moodle};
use crate::course::{Desk, read_results};
use crate::results::Results;
use crate::support::error::{Error, Result};
use crate::support::files::write_whole;
use std::io::Write;
use std::path::{Path, PathBuf};

pub struct Request {
    /// An `--out` folder, or its results file.
    pub results: PathBuf,
    pub target: Target,
    /// The heading of the column to fill. For CourSys, the slug of the marking component.
    pub column: Option<String>,
    /// Lower each mark that is above the maximum to it.
    pub cap: bool,
    pub scale: Option<Scale>,
    /// Write 0 for each student who has no hand-in.
    pub zeros: bool,
    pub controls: Controls,
    pub out: PathBuf,
}

pub enum Target {
    Canvas { gradebook: PathBuf },
    Moodle { worksheet: PathBuf },
    Coursys,
}

pub struct Exported {
    pub results: Results,
    pub marks_written: usize,
}

pub fn export(request: &Request, listener: &dyn Listener) -> Result<Exported> {
    let results = read_results(&request.results)?;
    export_these(results, request, listener)
}

/// The same for results that are not read from a file. Messages call them by the request's path.
pub fn export_these(
    results: Results,
    request: &Request,
    listener: &dyn Listener,
) -> Result<Exported> {
    check_request(request, &results)?;

    let mut export = Export {
        results: &results,
        column: request.column.as_deref(),
        cap: request.cap,
        scale: request.scale,
        zeros: request.zeros,
        controls: &request.controls,
        notes: Vec::new(),
        warnings: Vec::new(),
        written: 0,
    };
    write_marks(&mut export, &request.target, &request.out)?;

    for note in &export.notes {
        listener.note(note);
    }
    listener.warn_of(&export.warnings);
    let marks_written = export.written;
    Ok(Exported {
        results,
        marks_written,
    })
}

fn check_request(request: &Request, results: &Results) -> Result<()> {
    if results.is_students_copy || results.shard.is_some() {
        let problem =
            "these are one shard's results, or what students see. Export those of the whole class";
        return Err(Error::in_file(&request.results, problem));
    }
    if request.out.ends_with("results.json") && read_results(&request.out).is_ok() {
        let problem = "this would overwrite the results. Give --out another name";
        return Err(Error::in_file(&request.out, problem));
    }
    if request.results.is_dir() {
        Desk::check_is_read(&request.results, results)?;
    }
    check_one_scale(results, &request.results)
}

fn write_marks(export: &mut Export, target: &Target, out: &Path) -> Result<()> {
    match target {
        Target::Canvas { gradebook } => {
            let sheet = canvas::fill(export, gradebook)?;
            write_whole(out, |file| sheet.write(file))
        }
        Target::Moodle { worksheet } => {
            let sheet = moodle::fill(export, worksheet)?;
            write_whole(out, |file| sheet.write(file))
        }
        Target::Coursys => {
            if out.extension().is_none_or(|extension| extension != "json") {
                return Err(Error::in_file(
                    out,
                    "CourSys takes only a name that ends in .json",
                ));
            }
            let marks = coursys::marks(export)?;
            write_whole(out, |file| writeln!(file, "{marks:#}"))
        }
    }
}

//! Copies a whole course into one zip while its server runs, and makes a course of that again.

use super::data::{DATABASE, DataFolder, FOLDER, INCOMING};
use super::database::Database;
use super::edition::Edition;
use super::files::FileStore;
use crate::course::Term;
use crate::support::error::{Context, Error, Result, check_format};
use crate::support::files::{folder_of, is_new_or_empty, write_durably};
use crate::workflow::Listener;
use std::fs::{self, File, Permissions};
use std::io::{self, BufReader, BufWriter, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// It holds the number of the format.
const MARKER: &str = ".fairmark-backup";
const FORMAT: u32 = 1;

/// The database is copied first. Each file that it names was on disk before it did, and is never
/// changed or removed, so the backup has every hand-in that had a receipt when it began.
pub fn backup(course: &Path, out: &Path, listener: &dyn Listener) -> Result<usize> {
    let data = DataFolder::of(course)?;
    if !data.has_been_served() {
        return Err(Error::in_file(
            course,
            "this course has never been served, so a plain copy will do",
        ));
    }
    let top = folder_of(&data.course_file)
        .canonicalize()
        .reading(course)?;
    if out.is_dir()
        || folder_of(out)
            .canonicalize()
            .is_ok_and(|folder| folder.starts_with(&top))
    {
        return Err(Error::in_file(
            out,
            "name a zip file outside the course, and best on another disk",
        ));
    }
    warn_of_files_outside(&data, &top, listener);

    let scratch = tempfile::tempdir().or_grader("make a temporary folder")?;
    let snapshot = scratch.path().join(DATABASE);
    Database::open(&data.database())?.copy_to(&snapshot)?;
    let attempts = Database::open(&snapshot)?
        .read(|tables| tables.receipts())?
        .len();

    write_durably(out, |file| {
        file.get_ref()
            .set_permissions(Permissions::from_mode(0o600))?;
        let mut zip = ZipWriter::new(file);
        zip.start_file(MARKER, SimpleFileOptions::default())?;
        write!(zip, "{FORMAT}")?;
        add(&mut zip, &snapshot, &Path::new(FOLDER).join(DATABASE))?;
        add_course(&mut zip, &top, listener)?;
        zip.finish()?;
        Ok(())
    })?;
    Ok(attempts)
}

fn warn_of_files_outside(data: &DataFolder, top: &Path, listener: &dyn Listener) {
    let Ok(term) = Term::load(&data.course_file) else {
        return listener.warn("the course's files have an error now, and the backup has it too");
    };
    let mut paths = Vec::from_iter(term.roster);
    for assignment in term.assignments {
        paths.extend(
            [assignment.spec, assignment.marks]
                .into_iter()
                .chain(assignment.policy),
        );
    }

    let given_top = folder_of(&data.course_file);
    for path in paths {
        let is_linked_in = path
            .strip_prefix(given_top)
            .is_ok_and(|rest| !rest.starts_with(".."));
        if !is_linked_in
            && path
                .canonicalize()
                .is_ok_and(|whole| !whole.starts_with(top))
        {
            listener.warn(&format!(
                "{} is outside the course, and so is not in the backup",
                path.display()
            ));
        }
    }
}

fn add_course(
    zip: &mut ZipWriter<&mut BufWriter<&File>>,
    top: &Path,
    listener: &dyn Listener,
) -> io::Result<()> {
    let data = top.join(FOLDER);
    let mut left_out: Vec<PathBuf> = ["", "-wal", "-shm"]
        .map(|end| data.join(format!("{DATABASE}{end}")))
        .into();
    left_out.extend([data.join(INCOMING), top.join(MARKER)]);

    let entries = WalkDir::new(top)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    for entry in entries.filter_entry(|entry| !left_out.iter().any(|it| it == entry.path())) {
        let added = entry.map_err(io::Error::from).and_then(|entry| {
            let name = entry.path().strip_prefix(top).unwrap_or(entry.path());
            if entry.file_type().is_file() {
                add(zip, entry.path(), name)
            } else {
                Ok(())
            }
        });
        match added {
            // A file that was still being written has been renamed since, or a link leads nowhere.
            Err(why) if why.kind() == ErrorKind::NotFound => {
                listener.note(&format!("passed over: {why}"))
            }
            other => other?,
        }
    }
    Ok(())
}

fn add(zip: &mut ZipWriter<&mut BufWriter<&File>>, path: &Path, name: &Path) -> io::Result<()> {
    let named = |why: io::Error| io::Error::new(why.kind(), format!("{}: {why}", path.display()));
    let mut file = File::open(path).map_err(named)?;
    let mode = file.metadata()?.permissions().mode();
    zip.start_file_from_path(
        name,
        SimpleFileOptions::default()
            .unix_permissions(mode)
            .large_file(true),
    )?;
    io::copy(&mut file, zip).map(drop)
}

/// Nothing is at `course` unless all of the backup is whole. Gives the number of attempts.
pub fn restore(backup: &Path, course: &Path) -> Result<usize> {
    if !is_new_or_empty(course) {
        return Err(Error::in_file(
            course,
            "this exists already. Name a new or empty folder",
        ));
    }
    let damaged = |why: &dyn std::fmt::Display| {
        Error::in_file(
            backup,
            format!("this is no whole backup ({why}). Use another"),
        )
    };
    let file = BufReader::new(File::open(backup).reading(backup)?);
    let mut zip = ZipArchive::new(file).map_err(|why| damaged(&why))?;
    let format = zip
        .by_name(MARKER)
        .ok()
        .and_then(|marker| io::read_to_string(marker).ok());
    check_format(backup, format.and_then(|text| text.parse().ok()), FORMAT)?;

    fs::create_dir_all(folder_of(course)).reading(course)?;
    let draft = tempfile::tempdir_in(folder_of(course)).reading(course)?;
    zip.extract(draft.path()).map_err(|why| damaged(&why))?;
    let data = draft.path().join(FOLDER);
    let attempts = check(&data).map_err(|why| damaged(&why))?;

    let placed = fs::remove_file(draft.path().join(MARKER))
        .and_then(|()| fs::set_permissions(&data, Permissions::from_mode(0o700)))
        .and_then(|()| fs::rename(draft.path(), course));
    placed.or_grader(format_args!("write {}", course.display()))?;
    Ok(attempts)
}

/// Reads the database through, and each file that it names.
fn check(data: &Path) -> Result<usize> {
    let data = DataFolder {
        course_file: PathBuf::new(),
        path: data.to_owned(),
    };
    if !data.has_been_served() {
        return Err(Error::Grader("it has no database".into()));
    }
    let files = FileStore(data.files());
    Database::open(&data.database())?.read(|tables| {
        if let Some(finding) = tables.damage()?.into_iter().next() {
            return Err(Error::Grader(finding));
        }
        for key in tables.editions()? {
            Edition::load(&data.edition(&key), &key)?;
        }
        let receipts = tables.receipts()?;
        for receipt in &receipts {
            files.get_all(&tables.upload(*receipt)?)?;
        }
        Ok(receipts.len())
    })
}

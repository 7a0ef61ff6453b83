//! Writes packed files as a zip or as a folder.

use crate::store::{self, Blob, Files};
use crate::support::error::Result;
use crate::support::files::write_whole;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;

/// The name under which a pack carries fairmark itself.
pub const BINARY: &str = "fairmark";

/// The script that Gradescope starts.
pub const RUN_AUTOGRADER: &str = "run_autograder";

/// A zip if the path ends in `.zip`, and otherwise a new folder.
pub fn write_zip_or_folder(path: &Path, files: &Files) -> Result<()> {
    let extension = path.extension().unwrap_or_default();
    if extension.eq_ignore_ascii_case("zip") {
        write_zip(path, files)
    } else {
        store::write_folder(path, files, is_executable)
    }
}

/// With no wrapping folder and no times, so that the same files give the same bytes.
pub fn write_zip(path: &Path, files: &Files) -> Result<()> {
    write_whole(path, |file| {
        let mut zip = zip::ZipWriter::new(file);
        for (name, blob) in files {
            let mode = if is_executable(name) { 0o755 } else { 0o644 };
            zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
            io::copy(&mut blob.open()?, &mut zip)?;
        }
        zip.finish()?;
        Ok(())
    })
}

/// A temporary copy of a zip with one more file, ready to be read.
pub fn zip_with_one_more(zip: &Blob, name: &str, contents: &[u8]) -> io::Result<File> {
    let copy = tempfile::tempfile()?;
    zip.copy_to(&copy)?;

    let mut writer = zip::ZipWriter::new_append(copy)?;
    writer.start_file(name, SimpleFileOptions::default().unix_permissions(0o644))?;
    writer.write_all(contents)?;

    let mut copy = writer.finish()?;
    copy.rewind()?;
    Ok(copy)
}

fn is_executable(name: &str) -> bool {
    name == BINARY || name == RUN_AUTOGRADER || name.ends_with(".sh")
}

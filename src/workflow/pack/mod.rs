//! An assignment, packed for a student's laptop, a student's repository or Gradescope.

mod binary;
mod gradescope;
mod student;

pub use binary::portable_binary;
pub use gradescope::{Platform, for_gradescope};
pub use student::{for_ci, for_student, giveaways};

use crate::store::{self, Files};
use crate::support::error::Result;
use std::io;
use std::path::Path;
use zip::write::SimpleFileOptions;

const BINARY: &str = "fairmark";

fn is_executable(name: &str) -> bool {
    [BINARY, "run_autograder"].contains(&name) || name.ends_with(".sh")
}

/// A zip if the path ends in `.zip`, and otherwise a new folder.
pub fn write(path: &Path, files: &Files) -> Result<()> {
    if path
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("zip"))
    {
        write_zip(path, files)
    } else {
        store::write_folder(path, files, is_executable)
    }
}

/// With no wrapping folder and no times, so that the same files give the same bytes.
pub fn write_zip(path: &Path, files: &Files) -> Result<()> {
    crate::support::files::write_whole(path, |file| {
        let mut zip = zip::ZipWriter::new(file);
        for (name, blob) in files {
            zip.start_file(
                name,
                SimpleFileOptions::default().unix_permissions(if is_executable(name) {
                    0o755
                } else {
                    0o644
                }),
            )?;
            io::copy(&mut blob.open()?, &mut zip)?;
        }
        zip.finish().map(drop).map_err(io::Error::from)
    })
}

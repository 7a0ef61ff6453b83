//! Writes a folder for debugging, in the place of an earlier one and of nothing else.

use super::plan::OWN_FOLDER;
use crate::language::BuiltIn;
use crate::store::{Blob, Digest, Files};
use crate::support::decoding::without_crlf;
use crate::support::error::{Context, Error, Result};
use crate::support::files::{is_new_or_empty, stays_inside};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

const MANIFEST: &str = ".fairmark-debug.json";

/// With these, neither a hand-in nor a commit takes the folder along.
const MARKERS: [(&str, &str); 2] = [
    (
        "CACHEDIR.TAG",
        "Signature: 8a477f597d28d172789f06886806bc55\n",
    ),
    (".gitignore", "*\n"),
];

/// What was written, so that only that is ever removed.
#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    format: u32,
    files: Vec<String>,
    links: Vec<String>,
    /// The hash of each of `files` that is a copy of the student's own.
    #[serde(default)]
    copies: BTreeMap<String, String>,
}

/// Refuses a folder in which anything of the student's could be lost.
pub fn check_is_free(out: &Path) -> Result<()> {
    let Some(earlier) = manifest_in(out) else {
        let problem =
            "this is there already, and `fairmark debug` did not write it. Give --out a new folder";
        return if is_new_or_empty(out) {
            Ok(())
        } else {
            Err(Error::in_file(out, problem))
        };
    };

    for link in earlier.links.iter().map(|name| out.join(name)) {
        if link.is_file() && !link.is_symlink() {
            let problem = "this was a link to your own file, and an editor has made it a copy. \
                           Move any changes to your own file, and delete this one";
            return Err(Error::in_file(&link, problem));
        }
    }
    for (name, hash) in &earlier.copies {
        let copy = out.join(name);
        if fs::read(&copy).is_ok_and(|bytes| Digest::of_bytes(&bytes).to_string() != *hash) {
            let problem = "this copy of your own file has been edited. Move the changes to your \
                           own file, and delete this one";
            return Err(Error::in_file(&copy, problem));
        }
    }
    Ok(())
}

fn manifest_in(out: &Path) -> Option<Manifest> {
    serde_json::from_slice(&fs::read(out.join(MANIFEST)).ok()?).ok()
}

/// The path of `target` as seen from the folder `from`, which is made if it is not there.
pub fn way_from(from: &Path, target: &Path) -> Result<PathBuf> {
    let made = fs::create_dir_all(from).and_then(|()| from.canonicalize());
    let from =
        made.map_err(|cause| Error::in_file(from, format!("cannot make this folder: {cause}")))?;
    Ok(match from.strip_prefix(target) {
        Ok(below) => below.components().map(|_| "..").collect(),
        Err(_) => target.to_owned(),
    })
}

/// Those of `files` that are just the student's `own` become links. Gives the names of the others.
pub fn write(
    out: &Path,
    handout: &Path,
    own: &Files,
    mut files: Files,
    makefile: &str,
) -> Result<Vec<String>> {
    let earlier = manifest_in(out).unwrap_or_default();
    for name in earlier
        .files
        .iter()
        .chain(&earlier.links)
        .filter(|it| stays_inside(it))
    {
        let _ = fs::remove_file(out.join(name));
    }

    files.extend(MARKERS.map(|(name, text)| (name.to_owned(), Blob::new(text))));
    files.insert("Makefile".into(), Blob::new(makefile));
    let mut manifest = Manifest {
        format: 1,
        ..Manifest::default()
    };
    let mut copies = Vec::new();

    let written = files.iter().try_for_each(|(path, blob)| {
        let name = own_name(path, own);
        let is_linked = write_one(&out.join(path), blob, handout, name)?;
        if let (Some(name), false) = (name, is_linked) {
            copies.push(name.to_owned());
            manifest
                .copies
                .insert(path.clone(), blob.digest.to_string());
        }
        let list = if is_linked {
            &mut manifest.links
        } else {
            &mut manifest.files
        };
        list.push(path.clone());
        Ok(())
    });
    let json = serde_json::to_vec(&manifest).or_grader("list the files")?;
    fs::write(out.join(MANIFEST), json).or_grader(format_args!("write in {}", out.display()))?;
    written.map(|()| copies)
}

fn own_name<'a>(path: &'a str, own: &Files) -> Option<&'a str> {
    let names = [Some(path), path.strip_prefix(OWN_FOLDER)];
    names
        .into_iter()
        .flatten()
        .find(|name| own.contains_key(*name) && path != "Makefile")
}

/// Compilers read a source with Windows line ends, though `make` and `sh` do not.
fn serves_as(name: &str, saved: &[u8], graded: &[u8]) -> bool {
    let is_source = BuiltIn::of_file(name).is_some() || name.contains(".h");
    saved == graded || (is_source && without_crlf(saved) == graded)
}

/// Whether it became a link, to the student's file of this name.
fn write_one(path: &Path, blob: &Blob, handout: &Path, name: Option<&str>) -> Result<bool> {
    let (bytes, doing) = (blob.bytes()?, format!("write {}", path.display()));
    let to_handout = way_from(path.parent().unwrap_or(path), handout)?;

    if let Some(name) = name
        && fs::read(handout.join(name)).is_ok_and(|saved| serves_as(name, &saved, &bytes))
        && symlink(to_handout.join(name), path).is_ok()
    {
        return Ok(true);
    }

    let mode = if bytes.starts_with(b"#!") {
        0o755
    } else {
        0o644
    };
    let file = OpenOptions::new()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(path);
    file.and_then(|mut file| file.write_all(&bytes))
        .or_grader(doing)?;
    Ok(false)
}

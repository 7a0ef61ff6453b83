//! `Expected`, stored: one JSON file, and beside it each blob, compressed, under its hash.

use super::{Check, Expected};

use crate::language::Track;
use crate::results::Visibility;
use crate::store::{Blob, BlobFolder, Digest, Files, Packing, Scratch};
use crate::support::error::{self, Context, Error, Result};
use flate2::{Compression, read::GzEncoder};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::Path;

const FORMAT: u32 = 1;
const INDEX: &str = "checks.json";

/// The folder that holds it, in a handout or a bundle.
pub const FOLDER: &str = ".fairmark";

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    format: u32,
    assignment: T,
}

fn shelf(folder: &Path) -> BlobFolder {
    BlobFolder {
        path: folder.join(FOLDER).join("data"),
        packing: Packing::Gzip,
    }
}

impl Expected {
    /// The files from which [`Expected::load`] reads it again.
    pub fn freeze(&self, scratch: &Scratch) -> Result<Files> {
        let shelf = shelf(Path::new(""));
        let (json, blobs) = shelf
            .encode(&Stored {
                format: FORMAT,
                assignment: self,
            })
            .or_grader("store the checks")?;
        let mut files = Files::from([(format!("{FOLDER}/{INDEX}"), Blob::new(json))]);
        let mut seen = HashSet::new();
        for blob in blobs.iter().filter(|blob| seen.insert(blob.digest)) {
            let packed = blob
                .open()
                .and_then(|bytes| scratch.keep(GzEncoder::new(bytes, Compression::default())));
            files.insert(
                shelf.path_of(blob.digest).display().to_string(),
                packed.or_grader("compress an answer")?,
            );
        }
        Ok(files)
    }

    /// The hash of each input and answer that only hidden checks have.
    pub fn hidden_files(&self) -> HashSet<Digest> {
        let of = |is_public: bool| -> HashSet<Digest> {
            let checks: Vec<&Check> = self
                .checks()
                .filter(|check| (check.visibility == Visibility::Public) == is_public)
                .collect();
            shelf(Path::new(""))
                .encode(&checks)
                .unwrap_or_default()
                .1
                .iter()
                .filter(|blob| blob.len > 0)
                .map(|blob| blob.digest)
                .collect()
        };
        &of(false) - &of(true)
    }

    pub fn is_in(folder: &Path) -> bool {
        folder.join(FOLDER).join(INDEX).is_file()
    }

    pub fn load(folder: &Path) -> Result<Expected> {
        let (path, shelf) = (folder.join(FOLDER).join(INDEX), shelf(folder));
        let json = crate::support::files::read_bounded(&path, 256 << 20)?;
        let damaged = |why: String| {
            Error::in_file(
                &path,
                format!(
                    "this is damaged ({why}). Unpack the handout again, and copy your own files into it"
                ),
            )
        };
        let version: Stored<serde::de::IgnoredAny> =
            serde_json::from_slice(&json).map_err(|why| damaged(why.to_string()))?;
        error::check_format(&path, Some(version.format.into()), FORMAT)?;
        let (stored, blobs) = shelf
            .decode::<Stored<Expected>>(&json)
            .map_err(|why| damaged(why.to_string()))?;
        if let Some(gone) = blobs
            .iter()
            .map(|blob| shelf.path_of(blob.digest))
            .find(|path| !path.exists())
        {
            return Err(damaged(format!("{} is missing", gone.display())));
        }
        Ok(stored.assignment)
    }

    /// All that a student may have. Each hidden check leaves a blank, so that the undecided points can be counted.
    pub fn for_handout(&self) -> Result<Expected> {
        let mut public = self.clone();
        let is_public = |check: &Check| check.visibility == Visibility::Public;
        let hidden: Vec<&String> = self
            .tests
            .iter()
            .filter(|test| !test.checks.iter().any(is_public))
            .map(|test| &test.terms.name)
            .collect();
        for test in &mut public.tests {
            for name in test.terms.needs.iter_mut().chain([&mut test.terms.name]) {
                // No test of a spec can have a name with an invisible character.
                hidden
                    .iter()
                    .position(|own| *own == name)
                    .into_iter()
                    .for_each(|index| *name = format!("\t{index}"));
            }
        }
        public.blank(|check| !is_public(check));
        for language in &mut public.languages {
            let checks: Vec<&Check> = self
                .checks_for(&language.language.to_string())
                .filter(|check| is_public(check))
                .collect();
            keep_public_parts(language, &checks)?;
        }
        Ok(public)
    }
}

/// Drops the probes and stand-ins that no public check uses: they may hold hidden inputs.
fn keep_public_parts(language: &mut Track, public: &[&Check]) -> Result<()> {
    let (mut kept, mut used) = (Files::new(), HashSet::new());
    for (name, program) in &language.programs {
        // A program of nothing but the student's files and provided ones stays, for `submit` to build.
        let is_plain = language.probes_of(program)?.is_empty()
            && program.replace.is_empty()
            && program.run.is_none()
            && program.fallback.is_none();
        if is_plain
            || public
                .iter()
                .any(|check| check.task.program.as_ref() == Some(name))
        {
            used.extend([name].into_iter().chain(&program.fallback).cloned());
        }
    }
    language.programs.retain(|name, _| used.contains(name));
    for program in language.programs.values() {
        kept.extend(language.probes_of(program)?);
    }
    language.probes = kept;
    Ok(())
}

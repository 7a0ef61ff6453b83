//! The cases on disk: one JSON file, and beside it each blob, compressed, under its hash.

use super::expected::Expected;
use super::task::Task;
use crate::store::{Blob, BlobFolder, Digest, Files, Packing, Scratch};
use crate::support::error::{self, Context, Error, Result};
use crate::support::files::read_bounded;
use flate2::Compression;
use flate2::read::GzEncoder;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::collections::btree_map::Entry;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;

/// Format 2 adds limits on work, practice and manual tests, suites and dependencies, which a
/// fairmark of format 1 would pass over in silence or take for damage. Cases that have none are
/// written as format 1.
const FORMATS: RangeInclusive<u32> = 1..=2;

/// These two paths start at the top of a handout or a bundle.
const INDEX: &str = ".fairmark/checks.json";
const BLOBS: &str = ".fairmark/data";

const MAX_INDEX_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
struct Index<T> {
    format: u32,
    assignment: T,
}

fn blobs_in(top: &Path) -> BlobFolder {
    BlobFolder {
        path: top.join(BLOBS),
        packing: Packing::Gzip,
    }
}

impl Expected {
    /// The files from which [`Expected::load`] reads it again.
    pub fn to_files(&self, scratch: &Scratch) -> Result<Files> {
        let folder = blobs_in(Path::new(""));
        let limits_work = self.tasks().any(|task| task.procedure.limits_work());
        let mut tracks = self.tracks.iter();
        let needs_more =
            tracks.any(|it| !it.dependencies.is_empty() || !self.own_programs(it).is_empty());
        let mut cases = self.all_tasks().filter_map(|task| task.case());
        let has_newer_case = cases.any(|case| !case.is_of_first_format());
        let has_manual = self.tests.iter().any(|test| test.terms.manual);
        let needs_second =
            limits_work || has_newer_case || needs_more || !self.practice.is_empty() || has_manual;
        let index = Index {
            format: if needs_second { 2 } else { 1 },
            assignment: self,
        };
        let (json, blobs) = folder.encode(&index).or_grader("store the checks")?;

        let mut files = Files::from([(INDEX.into(), Blob::new(json))]);
        for blob in blobs {
            let path = folder.path_of(blob.digest).display().to_string();
            if let Entry::Vacant(entry) = files.entry(path) {
                entry.insert(compress(&blob, scratch).or_grader("compress an answer")?);
            }
        }
        Ok(files)
    }

    pub fn is_in(top: &Path) -> bool {
        top.join(INDEX).is_file()
    }

    pub fn load(top: &Path) -> Result<Expected> {
        let path = &top.join(INDEX);
        let json = read_bounded(path, MAX_INDEX_BYTES)?;

        let version: Index<IgnoredAny> =
            serde_json::from_slice(&json).map_err(|why| damaged(path, why))?;
        if !FORMATS.contains(&version.format) {
            error::check_format(path, Some(version.format.into()), *FORMATS.end())?;
        }

        let folder = blobs_in(top);
        let (index, blobs): (Index<Expected>, _) =
            folder.decode(&json).map_err(|why| damaged(path, why))?;
        for blob in blobs {
            let file = folder.path_of(blob.digest);
            if !file.exists() {
                return Err(damaged(path, format!("{} is missing", file.display())));
            }
        }
        Ok(index.assignment)
    }

    /// The hash of each input and answer in its cases, but for the empty one.
    pub fn case_files(&self) -> Result<HashSet<Digest>> {
        let tasks: Vec<&Task> = self.all_tasks().collect();
        let encoded = blobs_in(Path::new("")).encode(&tasks);
        let (_, mut blobs) = encoded.or_grader("list the checks' files")?;

        blobs.retain(|blob| blob.len > 0);
        Ok(blobs.iter().map(|blob| blob.digest).collect())
    }
}

fn compress(blob: &Blob, scratch: &Scratch) -> std::io::Result<Blob> {
    let compressed = GzEncoder::new(blob.open()?, Compression::default());
    Blob::from_stream(compressed, scratch)
}

fn damaged(index: &Path, why: impl Display) -> Error {
    let help = "Unpack the handout again, and copy your own files into it";
    Error::in_file(index, format!("this is damaged ({why}). {help}"))
}

//! Keeps each graded hand-in's code in the `--out` folder, so that its page can be drawn again
//! without it.

use crate::language::syntax::painted_lines;
use crate::language::{BuiltIn, Track};
use crate::results::{Results, ShownFile};
use crate::store::{Blob, Digest, Files};
use crate::support::files::write_whole;
use crate::support::text::escape;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

const FOLDER: &str = "staff/code";
const FORMAT: u32 = 1;

/// A longer file is not shown, and nor is what a hand-in has beyond the second number.
const MAX_FILE: u64 = 256 << 10;
const MAX_IN_ALL: u64 = 1 << 20;

/// A file for each hash of a hand-in's files. No mark rests on it, so a fault here stops nothing: a
/// page whose code is missing says so.
pub struct CodeShelf(PathBuf);

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    files: Vec<ShownFile>,
}

impl CodeShelf {
    pub fn within(out: &Path) -> CodeShelf {
        CodeShelf(out.join(FOLDER))
    }

    /// `hash` may come from a results file, and must not lead out of the folder.
    fn path(&self, hash: &str) -> PathBuf {
        let name = hash.replace(|c: char| !c.is_ascii_alphanumeric(), "");
        self.0.join(name + ".json")
    }

    pub fn keep(&self, track: &Track, files: &Files) {
        let path = self.path(&Digest::of(files).to_string());
        if path.exists() {
            return;
        }

        let stored = Stored {
            format: FORMAT,
            files: shown_files(track, files),
        };
        let _ = write_whole(&path, |file| Ok(serde_json::to_writer(file, &stored)?));
    }

    pub fn get(&self, hash: &str) -> Option<Vec<ShownFile>> {
        let stored: Stored = serde_json::from_slice(&fs::read(self.path(hash)).ok()?).ok()?;
        (stored.format == FORMAT).then_some(stored.files)
    }

    /// Copies the code of a shard's hand-ins here.
    pub fn take_from(&self, shard: &CodeShelf, results: &Results) {
        for hash in hashes_in(results) {
            if let Ok(bytes) = fs::read(shard.path(&hash)) {
                let _ = write_whole(&self.path(&hash), |file| file.write_all(&bytes));
            }
        }
    }

    /// Removes what marks had `before`, and none has now. Any other code may be that of a run which
    /// has yet to save its marks.
    pub fn clear_out(&self, before: &HashSet<String>, now: &Results) {
        for hash in before.difference(&hashes_in(now)) {
            let _ = fs::remove_file(self.path(hash));
        }
    }
}

pub fn shown_files(track: &Track, files: &Files) -> Vec<ShownFile> {
    let mut room = MAX_IN_ALL;
    let mut shown = Vec::new();
    for (name, blob) in files {
        let grammar = match BuiltIn::of_file(name) {
            Some(language) => Some(language.grammar),
            None if name.contains(".h") => track.language.grammar(),
            None => None,
        };
        let text = text_within(blob, &mut room);
        shown.push(ShownFile {
            name: escape(name),
            lines: text.map(|text| painted_lines(grammar, &text)),
        });
    }
    shown
}

pub fn hashes_in(results: &Results) -> HashSet<String> {
    let submissions = results.submissions.iter();
    submissions.filter_map(|own| own.files.clone()).collect()
}

fn text_within(blob: &Blob, room: &mut u64) -> Option<String> {
    if blob.len > MAX_FILE.min(*room) {
        return None;
    }
    *room -= blob.len;
    blob.text().ok().filter(|text| !text.contains('\0'))
}

//! One way to read a hand-in: in one language, and from one of its folders.

use super::archive::Format;
use super::file_names::{could_take, expected_name, listed_in_any_case, possible_names};
use super::listing::Listing;
use super::paths::{is_archive, without_compression};
use super::plain_text::as_plain_text;
use super::restore::{both_could_be, is_code, needed_among, restore_names};
use crate::language::{BuiltIn, Track, matches};
use crate::results::Note;
use crate::store::{Blob, Files};
use crate::support::files::base_name;
use crate::support::text::escape;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

const MAX_SOURCES: usize = 500;

/// How long a chain of files is followed, of which each is needed by the one before.
const MAX_ROUNDS: usize = 5;

#[derive(Clone)]
pub struct Candidate<'a> {
    pub track: &'a Arc<Track>,
    /// A folder with its closing `/`, or nothing for the top of the hand-in.
    pub root: String,
    /// For each name that the spec expects, the paths that could be that file.
    pub found: BTreeMap<String, Vec<String>>,
}

/// How well a candidate fits the spec. The greater is the better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    /// The share of the required files that it has.
    thousandths: usize,
    pub has_any_file: bool,
}

impl Fit {
    pub fn is_whole(self) -> bool {
        self.thousandths == 1000
    }
}

/// A candidate whose files have been read.
pub struct Loaded<'a> {
    pub candidate: Candidate<'a>,
    pub files: Files,
    pub notes: Vec<Note>,
    /// Why it cannot be graded, should it be the one that is chosen.
    pub doubt: Option<String>,
}

impl<'a> Candidate<'a> {
    pub fn new(track: &'a Arc<Track>, root: &str, listing: &Listing) -> Candidate<'a> {
        let mut found: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (path, name) in listing.files_under(root) {
            if let Some(expected) = expected_name(track, name) {
                found.entry(expected).or_default().push(path.to_owned());
            }
        }

        // As with Eclipse's `src/module-info.java`, beside the folder that holds the program.
        if found.keys().all(|name| track.is_boilerplate(name)) {
            found.clear();
        }

        // Where one file is asked for and one is handed in, the extension is enough to go by.
        if found.is_empty()
            && listing.is_lone_file
            && let [wanted] = &track.files[..]
            && let Some(only) = listing.files.keys().next()
            && extension(wanted) == extension(only)
            && !wanted.contains('*')
            && base_name(only) != wanted
        {
            found.insert(wanted.clone(), vec![only.clone()]);
        }

        Candidate {
            track,
            root: root.to_owned(),
            found,
        }
    }

    pub fn fit(&self) -> Fit {
        let required = &self.track.files;
        let present = required.iter().filter(|pattern| self.has_match(pattern));
        Fit {
            thousandths: present.count() * 1000 / required.len().max(1),
            has_any_file: !self.found.is_empty(),
        }
    }

    /// How many folders deep its root lies.
    pub fn depth(&self) -> usize {
        self.root.matches('/').count()
    }

    /// Such as "c files in src/".
    pub fn describe(&self) -> String {
        let language = self.track.language.name();
        if self.root.is_empty() {
            format!("{language} files in its top folder")
        } else {
            format!("{language} files in {}", escape(&self.root))
        }
    }

    /// The paths of all the files that it takes.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.found.values().flatten()
    }

    pub fn uses(&self, path: &str) -> bool {
        self.paths().any(|used| used == path)
    }

    /// Takes each missing file from one whose name it may have had, such as `sum - Copy.c`.
    pub fn gather_renamed(&mut self, listing: &Listing) {
        let mut renamed = Vec::new();
        for (path, name) in listing.files_under(&self.root) {
            let expected = expected_name(self.track, name);
            if expected.is_some_and(|name| self.track.lists(&name)) {
                continue;
            }
            let mut earlier_names = possible_names(name).into_iter();
            if let Some(missing) = earlier_names.find_map(|earlier| self.as_missing(&earlier)) {
                renamed.push((missing, path, name));
            }
        }

        for (missing, path, name) in renamed {
            // A glob may have taken it under its own name.
            self.found.remove(name);
            self.found.entry(missing).or_default().push(path.to_owned());
        }
    }

    /// The spec's name for this file, if the candidate lacks it.
    fn as_missing(&self, name: &str) -> Option<String> {
        if let Some(listed) = listed_in_any_case(self.track, name) {
            return (!self.found.contains_key(&listed)).then_some(listed);
        }

        let mut required = self.track.files.iter();
        let is_missing = required.any(|glob| matches(glob, name) && !self.has_match(glob));
        (is_missing && !self.track.is_course_file(name)).then(|| name.to_owned())
    }

    fn has_match(&self, pattern: &str) -> bool {
        self.found.keys().any(|name| matches(pattern, name))
    }

    /// Takes each file that is not at the root from wherever else it is, as with a header in
    /// `include/`.
    pub fn gather_strays(&mut self, listing: &Listing) {
        let mut strays: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for path in listing.files.keys() {
            let namesake = self
                .track
                .patterns()
                .find(|pattern| base_name(pattern).eq_ignore_ascii_case(base_name(path)));
            if let Some(name) = namesake
                && !self.found.contains_key(name)
            {
                strays.entry(name.clone()).or_default().push(path.clone());
            }
        }
        self.found.extend(strays);
    }

    pub fn load(self, listing: &mut Listing) -> Result<Loaded<'a>, String> {
        let mut loaded = self.read_all(listing)?;
        for _ in 0..MAX_ROUNDS {
            if !loaded.candidate.gather_needed(&loaded.files, listing)? {
                break;
            }
            loaded = loaded.candidate.read_all(listing)?;
        }
        Ok(loaded)
    }

    /// Takes each file that no glob took, such as `helper.py.txt`, if the code in `files` needs it.
    /// Tells whether there was any.
    fn gather_needed(&mut self, files: &Files, listing: &mut Listing) -> Result<bool, String> {
        let mut spares = Vec::new();
        for (path, name) in listing.files_under(&self.root) {
            let plain = without_compression(name);
            let mut names = possible_names(plain);
            names.insert(0, plain.to_owned());
            names.retain(|name| self.track.is_handed_in(name) && !self.found.contains_key(name));
            if !names.is_empty() && !self.uses(path) {
                spares.push((path.to_owned(), names));
            }
        }
        if spares.is_empty() || files.is_empty() {
            return Ok(false);
        }

        let names = spares.iter().flat_map(|(_, names)| names.clone());
        let needed = needed_among(self.track, files, names.collect());
        let before = self.found.len();
        for (path, names) in spares {
            if let Some(name) = names.into_iter().find(|name| needed.contains(name))
                && let Some(path) = listing.decompress(&path)?
            {
                self.found.entry(name).or_default().push(path);
            }
        }
        Ok(self.found.len() > before)
    }

    /// Whether this file lies outside its root, and is a source or may hold one.
    fn may_be_other_work(&self, path: &str) -> bool {
        let is_source = BuiltIn::of_file(path).is_some() || could_take(self.track, path);
        !path.starts_with(&self.root) && (is_source || is_archive(path))
    }

    fn read_all(self, listing: &mut Listing) -> Result<Loaded<'a>, String> {
        if self.found.len() > MAX_SOURCES {
            return Err(format!(
                "the hand-in has more than {MAX_SOURCES} files to grade"
            ));
        }

        let mut notes = Vec::new();
        if !self.root.is_empty() && !is_archive(self.root.trim_end_matches('/')) {
            notes.push(Note::FoundIn {
                folder: self.root.clone(),
                is_only_place: !listing.files.keys().any(|it| self.may_be_other_work(it)),
            });
        }

        let mut files = Files::new();
        let mut packed = Vec::new();
        for (name, paths) in &self.found {
            let bytes = self.read_one(name, paths, listing, &mut notes)?;
            if is_code(name) {
                packed.extend(Format::of(&bytes).map(|format| not_source_code(name, format)));
            }
            let plain = as_plain_text(name, bytes, &mut notes);
            files.insert(name.clone(), Blob::new(plain));
        }
        let restored = restore_names(self.track, &mut files, &mut notes);

        Ok(Loaded {
            candidate: self,
            files,
            notes,
            doubt: packed.pop().or(restored.err()),
        })
    }

    /// Reads the file `name`. Where several paths could be that file, they must be the same.
    fn read_one(
        &self,
        name: &str,
        paths: &[String],
        listing: &mut Listing,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<u8>, String> {
        let exact = format!("{}{name}", self.root);
        let chosen = if paths.contains(&exact) {
            &exact
        } else {
            &paths[0]
        };

        let bytes = listing.read(chosen)?;
        for other in paths {
            if other != chosen && listing.read(other)? != bytes {
                return Err(both_could_be(chosen, other, name));
            }
        }

        if *chosen != exact {
            notes.push(Note::TookAs {
                path: chosen.clone(),
                name: name.to_owned(),
            });
        }
        Ok(bytes)
    }
}

impl Loaded<'_> {
    fn is_from_starter(&self, name: &str, blob: &Blob) -> bool {
        self.candidate.track.starter.get(name) == Some(blob)
    }

    pub fn lacks_files(&self) -> bool {
        self.candidate.track.lacking(&self.files).next().is_some()
    }

    pub fn is_untouched_starter(&self) -> bool {
        self.files
            .iter()
            .all(|(name, blob)| self.is_from_starter(name, blob))
    }

    /// Whether it holds work of the student's that `other` does not.
    pub fn has_work_beyond(&self, other: &Loaded) -> bool {
        // A `**` glob takes the files of the folders below its root, under longer names.
        if self
            .candidate
            .paths()
            .all(|path| other.candidate.uses(path))
        {
            return false;
        }

        self.files.iter().any(|(name, blob)| {
            other.files.get(name) != Some(blob) && !self.is_from_starter(name, blob)
        })
    }
}

fn not_source_code(name: &str, format: Format) -> String {
    format!(
        "{} is not source code, but a file in the {format} format. \
         Unpack it, and hand in its files",
        escape(name)
    )
}

fn extension(name: &str) -> Option<OsString> {
    Some(Path::new(name).extension()?.to_ascii_lowercase())
}

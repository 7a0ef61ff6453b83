//! Lists all files of one hand-in, looking into its folders and archives, within fixed limits.

use super::archive::{self, Failure, Format, Unpacked};
use super::build_output::{drop_tagged_folders, drop_usual_folders, is_tagged};
use super::content::{Content, Part, parts_of_folder};
use super::hand_in::HandIn;
use super::limits::{Budget, MAX_FILES};
use super::paths::{folders_above, is_archive, is_document, without_compression};
use super::spool::Spool;
use crate::language::Track;
use crate::results::Note;
use crate::store::{Blob, Files};
use crate::support::files::base_name;
use crate::support::text::escape;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

const MAX_FOLDER_DEPTH: usize = 32;
const MAX_ARCHIVE_DEPTH: usize = 3;

/// How an archive is told from other files.
#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    ByName,
    /// Also by its first bytes, which finds a zip with no extension, and `sum.c.gz`.
    ByContent,
}

/// An archive or a folder that was not looked through.
pub struct Unread {
    pub path: String,
    pub why: String,
}

pub struct Listing<'a> {
    /// By paths with `/` between their parts. No value is a folder.
    pub files: BTreeMap<String, Content>,
    pub unread: Vec<Unread>,
    /// Each is worth telling only if the file or archive at that path is graded.
    pub notes_by_path: Vec<(String, Note)>,
    /// The whole hand-in is one file, which may then have any name.
    pub is_lone_file: bool,
    pub is_working_folder: bool,
    /// The paths of those that were unpacked, each with a closing `/`.
    archives: HashSet<String>,
    tracks: &'a [Arc<Track>],
    search: Search,
    spool: Spool,
    budget: Budget,
    files_seen: usize,
}

/// Whether a hand-in has a file of this name anywhere, in any letter case, and with or without the
/// `.txt` that editors add.
pub fn has_file(hand_in: &HandIn, name: &str) -> bool {
    let Ok(listing) = Listing::of(hand_in, &[], Search::ByName) else {
        return false;
    };
    listing.files.keys().any(|path| {
        base_name(path)
            .trim_end_matches(".txt")
            .eq_ignore_ascii_case(name)
    })
}

/// All the files of a hand-in as they came, with no archive unpacked.
pub fn files_as_sent(hand_in: &HandIn) -> Result<Files, String> {
    let mut listing = Listing::empty(hand_in, &[], Search::ByName);
    let mut files = Files::new();
    for Part { path, content } in listing.files_at_top(hand_in)? {
        let bytes = content.read(&path, &mut listing.budget)?;
        files.insert(path, Blob::new(bytes));
    }
    Ok(files)
}

impl<'a> Listing<'a> {
    fn empty(hand_in: &HandIn, tracks: &'a [Arc<Track>], search: Search) -> Listing<'a> {
        Listing {
            files: BTreeMap::new(),
            unread: Vec::new(),
            notes_by_path: Vec::new(),
            is_lone_file: false,
            is_working_folder: hand_in.is_working_folder,
            archives: HashSet::new(),
            tracks,
            search,
            spool: Spool::new(),
            budget: Budget::full(),
            files_seen: 0,
        }
    }

    fn files_at_top(&mut self, hand_in: &HandIn) -> Result<Vec<Part>, String> {
        let mut files = Vec::new();
        for part in hand_in.parts.clone()? {
            self.find_files(part, &mut files)?;
        }
        Ok(files)
    }

    pub fn of(
        hand_in: &HandIn,
        tracks: &'a [Arc<Track>],
        search: Search,
    ) -> Result<Listing<'a>, String> {
        let mut listing = Listing::empty(hand_in, tracks, search);
        let files = listing.files_at_top(hand_in)?;
        listing.add_files("", files, 0)?;

        listing.is_lone_file = listing.files.len() == 1
            && listing.unread.is_empty()
            && listing.files.keys().all(|name| hand_in.excuses_name(name));
        Ok(listing)
    }

    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, String> {
        self.files[path].read(path, &mut self.budget)
    }

    /// Lists what the file at `path` holds, if it is compressed. Gives the path of the plain file,
    /// if there is one.
    pub fn decompress(&mut self, path: &str) -> Result<Option<String>, String> {
        let plain = without_compression(path);
        if plain != path && !self.is_working_folder {
            let file = Part::new(path, self.files[path].clone());
            self.add_archive(file, MAX_ARCHIVE_DEPTH - 1)?;
        }
        Ok(self.files.contains_key(plain).then(|| plain.to_owned()))
    }

    pub fn was_decompressed(&self, file: &str) -> bool {
        let mut notes = self.notes_by_path.iter();
        notes.any(|(_, note)| matches!(note, Note::Decompressed { path } if path == file))
    }

    /// The files under `root`, each with its path from there. Those in an archive below `root`
    /// belong to that archive, and are left out.
    pub fn files_under(&self, root: &str) -> Vec<(&str, &str)> {
        let mut files = Vec::new();
        for (path, _) in self.files.range(root.to_owned()..) {
            let Some(name) = path.strip_prefix(root) else {
                break;
            };
            let mut below = folders_above(path).filter(|folder| folder.len() > root.len());
            if !below.any(|folder| self.archives.contains(folder)) {
                files.push((path.as_str(), name));
            }
        }
        files
    }

    /// Adds `part` to `files`, or all the files in it if it is a folder.
    fn find_files(&mut self, part: Part, files: &mut Vec<Part>) -> Result<(), String> {
        match &part.content {
            Content::Refused(why) => return Err(why.clone()),
            Content::FolderMark => {}
            Content::Folder(place) => self.find_files_in(&part.path, place, files)?,
            _ => files.push(part),
        }
        Ok(())
    }

    fn find_files_in(
        &mut self,
        path: &str,
        place: &Path,
        files: &mut Vec<Part>,
    ) -> Result<(), String> {
        let is_top = path.is_empty();
        if !is_top && is_tagged(place) {
            return Ok(());
        }
        check_depth(path)?;

        let parts = parts_of_folder(place).map_err(|cause| {
            let name = escape(base_name(&place.to_string_lossy()));
            format!("{name}/ cannot be read: {cause}")
        })?;
        self.budget.count_entries(parts.len())?;

        let slash = if is_top { "" } else { "/" };
        for part in parts {
            let inner_path = format!("{path}{slash}{}", part.path);
            self.find_files(Part::new(inner_path, part.content), files)?;
        }
        Ok(())
    }

    /// Adds the files of the hand-in itself, or of the archive at `root`. `nesting` counts the
    /// archives that they lie in.
    fn add_files(
        &mut self,
        root: &str,
        mut files: Vec<Part>,
        nesting: usize,
    ) -> Result<(), String> {
        drop_tagged_folders(&mut files);
        if self.files_seen + files.len() > MAX_FILES {
            for folder in drop_usual_folders(&mut files) {
                self.unread.push(Unread {
                    path: format!("{root}{folder}"),
                    why: "the hand-in has more than 10,000 files".into(),
                });
            }
        }

        self.files_seen += files.len();
        if self.files_seen > MAX_FILES {
            return Err("the hand-in has more than 10,000 files".into());
        }

        // In this order, `sum.c` is listed before `sum.c.gz` could take its place.
        files.sort_by(|a, b| a.path.cmp(&b.path));
        for file in files {
            let path = format!("{root}{}", file.path);
            self.add_file(Part::new(path, file.content), nesting)?;
        }
        Ok(())
    }

    fn add_file(&mut self, mut file: Part, nesting: usize) -> Result<(), String> {
        check_depth(&file.path)?;
        if let Content::Repeated(last) = file.content {
            file.content = *last;
            let path = file.path.clone();
            self.notes_by_path
                .push((path.clone(), Note::LastOfOneName { path }));
        }

        if self.should_unpack(&file) {
            return self.add_archive(file, nesting);
        }
        if self.files.insert(file.path.clone(), file.content).is_some() {
            let path = escape(file.path);
            return Err(format!("the hand-in has two files called {path}"));
        }
        Ok(())
    }

    /// An archive that the spec asks for is graded as it is.
    fn should_unpack(&self, file: &Part) -> bool {
        let name = base_name(&file.path);
        if self.is_working_folder || matches!(file.content, Content::Link) {
            return false;
        }

        let looks_packed =
            is_archive(name) || (self.search == Search::ByContent && is_packed(file));
        looks_packed && !self.tracks.iter().any(|track| track.is_handed_in(name))
    }

    fn add_archive(&mut self, file: Part, nesting: usize) -> Result<(), String> {
        if nesting == MAX_ARCHIVE_DEPTH {
            return Err(format!(
                "the hand-in has archives nested more than {MAX_ARCHIVE_DEPTH} deep"
            ));
        }

        let unpacked = archive::unpack(&file, &mut self.spool, &mut self.budget);
        let path = file.path;
        match unpacked {
            Ok(Unpacked::Files(files)) => {
                let root = format!("{path}/");
                self.archives.insert(root.clone());
                self.add_files(&root, files, nesting + 1)
            }
            Ok(Unpacked::OneFile(inner)) if self.files.contains_key(&inner.path) => Ok(()),
            Ok(Unpacked::OneFile(inner)) => {
                self.notes_by_path
                    .push((inner.path.clone(), Note::Decompressed { path }));
                self.add_file(inner, nesting + 1)
            }
            Err(Failure::Unreadable(why)) => {
                self.unread.push(Unread { path, why });
                Ok(())
            }
            Err(Failure::Refused(why)) => {
                Err(format!("{} cannot be unpacked: {why}", escape(path)))
            }
        }
    }
}

pub fn is_packed(file: &Part) -> bool {
    let start = file.content.start(Format::START).unwrap_or_default();
    Format::of(&start).is_some() && !is_document(&file.path)
}

fn check_depth(path: &str) -> Result<(), String> {
    if path.split('/').count() > MAX_FOLDER_DEPTH {
        return Err(format!(
            "the hand-in's folders are nested more than {MAX_FOLDER_DEPTH} deep"
        ));
    }
    Ok(())
}

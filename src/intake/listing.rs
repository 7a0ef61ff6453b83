//! Lists all files of one hand-in, looking into its folders and archives, within fixed limits.

use super::archive;
use super::content::{Content, parts_of_folder};
use super::hand_in::HandIn;
use super::limits::{Budget, MAX_FILES};
use super::paths::is_archive;
use crate::language::Track;
use crate::support::files::base_name;
use crate::support::text::escape;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

const MAX_FOLDER_DEPTH: usize = 32;
const MAX_ARCHIVE_DEPTH: usize = 3;

/// Build tools mark their output with a file of this name, as cargo does its `target` folder.
const BUILD_OUTPUT_TAG: &str = "CACHEDIR.TAG";

pub struct Listing<'a> {
    /// By paths with `/` between their parts. No value is a folder.
    pub files: BTreeMap<String, Content>,
    /// The whole hand-in is one file, which may then have any name.
    pub is_lone_file: bool,
    pub is_working_folder: bool,
    tracks: &'a [Arc<Track>],
    budget: Budget,
    entries_seen: usize,
}

/// Whether a hand-in has a file of this name anywhere, in any letter case, and with or without the
/// `.txt` that editors add.
pub fn has_file(hand_in: &HandIn, name: &str) -> bool {
    let Ok(listing) = Listing::of(hand_in, &[]) else {
        return false;
    };
    listing.files.keys().any(|path| {
        base_name(path)
            .trim_end_matches(".txt")
            .eq_ignore_ascii_case(name)
    })
}

impl<'a> Listing<'a> {
    pub fn of(hand_in: &HandIn, tracks: &'a [Arc<Track>]) -> Result<Listing<'a>, String> {
        let mut listing = Listing {
            files: BTreeMap::new(),
            is_lone_file: false,
            is_working_folder: hand_in.is_working_folder,
            tracks,
            budget: Budget::full(),
            entries_seen: 0,
        };
        for part in hand_in.parts.clone()? {
            listing.add(&part.path, part.content, 0)?;
        }

        listing.is_lone_file =
            listing.files.len() == 1 && listing.files.keys().all(|name| hand_in.excuses_name(name));
        Ok(listing)
    }

    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, String> {
        self.files[path].read(path, &mut self.budget)
    }

    /// `nesting` counts the archives that the content lies in.
    fn add(&mut self, path: &str, content: Content, nesting: usize) -> Result<(), String> {
        self.entries_seen += 1;
        if self.entries_seen > MAX_FILES {
            return Err("the hand-in has more than 10,000 files".into());
        }
        if path.split('/').count() > MAX_FOLDER_DEPTH {
            return Err(format!(
                "the hand-in's folders are nested more than {MAX_FOLDER_DEPTH} deep"
            ));
        }

        match content {
            Content::Refused(why) => Err(why),
            Content::FolderMark => Ok(()),
            Content::Folder(place) => self.add_folder(path, &place, nesting),
            Content::Link => self.add_file(path, content),
            _ if self.should_unpack(base_name(path)) => self.add_archive(path, &content, nesting),
            _ => self.add_file(path, content),
        }
    }

    /// An archive that the spec asks for is graded as it is.
    fn should_unpack(&self, name: &str) -> bool {
        is_archive(name)
            && !self.is_working_folder
            && !self.tracks.iter().any(|track| track.is_handed_in(name))
    }

    fn add_file(&mut self, path: &str, content: Content) -> Result<(), String> {
        if self.files.insert(path.to_owned(), content).is_some() {
            return Err(format!("the hand-in has two files called {}", escape(path)));
        }
        Ok(())
    }

    fn add_folder(&mut self, path: &str, place: &Path, nesting: usize) -> Result<(), String> {
        let is_top = path.is_empty();
        if !is_top && place.join(BUILD_OUTPUT_TAG).exists() {
            return Ok(());
        }

        let parts = parts_of_folder(place).map_err(|cause| {
            let name = escape(base_name(&place.to_string_lossy()));
            format!("{name}/ cannot be read: {cause}")
        })?;
        let slash = if is_top { "" } else { "/" };
        for part in parts {
            let inner_path = format!("{path}{slash}{}", part.path);
            self.add(&inner_path, part.content, nesting)?;
        }
        Ok(())
    }

    fn add_archive(&mut self, path: &str, content: &Content, nesting: usize) -> Result<(), String> {
        if nesting == MAX_ARCHIVE_DEPTH {
            return Err(format!(
                "the hand-in has archives nested more than {MAX_ARCHIVE_DEPTH} deep"
            ));
        }

        // An archive inside another one counts as unpacked bytes. An outermost one does not.
        let bytes = content.read(path, &mut Budget::full())?;
        if nesting > 0 {
            self.budget.spend(bytes.len());
        }

        let parts = archive::unpack(bytes, &mut self.budget)
            .map_err(|why| format!("{} cannot be unpacked: {why}", escape(path)))?;
        for part in parts {
            self.add(&format!("{path}/{}", part.path), part.content, nesting + 1)?;
        }
        Ok(())
    }
}

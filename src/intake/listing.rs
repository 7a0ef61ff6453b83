//! Lists all files of one hand-in, looking into its folders and archives, within fixed limits.

use super::HandIn;
use super::archive::{self, Zip};

use crate::language::Track;
use crate::store::Blob;
use crate::support::text;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const MAX_FILES: usize = 10_000;
/// Of one archive as it is packed, and of all that is unpacked or read from one hand-in.
pub const MAX_BYTES: u64 = 64 << 20;
const MAX_FOLDER_DEPTH: usize = 32;
const MAX_ARCHIVE_DEPTH: usize = 3;

#[derive(Clone)]
pub enum Content {
    Folder(PathBuf),
    File(PathBuf),
    /// A symbolic link. It is never followed: it could lead to the answers.
    Link,
    Zipped(Zip, usize),
    Blob(Blob),
    /// An archive's entry for a folder. It only shows that the folder is there.
    Nothing,
    /// An entry that spoils its hand-in, and why.
    Refused(String),
}

/// What systems, editors and build tools leave in a folder.
pub fn is_litter(name: &str) -> bool {
    (name.starts_with('.') && name != "." && name != "..")
        || [
            "__MACOSX",
            "__pycache__",
            "Thumbs.db",
            "desktop.ini",
            "node_modules",
        ]
        .contains(&name)
}

/// The entries of a folder, sorted, less the litter.
pub fn entries(folder: &Path) -> std::io::Result<Vec<(String, Content)>> {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let (name, kind) = (
            entry.file_name().to_string_lossy().into_owned(),
            entry.file_type()?,
        );
        if is_litter(&name) {
            continue;
        }
        let plain = if kind.is_dir() {
            Content::Folder(entry.path())
        } else {
            Content::File(entry.path())
        };
        found.push((
            name,
            if kind.is_dir() || kind.is_file() {
                plain
            } else {
                Content::Link
            },
        ));
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(found)
}

pub struct Listing {
    /// Paths with `/` between their parts. No value is a folder.
    pub files: BTreeMap<String, Content>,
    /// The whole hand-in is one file, which may then have any name.
    pub is_lone_file: bool,
    /// It is a student's working folder: only what lies at its top counts, and archives are only earlier hand-ins.
    pub in_progress: bool,
    /// How many more bytes may be read.
    room: u64,
    seen: usize,
}

impl Listing {
    pub fn of(hand_in: &HandIn, languages: &[Track]) -> Result<Listing, String> {
        let in_progress = hand_in.in_progress;
        let mut listing = Listing {
            files: BTreeMap::new(),
            is_lone_file: false,
            in_progress,
            room: MAX_BYTES,
            seen: 0,
        };
        hand_in
            .parts
            .iter()
            .try_for_each(|(path, content)| listing.add(path, content.clone(), 0, languages))?;
        listing.is_lone_file =
            listing.files.len() == 1 && listing.files.keys().all(|name| hand_in.is_named_as(name));
        Ok(listing)
    }

    fn add(
        &mut self,
        path: &str,
        content: Content,
        nesting: usize,
        languages: &[Track],
    ) -> Result<(), String> {
        let name = path.rsplit('/').next().unwrap_or(path);
        self.seen += 1;
        if self.seen > MAX_FILES {
            return Err("the hand-in has more than 10,000 files".into());
        } else if path.split('/').count() > MAX_FOLDER_DEPTH {
            return Err(format!(
                "the hand-in's folders are nested more than {MAX_FOLDER_DEPTH} deep"
            ));
        }
        let is_wanted = || languages.iter().any(|language| language.is_handed_in(name));
        match content {
            Content::Refused(why) => Err(why),
            Content::Nothing => Ok(()),
            // The tag marks a build tool's output, such as cargo's target folder.
            Content::Folder(place) if !path.is_empty() && place.join("CACHEDIR.TAG").exists() => {
                Ok(())
            }
            Content::Folder(place) => {
                let inner = entries(&place).map_err(|cause| {
                    format!(
                        "{}/ cannot be read: {cause}",
                        text::escape(place.to_string_lossy().rsplit('/').next().unwrap_or(path))
                    )
                })?;
                let prefix = if path.is_empty() {
                    String::new()
                } else {
                    format!("{path}/")
                };
                inner.into_iter().try_for_each(|(name, content)| {
                    self.add(&format!("{prefix}{name}"), content, nesting, languages)
                })
            }
            Content::File(_) | Content::Zipped(..) | Content::Blob(_)
                if archive::is_archive(name) && !self.in_progress && !is_wanted() =>
            {
                if nesting == MAX_ARCHIVE_DEPTH {
                    return Err(format!(
                        "the hand-in has archives nested more than {MAX_ARCHIVE_DEPTH} deep"
                    ));
                }
                let bytes = read(path, &content, &mut MAX_BYTES.clone())?;
                self.room =
                    self.room
                        .saturating_sub(if nesting > 0 { bytes.len() as u64 } else { 0 });
                let inner = archive::unpack(bytes, &mut self.room)
                    .map_err(|why| format!("{} cannot be unpacked: {why}", text::escape(path)))?;

                inner.into_iter().try_for_each(|(name, content)| {
                    self.add(&format!("{path}/{name}"), content, nesting + 1, languages)
                })
            }
            content => match self.files.insert(path.to_owned(), content) {
                Some(_) => Err(format!(
                    "the hand-in has two files called {}",
                    text::escape(path)
                )),
                None => Ok(()),
            },
        }
    }

    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, String> {
        match &self.files[path] {
            // It was paid for when it was unpacked.
            Content::Blob(blob) => blob.bytes().map_err(|error| error.to_string()),
            content => read(path, content, &mut self.room),
        }
    }
}

/// The bytes of a file, which are taken from `room`.
pub fn read(path: &str, content: &Content, room: &mut u64) -> Result<Vec<u8>, String> {
    let bytes = match content {
        Content::File(place) => std::fs::File::open(place)
            .map_err(|cause| cause.to_string())
            .and_then(|file| archive::take(file, room)),
        Content::Zipped(zip, index) => zip.read(*index, room),
        Content::Blob(blob) => blob.bytes().map_err(|error| error.to_string()),
        Content::Refused(why) => Err(why.clone()),
        Content::Folder(_) | Content::Nothing | Content::Link => {
            Err("it is a link or a special file. Hand in the file itself".into())
        }
    };
    bytes.map_err(|why| format!("{} cannot be read: {why}", text::escape(path)))
}

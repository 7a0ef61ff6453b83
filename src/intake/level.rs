//! What one folder holds, on disk or in a zip.

use super::content::{Content, Part, parts_of_folder};
use super::limits::Budget;
use std::collections::BTreeMap;

/// Each name in the folder, with all that is under it, by its path from that name.
pub struct Level(BTreeMap<String, Vec<Part>>);

impl Level {
    pub fn of(parts: &[Part]) -> Result<Level, String> {
        let mut level = Level(BTreeMap::new());
        for part in parts {
            match &part.content {
                Content::Folder(place) if part.path.is_empty() => {
                    for inner in parts_of_folder(place).map_err(|cause| cause.to_string())? {
                        level.add(inner);
                    }
                }
                Content::FolderMark if part.path.is_empty() => {}
                _ => level.add(part.clone()),
            }
        }
        Ok(level)
    }

    fn add(&mut self, part: Part) {
        let (name, rest) = part.path.split_once('/').unwrap_or((&part.path, ""));
        let under = self.0.entry(name.to_owned()).or_default();
        under.push(Part::new(rest, part.content));
    }

    /// In sorted order.
    pub fn names(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn is_file(&self, name: &str) -> bool {
        self.file(name).is_some()
    }

    fn file(&self, name: &str) -> Option<&Content> {
        let [only] = &self.0.get(name)?[..] else {
            return None;
        };
        let is_folder = matches!(only.content, Content::Folder(_) | Content::FolderMark);
        (only.path.is_empty() && !is_folder).then_some(&only.content)
    }

    /// The bytes of `name`, if that is a file here.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, String> {
        self.file(name)
            .map(|content| content.read(name, &mut Budget::full()))
            .transpose()
    }

    /// What the folder `name` holds.
    pub fn inside(&self, name: &str) -> Result<Level, String> {
        Level::of(&self.0[name])
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// Takes an entry out, as the parts of a hand-in: a folder's contents, or a file under the name
    /// `file_name`.
    pub fn take(&mut self, name: &str, file_name: &str) -> Vec<Part> {
        let is_file = self.is_file(name);
        let mut parts = self.0.remove(name).unwrap_or_default();
        if is_file {
            parts[0].path = file_name.to_owned();
        }
        parts
    }

    /// Takes an entry out with all that is in it, by their paths from this level.
    pub fn take_whole(&mut self, name: &str) -> Vec<Part> {
        let mut parts = self.0.remove(name).unwrap_or_default();
        for part in &mut parts {
            let path = format!("{name}/{}", part.path);
            part.path = path.trim_end_matches('/').to_owned();
        }
        parts
    }
}

//! Splits a folder or a zip of many hand-ins into one for each student. Nobody is dropped without
//! a word.

use super::archive::Format;
use super::content::{Content, Entries, Part, parts_of_zip};
use super::hand_in::{HandIn, former_id};
use super::level::Level;
use super::limits::MAX_ENTRIES;
use super::lms::{self, Clues, Lms};
use super::paths::{self, CACHE_FOLDER, SEPARATORS};
use super::zip::Zip;
use crate::language::Track;
use crate::support::error::{Context, Error, Result};
use crate::support::text::{count, escape};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::{self, Display};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;

/// How many lone folders may be wrapped around a class.
const MAX_WRAPPINGS: usize = 3;

/// The endings of the files that instructors keep beside hand-ins.
const STAFF_ENDINGS: [&str; 7] = [".csv", ".md", ".toml", ".json", ".yml", ".xlsx", ".log"];

#[derive(Default)]
pub struct Class {
    pub hand_ins: Vec<HandIn>,
    pub notes: Vec<ClassNote>,
}

/// What was guessed or passed over when a class was read.
#[derive(Debug, PartialEq)]
pub enum ClassNote {
    ReadAs(&'static Lms),
    NotAHandIn { file: String },
    Hidden { folder: String },
    Cache { folder: String },
    FoundIn { folder: String },
    TakenForOneHandIn { folder: String },
}

impl Display for ClassNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ReadAs(lms) => write!(f, "read as a {} download", lms.name),
            Self::NotAHandIn { file } => {
                write!(f, "passed over {}, which is not a hand-in", escape(file))
            }
            Self::Hidden { folder } => {
                write!(f, "passed over {}/, which is hidden", escape(folder))
            }
            Self::Cache { folder } => {
                write!(f, "passed over {}/, which holds the cache", escape(folder))
            }
            Self::FoundIn { folder } => write!(f, "found the class in {}/", escape(folder)),
            Self::TakenForOneHandIn { folder } => write!(
                f,
                "took {}/ for one hand-in. If it is the class, give that folder to --class",
                escape(folder)
            ),
        }
    }
}

impl Class {
    fn is_lms_download(&self) -> bool {
        self.notes
            .iter()
            .any(|note| matches!(note, ClassNote::ReadAs(_)))
    }
}

/// The top of a class's folder or zip.
struct Top {
    parts: Vec<Part>,
    /// Its folders, the hidden ones too.
    folders: BTreeSet<String>,
}

pub fn read_class(path: &Path, tracks: &[Arc<Track>]) -> Result<Class> {
    read_class_with(path, &Clues::without_roster(tracks))
}

pub fn read_class_with(path: &Path, clues: &Clues) -> Result<Class> {
    let is_zip = !path.is_dir();
    let top = if is_zip {
        top_of_zip(path)?
    } else {
        top_of_folder(path)?
    };

    let mut level = Level::of(&top.parts).reading(path)?;
    let mut caches = Vec::new();
    for folder in level.names() {
        if !is_zip && holds_only_cache(&path.join(&folder)) {
            level.remove(&folder);
            caches.push(ClassNote::Cache { folder });
        }
    }

    let mut class = Splitter { clues, is_zip }
        .split(level, 0)
        .map_err(|why| Error::in_file(path, why))?;
    if class.hand_ins.is_empty() {
        return Err(Error::in_file(
            path,
            "this holds no hand-ins. Name a folder or a download with an entry for each student",
        ));
    }

    class.notes.extend(caches);
    for folder in top.folders {
        if paths::is_hidden(&folder) && folder != ".git" {
            class.notes.push(ClassNote::Hidden { folder });
        }
    }
    class.hand_ins.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(class)
}

/// Drops the hand-in that stands for `folder`, if that lies directly in the class's folder.
pub fn leave_out(folder: &Path, class: &Path, hand_ins: &mut Vec<HandIn>) {
    if let (Ok(folder), Ok(class)) = (folder.canonicalize(), class.canonicalize()) {
        hand_ins.retain(|hand_in| class.join(&hand_in.id) != folder);
    }
}

/// Whether a folder was made for `--cache-dir`, and has had nothing else put in it.
fn holds_only_cache(folder: &Path) -> bool {
    let Ok(entries) = fs::read_dir(folder) else {
        return false;
    };
    let mut entries = entries.flatten();
    let (Some(only), None) = (entries.next(), entries.next()) else {
        return false;
    };

    let is_folder = only.file_type().is_ok_and(|kind| kind.is_dir());
    is_folder && (only.file_name() == CACHE_FOLDER || holds_only_cache(&only.path()))
}

fn top_of_folder(path: &Path) -> Result<Top> {
    let mut folders = BTreeSet::new();
    for entry in fs::read_dir(path).reading(path)?.flatten() {
        if entry.path().is_dir() {
            folders.insert(entry.file_name().to_string_lossy().into_owned());
        }
    }

    let parts = vec![Part::new("", Content::Folder(path.to_owned()))];
    Ok(Top { parts, folders })
}

fn top_of_zip(path: &Path) -> Result<Top> {
    let mut file = BufReader::new(File::open(path).reading(path)?);
    let entries = match Format::of(file.fill_buf().reading(path)?) {
        Some(Format::Zip) => entries_of_zip(file),
        Some(other) => Err(format!(
            "this is not a zip archive, but in the {other} format"
        )),
        None => Err("this is not a zip archive".into()),
    };
    let entries = entries.map_err(|why| {
        let fix = "A class is a folder or a zip: download it again, or unpack it first";
        Error::in_file(path, format!("{why}. {fix}"))
    })?;

    let folders = entries
        .iter()
        .filter_map(|entry| Some(entry.path.split_once('/')?.0.to_owned()))
        .collect();

    let mut parts = Vec::new();
    let mut files = Entries::default();
    for part in entries.into_iter().filter_map(place_entry) {
        match part.content {
            Content::FolderMark | Content::Refused(_) => parts.push(part),
            _ => files.add(part.path, part.content),
        }
    }
    parts.extend(files.into_parts());
    Ok(Top { parts, folders })
}

fn entries_of_zip(file: BufReader<File>) -> Result<Vec<Part>, String> {
    let zip = Zip::open(file)?;
    if zip.entry_count() > MAX_ENTRIES {
        return Err(format!("it has more than {}", count(MAX_ENTRIES, "file")));
    }
    parts_of_zip(&zip)
}

/// An entry of a class's zip under its clean path.
fn place_entry(entry: Part) -> Option<Part> {
    match paths::clean(&entry.path) {
        Ok(Some(path)) => Some(Part::new(path, entry.content)),
        Ok(None) => folder_above_litter(&entry.path),
        Err(_) if matches!(entry.content, Content::FolderMark) => None,
        Err(why) => {
            let path = format!("{}/refused", claimed_folder(&entry.path));
            Some(Part::new(path, Content::Refused(why)))
        }
    }
}

/// A student whose folder holds nothing but litter is still in the class.
fn folder_above_litter(path: &str) -> Option<Part> {
    let folders: Vec<&str> = path
        .split(SEPARATORS)
        .take_while(|part| !paths::is_litter(part))
        .collect();
    let folder = paths::clean(&folders.join("/")).ok()??;
    Some(Part::new(folder, Content::FolderMark))
}

/// Where an unsafe path claims to be. It spoils that hand-in, and no other.
fn claimed_folder(path: &str) -> String {
    let folders: Vec<&str> = path
        .split(SEPARATORS)
        .filter(|part| !part.is_empty())
        .take_while(|part| *part != "..")
        .collect();
    if folders.is_empty() {
        path.replace(SEPARATORS, "_")
    } else {
        folders.join("/")
    }
}

/// Splits a level into hand-ins.
pub(super) struct Splitter<'a> {
    pub clues: &'a Clues<'a>,
    pub is_zip: bool,
}

impl Splitter<'_> {
    /// `wrappings` counts the lone folders around this level.
    pub fn split(&self, mut level: Level, wrappings: usize) -> Result<Class, String> {
        let mut class = Class::default();
        for lms in &lms::ALL {
            if let Some(hand_ins) = (lms.read)(&mut level, self.clues)? {
                class.hand_ins = hand_ins;
                class.notes.push(ClassNote::ReadAs(lms));
                break;
            }
        }

        for name in level.names() {
            if level.is_file(&name) && self.is_staff_file(&name) {
                level.remove(&name);
                class.notes.push(ClassNote::NotAHandIn { file: name });
            }
        }

        // A lone folder is either a wrapping around the class, or the hand-in of a class of one.
        if let [folder] = &level.names()[..]
            && !level.is_file(folder)
            && class.hand_ins.is_empty()
            && wrappings < MAX_WRAPPINGS
        {
            let folder = folder.clone();
            let inside = level.inside(&folder)?;
            let holds_sources = self.holds_sources(&inside);
            let mut wrapped = self.split(inside, wrappings + 1)?;
            let may_be_class = !holds_sources && wrapped.hand_ins.len() > 1;

            if wrapped.is_lms_download() || (self.is_zip && may_be_class) {
                wrapped.notes.extend(class.notes);
                wrapped.notes.push(ClassNote::FoundIn { folder });
                return Ok(wrapped);
            }
            if may_be_class {
                class.notes.push(ClassNote::TakenForOneHandIn { folder });
            }
        }

        class.hand_ins.extend(one_for_each_id(level));
        make_ids_unique(&mut class.hand_ins);
        Ok(class)
    }

    fn is_staff_file(&self, name: &str) -> bool {
        let looks_so = STAFF_ENDINGS.iter().any(|ending| name.ends_with(ending))
            || paths::stem(name).eq_ignore_ascii_case("readme");
        looks_so
            && !self
                .clues
                .tracks
                .iter()
                .any(|track| track.is_handed_in(name))
    }

    fn holds_sources(&self, level: &Level) -> bool {
        self.clues
            .tracks
            .iter()
            .flat_map(|track| track.patterns())
            .filter_map(|pattern| pattern.split('/').next())
            .any(|name| level.has(name))
    }
}

/// A hand-in for each folder, archive or file, whose name is its id.
fn one_for_each_id(mut level: Level) -> Vec<HandIn> {
    let mut names_by_id: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for name in level.names() {
        let id = if level.is_file(&name) {
            paths::stem(&name)
        } else {
            &name
        };
        names_by_id.entry(id.to_owned()).or_default().push(name);
    }

    let mut hand_ins = Vec::new();
    for (id, names) in names_by_id {
        let files = names.iter().filter(|name| level.is_file(name));
        let former_ids: Vec<String> = files.map(|name| former_id(name)).collect();
        let parts = match &names[..] {
            [name] => level.take(name, name),
            // Entries of one id, such as `ada/` and `ada.zip`, lie side by side in one hand-in.
            // They must then agree.
            _ => names
                .iter()
                .flat_map(|name| level.take_whole(name))
                .collect(),
        };
        hand_ins.push(HandIn {
            former_ids,
            ..HandIn::new(&id, parts)
        });
    }
    hand_ins
}

/// The second `ada` becomes `ada (2)`.
fn make_ids_unique(hand_ins: &mut [HandIn]) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for hand_in in hand_ins {
        loop {
            let times = uses.entry(hand_in.id.clone()).or_default();
            *times += 1;
            if *times == 1 {
                break;
            }
            hand_in.id += &format!(" ({times})");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language;
    use crate::store::Blob;

    fn split(paths: &[&str], is_zip: bool) -> Class {
        let tracks = &[Arc::new(Track {
            files: vec!["sum.c".into()],
            ..Track::empty(Language::named("c"))
        })];
        let parts: Vec<Part> = paths
            .iter()
            .map(|path| Part::new(*path, Content::Blob(Blob::new(""))))
            .collect();
        let level = Level::of(&parts).unwrap();
        let clues = &Clues::without_roster(tracks);
        Splitter { clues, is_zip }.split(level, 0).unwrap()
    }

    fn ids(class: &Class) -> Vec<&str> {
        class.hand_ins.iter().map(|own| own.id.as_str()).collect()
    }

    #[test]
    fn each_entry_but_the_staffs_own_is_a_hand_in() {
        let class = split(&["ada/sum.c", "ada.zip", "bo.c", "marks.csv"], false);
        assert_eq!(ids(&class), ["ada", "bo"]);
        let file = "marks.csv".into();
        assert_eq!(class.notes, [ClassNote::NotAHandIn { file }]);
    }

    #[test]
    fn a_lone_folder_is_unwrapped_if_it_holds_a_download() {
        let class = split(&["a1/ada_4101_88001_sum.c"], false);
        assert_eq!(ids(&class), ["ada_4101"]);
    }

    #[test]
    fn a_lone_folder_of_folders_is_a_class_only_in_a_zip() {
        let paths = ["a1/ada/sum.c", "a1/bo/sum.c"];
        assert_eq!(ids(&split(&paths, true)), ["ada", "bo"]);
        assert_eq!(ids(&split(&paths, false)), ["a1"]);
        assert_eq!(ids(&split(&["ada/sum.c", "ada/x.c"], true)), ["ada"]);
    }
}

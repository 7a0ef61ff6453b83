//! A folder or a zip of many hand-ins → one `HandIn` for each student. Nobody is dropped without a word.

use super::archive::{self, Zip};
use super::listing::{self, Content};
use super::{HandIn, lms};

use crate::language::Track;
use crate::support::error::{Context, Error, Result};
use crate::support::text;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{BufRead, BufReader};
use std::path::Path;

const MAX_ENTRIES: usize = 500_000;

/// Files that instructors keep beside hand-ins.
const NOT_HAND_INS: [&str; 7] = [".csv", ".md", ".toml", ".json", ".yml", ".xlsx", ".log"];

/// What one folder holds, on disk or in a zip: each name, with all that is under it by its path from there.
pub struct Level(pub BTreeMap<String, Vec<(String, Content)>>);

impl Level {
    pub fn of(parts: &[(String, Content)]) -> Result<Level, String> {
        let mut level: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for (path, content) in parts {
            let inner = match content {
                Content::Folder(place) if path.is_empty() => {
                    listing::entries(place).map_err(|cause| cause.to_string())?
                }
                Content::Nothing if path.is_empty() => Vec::new(),
                _ => vec![(path.clone(), content.clone())],
            };
            for (path, content) in inner {
                let (name, rest) = path.split_once('/').unwrap_or((&path, ""));
                level
                    .entry(name.to_owned())
                    .or_default()
                    .push((rest.to_owned(), content));
            }
        }
        Ok(Level(level))
    }

    /// The content of `name`, if that is a file.
    pub fn file(&self, name: &str) -> Option<&Content> {
        match &self.0.get(name)?[..] {
            [(rest, content)]
                if rest.is_empty() && !matches!(content, Content::Folder(_) | Content::Nothing) =>
            {
                Some(content)
            }
            _ => None,
        }
    }

    /// This entry and all that is in it, by their paths from here.
    fn under(&self, name: &str) -> Vec<(String, Content)> {
        let path = |rest: &str| format!("{name}/{rest}").trim_end_matches('/').to_owned();
        self.0[name]
            .iter()
            .map(|(rest, content)| (path(rest), content.clone()))
            .collect()
    }

    /// The parts of a hand-in that is this entry: a folder's contents, or a file under the name `as_name`.
    pub fn parts(&self, name: &str, as_name: &str) -> Vec<(String, Content)> {
        self.file(name).map_or_else(
            || self.0[name].clone(),
            |file| vec![(as_name.to_owned(), file.clone())],
        )
    }
}

#[derive(Default)]
pub struct Class {
    pub hand_ins: Vec<HandIn>,
    /// What was guessed or passed over.
    pub notes: Vec<String>,
}

pub fn read_class(path: &Path, languages: &[Track]) -> Result<Class> {
    let (parts, mut hidden): (_, BTreeSet<String>) = if path.is_dir() {
        let folders = std::fs::read_dir(path)
            .reading(path)?
            .flatten()
            .filter(|entry| entry.path().is_dir());
        let names = folders
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .collect();
        (
            vec![(String::new(), Content::Folder(path.to_owned()))],
            names,
        )
    } else {
        let entries = read_zip(path)?;
        let names = entries
            .iter()
            .filter_map(|(name, _)| Some(name.split_once('/')?.0.to_owned()))
            .collect();
        (entries.into_iter().filter_map(place).collect(), names)
    };
    let mut class = read_level(
        Level::of(&parts).reading(path)?,
        languages,
        !path.is_dir(),
        0,
    )
    .map_err(|why| Error::in_file(path, why))?;
    hidden.retain(|name| name.starts_with('.') && listing::is_litter(name) && name != ".git");
    class.notes.extend(
        hidden
            .iter()
            .map(|name| format!("passed over {}/, which is hidden", text::escape(name))),
    );
    if class.hand_ins.is_empty() {
        return Err(Error::in_file(
            path,
            "this holds no hand-ins. Name a folder or a download with an entry for each student",
        ));
    }
    class.hand_ins.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(class)
}

fn read_zip(path: &Path) -> Result<Vec<(String, Content)>> {
    let mut file = BufReader::new(std::fs::File::open(path).reading(path)?);
    let is_zip = file.fill_buf().reading(path)?.starts_with(b"PK");
    let entries = if is_zip {
        Zip::open(file)
    } else {
        Err("this is not a zip archive".into())
    };
    entries
        .and_then(|zip| zip.entries(MAX_ENTRIES))
        .map_err(|why| {
            Error::in_file(
                path,
                format!(
                    "{why}. A class is a folder or a zip: download it again, or unpack it first"
                ),
            )
        })
}

/// Where an entry of a class's zip belongs.
fn place((name, content): (String, Content)) -> Option<(String, Content)> {
    match archive::clean(&name) {
        Ok(Some(clean)) => Some((clean, content)),
        // A student's folder may hold nothing but litter.
        Ok(None) => {
            let folders = name
                .split(['/', '\\'])
                .take_while(|part| !listing::is_litter(part));
            Some((
                archive::clean(&folders.collect::<Vec<_>>().join("/")).ok()??,
                Content::Nothing,
            ))
        }
        Err(_) if matches!(content, Content::Nothing) => None,
        // It spoils the hand-in that it claims to be in, and no other.
        Err(why) => {
            let inside: Vec<&str> = name
                .split(['/', '\\'])
                .filter(|part| !part.is_empty())
                .take_while(|part| *part != "..")
                .collect();
            Some((
                format!(
                    "{}/refused",
                    if inside.is_empty() {
                        name.replace(['/', '\\'], "_")
                    } else {
                        inside.join("/")
                    }
                ),
                Content::Refused(why),
            ))
        }
    }
}

pub fn read_level(
    mut level: Level,
    languages: &[Track],
    is_zip: bool,
    depth: usize,
) -> Result<Class, String> {
    let mut class = Class::default();
    for (name, read) in lms::ALL {
        if let Some(hand_ins) = read(&mut level, languages)? {
            class = Class {
                hand_ins,
                notes: vec![format!("read as a {name} download")],
            };
            break;
        }
    }
    let is_wanted = |name: &str| languages.iter().any(|language| language.is_handed_in(name));
    for name in level.0.keys().cloned().collect::<Vec<_>>() {
        let is_staffs = NOT_HAND_INS.iter().any(|end| name.ends_with(end))
            || archive::stem(&name).eq_ignore_ascii_case("readme");
        if is_staffs && !is_wanted(&name) && level.file(&name).is_some() {
            class.notes.push(format!(
                "passed over {}, which is not a hand-in",
                text::escape(&name)
            ));
            level.0.remove(&name);
        }
    }
    // One folder may be a wrapping, or a class of one. It is a wrapping if it holds a download, or in a zip no sources.
    if let Some((name, parts)) = level.0.first_key_value().filter(|(name, _)| {
        level.0.len() == 1 && level.file(name).is_none() && class.hand_ins.is_empty() && depth < 3
    }) {
        let inner = Level::of(parts)?;
        let is_own_work = inner.0.keys().any(|name| {
            languages
                .iter()
                .flat_map(Track::patterns)
                .any(|own| own.split('/').next() == Some(name))
        });
        let mut wrapped = read_level(inner, languages, is_zip, depth + 1)?;
        if wrapped.notes.iter().any(|note| note.starts_with("read as"))
            || (is_zip && !is_own_work && wrapped.hand_ins.len() > 1)
        {
            wrapped.notes.extend(
                class
                    .notes
                    .into_iter()
                    .chain([format!("found the class in {}/", text::escape(name))]),
            );
            return Ok(wrapped);
        } else if !is_own_work && wrapped.hand_ins.len() > 1 {
            let name = text::escape(name);
            class.notes.push(format!(
                "took {name}/ for one hand-in. If it is the class, give that folder to --class"
            ));
        }
    }
    let mut by_id: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
    level.0.keys().for_each(|name| {
        by_id
            .entry(if level.file(name).is_some() {
                archive::stem(name)
            } else {
                name
            })
            .or_default()
            .push(name)
    });
    for (id, names) in by_id {
        // Two entries of one id, such as ada/ and ada.zip, lie side by side in one hand-in, and must then agree.
        let beside = || names.iter().flat_map(|name| level.under(name)).collect();
        let parts = if let [name] = names[..] {
            level.parts(name, name)
        } else {
            beside()
        };
        class.hand_ins.push(HandIn::new(id, parts));
    }
    let mut uses: HashMap<String, usize> = HashMap::new();
    for hand_in in &mut class.hand_ins {
        while let times @ 2.. = *uses
            .entry(hand_in.id.clone())
            .and_modify(|times| *times += 1)
            .or_insert(1)
        {
            hand_in.id += &format!(" ({times})");
        }
    }
    Ok(class)
}

//! Picks the language of a hand-in and the files to grade. Each guess is noted, and a real doubt withholds the mark.

use super::listing::{Content, Listing};
use super::mend::{as_plain_text, expected_name, restore_names};
use super::{ARCHIVE, Work, archive};

use crate::language::Track;
use crate::language::matches;
use crate::store::{Blob, Files};
use crate::support::text::{self, escape};
use std::collections::{BTreeMap, BTreeSet};

const MAX_SOURCES: usize = 500;

/// One way to read a hand-in: for each name that the spec expects, the paths that could be that file.
struct Reading<'a> {
    language: &'a Track,
    root: String,
    found: BTreeMap<String, Vec<String>>,
}

impl<'a> Reading<'a> {
    fn new(language: &'a Track, root: &str, listing: &Listing) -> Reading<'a> {
        let mut found: BTreeMap<String, Vec<String>> = BTreeMap::new();
        let below = listing
            .files
            .range(root.to_owned()..)
            .map_while(|(path, _)| Some((path, path.strip_prefix(root)?)));
        for (path, name) in below {
            if let Some(expected) = expected_name(language, name) {
                found.entry(expected).or_default().push(path.clone());
            }
        }
        let extension = |name: &str| {
            std::path::Path::new(name)
                .extension()
                .map(|extension| extension.to_ascii_lowercase())
        };
        if let ([wanted], Some(only)) = (&language.files[..], listing.files.keys().next())
            && listing.is_lone_file
            && found.is_empty()
            && extension(wanted) == extension(only)
            && !wanted.contains('*')
        {
            found.insert(wanted.clone(), vec![only.clone()]);
        }
        Reading {
            language,
            root: root.to_owned(),
            found,
        }
    }

    /// The share of the required files that it has, in thousandths, and then whether it has any file.
    fn fit(&self) -> (usize, bool) {
        let has = |pattern: &&String| self.found.keys().any(|name| matches(pattern, name));
        (
            self.language.files.iter().filter(has).count() * 1000
                / self.language.files.len().max(1),
            !self.found.is_empty(),
        )
    }

    /// Takes each file that is not at the root from wherever else it is, as with a header in `include/`.
    fn gather_strays(&mut self, listing: &Listing) {
        let mut strays: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for path in listing.files.keys().filter(|_| !listing.in_progress) {
            let base = path.rsplit('/').next().unwrap_or(path);
            let fits = |pattern: &&String| {
                pattern
                    .rsplit('/')
                    .next()
                    .is_some_and(|own| own.eq_ignore_ascii_case(base))
            };
            if let Some(name) = self
                .language
                .patterns()
                .find(fits)
                .filter(|name| !self.found.contains_key(*name))
            {
                strays.entry(name.clone()).or_default().push(path.clone());
            }
        }
        self.found.extend(strays);
    }

    /// Reads the files. Where several could be one of them, they must be the same.
    fn load(&self, listing: &mut Listing, notes: &mut Vec<String>) -> Result<Files, String> {
        if self.found.len() > MAX_SOURCES {
            return Err(format!(
                "the hand-in has more than {MAX_SOURCES} files to grade"
            ));
        }
        let mut files = Files::new();
        for (name, paths) in &self.found {
            let exact = format!("{}{name}", self.root);
            let chosen = paths
                .iter()
                .find(|path| **path == exact)
                .unwrap_or(&paths[0]);
            let bytes = listing.read(chosen)?;
            for other in paths.iter().filter(|path| *path != chosen) {
                if listing.read(other)? != bytes {
                    return Err(format!(
                        "both {} and {} could be {}, and they differ",
                        escape(chosen),
                        escape(other),
                        escape(name)
                    ));
                }
            }
            if *chosen != exact {
                notes.push(format!("took {} as {}", escape(chosen), escape(name)));
            }
            files.insert(name.clone(), Blob::new(as_plain_text(name, bytes, notes)));
        }
        restore_names(self.language, &mut files, notes);
        Ok(files)
    }
}

pub fn select(mut listing: Listing, languages: &[Track]) -> Result<Work<'_>, String> {
    let mut roots = BTreeSet::from([""]);
    roots.extend(
        listing
            .files
            .keys()
            .filter(|_| !listing.in_progress)
            .flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..=at])),
    );
    let mut readings: Vec<Reading> = roots
        .iter()
        .flat_map(|root| {
            languages
                .iter()
                .map(|language| Reading::new(language, root, &listing))
        })
        .collect();
    let best = readings.iter().map(Reading::fit).max().unwrap_or_default();
    // A folder with only some of the files is still a rival to a fuller one inside it, which may be an old backup.
    let fullest: Vec<(&str, String)> = readings
        .iter()
        .filter(|reading| reading.fit() == best)
        .map(|reading| (reading.language.language.name(), reading.root.clone()))
        .take(20)
        .collect();
    let is_above = |reading: &Reading| {
        fullest.iter().any(|(language, root)| {
            *language == reading.language.language.to_string() && root.starts_with(&reading.root)
        })
    };
    readings.retain(|reading| reading.fit() == best || (reading.fit().1 && is_above(reading)));
    readings.sort_by_key(|reading| {
        (
            std::cmp::Reverse(reading.fit()),
            reading.root.matches('/').count(),
        )
    });
    readings.truncate(if best.1 { 20 } else { 1 });
    let mut loaded = Vec::new();
    for reading in &mut readings {
        let mut notes = Vec::from_iter(
            (!reading.root.is_empty() && !archive::is_archive(reading.root.trim_end_matches('/')))
                .then(|| format!("found the files in {}", escape(&reading.root))),
        );
        if reading.fit() == best {
            reading.gather_strays(&listing);
        }
        loaded.push((reading.load(&mut listing, &mut notes)?, notes, &*reading));
    }
    // An untouched starter, or a copy of the same files, is no rival.
    loaded.sort_by_key(|(files, _, reading)| {
        files
            .iter()
            .all(|(name, blob)| reading.language.starter.get(name) == Some(blob))
    });
    let (files, notes, reading) = loaded.first().ok_or("the assignment has no language")?;
    // Neither is a folder inside the one that has the files, nor what `submit` left there: that is a backup, and gets a
    // note. Any other archive there may as well be the newer work.
    let differs = |(other, _, rival): &&(Files, _, &Reading)| {
        other.iter().any(|(name, blob)| {
            files.get(name) != Some(blob) && rival.language.starter.get(name) != Some(blob)
        })
    };
    let is_inside = |(.., rival): &&(Files, Vec<String>, &Reading)| {
        let below = rival
            .root
            .strip_prefix(&reading.root)
            .filter(|below| !below.is_empty());
        below
            .and_then(|below| below.split('/').next())
            .is_some_and(|name| name == ARCHIVE || !archive::is_archive(name))
    };
    let is_rival = |other: &&(Files, Vec<String>, &Reading)| differs(other) && !is_inside(other);
    if let Some((.., rival)) = loaded.iter().find(is_rival) {
        let describe = |reading: &Reading| {
            format!(
                "{} files in {}",
                reading.language.language.to_string(),
                if reading.root.is_empty() {
                    "its top folder".into()
                } else {
                    escape(&reading.root)
                }
            )
        };
        return Err(format!(
            "the hand-in has both {} and {}, and they differ. Keep one set",
            describe(reading),
            describe(rival)
        ));
    }
    let link = listing
        .files
        .iter()
        .find(|(_, content)| matches!(content, Content::Link))
        .map(|(path, _)| path.clone());
    if let Some(link) =
        link.filter(|_| !listing.in_progress && reading.language.lacking(files).next().is_some())
    {
        return Err(format!(
            "files are missing, and {} is a link, which is not followed",
            escape(link)
        ));
    }
    let mut notes = notes.clone();
    notes.extend(
        loaded
            .iter()
            .filter(differs)
            .map(|(.., backup)| format!("passed over the other files in {}", escape(&backup.root))),
    );
    notes.extend(leftovers(&mut listing, reading));
    Ok(Work {
        language: reading.language,
        files: files.clone(),
        notes,
    })
}

/// Notes on the student's copies of the course's files, and on files that look like work but have no expected name.
fn leftovers(listing: &mut Listing, reading: &Reading) -> Vec<String> {
    let language = reading.language;
    let mut notes = Vec::new();
    for (name, ours) in language.provided.iter().chain(&language.probes) {
        let path = format!("{}{name}", reading.root);
        if listing.files.contains_key(&path) {
            let same = |theirs: Vec<u8>| {
                ours.bytes().is_ok_and(|ours| {
                    crate::support::decoding::without_crlf(&ours)
                        == crate::support::decoding::without_crlf(&theirs)
                })
            };
            if !listing.read(&path).is_ok_and(same) {
                notes.push(format!(
                    "your {name} differs from the course's, and the course's was used"
                ));
            } else if language.probes.contains_key(name) {
                notes.push(format!(
                    "{name} is the course's file, and the course's copy was used"
                ));
            }
        }
    }
    let is_used = |path: &&String| {
        reading.found.values().flatten().any(|used| used == *path)
            || path
                .rsplit('/')
                .next()
                .is_some_and(|name| language.is_course_file(name))
    };
    let extension = |name: &str| {
        name.rsplit_once('.')
            .map(|(_, extension)| extension.to_lowercase())
    };
    let looks_like_work = |path: &&String| {
        let is_beside = path
            .strip_prefix(&reading.root)
            .is_some_and(|name| !name.contains('/'));
        reading.found.is_empty()
            || (is_beside
                && language
                    .patterns()
                    .any(|own| extension(own).is_some() && extension(own) == extension(path)))
    };
    let mut unused: Vec<String> = listing
        .files
        .keys()
        .filter(|path| !is_used(path) && looks_like_work(path))
        .take(7)
        .map(|path| text::clip(path, 60))
        .collect();
    unused
        .iter_mut()
        .skip(6)
        .for_each(|name| *name = "more".into());
    if !unused.is_empty() {
        notes.push(format!(
            "not used: {}. The assignment takes only {}",
            text::list(unused),
            text::list(language.patterns())
        ));
    }
    notes
}

//! Undoes what an LMS, a browser or an editor has done to a file's name.

use super::paths::{MAX_COPY_SUFFIXES, NUMBERING, without_copy_suffix};
use crate::language::Track;
use crate::support::files::base_name;
use regex::Regex;
use std::sync::LazyLock;

/// How many additions to one name are taken off again.
const MAX_ADDITIONS: usize = 8;

/// What file managers call a copy, in some of their languages.
const COPY_WORDS: &str = "copy|copie|copia|cópia|kopie|kopia|kopya|копия|副本|コピー|복사본";

/// Such as ` - Copy`, ` copy 2`, ` (another copy)`, ` 2` or `[1]`, or a numbering, before the
/// extensions.
static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    let copy = format!(r"(?i:{COPY_WORDS})(?: [0-9]+)?");
    let suffixes = format!(r" - {copy}| {copy}| \((?:\w+ )?{copy}\)| [0-9]{{1,2}}|\[[0-9]+\]");
    let pattern = format!(r"^(.+?)(?:{suffixes}|{NUMBERING})((?:\.[0-9A-Za-z]+)*)$");
    Regex::new(&pattern).expect("a valid pattern")
});

/// Google Drive's `Copy of `, or a student's number as in `301234567_sum.c`.
static PREFIX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:Copy of |[0-9]+[_ -]+)([^.].*)$").expect("a valid pattern"));

/// The name that the spec has for a student's file, if it has one.
pub fn expected_name(track: &Track, name: &str) -> Option<String> {
    if track.lists(name) {
        return Some(name.to_owned());
    }

    let earlier_names = earlier_names(name);
    if earlier_names.iter().any(|name| track.is_course_file(name)) {
        return None;
    }

    if let Some(listed) = listed_in_any_case(track, name) {
        return Some(listed);
    }
    for earlier in &earlier_names {
        if let Some(listed) = listed_in_any_case(track, earlier) {
            return Some(listed);
        }
    }

    if track.is_handed_in(name) {
        return Some(name.to_owned());
    }
    let (stem, extension) = name.rsplit_once('.')?;
    let lowered = format!("{stem}.{}", extension.to_lowercase());
    track.is_handed_in(&lowered).then_some(lowered)
}

/// Whether a file at this path could be taken for one that a student hands in, from any of the
/// folders above it.
pub fn could_take(track: &Track, path: &str) -> bool {
    let mut names = vec![path];
    names.extend(path.match_indices('/').map(|(at, _)| &path[at + 1..]));

    let is_namesake = |it: &String| base_name(it).eq_ignore_ascii_case(base_name(path));
    track.patterns().any(is_namesake)
        || names.into_iter().any(|name| {
            let mut earlier = possible_names(name).into_iter().chain([name.to_owned()]);
            earlier.any(|it| expected_name(track, &it).is_some())
        })
}

/// What a file was called before it was numbered, or saved by Notepad.
fn earlier_names(name: &str) -> Vec<String> {
    // Windows hides the extension that Notepad adds.
    let mut name = name.trim_end_matches(".txt").to_owned();
    let mut names = vec![name.clone()];
    for _ in 0..MAX_COPY_SUFFIXES {
        let shorter = without_copy_suffix(&name);
        if shorter == name {
            break;
        }
        names.push(shorter.clone());
        name = shorter;
    }
    names
}

pub fn listed_in_any_case(track: &Track, name: &str) -> Option<String> {
    let name = name.to_lowercase();
    track
        .patterns()
        .find(|pattern| pattern.to_lowercase() == name)
        .cloned()
}

/// All that a file may have been called, with the nearest name first. These are weaker guesses than
/// [`expected_name`] makes, so each needs evidence, such as that the file is missing otherwise.
pub fn possible_names(name: &str) -> Vec<String> {
    let mut base = base_name(name).to_owned();
    let folder = &name[..name.len() - base.len()];

    let mut names = Vec::new();
    while names.len() < MAX_ADDITIONS
        && let Some(shorter) = without_one_addition(&base)
    {
        names.push(format!("{folder}{shorter}"));
        base = shorter;
    }
    names
}

fn without_one_addition(name: &str) -> Option<String> {
    if let Some(parts) = SUFFIX.captures(name) {
        return Some(format!("{}{}", &parts[1], &parts[2]));
    }
    if let Some(parts) = PREFIX.captures(name) {
        return Some(parts[1].to_owned());
    }

    // Windows hides a file's extension, so an editor adds `.txt` or a student types it again.
    let (shorter, last) = name.rsplit_once('.')?;
    let (_, before) = shorter.rsplit_once('.')?;
    (last == "txt" || last == before).then(|| shorter.to_owned())
}

/// `helper_1.py` as `helper.py`.
pub fn without_underscored_number(name: &str) -> Option<String> {
    let (stem, extension) = name.rsplit_once('.')?;
    let (stem, number) = stem.rsplit_once('_')?;
    let is_number = number.len() <= 2 && number.parse::<u8>().is_ok();
    is_number.then(|| format!("{stem}.{extension}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stacked_additions_come_off_one_by_one() {
        assert_eq!(
            possible_names("src/part-1 (2)-1.c"),
            ["src/part-1 (2).c", "src/part-1.c", "src/part.c"]
        );
    }

    #[test]
    fn what_systems_add_to_a_copy_comes_off() {
        for name in [
            "a - Copy.c",
            "a - Copy (2)-1.c",
            "a - Kopie.c",
            "a copy.c",
            "a copy 2.c",
            "a (another copy).c",
            "a 2.c",
            "a[1].c",
            "a(1)-0b9d6f2e-1c3a-4e5f-8a7b-9c0d1e2f3a4b.c",
            "Copy of a.c",
            "301234567_a-1.c",
            "a.c-1.txt",
        ] {
            assert_eq!(possible_names(name).last().unwrap(), "a.c", "{name}");
        }
    }

    #[test]
    fn an_ordinary_name_has_no_earlier_one() {
        for name in ["a_1.c", "a2.c", "deep_copy.c", "copy.c", "-1.c", "a.txt"] {
            assert!(possible_names(name).is_empty(), "{name}");
        }
    }
}

//! Gives the files that a glob took the names that their code needs.
//!
//! A glob takes `list-1.h` as it is. That may be an LMS's name for `list.h`, or the student's own
//! choice, and only the code can tell.

use super::file_names::{possible_names, without_underscored_number};
use super::mentions::Mentions;
use super::python_library::{is_library_module, is_meant};
use crate::language::{BuiltIn, Track};
use crate::results::Note;
use crate::store::{Blob, Files};
use crate::support::files::base_name;
use crate::support::text::escape;
use std::collections::BTreeMap;

const HEADER_EXTENSIONS: [&str; 5] = ["h", "hh", "hpp", "hxx", "inc"];

/// Like headers, these are never named by a module or by a class.
const C_SOURCE_EXTENSIONS: [&str; 4] = ["c", "cc", "cpp", "cxx"];

/// Such a file stands for the module that its folder is named after.
const FOLDER_MODULES: [&str; 2] = ["mod", "__init__"];

/// Why a file should have an earlier name again, with the strongest reason last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// A file of that name is there, and has the same bytes.
    SameBytes,
    /// The name is `main`, which tells where a program starts.
    UsualStart,
    /// The spec or another file needs that name.
    Needed,
    /// The file declares a type of that name.
    OwnType,
}

/// A file that may once have had another name.
struct Claim {
    file: String,
    evidence: Evidence,
}

/// Fails where two files that differ could be the one that the code needs.
pub fn restore_names(
    track: &Track,
    files: &mut Files,
    notes: &mut Vec<Note>,
) -> Result<(), String> {
    for (name, claims) in claims_by_name(track, files) {
        if !files.contains_key(&name) {
            rename(&name, &claims, files, notes)?;
        }
        if files.contains_key(&name) {
            for claim in claims {
                settle_copy(&name, claim, files, notes);
            }
        }
    }
    Ok(())
}

fn claims_by_name(track: &Track, files: &Files) -> BTreeMap<String, Vec<Claim>> {
    let mut claims: BTreeMap<String, Vec<Claim>> = BTreeMap::new();
    let mut in_doubt = Vec::new();
    for file in files.keys() {
        let may_be_renamed = is_header(file)
            || !possible_names(file).is_empty()
            || without_underscored_number(file).is_some();
        if may_be_renamed && !track.lists(file) {
            in_doubt.push(file);
        }
    }
    if in_doubt.is_empty() {
        return claims;
    }

    let code = Code::of(track, files);
    for file in in_doubt {
        if let Some((name, evidence)) = code.earlier_name(file) {
            let file = file.clone();
            claims
                .entry(name)
                .or_default()
                .push(Claim { file, evidence });
        }
    }
    claims
}

/// Gives the free `name` to the file that claims it.
fn rename(
    name: &str,
    claims: &[Claim],
    files: &mut Files,
    notes: &mut Vec<Note>,
) -> Result<(), String> {
    let first = &claims[0].file;
    let rival = claims
        .iter()
        .find(|claim| files.get(&claim.file) != files.get(first));

    if let Some(rival) = rival {
        // Nothing breaks if `main-1.c` and `main-2.c`, or a series of data files, keep their names.
        if rival.evidence < Evidence::Needed || !is_code(name) {
            return Ok(());
        }
        return Err(both_could_be(first, &rival.file, name));
    }

    if let Some(blob) = files.remove(first) {
        files.insert(name.to_owned(), blob);
        notes.push(Note::TookAs {
            path: first.clone(),
            name: name.to_owned(),
        });
    }
    Ok(())
}

pub fn both_could_be(one: &str, other: &str, name: &str) -> String {
    let [one, other, name] = [one, other, name].map(escape);
    format!("both {one} and {other} could be {name}, and they differ. Keep one")
}

/// A copy beside the file `name` is left out where it would define the same things again.
fn settle_copy(name: &str, claim: Claim, files: &mut Files, notes: &mut Vec<Note>) {
    let copy = claim.file;
    if !is_code(name) || !files.contains_key(&copy) {
        return;
    }

    let name = name.to_owned();
    if files.get(&copy) == files.get(&name) {
        files.remove(&copy);
        notes.push(Note::SameCopyLeftOut { copy, name });
    } else if claim.evidence >= Evidence::Needed {
        if claim.evidence == Evidence::OwnType {
            files.remove(&copy);
        }
        notes.push(Note::CopyPassedOver { copy, name });
    }
}

/// Those of `names` that the code needs, and that `files` lack.
pub fn needed_among(track: &Track, files: &Files, mut names: Vec<String>) -> Vec<String> {
    let code = Code::of(track, files);
    names.retain(|name| code.lacks(name) && (code.is_needed(name, "") || code.uses_class(name)));
    names
}

/// What the student's files and the course's say of each other.
struct Code<'a> {
    track: &'a Track,
    files: &'a Files,
    mentions: BTreeMap<&'a str, Mentions>,
}

impl<'a> Code<'a> {
    fn of(track: &'a Track, files: &'a Files) -> Code<'a> {
        let mut mentions = BTreeMap::new();
        for (name, blob) in track.provided.iter().chain(&track.probes).chain(files) {
            mentions.insert(name.as_str(), mentions_of(name, blob));
        }
        Code {
            track,
            files,
            mentions,
        }
    }

    /// The name that `file` should have, unless that is its own.
    fn earlier_name(&self, file: &str) -> Option<(String, Evidence)> {
        // A module whose name has a dash can still be loaded by that name in quotes.
        let is_loaded = is_module(file) && self.is_named_by_others(stem(file), file);
        if is_loaded || self.is_needed(file, file) {
            return None;
        }

        let mut names = possible_names(file);
        if is_header(file) {
            names.insert(0, file.to_owned());
            names = names
                .iter()
                .map(|name| self.as_included(name, file))
                .collect();
        }

        for name in names {
            let may_have = self.track.is_handed_in(&name) && !self.track.is_course_file(&name);
            if may_have
                && name != file
                && let Some(evidence) = self.evidence(&name, file)
            {
                return Some((name, evidence));
            }
        }

        // Students number their own files in this way too, so only a need counts.
        let name = without_underscored_number(file)?;
        (self.lacks(&name) && self.is_needed(&name, file)).then_some((name, Evidence::Needed))
    }

    /// Whether a student may hand in a file of this name, and has not.
    fn lacks(&self, name: &str) -> bool {
        self.track.is_handed_in(name)
            && !self.track.is_course_file(name)
            && !self.files.contains_key(name)
    }

    fn evidence(&self, name: &str, file: &str) -> Option<Evidence> {
        if is_module(name) && self.mentions[file].types.contains(stem(name)) {
            Some(Evidence::OwnType)
        } else if self.is_needed(name, file) {
            Some(Evidence::Needed)
        } else if self.files.get(name) == self.files.get(file) {
            Some(Evidence::SameBytes)
        } else if stem(name).eq_ignore_ascii_case("main") && is_code(name) {
            Some(Evidence::UsualStart)
        } else {
            None
        }
    }

    /// What `file` itself says does not count: `random-1.py` may import the library's `random`.
    fn is_needed(&self, name: &str, file: &str) -> bool {
        let mut programs = self.track.programs.values();
        if programs.any(|program| program.names(name))
            || self.is_named_by_others(base_name(name), file)
        {
            return true;
        }

        if C_SOURCE_EXTENSIONS.contains(&extension(name)) {
            return self.is_named_by_others(&format!("{}.o", stem(name)), file);
        }
        let module = module_of(name);
        let mut users = self.others(file).filter(|own| own.imports(module));
        if extension(name) == "py" && is_library_module(module) && name != file {
            let own = self.mentions.get(file);
            return own.is_some_and(|own| users.any(|user| is_meant(module, own, user)));
        }
        is_module(name) && users.next().is_some()
    }

    /// Java needs no import for a class in the same folder.
    fn uses_class(&self, name: &str) -> bool {
        let class = stem(name);
        extension(name) == "java"
            && self.others("").any(|own| own.words.contains(class))
            && !self.others("").any(|own| own.types.contains(class))
    }

    fn is_named_by_others(&self, word: &str, file: &str) -> bool {
        self.others(file).any(|own| own.files.contains(word))
    }

    /// A header's name in the letter case of its `#include`, which Windows and macOS ignore.
    fn as_included(&self, name: &str, file: &str) -> String {
        let base = base_name(name);
        if self.is_named_by_others(base, file) {
            return name.to_owned();
        }

        let named = self.others(file).flat_map(|own| &own.files);
        match named.filter(|word| word.eq_ignore_ascii_case(base)).min() {
            Some(included) => format!("{}{included}", &name[..name.len() - base.len()]),
            None => name.to_owned(),
        }
    }

    fn others(&self, file: &str) -> impl Iterator<Item = &Mentions> {
        let others = self.mentions.iter().filter(move |(name, _)| **name != file);
        others.map(|(_, mentions)| mentions)
    }
}

fn mentions_of(name: &str, blob: &Blob) -> Mentions {
    Mentions::of(extension(name), &blob.bytes().unwrap_or_default())
}

/// Its path, such as `a/b` for `a/b.py` and for `a/b/__init__.py`.
fn module_of(name: &str) -> &str {
    match name.rsplit_once('/') {
        Some((folder, _)) if FOLDER_MODULES.contains(&stem(name)) => folder,
        _ => &name[..name.len() - base_name(name).len() + stem(name).len()],
    }
}

fn stem(name: &str) -> &str {
    let base = base_name(name);
    base.rsplit_once('.').map_or(base, |(stem, _)| stem)
}

fn extension(name: &str) -> &str {
    let base = base_name(name);
    base.rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn is_header(name: &str) -> bool {
    HEADER_EXTENSIONS.contains(&extension(name))
}

/// Whether code may name it without its extension.
fn is_module(name: &str) -> bool {
    !is_header(name) && !C_SOURCE_EXTENSIONS.contains(&extension(name))
}

pub fn is_code(name: &str) -> bool {
    BuiltIn::of_file(name).is_some() || !is_module(name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language;
    use crate::support::text::owned;

    fn restore(handed_in: &[(&str, &str)]) -> Result<(Vec<String>, Vec<Note>), String> {
        let track = Track {
            files: owned(["**/*"]),
            ..Track::empty(Language::named("any"))
        };
        let mut files = Files::new();
        for (name, text) in handed_in {
            files.insert(name.to_string(), Blob::new(text));
        }

        let mut notes = Vec::new();
        restore_names(&track, &mut files, &mut notes)?;
        Ok((files.into_keys().collect(), notes))
    }

    fn names(handed_in: &[(&str, &str)]) -> Vec<String> {
        restore(handed_in).unwrap().0
    }

    #[test]
    fn a_file_gets_the_name_that_another_needs() {
        for (user, came_as, name) in [
            ("import helper", "helper (1)-1.py", "helper.py"),
            ("from pkg import x", "pkg/__init__-1.py", "pkg/__init__.py"),
            ("import helper", "helper_1.py", "helper.py"),
            ("import helper", "helper.py.py", "helper.py"),
            ("from pkg import x", "pkg/x-1.py", "pkg/x.py"),
            ("mod list;", "list - Copy (2).rs", "list.rs"),
            ("#include \"part-1.h\"", "part-1-1.h", "part-1.h"),
            ("#include \"list.h\"", "List copy.h", "list.h"),
            ("#include \"List.h\"", "list.h", "List.h"),
            ("all: list.o", "list-1.c", "list.c"),
        ] {
            assert_eq!(names(&[("0", user), (came_as, "")]), ["0", name]);
        }
    }

    #[test]
    fn a_librarys_name_goes_only_to_a_file_that_has_what_is_taken_from_it() {
        let own = ("queue-1.py", "class Line: pass");
        for (user, name) in [
            ("from queue import Line", "queue.py"),
            ("import queue as q\nq.Line()", "queue.py"),
            ("import queue\nqueue.Queue()", "queue-1.py"),
        ] {
            assert_eq!(names(&[("m.py", user), own]), ["m.py", name]);
        }
    }

    #[test]
    fn a_file_is_named_after_the_type_that_it_declares() {
        for kind in ["class", "interface", "enum", "record"] {
            let source = format!("public {kind} Shape {{}}");
            assert_eq!(names(&[("Shape (1)-1.java", &source)]), ["Shape.java"]);
        }
    }

    #[test]
    fn a_name_that_the_student_chose_stays() {
        for (user, name, text) in [
            ("#include \"part.h\"", "part-1.c", "enum part { A };"),
            ("#include \"a-1.h\"\n#include \"a.h\"", "a-1.h", ""),
            ("#[path = \"a-1.rs\"] mod a;", "a-1.rs", ""),
            ("#include \"mylist.h\"", "list-1.h", ""),
            ("", "random-1.py", "import random"),
            ("import queue", "Queue.py", ""),
            ("import sys  # read the test input", "test-1.py", ""),
            ("import math\nmath.pi", "1_math.py", "x = 1"),
            ("from math import *\nx = pi", "1_math.py", "x = 1"),
            ("from functools import reduce", "reduce-1.py", ""),
            ("import os.path", "path-1.py", ""),
            ("#include <time.h>", "Time.h", ""),
            ("#include <time.h>", "time-1.h", ""),
            ("", "main_1.c", ""),
        ] {
            assert_eq!(names(&[("0", user), (name, text)]), ["0", name]);
        }
    }

    #[test]
    fn two_files_for_one_needed_name_must_agree() {
        let user = ("m.py", "import a");
        assert!(restore(&[user, ("a-1.py", "1"), ("a-2.py", "2")]).is_err());
        assert_eq!(
            names(&[user, ("a-1.py", "1"), ("a-2.py", "1")]),
            ["a.py", "m.py"]
        );
        assert_eq!(
            names(&[("main-1.c", "1"), ("main-2.c", "2")]),
            ["main-1.c", "main-2.c"]
        );
    }

    #[test]
    fn a_copy_beside_its_original_goes_if_it_would_break_the_build() {
        assert_eq!(names(&[("a.c", "x"), ("a (1).c", "x")]), ["a.c"]);
        assert_eq!(names(&[("a.c", "x"), ("a-1.c", "y")]), ["a-1.c", "a.c"]);

        let java = [("A.java", "class A {}"), ("A copy.java", "class A { }")];
        let (names, notes) = restore(&java).unwrap();
        assert_eq!(names, ["A.java"]);
        assert!(notes[0].is_guess());
    }
}

//! Undoes what an LMS, a browser or an editor has done to a file's name or bytes.

use crate::language::Track;
use crate::language::refers_to;
use crate::store::{Blob, Files};
use crate::support::text::{self, escape};
use regex::Regex;
use std::sync::LazyLock;

/// What an LMS or a browser adds before the extension when a name is taken: `-1`, ` (2)`, or `-` and a UUID.
static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:-[0-9]{1,3}| ?\([0-9]{1,3}\)|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(\.[^./]+)?$")
        .expect("a valid pattern")
});

pub fn without_suffix(name: &str) -> String {
    SUFFIX.replace(name, "$1").into_owned()
}

/// The name that the spec has for a file.
pub fn expected_name(language: &Track, name: &str) -> Option<String> {
    let strip = |name: &String| Some(without_suffix(name)).filter(|shorter| shorter != name);
    // Windows hides the extension that Notepad adds.
    let forms: Vec<String> =
        std::iter::successors(Some(name.trim_end_matches(".txt").to_owned()), strip)
            .take(4)
            .collect();
    if forms.iter().any(|form| language.is_course_file(form))
        && !language.patterns().any(|own| own == name)
    {
        return None;
    }
    let literal = |name: &str| {
        language
            .patterns()
            .find(|pattern| pattern.to_lowercase() == name.to_lowercase())
            .cloned()
    };
    let lower_extension = name
        .rsplit_once('.')
        .map(|(stem, extension)| format!("{stem}.{}", extension.to_lowercase()));
    let exact = language
        .patterns()
        .any(|pattern| pattern == name)
        .then(|| name.to_owned());
    let by_glob = || {
        [Some(name.to_owned()), lower_extension]
            .into_iter()
            .flatten()
            .find(|name| language.is_handed_in(name))
    };
    exact
        .or_else(|| literal(name))
        .or_else(|| forms.iter().find_map(|form| literal(form)))
        .or_else(by_glob)
}

/// A glob takes `list-1.h` as it is. That is an LMS's name for `list.h` if the code refers to that, and there is none.
pub fn restore_names(language: &Track, files: &mut Files, notes: &mut Vec<String>) {
    for name in files.keys().cloned().collect::<Vec<_>>() {
        let bare = without_suffix(&name);
        let is_free = !files.contains_key(&bare)
            && language.is_handed_in(&bare)
            && !language.patterns().any(|own| *own == name);
        let refers = |blob: &Blob| blob.text().is_ok_and(|text| refers_to(&text, &bare));
        if is_free
            && files
                .values()
                .chain(language.provided.values())
                .chain(language.probes.values())
                .any(refers)
        {
            notes.push(format!("took {} as {}", escape(&name), escape(&bare)));
            let moved = files.remove(&name).map(|blob| (bare, blob));
            files.extend(moved);
        }
    }
}

/// C and C++ take any bytes. A Python file may name its own encoding.
fn needs_utf8(name: &str, bytes: &[u8]) -> bool {
    crate::language::BuiltIn::of_file(name).is_some_and(|language| (language.needs_utf8)(bytes))
}

/// Undoes what Windows editors do to a text file, which some compilers, `make` and `sh` cannot read.
pub fn as_plain_text(name: &str, bytes: Vec<u8>, notes: &mut Vec<String>) -> Vec<u8> {
    let mut changes = Vec::new();
    let bytes = match encoding_rs::Encoding::for_bom(&bytes) {
        Some((encoding, mark)) if encoding == encoding_rs::UTF_8 => {
            changes.push("a byte-order mark");
            bytes[mark..].to_vec()
        }
        Some(_) => {
            changes.push("UTF-16");
            crate::support::decoding::decode(&bytes).into_bytes()
        }
        None if bytes.contains(&0) => return bytes,
        None if needs_utf8(name, &bytes) && std::str::from_utf8(&bytes).is_err() => {
            changes.push("Windows-1252");
            encoding_rs::WINDOWS_1252
                .decode_without_bom_handling(&bytes)
                .0
                .into_owned()
                .into_bytes()
        }
        None => bytes,
    };
    let plain = crate::support::decoding::without_crlf(&bytes);
    changes.extend((plain.len() < bytes.len()).then_some("CRLF line ends"));
    if !changes.is_empty() {
        notes.push(format!(
            "{} was saved with {}, and is read as plain text",
            escape(name),
            text::list(changes)
        ));
    }
    plain
}

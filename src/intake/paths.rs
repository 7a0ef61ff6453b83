//! What a path in a hand-in says by itself: whether it is litter, an archive, or unsafe.

use crate::support::text;
use regex::Regex;
use std::sync::LazyLock;

const ARCHIVE_ENDINGS: [&str; 15] = [
    ".zip", ".zipx", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz", ".tbz2", ".tar.xz", ".txz",
    ".tar.zst", ".tzst", ".tar.lz", ".7z", ".rar",
];

/// Those of one compressed file.
const COMPRESSION_ENDINGS: [&str; 7] = [".gz", ".bz2", ".xz", ".zst", ".lzma", ".lz", ".lz4"];

/// These are zips inside, and hold no files of the student's.
const DOCUMENT_ENDINGS: [&str; 7] = [".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".pages"];

/// The folder that fairmark's own cache makes inside `--cache-dir`.
pub const CACHE_FOLDER: &str = "fairmark-cache";

const LITTER: [&str; 6] = [
    "__MACOSX",
    "__pycache__",
    "Thumbs.db",
    "desktop.ini",
    "node_modules",
    CACHE_FOLDER,
];

/// Archives made on Windows may use either.
pub const SEPARATORS: [char; 2] = ['/', '\\'];

/// What an LMS or a browser adds to a name that is taken: `-1`, ` (2)`, or `-` and a UUID.
pub const NUMBERING: &str =
    r"-[0-9]{1,3}| ?\([0-9]{1,3}\)|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";

/// How many suffixes one name may have gathered, as in `list-1 (2).h`.
pub const MAX_COPY_SUFFIXES: usize = 3;

static COPY_SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"(?:{NUMBERING})(\.[^./]+)?$")).expect("a valid pattern")
});

/// `list-1.h` as `list.h`.
pub fn without_copy_suffix(name: &str) -> String {
    COPY_SUFFIX.replace(name, "$1").into_owned()
}

pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != "." && name != ".."
}

/// What systems, editors and build tools leave in a folder.
pub fn is_litter(name: &str) -> bool {
    is_hidden(name) || LITTER.contains(&name)
}

/// Where the ending of an archive's name starts.
fn archive_ending(name: &str) -> Option<usize> {
    let lower = name.to_ascii_lowercase();
    for ending in ARCHIVE_ENDINGS {
        if lower.ends_with(ending) {
            return Some(name.len() - ending.len());
        }
    }

    // An LMS or a browser may have made it `a.tar-1.gz` or `a.tar (1).gz`.
    let start = lower.rfind(".tar")?;
    let mut ending = lower[start..].to_owned();
    for _ in 0..MAX_COPY_SUFFIXES {
        ending = without_copy_suffix(&ending);
    }
    ARCHIVE_ENDINGS.contains(&ending.as_str()).then_some(start)
}

pub fn is_archive(name: &str) -> bool {
    archive_ending(name).is_some()
}

pub fn is_document(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    DOCUMENT_ENDINGS
        .iter()
        .any(|ending| lower.ends_with(ending))
}

/// `sum.c.gz` as `sum.c`.
pub fn without_compression(name: &str) -> &str {
    let lower = name.to_ascii_lowercase();
    for ending in COMPRESSION_ENDINGS {
        if let Some(rest) = lower.strip_suffix(ending)
            && !rest.is_empty()
        {
            return &name[..rest.len()];
        }
    }
    name
}

/// `a/` and `a/b/` for `a/b/c`.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..=slash])
}

/// A file's name without its extension, which may be a double one such as `.tar.gz`.
pub fn stem(name: &str) -> &str {
    let plain = without_compression(name);
    match archive_ending(name).or(plain.rfind('.')) {
        None | Some(0) => plain,
        Some(end) => &name[..end],
    }
}

/// The path of an archive's entry with `/` between its parts, or `None` for litter. A path that
/// leads out of the archive is an error.
pub fn clean(name: &str) -> Result<Option<String>, String> {
    let parts: Vec<&str> = name
        .split(SEPARATORS)
        .filter(|part| !part.is_empty() && *part != ".")
        .collect();

    let has_drive = name.as_bytes().get(1) == Some(&b':') && name[2..].starts_with(SEPARATORS);
    if name.starts_with(SEPARATORS) || has_drive || parts.contains(&"..") || name.contains('\0') {
        return Err(format!("the path {} leads out of it", text::clip(name, 80)));
    }

    if parts.is_empty() || parts.iter().any(|part| is_litter(part)) {
        return Ok(None);
    }
    Ok(Some(parts.join("/")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stem_lacks_the_whole_ending_of_an_archive() {
        assert_eq!(stem("ada.tar.gz"), "ada");
        assert_eq!(stem("ada.tar (1).gz"), "ada");
        assert_eq!(stem("ada.l.ZIP"), "ada.l");
        assert_eq!(stem("ada.tar (1)-1.xz"), "ada");
        assert_eq!(stem("ada.c"), "ada");
        assert_eq!(stem("ada.c.gz"), "ada");
        assert_eq!(stem(".zip"), ".zip");
    }

    #[test]
    fn paths_are_cleaned_and_none_leads_out() {
        assert_eq!(clean(r".\src\\a.c"), Ok(Some("src/a.c".into())));
        assert_eq!(clean("__MACOSX/a.c"), Ok(None));
        for outside in ["../a.c", "a/../../b", "/etc/a", r"C:\a.c"] {
            assert!(clean(outside).is_err(), "{outside}");
        }
    }
}

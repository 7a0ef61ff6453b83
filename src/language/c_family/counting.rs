//! How C and C++ are built so that their work is counted, and nothing in them can change the count.

use super::sanitizer;
use crate::language::plan::{Sources, words};
use crate::store::Blob;
use crate::support::error::Result;
use regex::bytes::Regex;
use std::sync::LazyLock;

/// They follow the spec's own, and so have the last word. The meter needs each block's line, and
/// each function's frame.
const FLAGS: [&str; 6] = [
    "-g1",
    "-gz=none",
    "-fno-lto",
    "-fno-omit-frame-pointer",
    "-Wno-attributes",
    "-Wno-unknown-pragmas",
];

/// The functions of the helper that pause the count.
const PAUSING: [&str; 7] = [
    "__fairmark_pause",
    "__fairmark_dump",
    "__fairmark_same",
    "__fairmark_share",
    "fm_dump",
    "fm_same",
    "fm_share",
];

/// A directive that would pass code off as another file's, or have it optimised.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?m-u)^[ \t]*(?:#|%:)[ \t]*(?:line\b|\d|pragma[ \t]+GCC[ \t]+optimize\b)[^\r\n]*";
    Regex::new(pattern).expect("a valid pattern")
});

/// The word `optimize` as an attribute, or in a `_Pragma`.
static OPTIMIZE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?-u)(\(\([^();]*|gnu::|"GCC\s+)\b(?:__)?optimize(?:__)?(\s*\(?\s*\\?["\d])"#;
    Regex::new(pattern).expect("a valid pattern")
});

/// The spec's flags, without those that would hide whose each block is.
pub fn link_flags(sources: &Sources) -> Vec<String> {
    let mut flags = sources.program.flags.clone();
    flags.retain(|flag| !["-s", "-Wl,-s", "-Wl,--strip-all", "-g0"].contains(&flag.as_str()));
    flags.extend(words![FLAGS]);
    flags
}

/// A linker that got this would add a runtime of the compiler's own.
pub fn compile_flag(sources: &Sources) -> &'static str {
    if sources.tools.about.contains("clang") {
        "-fsanitize-coverage=bb,trace-pc,no-prune"
    } else {
        "-fsanitize-coverage=trace-pc"
    }
}

/// A student's file with the same code on the same lines, to be built as the spec's flags say.
pub fn levelled(name: &str, file: &Blob) -> Result<Blob> {
    if !sanitizer::is_code(name) {
        return Ok(file.clone());
    }
    let bytes = file.bytes()?;
    let bytes = DIRECTIVE.replace_all(&bytes, &b""[..]);
    Ok(Blob::new(
        OPTIMIZE.replace_all(&bytes, &b"${1}fairmark_ignores${2}"[..]),
    ))
}

/// In an object that was made from a student's source.
pub fn tampering_symbol(object: &[u8]) -> Option<String> {
    sanitizer::banned_symbol(object, &PAUSING)
}

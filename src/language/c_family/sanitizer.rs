//! The sanitizers of C and C++, and the ways in which code can tell them to look away.

use super::grammar::CGrammar;
use crate::language::plan::{Sanitizer, Sources, Tampering, find_word_in};
use crate::support::error::Result;
use crate::support::files::base_name;
use crate::support::text;
use elf::ElfBytes;
use elf::abi::STB_LOCAL;
use elf::endian::AnyEndian;
use regex::Regex;
use std::sync::LazyLock;

/// A runtime from before 2024 crashes at its start, now and then, if the kernel loads the program
/// at one of 2^32 random places.
pub const LINK_FLAGS: &[&str] = if cfg!(target_os = "linux") {
    &["-no-pie", "-Wno-unused-command-line-argument"]
} else {
    &[]
};

/// Otherwise the runtime, which is a shared library, would call a student's global `mmap` for the
/// system's.
pub const KEEP_NAMES_FROM_RUNTIME: &str = "-fvisibility=hidden";

pub static SANITIZER: Sanitizer = Sanitizer {
    compilers: &["cc", "c++", "gcc", "g++", "clang", "clang++"],
    variables: &["CC", "CXX"],
    flags: &[
        "-g1",
        "-fsanitize=address,undefined",
        "-fno-sanitize-recover=all",
        "-fno-omit-frame-pointer",
    ],
    first_flags: LINK_FLAGS,
    has_address_sanitizer: true,
    find_tampering,
};

/// The attributes that exempt a function.
const ATTRIBUTES: [&str; 6] = [
    "no_sanitize",
    "no_sanitize_address",
    "no_sanitize_coverage",
    "no_sanitize_undefined",
    "no_address_safety_analysis",
    "disable_sanitizer_instrumentation",
];

/// An attribute that no compiler knows, and so each passes over.
const NO_ATTRIBUTE: &str = "fairmark_ignores";

/// How the names of the runtime's own functions and hooks begin.
const RUNTIME: [&str; 5] = [
    "__asan_",
    "__lsan_",
    "__ubsan_",
    "__sanitizer_",
    "__fairmark_",
];

/// Those of them that code may call, and that a compiler never calls for it.
const SWITCHES: [&str; 4] = [
    "__lsan_",
    "__asan_unpoison_memory_region",
    "__sanitizer_set_",
    "__sanitizer_install_",
];

static WORD: LazyLock<Regex> = LazyLock::new(|| {
    let (attributes, runtime) = (ATTRIBUTES.join("|"), RUNTIME.join("|"));
    let pattern = format!(r"\b(?:(?:__)?(?:{attributes})(?:__)?|(?:{runtime})\w+)\b");
    Regex::new(&pattern).expect("a valid pattern")
});

/// Whether a file of the course's steers the sanitizers itself, so that its objects may too.
pub fn is_steered_by_course(sources: &Sources) -> Result<bool> {
    for name in sources.course_files() {
        if WORD.is_match(&sources.files[name].text()?) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Flags that make the attributes mean nothing, even where a macro pastes their names together.
pub fn flags_against_attributes() -> Vec<String> {
    let spellings = ATTRIBUTES.map(|name| [name.to_owned(), format!("__{name}__")]);
    let spellings = spellings.into_iter().flatten();
    let flags = spellings.map(|name| format!("-D{name}={NO_ATTRIBUTE}"));
    flags.collect()
}

pub fn is_against_an_attribute(flag: &str) -> bool {
    flag.ends_with(NO_ATTRIBUTE)
}

pub fn find_tampering(sources: &Sources) -> Result<Option<Tampering>> {
    let mut files = Vec::from_iter(sources.students.iter().filter(|name| is_code(name)));
    let found = find_word_in(files.clone(), sources, &CGrammar::Cpp, &WORD, &ATTRIBUTES)?;
    if found.is_none() {
        return Ok(None);
    }

    // A header that nothing names is never compiled.
    let mut roots = Vec::from_iter(sources.files.keys().cloned());
    roots.retain(|name| !is_header(name) || sources.program.names(name));
    let read = sources.reachable_from(&roots, |text, name| text.contains(base_name(name)))?;
    files.retain(|name| read.contains_key(*name));
    find_word_in(files, sources, &CGrammar::Cpp, &WORD, &ATTRIBUTES)
}

fn is_header(name: &str) -> bool {
    let extension = name.rsplit('.').next().unwrap_or_default();
    is_code(name) && !extension.starts_with(['c', 'C'])
}

pub fn is_code(name: &str) -> bool {
    const EXTENSIONS: [&str; 13] = [
        "c", "cc", "cpp", "cxx", "c++", "h", "hh", "hpp", "hxx", "tpp", "ipp", "inl", "inc",
    ];
    let extension = name.rsplit('.').next().unwrap_or_default();
    EXTENSIONS.contains(&extension.to_lowercase().as_str())
}

/// A symbol by which an object file replaces or steers a part of the runtime, however its source
/// spells that.
pub fn tampering_symbol(object: &[u8]) -> Option<String> {
    banned_symbol(object, &SWITCHES)
}

/// A symbol that defines a part of the runtime, or that calls one of the `switches`.
pub fn banned_symbol(object: &[u8], switches: &[&str]) -> Option<String> {
    let file = ElfBytes::<AnyEndian>::minimal_parse(object).ok()?;
    let (symbols, names) = file.symbol_table().ok()??;
    for symbol in symbols.iter().filter(|it| it.st_bind() != STB_LOCAL) {
        let name = names.get(symbol.st_name as usize).ok()?;
        let banned = if symbol.is_undefined() {
            switches
        } else {
            &RUNTIME
        };
        // A probe's own names are given this start when they are kept apart from the student's.
        let is_probes = name.starts_with("__fairmark_probe_");
        if banned.iter().any(|start| name.starts_with(start)) && !is_probes {
            return Some(text::clip(name, 60));
        }
    }
    None
}

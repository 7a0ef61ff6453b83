//! The files, modules and types that a source names.

use super::comments::without_comments;
use crate::support::files::base_name;
use regex::Regex;
use std::collections::HashSet;
use std::sync::LazyLock;

/// On a line with one of these words, what stands in quotes is a module.
const LOADING_WORDS: [&str; 5] = [
    "import",
    "import_module",
    "__import__",
    "require",
    "require_relative",
];

/// The name of a type follows each of these.
const TYPE_WORDS: [&str; 4] = ["class", "enum", "interface", "record"];

/// Of one source. What comes later is not looked at.
const MAX_BYTES: usize = 1 << 20;

/// `from a import b, c`, `import a.b as c, d` or `mod a;`.
static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?mx)
        (?: ^ | [;:] ) [\ \t]* (?: from [\ \t]+ (?<from>[\w.]+) [\ \t]+ )?
            import \b [\ \t]* (?: (?:static|qualified) \ )? (?<names> \( [^)]* | [^;\n]* )
        | \b mod \s+ (?<module>\w+) \s* ;";
    Regex::new(pattern).expect("a valid pattern")
});

/// Such a header is the system's, whatever the student's files are called.
static SYSTEM_HEADER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"include\s*<[^>\n]*>").expect("a valid pattern"));

/// What a line at the left margin defines in Python.
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(?:(?:async +)?def +(\w+)|class +(\w+)|(\w+) *[:=])")
        .expect("a valid pattern")
});

#[derive(Default)]
pub struct Mentions {
    /// What stands in quotes, and other words with a dot in them. They have no folders.
    pub files: HashSet<String>,
    /// As paths: `from a.b import c` gives `a`, `a/b` and `a/b/c`.
    pub modules: HashSet<String>,
    /// Those that it declares.
    pub types: HashSet<String>,
    /// The names that it offers, if it is a Python module.
    pub definitions: HashSet<String>,
    pub words: HashSet<String>,
}

impl Mentions {
    pub fn of(extension: &str, source: &[u8]) -> Mentions {
        let text = String::from_utf8_lossy(&source[..source.len().min(MAX_BYTES)]);
        let code = without_comments(extension, &text).replace("\\\n", " ");
        let code = SYSTEM_HEADER.replace_all(&code, "");

        let mut mentions = Mentions::default();
        for line in code.lines() {
            mentions.add_line(line);
        }
        mentions.add_imports(&code);
        for found in DEFINITION.captures_iter(&code) {
            let (_, [name]) = found.extract();
            mentions.definitions.insert(name.to_owned());
        }
        mentions
    }

    /// Whether it imports the module at `path`, from any folder on the way there.
    pub fn imports(&self, path: &str) -> bool {
        let mut endings = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
        self.modules.contains(path) || endings.any(|ending| self.modules.contains(ending))
    }

    /// The names that it takes from a module, by `from` or after a dot.
    pub fn taken_from(&self, module: &str) -> Vec<&str> {
        let mut taken = Vec::new();
        for (paths, separator) in [(&self.modules, '/'), (&self.files, '.')] {
            for path in paths {
                let mut parts = path.split(separator);
                if parts.next() == Some(module) {
                    taken.extend(parts.next().and_then(|part| part.split('-').next()));
                }
            }
        }
        taken
    }

    fn add_line(&mut self, line: &str) {
        let mut words: Vec<&str> = line.split(|c| !is_in_word(c)).collect();
        words.retain(|word| !word.is_empty());
        self.words.extend(words.iter().map(|word| word.to_string()));
        for pair in words.windows(2) {
            if TYPE_WORDS.contains(&pair[0]) {
                self.types.insert(pair[1].to_owned());
            }
        }

        let is_loading = words.iter().any(|word| LOADING_WORDS.contains(word));
        for quoted in line.split(['"', '\'']).skip(1).step_by(2) {
            self.files.insert(base_name(quoted).to_owned());
            if is_loading && !quoted.contains(' ') {
                self.add_module(base_name(quoted));
            }
        }
        for word in line.split(|c| !is_in_word(c) && c != '.' && c != '-') {
            if word.contains('.') {
                self.files.insert(word.to_owned());
            }
        }
    }

    fn add_imports(&mut self, code: &str) {
        for found in IMPORT.captures_iter(code) {
            let [from, names, module] = ["from", "names", "module"]
                .map(|part| found.name(part).map_or("", |text| text.as_str()));
            self.add_module(module);
            self.add_module(from);

            for item in names.trim_start_matches('(').split(',') {
                let mut words = item.trim_start().split(|c| !is_in_word(c) && c != '.');
                self.add_module(&format!("{from}.{}", words.next().unwrap_or_default()));
            }
        }
    }

    /// Adds the packages above it too.
    fn add_module(&mut self, dotted: &str) {
        const DEEPEST: usize = 8;
        let mut parts: Vec<&str> = dotted.split('.').collect();
        parts.retain(|part| !part.is_empty());
        for end in 1..=parts.len().min(DEEPEST) {
            self.modules.insert(parts[..end].join("/"));
        }
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted(words: HashSet<String>) -> Vec<String> {
        let mut words = Vec::from_iter(words);
        words.sort();
        words
    }

    #[test]
    fn code_names_files_and_comments_do_not() {
        let source = b"# include \"lib/a (1).h\"\n// see b.h\n#include <e.h>\nc.o /* d.h */";
        let files = sorted(Mentions::of("c", source).files);
        assert_eq!(files, [".h", "a (1).h", "c.o"]);
    }

    #[test]
    fn only_what_is_imported_is_a_module() {
        for (extension, source, modules) in [
            (
                "py",
                "import a as x, b.c  # import d",
                &["a", "b", "b/c"][..],
            ),
            ("py", "from a import (b,\n c as d)", &["a", "a/b", "a/c"]),
            ("py", "try: from . import a", &["a"]),
            ("py", "m = import_module('a')\nmod = b % c", &["a"]),
            ("py", "print('we import a lot')", &[]),
            ("rs", "pub mod a;\nmod tests {}", &["a"]),
            ("js", "const b = require('./a')", &["a"]),
        ] {
            let found = Mentions::of(extension, source.as_bytes()).modules;
            assert_eq!(sorted(found), modules, "{source}");
        }
    }
}

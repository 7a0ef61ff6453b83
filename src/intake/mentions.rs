//! The files, modules and types that a source names, read in the same way in every language.

use crate::support::files::base_name;
use std::collections::HashSet;

/// A line with one of these words brings in modules.
const IMPORT_WORDS: [&str; 5] = [
    "import",
    "import_module",
    "mod",
    "require",
    "require_relative",
];

/// The name of a type follows each of these.
const TYPE_WORDS: [&str; 4] = ["class", "enum", "interface", "record"];

const COMMENT_STARTS: [&str; 4] = ["//", "/*", "# ", "* "];

/// Of one source. What comes later is not looked at.
const MAX_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Mentions {
    /// What stands in quotes, and other words that look like a file's name. They have no folders.
    pub files: HashSet<String>,
    pub modules: HashSet<String>,
    /// Those that it declares.
    pub types: HashSet<String>,
}

impl Mentions {
    pub fn of(source: &[u8]) -> Mentions {
        let text = String::from_utf8_lossy(&source[..source.len().min(MAX_BYTES)]);
        let mut mentions = Mentions::default();
        for line in text.lines().map(str::trim_start) {
            if !is_comment(line) {
                mentions.add_files(line);
                mentions.add_modules_and_types(line);
            }
        }
        mentions
    }

    fn add_files(&mut self, line: &str) {
        for quoted in line.split(['"', '\'']).skip(1).step_by(2) {
            self.files.insert(base_name(quoted).to_owned());
        }
        for word in line.split(|c| !is_in_word(c) && c != '.' && c != '-') {
            if word.contains('.') {
                self.files.insert(word.to_owned());
            }
        }
    }

    fn add_modules_and_types(&mut self, line: &str) {
        let mut words: Vec<&str> = line.split(|c| !is_in_word(c)).collect();
        words.retain(|word| !word.is_empty());

        if words.iter().any(|word| IMPORT_WORDS.contains(word)) {
            self.modules
                .extend(words.iter().map(|word| word.to_string()));
        }
        for pair in words.windows(2) {
            if TYPE_WORDS.contains(&pair[0]) {
                self.types.insert(pair[1].to_owned());
            }
        }
    }
}

/// Code may follow a comment that is closed on its line.
fn is_comment(line: &str) -> bool {
    let has_code = line
        .split_once("*/")
        .is_some_and(|(_, rest)| !rest.trim().is_empty());
    COMMENT_STARTS.iter().any(|start| line.starts_with(start))
        && !has_code
        && !line.starts_with("# include")
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_names_files_and_comments_do_not() {
        let source = b"# include \"lib/a (1).h\"\n// see b.h\nall: c.o\n/* d.h */";
        let mut files = Vec::from_iter(Mentions::of(source).files);
        files.sort();
        assert_eq!(files, [".h", "a (1).h", "c.o"]);
    }

    #[test]
    fn modules_and_types_are_found_in_each_language() {
        let mentions = Mentions::of(b"from a import x\npub mod b;\npublic enum C {}\nd = 1");
        assert!(mentions.modules.contains("a") && mentions.modules.contains("b"));
        assert!(!mentions.modules.contains("d"));
        assert_eq!(mentions.types, HashSet::from(["C".to_owned()]));
    }
}

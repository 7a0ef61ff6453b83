//! What an assignment is made of in one language: the student's files, the course's, and the programs.

use crate::store::{Blob, Files};
use crate::support::error::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Language {
    /// Also the name of its toolchain, if there is a built-in one.
    pub name: String,
    /// Names or globs of what a student hands in.
    pub files: Vec<String>,
    pub optional: Vec<String>,
    pub starter: Files,
    pub provided: Files,
    pub probes: Files,
    pub calls: BTreeMap<String, String>,
    pub programs: BTreeMap<String, Program>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Program {
    pub sources: Vec<String>,
    pub archive: Vec<String>,
    pub flags: Vec<String>,
    pub replace: Files,
    pub build: Option<String>,
    /// Globs of what to keep of a custom build; all of it if there are none.
    pub keep: Vec<String>,
    pub run: Option<Vec<String>>,
    /// The program that stands in if this one does not build. It has none of its own.
    pub fallback: Option<String>,
}

impl Language {
    pub fn patterns(&self) -> impl Iterator<Item = &String> {
        self.files.iter().chain(&self.optional)
    }

    pub fn is_handed_in(&self, name: &str) -> bool {
        self.patterns().any(|pattern| matches(pattern, name))
    }

    pub fn is_course_file(&self, name: &str) -> bool {
        self.provided.contains_key(name) || self.probes.contains_key(name)
    }

    /// The probes that one program is built with: those that the spec names for it, and the helpers that these use.
    /// It never sees another program's, which may be hidden from students.
    pub fn probes_of(&self, program: &Program) -> Result<Files> {
        let is_source = |program: &Program, name: &String| {
            program.sources.contains(name) || program.archive.contains(name)
        };
        let commands = || {
            program
                .build
                .iter()
                .chain(program.run.iter().flatten())
                .chain(&program.flags)
        };
        let is_named = |name: &&String| {
            is_source(program, name)
                || commands()
                    .flat_map(|line| line.split([' ', '=', '\n', ';']))
                    .any(|word| word.trim_start_matches("./") == *name)
        };
        let mut pending: Vec<&String> = self.probes.keys().filter(is_named).collect();
        let mut texts: Vec<String> = program
            .replace
            .values()
            .map(Blob::text)
            .collect::<Result<_>>()?;
        let mut found = Files::new();
        while !pending.is_empty() || !texts.is_empty() {
            for name in pending.drain(..) {
                texts.push(self.probes[name].text()?);
                found.insert(name.clone(), self.probes[name].clone());
            }
            let text = texts.pop().unwrap_or_default();
            pending.extend(
                self.probes
                    .keys()
                    .filter(|name| !found.contains_key(*name) && refers_to(&text, name)),
            );
        }
        Ok(found)
    }

    /// The required names and globs that none of `files` matches.
    pub fn lacking<'a>(&'a self, files: &'a Files) -> impl Iterator<Item = &'a String> {
        self.files
            .iter()
            .filter(|pattern| !files.keys().any(|name| matches(pattern, name)))
    }
}

/// Whether a file's name is `pattern`, or matches it as a glob in which `*` stays within one folder.
pub fn matches(pattern: &str, name: &str) -> bool {
    let options = glob::MatchOptions {
        case_sensitive: true,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    pattern == name
        || (pattern.contains(['*', '?', '['])
            && glob::Pattern::new(pattern).is_ok_and(|glob| glob.matches_with(name, options)))
}

/// Whether source text names a file in quotes, or declares or imports it as a module or a class.
pub fn refers_to(text: &str, name: &str) -> bool {
    let base = name.rsplit('/').next().unwrap_or(name);
    let module = name
        .trim_end_matches("/mod.rs")
        .rsplit('/')
        .next()
        .and_then(|file| file.split('.').next())
        .unwrap_or(name);
    let declares = |line: &str| {
        let mut words = line
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty());
        let is_code = !["//", "# ", "* "]
            .iter()
            .any(|comment| line.trim_start().starts_with(comment));
        is_code
            && words.any(|word| ["mod", "import", "from", "class"].contains(&word))
            && words.any(|word| word == module)
    };
    ['"', '\'']
        .iter()
        .any(|quote| text.contains(&format!("{base}{quote}")))
        || (!name.ends_with(".h") && text.lines().any(declares))
}

//! An assignment in one language: the student's files, the course's, and the programs made of both.

use super::list::Language;
use super::names::{matches, refers_to};
use super::plan::{Dependencies, Program};
use crate::store::Files;
use crate::support::error::Result;
use crate::support::files::base_name;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What one `[language.NAME]` table of a spec comes to.
#[derive(Clone, Serialize, Deserialize)]
pub struct Track {
    #[serde(rename = "name")]
    pub language: Language,
    /// Names or globs of what a student hands in.
    pub files: Vec<String>,
    pub optional: Vec<String>,
    pub starter: Files,
    pub provided: Files,
    pub probes: Files,
    /// How a report spells each of a probe's operations.
    pub calls: BTreeMap<String, String>,
    /// The code for those of which that is no code.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub code: BTreeMap<String, String>,
    pub programs: BTreeMap<String, Program>,
    /// The language's own, which each of `programs` has already. A suite is built with them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<String>,
    #[serde(default, skip_serializing_if = "Dependencies::is_empty")]
    pub dependencies: Dependencies,
    /// The files of the public suites. A handout has copies, which a hand-in may hold too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub public_tests: Vec<String>,
}

impl Track {
    /// One with no files and no programs.
    pub fn empty(language: Language) -> Track {
        Track {
            language,
            files: Vec::new(),
            optional: Vec::new(),
            starter: Files::new(),
            provided: Files::new(),
            probes: Files::new(),
            calls: BTreeMap::new(),
            code: BTreeMap::new(),
            programs: BTreeMap::new(),
            flags: Vec::new(),
            tools: Vec::new(),
            dependencies: Dependencies::default(),
            public_tests: Vec::new(),
        }
    }

    /// The names and globs of all that a student must or may hand in.
    pub fn patterns(&self) -> impl Iterator<Item = &String> {
        self.files.iter().chain(&self.optional)
    }

    /// Whether a student hands in a file of this name, by the name itself and not by a glob.
    pub fn lists(&self, name: &str) -> bool {
        self.patterns().any(|pattern| pattern == name)
    }

    /// Whether the spec knows a student's file only by a glob, as far as this program goes.
    pub fn is_extra(&self, name: &str, program: &Program) -> bool {
        !self.lists(name) && !self.starter.contains_key(name) && !program.names(name)
    }

    /// Whether `sanitize` changes how a program is built.
    pub fn can_sanitize(&self, program: &str) -> bool {
        let program = self.programs.get(program);
        let is_built = program.is_some_and(|it| it.build.is_some() || !it.sources.is_empty());
        is_built && self.language.sanitizer().is_some()
    }

    /// Whether the toolchain's own steps build a program, so that they can have it count its work.
    pub fn builds_by_itself(&self, program: &str) -> bool {
        let program = self.programs.get(program);
        program.is_some_and(|it| it.build.is_none() && !it.sources.is_empty())
    }

    /// Whether an editor wrote this file by itself, and the spec does not ask for it by name.
    pub fn is_boilerplate(&self, name: &str) -> bool {
        let known = self
            .language
            .built_in()
            .map_or(&[][..], |it| it.boilerplate);
        known.contains(&base_name(name)) && !self.lists(name)
    }

    pub fn is_handed_in(&self, name: &str) -> bool {
        self.patterns().any(|pattern| matches(pattern, name))
    }

    pub fn is_course_file(&self, name: &str) -> bool {
        self.provided.contains_key(name) || self.probes.contains_key(name)
    }

    /// The required names and globs that none of `files` matches.
    pub fn lacking<'a>(&'a self, files: &'a Files) -> impl Iterator<Item = &'a String> {
        self.files
            .iter()
            .filter(|pattern| !files.keys().any(|name| matches(pattern, name)))
    }

    /// Whether each of these files is empty, or is the starter's.
    pub fn is_untouched(&self, files: &Files) -> bool {
        files.iter().all(|(name, blob)| {
            blob.len == 0
                || self
                    .starter
                    .get(name)
                    .is_some_and(|it| it.digest == blob.digest)
        })
    }

    /// The probes that one program is built with: those that the spec names for it, and those that
    /// these use. It never sees another program's, which may be hidden from students.
    pub fn probes_of(&self, program: &Program) -> Result<Files> {
        let mut found = self.probes.clone();
        found.retain(|name, _| program.names(name));

        let mut unread: Vec<_> = found
            .values()
            .chain(program.replace.values())
            .cloned()
            .collect();
        while let Some(file) = unread.pop() {
            let text = file.text()?;
            for (name, probe) in &self.probes {
                if !found.contains_key(name) && refers_to(&text, name) {
                    found.insert(name.clone(), probe.clone());
                    unread.push(probe.clone());
                }
            }
        }
        Ok(found)
    }
}

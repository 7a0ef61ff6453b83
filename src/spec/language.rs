//! A `[language.NAME]` table: what a student hands in, what the course adds, and the programs built from both.

use super::source::{At, Source, plain};
use crate::build::{self};
use crate::language::Track;
use crate::language::plan::Program;
use crate::store::{Blob, Files};
use crate::support::error::Result;
use crate::support::files::stays_inside;
use crate::support::text;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Language")]
pub struct LanguageTable {
    /// The files that a student hands in: names or globs.
    files: At<Vec<At<String>>>,
    /// Files that a student may hand in as well.
    #[serde(default)]
    optional: Vec<At<String>>,
    /// A folder of files for the student to start from.
    starter: Option<At<String>>,
    /// A folder of the course's files, which students get too. The course's copy always wins.
    provided: Option<At<String>>,
    /// A folder of probes. A program with a source from here is built with the probe helper.
    probes: Option<At<String>>,
    /// Compiler flags for every program.
    #[serde(default)]
    flags: Vec<String>,
    /// How a report spells each probe operation: "{1}" stands for its first argument.
    #[serde(default)]
    calls: BTreeMap<String, String>,
    /// The programs that checks can run, by name.
    #[serde(default)]
    programs: BTreeMap<String, At<ProgramTable>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Program")]
struct ProgramTable {
    /// The files to compile, the student's and the course's. For Rust and Python, the first is where the program starts.
    #[serde(default)]
    sources: Vec<At<String>>,
    /// C or C++ sources that are linked only if the program uses them.
    #[serde(default)]
    archive: Vec<At<String>>,
    /// Compiler flags, after those of the language.
    #[serde(default)]
    flags: Vec<String>,
    /// A folder whose files stand in for those of the same name, the student's too, in this program only.
    replace: Option<At<String>>,
    /// A shell command that builds the program, in place of the toolchain's own steps.
    build: Option<String>,
    /// Globs of the files to keep after `build`. The default is all of them.
    #[serde(default)]
    keep: Vec<String>,
    /// The command that starts the program, such as ["./app"].
    run: Option<At<Vec<String>>>,
    /// Another program, which stands in for a hand-in with which this one does not build.
    fallback: Option<At<String>>,
}

impl LanguageTable {
    pub fn load(&self, source: &Source, name: &At<String>) -> Result<Track> {
        if self.files.is_empty() {
            return Err(source.error(
                self.files.span(),
                "`files` is empty",
                "list what a student hands in",
            ));
        }
        let mut language = Track {
            language: crate::language::Language::named(name),
            files: plain(&self.files),
            optional: plain(&self.optional),
            starter: load_folder(source, self.starter.as_ref())?,
            provided: load_folder(source, self.provided.as_ref())?,
            probes: load_folder(source, self.probes.as_ref())?,
            calls: self.calls.clone(),
            programs: BTreeMap::new(),
        };
        for file in self.files.iter().chain(&self.optional) {
            if !stays_inside(file) || glob::Pattern::new(file).is_err() {
                let help =
                    "write a name or glob inside the hand-in, such as \"main.c\" or \"src/*.rs\"";
                return Err(source.error(
                    file.span(),
                    "this is not a name that a hand-in can have",
                    help,
                ));
            }
            if language.is_course_file(file) {
                let help = "a file is the student's or the course's: take it out of this list or out of that folder";
                return Err(source.error(
                    file.span(),
                    format!("{} is also a provided file", **file),
                    help,
                ));
            }
        }
        let stray = language
            .starter
            .keys()
            .find(|file| !language.is_handed_in(file));
        if let (Some(file), Some(folder)) = (stray, &self.starter) {
            let help = "list it in `files` or `optional`, or move it to the `provided` folder";
            return Err(source.error(
                folder.span(),
                format!("the starter file {file} is not one to hand in"),
                help,
            ));
        }
        for (program_name, table) in &self.programs {
            let program = self.program(source, name, table, &language)?;
            language.programs.insert(program_name.clone(), program);
        }
        Ok(language)
    }

    fn program(
        &self,
        source: &Source,
        name: &At<String>,
        table: &At<ProgramTable>,
        language: &Track,
    ) -> Result<Program> {
        match &table.run {
            Some(run) if run.is_empty() => {
                return Err(source.error(run.span(), "`run` is empty", "write [\"./app\"]"));
            }
            Some(_) => {}
            None if table.build.is_some() || table.sources.is_empty() => {
                let help = "give `sources`, or give a `build` command and a `run` command";
                return Err(source.error(
                    table.span(),
                    "nothing says how to make and start this program",
                    help,
                ));
            }
            None => source.one_of(
                "built-in toolchain",
                name,
                crate::language::BUILT_IN
                    .iter()
                    .map(|built_in| built_in.name),
            )?,
        }
        if let Some(fallback) = &table.fallback {
            source.one_of("program", fallback, self.programs.keys())?;
            if self.programs[&**fallback].fallback.is_some() {
                return Err(source.error(
                    fallback.span(),
                    "this program has a fallback too",
                    "name one that has none",
                ));
            }
        }
        let replace = load_folder(source, table.replace.as_ref())?;
        let course = || {
            language
                .provided
                .keys()
                .chain(language.probes.keys())
                .chain(replace.keys())
        };
        for file in table.sources.iter().chain(&table.archive) {
            let known = || {
                language
                    .files
                    .iter()
                    .chain(&language.optional)
                    .chain(course())
            };
            if !known().any(|name| crate::language::matches(file, name))
                && !language.is_handed_in(file)
            {
                let problem = format!("{} is neither handed in nor provided", **file);
                return Err(source.error(file.span(), problem, text::suggest(file, known())));
            }
        }
        Ok(Program {
            sources: plain(&table.sources),
            archive: plain(&table.archive),
            flags: [&self.flags[..], &table.flags].concat(),
            replace,
            build: table.build.clone(),
            keep: table.keep.clone(),
            run: table.run.as_deref().cloned(),
            fallback: table.fallback.as_deref().cloned(),
        })
    }
}

/// Every file under a folder, less the hidden ones that editors and systems leave.
fn load_folder(source: &Source, name: Option<&At<String>>) -> Result<Files> {
    fn walk(folder: &Path, prefix: &str, files: &mut Files) -> std::io::Result<()> {
        for entry in std::fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') || name == "__pycache__" {
                continue;
            } else if entry.file_type()?.is_dir() {
                walk(&entry.path(), &format!("{prefix}{name}/"), files)?;
            } else {
                files.insert(format!("{prefix}{name}"), Blob::from_file(&entry.path())?);
            }
        }
        Ok(())
    }
    let mut files = Files::new();
    if let Some(name) = name {
        let folder = source.existing(name)?;
        let holds = |folder: std::path::PathBuf| {
            source
                .path
                .canonicalize()
                .is_ok_and(|spec| spec.starts_with(folder))
        };
        if folder.canonicalize().is_ok_and(holds) {
            let help =
                "students get all that is in it, so move these files to a folder of their own";
            return Err(source.error(name.span(), "this folder holds the spec itself", help));
        }
        walk(&folder, "", &mut files)
            .map_err(|cause| source.unreadable(name.span(), &folder, cause))?;
    }
    Ok(files)
}

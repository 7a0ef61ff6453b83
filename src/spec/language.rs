//! A `[language.NAME]` table: what a student hands in, what the course adds, and the programs that
//! are built from both.

use super::at::{At, plain};
use super::dependencies::Declared;
use super::folder::load_folder;
use super::source::Source;
use crate::language::plan::Program;
use crate::language::{BUILT_IN, Language, Track, matches};
use crate::store::Files;
use crate::support::error::Result;
use crate::support::files::stays_inside;
use crate::support::text::suggest;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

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
    /// Compiler flags for every program. For Java, those that start with -D are given to `java`.
    #[serde(default)]
    flags: Vec<String>,
    /// Further installed programs that every program needs, by name; or files and folders, by
    /// absolute path. The sandbox can read them, and a change in one is a cause to grade again.
    #[serde(default)]
    tools: Vec<String>,
    /// Libraries that are fetched once, and that student code can then use: pip's requirements, a
    /// requirements.txt or wheels; Maven's group:artifact:version or jars; or crates, as "time@0.3".
    #[serde(default)]
    dependencies: Vec<At<String>>,
    /// Packages that the machine must have, by their names on Debian and Ubuntu.
    #[serde(default)]
    system_packages: Vec<At<String>>,
    /// How a report spells each probe operation: "{1}" stands for its first argument.
    #[serde(default)]
    calls: BTreeMap<String, String>,
    /// The code that `fairmark debug` writes for each operation whose `calls` spelling is no code.
    #[serde(default)]
    code: BTreeMap<String, String>,
    /// What that code needs before it, such as includes and helpers. The default is what the probe
    /// imports.
    #[serde(default)]
    prelude: String,
    /// The programs that checks can run, by name.
    #[serde(default)]
    programs: BTreeMap<String, At<ProgramTable>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Program")]
struct ProgramTable {
    /// The files to compile, the student's and the course's. Name the one at which the program
    /// starts first.
    #[serde(default)]
    sources: Vec<At<String>>,
    /// C or C++ sources that are linked only if the program uses them.
    #[serde(default)]
    archive: Vec<At<String>>,
    /// Compiler flags, after those of the language.
    #[serde(default)]
    flags: Vec<String>,
    /// Further installed programs, files and folders, beside those of the language.
    #[serde(default)]
    tools: Vec<String>,
    /// A folder whose files stand in for those of the same name, the student's too, in this program
    /// only.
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
    /// More of `prelude`, after that of the language.
    #[serde(default)]
    prelude: String,
}

impl LanguageTable {
    /// `name` is the language's.
    pub fn load(&self, source: &Source, name: &At<String>) -> Result<Track> {
        if self.files.is_empty() {
            let help = "list what a student hands in";
            return Err(source.error(self.files.span(), "`files` is empty", help));
        }
        let mut track = Track {
            files: plain(&self.files),
            optional: plain(&self.optional),
            starter: load_folder(source, self.starter.as_ref())?,
            provided: load_folder(source, self.provided.as_ref())?,
            probes: load_folder(source, self.probes.as_ref())?,
            calls: self.calls.clone(),
            code: self.code.clone(),
            flags: self.flags.clone(),
            tools: self.tools.clone(),
            ..Track::empty(Language::named(name))
        };
        drop_idle_dot_files(&mut track);
        self.check_files(source, &track)?;

        for (program_name, table) in &self.programs {
            check_can_start(source, name, table)?;
            self.check_fallback(source, table)?;
            let program = self.program(source, table, &track)?;
            track.programs.insert(program_name.clone(), program);
        }

        let declared = Declared {
            language: name,
            entries: &self.dependencies,
            system_packages: &self.system_packages,
        };
        track.dependencies = declared.load(source, &track)?;
        Ok(track)
    }

    fn check_files(&self, source: &Source, track: &Track) -> Result<()> {
        for file in self.files.iter().chain(&self.optional) {
            if !stays_inside(file) || glob::Pattern::new(file).is_err() {
                let problem = "this is not a name that a hand-in can have";
                let help =
                    "write a name or glob inside the hand-in, such as \"main.c\" or \"src/*.rs\"";
                return Err(source.error(file.span(), problem, help));
            }
            if track.is_course_file(file) {
                let problem = format!("{} is also a provided file", **file);
                let help = "a file is the student's or the course's: \
                            take it out of this list or out of that folder";
                return Err(source.error(file.span(), problem, help));
            }
        }

        let stray = track.starter.keys().find(|file| !track.is_handed_in(file));
        if let (Some(file), Some(folder)) = (stray, &self.starter) {
            let problem = format!("the starter file {file} is not one to hand in");
            let help = "list it in `files` or `optional`, or move it to the `provided` folder";
            return Err(source.error(folder.span(), problem, help));
        }
        Ok(())
    }

    fn check_fallback(&self, source: &Source, table: &ProgramTable) -> Result<()> {
        let Some(fallback) = &table.fallback else {
            return Ok(());
        };
        source.one_of("program", fallback, self.programs.keys())?;
        if self.programs[&**fallback].fallback.is_some() {
            let problem = "this program has a fallback too";
            return Err(source.error(fallback.span(), problem, "name one that has none"));
        }
        Ok(())
    }

    fn program(&self, source: &Source, table: &ProgramTable, track: &Track) -> Result<Program> {
        let replace = load_folder(source, table.replace.as_ref())?;
        let course_files = [&track.provided, &track.probes, &replace].map(Files::keys);
        let known: Vec<&String> = track
            .patterns()
            .chain(course_files.into_iter().flatten())
            .collect();

        for file in table.sources.iter().chain(&table.archive) {
            if !track.is_handed_in(file) && !known.iter().any(|name| matches(file, name)) {
                let problem = format!("{} is neither handed in nor provided", **file);
                return Err(source.error(file.span(), problem, suggest(file, known)));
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
            tools: [&self.tools[..], &table.tools].concat(),
            prelude: [self.prelude.trim_end(), &table.prelude]
                .join("\n")
                .trim()
                .into(),
            suite: None,
            makes_calls: false,
        })
    }
}

/// A starter folder may have a `.gitignore` and the like for its own sake.
fn drop_idle_dot_files(track: &mut Track) {
    let mut starter = std::mem::take(&mut track.starter);
    starter.retain(|name, _| {
        track.is_handed_in(name) || !name.split('/').any(|part| part.starts_with('.'))
    });
    track.starter = starter;
}

/// A program needs a `run` command, or else sources that a built-in toolchain can start.
fn check_can_start(source: &Source, language: &At<String>, table: &At<ProgramTable>) -> Result<()> {
    match &table.run {
        Some(run) if run.is_empty() => {
            Err(source.error(run.span(), "`run` is empty", "write [\"./app\"]"))
        }
        Some(_) => Ok(()),
        None if table.build.is_some() || table.sources.is_empty() => {
            let problem = "nothing says how to make and start this program";
            let help = "give `sources`, or give a `build` command and a `run` command";
            Err(source.error(table.span(), problem, help))
        }
        None => {
            let built_in = BUILT_IN.iter().map(|built_in| built_in.name);
            source.one_of("built-in toolchain", language, built_in)
        }
    }
}

//! All that goes into the folder of one failing check.

use super::commands::{Build, typed};
use crate::check::{Caveat, Failed, Replay, Subject};
use crate::language::debugging::Debugger;
use crate::language::plan::BuildMode;
use crate::language::syntax::Functions;
use crate::results::{Location, Status};
use crate::sandbox::Limits;
use crate::store::Files;
use crate::support::files::base_name;
use crate::support::text::{escape, shell_word};

const INPUT: &str = "input.txt";
const REQUESTS: &str = "requests.txt";
const EXPECTED: &str = "expected.txt";

/// The check's files are kept here as well, since a run may change them.
pub const GIVEN: &str = ".given";

/// A spec's own `build` may need a Makefile of the student's, so it gets a folder of its own.
pub const OWN_FOLDER: &str = "program/";

pub struct Plan {
    pub check: String,
    pub summary: String,
    pub status: Status,
    /// It fails by a leak, and not by a crash.
    pub ends_well: bool,
    pub limits: Limits,
    /// `None` if the check runs nothing, or a file of its program is missing.
    pub program: Option<Runnable>,
}

pub struct Runnable {
    /// Empty, or with a slash at its end. All the names below are within it.
    pub folder: &'static str,
    pub build: Build,
    /// Set if `build` has sanitizers, which valgrind cannot run with.
    pub plain_build: Option<Build>,
    pub command: Vec<String>,
    pub env: Vec<(String, String)>,
    pub files: Files,
    pub input: Option<String>,
    pub requests: Option<String>,
    pub debugger: Option<Debugger>,
    /// The student's sources.
    pub own: Vec<String>,
    /// Each function in those, and where it begins.
    pub functions: Vec<(String, Location)>,
    pub has_given_files: bool,
    pub caveat: Option<Caveat>,
    pub code: Option<(String, Option<u32>)>,
    /// The line that the verdict blames.
    pub place: Option<Location>,
    pub is_whole_program: bool,
    /// A framework or a driver runs the student's code.
    pub catches_errors: bool,
}

impl Plan {
    pub fn of(
        subject: &Subject,
        failed: &Failed,
        replay: Option<Replay>,
        is_whole_program: bool,
    ) -> Plan {
        let explanation = failed.verdict.explain();
        let mut plan = Plan {
            check: failed.name.to_owned(),
            summary: explanation.headline(),
            status: explanation.status,
            ends_well: failed.verdict.reason.names_its_bug(),
            limits: subject.limits,
            program: replay.and_then(|it| Runnable::of(subject, it)),
        };
        if let Some(program) = &mut plan.program {
            if explanation.status == Status::BuildFailed {
                program.debugger = None;
            }
            program.place = explanation.location;
            program.is_whole_program = is_whole_program;
        }
        plan
    }

    pub fn remark(&self) -> Option<&'static str> {
        let program = self.program.as_ref()?;
        let is_leak = self.status == Status::MemoryError && self.ends_well;
        match program.caveat {
            Some(Caveat::ByDriver) => Some(
                "No short program could make this call, as when the function is private, the file \
                 does more than define it, or\nanother part of the file does not compile. So \
                 fairmark's own driver makes it, and prints no result.",
            ),
            Some(Caveat::InputEnds) => Some(
                "The check stops when your program asks again. Here the input ends instead, so \
                 pass over what follows that.",
            ),
            Some(Caveat::ComparesByProbe) => Some(
                "The course's probe does each line of it: `value` builds the next value, counted \
                 from 0, and `compare` tries == and <\non two of those. To see a comparison, set \
                 a breakpoint there.",
            ),
            None if is_leak && program.debugger == Some(Debugger::Gdb) => {
                Some("For a leak, start with valgrind, which shows where the memory was taken.")
            }
            None => None,
        }
    }

    pub fn case_file(&self) -> Option<String> {
        let program = self.program.as_ref()?;
        if program.caveat == Some(Caveat::ByDriver) {
            return None;
        }
        let code = program.code.as_ref().map(|(file, _)| file);
        let file = code
            .or(program.input.as_ref())
            .or(program.requests.as_ref())?;
        Some(format!("{}{file}", program.folder))
    }
}

impl Runnable {
    /// The redirections of a run.
    pub fn streams(&self) -> String {
        let input = shell_word(self.input.as_deref().unwrap_or("/dev/null"));
        format!(" < {input}{}", self.probes_streams())
    }

    /// A driver erases its requests once it has read them, so it is given a copy.
    pub fn probes_streams(&self) -> &'static str {
        match self.requests {
            Some(_) => " 3<> .requests 4> answers.txt",
            None => "",
        }
    }

    fn of(subject: &Subject, replay: Replay) -> Option<Runnable> {
        let runner = replay.runner.as_deref().unwrap_or(subject.runner);
        let language = &runner.track().language;
        let recipe = runner.recipe(&replay.program, subject.mode).ok()?;
        let build = Build::of(&recipe, language);
        let mut plain_build = None;
        if recipe.has_address_sanitizer {
            let plain = runner.recipe(&replay.program, BuildMode::Plain).ok()?;
            plain_build = Some(Build::of(&plain, language));
        }

        let mut files = plain_build
            .as_ref()
            .map(|it| it.files.clone())
            .unwrap_or_default();
        files.extend(build.files.clone());
        let has_given_files = !replay.files.is_empty();
        for (name, blob) in replay.files {
            files.insert(format!("{GIVEN}/{name}"), blob.clone());
            files.insert(name, blob);
        }
        let mut add = |name: &str, blob: Option<_>| {
            let name = unused(name, &files);
            files.insert(name.clone(), blob?);
            Some(name)
        };
        let (input, requests) = (add(INPUT, replay.stdin), add(REQUESTS, replay.requests));
        add(EXPECTED, replay.answer);

        let has_makefile = files
            .keys()
            .any(|it| it.to_lowercase().ends_with("makefile"));
        let catches_errors =
            replay.start.is_some() || (replay.runner.is_some() && requests.is_some());
        let mut command = typed(replay.start.as_ref().unwrap_or(&recipe.start.words));
        command.extend(replay.args);
        let mut own = Vec::from_iter(subject.runner.files().keys().cloned());
        own.retain(|name| files.contains_key(name));
        let has_own_command = runner.track().programs.get(&replay.program)?.run.is_some();
        let debugger = language.built_in().map(|it| it.debugging.debugger());

        let mut env = [recipe.tools.env.clone(), replay.env].concat();
        env.retain(|(name, _)| build.is_custom || !["CC", "CXX"].contains(&name.as_str()));

        Some(Runnable {
            folder: if has_makefile || build.is_custom {
                OWN_FOLDER
            } else {
                ""
            },
            build,
            plain_build,
            env,
            debugger: debugger.filter(|it| !has_own_command || can_start(*it, &command)),
            command,
            files,
            input,
            requests,
            functions: functions_in(&own, subject),
            has_given_files,
            caveat: replay.caveat,
            own,
            code: replay.code,
            place: None,
            is_whole_program: false,
            catches_errors,
        })
    }
}

/// For a command of the spec's own, which may start anything.
fn can_start(debugger: Debugger, command: &[String]) -> bool {
    let first = command.first().map_or("", String::as_str);
    match debugger {
        Debugger::Gdb => first.contains('/'),
        Debugger::Pdb(_) => base_name(first).starts_with("python"),
        Debugger::Jdb => base_name(first) == "java",
    }
}

fn functions_in(own: &[String], subject: &Subject) -> Vec<(String, Location)> {
    let mut starts = Vec::new();
    for file in own {
        let (grammar, text) = (
            subject.runner.track().language.grammar(),
            subject.runner.files()[file].text(),
        );
        if let (Some(grammar), Ok(text)) = (grammar, text)
            && let Some(functions) = Functions::of(grammar, text)
        {
            for (name, line) in functions.first_lines() {
                starts.push((
                    name.clone(),
                    Location {
                        file: escape(file),
                        line,
                    },
                ));
            }
        }
    }
    starts
}

/// A name of ours gives way to a file of the check's.
fn unused(name: &str, files: &Files) -> String {
    let mut name = name.to_owned();
    while files.contains_key(&name) {
        name.insert_str(0, "case-");
    }
    name
}

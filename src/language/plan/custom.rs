//! Programs that the spec builds and starts with its own commands, such as `make` or `cargo build`.

use super::program::Program;
use super::recipe::{Recipe, StartCommand, StepKind, words};
use super::sanitizer::Sanitizer;
use super::sources::Sources;
use super::tools::{self, Tools};
use crate::store::{Files, overlay};
use crate::support::error::{Error, Result};
use std::path::Path;

const SHELL_WORDS: &[&str] = &[
    "case", "cd", "command", "do", "done", "elif", "else", "esac", "eval", "exec", "exit",
    "export", "fi", "for", "if", "set", "then", "trap", "ulimit", "umask", "unset", "until",
    "while",
];

/// Adds the installed programs and libraries that the spec names for a program. One that is missing
/// is the grader's fault.
pub fn add_what_the_spec_names(tools: &mut Tools, program: &Program) -> Result<()> {
    for name in &program.tools {
        add_tool(tools, name)?;
    }
    for path in program.flags.iter().flat_map(|flag| paths_in(flag)) {
        tools.depend_on(path);
    }

    let has_own_commands = program.run.is_some() || program.build.is_some();
    if has_own_commands {
        add_own_commands(tools, program)?;
    }
    // What a command calls in its turn cannot be read off.
    if has_own_commands || !program.tools.is_empty() {
        tools.depend_on_all_programs();
    }
    Ok(())
}

fn add_tool(tools: &mut Tools, name: &str) -> Result<()> {
    const ADVICE: &str = "The spec's `tools` name it";

    let path = Path::new(name);
    if !path.is_absolute() || which::which(path).is_ok() {
        tools.add(&tools::find(name, ADVICE)?);
    } else if path.exists() {
        tools.add_library(path);
    } else {
        return Err(Error::Grader(format!("{name} is not installed. {ADVICE}")));
    }
    Ok(())
}

/// The absolute paths in a flag such as `-I/opt/include`, or in a class path.
fn paths_in(flag: &str) -> Vec<&Path> {
    let values = flag.trim_start_matches("-I").trim_start_matches("-L");
    let paths = values.split([':', '=', ',']).map(Path::new);

    // A macro's value may be any folder at all, and the root of one is too much to watch.
    let is_macro = flag.starts_with("-D");
    let named = paths.filter(|path| path.is_absolute() && path.iter().count() > 2 && !is_macro);
    named.collect()
}

fn add_own_commands(tools: &mut Tools, program: &Program) -> Result<()> {
    let script = program
        .build
        .as_deref()
        .unwrap_or_default()
        .replace('\n', " ; ");
    let words = shlex::split(&script).unwrap_or_default();
    let build_commands = words.split(|word| ["&&", "||", "|", ";"].contains(&word.as_str()));

    for command in build_commands.chain(program.run.as_deref()) {
        let Some(name) = command.first() else {
            continue;
        };
        if name.starts_with('/') || (is_name_on_path(name) && !tools.has(name)) {
            tools.add(&tools::find(name, "The spec's commands need it")?);
        }
    }
    Ok(())
}

/// Whether a shell would search PATH for this first word of a command.
fn is_name_on_path(word: &str) -> bool {
    word.starts_with(char::is_alphabetic)
        && word
            .chars()
            .all(|c| c.is_alphanumeric() || "+-._".contains(c))
        && !SHELL_WORDS.contains(&word)
}

/// `sanitizer` is the toolchain's, if the program is to be built with it.
pub fn by_own_commands(sources: &Sources, sanitizer: Option<&Sanitizer>) -> Recipe {
    // The spec's `run` takes the place of this.
    let no_command = StartCommand::plain(Vec::new());
    let Some(script) = &sources.program.build else {
        return sources.recipe(None, sources.files.clone(), no_command);
    };

    let mut keep: Vec<&str> = sources.program.keep.iter().map(String::as_str).collect();
    if keep.is_empty() {
        keep.push("**/*");
        keep.extend(
            sources
                .files
                .keys()
                .map(String::as_str)
                .filter(|it| is_hidden(it)),
        );
    }

    let mut script = script.clone();
    let mut files = overlay([&sources.files, &sources.tools.settings]);
    if let Some(sanitizer) = sanitizer {
        script.insert_str(0, &sanitizer.prologue());
        files.extend(sanitizer.shims(&sources.tools));
    }

    let command = words![["/bin/sh", "-c", &script]];
    let step = sources.step(StepKind::Custom, command, files, Vec::new(), &keep);
    Recipe {
        has_address_sanitizer: sanitizer.is_some_and(|it| it.has_address_sanitizer),
        ..sources.recipe(Some(step), Files::new(), no_command)
    }
}

/// No glob matches such a file.
fn is_hidden(name: &str) -> bool {
    name.split('/').any(|part| part.starts_with('.'))
}

//! Programs that the spec builds and starts with its own commands, such as `make` or `cargo build`.

use super::program::Program;
use super::recipe::{Recipe, StartCommand, StepKind, words};
use super::sources::Sources;
use super::tools::{self, Tools};
use crate::store::Files;
use crate::support::error::Result;

const SHELL_WORDS: &[&str] = &[
    "case", "cd", "command", "do", "done", "elif", "else", "esac", "eval", "exec", "exit",
    "export", "fi", "for", "if", "set", "then", "trap", "ulimit", "umask", "unset", "until",
    "while",
];

/// Finds the programs that the spec's commands name, so that a missing one is the grader's fault.
pub fn add_own_commands(tools: &mut Tools, program: &Program) -> Result<()> {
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

pub fn by_own_commands(sources: &Sources) -> Recipe {
    // The spec's `run` takes the place of this.
    let no_command = StartCommand::plain(Vec::new());
    let Some(script) = &sources.program.build else {
        return sources.recipe(None, sources.files.clone(), no_command);
    };

    let mut keep: Vec<&str> = sources.program.keep.iter().map(String::as_str).collect();
    if keep.is_empty() {
        keep.push("**/*");
    }
    let command = words![["/bin/sh", "-c", script]];
    let step = sources.step(
        StepKind::Custom,
        command,
        sources.files.clone(),
        Vec::new(),
        &keep,
    );
    sources.recipe(Some(step), Files::new(), no_command)
}

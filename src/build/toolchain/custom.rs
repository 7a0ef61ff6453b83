//! Programs that the spec builds and starts with its own commands, such as `make` or `cargo build`.

use crate::build::language::Program;
use crate::build::recipe::{Recipe, Sources, StepKind, words};
use crate::build::tools::{self, Tools};
use crate::store::Files;
use crate::support::error::Result;

#[rustfmt::skip]
const SHELL_WORDS: &[&str] = &[
    "case", "cd", "command", "do", "done", "elif", "else", "esac", "eval", "exec", "exit", "export", "fi", "for", "if",
    "set", "then", "trap", "ulimit", "umask", "unset", "until", "while",
];

/// Finds the programs that the spec's commands name, so that a missing one is the grader's fault.
pub fn add_commands(tools: &mut Tools, program: &Program) -> Result<()> {
    let script = program
        .build
        .as_deref()
        .unwrap_or_default()
        .replace('\n', " ; ");
    let script = shlex::split(&script).unwrap_or_default();
    let commands = script.split(|word| ["&&", "||", "|", ";"].contains(&word.as_str()));
    for name in commands
        .chain(program.run.as_deref())
        .filter_map(<[String]>::first)
    {
        let is_name = name
            .chars()
            .all(|c| c.is_alphanumeric() || "+-._".contains(c))
            && name.starts_with(char::is_alphabetic);
        if name.starts_with('/')
            || (is_name && !SHELL_WORDS.contains(&name.as_str()) && !tools.has(name))
        {
            tools.add(&tools::find(name, "The spec's commands need it")?);
        }
    }
    Ok(())
}

pub fn plan(sources: &Sources) -> Recipe {
    let Some(script) = &sources.program.build else {
        return sources.recipe(None, sources.pool.clone(), Vec::new(), false);
    };
    let mut keep: Vec<&str> = sources.program.keep.iter().map(String::as_str).collect();
    if keep.is_empty() {
        keep.push("**/*");
    }
    let step = sources.step(
        StepKind::Custom,
        words![["/bin/sh", "-c", script]],
        sources.pool.clone(),
        Vec::new(),
        &keep,
    );
    sources.recipe(Some(step), Files::new(), Vec::new(), false)
}

//! Starts a program with its inputs, and shows a student how to do the same.

use crate::check::run::{Finished, Input, Subject};
use crate::results::{Judged, Status, Verdict};
use crate::sandbox::Stream;
use crate::store::{Blob, Files};
use crate::support::error::Result;
use crate::support::text;
use crate::support::units::Size;
use serde::{Deserialize, Serialize};

/// The longest input that is spelt out in a command.
const MAX_INLINE_INPUT: u64 = 120;

#[derive(Clone, Serialize, Deserialize)]
pub struct Launch {
    pub args: Vec<String>,
    pub stdin: Option<Blob>,
    /// The file that stdin came from, for the command that repeats the run.
    pub stdin_name: Option<String>,
    pub files: Files,
}

/// One of the launches that a table comes to.
pub struct Variant {
    pub name: Option<String>,
    pub launch: Launch,
    /// The NAME.out or NAME.ans of a pair.
    pub answer: Option<Blob>,
}

impl Variant {
    pub fn new(name: Option<String>, launch: Launch) -> Variant {
        Variant {
            name,
            launch,
            answer: None,
        }
    }
}

impl Launch {
    /// Unless the spec caps the program's output, the cap scales with the `expected` bytes.
    pub fn run(&self, subject: &Subject, expected: u64) -> Judged<Finished> {
        let mut limits = subject.limits;
        limits.output.get_or_insert(Size(2 * expected + (1 << 20)));

        let input = Input {
            args: &self.args,
            stdin: self.stdin.as_ref(),
            files: Some(&self.files),
            ..Input::default()
        };
        subject.run(&input, limits)
    }

    /// The verdict of a run. A failure gets the input that caused it, and a command to repeat it.
    pub fn conclude(&self, finished: &Finished, judged: Judged<()>) -> Result<Verdict> {
        let Err(failure) = judged else {
            return Ok(Verdict::passed());
        };

        let mut verdict = *failure;
        if !matches!(verdict.status(), Status::Wrong | Status::GraderError) {
            let start = finished.run.start(Stream::Stdout, 400)?;
            let lines = first_lines(&start, finished.run.len(Stream::Stdout), 3);
            verdict = verdict.lines("its output began", lines);
        }
        if let Some(stdin) = &self.stdin {
            verdict = verdict.lines("input", first_lines(&stdin.start(1 << 16)?, stdin.len, 6));
        }
        let command = self.shell_command(&finished.command)?;
        Ok(verdict.lines("to repeat", vec![text::clip(command, 400)]))
    }

    fn shell_command(&self, words: &[String]) -> Result<String> {
        let command = quoted(words);
        let mut line = match (&self.stdin_name, &self.stdin) {
            (Some(name), _) => format!("{command} < {}", quote(name)),
            (None, Some(stdin)) if stdin.len > MAX_INLINE_INPUT => format!("{command} < INPUT"),
            (None, Some(stdin)) if stdin.len > 0 => {
                format!("printf {} | {command}", printf_arguments(&stdin.bytes()?))
            }
            (None, _) => command,
        };
        if !self.files.is_empty() {
            line += &format!("    # beside {}", text::list(self.files.keys()));
        }
        Ok(line)
    }
}

/// At most so many lines of a stream of `whole_len` bytes, of which `start` is the first part.
fn first_lines(start: &[u8], whole_len: u64, most: usize) -> Vec<String> {
    let mut lines = text::head(start, most, 80);
    if whole_len > start.len() as u64 {
        lines.truncate(most);
        lines.push(text::CUT.into());
    }
    lines
}

/// A command, as a shell would take it.
pub fn quoted(words: &[String]) -> String {
    Vec::from_iter(words.iter().map(|word| quote(word))).join(" ")
}

fn quote(word: &str) -> String {
    shlex::try_quote(word).map_or(word.to_owned(), String::from)
}

/// The arguments from which `printf` prints exactly these bytes.
fn printf_arguments(bytes: &[u8]) -> String {
    let mut format = String::new();
    for &byte in bytes {
        match byte {
            b'\n' => format += "\\n",
            b'%' => format += "%%",
            b' '..=b'~' if byte != b'\'' && byte != b'\\' => format.push(char::from(byte)),
            _ => format += &format!("\\{byte:03o}"),
        }
    }

    let end_of_options = if bytes.starts_with(b"-") { "-- " } else { "" };
    format!("{end_of_options}'{format}'")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_stays_text_in_the_command_that_repeats_it() {
        assert_eq!(printf_arguments(b"1 2\n"), r"'1 2\n'");
        assert_eq!(printf_arguments(b"-5% '\\\xff"), r"-- '-5%% \047\134\377'");
    }
}

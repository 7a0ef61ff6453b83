//! Starts a program with its inputs, and shows a student how to do the same.

use crate::check::run::{Finished, Input, Replay, Subject};
use crate::results::{Judged, Verdict};
use crate::store::{Blob, Files};
use crate::support::error::Result;
use crate::support::text;
use crate::support::units::Size;
use serde::{Deserialize, Serialize};

/// The longest input that is spelt out in a command.
const MAX_INLINE_INPUT: u64 = 120;

/// The longest input that is read whole, to see how it ends.
const MAX_READ: u64 = 4 << 20;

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

    /// The verdict of a run. A failure gets what was printed, the input that caused it, and a
    /// command to repeat it.
    pub fn conclude(&self, finished: &Finished, judged: Judged<()>) -> Result<Verdict> {
        let mut verdict = match judged {
            Ok(()) => Verdict::passed(),
            Err(failure) => self.with_context(*failure, finished)?,
        };
        verdict.answer = finished.answer()?;
        Ok(verdict)
    }

    fn with_context(&self, failure: Verdict, finished: &Finished) -> Result<Verdict> {
        let mut verdict = finished.with_what_it_printed(failure)?;
        if let Some(stdin) = &self.stdin {
            let title = match self.lacks_last_line_end()? {
                true => "input, whose last line has no line end",
                false => "input",
            };
            let lines = text::as_printed(&stdin.start(1 << 16)?, stdin.len, 6);
            verdict = verdict.lines(title, lines);
        }

        let command = text::clip(self.shell_command(&finished.command)?, 400);
        Ok(verdict
            .lines("to repeat", vec![command])
            .of_size(self.size()))
    }

    pub fn replay(&self, subject: &Subject) -> Replay {
        Replay {
            args: self.args.clone(),
            stdin: self.stdin.clone(),
            files: self.files.clone(),
            ..Replay::of(subject)
        }
    }

    fn size(&self) -> usize {
        let blobs = self.stdin.iter().chain(self.files.values());
        let args = self.args.iter().map(|arg| arg.len() + 1);
        blobs.map(|blob| blob.len as usize).chain(args).sum()
    }

    fn lacks_last_line_end(&self) -> Result<bool> {
        match &self.stdin {
            Some(stdin) if (1..=MAX_READ).contains(&stdin.len) => {
                Ok(!stdin.bytes()?.ends_with(b"\n"))
            }
            _ => Ok(false),
        }
    }

    fn shell_command(&self, words: &[String]) -> Result<String> {
        let command = text::shell_words(words);
        let mut line = match (&self.stdin_name, &self.stdin) {
            (Some(name), _) => format!("{command} < {}", text::shell_word(name)),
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

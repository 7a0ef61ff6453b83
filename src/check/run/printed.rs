//! Shows students what their code printed in a run that failed.

use super::runner::Finished;
use crate::results::{Crash, Mistake, OutputMistake, Reason, Status, Target, Verdict};
use crate::sandbox::Stream;
use crate::store::Digest;
use crate::support::error::Result;
use crate::support::text;
use regex::Regex;
use std::sync::LazyLock;

/// The most lines of each stream that are shown.
const LINES: usize = 8;

/// So much of a stream is read, to show it or to know it again.
const READ: u64 = 1 << 16;

/// The first line of what a runtime or a sanitizer says as it ends a program.
static LAST_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"Traceback \(most recent call last\):",
        r"Exception in thread ",
        r"\nthread '[^\n]*' [^\n]*panicked at ",
        r"terminate called ",
        r"\S+: \S+:\d+: [^\n]*: Assertion ",
        r"AddressSanitizer:DEADLYSIGNAL",
        r"={20,}\n==\d+==",
        r"==\d+==",
        r"\S+:\d+:\d+: runtime error: ",
    ];
    Regex::new(&forms.join("|")).expect("a valid pattern")
});

/// The ends of both streams.
#[derive(Clone, Default)]
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Printed {
    pub fn is_empty(&self) -> bool {
        self.stdout.is_empty() && self.stderr.is_empty()
    }

    pub fn add_to(&self, verdict: Verdict) -> Verdict {
        verdict
            .lines("it printed", last_lines(&self.stdout))
            .lines("it printed on stderr", last_lines(&self.stderr))
    }
}

fn last_lines(printed: &str) -> Vec<String> {
    text::tail(printed.trim_matches('\n').as_bytes(), LINES, 160)
}

/// What a program printed on stderr by itself. Its runtime's last words are explained elsewhere.
pub fn own_words(stderr: &str) -> &str {
    let end = LAST_WORDS
        .find(stderr)
        .map_or(stderr.len(), |it| it.start());
    &stderr[..end]
}

impl Finished {
    pub fn printed(&self) -> Result<Printed> {
        let (stdout, stderr) = (
            self.run.tail(Stream::Stdout)?,
            self.run.tail(Stream::Stderr)?,
        );
        if self.is_on_terminal {
            return Ok(Printed {
                stdout: own_words(&stdout).into(),
                stderr: String::new(),
            });
        }
        let stderr = own_words(&stderr).into();
        Ok(Printed { stdout, stderr })
    }

    /// A hash by which the same output is known again.
    pub fn answer(&self) -> Result<Option<String>> {
        let (start, len) = (
            self.run.start(Stream::Stdout, READ)?,
            self.run.len(Stream::Stdout),
        );
        Ok((len > 0).then(|| format!("{:x}+{len}", Digest::of_bytes(&start).number())))
    }

    /// For a program whose answer is what it prints: adds each stream that is not shown already.
    pub fn with_what_it_printed(&self, mut failure: Verdict) -> Result<Verdict> {
        let (stdout, len) = (
            self.run.start(Stream::Stdout, READ)?,
            self.run.len(Stream::Stdout),
        );
        let is_one_short_line = len < 32 && !stdout.trim_ascii_end().contains(&b'\n');
        let is_shown = match compared(&failure.reason) {
            Some((Target::Stdout, is_shown_whole)) => is_shown_whole || is_one_short_line,
            _ => false,
        };
        if !is_shown {
            let most = match failure.status() {
                Status::OutputLimit => 3,
                _ => LINES,
            };
            failure = failure.lines("it printed", text::as_printed(&stdout, len, most));
        }

        if matches!(compared(&failure.reason), Some((Target::Stderr, _))) {
            return Ok(failure);
        }
        // A program that printed the words of a runtime, and was not ended by it, meant them.
        let stderr = self.run.tail(Stream::Stderr)?;
        let own = match failure.reason {
            Reason::Wrong(_) | Reason::Crashed(Crash::Signal(_)) => &stderr,
            _ => own_words(&stderr),
        };
        Ok(failure.lines("it printed on stderr", last_lines(own)))
    }
}

/// The stream whose difference a reason explains, and whether the explanation shows its start.
fn compared(reason: &Reason) -> Option<(&Target, bool)> {
    match reason {
        Reason::Wrong(Mistake::Output(mistake)) => match mistake {
            OutputMistake::Differs { target, .. } => Some((target, false)),
            OutputMistake::NoPatternMatch(target, _) => Some((target, true)),
            OutputMistake::Prompt { .. } => Some((&Target::Stdout, true)),
            _ => None,
        },
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_runtimes_last_words_are_not_the_programs_own() {
        for last_words in [
            "Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 3\n",
            "Exception in thread \"main\" java.lang.Error\n",
            "\nthread 'main' (7) panicked at a.rs:4:5:\nno\n",
            "=================================\n==7==ERROR: AddressSanitizer: SEGV\n",
        ] {
            assert_eq!(own_words(&format!("n is 3\n{last_words}")), "n is 3\n");
        }
    }
}

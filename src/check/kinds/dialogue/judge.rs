//! A frozen dialogue, and how a session is held to it.

use super::contains::contains;
use super::screen;
use crate::check::kinds::output::{Comparison, explain, stray_in};
use crate::check::run::{Finished, Input, Subject};
use crate::results::{DialogueFault, Judged, OutputMistake, Target, Verdict};
use crate::sandbox::{END_OF_INPUT, End, Stream, Wiring};
use crate::store::{Blob, Files};
use crate::support::text::{clip, head, shell_words};
use crate::support::units::Size;
use serde::{Deserialize, Serialize};

/// After the last step input ends so many times, before the program is taken to ask for ever.
const ENDS: usize = 10;

/// Unless the spec says otherwise.
const OUTPUT: Size = Size::mib(1);

#[derive(Clone, Serialize, Deserialize)]
pub struct Dialogue {
    pub(super) args: Vec<String>,
    pub(super) files: Files,
    pub(super) steps: Vec<Step>,
    /// `None` accepts any.
    pub(super) exit_code: Option<i32>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    /// The keys that are typed, with the last.
    Send(String),
    Expect(Expectation),
    /// The dialogue ends there.
    AsksAgain,
    /// The dialogue ends there, and input does not.
    Exits,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Expectation {
    pub text: String,
    pub comparison: Comparison,
    /// The text only has to be in the output.
    pub is_part: bool,
    /// What a report has in the place of a pattern.
    pub shown: Option<String>,
}

/// One run of the program.
struct Session<'a> {
    subject: &'a Subject<'a>,
    finished: &'a Finished,
    printed: &'a [u8],
    typed: &'a [String],
}

impl Dialogue {
    pub(super) fn typed(&self) -> Vec<String> {
        let mut typed = Vec::new();
        for step in &self.steps {
            if let Step::Send(keys) = step {
                typed.push(keys.clone());
            }
        }
        typed
    }

    pub(super) fn verdict(&self, subject: &Subject) -> Judged<Verdict> {
        let mut typed = self.typed();
        let sent = typed.len();
        let is_cut_short = matches!(self.steps.last(), Some(Step::AsksAgain | Step::Exits));
        typed.resize(
            sent + if is_cut_short { 1 } else { ENDS },
            END_OF_INPUT.into(),
        );

        let input = Input {
            args: &self.args,
            files: Some(&self.files),
            wiring: Wiring::Terminal(&typed),
            ..Input::default()
        };
        let mut limits = subject.limits;
        limits
            .output
            .get_or_insert(Size(OUTPUT.0 + 2 * self.expected_bytes()));
        let finished = subject.run(&input, limits)?;

        let mut printed = finished.run.bytes(Stream::Stdout)?;
        let session = Session {
            subject,
            finished: &finished,
            printed: &printed,
            typed: &typed,
        };
        let Err((failure, waits_shown)) = self.examine(&session) else {
            return Ok(Verdict::passed());
        };

        // What came after the failure would only distract.
        let waits = &finished.run.waits;
        if let Some(&end) = waits.get(waits_shown) {
            printed.truncate(end as usize);
        }
        let mut lines = vec![format!("$ {}", clip(shell_words(&finished.command), 200))];
        lines.extend(screen::lines(
            &printed,
            &typed,
            &waits[..waits_shown.min(waits.len())],
        ));
        let size = typed[..sent].iter().map(String::len).sum();
        Ok(failure.lines("on the screen", lines).of_size(size))
    }

    fn expected_bytes(&self) -> u64 {
        let lengths = self.steps.iter().map(|step| match step {
            Step::Expect(expectation) => expectation.text.len() as u64,
            Step::Send(_) | Step::AsksAgain | Step::Exits => 0,
        });
        lengths.sum()
    }

    /// A failure comes with the number of lines that had been typed by then.
    fn examine(&self, session: &Session) -> Result<(), (Box<Verdict>, usize)> {
        let mut sent = 0;
        for step in &self.steps {
            let judged = match step {
                Step::Send(_) | Step::AsksAgain => session.has_asked(sent),
                Step::Expect(expectation) => session.has_printed(sent, expectation),
                Step::Exits => session.has_ended(self.exit_code),
            };
            judged.map_err(|failure| (failure, sent))?;

            match step {
                Step::AsksAgain => {
                    return session
                        .finished
                        .kept_to_its_work(session.subject)
                        .map_err(|it| (it, sent));
                }
                Step::Exits => return Ok(()),
                Step::Send(_) => sent += 1,
                Step::Expect(_) => {}
            }
        }
        session
            .has_ended(self.exit_code)
            .map_err(|failure| (failure, sent + 1))
    }
}

impl Session<'_> {
    /// Whether it waited for input after so many lines.
    fn has_asked(&self, sent: usize) -> Judged<()> {
        if self.finished.run.waits.len() > sent {
            return Ok(());
        }
        self.finished.survived(self.subject)?;

        let last = sent.checked_sub(1).map(|it| &self.typed[it]);
        let after = last.map(|it| clip(it.trim_end_matches('\n'), 60));
        Verdict::of(DialogueFault::DidNotAsk { after }).fail()
    }

    /// Judges what it printed after so many lines, up to its next wait or its end.
    fn has_printed(&self, sent: usize, expectation: &Expectation) -> Judged<()> {
        let waits = &self.finished.run.waits;
        let start = sent.checked_sub(1).map_or(0, |it| waits[it] as usize);
        let end = waits
            .get(sent)
            .map_or(self.printed.len(), |it| *it as usize);
        let got = self.printed.get(start..end).unwrap_or_default();

        let Some(mistake) = expectation.mistake_in(got)? else {
            return Ok(());
        };
        // A crash says more than the output that it cut short.
        if waits.len() == sent {
            self.finished.survived(self.subject)?;
        } else if self.typed[sent] == END_OF_INPUT {
            return mistake
                .text("The program was then waiting for more input.")
                .fail();
        }
        mistake.fail()
    }

    fn has_ended(&self, wanted: Option<i32>) -> Judged<()> {
        let (finished, run) = (self.finished, &self.finished.run);
        if run.waits.len() == self.typed.len() {
            return Verdict::of(DialogueFault::StillAsks).fail();
        }

        // An uncaught error is no crash if its exit code is just what the check asks for.
        let is_as_wanted =
            wanted.is_some_and(|it| run.end == End::Exited(it)) && finished.leak_checker.is_none();
        if is_as_wanted {
            return finished.kept_to_its_work(self.subject);
        }
        let got = finished.survived(self.subject)?;
        finished.did_not_leak(self.subject)?;
        match wanted {
            Some(wanted) if got != wanted => {
                Verdict::of(OutputMistake::ExitCode { got, wanted }).fail()
            }
            _ => finished.leaks_were_checked(),
        }
    }
}

impl Expectation {
    fn mistake_in(&self, got: &[u8]) -> Judged<Option<Verdict>> {
        if self.is_part {
            let is_there = contains(&String::from_utf8_lossy(got), &self.text, &self.comparison);
            let wanted = clip(self.shown.as_ref().unwrap_or(&self.text), 80);
            return Ok((!is_there).then(|| Verdict::of(DialogueFault::Lacks { wanted })));
        }

        let difference = self.difference(got)?;
        let (Some(shown), Some(_)) = (&self.shown, &difference) else {
            return Ok(difference);
        };
        let verdict = unlike(shown.trim_end_matches('\n'));

        // The screen would look right.
        let (pattern, got) = (Blob::new(self.text.as_bytes()), Blob::new(got));
        Ok(Some(match stray_in(&got, &pattern, &self.comparison)? {
            Some(stray) => verdict.text(format!("All that is wrong is that {stray}.")),
            None => verdict,
        }))
    }

    fn difference(&self, got: &[u8]) -> Judged<Option<Verdict>> {
        let (expected, got) = (Blob::new(self.text.as_bytes()), Blob::new(got));
        Ok(explain(&Target::Stdout, &self.comparison, &expected, &got)?)
    }
}

fn unlike(shown: &str) -> Verdict {
    if shown.contains('\n') {
        let lines = head(shown.as_bytes(), 20, 200);
        return Verdict::of(DialogueFault::UnlikeLines).lines("it should be like", lines);
    }
    let shown = clip(shown, 120);
    Verdict::of(DialogueFault::Unlike { shown })
}

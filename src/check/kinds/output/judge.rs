//! A case of an `output` check, and how a run is held to it.

use super::compare::{Comparison, Mode};
use super::diff;
use crate::check::launch::Launch;
use crate::check::run::{Finished, Subject};
use crate::results::{GraderFault, Judged, OutputMistake, Points, Status, Target, Verdict};
use crate::sandbox::{End, Stream};
use crate::store::Blob;
use crate::support::decoding::{self, SavedAs};
use crate::support::error::Result;
use serde::{Deserialize, Serialize};

/// How many further mistakes are named after the first.
const MORE_NAMED: usize = 3;

/// The longest answer that is tried in another encoding, which needs it whole in memory.
const MAX_RECODED: u64 = 16 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Output {
    pub(super) launch: Launch,
    pub(super) expected: Vec<(Target, Blob)>,
    /// `None` accepts any.
    pub(super) exit_code: Option<i32>,
    pub(super) comparison: Comparison,
    pub(super) near_miss: Option<Points>,
    /// The answers' bytes are meant, even if they are not UTF-8.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_verbatim: bool,
}

impl Output {
    pub(super) fn answers_for(&self, target: &Target) -> usize {
        self.expected
            .iter()
            .filter(|(own, _)| own == target)
            .count()
    }

    pub(super) fn verdict(&self, subject: &Subject) -> Judged<Verdict> {
        let longest = self.expected.iter().map(|(_, answer)| answer.len).max();
        let finished = self.launch.run(subject, longest.unwrap_or(0))?;
        let judged = self.examine(subject, &finished);
        Ok(self.launch.conclude(&finished, judged)?)
    }

    fn examine(&self, subject: &Subject, finished: &Finished) -> Judged<()> {
        let got = self.exit_code_of(subject, finished)?;
        finished.did_not_leak(subject)?;

        let mut mistakes = Vec::new();
        for (target, expected) in &self.expected {
            mistakes.extend(self.compare(finished, target, expected)?);
        }

        if let Some(wanted) = self.exit_code
            && got != wanted
        {
            mistakes.push(Verdict::of(OutputMistake::ExitCode { got, wanted }));
        }

        match self.worst_of(mistakes) {
            Some(verdict) => verdict.fail(),
            None => finished.leaks_were_checked(),
        }
    }

    /// An uncaught error is no crash if its exit code is just what the check asks for.
    fn exit_code_of(&self, subject: &Subject, finished: &Finished) -> Judged<i32> {
        if let Some(wanted) = self.exit_code
            && finished.run.end == End::Exited(wanted)
            && finished.leak_checker.is_none()
        {
            finished.kept_to_its_work(subject)?;
            return Ok(wanted);
        }
        finished.survived(subject)
    }

    /// `None` if the target is right.
    fn compare(
        &self,
        finished: &Finished,
        target: &Target,
        expected: &Blob,
    ) -> Result<Option<Verdict>> {
        // Most outputs are right to the byte, and need not be copied.
        if *target == Target::Stdout
            && self.comparison.mode != Mode::Pattern
            && finished.run.printed_exactly(Stream::Stdout, expected)
        {
            return Ok(None);
        }

        let Some(got) = read_target(finished, target)? else {
            let verdict = Verdict::of(OutputMistake::NotWritten(target.clone()));
            return Ok(Some(verdict.text("It must be a plain file, not a link.")));
        };
        let mistake = diff::explain(target, &self.comparison, expected, &got)?;
        if mistake.is_some() && self.is_right_but_for_encoding(expected, &got)? {
            return Ok(Some(Verdict::of(GraderFault::AnswerNotUtf8)));
        }
        Ok(mistake)
    }

    fn is_right_but_for_encoding(&self, expected: &Blob, got: &Blob) -> Result<bool> {
        if self.is_verbatim || expected.len > MAX_RECODED {
            return Ok(false);
        }

        let bytes = expected.bytes()?;
        if SavedAs::of(&bytes) != SavedAs::Windows1252 {
            return Ok(false);
        }
        let meant = Blob::new(decoding::decode(&bytes));
        Ok(self.comparison.first_difference(&meant, got)?.is_none())
    }

    /// The first mistake that is no near miss, or else the first. It names the others too.
    fn worst_of(&self, mut mistakes: Vec<Verdict>) -> Option<Verdict> {
        mistakes.sort_by_key(|it| (it.status() == Status::GraderError, it.reason.is_near_miss()));
        let mut mistakes = mistakes.into_iter();

        let mut worst = mistakes.next()?;
        if worst.reason.is_near_miss() {
            worst.partial = self.near_miss;
        }
        for other in mistakes.take(MORE_NAMED) {
            worst = worst.text(format!("Also, {}.", other.reason));
        }
        Some(worst)
    }
}

/// `None` for a file that was not written.
pub fn read_target(finished: &Finished, target: &Target) -> Result<Option<Blob>> {
    match target {
        Target::Stdout => finished.run.output(Stream::Stdout).map(Some),
        Target::Stderr => finished.run.output(Stream::Stderr).map(Some),
        Target::File(name) => finished.run.file(name),
    }
}

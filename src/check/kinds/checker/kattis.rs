//! How an output validator of Kattis's problem package format is called, and what it says.

use crate::check::run::Finished;
use crate::results::{GraderFault, Judged, Mistake, Points, Verdict};
use crate::store::{Blob, Files};
use crate::support::text;
use serde::{Deserialize, Serialize};

const ACCEPTS: i32 = 42;
const REJECTS: i32 = 43;

const FEEDBACK: &str = "fairmark-feedback/";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Validator {
    /// It talks to the program while that runs.
    pub is_interactive: bool,
    /// What `score.txt` holds for the best answer.
    pub best_score: f64,
    /// No student sees the check's report, so that may have what is meant for judges.
    pub is_hidden: bool,
}

impl Validator {
    /// Its first three arguments. The folder that they name is added to `files`.
    pub fn arguments(input: String, answer: String, files: &mut Files) -> Vec<String> {
        files.insert(format!("{FEEDBACK}.keep"), Blob::new(""));
        vec![input, answer, FEEDBACK.into()]
    }

    pub fn verdict(&self, finished: &Finished, code: i32) -> Judged<()> {
        let share = match code {
            ACCEPTS => self.share(finished)?,
            REJECTS => Points::ZERO,
            _ => return Verdict::of(GraderFault::CheckerExited { code }).fail(),
        };
        if share == Points::ONE {
            return Ok(());
        }

        let mut message = written(finished, "teammessage.txt")?.unwrap_or_default();
        if message.trim().is_empty() && code == ACCEPTS {
            message = "the checker accepts the output, with less than the best score".into();
        }
        let verdict = rejection(share, &message);
        let for_judges = if self.is_hidden {
            written(finished, "judgemessage.txt")?
        } else {
            None
        };
        verdict
            .lines(
                "for staff",
                text::tail(for_judges.unwrap_or_default().as_bytes(), 6, 200),
            )
            .fail()
    }

    fn share(&self, finished: &Finished) -> Judged<Points> {
        for (file, most) in [
            ("score_multiplier.txt", 1.0),
            ("score.txt", self.best_score),
        ] {
            let Some(score) = written(finished, file)? else {
                continue;
            };
            let share = score
                .trim()
                .parse()
                .ok()
                .and_then(|it: f64| Points::share(it / most));
            let unclear = GraderFault::ScoreOutOfRange {
                score: text::clip(score.trim(), 40),
            };
            return share.map_or_else(|| Verdict::of(unclear).fail(), Ok);
        }
        Ok(Points::ONE)
    }
}

fn written(finished: &Finished, name: &str) -> Judged<Option<String>> {
    let file = finished.run.file(&format!("{FEEDBACK}{name}"))?;
    Ok(file.map(|it| it.text()).transpose()?)
}

/// The verdict of a checker of any protocol that gives less than all.
pub fn rejection(share: Points, message: &str) -> Verdict {
    let mut lines = text::head(message.trim().as_bytes(), 10, 200).into_iter();
    let message = lines.next();
    let mut verdict = Verdict::of(Mistake::Rejected { message }).lines("", lines.collect());
    if share > Points::ZERO {
        verdict.partial = Some(share);
    }
    verdict
}

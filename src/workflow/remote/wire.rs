//! The JSON of the server's `/api`. A student's pages are drawn from the same values.

use crate::course::Counts;
use crate::support::text::count;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// What stands between the server's address and the secret, in a personal link.
pub const LINK_PATH: &str = "/sign-in/";

/// In a handout that came from a server, this file holds a [`Source`].
pub const SOURCE_FILE: &str = ".fairmark/server.json";

#[derive(Serialize, Deserialize)]
pub struct Source {
    pub format: u32,
    pub url: String,
}

impl Source {
    pub const FORMAT: u32 = 1;
}

#[derive(Serialize, Deserialize)]
pub struct Problem {
    pub error: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    pub course: String,
    pub id: String,
    /// It goes in the header `Authorization: Bearer`.
    pub secret: String,
}

#[derive(Serialize, Deserialize)]
pub struct Overview {
    pub course: String,
    pub id: String,
    /// `None` if the student never had any.
    pub late_days_left: Option<u32>,
    pub assignments: Vec<Summary>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    Upcoming,
    Open,
    Published,
}

#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub name: String,
    pub phase: Phase,
    /// Only while that is still to come.
    pub opens: Option<Timestamp>,
    /// The student's own.
    pub deadline: Option<Timestamp>,
    pub is_extended: bool,
    pub attempt_count: usize,
    /// The final score in words, once it is published.
    pub mark: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Details {
    pub summary: Summary,
    /// The names of all who share these attempts.
    pub members: Vec<String>,
    /// Those to hand in, in words.
    pub files_text: String,
    /// There is a handout for each.
    pub languages: Vec<String>,
    /// In bytes.
    pub max_upload: u64,
    pub counts: Counts,
    pub cost_of_lateness: Option<String>,
    /// How many this assignment may take.
    pub max_late_days: u32,
    /// What it would cost to hand in now, unless that is on time.
    pub lateness_now: Option<String>,
    pub tokens: Option<Tokens>,
    /// The oldest first.
    pub attempts: Vec<AttemptLine>,
    /// The report on the published mark, as text.
    pub report: Option<String>,
    pub requests: Vec<RegradeRequest>,
}

impl Details {
    /// Which attempt counts, and what lateness costs, in sentences.
    pub fn terms(&self) -> Vec<String> {
        let mut terms = vec![match self.counts {
            Counts::Latest => "Your latest attempt counts.".to_owned(),
            Counts::Best => "Your best attempt counts. Which that is shows with your mark.".into(),
        }];
        terms.extend(self.cost_of_lateness.clone());
        if self.max_late_days > 0 {
            let days = count(self.max_late_days as usize, "late day");
            terms.push(format!("Before that, you spend up to {days}."));
        }
        terms
    }

    /// The number of the attempt that counts, if it was on time and a late one would replace it.
    pub fn timely_attempt_at_stake(&self) -> Option<usize> {
        let counted = self.attempts.iter().find(|it| it.is_counted)?;
        let late_work_counts = self.counts == Counts::Latest && self.cost_of_lateness.is_some();
        (late_work_counts && counted.lateness.is_none()).then_some(counted.number)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Tokens {
    pub left: u32,
    pub of: u32,
    /// When `left` next goes up.
    pub next: Option<Timestamp>,
    pub needs_public: bool,
}

impl Tokens {
    pub fn in_words(&self) -> String {
        format!(
            "{} of {} left",
            self.left,
            count(self.of as usize, "release token")
        )
    }
}

#[derive(Serialize, Deserialize)]
pub struct AttemptLine {
    pub receipt: u64,
    /// Its place among the team's receipts, from 1.
    pub number: usize,
    pub at: Timestamp,
    pub sender: String,
    pub files: Vec<String>,
    pub hash: String,
    pub progress: Progress,
    /// Where the best counts, this is false for all until the marks are published.
    pub is_counted: bool,
    pub lateness: Option<String>,
}

/// Of the public checks.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(tag = "state", content = "score_text", rename_all = "kebab-case")]
pub enum Progress {
    Waiting,
    /// With the score that they settle, such as `7/10` or `7/10 so far`.
    Graded(String),
    Withheld,
}

#[derive(Serialize, Deserialize)]
pub struct AttemptDetails {
    pub assignment: String,
    pub line: AttemptLine,
    /// The number of the attempt that was on time, if this late one counts in its place.
    pub replaces_timely: Option<usize>,
    /// The number of an earlier attempt with a better public score, if this one counts in its place.
    pub replaces_better: Option<usize>,
    /// The final score in words, once it is published. It may be that of another attempt.
    pub mark: Option<String>,
    /// How many hand-ins' public checks come first.
    pub ahead: usize,
    /// The public results, as text.
    pub report: Option<String>,
    pub tokens: Option<Tokens>,
    /// What came of the last request for one.
    pub token: Option<TokenState>,
}

impl AttemptDetails {
    /// How to undo it, if it has replaced an attempt that was on time.
    pub fn way_back(&self) -> Option<String> {
        if self.mark.is_some() {
            return None;
        }
        let number = self.replaces_timely?;
        Some(format!(
            "It replaces attempt {number}, which was on time. To go back to that one at no cost, \
             hand in its files again."
        ))
    }

    pub fn step_back(&self) -> Option<String> {
        let number = self.replaces_better?;
        Some(format!(
            "This attempt counts now, though attempt {number} did better in the public checks. \
             To go back to that one, hand in its files again."
        ))
    }

    pub fn is_settled(&self) -> bool {
        self.line.progress != Progress::Waiting && !matches!(self.token, Some(TokenState::Waiting))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "kebab-case")]
pub enum TokenState {
    Waiting,
    /// `revealed` is empty if the request was refused.
    Answered {
        message: String,
        revealed: Vec<String>,
    },
}

#[derive(Serialize, Deserialize)]
pub struct RegradeRequest {
    pub at: Timestamp,
    pub text: String,
    pub answer: Option<String>,
}

//! Release tokens: a student spends one to learn, in part, how the release tests went.

mod gradescope;
mod ledger;

pub use gradescope::Metadata;
pub use ledger::Ledger;

use crate::results::{Release, Status, Submission, Visibility};
use crate::spec::Tokens;
use crate::support::text::count;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// A file of this name in a hand-in asks for a token, on Gradescope.
pub const REQUEST_FILE: &str = "RELEASE";

/// One token's use.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Spend {
    pub at: Timestamp,
    /// The hash of the files that it was spent on.
    pub files: String,
}

/// Answers one request, made at `now`, and adds to `spends` if it costs a token.
pub fn request(
    terms: &Tokens,
    spends: &mut Vec<Spend>,
    submission: &Submission,
    now: Timestamp,
) -> Release {
    let (public, known) = (
        submission.clone().up_to(Visibility::Public),
        submission.clone().up_to(Visibility::Release),
    );
    let files = submission.files.clone().unwrap_or_default();
    let is_paid = spends.iter().any(|spend| spend.files == files);
    let has_release_checks = known
        .tests
        .iter()
        .flat_map(|test| &test.checks)
        .any(|check| check.visibility == Visibility::Release);
    let (granted, message) = if known.withheld.is_some() {
        (false, "The grader failed, so no token was spent.")
    } else if !has_release_checks {
        (
            false,
            "This assignment has no release tests, so no token was spent.",
        )
    } else if is_paid {
        (
            true,
            "You spent a token on these very files before, so this is free.",
        )
    } else if terms.needs_public
        && public
            .tests
            .iter()
            .any(|test| test.status != Status::Passed)
    {
        (
            false,
            "The public checks must pass first, so no token was spent.",
        )
    } else if status(terms, spends, now).tokens_left == 0 {
        (false, "You have no token to spend.")
    } else {
        spends.push(Spend { at: now, files });
        (true, "A token was spent.")
    };
    let mut release = status(terms, spends, now);
    (release.spent, release.message) = (
        granted && !is_paid,
        format!("{message} {}", release.message),
    );
    if granted {
        submission.reveal_release(terms.named, &mut release);
    }
    release
}

/// How a student's tokens stand. Each comes back one period after its own use.
pub fn status(terms: &Tokens, spends: &[Spend], now: Timestamp) -> Release {
    let mut returns: Vec<Timestamp> = spends
        .iter()
        .map(|spend| {
            spend
                .at
                .checked_add(terms.period.0)
                .unwrap_or(Timestamp::MAX)
        })
        .filter(|back| *back > now)
        .collect();
    returns.sort();
    let next = returns.get(returns.len().saturating_sub(terms.tokens as usize));
    let tokens_left = terms.tokens.saturating_sub(returns.len() as u32);
    let when = next.map_or(String::new(), |next| {
        let wait = crate::support::units::Time(next.duration_since(now).unsigned_abs());
        format!(
            " The next comes back at {} UTC, in {wait}.",
            next.strftime("%Y-%m-%d %H:%M:%S")
        )
    });
    let message = format!("{} left.{when}", count(tokens_left as usize, "token"));
    Release {
        message,
        tokens_left,
        next_token: next.map(Timestamp::to_string),
        ..Release::default()
    }
}

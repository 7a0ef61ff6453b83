//! The JSON form of submissions and checks, which other programs are written against.
//!
//! It has flags, optional fields and words where the types have enums. Only this file converts
//! between the two.

use super::course::{Received, Release, Standing};
use super::explanation::Explanation;
use super::hand_mark::LineComment;
use super::marks::{CheckResult, Mark, Submission, TestResult, Withheld};
use super::note::Note;
use super::person::Person;
use super::points::Points;
use super::terms::Visibility;
use super::view::{ShownMark, StudentView};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::ops::Not;

/// `Tests` is the list of the staff's tests or of a student's, owned or borrowed.
#[derive(Serialize, Deserialize)]
struct StoredSubmission<Tests> {
    id: String,
    score: Option<Points>,
    max_score: Points,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pending: Option<Points>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    comment: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    line_comments: Vec<LineComment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    withheld: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    language: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notes: Vec<Note>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    guesses: Vec<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    files: Option<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    untouched: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    commit: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    spec: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    people: Vec<Person>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    received: Option<Received>,
    #[serde(default, skip_serializing_if = "Not::not")]
    absent: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    standing: Option<Standing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    regrade_failed: Option<String>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    undecided: Option<Points>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    release: Option<Release>,
    tests: Tests,
}

impl Serialize for Submission {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = StoredSubmission {
            id: self.id.clone(),
            score: self.score(),
            max_score: self.max_score,
            pending: self.pending(),
            comment: self.comment.clone(),
            line_comments: self.line_comments.clone(),
            withheld: self.withheld().map(Withheld::to_string),
            language: self.language.clone(),
            notes: self.notes.clone(),
            guesses: Note::places_of_guesses(&self.notes),
            files: self.files.clone(),
            untouched: self.is_untouched,
            commit: self.commit.clone(),
            spec: self.spec.clone(),
            people: self.people.clone(),
            received: self.received.clone(),
            absent: self.is_absent(),
            standing: self.standing.clone(),
            regrade_failed: self.regrade_failed().map(Withheld::to_string),
            undecided: None,
            release: None,
            tests: &self.tests,
        };
        stored.serialize(serializer)
    }
}

impl Serialize for StudentView {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = StoredSubmission {
            id: self.id.clone(),
            score: self.mark().score(),
            max_score: self.max_score,
            pending: self.pending,
            comment: self.comment.clone(),
            line_comments: self.line_comments.clone(),
            withheld: self.mark().withheld().map(str::to_owned),
            language: self.language.clone(),
            notes: self.notes.clone(),
            guesses: Vec::new(),
            files: self.files.clone(),
            untouched: false,
            commit: self.commit.clone(),
            spec: None,
            people: self.people.clone(),
            received: self.received.clone(),
            absent: *self.mark() == ShownMark::Absent,
            standing: self.standing.clone(),
            regrade_failed: None,
            undecided: self.undecided,
            release: self.release.clone(),
            tests: &self.tests,
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Submission {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Submission, D::Error> {
        let stored = StoredSubmission::<Vec<TestResult>>::deserialize(deserializer)?;
        let mark = match stored.score {
            _ if stored.absent => Mark::Absent,
            Some(score) => Mark::Graded {
                score,
                regrade_failed: stored.regrade_failed.map(Withheld::Stored),
            },
            None => Mark::Withheld(Withheld::Stored(stored.withheld.unwrap_or_default())),
        };
        Ok(Submission {
            id: stored.id,
            mark,
            max_score: stored.max_score,
            language: stored.language,
            notes: Note::with_guesses(stored.notes, &stored.guesses),
            files: stored.files,
            is_untouched: stored.untouched,
            commit: stored.commit,
            comment: stored.comment,
            line_comments: stored.line_comments,
            spec: stored.spec,
            people: stored.people,
            received: stored.received,
            standing: stored.standing,
            tests: stored.tests,
        })
    }
}

#[derive(Serialize, Deserialize)]
struct StoredCheck {
    name: String,
    visibility: Visibility,
    #[serde(default = "Points::one", skip_serializing_if = "Points::is_one")]
    weight: Points,
    #[serde(flatten, serialize_with = "Explanation::serialize_with_feedback")]
    explanation: Explanation,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    set_aside: Option<Explanation>,
}

impl Serialize for CheckResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = StoredCheck {
            name: self.name.clone(),
            visibility: self.visibility,
            weight: self.weight,
            explanation: self.verdict.explain(),
            set_aside: self.set_aside.as_ref().map(|own| own.explain()),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for CheckResult {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<CheckResult, D::Error> {
        let stored = StoredCheck::deserialize(deserializer)?;
        Ok(CheckResult {
            name: stored.name,
            visibility: stored.visibility,
            weight: stored.weight,
            verdict: stored.explanation.into(),
            set_aside: stored.set_aside.map(|own| Box::new(own.into())),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::testing;
    use proptest::prelude::*;

    #[test]
    fn each_state_is_read_back_as_that_state() {
        let why = Withheld::Stored("why".into());
        let kept = Mark::Graded {
            score: Points::ONE,
            regrade_failed: Some(why.clone()),
        };
        for mark in [Mark::Absent, Mark::Withheld(why), kept] {
            let submission = Submission::new("ada", mark);
            let json = serde_json::to_string(&submission).unwrap();
            assert_eq!(
                serde_json::from_str::<Submission>(&json).unwrap(),
                submission
            );
        }
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]
        #[test]
        fn a_stored_submission_is_scored_and_written_as_before(graded in testing::submissions()) {
            let json = serde_json::to_string(&graded).unwrap();
            let mut stored: Submission = serde_json::from_str(&json).unwrap();
            prop_assert_eq!(&serde_json::to_string(&stored).unwrap(), &json);

            stored.rescore();
            prop_assert_eq!(&serde_json::to_string(&stored).unwrap(), &json);
        }
    }
}

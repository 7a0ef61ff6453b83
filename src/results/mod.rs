//! The data model of marks. Every report is drawn from it, and from nothing else.

mod allowance;
mod course;
mod points;
mod reason;
mod redact;
mod score;
mod verdict;

pub use allowance::Allowance;
pub use course::{Person, Received, Release, ReleasedTest, Shard, Standing};
pub use points::Points;
pub use reason::SourceMistake;
pub use redact::Reveal;
pub use verdict::{Block, Figure, Judged, Location, Status, Verdict};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use std::ops::Not;
use std::path::PathBuf;

pub const FORMAT: u32 = 1;

/// Who may see a test or a check.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Visibility {
    /// Students run it themselves.
    #[default]
    Public,
    /// Students learn its outcome, in part, for a token.
    Release,
    /// Only staff see it.
    Secret,
}

/// How the checks of a test make its score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Credit {
    /// The test earns what its worst check earns.
    #[default]
    AllOrNothing,
    /// Each check is worth an equal share.
    Proportional,
}

/// What a test is worth, and on which terms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    pub name: String,
    pub max_score: Points,
    pub visibility: Visibility,
    pub extra: bool,
    pub credit: Credit,
    /// Earlier tests that must pass for this one to count.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    pub assignment: String,
    /// The layers of the sandbox that held.
    #[serde(default)]
    pub sandbox: Vec<String>,
    /// All that a student may not see has been taken out.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub redacted: bool,
    /// The students' pages show how the hidden tests went.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub revealed: bool,
    /// A hash of the checks with their answers, and of fairmark's version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spec: Option<String>,
    /// The names of all the spec's tests, whichever were graded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The course's files, which a regrade reads again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub policy_file: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roster_file: Option<PathBuf>,
    pub submissions: Vec<Submission>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Submission {
    pub id: String,
    /// The raw score; `None` when the mark is withheld.
    pub score: Option<Points>,
    /// Without extra credit.
    pub max_score: Points,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub withheld: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// What was guessed, replaced or left out when the files were taken in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// A hash of the files that were graded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<String>,
    /// [`Results::spec`] of the last run that graded it on every test.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spec: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub people: Vec<Person>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub received: Option<Received>,
    /// On the roster, with no hand-in.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub absent: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub standing: Option<Standing>,
    /// Why the last regrade gave no mark, so that this earlier one was kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub regrade_failed: Option<String>,
    /// In a student's view: the points that hidden checks may yet add, extra credit too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undecided: Option<Points>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub release: Option<Release>,
    pub tests: Vec<Test>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    #[serde(flatten)]
    pub terms: Terms,
    pub status: Status,
    pub score: Points,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undecided: Option<Points>,
    /// How many checks were taken out for a student's view.
    #[serde(skip)]
    hidden_checks: usize,
    pub checks: Vec<Check>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    pub visibility: Visibility,
    #[serde(flatten, serialize_with = "with_feedback")]
    pub verdict: Verdict,
    /// The check's own verdict while it is skipped for a needed test. It counts again once that test passes or is hidden.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub set_aside: Option<Box<Verdict>>,
}

fn with_feedback<S: Serializer>(verdict: &Verdict, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Both<'a> {
        #[serde(flatten)]
        verdict: &'a Verdict,
        feedback: String,
    }
    Both {
        verdict,
        feedback: verdict.feedback(),
    }
    .serialize(serializer)
}

impl Terms {
    /// The maximum of some tests, which leaves extra credit out.
    pub fn total<'a>(tests: impl Iterator<Item = &'a Terms>) -> Points {
        tests
            .filter(|terms| !terms.extra)
            .map(|terms| terms.max_score)
            .sum()
    }
}

impl Results {
    pub fn new(assignment: &str, submissions: Vec<Submission>) -> Results {
        Results {
            format: FORMAT,
            assignment: assignment.into(),
            submissions,
            ..Results::default()
        }
    }

    /// Whether a submission was graded on only some of the tests.
    pub fn is_partial(&self, submission: &Submission) -> bool {
        (1..self.tests.len()).contains(&submission.tests.len())
    }
}

impl Submission {
    /// The score after the course's policy, if there is one.
    pub fn final_score(&self) -> Option<Points> {
        self.standing
            .as_ref()
            .map_or(self.score, |standing| standing.final_score)
    }

    pub fn test(&self, name: &str) -> Option<&Test> {
        self.tests.iter().find(|test| test.terms.name == name)
    }

    /// The names of its authors, as far as they are known.
    pub fn names(&self) -> String {
        self.people
            .iter()
            .filter_map(|person| person.name.as_deref())
            .collect::<Vec<_>>()
            .join(" & ")
    }
}

impl Test {
    /// A test that is yet to be scored, by [`Submission::rescore`].
    pub fn new(terms: Terms, checks: Vec<Check>) -> Test {
        Test {
            terms,
            status: Status::Skipped,
            score: Points::ZERO,
            undecided: None,
            hidden_checks: 0,
            checks,
        }
    }

    /// The checks that did not pass, in order.
    pub fn failures(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| !check.verdict.is_pass())
    }
}

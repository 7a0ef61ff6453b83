//! The marks of a class, as staff see them: submissions, their tests, and the tests' checks.

use super::course::{Received, Shard, StandIn, Standing};
use super::hand_mark::{HandMark, LineComment};
use super::note::Note;
use super::person::Person;
use super::points::Points;
use super::reasons::Reason;
use super::status::Status;
use super::terms::{Terms, Visibility};
use super::verdict::Verdict;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::collections::HashMap;
use std::fmt::{self, Display};
use std::ops::Not;
use std::path::PathBuf;

/// The format version of a results file.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    pub assignment: String,
    /// The layers of the sandbox that held.
    #[serde(default)]
    pub sandbox: Vec<String>,
    /// Set only on what is read from a file that was written for students, and holds no true marks.
    #[serde(default, rename = "redacted", skip_serializing)]
    pub is_students_copy: bool,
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
    /// The same files, from the folder of the results, in case all are moved together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub policy_from_here: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roster_from_here: Option<PathBuf>,
    /// The `course.toml` whose late days apply, and the way to it from here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course_file: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course_from_here: Option<PathBuf>,
    /// The ids of each set of hand-ins whose graded files are the same, byte for byte.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub identical: Vec<Vec<String>>,
    /// By the id of the submission.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub stand_ins: BTreeMap<String, StandIn>,
    /// The ids that were last graded before `stand_ins` were kept. Without this list, all were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unknown_origins: Option<Vec<String>>,
    /// What did not fit when the roster and the policy were applied.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    pub submissions: Vec<Submission>,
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

    /// The terms of each test that anyone was graded on, by the newest spec that has it.
    pub fn terms(&self) -> Vec<Terms> {
        let mut newest_last: Vec<&Submission> = self.submissions.iter().collect();
        newest_last.sort_by_key(|own| own.spec == self.spec);

        let mut by_name = HashMap::new();
        for test in newest_last.iter().flat_map(|own| &own.tests) {
            by_name.insert(&test.terms.name, &test.terms);
        }
        let known = self.tests.iter().filter_map(|name| by_name.get(name));
        known.map(|&terms| terms.clone()).collect()
    }

    /// Whether a submission was graded on only some of the tests.
    pub fn is_partial(&self, submission: &Submission) -> bool {
        (1..self.tests.len()).contains(&submission.tests.len())
    }
}

/// The state that a submission is in.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Graded {
        /// The raw score.
        score: Points,
        /// Why the last regrade gave no mark, so that this earlier one was kept.
        regrade_failed: Option<Withheld>,
    },
    Withheld(Withheld),
    /// On the roster, with no hand-in.
    Absent,
}

impl Mark {
    pub fn graded(score: Points) -> Mark {
        Mark::Graded {
            score,
            regrade_failed: None,
        }
    }
}

/// Why a submission has no mark.
#[derive(Clone, Debug, PartialEq)]
pub enum Withheld {
    /// Its files cannot be read, or it is not plain which of them to grade.
    HandIn(String),
    /// The grader or the course failed in one of its checks.
    Grader(Reason),
    /// Read back from a results file, which keeps only the words.
    Stored(String),
}

impl Display for Withheld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Withheld::HandIn(why) | Withheld::Stored(why) => f.write_str(why),
            Withheld::Grader(reason) => reason.fmt(f),
        }
    }
}

/// All that is known of one hand-in, or of one student who made none.
#[derive(Clone, Debug, PartialEq)]
pub struct Submission {
    pub id: String,
    pub mark: Mark,
    /// Without extra credit.
    pub max_score: Points,
    pub language: Option<String>,
    pub notes: Vec<Note>,
    /// A hash of the files that were graded.
    pub files: Option<String>,
    /// They are all the starter's own, or empty.
    pub is_untouched: bool,
    /// The git commit that they are from.
    pub commit: Option<String>,
    /// What staff wrote to the student.
    pub comment: Option<String>,
    pub line_comments: Vec<LineComment>,
    /// [`Results::spec`] of the last run that graded it on every test.
    pub spec: Option<String>,
    pub people: Vec<Person>,
    pub received: Option<Received>,
    pub standing: Option<Standing>,
    pub tests: Vec<TestResult>,
}

impl Submission {
    pub fn new(id: &str, mark: Mark) -> Submission {
        Submission {
            id: id.into(),
            mark,
            max_score: Points::ZERO,
            language: None,
            notes: Vec::new(),
            files: None,
            is_untouched: false,
            commit: None,
            comment: None,
            line_comments: Vec::new(),
            spec: None,
            people: Vec::new(),
            received: None,
            standing: None,
            tests: Vec::new(),
        }
    }

    /// Whether the mark was withheld before any check was run.
    pub fn was_never_graded(&self) -> bool {
        self.withheld().is_some() && self.tests.is_empty()
    }

    /// The raw score: 0 for one who is absent, and `None` while the mark is withheld.
    pub fn score(&self) -> Option<Points> {
        match self.mark {
            Mark::Graded { score, .. } => Some(score),
            Mark::Withheld(_) => None,
            Mark::Absent => Some(Points::ZERO),
        }
    }

    /// The score after the course's policy, if there is one.
    pub fn final_score(&self) -> Option<Points> {
        match &self.standing {
            Some(standing) => standing.final_score,
            None => self.score(),
        }
    }

    /// The points that nobody has marked yet. `None` if it has no manual test.
    pub fn pending(&self) -> Option<Points> {
        let has_manual_test = self.tests.iter().any(|test| test.terms.manual);
        has_manual_test.then(|| self.tests.iter().filter_map(TestResult::pending).sum())
    }

    pub fn is_marked_for_other_files(&self) -> bool {
        let mut marks = self.tests.iter().filter_map(|test| test.by_hand.as_ref());
        marks.any(|mark| mark.files_changed) || self.line_comments.iter().any(|it| it.files_changed)
    }

    /// Takes out all that staff gave by hand, and all that the course's policy made of it.
    pub fn keep_only_computed(&mut self) {
        (self.comment, self.standing) = (None, None);
        self.line_comments.clear();
        self.tests.iter_mut().for_each(|test| test.by_hand = None);
        self.rescore();
    }

    /// The number of its receipt, if it was handed in to the course's server.
    pub fn receipt(&self) -> Option<u64> {
        self.received.as_ref()?.receipt
    }

    pub fn withheld(&self) -> Option<&Withheld> {
        match &self.mark {
            Mark::Withheld(why) => Some(why),
            Mark::Graded { .. } | Mark::Absent => None,
        }
    }

    pub fn regrade_failed(&self) -> Option<&Withheld> {
        match &self.mark {
            Mark::Graded { regrade_failed, .. } => regrade_failed.as_ref(),
            Mark::Withheld(_) | Mark::Absent => None,
        }
    }

    pub fn is_absent(&self) -> bool {
        self.mark == Mark::Absent
    }

    pub fn tests_by_name(&self) -> HashMap<&str, &TestResult> {
        let tests = self.tests.iter();
        tests.map(|test| (test.terms.name.as_str(), test)).collect()
    }

    /// The names of its authors, as far as they are known.
    pub fn names(&self) -> String {
        Person::names(&self.people)
    }
}

/// How one submission did in one test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    #[serde(flatten)]
    pub terms: Terms,
    pub status: Status,
    pub score: Points,
    /// It counts in the place of the checks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_hand: Option<HandMark>,
    pub checks: Vec<CheckResult>,
}

impl TestResult {
    /// A test that is yet to be scored, by [`Submission::rescore`].
    pub fn new(terms: Terms, checks: Vec<CheckResult>) -> TestResult {
        TestResult {
            terms,
            status: Status::Skipped,
            score: Points::ZERO,
            by_hand: None,
            checks,
        }
    }

    /// The points of a manual test that nobody has marked yet, unless it is wholly marked.
    pub fn pending(&self) -> Option<Points> {
        match &self.by_hand {
            Some(mark) => mark.pending,
            None => self.terms.manual.then_some(self.terms.max_score),
        }
    }

    pub fn has_release_checks(&self) -> bool {
        let mut checks = self.checks.iter();
        checks.any(|check| check.visibility == Visibility::Release)
    }

    /// The verdicts of the checks that did not pass, in order.
    pub fn failures(&self) -> impl Iterator<Item = &Verdict> {
        let verdicts = self.checks.iter().map(|check| &check.verdict);
        verdicts.filter(|verdict| !verdict.is_pass())
    }
}

/// How one submission did in one check.
#[derive(Clone, Debug, PartialEq)]
pub struct CheckResult {
    pub name: String,
    pub visibility: Visibility,
    /// How much it counts beside the other checks of a test with proportional credit.
    pub weight: Points,
    pub verdict: Verdict,
    /// The check's own verdict, while `verdict` says that it is skipped for a needed test. It
    /// counts again once a regrade passes that test.
    pub set_aside: Option<Box<Verdict>>,
}

impl CheckResult {
    /// What its run came to, whether or not a needed test has passed.
    pub fn own_verdict(&self) -> &Verdict {
        self.set_aside.as_deref().unwrap_or(&self.verdict)
    }
}

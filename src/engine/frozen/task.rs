//! A task: one case, which is judged and cached as a whole, and the checks that it settles.

use crate::check::Case;
use crate::language::Language;
use crate::language::plan::BuildMode;
use crate::results::{CheckResult, Points, Verdict, Visibility};
use crate::sandbox::Limits;
use crate::store::Digest;
use crate::support::units::Factor;
use serde::{Deserialize, Serialize, Serializer};
use tracing::Span;

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "StoredTask", into = "StoredTask")]
pub struct Task {
    /// There is at least one.
    pub checks: Vec<FrozenCheck>,
    pub languages: Vec<Language>,
    pub hint: Option<String>,
    pub procedure: Procedure,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FrozenCheck {
    pub name: String,
    pub visibility: Visibility,
    pub weight: Points,
    /// Set when it is packed, if there is a reference.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<ReferenceDoes>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReferenceDoes {
    Pass,
    Fail,
}

/// All of a task that can change its verdicts.
#[derive(Clone, Serialize, Deserialize)]
pub struct Procedure {
    pub program: Option<String>,
    pub sanitize: bool,
    pub limits: Limits,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub growth: Option<Box<Growth>>,
    #[serde(rename = "case")]
    pub state: TaskState,
}

/// A run may do so many `times` the work that the hand-in does on a `small` input.
#[derive(Clone, Serialize, Deserialize)]
pub struct Growth {
    pub small: Procedure,
    pub times: Factor,
}

impl Procedure {
    pub fn limits_work(&self) -> bool {
        self.limits.work.is_some() || self.growth.is_some()
    }

    /// The builds that it runs, in order. One build cannot both count and be sanitized, since the
    /// sanitizers' own steps would be counted.
    pub fn modes(&self) -> &'static [BuildMode] {
        match (self.limits_work(), self.sanitize) {
            (false, false) => &[BuildMode::Plain],
            (false, true) => &[BuildMode::Sanitized],
            (true, false) => &[BuildMode::Counted],
            (true, true) => &[BuildMode::Counted, BuildMode::Sanitized],
        }
    }

    /// The same run, made only to count its work.
    pub fn only_counted(&self) -> Procedure {
        let mut counted = self.clone();
        counted.sanitize = false;
        counted.limits.work.get_or_insert(u64::MAX);
        counted
    }
}

#[derive(Clone, Deserialize)]
#[serde(from = "Result<Case, String>")]
pub enum TaskState {
    Ready(Case),
    /// The case is withheld from whoever grades here. Its checks stand only so that the undecided
    /// points can be counted.
    Hidden,
    /// This fault of the grader kept the case from being worked out.
    Unresolved(String),
}

impl Task {
    /// What to call it in a message.
    pub fn name(&self) -> String {
        let first = &self.checks[0].name;
        match self.checks.len() - 1 {
            0 => first.clone(),
            more => format!("{first} (with {more} more)"),
        }
    }

    /// Two tasks of one job with the same key have the same verdicts.
    pub fn key(&self) -> Digest {
        Digest::of(&(&self.procedure, self.checks.len()))
    }

    /// Puts its name on each line of the log.
    pub fn span(&self) -> Span {
        tracing::info_span!("check", name = %self.name())
    }

    pub fn case(&self) -> Option<&Case> {
        match &self.procedure.state {
            TaskState::Ready(case) => Some(case),
            TaskState::Hidden | TaskState::Unresolved(_) => None,
        }
    }

    pub fn is_hidden(&self) -> bool {
        matches!(self.procedure.state, TaskState::Hidden)
    }

    /// Nothing of this task but what scoring needs to know of its checks.
    pub fn hidden(&self) -> Task {
        let checks = self.checks.iter().map(|check| FrozenCheck {
            name: String::new(),
            visibility: check.visibility,
            weight: check.weight,
            reference: None,
        });
        Task {
            checks: checks.collect(),
            languages: self.languages.clone(),
            hint: None,
            procedure: Procedure {
                program: None,
                sanitize: false,
                limits: Limits::RUN,
                growth: None,
                state: TaskState::Hidden,
            },
        }
    }
}

impl FrozenCheck {
    pub fn result(&self, verdict: Verdict) -> CheckResult {
        CheckResult {
            name: self.name.clone(),
            visibility: self.visibility,
            weight: self.weight,
            verdict,
            set_aside: None,
        }
    }
}

/// A task as a handout or a bundle holds it. Its first check stands at the top.
#[derive(Serialize, Deserialize)]
struct StoredTask {
    name: String,
    visibility: Visibility,
    #[serde(default = "Points::one", skip_serializing_if = "Points::is_one")]
    weight: Points,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reference: Option<ReferenceDoes>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    more_checks: Vec<FrozenCheck>,
    languages: Vec<Language>,
    hint: Option<String>,
    task: Procedure,
}

impl From<Task> for StoredTask {
    fn from(mut task: Task) -> StoredTask {
        let first = task.checks.remove(0);
        StoredTask {
            name: first.name,
            visibility: first.visibility,
            weight: first.weight,
            reference: first.reference,
            more_checks: task.checks,
            languages: task.languages,
            hint: task.hint,
            task: task.procedure,
        }
    }
}

impl From<StoredTask> for Task {
    fn from(stored: StoredTask) -> Task {
        let mut checks = vec![FrozenCheck {
            name: stored.name,
            visibility: stored.visibility,
            weight: stored.weight,
            reference: stored.reference,
        }];
        checks.extend(stored.more_checks);

        Task {
            checks,
            languages: stored.languages,
            hint: stored.hint,
            procedure: stored.task,
        }
    }
}

/// It is stored as `{"Ok": CASE}` or `{"Err": WHY}`.
impl Serialize for TaskState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored: Result<&Case, &str> = match self {
            TaskState::Ready(case) => Ok(case),
            TaskState::Hidden => Err("hidden"),
            TaskState::Unresolved(fault) => Err(fault),
        };
        stored.serialize(serializer)
    }
}

/// An assignment with an unresolved task is never packed. So a stored task with no case is hidden.
impl From<Result<Case, String>> for TaskState {
    fn from(stored: Result<Case, String>) -> TaskState {
        stored.map_or(TaskState::Hidden, TaskState::Ready)
    }
}

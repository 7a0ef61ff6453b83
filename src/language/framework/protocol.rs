//! What fairmark asks of a framework's driver, and what the driver says back.
//!
//! The request is on descriptor 3: a secret, a verb and the ids of the wanted tests, a line each.
//! The driver erases it before any code under test runs. It answers on descriptor 4 with lines that
//! start with the secret, so that a line which that code writes there counts for nothing.

use serde::{Deserialize, Serialize};
use std::hash::{BuildHasher, RandomState};

/// A driver prints this on stdout and stderr with each [`Event::Prepare`] and [`Event::Begin`].
pub const MARK: &str = "\x1e\x1f\x1e\n";

pub struct Request<'a> {
    secret: String,
    /// With none, the tests are listed and not run.
    pub ids: Vec<&'a str>,
    pub runs_disabled: bool,
}

impl<'a> Request<'a> {
    pub fn new(ids: Vec<&'a str>, runs_disabled: bool) -> Request<'a> {
        Request {
            secret: format!("{:016x}", RandomState::new().hash_one(())),
            ids,
            runs_disabled,
        }
    }

    pub fn is_for_a_list(&self) -> bool {
        self.ids.is_empty()
    }

    pub fn text(&self) -> String {
        let verb = match (self.is_for_a_list(), self.runs_disabled) {
            (true, _) => "list",
            (false, false) => "run",
            (false, true) => "run-disabled",
        };
        let lines = [&[self.secret.as_str(), verb], &self.ids[..]].concat();
        lines.join("\n") + "\n"
    }

    /// The lines that the driver wrote, without the secret.
    pub fn records<'t>(&self, answers: &'t str) -> Vec<&'t str> {
        let lines = answers.lines();
        let own = lines.filter_map(|line| line.strip_prefix(&self.secret));
        own.map(str::trim).collect()
    }
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    Found(Found),
    /// What runs next serves all these tests, as a file's loading or a class's set-up does.
    Prepare {
        ids: Vec<String>,
    },
    Begin {
        id: String,
    },
    Passed {
        id: String,
        /// The test gave itself this share, from 0 to 1.
        share: Option<f64>,
    },
    Failed {
        ids: Vec<String>,
        failure: Box<Failure>,
    },
    Done,
}

/// One test of a suite.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Found {
    /// What the driver knows it by.
    pub id: String,
    /// The framework's name for it.
    pub name: String,
    /// The end of `name` that follows its file's or its package's.
    pub short_name: String,
    /// Its author's own words for it, such as the first line of a docstring.
    pub title: Option<String>,
    /// The root that it belongs to. A driver of one root need not say.
    pub file: String,
    /// Where it is written. An inherited test is written in two places, its own class's first.
    pub places: Vec<Place>,
    pub weight: Option<f64>,
    /// As Gradescope spells it.
    pub visibility: Option<String>,
    /// The id of a test that has turned out to be a family, of which this is one.
    pub within: Option<String>,
}

/// A whole file, or the definition that has this line or these names.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    pub file: String,
    pub line: Option<u32>,
    /// Outermost first.
    pub names: Vec<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
    pub compared: Option<Compared>,
    /// The test's own message, or which of its subtests it was.
    pub remark: Option<String>,
    /// Innermost first, and without those of the framework and the libraries.
    pub frames: Vec<Frame>,
    /// The root that was being loaded.
    pub loading: Option<String>,
    /// The statement that failed, where its line does not show it.
    pub statement: Option<String>,
    /// The test gave itself this share, from 0 to 1, before it failed.
    pub share: Option<f64>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    #[default]
    Assertion,
    /// An exception or a panic that no assertion raised.
    Error,
    Syntax,
    /// The message is the module's name.
    MissingModule,
    OutOfMemory,
    /// The test was skipped, or was taken to be one that should fail.
    Skip,
    /// The message is the name of a type whose values claim to equal anything.
    EqualsAnything,
    /// The message is the part of the framework that the code under test replaced.
    Tampering,
    /// The message is all that the test's author lets a student see.
    Veiled,
}

/// Two values that should have been equal.
#[derive(Clone, Deserialize)]
pub struct Compared {
    pub left: Value,
    pub right: Value,
    /// The framework says that the left is the expected one.
    #[serde(default)]
    pub is_left_expected: bool,
    /// The test's own words, where the framework's message had them beside the values.
    #[serde(skip)]
    pub remark: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Value {
    /// As the language writes it.
    pub shown: String,
    /// The characters of a string.
    pub text: Option<String>,
}

impl Value {
    /// A string in double quotes gets its characters too, if it has only the usual escapes.
    pub fn shown_as(shown: &str) -> Value {
        Value {
            shown: shown.to_owned(),
            text: serde_json::from_str(shown).ok(),
        }
    }
}

impl Compared {
    pub fn of(left: &str, right: &str) -> Compared {
        Compared {
            left: Value::shown_as(left),
            right: Value::shown_as(right),
            is_left_expected: false,
            remark: None,
        }
    }

    pub fn with_remark(self, remark: Option<regex::Match>) -> Compared {
        let remark = remark.map(|it| it.as_str().to_owned());
        Compared { remark, ..self }
    }
}

#[derive(Clone, Deserialize)]
pub struct Frame {
    pub file: String,
    pub line: u32,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_with_the_secret_are_records() {
        let request = Request::new(vec!["a"], false);
        let secret = request.text().lines().next().unwrap().to_owned();
        let answers = format!("forged\n{secret} real\n0000000000000000 forged\n");

        assert_eq!(request.records(&answers), ["real"]);
        assert!(Request::new(vec!["a"], false).records(&answers).is_empty());
    }
}

//! What was chosen when a hand-in's files could be made into a program in more than one way, and
//! what else a check noticed that costs no points.

use crate::support::text::{first_few, list};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

/// Files are named as the student named them, and are escaped with the note.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Choice {
    /// The program could also have started at one of the `others`.
    Started {
        file: String,
        others: Vec<String>,
        by: Evidence,
    },
    /// The program does not use these files, and did not build with them.
    LeftOut {
        files: Vec<String>,
    },
    /// The program does not use this file, which has the name of one of the library's modules.
    HidesLibrary {
        file: String,
    },
    HidesCourseFile {
        file: String,
        courses: String,
    },
    /// The test framework would take this file for its own settings, or for a part of itself.
    SteersFramework {
        file: String,
    },
    /// This test of the student's fails on their own solution.
    OwnTestFails {
        /// The headline of the failure, which names the test.
        failure: String,
        /// The student may know that it passes on the course's solution, and it does.
        is_sound: bool,
    },
}

/// What speaks for one file as the start of a program.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Evidence {
    Name,
    /// It does best in the public checks. With none of those, it alone builds.
    Trial,
    /// The others do just as well in the public checks.
    Nothing,
}

impl Choice {
    /// What this says that the `earlier` ones have not, if anything.
    pub fn beyond(&self, earlier: &[Choice]) -> Option<Choice> {
        let mut new = self.clone();
        if let Choice::LeftOut { files } = &mut new {
            files.retain(|file| !earlier.iter().any(|choice| choice.passes_over(file)));
            if files.is_empty() {
                return None;
            }
        }
        (!earlier.contains(&new)).then_some(new)
    }

    fn passes_over(&self, file: &String) -> bool {
        matches!(self, Choice::Started { others, .. } if others.contains(file))
    }

    /// Whether another choice might have given another mark.
    pub fn is_guess(&self) -> bool {
        match self {
            Choice::Started { .. } | Choice::LeftOut { .. } | Choice::HidesLibrary { .. } => true,
            Choice::HidesCourseFile { .. }
            | Choice::SteersFramework { .. }
            | Choice::OwnTestFails { .. } => false,
        }
    }
}

impl Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Choice::Started { file, others, by } => {
                let others = list(others);
                match by {
                    Evidence::Name => write!(f, "started at {file} for its name, not at {others}"),
                    Evidence::Trial => {
                        write!(f, "started at {file}, which works better than {others}")
                    }
                    Evidence::Nothing => {
                        write!(f, "started at {file}, though {others} could start it too")
                    }
                }
            }
            Choice::LeftOut { files } => write!(
                f,
                "left out {}, which the program does not use and does not build with",
                first_few(files.clone())
            ),
            Choice::HidesLibrary { file } => write!(
                f,
                "left out {file}, which is not used and would hide the library's \
                 module of that name"
            ),
            Choice::SteersFramework { file } => {
                write!(f, "left out {file}, which would change how the tests run")
            }
            Choice::OwnTestFails { failure, is_sound } => {
                let whose = match is_sound {
                    true => {
                        "your code seems to have a bug, which may cost hidden points. It fails a test \
                             of yours that a right solution passes"
                    }
                    false => "your code fails a test of yours, so one of the two has a bug",
                };
                write!(f, "{whose}. {failure}")
            }
            Choice::HidesCourseFile { file, courses } => {
                write!(
                    f,
                    "left out {file}, which would hide the course's {courses}"
                )
            }
        }
    }
}

//! Reads `course.toml`.

use crate::course::places::absolute;
use crate::spec::{At, Outline, Source};
use crate::support::error::{Error, Result};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const FILE: &str = "course.toml";
const MAX_DAYS: u32 = 366;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CourseTable {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(rename = "name")]
    _name: String,
    roster: Option<At<String>>,
    /// Only a server has a use for them.
    #[serde(default, rename = "staff")]
    _staff: Vec<String>,
    late_days: Option<At<u32>>,
    #[serde(default)]
    extra_late_days: BTreeMap<String, At<u32>>,
    #[serde(default)]
    assignment: Vec<AssignmentTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AssignmentTable {
    spec: At<String>,
    policy: Option<At<String>>,
    marks: Option<String>,
    max_late_days: Option<At<u32>>,
}

pub struct Term {
    pub path: PathBuf,
    pub roster: Option<PathBuf>,
    /// Each student's, for the whole term.
    pub(super) late_days: u32,
    /// By whatever the file calls the student.
    pub(super) extra_late_days: BTreeMap<String, u32>,
    /// In the order in which late days are spent.
    pub assignments: Vec<TermAssignment>,
}

pub struct TermAssignment {
    /// The spec's own.
    pub name: String,
    pub policy: Option<PathBuf>,
    /// Its `--out` folder, which need not be there yet.
    pub marks: PathBuf,
    pub(super) max_late_days: Option<u32>,
}

impl Term {
    /// Loads the file at `path`, or the `course.toml` in it if it is a folder.
    pub fn load(path: &Path) -> Result<Term> {
        let path = if path.is_dir() {
            &path.join(FILE)
        } else {
            path
        };
        if !path.exists() {
            let problem = "there is no such file. Name a course.toml, or the folder that holds one";
            return Err(Error::in_file(path, problem));
        }
        let source = Source::read(path)?;
        let table: CourseTable = source.parse(&source.table()?, &[])?;

        let mut assignments: Vec<TermAssignment> = Vec::new();
        for own in &table.assignment {
            let new = own.load(&source)?;
            if assignments
                .iter()
                .any(|it| it.name == new.name || it.marks == new.marks)
            {
                let problem = "an earlier assignment has the same name, or the same `marks`";
                let help = "give each spec its own `name`, and each its own folder of marks";
                return Err(source.error(own.spec.span(), problem, help));
            }
            assignments.push(new);
        }

        let mut extra_late_days = BTreeMap::new();
        for (student, extra) in &table.extra_late_days {
            extra_late_days.insert(student.clone(), days(&source, extra)?);
        }
        Ok(Term {
            path: absolute(path.to_owned()),
            roster: table.roster.map(|it| source.existing(&it)).transpose()?,
            late_days: table.late_days.map_or(Ok(0), |it| days(&source, &it))?,
            extra_late_days,
            assignments,
        })
    }

    /// The place of the assignment whose spec has this name.
    pub fn place_of(&self, name: &str) -> Result<usize> {
        let mut names = self.assignments.iter().map(|own| &own.name);
        names.position(|own| own == name).ok_or_else(|| {
            let problem = format!("no [[assignment]] here has a spec called {name}. Add one");
            Error::in_file(&self.path, problem)
        })
    }
}

impl AssignmentTable {
    fn load(&self, source: &Source) -> Result<TermAssignment> {
        let name = Outline::load(&source.existing(&self.spec)?)?.name;
        let marks = self
            .marks
            .clone()
            .unwrap_or_else(|| format!("marks/{name}"));
        Ok(TermAssignment {
            policy: self
                .policy
                .as_ref()
                .map(|it| source.existing(it))
                .transpose()?,
            marks: source.folder().join(marks),
            max_late_days: self
                .max_late_days
                .as_ref()
                .map(|it| days(source, it))
                .transpose()?,
            name,
        })
    }
}

fn days(source: &Source, written: &At<u32>) -> Result<u32> {
    if **written > MAX_DAYS {
        let help = "write a whole number of days, up to 366";
        return Err(source.error(written.span(), "this is more than a year", help));
    }
    Ok(**written)
}

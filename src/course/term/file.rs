//! Reads `course.toml`.

use super::server::{ServerSettings, ServerTable};
use crate::course::places::absolute;
use crate::spec::{At, Outline, Source};
use crate::support::error::{Error, Result};
use crate::support::text::on_one_line;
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
    name: String,
    roster: Option<At<String>>,
    #[serde(default)]
    staff: Vec<String>,
    #[serde(default)]
    server: ServerTable,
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
    groups: Option<bool>,
}

pub struct Term {
    pub path: PathBuf,
    pub name: String,
    pub staff: Vec<String>,
    pub server: ServerSettings,
    pub roster: Option<PathBuf>,
    /// Each student's, for the whole term.
    pub late_days: u32,
    /// By whatever the file calls the student.
    pub(super) extra_late_days: BTreeMap<String, u32>,
    /// In the order in which late days are spent.
    pub assignments: Vec<TermAssignment>,
}

#[derive(Clone)]
pub struct TermAssignment {
    /// The spec's own.
    pub name: String,
    /// Its `spec.toml`.
    pub spec: PathBuf,
    pub policy: Option<PathBuf>,
    /// Its `--out` folder, which need not be there yet.
    pub marks: PathBuf,
    pub max_late_days: Option<u32>,
    /// Whether a group of the roster hands in together on the server.
    pub has_groups: bool,
}

impl Term {
    /// Loads the file at `path`, or the `course.toml` in it if it is a folder.
    pub fn load(path: &Path) -> Result<Term> {
        let path = &Term::file_at(path)?;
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
            name: on_one_line(&table.name),
            staff: table.staff,
            server: table.server.load(&source)?,
            roster: table.roster.map(|it| source.existing(&it)).transpose()?,
            late_days: table.late_days.map_or(Ok(0), |it| days(&source, &it))?,
            extra_late_days,
            assignments,
        })
    }

    /// `path` itself, or the `course.toml` in it if it is a folder.
    pub fn file_at(path: &Path) -> Result<PathBuf> {
        let file = match path.is_dir() {
            true => path.join(FILE),
            false => path.to_owned(),
        };
        if !file.exists() {
            let problem = "there is no such file. Name a course.toml, or the folder that holds one";
            return Err(Error::in_file(&file, problem));
        }
        Ok(file)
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
        let outline = Outline::load(&source.existing(&self.spec)?)?;
        let (name, spec) = (outline.name, outline.source.path);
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
            has_groups: self.groups.unwrap_or(true),
            name,
            spec,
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

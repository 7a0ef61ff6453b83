//! Writes a small course around some assignments, ready to be served.

use crate::spec::Outline;
use crate::store::{Blob, Files};
use crate::support::error::{Context, Error, Result};
use crate::support::files::write_whole;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use std::path::{Path, PathBuf};

const COURSE: &str = include_str!("../../templates/course/course.toml");
const POLICY: &str = include_str!("../../templates/course/policy.toml");
const ROSTER: &str = include_str!("../../templates/course/roster.csv");

const UNTIL_DEADLINE: SignedDuration = SignedDuration::from_hours(14 * 24);

/// The folder may exist, as when it holds the assignments. No file in it is replaced.
pub fn write(folder: &Path, specs: &[PathBuf]) -> Result<()> {
    let top = folder
        .canonicalize()
        .or(std::path::absolute(folder))
        .reading(folder)?;
    let policy = Blob::new(policy());
    let mut files = Files::from([("roster.csv".into(), Blob::new(ROSTER))]);

    let mut assignments = String::new();
    for (place, spec) in specs.iter().enumerate() {
        Outline::load(spec)?;
        let spec = spec.canonicalize().reading(spec)?;
        let spec = quoted(&spec.strip_prefix(&top).unwrap_or(&spec).to_string_lossy());
        let policy_name = match place {
            0 => "policy.toml".into(),
            _ => format!("policy{}.toml", place + 1),
        };
        assignments += &format!("[[assignment]]\nspec = {spec}\npolicy = \"{policy_name}\"\n\n");
        files.insert(policy_name, policy.clone());
    }

    let name = top.file_name().unwrap_or_default().to_string_lossy();
    let (head, tail) = COURSE.split_once("ASSIGNMENTS\n").unwrap_or_default();
    let course = head.replace("\"NAME\"", &quoted(&name)) + &assignments + tail;
    files.insert("course.toml".into(), Blob::new(course));

    if let Some(taken) = files
        .keys()
        .map(|name| folder.join(name))
        .find(|path| path.exists())
    {
        let problem = "this exists already. To add an assignment to a course, add an \
                       [[assignment]] to its course.toml";
        return Err(Error::in_file(&taken, problem));
    }
    for (name, blob) in &files {
        write_whole(&folder.join(name), |file| {
            blob.copy_to(file.get_ref()).map(drop)
        })?;
    }
    Ok(())
}

fn policy() -> String {
    let zone = TimeZone::system();
    let deadline = zone.to_datetime(Timestamp::now() + UNTIL_DEADLINE).date();
    POLICY
        .replace("DEADLINE", &deadline.to_string())
        .replace("ZONE", zone.iana_name().unwrap_or("UTC"))
}

fn quoted(text: &str) -> String {
    toml_edit::Value::from(text).to_string()
}

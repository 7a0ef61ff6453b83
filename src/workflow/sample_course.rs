//! Writes a small course around an assignment, ready to be served.

use crate::spec::Outline;
use crate::store::{self, Blob, Files};
use crate::support::error::{Context, Result};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use std::path::Path;

const COURSE: &str = include_str!("../../templates/course/course.toml");
const POLICY: &str = include_str!("../../templates/course/policy.toml");
const ROSTER: &str = include_str!("../../templates/course/roster.csv");

const UNTIL_DEADLINE: SignedDuration = SignedDuration::from_hours(14 * 24);

pub fn write(folder: &Path, spec: &Path) -> Result<()> {
    Outline::load(spec)?;
    let spec = spec.canonicalize().reading(spec)?;
    let name = std::path::absolute(folder).reading(folder)?;
    let name = name.file_name().unwrap_or_default().to_string_lossy();

    let zone = TimeZone::system();
    let deadline = zone.to_datetime(Timestamp::now() + UNTIL_DEADLINE).date();
    let policy = POLICY
        .replace("DEADLINE", &deadline.to_string())
        .replace("ZONE", zone.iana_name().unwrap_or("UTC"));

    let (head, tail) = COURSE.split_once("\"SPEC\"").unwrap_or_default();
    let course = head.replace("\"NAME\"", &quoted(&name)) + &quoted(&spec.to_string_lossy()) + tail;

    let files = Files::from([
        ("course.toml".into(), Blob::new(course)),
        ("policy.toml".into(), Blob::new(policy)),
        ("roster.csv".into(), Blob::new(ROSTER)),
    ]);
    store::write_folder(folder, &files, |_| false)
}

fn quoted(text: &str) -> String {
    toml_edit::Value::from(text).to_string()
}

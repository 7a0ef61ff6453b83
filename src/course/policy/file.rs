//! Reads a policy file, and refuses one that cannot be applied.

use super::times::{self, BadTime};
use crate::results::Points;
use crate::spec::{At, Source};
use crate::support::error::Result;
use crate::support::units::Time;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;

/// A TOML date and time, bare or in quotes.
type WrittenTime = At<Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PolicyTable {
    #[serde(rename = "format")]
    _format: u32,
    deadline: Option<WrittenTime>,
    time_zone: Option<At<String>>,
    late: Option<At<Penalty>>,
    #[serde(default)]
    extension: BTreeMap<String, WrittenTime>,
    #[serde(default)]
    received: BTreeMap<String, WrittenTime>,
    #[serde(default)]
    adjustment: Vec<Adjustment>,
}

/// The `[late]` table.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Penalty {
    /// Of the raw score, for each period begun, or once if there is no period.
    pub percent: Points,
    pub per: Option<Time>,
    pub grace: Option<Time>,
    pub max_percent: Option<Points>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Adjustment {
    pub student: String,
    pub points: Points,
    pub reason: At<String>,
}

/// A time for the student whom the policy calls `student`.
pub struct StudentTime {
    pub student: String,
    pub time: Timestamp,
}

pub struct Policy {
    pub(super) zone: Option<TimeZone>,
    pub(super) deadline: Option<Timestamp>,
    pub(super) penalty: Option<Penalty>,
    pub(super) extensions: Vec<StudentTime>,
    /// Times of hand-in that the download lacks or has wrong.
    pub(super) received: Vec<StudentTime>,
    pub(super) adjustments: Vec<Adjustment>,
}

impl Policy {
    pub fn load(path: &Path) -> Result<Policy> {
        Policy::parse(&Source::read(path)?)
    }

    pub(super) fn parse(source: &Source) -> Result<Policy> {
        let table: PolicyTable = source.parse(&source.table()?, &[])?;
        let zone = match &table.time_zone {
            Some(name) => Some(time_zone(source, name)?),
            None => None,
        };
        let reader = TimeReader {
            source,
            zone: zone.as_ref(),
        };

        check_penalty(source, &table)?;
        let deadline = match &table.deadline {
            Some(written) => Some(reader.read(written)?),
            None => None,
        };
        for written in table.extension.values() {
            if Some(reader.read(written)?) < deadline {
                let problem = "this extension ends before the deadline";
                return Err(source.error(written.span(), problem, "check its date"));
            }
        }
        for Adjustment { reason, .. } in &table.adjustment {
            if reason.trim().is_empty() {
                let help = "the student will read it";
                return Err(source.error(reason.span(), "the reason is empty", help));
            }
        }

        Ok(Policy {
            deadline,
            penalty: table.late.as_deref().cloned(),
            extensions: reader.read_each(&table.extension)?,
            received: reader.read_each(&table.received)?,
            adjustments: table.adjustment,
            zone,
        })
    }
}

fn time_zone(source: &Source, name: &At<String>) -> Result<TimeZone> {
    let help = "use a name such as \"America/Vancouver\" or \"UTC\"";
    TimeZone::get(name).map_err(|_| source.error(name.span(), "there is no such time zone", help))
}

fn check_penalty(source: &Source, table: &PolicyTable) -> Result<()> {
    let Some(late) = &table.late else {
        return Ok(());
    };
    let percentages = Points::ZERO..=Points::HUNDRED;
    let is_in_range = percentages.contains(&late.percent)
        && late
            .max_percent
            .is_none_or(|most| percentages.contains(&most));
    if table.deadline.is_some() && is_in_range {
        return Ok(());
    }
    let help = "it needs a `deadline`, and percentages from 0 to 100";
    Err(source.error(late.span(), "this penalty cannot be applied", help))
}

struct TimeReader<'a> {
    source: &'a Source,
    zone: Option<&'a TimeZone>,
}

impl TimeReader<'_> {
    fn read(&self, written: &WrittenTime) -> Result<Timestamp> {
        // serde is given a bare TOML date as a table with one entry.
        let text = match &**written {
            Value::Object(bare) => bare.values().next().and_then(Value::as_str),
            quoted => quoted.as_str(),
        };
        times::end_of(text.unwrap_or_default().trim(), self.zone).map_err(|bad| {
            let (problem, help) = match bad {
                BadTime::NoZone => (
                    "this time has no zone",
                    "add a `time_zone` at the top of the file",
                ),
                BadTime::NotATime => (
                    "this is not a date and time",
                    "write it as \"2031-03-04 23:59\"",
                ),
            };
            self.source.error(written.span(), problem, help)
        })
    }

    fn read_each(&self, table: &BTreeMap<String, WrittenTime>) -> Result<Vec<StudentTime>> {
        let mut times = Vec::new();
        for (student, written) in table {
            times.push(StudentTime {
                student: student.clone(),
                time: self.read(written)?,
            });
        }
        Ok(times)
    }
}

//! Reads a policy file, and refuses one that cannot be applied.

use super::period::Period;
use super::times::{self, BadTime};
use crate::course::people::id_keys;
use crate::results::{PersonId, Points};
use crate::spec::{At, Source};
use crate::support::error::{Error, Result};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

/// A TOML date and time, bare or in quotes.
type WrittenTime = At<Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PolicyTable {
    #[serde(rename = "format")]
    _format: u32,
    opens: Option<WrittenTime>,
    deadline: Option<WrittenTime>,
    time_zone: Option<At<String>>,
    late: Option<At<Penalty>>,
    commit: Option<At<WhichCommit>>,
    #[serde(default)]
    counts: Counts,
    #[serde(default)]
    extension: BTreeMap<String, WrittenTime>,
    #[serde(default)]
    received: BTreeMap<String, WrittenTime>,
    #[serde(default)]
    adjustment: Vec<Adjustment>,
}

/// Which commit of a git repository is graded.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WhichCommit {
    OnTime,
    Newest,
    /// The folder is graded as it stands.
    None,
}

/// Which of a student's attempts on the server is marked.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Counts {
    #[default]
    Latest,
    Best,
}

/// The `[late]` table.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Penalty {
    /// Of the raw score, for each period begun, or once if there is no period.
    pub percent: Percent,
    pub per: Option<Period>,
    pub grace: Option<Period>,
    pub max_percent: Option<Percent>,
}

/// Written as `10` or as `"10%"`.
#[derive(Clone, Copy)]
pub struct Percent(pub Points);

impl<'de> Deserialize<'de> for Percent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Percent, D::Error> {
        let points = match Value::deserialize(deserializer)? {
            Value::String(text) => text.trim().trim_end_matches('%').parse().ok(),
            number => Points::deserialize(number).ok(),
        };
        let help = "write a number with at most six decimals, such as 10 or \"2.5%\"";
        points.map(Percent).ok_or_else(|| de::Error::custom(help))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Adjustment {
    pub student: String,
    pub points: Points,
    pub reason: At<String>,
}

/// A time for the student whom the policy calls `student`.
pub struct StudentTime<T> {
    pub student: String,
    pub time: T,
}

#[derive(Default)]
pub struct Policy {
    pub(super) path: PathBuf,
    pub(super) zone: Option<TimeZone>,
    pub(super) opens: Option<Timestamp>,
    pub(super) deadline: Option<ZonedDateTime>,
    pub(super) counts: Counts,
    pub(super) penalty: Option<Penalty>,
    commit: Option<WhichCommit>,
    pub(super) extensions: Vec<StudentTime<ZonedDateTime>>,
    /// Times of hand-in that the download lacks or has wrong.
    pub(super) received: Vec<StudentTime<Timestamp>>,
    pub(super) adjustments: Vec<Adjustment>,
}

impl Policy {
    pub fn load(path: &Path) -> Result<Policy> {
        Policy::parse(&Source::read(path)?)
    }

    pub fn stated_commit(&self) -> Option<WhichCommit> {
        self.commit
    }

    /// Late work counts only where the policy says what it costs.
    pub fn usual_commit(&self) -> Option<WhichCommit> {
        match (&self.deadline, &self.penalty) {
            (None, _) => None,
            (Some(_), None) => Some(WhichCommit::OnTime),
            (Some(_), Some(_)) => Some(WhichCommit::Newest),
        }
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
            Some(written) => Some(reader.deadline(written)?),
            None => None,
        };
        let opens = match &table.opens {
            Some(written) => Some(reader.opening(written, deadline.as_ref())?),
            None => None,
        };
        if let (Some(commit), None) = (&table.commit, &deadline)
            && **commit == WhichCommit::OnTime
        {
            let problem = "no commit is on time, or late, without a deadline";
            return Err(source.error(commit.span(), problem, "add a `deadline`"));
        }
        for written in table.extension.values() {
            if Some(reader.deadline(written)?) < deadline {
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

        // A hand-in of the deadline's own minute is on time, whichever second that ends on.
        let second = deadline.as_ref().map_or(59, ZonedDateTime::second);
        let received = reader.each(&table.received, |written| reader.arrival(written, second))?;
        let extensions = reader.each(&table.extension, |written| reader.deadline(written))?;

        Ok(Policy {
            path: source.path.clone(),
            opens,
            deadline,
            counts: table.counts,
            penalty: table.late.as_deref().cloned(),
            commit: table.commit.as_deref().copied(),
            extensions,
            received,
            adjustments: table.adjustment,
            zone,
        })
    }
}

fn time_zone(source: &Source, name: &At<String>) -> Result<TimeZone> {
    let help = "use a name such as \"America/Vancouver\" or \"UTC\"";
    let zone = times::zone_named(name.trim());
    zone.ok_or_else(|| source.error(name.span(), "there is no such time zone", help))
}

fn check_penalty(source: &Source, table: &PolicyTable) -> Result<()> {
    let Some(late) = &table.late else {
        return Ok(());
    };
    if late.per.is_some_and(Period::is_zero) {
        let help = "give it a length, or leave it out to take the percentage once";
        return Err(source.error(late.span(), "`per` is no time at all", help));
    }

    let percentages = Points::ZERO..=Points::HUNDRED;
    let is_in_range = percentages.contains(&late.percent.0)
        && late
            .max_percent
            .is_none_or(|most| percentages.contains(&most.0));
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
    fn deadline(&self, written: &WrittenTime) -> Result<ZonedDateTime> {
        times::end_of(text_of(written), self.zone).map_err(|bad| self.error(written, bad))
    }

    fn opening(
        &self,
        written: &WrittenTime,
        deadline: Option<&ZonedDateTime>,
    ) -> Result<Timestamp> {
        let start = times::start_of(text_of(written), self.zone);
        let start = start.map_err(|bad| self.error(written, bad))?;
        if deadline.is_some_and(|deadline| deadline.timestamp() < start) {
            let problem = "the assignment would open after its deadline";
            return Err(self
                .source
                .error(written.span(), problem, "check both dates"));
        }
        Ok(start)
    }

    fn arrival(&self, written: &WrittenTime, second: i8) -> Result<Timestamp> {
        times::arrival(text_of(written), second, self.zone).map_err(|bad| self.error(written, bad))
    }

    /// Refuses a table that has two times under spellings of one id, such as `bob` and `Bob`.
    fn each<T: Clone + PartialEq>(
        &self,
        table: &BTreeMap<String, WrittenTime>,
        read: impl Fn(&WrittenTime) -> Result<T>,
    ) -> Result<Vec<StudentTime<T>>> {
        let mut times = Vec::new();
        let mut seen = HashMap::new();
        for (student, written) in table {
            let time = read(written)?;
            let keys = id_keys(&PersonId::parse(student.trim()));
            if let Some((other, other_time)) = seen.insert(keys, (student, time.clone()))
                && other_time != time
            {
                let problem = format!("`{student}` and `{other}` are one student, with two times");
                return Err(self.source.error(written.span(), problem, "remove one"));
            }

            let student = student.clone();
            times.push(StudentTime { student, time });
        }
        Ok(times)
    }

    fn error(&self, written: &WrittenTime, bad: BadTime) -> Error {
        let (problem, help) = match bad {
            BadTime::NoZone => (
                "this time has no zone",
                "add a `time_zone` at the top of the file",
            ),
            BadTime::UnknownZone => (
                "what follows the time is no zone, or not the policy's zone on that day",
                "leave it out and set `time_zone`, or write UTC or an offset such as -05:00",
            ),
            BadTime::NotATime => (
                "this is not a date and time",
                "write it as \"2031-03-04 23:59\"",
            ),
        };
        self.source.error(written.span(), problem, help)
    }
}

fn text_of(written: &WrittenTime) -> &str {
    // serde is given a bare TOML date as a table with one entry.
    let text = match &**written {
        Value::Object(bare) => bare.values().next().and_then(Value::as_str),
        quoted => quoted.as_str(),
    };
    text.unwrap_or_default()
}

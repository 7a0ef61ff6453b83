//! The course's policy file: a deadline, a late penalty, extensions and manual adjustments. It never changes a raw score.

use super::people::Directory;
use crate::results::{Person, Points, Standing, Submission};
use crate::spec::{At, Source};
use crate::support::error::Result;
use crate::support::text;
use crate::support::units::Time;
use jiff::tz::TimeZone;
use jiff::{Timestamp, civil};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

/// A TOML date and time, bare or in quotes.
type Moment = At<serde_json::Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PolicyTable {
    #[serde(rename = "format")]
    _format: u32,
    deadline: Option<Moment>,
    time_zone: Option<At<String>>,
    late: Option<At<Late>>,
    #[serde(default)]
    extension: BTreeMap<String, Moment>,
    #[serde(default)]
    received: BTreeMap<String, Moment>,
    #[serde(default)]
    adjustment: Vec<Adjustment>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Late {
    /// Of the raw score, for each period begun, or once if there is no period.
    percent: Points,
    per: Option<Time>,
    grace: Option<Time>,
    max_percent: Option<Points>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Adjustment {
    student: String,
    points: Points,
    reason: At<String>,
}

pub struct Policy {
    zone: Option<TimeZone>,
    deadline: Option<Timestamp>,
    late: Option<Late>,
    extensions: Vec<(String, Timestamp)>,
    /// Times of hand-in that the download lacks or has wrong.
    received: Vec<(String, Timestamp)>,
    adjustments: Vec<Adjustment>,
}

fn hundred() -> Points {
    Points::floor(&num_rational::BigRational::from_integer(100.into()))
}

/// A time with its offset, or else one in `zone`. Where the clocks go back, `later` picks the second of two.
fn instant(text: &str, zone: Option<&TimeZone>, later: bool) -> Option<Timestamp> {
    text.parse().ok().or_else(|| {
        let both = zone?.to_ambiguous_timestamp(text.parse::<civil::DateTime>().ok()?);
        if later { both.later() } else { both.earlier() }.ok()
    })
}

impl Policy {
    pub fn load(path: &Path) -> Result<Policy> {
        let source = Source::read(path)?;
        let table: PolicyTable = source.parse(&source.table()?, &[])?;
        let zone = table.time_zone.as_ref().map(|name| {
            TimeZone::get(name).map_err(|_| {
                source.error(
                    name.span(),
                    "there is no such time zone",
                    "use a name such as \"America/Vancouver\" or \"UTC\"",
                )
            })
        });
        let zone = zone.transpose()?;
        let moment = |value: &Moment| {
            let written = value
                .as_object()
                .and_then(|bare| bare.values().next())
                .unwrap_or(value)
                .as_str()
                .unwrap_or_default()
                .trim();
            // A deadline of 23:59 lasts until that minute is over, and one of a day until that day is.
            let whole = match written.len() {
                10 => format!("{written}T23:59:59"),
                16 => format!("{written}:59"),
                _ => written.to_owned(),
            };
            let (problem, help) = match whole.parse::<civil::DateTime>() {
                Ok(_) => (
                    "this time has no zone",
                    "add a `time_zone` at the top of the file",
                ),
                Err(_) => (
                    "this is not a date and time",
                    "write it as \"2031-03-04 23:59\"",
                ),
            };
            instant(&whole, zone.as_ref(), true)
                .ok_or_else(|| source.error(value.span(), problem, help))
        };
        let each = |table: &BTreeMap<String, Moment>| {
            table
                .iter()
                .map(|(who, when)| Ok((who.clone(), moment(when)?)))
                .collect::<Result<Vec<_>>>()
        };
        let in_range = |late: &Late| {
            [Some(late.percent), late.max_percent]
                .iter()
                .flatten()
                .all(|percent| (Points::ZERO..=hundred()).contains(percent))
        };
        if let Some(late) = table
            .late
            .as_ref()
            .filter(|late| table.deadline.is_none() || !in_range(late))
        {
            return Err(source.error(
                late.span(),
                "this penalty cannot be applied",
                "it needs a `deadline`, and percentages from 0 to 100",
            ));
        }
        let deadline = table.deadline.as_ref().map(moment).transpose()?;
        if let Some(early) = table
            .extension
            .values()
            .find(|until| moment(until).is_ok_and(|until| Some(until) < deadline))
        {
            return Err(source.error(
                early.span(),
                "this extension ends before the deadline",
                "check its date",
            ));
        }
        if let Some(bare) = table
            .adjustment
            .iter()
            .find(|adjustment| adjustment.reason.trim().is_empty())
        {
            return Err(source.error(
                bare.reason.span(),
                "the reason is empty",
                "the student will read it",
            ));
        }
        Ok(Policy {
            deadline,
            extensions: each(&table.extension)?,
            received: each(&table.received)?,
            late: table.late.as_deref().cloned(),
            adjustments: table.adjustment,
            zone,
        })
    }

    pub fn apply(&self, submissions: &mut [Submission], warnings: &mut Vec<String>) {
        // Each author, and each hand-in under its own id.
        let entries = |(index, submission): (usize, &Submission)| {
            submission
                .people
                .iter()
                .cloned()
                .chain([Person::new(Some(&submission.id), [submission.id.clone()])])
                .map(move |person| (index, person))
                .collect::<Vec<_>>()
        };
        let (owners, people): (Vec<usize>, Vec<Person>) =
            submissions.iter().enumerate().flat_map(entries).unzip();
        let directory = Directory::new(&people);
        let mut whose = |who: &str| {
            let (Ok(found) | Err(found)) =
                directory.find(&Person::new(Some(who), [who.to_owned()]));
            let mut found: Vec<usize> = found.into_iter().map(|person| owners[person]).collect();
            found.dedup();
            if found.len() != 1 {
                warnings.push(format!(
                    "the policy names {}, which matches {}, so that entry is not applied",
                    text::escape(who),
                    text::count(found.len(), "hand-in")
                ));
            }
            found.pop().filter(|_| found.is_empty())
        };
        // In a group, the longest extension counts.
        let mut by_owner = |times: &[(String, Timestamp)]| {
            let mut times: Vec<(usize, Timestamp)> = times
                .iter()
                .filter_map(|(who, when)| Some((whose(who)?, *when)))
                .collect();
            times.sort();
            BTreeMap::from_iter(times)
        };
        let (extensions, received) = (by_owner(&self.extensions), by_owner(&self.received));
        let adjusted: Vec<Option<usize>> = self
            .adjustments
            .iter()
            .map(|adjustment| whose(&adjustment.student))
            .collect();
        let mut untimed = Vec::new();
        let mut lacks_zone = false;
        for (index, submission) in submissions.iter_mut().enumerate() {
            let mut standing = Standing::default();
            let stated = submission
                .received
                .as_ref()
                .and_then(|received| instant(received.at.as_ref()?, self.zone.as_ref(), false));
            let (at, flag) = (
                received.get(&index).copied().or(stated),
                submission
                    .received
                    .as_ref()
                    .and_then(|received| received.late),
            );
            if at.is_none() && flag.is_none() && !submission.absent && self.late.is_some() {
                untimed.push(submission.id.clone());
            }
            lacks_zone |= stated.is_none()
                && submission
                    .received
                    .as_ref()
                    .is_some_and(|received| received.at.is_some());
            self.lateness(
                at,
                flag == Some(true),
                extensions.get(&index).copied(),
                &mut standing,
            );
            if at.is_none() && flag == Some(true) && self.late.is_some() {
                warnings.push(format!("{} is flagged late, with no time. Give the time under [received] in the policy for an exact penalty", submission.id));
            }
            for (adjustment, _) in self
                .adjustments
                .iter()
                .zip(&adjusted)
                .filter(|(_, owner)| **owner == Some(index))
            {
                standing.adjustment = standing.adjustment + adjustment.points;
                let sign = if adjustment.points < Points::ZERO {
                    ""
                } else {
                    "+"
                };
                standing.reasons.push(format!(
                    "{sign}{}: {}",
                    adjustment.points.in_full(),
                    text::escape(&*adjustment.reason)
                ));
            }
            let kept = (hundred() - standing.late_percent).exact() / hundred().exact();
            standing.final_score = submission.score.map(|raw| {
                (Points::floor(&(raw.exact() * kept)) + standing.adjustment).max(Points::ZERO)
            });
            submission.standing = Some(standing);
        }
        if lacks_zone && self.deadline.is_some() {
            warnings.push(
                "the download's times have no zone, so only its late flags are used. Add `time_zone` to the policy"
                    .into(),
            );
        }
        if !untimed.is_empty() {
            warnings.push(format!(
                "no time is known for {}, so no late penalty applies. Give times under [received] in the policy",
                text::first_few(untimed)
            ));
        }
    }

    fn lateness(
        &self,
        at: Option<Timestamp>,
        is_flagged: bool,
        extension: Option<Timestamp>,
        standing: &mut Standing,
    ) {
        standing.reasons.extend(extension.map(|until| {
            format!(
                "extension until {}",
                until
                    .to_zoned_datetime(self.zone.clone().unwrap_or(TimeZone::UTC))
                    .strftime("%Y-%m-%d %H:%M %Z")
            )
        }));
        let Some(deadline) = self.deadline.max(extension) else {
            return;
        };
        let grace = self
            .late
            .as_ref()
            .and_then(|late| late.grace)
            .unwrap_or_default();
        let over = at
            .map(|at| at.as_second() - deadline.as_second())
            .filter(|&over| over > grace.0.as_secs() as i64)
            .map(|over| Time::secs(over as u64));
        // A flag says only that it was late, so it costs the least that it could; and nothing beside an extension.
        let how = match over {
            Some(over) => format!("{over} late"),
            None if at.is_none() && is_flagged && extension.is_none() => {
                "flagged late, with no time".into()
            }
            None => return,
        };
        if let Some(late) = &self.late {
            let periods = over.zip(late.per).map_or(1, |(over, per)| {
                over.0.as_millis().div_ceil(per.0.as_millis())
            });
            let percent = Points::floor(
                &(late.percent.exact() * num_rational::BigRational::from_integer(periods.into())),
            );
            standing.late_percent = percent.min(late.max_percent.unwrap_or(hundred()));
        }
        standing
            .reasons
            .push(format!("{how}: {}% off", standing.late_percent.in_full()));
    }
}

//! Applies a policy: works out each submission's lateness, adjustments and final score.

use super::exceptions::Exceptions;
use super::file::{Adjustment, Penalty, Policy};
use super::times;
use crate::results::{Points, Received, Standing, Submission};
use crate::support::error::Result;
use crate::support::text::{count, first_few, on_one_line};
use crate::support::units::Time;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};
use num_rational::BigRational;

/// What is known of when a hand-in came.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arrival {
    At(Timestamp),
    /// There is no time, but the LMS has a flag.
    Flagged {
        is_late: bool,
    },
    Unknown,
}

pub(super) enum Lateness {
    By {
        time: Time,
        periods: i64,
    },
    /// A flag says only that it was late, so it costs the least that it could.
    Flagged,
}

impl Policy {
    /// Gives each submission its standing. `late_days` has, for each, how many it may spend.
    pub fn apply(
        &self,
        submissions: &mut [Submission],
        late_days: &[u32],
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let exceptions = self.exceptions(submissions, warnings)?;
        let mut untimed = Vec::new();
        let mut lacks_zone = false;

        for ((submission, own), &days) in submissions.iter_mut().zip(exceptions).zip(late_days) {
            let arrival = self.arrival(submission.received.as_ref(), &own);
            submission.standing = Some(self.standing(submission.score(), arrival, &own, days));

            let stated = submission.received.as_ref().and_then(|it| it.at.as_ref());
            lacks_zone |=
                stated.is_some() && self.stated_time(submission.received.as_ref()).is_none();
            if let (Some(receipt), Some(stated), Some(_)) =
                (submission.receipt(), stated, own.received)
            {
                warnings.push(format!(
                    "[received] gives a time to every attempt of {}, though receipt {receipt} came \
                     at {stated}. To excuse a delay, give an extension in its place",
                    submission.id
                ));
            }
            if self.penalty.is_none() {
                continue;
            }

            match arrival {
                Arrival::Unknown if !submission.is_absent() && !submission.was_never_graded() => {
                    untimed.push(submission.id.clone())
                }
                Arrival::Flagged { is_late: true } => warnings.push(format!(
                    "{} is flagged late, with no time. \
                     Give the time under [received] in the policy for an exact penalty",
                    submission.id
                )),
                _ => {}
            }
        }

        if lacks_zone && self.deadline.is_some() {
            let warning = "the download's times have no zone, so only its late flags are used. \
                           Add `time_zone` to the policy";
            warnings.push(warning.into());
        }
        if !untimed.is_empty() {
            warnings.push(format!(
                "no time is known for {}, so no late penalty applies. \
                 Give times under [received] in the policy",
                first_few(untimed)
            ));
        }
        Ok(())
    }

    /// For each submission, the last moment at which it is on time.
    pub fn deadlines(&self, submissions: &[Submission]) -> Result<Vec<Option<Timestamp>>> {
        let grace = self
            .penalty
            .as_ref()
            .and_then(|it| it.grace)
            .unwrap_or_default();
        let mut deadlines = Vec::new();
        for own in self.exceptions(submissions, &mut Vec::new())? {
            let deadline = self.deadline.as_ref().max(own.extension.as_ref());
            deadlines.push(deadline.and_then(|deadline| grace.end(1, deadline)));
        }
        Ok(deadlines)
    }

    pub(super) fn stated_time(&self, received: Option<&Received>) -> Option<Timestamp> {
        times::received_at(received?.at.as_ref()?, self.zone.as_ref())
    }

    pub(super) fn arrival(&self, received: Option<&Received>, own: &Exceptions) -> Arrival {
        if let Some(time) = own.received.or(self.stated_time(received)) {
            return Arrival::At(time);
        }
        match received.and_then(|it| it.late) {
            Some(is_late) => Arrival::Flagged { is_late },
            None => Arrival::Unknown,
        }
    }

    pub(super) fn standing(
        &self,
        raw: Option<Points>,
        arrival: Arrival,
        own: &Exceptions,
        days: u32,
    ) -> Standing {
        let mut standing = Standing::default();
        if let Some(until) = &own.extension {
            let until = until.with_time_zone(self.zone.clone().unwrap_or(TimeZone::UTC));
            let until = until.strftime("%Y-%m-%d %H:%M %Z");
            standing.reasons.push(format!("extension until {until}"));
        }

        // A late day is spent only where it saves a penalty.
        let mut lateness = self.lateness(arrival, own.extension.as_ref(), 0);
        while lateness.is_some() && self.penalty.is_some() && standing.late_days < days {
            standing.late_days += 1;
            lateness = self.lateness(arrival, own.extension.as_ref(), standing.late_days);
        }
        if standing.late_days > 0 {
            let spent = count(standing.late_days as usize, "late day");
            standing.reasons.push(format!("{spent} spent"));
        }

        if let Some(lateness) = lateness {
            if let Some(penalty) = &self.penalty {
                standing.late_percent = penalty.percent_for(&lateness);
            }
            let percent = standing.late_percent.in_full();
            standing.reasons.push(match lateness {
                Lateness::By { time, .. } if standing.late_days > 0 => {
                    format!("a further {time} late: {percent}% off")
                }
                Lateness::By { time, .. } => format!("{time} late: {percent}% off"),
                Lateness::Flagged => format!("flagged late, with no time: {percent}% off"),
            });
        }

        for Adjustment { points, reason, .. } in &own.adjustments {
            standing.adjustment = standing.adjustment + *points;
            let sign = if *points < Points::ZERO { "" } else { "+" };
            let (points, reason) = (points.in_full(), on_one_line(reason));
            standing.reasons.push(format!("{sign}{points}: {reason}"));
        }

        standing.final_score = raw.map(|raw| final_score(raw, &standing));
        standing
    }

    /// Each of the `late_days` moves the deadline by a day of the calendar.
    pub(super) fn lateness(
        &self,
        arrival: Arrival,
        extension: Option<&ZonedDateTime>,
        late_days: u32,
    ) -> Option<Lateness> {
        let deadline = self.deadline.as_ref().max(extension)?;
        let deadline = &deadline.saturating_add(Span::new().days(late_days));
        match arrival {
            Arrival::At(time) => {
                // A fraction of the deadline's last second is still that second.
                let time = Timestamp::from_second(time.as_second()).ok()?;
                let over = u64::try_from(time.as_second() - deadline.timestamp().as_second());

                let penalty = self.penalty.as_ref();
                let grace = penalty.and_then(|it| it.grace).unwrap_or_default();
                if !grace.is_past(1, deadline, time) {
                    return None;
                }
                let per = penalty.and_then(|it| it.per);
                Some(Lateness::By {
                    time: Time::secs(over.ok()?),
                    periods: per.map_or(1, |per| per.begun(deadline, time)),
                })
            }
            // The LMS's flag knows nothing of an extension.
            Arrival::Flagged { is_late: true } if extension.is_none() && late_days == 0 => {
                Some(Lateness::Flagged)
            }
            Arrival::Flagged { .. } | Arrival::Unknown => None,
        }
    }
}

impl Penalty {
    fn percent_for(&self, lateness: &Lateness) -> Points {
        let periods = match lateness {
            Lateness::By { periods, .. } => *periods,
            Lateness::Flagged => 1,
        };
        let percent = self.percent.0.exact() * BigRational::from_integer(periods.into());
        Points::floor(&percent).min(self.max_percent.map_or(Points::HUNDRED, |most| most.0))
    }
}

/// The penalty is taken from the raw score, and then the adjustments are added.
fn final_score(raw: Points, standing: &Standing) -> Points {
    let kept = (Points::HUNDRED - standing.late_percent).exact() / Points::HUNDRED.exact();
    let after_penalty = Points::floor(&(raw.exact() * kept));
    (after_penalty + standing.adjustment).max(Points::ZERO)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::testing::points;
    use crate::results::{Mark, Person, PersonId, Received, Withheld};
    use crate::spec::Source;

    const TERMS: &str = "format = 1\ntime_zone = 'UTC'\ndeadline = '2031-03-04 23:59'\n\
                         late = { percent = 10, per = '24h', grace = '5m', max_percent = 30 }\n";

    fn policy(more: &str) -> Result<Policy> {
        Policy::parse(&Source::new(
            "policy.toml".as_ref(),
            &format!("{TERMS}{more}"),
        ))
    }

    fn handed_in(id: &str, at: Option<&str>, late: Option<bool>) -> Submission {
        let at = at.map(String::from);
        Submission {
            received: Some(Received {
                at,
                late,
                ..Received::default()
            }),
            ..Submission::new(id, Mark::graded(points("20")))
        }
    }

    /// The final scores, and how many warnings there were.
    fn applied(more: &str, mut class: Vec<Submission>) -> (Vec<Option<Points>>, usize) {
        let (days, mut warnings) = (vec![0; class.len()], Vec::new());
        policy(more)
            .unwrap()
            .apply(&mut class, &days, &mut warnings)
            .unwrap();
        (
            class.iter().map(Submission::final_score).collect(),
            warnings.len(),
        )
    }

    #[test]
    fn each_period_begun_after_the_grace_costs_up_to_the_cap() {
        for (at, expected) in [
            ("2031-03-04T23:59:59Z", "20"),
            ("2031-03-05T00:04:59Z", "20"),
            ("2031-03-05T00:05:00Z", "18"),
            ("2031-03-05T23:59:59Z", "18"),
            ("2031-03-06T00:00:00Z", "16"),
            ("2031-04-01T00:00:00Z", "14"),
        ] {
            let class = vec![handed_in("ada", Some(at), None)];
            assert_eq!(
                applied("", class),
                (vec![Some(points(expected))], 0),
                "{at}"
            );
        }
    }

    #[test]
    fn late_days_are_spent_before_any_penalty_and_the_grace_follows_the_last() {
        for (at, spent, expected) in [
            ("2031-03-05T00:04:00Z", 0, "20"),
            ("2031-03-05T00:06:00Z", 1, "20"),
            ("2031-03-06T00:04:00Z", 1, "20"),
            ("2031-03-06T12:00:00Z", 2, "20"),
            ("2031-03-07T12:00:00Z", 2, "18"),
        ] {
            let mut class = [handed_in("ada", Some(at), None)];
            policy("")
                .unwrap()
                .apply(&mut class, &[2], &mut Vec::new())
                .unwrap();
            let standing = class[0].standing.as_ref().unwrap();
            assert_eq!(
                (standing.late_days, standing.final_score),
                (spent, Some(points(expected))),
                "{at}"
            );
        }
    }

    #[test]
    fn a_flag_costs_one_period_and_nothing_beside_an_extension() {
        let class = ["ada", "bob"].map(|id| handed_in(id, None, Some(true)));
        let (scores, warnings) = applied("[extension]\nbob = 2031-03-07", class.into());
        assert_eq!(scores, [Some(points("18")), Some(points("20"))]);
        assert_eq!(warnings, 2);
    }

    #[test]
    fn an_adjustment_follows_the_penalty_and_gives_no_mark_below_0_or_where_none_is() {
        let mut class =
            ["ada", "bob", "cy"].map(|id| handed_in(id, Some("2031-03-05T12:00Z"), None));
        class[2].mark = Mark::Withheld(Withheld::HandIn("unreadable".into()));
        let more = "adjustment = [{ student = 'ada', points = 5, reason = 'r' },\n\
                    { student = 'bob', points = -50, reason = 'r' },\n\
                    { student = 'cy', points = 5, reason = 'r' }]";
        let expected = vec![Some(points("23")), Some(Points::ZERO), None];
        assert_eq!(applied(more, class.into()), (expected, 0));
    }

    #[test]
    fn an_entry_for_nobody_or_for_two_is_not_applied() {
        let class = ["ada@a.edu", "ada@b.edu"].map(|id| handed_in(id, None, Some(false)));
        let more = "[received]\nada = 2031-04-01\nzed = 2031-04-01";
        assert_eq!(
            applied(more, class.into()),
            (vec![Some(points("20")); 2], 2)
        );
    }

    #[test]
    fn a_groups_members_may_have_two_times_but_one_student_may_not() {
        let person = |name, id| Person::new(Some(name), [PersonId::parse(id)]);
        let mut team = handed_in("team", Some("2031-03-07T12:00Z"), None);
        team.people = vec![person("Ada Byron", "ada"), person("Bob Ray", "bob")];

        let of_two = "[extension]\nada = 2031-03-06\nbob = 2031-03-08";
        assert_eq!(applied(of_two, vec![team.clone()]).0, [Some(points("20"))]);

        let of_one = policy("[extension]\n'Bob Ray' = 2031-03-06\nbob = 2031-03-08").unwrap();
        assert!(of_one.apply(&mut [team], &[0], &mut Vec::new()).is_err());
    }

    #[test]
    fn a_policy_that_cannot_be_meant_is_refused() {
        let no_reason = "adjustment = [{ student = 'ada', points = 1, reason = ' ' }]";
        for more in [
            "[extension]\nada = 2031-03-01",
            "[received]\nada = 'soon'",
            "[received]\nada = 2031-03-05\nAda = 2031-03-06",
            no_reason,
        ] {
            assert!(policy(more).is_err(), "{more}");
        }
    }
}

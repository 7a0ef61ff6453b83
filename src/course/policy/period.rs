//! A length of time in a policy. A day is one of the calendar, and so may have 23 or 25 hours.

use crate::support::text::count;
use crate::support::units::Time;
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};
use serde::{Deserialize, Deserializer, de};
use std::fmt::{self, Display};
use std::str::FromStr;
use std::time::Duration;

const USUAL_DAY: i64 = 86_400_000;
const LONGEST: i64 = 366 * USUAL_DAY;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Period {
    days: i64,
    /// Beside the days.
    milliseconds: i64,
}

impl Period {
    pub fn is_zero(self) -> bool {
        self == Period::default()
    }

    /// Whether `time` is later than `count` periods after `start`.
    pub fn is_past(self, count: i64, start: &ZonedDateTime, time: Timestamp) -> bool {
        self.end(count, start).is_some_and(|end| time > end)
    }

    /// How many periods have begun between `start` and the later `time`.
    pub fn begun(self, start: &ZonedDateTime, time: Timestamp) -> i64 {
        // The clocks' changes can put this first guess out by a period.
        let elapsed = time.as_millisecond() - start.timestamp().as_millisecond();
        let guess = elapsed / self.usual_length().max(1);

        let mut count = (guess - 1).max(1);
        while self.is_past(count, start, time) {
            count += 1;
        }
        count
    }

    /// `None` if that is past the end of the calendar.
    pub fn end(self, count: i64, start: &ZonedDateTime) -> Option<Timestamp> {
        let mut end = start.timestamp();
        if self.days > 0 {
            let days = Span::new().try_days(count.checked_mul(self.days)?).ok()?;
            let local = start.datetime().checked_add(days).ok()?;
            end = start
                .time_zone()
                .to_ambiguous_timestamp(local)
                .later()
                .ok()?;
        }
        let rest = SignedDuration::from_millis(count.checked_mul(self.milliseconds)?);
        end.checked_add(rest).ok()
    }

    fn usual_length(self) -> i64 {
        self.days * USUAL_DAY + self.milliseconds
    }

    fn of_span(span: Span) -> Option<Period> {
        if span.is_negative() || span.get_years() != 0 || span.get_months() != 0 {
            return None;
        }
        let rest = SignedDuration::try_from(span.weeks(0).days(0)).ok()?;
        Some(Period {
            days: 7 * i64::from(span.get_weeks()) + i64::from(span.get_days()),
            milliseconds: rest.as_millis().try_into().ok()?,
        })
    }
}

/// Such as `1 day` or `10 min`.
impl Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let days = count(self.days as usize, "day");
        let rest = Time(Duration::from_millis(self.milliseconds as u64));
        match (self.days, self.milliseconds) {
            (0, _) => write!(f, "{rest}"),
            (_, 0) => write!(f, "{days}"),
            _ => write!(f, "{days} and {rest}"),
        }
    }
}

impl FromStr for Period {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Period, &'static str> {
        let mut text = text.trim().to_lowercase();
        if ["minute", "hour", "day", "week"].contains(&text.as_str()) {
            text.insert(0, '1');
        }

        let period = match (text.parse::<Span>(), text.parse::<Time>()) {
            (Ok(span), _) => Period::of_span(span),
            // A fraction of a day, as in "1.5d", is so many hours.
            (_, Ok(time)) => Some(Period {
                days: 0,
                milliseconds: time.0.as_millis() as i64,
            }),
            _ => None,
        };
        period.filter(|it| it.usual_length() <= LONGEST).ok_or(
            "write up to a year of minutes, hours, days or weeks, in quotes, \
             such as \"10min\", \"24h\" or \"1 day\"",
        )
    }
}

impl<'de> Deserialize<'de> for Period {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Period, D::Error> {
        // A bare number is taken too, so that its error can ask for the unit.
        let value = serde_json::Value::deserialize(deserializer)?;
        let text = value.as_str().unwrap_or_default();
        text.parse().map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::super::times::{end_of, zone_named};
    use super::*;

    fn begun(per: &str, due: &str, received: &str) -> i64 {
        let zone = zone_named("America/New_York");
        let [due, received] = [due, received].map(|text| end_of(text, zone.as_ref()).unwrap());
        let per: Period = per.parse().unwrap();
        per.begun(&due, received.timestamp())
    }

    #[test]
    fn a_day_follows_the_clocks_and_24_hours_do_not() {
        for (due, received, days, hours) in [
            ("2031-11-01 23:59", "2031-11-02 23:30", 1, 2),
            ("2031-11-01 23:59", "2031-11-03 00:00", 2, 2),
            ("2031-03-08 23:59", "2031-03-09 23:59", 1, 1),
            ("2031-03-08 23:59", "2031-03-10 00:30", 2, 1),
            ("2031-10-01 23:59", "2031-12-01 23:59", 61, 62),
        ] {
            assert_eq!(begun("1d", due, received), days, "{received}");
            assert_eq!(begun("24h", due, received), hours, "{received}");
        }
    }

    #[test]
    fn a_period_is_read_as_people_write_it() {
        for (a, b) in [
            ("1 Day", "1d"),
            ("day", "1d"),
            ("1 week", "7 days"),
            ("1.5d", "36 hours"),
            ("1h 30m", "90 minutes"),
            ("1.5min", "90s"),
        ] {
            assert_eq!(Ok(a.parse::<Period>().unwrap()), b.parse(), "{a}");
        }
        for bad in ["", "1", "-1d", "1 day ago", "1 month", "400d"] {
            assert!(bad.parse::<Period>().is_err(), "{bad}");
        }
    }
}

//! Reads the dates and times of a policy, and those of an LMS's download.

use jiff::tz::{AmbiguousTimestamp, TimeZone};
use jiff::{Timestamp, civil};

#[derive(Debug, PartialEq)]
pub enum BadTime {
    NoZone,
    NotATime,
}

/// The last second of what a policy writes. A deadline of 23:59 lasts until that minute is over,
/// and one of a day until that day is. Where the clocks go back, it is the second of the two times.
pub fn end_of(written: &str, zone: Option<&TimeZone>) -> Result<Timestamp, BadTime> {
    const DAY: usize = "2031-03-04".len();
    const MINUTE: usize = "2031-03-04 23:59".len();
    let whole = match written.len() {
        DAY => format!("{written}T23:59:59"),
        MINUTE => format!("{written}:59"),
        _ => written.to_owned(),
    };

    if let Ok(with_offset) = whole.parse() {
        return Ok(with_offset);
    }
    in_zone(&whole, zone)?.later().or(Err(BadTime::NotATime))
}

/// When a hand-in came. Where the clocks go back, it is the first of the two times.
pub fn received_at(stated: &str, zone: Option<&TimeZone>) -> Option<Timestamp> {
    if let Ok(with_offset) = stated.parse() {
        return Some(with_offset);
    }
    in_zone(stated, zone).ok()?.earlier().ok()
}

fn in_zone(text: &str, zone: Option<&TimeZone>) -> Result<AmbiguousTimestamp, BadTime> {
    let local: civil::DateTime = text.parse().or(Err(BadTime::NotATime))?;
    Ok(zone.ok_or(BadTime::NoZone)?.to_ambiguous_timestamp(local))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_lasts_until_its_minute_or_day_is_over() {
        let last_second = Ok("2031-03-04T23:59:59Z".parse().unwrap());
        for written in [
            "2031-03-04",
            "2031-03-04 23:59",
            "2031-03-05T00:59:59+01:00",
        ] {
            assert_eq!(
                end_of(written, Some(&TimeZone::UTC)),
                last_second,
                "{written}"
            );
        }
        assert_eq!(end_of("2031-03-04", None), Err(BadTime::NoZone));
        assert_eq!(end_of("next week", None), Err(BadTime::NotATime));
    }

    #[test]
    fn an_hour_that_happens_twice_is_read_in_the_students_favour() {
        let zone = TimeZone::posix("PST8PDT,M3.2.0,M11.1.0").unwrap();
        let deadline = end_of("2031-11-02 01:30:00", Some(&zone)).unwrap();
        let handed_in = received_at("2031-11-02T01:45:00", Some(&zone)).unwrap();
        assert!(handed_in < deadline);
    }
}

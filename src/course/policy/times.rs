//! Reads the dates and times of a policy, and those of an LMS's download.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone, TimeZoneDatabase};
use jiff::{Timestamp, ZonedDateTime};
use regex::{Captures, Regex};
use std::sync::LazyLock;

/// A date in which day and month cannot be confused, perhaps a time of day, and perhaps a zone.
static WRITTEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?ix) ^
        (?: (?<weekday> mon|tue|wed|thu|fri|sat|sun ) [a-z]* \.? ,? \s )?
        (?<date> \d{4} [-/.] \d\d? [-/.] \d\d?
               | [a-z]+ \.? \s \d\d? ,? \s \d{4}
               | \d\d? \s [a-z]+ \.? ,? \s \d{4} )
        (?: (?: T | ,? \s (?:at\s)? )
            (?<hour>\d\d?) (?: : (?<minute>\d\d) (?: : (?<second>\d\d) (?:[.,]\d+)? )? )?
            (?: \s? (?<half>[ap]) \.? m \b \.? )? )?
        \s? (?<zone>.*) $";
    Regex::new(pattern).expect("the pattern is well formed")
});

static OFFSET: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)^(?:utc|gmt)?(?<sign>[+-])(?<hours>\d\d?)(?::?(?<minutes>[0-5]\d))?$";
    Regex::new(pattern).expect("the pattern is well formed")
});

const DATE_FORMATS: [&str; 7] = [
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y",
];

const END_OF_DAY: Time = Time::constant(23, 59, 59, 0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BadTime {
    NoZone,
    UnknownZone,
    NotATime,
}

/// The machine's own rules may be newer than those that fairmark carries, but may lack a name.
pub fn zone_named(name: &str) -> Option<TimeZone> {
    let zone = TimeZone::get(name).or_else(|_| TimeZoneDatabase::bundled().get(name));
    zone.ok()
}

/// The last second of a deadline, in the zone whose days count. One of 23:59 lasts until that
/// minute is over, and one of a day until that day is. Where the clocks go back, it is the second
/// of the two times.
pub fn end_of(text: &str, zone: Option<&TimeZone>) -> Result<ZonedDateTime, BadTime> {
    let (local, own_zone) = read(text, 59, zone)?;
    let time = own_zone.to_ambiguous_timestamp(local).later();
    let time = time.or(Err(BadTime::NotATime))?;
    Ok(time.to_zoned_datetime(zone.cloned().unwrap_or(own_zone)))
}

/// When a policy says that a hand-in came. `second` stands in if it gives only the minute. Where
/// the clocks go back, it is the first of the two times.
pub fn arrival(text: &str, second: i8, zone: Option<&TimeZone>) -> Result<Timestamp, BadTime> {
    let (local, own_zone) = read(text, second, zone)?;
    let time = own_zone.to_ambiguous_timestamp(local).earlier();
    time.or(Err(BadTime::NotATime))
}

/// The first second of a minute, or of a day if no time is given.
pub fn start_of(text: &str, zone: Option<&TimeZone>) -> Result<Timestamp, BadTime> {
    let (mut local, own_zone) = read(text, 0, zone)?;
    if !text.contains(':') && local.time() == END_OF_DAY {
        local = local.date().to_datetime(Time::midnight());
    }
    let time = own_zone.to_ambiguous_timestamp(local).earlier();
    time.or(Err(BadTime::NotATime))
}

/// When a download says that a hand-in came.
pub fn received_at(stated: &str, zone: Option<&TimeZone>) -> Option<Timestamp> {
    if let Ok(with_offset) = stated.parse() {
        return Some(with_offset);
    }
    let local = zone?.to_ambiguous_timestamp(stated.parse().ok()?);
    local.earlier().ok()
}

/// A time as the clock shows it, and that clock's zone.
fn read(text: &str, second: i8, zone: Option<&TimeZone>) -> Result<(DateTime, TimeZone), BadTime> {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let why = match read_as_people_write(&text, second, zone) {
        Ok(read) => return Ok(read),
        Err(why) => why,
    };

    // The rarer forms of ISO 8601, such as 20310304T235959.
    if let Ok(with_offset) = text.parse() {
        return Ok((Offset::UTC.to_datetime(with_offset), TimeZone::UTC));
    }
    match (text.parse(), zone) {
        (Ok(local), Some(zone)) if !text.contains('[') => Ok((local, zone.clone())),
        _ => Err(why),
    }
}

fn read_as_people_write(
    text: &str,
    second: i8,
    zone: Option<&TimeZone>,
) -> Result<(DateTime, TimeZone), BadTime> {
    let parts = WRITTEN.captures(text).ok_or(BadTime::NotATime)?;
    let (Some(date), Some(time)) = (date(&parts["date"]), time_of_day(&parts, second)) else {
        return Err(BadTime::NotATime);
    };
    let weekday = date.strftime("%a").to_string();
    if parts
        .name("weekday")
        .is_some_and(|it| !it.as_str().eq_ignore_ascii_case(&weekday))
    {
        return Err(BadTime::NotATime);
    }
    let local = date.to_datetime(time);

    let own_zone = match &parts["zone"] {
        "" => zone.ok_or(BadTime::NoZone)?.clone(),
        rest if rest.starts_with(|c: char| c.is_ascii_digit() || ":.".contains(c)) => {
            return Err(BadTime::NotATime);
        }
        name => stated_zone(name, local, zone).ok_or(BadTime::UnknownZone)?,
    };
    Ok((local, own_zone))
}

fn date(text: &str) -> Option<Date> {
    let text = text.replace(',', "").replace(". ", " ");
    let mut formats = DATE_FORMATS.iter();
    formats.find_map(|format| Date::strptime(format, &text).ok())
}

fn time_of_day(parts: &Captures, unstated_second: i8) -> Option<Time> {
    let Some(hour) = parts.name("hour") else {
        return Some(END_OF_DAY);
    };
    let hour: i8 = hour.as_str().parse().ok()?;
    let minute = number_or(parts, "minute", 0)?;
    let second = number_or(parts, "second", unstated_second)?;

    let hour = match parts.name("half").map(|half| half.as_str()) {
        None if (hour, minute) == (24, 0) => return Some(END_OF_DAY),
        None => hour,
        Some(_) if !(1..=12).contains(&hour) => return None,
        Some("a" | "A") => hour % 12,
        Some(_) => hour % 12 + 12,
    };
    Time::new(hour, minute, second, 0).ok()
}

fn number_or(parts: &Captures, name: &str, unstated: i8) -> Option<i8> {
    match parts.name(name) {
        Some(digits) => digits.as_str().parse().ok(),
        None => Some(unstated),
    }
}

/// `Z`, `UTC`, `-05:00` or `America/New_York`. Letters such as `CST` stand for several zones, so
/// they are taken only if they are what the policy's own zone is called on that day.
fn stated_zone(text: &str, local: DateTime, zone: Option<&TimeZone>) -> Option<TimeZone> {
    let name = text.trim_matches(['[', ']', '(', ')']);
    if ["z", "utc", "gmt"].contains(&name.to_lowercase().as_str()) {
        return Some(TimeZone::UTC);
    }

    if let Some(parts) = OFFSET.captures(name) {
        let hours = i32::from(number_or(&parts, "hours", 0)?);
        let minutes = i32::from(number_or(&parts, "minutes", 0)?);
        let sign = if &parts["sign"] == "-" { -1 } else { 1 };
        let offset = Offset::from_seconds(sign * (hours * 3600 + minutes * 60));
        return Some(TimeZone::fixed(offset.ok()?));
    }
    if name.contains('/') {
        return zone_named(name);
    }

    let there = zone?.to_ambiguous_timestamp(local);
    for time in [there.earlier().ok()?, there.later().ok()?] {
        let rules = zone?.to_offset_info(time);
        if rules.abbreviation().eq_ignore_ascii_case(name) {
            return Some(TimeZone::fixed(rules.offset()));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn end_in_new_york(text: &str) -> Result<String, BadTime> {
        let end = end_of(text, zone_named("America/New_York").as_ref())?;
        Ok(end.datetime().to_string())
    }

    #[test]
    fn a_deadline_lasts_until_its_minute_or_day_is_over_however_it_is_written() {
        for text in [
            "2031-03-04",
            "2031-03-04 23:59",
            "2031-03-04 24:00",
            "2031/3/4  11:59 PM",
            "2031-03-04 11:59\u{202f}p.m. EST",
            "March 4, 2031 at 11:59pm",
            "4 Mar 2031, 23:59",
            "Tuesday, March 4, 2031 at 11:59 p.m.",
            "Tue 4 Mar 2031",
            "2031-03-05T04:59Z",
            "2031-03-05 4:59 UTC",
            "2031-03-05 05:59+01:00",
            "2031-03-05 10:29 GMT+5:30",
            "2031-03-04 23:59 -0500",
            "2031-03-04 22:59 America/Chicago",
            "2031-03-04T22:59[America/Chicago]",
            "2031-03-04T22:59:59-06:00[America/Chicago]",
            "20310304T235959",
        ] {
            let expected = Ok("2031-03-04T23:59:59".to_owned());
            assert_eq!(end_in_new_york(text), expected, "{text}");
        }
    }

    #[test]
    fn the_halves_of_the_day_start_at_12() {
        for (text, expected) in [
            ("9:00", "09:00:59"),
            ("12:00 AM", "00:00:59"),
            ("12:00:00 PM", "12:00:00"),
            ("5pm", "17:00:59"),
        ] {
            let end = end_in_new_york(&format!("2031-03-04 {text}"));
            assert_eq!(end, Ok(format!("2031-03-04T{expected}")));
        }
    }

    #[test]
    fn a_time_that_could_mean_two_things_is_refused() {
        for (text, why) in [
            ("03/04/2031 23:59", BadTime::NotATime),
            ("Monday, March 4, 2031", BadTime::NotATime),
            ("next week", BadTime::NotATime),
            ("2031-02-30", BadTime::NotATime),
            ("2031-03-04 13:00 AM", BadTime::NotATime),
            ("2031-03-04 23:59 CST", BadTime::UnknownZone),
            ("2031-07-04 23:59 EST", BadTime::UnknownZone),
            ("2031-03-04T23:59[Mars/Base]", BadTime::UnknownZone),
        ] {
            assert_eq!(end_in_new_york(text), Err(why), "{text}");
        }
        assert_eq!(end_of("2031-03-04", None), Err(BadTime::NoZone));
    }

    #[test]
    fn an_hour_that_happens_twice_is_read_in_the_students_favour() {
        let zone = TimeZone::posix("PST8PDT,M3.2.0,M11.1.0").unwrap();
        let deadline = end_of("2031-11-02 01:30:00", Some(&zone)).unwrap();
        let handed_in = received_at("2031-11-02T01:45:00", Some(&zone)).unwrap();
        assert!(handed_in < deadline.timestamp());
        assert_eq!(arrival("2031-11-02 01:45", 0, Some(&zone)), Ok(handed_in));
    }
}

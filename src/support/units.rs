//! Durations and sizes, which a spec always writes with their unit.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use std::fmt::{self, Display};
use std::str::FromStr;
use std::time::Duration;

/// A length of time, such as "500ms", "2s", "1.5min", "24h" or "2d".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(into = "String")]
#[schemars(with = "String")]
pub struct Time(pub Duration);

/// A number of bytes, such as "64KiB", "128MiB" or "1GB".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(into = "String")]
#[schemars(with = "String")]
pub struct Size(pub u64);

const TIME_UNITS: &[(&str, u64)] = &[
    ("ms", 1),
    ("s", 1000),
    ("min", 60_000),
    ("m", 60_000),
    ("h", 3_600_000),
    ("d", 86_400_000),
];
const SIZE_UNITS: &[(&str, u64)] = &[
    ("B", 1),
    ("KiB", 1 << 10),
    ("MiB", 1 << 20),
    ("GiB", 1 << 30),
    ("kB", 1000),
    ("MB", 1_000_000),
    ("GB", 1_000_000_000),
];

/// Parses a decimal such as `2.5` into millionths.
pub fn millionths(text: &str) -> Option<i128> {
    let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digits = format!("{whole}{fraction:0<6}");
    let valid =
        fraction.len() <= 6 && whole.len() <= 15 && text.len() > usize::from(text.contains('.'));
    (valid && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| digits.parse().ok())
        .flatten()
        .map(|n: i128| sign * n)
}

fn parse(text: &str, units: &[(&str, u64)], most: u64, example: &str) -> Result<u64, String> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let scale = units
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(unit));
    let (Some(number), Some((_, scale))) = (millionths(number.trim()), scale) else {
        let units = crate::support::text::list(units.iter().map(|(name, _)| name));
        return Err(format!(
            "write a number with a unit, in quotes, such as \"{example}\". The units are {units}"
        ));
    };
    match u64::try_from(number * i128::from(*scale) / 1_000_000) {
        Ok(0) | Err(_) if number < 1_000_000 => Err("this must be more than zero".into()),
        Ok(value) if value <= most => Ok(value),
        _ => Err("this is too large: the most is a year, or 1,024 GiB".into()),
    }
}

impl Time {
    pub const fn secs(seconds: u64) -> Time {
        Time(Duration::from_secs(seconds))
    }
}

impl Size {
    pub const fn mib(count: u64) -> Size {
        Size(count << 20)
    }
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Time, String> {
        parse(text, TIME_UNITS, 366 * 86_400_000, "2s").map(|ms| Time(Duration::from_millis(ms)))
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Size, String> {
        parse(text, SIZE_UNITS, 1 << 40, "128MiB").map(Size)
    }
}

impl From<Time> for String {
    fn from(time: Time) -> String {
        format!("{}ms", time.0.as_millis())
    }
}

impl From<Size> for String {
    fn from(size: Size) -> String {
        format!("{}B", size.0)
    }
}

/// A number in the largest of `units` that it reaches, cut to one decimal.
fn show(f: &mut fmt::Formatter<'_>, value: u64, units: &[(&str, u64)]) -> fmt::Result {
    let (unit, scale) = units
        .iter()
        .rev()
        .find(|(_, scale)| value >= *scale)
        .unwrap_or(&units[0]);
    write!(
        f,
        "{} {unit}",
        (u128::from(value) * 10 / u128::from(*scale)) as f64 / 10.0
    )
}

impl Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show(
            f,
            self.0.as_millis() as u64,
            &[TIME_UNITS[0], TIME_UNITS[1], TIME_UNITS[2], TIME_UNITS[4]],
        )
    }
}

impl Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show(f, self.0, &SIZE_UNITS[..4])
    }
}

/// Takes a bare number too, so that its error can ask for the unit.
fn with_unit<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(
    deserializer: D,
) -> Result<T, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    value
        .as_str()
        .unwrap_or_default()
        .parse()
        .map_err(de::Error::custom)
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        with_unit(deserializer)
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        with_unit(deserializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_units_and_refuses_their_absence() {
        assert_eq!("1.5 s".parse(), Ok(Time(Duration::from_millis(1500))));
        assert_eq!("128MiB".parse(), Ok(Size::mib(128)));
        assert_eq!("2mb".parse(), Ok(Size(2_000_000)));
        for bad in [
            "",
            "5",
            "s",
            ".s",
            "-1s",
            "0s",
            "1,5s",
            "1e9s",
            "999999999999999d",
            "1 parsec",
        ] {
            assert!(bad.parse::<Time>().is_err(), "{bad}");
        }
    }
}

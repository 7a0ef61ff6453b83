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

/// A unit's name, and how many milliseconds or bytes it is.
type Unit = (&'static str, u64);

const TIME_UNITS: &[Unit] = &[
    ("ms", 1),
    ("s", 1000),
    ("min", 60_000),
    ("m", 60_000),
    ("h", 3_600_000),
    ("d", 86_400_000),
];
const SIZE_UNITS: &[Unit] = &[
    ("B", 1),
    ("KiB", 1 << 10),
    ("MiB", 1 << 20),
    ("GiB", 1 << 30),
    ("kB", 1000),
    ("MB", 1_000_000),
    ("GB", 1_000_000_000),
];

/// The units in which values are shown, smallest first.
const SHOWN_TIME_UNITS: &[&str] = &["ms", "s", "min", "h"];
const SHOWN_SIZE_UNITS: &[&str] = &["B", "KiB", "MiB", "GiB"];

const MILLION: i128 = 1_000_000;

/// Parses a decimal such as `2.5` into millionths.
pub fn millionths(text: &str) -> Option<i128> {
    let (sign, unsigned) = match text.strip_prefix('-') {
        Some(rest) => (-1, rest),
        None => (1, text),
    };
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    if whole.len() > 15 || fraction.len() > 6 || (whole.is_empty() && fraction.is_empty()) {
        return None;
    }

    let digits = format!("{whole}{fraction:0<6}");
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(sign * digits.parse::<i128>().ok()?)
}

fn parse(text: &str, units: &[Unit], most: u64, example: &str) -> Result<u64, String> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = units
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(unit));
    let (Some(number), Some((_, scale))) = (millionths(number.trim()), unit) else {
        let names = super::text::list(units.iter().map(|(name, _)| name));
        return Err(format!(
            "write a number with a unit, in quotes, such as \"{example}\". The units are {names}"
        ));
    };

    let value = number * i128::from(*scale) / MILLION;
    if value <= 0 {
        return Err("this must be more than zero".into());
    }
    if value > i128::from(most) {
        return Err("this is too large: the most is a year, or 1,024 GiB".into());
    }
    Ok(value as u64)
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

/// A number in the largest of the `shown` units that it reaches, cut to one decimal.
fn show(f: &mut fmt::Formatter<'_>, value: u64, units: &[Unit], shown: &[&str]) -> fmt::Result {
    let reached = units
        .iter()
        .rfind(|(name, scale)| shown.contains(name) && value >= *scale);
    let (name, scale) = reached.unwrap_or(&units[0]);

    let tenths = u128::from(value) * 10 / u128::from(*scale);
    write!(f, "{} {name}", tenths as f64 / 10.0)
}

impl Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show(f, self.0.as_millis() as u64, TIME_UNITS, SHOWN_TIME_UNITS)
    }
}

impl Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show(f, self.0, SIZE_UNITS, SHOWN_SIZE_UNITS)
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

/// A multiple of something, to a thousandth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f64", into = "f64")]
#[schemars(with = "f64")]
pub struct Factor {
    thousandths: u64,
}

impl Factor {
    /// Rounded down.
    pub fn of(self, amount: u64) -> u64 {
        let product = u128::from(amount) * u128::from(self.thousandths) / 1000;
        u64::try_from(product).unwrap_or(u64::MAX)
    }
}

impl TryFrom<f64> for Factor {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Factor, Self::Error> {
        if !(1.0..=1e9).contains(&number) {
            return Err("a multiple must be from 1 to 1,000,000,000");
        }
        let thousandths = (number * 1000.0).round() as u64;
        Ok(Factor { thousandths })
    }
}

impl From<Factor> for f64 {
    fn from(factor: Factor) -> f64 {
        factor.thousandths as f64 / 1000.0
    }
}

impl Display for Factor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f64::from(*self).fmt(f)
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

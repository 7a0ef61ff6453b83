//! Exact points. No sum or share of them ever passes through a float.

use crate::support::text::clip;
use crate::support::units;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::fmt::{self, Display};
use std::ops::{Add, Sub};
use std::str::FromStr;

const UNIT: i64 = 1_000_000;
const LARGEST: i128 = 100_000_000;

/// A number with at most six decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, JsonSchema)]
#[schemars(with = "f64")]
pub struct Points(i64);

impl Points {
    pub const ZERO: Points = Points(0);
    pub const ONE: Points = Points(UNIT);
    pub const HUNDRED: Points = Points(100 * UNIT);

    /// The usual weight of a check, for serde to fill in.
    pub fn one() -> Points {
        Points::ONE
    }

    pub fn is_one(&self) -> bool {
        *self == Points::ONE
    }

    pub fn millionths(self) -> i64 {
        self.0
    }

    pub fn exact(self) -> BigRational {
        BigRational::new(self.0.into(), UNIT.into())
    }

    /// Rounds down, so that less than the maximum never becomes the maximum.
    pub fn floor(exact: &BigRational) -> Points {
        let millionths = exact * BigRational::from_integer(UNIT.into());
        Points(millionths.floor().to_integer().to_i64().unwrap_or(i64::MAX))
    }

    /// A number from 0 to 1. It is cut to six decimals, and never rounded up.
    pub fn share(share: f64) -> Option<Points> {
        if !(0.0..=1.0).contains(&share) {
            return None;
        }

        // The first six decimals are right only if the float's own error is rounded away after them.
        let mut decimals = format!("{share:.12}");
        decimals.truncate("0.123456".len());
        decimals.parse().ok()
    }

    /// Cut to the two decimals that [`Display`] shows.
    pub fn as_shown(self) -> Points {
        Points(self.0 - self.0 % (UNIT / 100))
    }

    /// Every decimal, where [`Display`] shows two.
    pub fn in_full(self) -> String {
        self.with_decimals(6)
    }

    fn with_decimals(self, decimals: usize) -> String {
        let size = self.0.unsigned_abs();
        let fraction = format!("{:06}", size % UNIT as u64);
        let fraction = fraction[..decimals].trim_end_matches('0');
        let sign = if self.0 < 0 { "-" } else { "" };
        let point = if fraction.is_empty() { "" } else { "." };
        format!("{sign}{}{point}{fraction}", size / UNIT as u64)
    }

    /// `score/max`, with the score cut to two decimals unless the maximum itself has more.
    pub fn out_of(self, max: Points) -> String {
        let decimals = if max.0 % 10_000 == 0 { 2 } else { 6 };
        format!("{}/{}", self.with_decimals(decimals), max.in_full())
    }

    fn to_f64(self) -> f64 {
        self.0 as f64 / UNIT as f64
    }
}

/// Cut, never rounded up, to two decimals.
impl Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.with_decimals(2))
    }
}

impl FromStr for Points {
    type Err = String;

    fn from_str(text: &str) -> Result<Points, String> {
        match units::millionths(text.trim().trim_start_matches('+')) {
            Some(value) if value.abs() <= LARGEST * i128::from(UNIT) => Ok(Points(value as i64)),
            _ => Err(format!(
                "`{}` is not a number of up to 100,000,000 with at most six decimals",
                clip(text, 30)
            )),
        }
    }
}

impl Add for Points {
    type Output = Points;

    fn add(self, other: Points) -> Points {
        Points(self.0.saturating_add(other.0))
    }
}

impl Sub for Points {
    type Output = Points;

    fn sub(self, other: Points) -> Points {
        Points(self.0.saturating_sub(other.0))
    }
}

impl std::iter::Sum for Points {
    fn sum<I: Iterator<Item = Points>>(points: I) -> Points {
        points.fold(Points::ZERO, Points::add)
    }
}

// JSON and TOML carry the number as a float. At 15 digits or fewer, its shortest spelling is the
// decimal itself.
impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 % UNIT == 0 {
            serializer.serialize_i64(self.0 / UNIT)
        } else {
            serializer.serialize_f64(self.to_f64())
        }
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer)?
            .to_string()
            .parse()
            .map_err(de::Error::custom)
    }
}

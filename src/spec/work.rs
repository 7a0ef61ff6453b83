//! A limit on work, and on its growth, as a spec writes them.

use super::at::At;
use crate::support::units::Factor;
use schemars::JsonSchema;
use serde::Deserialize;

const HOW_TO_WRITE: &str = "write a whole number of steps above 0, such as 2_000_000, or a \
                            multiple of the reference's work in quotes, such as \"5x\"";

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "toml::Value")]
#[schemars(with = "Spelling")]
pub enum WorkLimit {
    Steps(u64),
    TimesReference(Factor),
}

/// A number of steps, or a multiple of what the reference needs, such as "5x".
#[derive(JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "Work")]
#[expect(dead_code, reason = "only its schema is used")]
enum Spelling {
    Steps(std::num::NonZeroU64),
    Multiple(String),
}

impl TryFrom<toml::Value> for WorkLimit {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<WorkLimit, Self::Error> {
        if let Some(steps @ 1..) = value.as_integer() {
            return Ok(WorkLimit::Steps(steps.unsigned_abs()));
        }
        let text = value.as_str().unwrap_or_default().trim();
        let number = text.strip_suffix(['x', 'X', '×']).ok_or(HOW_TO_WRITE)?;
        let number: f64 = number.trim().parse().map_err(|_| HOW_TO_WRITE)?;
        Factor::try_from(number).map(WorkLimit::TimesReference)
    }
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Growth")]
pub struct GrowthTable {
    /// The name of an earlier check of this test, which runs the same program on a small input.
    pub from: At<String>,
    /// This check may do so many times the work of that one.
    pub times: Factor,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(value: &str) -> Result<WorkLimit, &'static str> {
        WorkLimit::try_from(value.parse::<toml::Value>().unwrap())
    }

    #[test]
    fn a_limit_is_steps_or_a_multiple() {
        assert_eq!(read("2_000"), Ok(WorkLimit::Steps(2000)));
        let multiple = WorkLimit::TimesReference(2.5.try_into().unwrap());
        assert_eq!(read("'2.5x'"), Ok(multiple));
        for bad in [
            "0", "-1", "1.5", "'5'", "'x'", "'0.5x'", "'nanx'", "'infx'", "true",
        ] {
            assert!(read(bad).is_err(), "{bad}");
        }
    }
}

//! Scales a mark to another maximum.

use super::controls::Controls;
use crate::results::Points;
use crate::support::error::{Error, Result};
use num_rational::BigRational;

#[derive(Clone, Copy)]
pub enum Scale {
    /// To the maximum that the downloaded sheet has for the column.
    ToColumn,
    To(Points),
}

#[derive(Clone, Copy)]
pub struct Marked {
    pub score: Points,
    pub out_of: Points,
}

impl Marked {
    /// `most` is the column's maximum, if that is known.
    pub fn scaled(self, scale: Scale, most: Option<Points>, controls: &Controls) -> Result<Marked> {
        let out_of = match scale {
            Scale::ToColumn => most.unwrap_or_default(),
            Scale::To(stated) => stated,
        };
        if out_of <= Points::ZERO {
            return Err(Error::Usage(format!(
                "no maximum above 0 is known to scale to. Give it with {}",
                controls.scale_to
            )));
        }
        if self.out_of <= Points::ZERO {
            return Err(Error::Usage(format!(
                "the marks are out of 0, so they cannot be scaled. Do not use {}",
                controls.scale
            )));
        }

        let share = self.before_rounding() / self.out_of.exact();
        let score = Points::floor(&(share * out_of.exact()));
        Ok(Marked { score, out_of })
    }

    /// A score such as 6.666666 was rounded down. Scaled from 10 to 30 it must give 20, not 19.99,
    /// so it gets its last millionth back, unless that would make it full marks.
    fn before_rounding(self) -> BigRational {
        let millionth = BigRational::new(1.into(), 1_000_000.into());
        let restored = self.score.exact() + millionth;
        if self.score == self.score.as_shown() || restored == self.out_of.exact() {
            return self.score.exact();
        }
        restored
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::testing::points;

    fn scaled(score: &str, out_of: &str, most: &str) -> Result<String> {
        let (score, out_of) = (points(score), points(out_of));
        let scaled = Marked { score, out_of }.scaled(
            Scale::ToColumn,
            Some(points(most)),
            &Controls::FLAGS,
        )?;
        Ok(scaled.score.to_string())
    }

    #[test]
    fn a_mark_keeps_its_share_and_less_never_becomes_full() {
        for (score, out_of, most, expected) in [
            ("8.5", "10", "100", "85"),
            ("2", "3", "100", "66.66"),
            ("6.666666", "10", "30", "20"),
            ("9.999999", "10", "100", "99.99"),
            ("11", "10", "5", "5.5"),
        ] {
            assert_eq!(scaled(score, out_of, most).unwrap(), expected);
        }
    }

    #[test]
    fn nothing_is_scaled_from_or_to_0() {
        assert!(scaled("1", "0", "10").is_err() && scaled("1", "10", "0").is_err());
    }
}

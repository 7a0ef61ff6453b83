//! Compares two words as numbers, or by the numbers in them, as in `$3.14` and `(0.5,2.0)`.

use regex::{Match, Regex};
use std::sync::LazyLock;

/// Digits with all their points, so that no part of `1.2.3` is taken for a number.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let digits = r"(?:[0-9]+(?:\.[0-9]+)*|\B\.[0-9]+)(?:[eE][+-]?[0-9]+)?";
    Regex::new(&format!(
        r"(?:\B[+-])?(?:{digits}|\b(?i:nan|inf|infinity)\b)"
    ))
    .expect("a valid pattern")
});

/// How far a number may be off. It need be within only one of the two.
#[derive(Clone, Copy)]
pub struct Leeway {
    pub absolute: f64,
    /// A share of the expected number.
    pub relative: f64,
}

pub fn are_close(expected: &str, got: &str, leeway: Leeway) -> bool {
    if expected.parse::<f64>().is_ok() && got.parse::<f64>().is_ok() {
        return leeway.covers(expected, got);
    }
    if !NUMBER.split(expected).eq(NUMBER.split(got)) {
        return false;
    }

    let mut pairs = NUMBER.find_iter(expected).zip(NUMBER.find_iter(got));
    pairs.all(|(number, got)| {
        let (wanted, got) = (number.as_str(), got.as_str());
        wanted == got || (!is_label(expected, number, got) && leeway.covers(wanted, got))
    })
}

/// Whether a number inside the expected `word` is part of a name, and no measure.
fn is_label(word: &str, number: Match, got: &str) -> bool {
    let wanted = number.as_str();
    let follows_a_letter = word[..number.start()].ends_with(|c: char| c.is_ascii_alphabetic());
    let precedes_a_letter = word[number.end()..].starts_with(|c: char| c.is_ascii_alphabetic());

    // As in `item120` or a date, in `id1e5`, and in the hash `5e10ab`.
    (is_whole(wanted) && is_whole(got))
        || (follows_a_letter && !wanted.contains('.'))
        || (precedes_a_letter && (may_be_hexadecimal(wanted) || may_be_hexadecimal(got)))
}

fn may_be_hexadecimal(number: &str) -> bool {
    number.contains(['e', 'E']) && number.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_whole(number: &str) -> bool {
    let digits = number.trim_start_matches(['+', '-']);
    digits.bytes().all(|byte| byte.is_ascii_digit())
}

impl Leeway {
    fn covers(self, expected_text: &str, got_text: &str) -> bool {
        let (Some(expected), Some(got)) = (value_of(expected_text), value_of(got_text)) else {
            return false;
        };

        // C libraries print the sign of a NaN, which means nothing.
        if !expected.is_finite() || !got.is_finite() {
            return expected == got || (expected.is_nan() && got.is_nan());
        }
        // A float has only 15 digits, so it cannot tell two longer numbers apart.
        if self.absolute == 0.0 && self.relative == 0.0 {
            return expected == got
                && significant_digits(expected_text) == significant_digits(got_text);
        }

        // Decimals are rounded when they are read, which must not fail a number at the very edge.
        let allowed = self.absolute.max(self.relative * expected.abs()) * (1.0 + 1e-9);
        (expected - got).abs() <= allowed
    }
}

/// `None` also for digits that are too large for a float, and so would pass for infinity.
fn value_of(text: &str) -> Option<f64> {
    let value: f64 = text.parse().ok()?;
    let has_digits = text.contains(|c: char| c.is_ascii_digit());
    (value.is_finite() || !has_digits).then_some(value)
}

/// The digits from the first to the last that is not 0.
fn significant_digits(number: &str) -> String {
    let before_exponent = number.split(['e', 'E']).next().unwrap_or_default();
    let digits = before_exponent.replace(['+', '-', '.'], "");
    digits.trim_matches('0').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOTH: Leeway = Leeway {
        absolute: 0.01,
        relative: 0.01,
    };

    #[test]
    fn a_number_is_found_inside_a_word() {
        for (expected, got) in [
            ("$3.14", "$3.141"),
            ("-$3.14.", "-$3.141."),
            ("50.0%", "50%"),
            ("[0.5,-2.0]", "[.501,-2.001]"),
            ("x=1e-3,", "x=0.001,"),
            ("x=0.000", "x=-0.000"),
            ("3.14€", "3.141€"),
            ("$1,234.50", "$1,234.5"),
            ("1.5-2.5", "1.501-2.501"),
        ] {
            assert!(are_close(expected, got, BOTH), "{got}");
        }
    }

    #[test]
    fn all_else_in_the_word_must_be_the_same() {
        for (expected, got) in [
            ("$3.14", "3.14"),
            ("$3.14", "€3.14"),
            ("$3.14", "$3.2"),
            ("$3.14", "$-3.14"),
            ("item120", "item121"),
            ("2024-01-15", "2025-01-15"),
            ("1.200.3", "1.201.3"),
            ("[1.0,2.0]", "[1.0]"),
            ("banana", "baNaNa"),
        ] {
            assert!(!are_close(expected, got, BOTH), "{got}");
        }
    }

    #[test]
    fn what_is_not_finite_is_equal_only_to_its_like() {
        for (expected, got, is_right) in [
            ("nan", "NaN", true),
            ("nan", "-nan", true),
            ("mean=nan,", "mean=-nan,", true),
            ("inf", "Infinity", true),
            ("-inf", "-Infinity", true),
            ("inf", "-inf", false),
            ("nan", "inf", false),
            ("1.5", "nan", false),
            ("nan", "0", false),
            ("1e999", "2e999", false),
        ] {
            assert_eq!(are_close(expected, got, BOTH), is_right, "{got}");
        }
    }

    #[test]
    fn each_leeway_can_stand_alone() {
        let absolute = Leeway {
            relative: 0.0,
            ..BOTH
        };
        let relative = Leeway {
            absolute: 0.0,
            ..BOTH
        };

        let by_each = [BOTH, absolute, relative];
        assert_eq!(
            by_each.map(|it| are_close("120", "121", it)),
            [true, false, true]
        );
        assert_eq!(
            by_each.map(|it| are_close("0.001", "0.005", it)),
            [true, true, false]
        );
    }
}

//! Finds a word or a number in what a program printed, but not inside another.

use crate::check::kinds::output::{Comparison, Ignore};
use regex::Regex;
use std::sync::LazyLock;

/// A colour code, a number, a word or any other sign. A minus after a word or a digit is no sign of
/// a number, and a full stop after one is no decimal point.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"(?:\B-)?(?:\b\d{1,3}(?:,\d{3})+\b|\b\d+)(?:\.\d+)*(?:[eE][-+]?\d+)?|\B-?\.\d+";
    Regex::new(&format!(r"\x1b\[[\d;]*m|(?<number>{number})|\w+|\S")).expect("a valid pattern")
});

/// Whether the words and numbers of `wanted` stand in `printed`, in a row.
pub fn contains(printed: &str, wanted: &str, comparison: &Comparison) -> bool {
    let [printed, wanted] = [printed, wanted].map(|text| tokens(text, comparison));
    let mut rows = printed.windows(wanted.len().max(1));
    rows.any(|row| {
        wanted
            .iter()
            .zip(row)
            .all(|(a, b)| is_same(a, b, comparison))
    })
}

fn tokens(text: &str, comparison: &Comparison) -> Vec<String> {
    let ignores_case = comparison.ignore.contains(&Ignore::Case);
    let text = &text.replace('\u{2212}', "-");
    let mut tokens = Vec::new();
    for found in TOKEN
        .captures_iter(text)
        .filter(|it| !it[0].starts_with('\u{1b}'))
    {
        tokens.push(match found.name("number") {
            Some(number) => number.as_str().replace(',', ""),
            None if ignores_case => found[0].to_lowercase(),
            None => found[0].to_owned(),
        });
    }
    tokens
}

fn is_same(wanted: &str, got: &str, comparison: &Comparison) -> bool {
    let number = |token: &str| token.parse::<f64>().ok().filter(|it| it.is_finite());
    let (Some(a), Some(b)) = (number(wanted), number(got)) else {
        return wanted == got;
    };

    let absolute = comparison.absolute_tolerance.or(comparison.tolerance);
    let relative = comparison.relative_tolerance.or(comparison.tolerance);
    let leeway = absolute
        .unwrap_or(0.0)
        .max(relative.unwrap_or(0.0) * a.abs());
    // A float cannot tell long whole numbers apart.
    let are_long = leeway == 0.0 && a.abs() > 1e15;
    if are_long {
        wanted == got
    } else {
        (a - b).abs() <= leeway
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_not_found_inside_another() {
        let plain = Comparison::default();
        for printed in [
            "4",
            "Coins: 4.\n",
            "$4.00",
            "4 coins",
            "1-4",
            "(4)",
            "4cm",
            "\u{1b}[1m4\u{1b}[0m",
        ] {
            assert!(contains(printed, "4", &plain), "{printed}");
        }
        for printed in [
            "",
            "\u{2212}4",
            "14",
            "41",
            "-4",
            "0.4",
            ".4",
            "4.5",
            "4,000",
            "x4",
            "4e3",
            "1.4.2",
        ] {
            assert!(!contains(printed, "4", &plain), "{printed}");
        }
        assert!(contains("1,234 in all", "1234", &plain));
        assert!(!contains("10000000000000001", "10000000000000000", &plain));
    }

    #[test]
    fn words_are_whole_and_in_a_row() {
        let mut comparison = Comparison::default();
        assert!(contains("It is not   prime!", "not prime", &comparison));
        assert!(!contains("invalid", "valid", &comparison));
        assert!(!contains("Prime", "prime", &comparison));

        comparison.ignore.push(Ignore::Case);
        comparison.absolute_tolerance = Some(0.01);
        assert!(contains("PI is 3.1416", "pi is 3.14", &comparison));
    }
}

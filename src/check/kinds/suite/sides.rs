//! Tells which of two compared values is the expected one. Most frameworks do not say, and authors
//! write either first, so this reads the assertion.

use crate::language::framework::{Compared, Value};
use regex::Regex;
use std::cmp::Ordering;
use std::sync::LazyLock;

static STRING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"[a-zA-Z]?(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"#).expect("a valid pattern")
});

static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b([A-Za-z_]\w*)(\()?").expect("a valid pattern"));

static ASSERTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\b\w*(?:assert|expect_|require|check)\w*!?\s*\(").expect("a valid pattern")
});

/// Words that a literal may have.
const OF_LITERALS: &str = "true false True False None null nullptr NULL Some Ok Err vec std string \
    vector int String from to_string to_owned into set frozenset tuple list dict pytest approx Approx";

/// `None` if neither looks more like the expected value than the other.
pub fn expected_and_actual<'a>(
    compared: &'a Compared,
    statement: &str,
) -> Option<(&'a Value, &'a Value)> {
    let Compared { left, right, .. } = compared;
    if compared.is_left_expected {
        return Some((left, right));
    }

    let statement = STRING.replace_all(statement, "0");
    let (first, second) = operands(&statement)?;
    match looks_expected(first).cmp(&looks_expected(second)) {
        Ordering::Greater => Some((left, right)),
        Ordering::Less => Some((right, left)),
        Ordering::Equal => None,
    }
}

/// The two sides of the assertion's `==`, or else its first two arguments.
fn operands(statement: &str) -> Option<(&str, &str)> {
    let inner = match statement.trim().strip_prefix("assert ") {
        Some(condition) => condition,
        None => &statement[ASSERTION.find(statement)?.end()..],
    };

    let mut parts = Vec::new();
    let (mut depth, mut start) = (0, 0);
    for (at, sign) in inner.match_indices(['(', '[', '{', ')', ']', '}', ',', '=']) {
        match sign {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth > 0 => depth -= 1,
            "=" if !inner[at..].starts_with("==") => {}
            _ if depth == 0 => {
                parts.push(&inner[start..at]);
                start = at + if sign == "=" { 2 } else { 1 };
            }
            _ => {}
        }
    }
    parts.push(&inner[start..]);

    let is_compound = [" and ", " or ", "&&", "||"]
        .iter()
        .any(|it| inner.contains(it));
    match parts[..] {
        [first, second, ..] if !is_compound => Some((first, second)),
        _ => None,
    }
}

fn looks_expected(operand: &str) -> i8 {
    let mut names = NAME.captures_iter(operand).collect::<Vec<_>>();
    names.retain(|name| !OF_LITERALS.split_whitespace().any(|it| it == &name[1]));
    if names.is_empty() {
        return 2;
    }

    let words = operand.to_lowercase();
    let has_a_call = names
        .iter()
        .any(|it| it.get(2).is_some() && it[1].starts_with(char::is_lowercase));
    if ["expect", "want"].iter().any(|it| words.contains(it)) {
        1
    } else if has_a_call || ["actual", "got"].iter().any(|it| words.contains(it)) {
        -1
    } else {
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expected_side(statement: &str) -> Option<String> {
        let compared = Compared::of("left", "right");
        expected_and_actual(&compared, statement).map(|(expected, _)| expected.shown.clone())
    }

    #[test]
    fn a_literal_or_a_telling_name_is_the_expected_side() {
        for (statement, side) in [
            ("self.assertEqual(add(1, 2), 3)", "right"),
            ("self.assertEqual([1, 2], result, 'a, b')", "left"),
            ("assert f(x) == {'a': None}, 'why'", "right"),
            (r#"REQUIRE("a == (b" == bob::hey("c"));"#, "left"),
            ("assert_eq!(actual, Some(vec![1]));", "right"),
            ("EXPECT_EQ(expected_sum, sum);", "left"),
            ("TEST(A, got) { EXPECT_EQ(f(2), 4); }", "right"),
            ("assert add(a, b) == total", "right"),
        ] {
            assert_eq!(expected_side(statement).unwrap(), side, "{statement}");
        }
    }

    #[test]
    fn it_does_not_guess_between_like_sides() {
        for statement in [
            "assert f(1) == g(1)",
            "assert a == b",
            "assert a == 1 and b",
            "x",
        ] {
            assert_eq!(expected_side(statement), None, "{statement}");
        }
    }
}

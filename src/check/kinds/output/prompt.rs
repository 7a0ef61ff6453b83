//! Tells whether an output is the right answer with prompts, or other words of the student's,
//! added.

use super::compare::Comparison;
use crate::store::Blob;
use crate::support::error::Result;
use crate::support::text::letters;

/// What a prompt ends with, unless it is a whole sentence.
const PROMPT_ENDS: [char; 4] = [':', '?', '>', '='];
const WORDS_IN_A_SENTENCE: usize = 3;

/// The first of the added texts, if nothing else is wrong.
pub fn prompt_in(got: &str, expected: &str, comparison: &Comparison) -> Result<Option<String>> {
    let mut wanted = Vec::from_iter(expected.lines());
    let mut added = Vec::new();

    // From the end, since a prompt comes before the answer that it might be taken for.
    for line in got.lines().rev() {
        let start = match wanted.last() {
            Some(answer) => start_of(answer, line, comparison)?,
            None => None,
        };
        if start.is_some() {
            wanted.pop();
        }
        added.push(&line[..start.unwrap_or(line.len())]);
    }
    added.retain(|text| !text.trim().is_empty());

    let answers = Vec::from_iter(expected.lines().map(words_of));
    let is_prompt = |text: &&str| reads_as_prompt(text) && !answers.contains(&words_of(text));
    if expected.trim().is_empty() || !wanted.is_empty() || !added.iter().all(is_prompt) {
        return Ok(None);
    }
    Ok(added.last().map(|first| first.to_string()))
}

/// Where the `answer` starts in a line that ends with it.
fn start_of(answer: &str, line: &str, comparison: &Comparison) -> Result<Option<usize>> {
    if let Some(before) = line.strip_suffix(answer) {
        let is_in_a_number = answer.starts_with(char::is_numeric)
            && before.ends_with(|c: char| c.is_numeric() || c == '-' || c == '.');
        return Ok((!is_in_a_number).then_some(before.len()));
    }
    if comparison.is_exact() {
        return Ok(None);
    }

    let words = answer.split_whitespace().count();
    let breaks = line.match_indices([' ', ':', '?', '>']).map(|it| it.0 + 1);
    for start in breaks.rev().chain([0]).take(2 * words + 2) {
        let (expected, got) = (Blob::new(answer), Blob::new(&line[start..]));
        if comparison.first_difference(&expected, &got)?.is_none() {
            return Ok(Some(start));
        }
    }
    Ok(None)
}

/// A word or two that change the answer's meaning, such as "not", do not.
fn reads_as_prompt(text: &str) -> bool {
    let words = text.split_whitespace();
    let words = words
        .filter(|word| word.contains(char::is_alphabetic))
        .count();
    let has_prompt_end = text.trim_end().ends_with(PROMPT_ENDS);
    words >= WORDS_IN_A_SENTENCE
        || (has_prompt_end && (words > 0 || !text.contains(char::is_numeric)))
}

/// Two lines that differ only in their numbers have the same.
fn words_of(line: &str) -> String {
    letters(line).replace(char::is_numeric, "")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prompt(got: &str, expected: &str) -> Option<String> {
        prompt_in(got, expected, &Comparison::default()).unwrap()
    }

    #[test]
    fn a_prompt_is_found_on_its_own_line_and_before_any_line_of_the_answer() {
        assert_eq!(prompt("n? 7\n", "7\n").unwrap(), "n? ");
        assert_eq!(
            prompt("Type a number\n7\n", "7\n").unwrap(),
            "Type a number"
        );
        assert_eq!(prompt("a: 1\nb: 2\n", "1\n2\n").unwrap(), "a: ");
        assert_eq!(
            prompt("Give me just 7\n7\n", "7\n").unwrap(),
            "Give me just 7"
        );
    }

    #[test]
    fn a_wrong_answer_that_holds_the_right_one_has_no_prompt() {
        for (got, expected) in [
            ("not prime\n", "prime\n"),
            ("Yes\nNo\n", "No\n"),
            ("n: 17\n", "7\n"),
            ("n: -7\n", "7\n"),
            ("1 2 3\n", "3\n"),
            ("the sum is 0\nthe sum is 5\n", "the sum is 5\n"),
            ("n: 8\n", "7\n"),
        ] {
            assert_eq!(prompt(got, expected), None, "{got}");
        }
    }
}

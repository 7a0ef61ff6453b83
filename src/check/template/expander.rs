//! Turns templates into lines, within a budget.

use super::error::{MAX_DEPTH, TemplateError};
use super::variables::Variables;
use oorandom::Rand64;
use std::ops::Range;

/// The most lines and loop rounds that one check may come to.
const MAX_STEPS: usize = 1_000_000;
const MAX_BYTES: usize = 64 << 20;

type Result<T> = std::result::Result<T, TemplateError>;

/// One serves all the templates of a check, so that they share the budget.
#[derive(Default)]
pub struct Expander {
    /// With this, a hole takes one choice at random. Without, it takes each in turn.
    pub random: Option<Rand64>,
    steps: usize,
    bytes: usize,
}

/// Where a list of choices stands.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Loop,
    Hole,
}

impl Expander {
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS || self.bytes > MAX_BYTES {
            return Err(TemplateError::TooLarge);
        }
        Ok(())
    }

    /// An index below `count`.
    pub fn pick(&mut self, count: usize) -> usize {
        match &mut self.random {
            Some(random) => random.rand_range(0..count as u64) as usize,
            None => 0,
        }
    }

    /// The variables in each round of a loop, whose clause is such as `n in 2..5|9`.
    pub fn rounds(&mut self, clause: &str, outer: &Variables) -> Result<Vec<Variables>> {
        let (name, values) = clause.split_once(" in ").ok_or(TemplateError::BadLoop)?;
        if outer.depth() >= MAX_DEPTH {
            return Err(TemplateError::TooDeep);
        }

        let values = self.choices(values, outer, Place::Loop)?;
        self.spend(values.len())?;
        let rounds = values
            .into_iter()
            .map(|value| outer.with(name.trim(), value));
        Ok(rounds.collect())
    }

    /// Adds the lines that one template stands for.
    pub fn expand(
        &mut self,
        template: &str,
        variables: &Variables,
        lines: &mut Vec<String>,
    ) -> Result<()> {
        if template.contains(['\n', '\r', '\0']) {
            return Err(TemplateError::NotOneLine);
        }

        // A loop's body is all the rest of the template.
        let mut rest = template;
        loop {
            if let Some((clause, body)) = as_loop(rest) {
                for round in self.rounds(clause, variables)? {
                    self.expand(body, &round, lines)?;
                }
                return Ok(());
            }
            let Some((step, after)) = rest.split_once("; ") else {
                return self.fill_holes(rest, variables, lines);
            };
            self.fill_holes(step, variables, lines)?;
            rest = after;
        }
    }

    /// Adds a line for each way to fill the holes of one step.
    fn fill_holes(
        &mut self,
        mut rest: &str,
        variables: &Variables,
        lines: &mut Vec<String>,
    ) -> Result<()> {
        let mut starts = vec![String::new()];
        while !rest.is_empty() {
            let mut options = self.take_piece(&mut rest, variables)?;
            if options.is_empty() {
                return Err(TemplateError::EmptyHole);
            }
            if self.random.is_some() && options.len() > 1 {
                options = vec![options.swap_remove(self.pick(options.len()))];
            }
            starts = self.extend_each(&starts, &options)?;
        }
        lines.append(&mut starts);
        self.spend(1)
    }

    /// Takes a hole, an escaped brace or plain text off the front, and gives what may stand there.
    fn take_piece(&mut self, rest: &mut &str, variables: &Variables) -> Result<Vec<String>> {
        let text = *rest;
        if text.starts_with("{{") || text.starts_with("}}") {
            *rest = &text[2..];
            return Ok(vec![text[..1].to_owned()]);
        }
        if let Some(opened) = text.strip_prefix('{') {
            let (hole, after) = opened.split_once('}').ok_or(TemplateError::Unclosed)?;
            *rest = after;
            return self.choices(hole, variables, Place::Hole);
        }

        let mut later = text.char_indices().skip(1);
        let brace = later.find(|(_, c)| matches!(c, '{' | '}'));
        let (plain, after) = text.split_at(brace.map_or(text.len(), |(at, _)| at));
        *rest = after;
        Ok(vec![plain.to_owned()])
    }

    /// Each start with each option after it. They are counted against the budget before they are
    /// made.
    fn extend_each(&mut self, starts: &[String], options: &[String]) -> Result<Vec<String>> {
        let total = starts.len().saturating_mul(options.len());
        let added = total - starts.len();
        self.bytes = self
            .bytes
            .saturating_add(total.saturating_mul(longest(options)))
            .saturating_add(added.saturating_mul(longest(starts)));
        self.spend(added)?;

        let mut longer = Vec::with_capacity(total);
        for start in starts {
            for option in options {
                longer.push(format!("{start}{option}"));
            }
        }
        Ok(longer)
    }

    fn choices(&mut self, text: &str, variables: &Variables, place: Place) -> Result<Vec<String>> {
        let mut values = Vec::new();
        for choice in text.split('|').map(str::trim) {
            if let Some((from, to)) = choice.split_once("..") {
                let (Some(from), Some(to)) = (variables.sum(from), variables.sum(to)) else {
                    return Err(TemplateError::BadRange(choice.to_owned()));
                };
                values.extend(self.numbers(from..to, place)?);
            } else if let Some(value) = variables.get(choice) {
                values.push(value.to_owned());
            } else if let Some(number) = variables.sum(choice) {
                values.push(number.to_string());
            } else if place == Place::Loop || text.contains('|') {
                values.push(choice.to_owned());
            } else {
                // A hole with one word would be of no use, so this is a misspelt variable.
                return Err(TemplateError::UnknownName {
                    name: choice.to_owned(),
                    known: variables.names(),
                });
            }
        }
        Ok(values)
    }

    /// All of a range, or just one of it in a hole that is filled at random.
    fn numbers(&mut self, range: Range<i64>, place: Place) -> Result<Vec<String>> {
        if place == Place::Hole && self.random.is_some() {
            let Some(width @ 1..) = range.end.checked_sub(range.start) else {
                return Ok(Vec::new());
            };
            let number = range.start + self.pick(width as usize) as i64;
            return Ok(vec![number.to_string()]);
        }

        self.spend(range.end.saturating_sub(range.start).max(0) as usize)?;
        Ok(range.map(|number| number.to_string()).collect())
    }
}

/// The clause and the body of `for CLAUSE: BODY`.
fn as_loop(template: &str) -> Option<(&str, &str)> {
    template.strip_prefix("for ")?.split_once(": ")
}

fn longest(texts: &[String]) -> usize {
    texts.iter().map(String::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn all(template: &str) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        let variables = Variables::default().with("n", "3".into());
        Expander::default().expand(template, &variables, &mut lines)?;
        Ok(lines)
    }

    #[test]
    fn loops_sums_and_choices_expand() {
        assert_eq!(
            all("for i in 1..n: put {i} {n-1-i}; top").unwrap(),
            ["put 1 1", "top", "put 2 0", "top"]
        );
        assert_eq!(all("{-|X}{-2*n+1} {{a}}").unwrap(), ["--5 {a}", "X-5 {a}"]);
        assert_eq!(
            all("a; for p in X|O: for i in 7: {p}{i}").unwrap(),
            ["a", "X7", "O7"]
        );
    }

    #[test]
    fn mistakes_and_huge_templates_are_refused() {
        let misspelt = all("{m}").unwrap_err().to_string();
        assert!(misspelt.contains("did you mean `n`"), "{misspelt}");
        assert_eq!(all("{n"), Err(TemplateError::Unclosed));
        assert_eq!(all("{3..3}"), Err(TemplateError::EmptyHole));
        assert_eq!(all("a\nb"), Err(TemplateError::NotOneLine));
        assert_eq!(all("for i: a"), Err(TemplateError::BadLoop));
        assert_eq!(all(&"for i in 1: ".repeat(16)), Err(TemplateError::TooDeep));
        assert_eq!(
            all("for i in 0..99999999999: x"),
            Err(TemplateError::TooLarge)
        );
        assert_eq!(all(&"{0..10}".repeat(12)), Err(TemplateError::TooLarge));
    }

    /// A valid piece of a step, with all that it stands for.
    fn piece() -> impl Strategy<Value = (String, Vec<String>)> {
        prop_oneof![
            "[a-eé ]{1,3}".prop_map(|text| (text.clone(), vec![text])),
            Just(("{{".to_owned(), vec!["{".to_owned()])),
            (-9..9).prop_map(|k: i32| (format!("{{2*n{k:+}}}"), vec![(6 + k).to_string()])),
            (-3..3).prop_map(|from: i32| {
                let numbers = (from..3).map(|number| number.to_string());
                (format!("{{{from}..n}}"), numbers.collect())
            }),
            prop::collection::vec("[x-z]", 2..4)
                .prop_map(|words| (format!("{{{}}}", words.join("|")), words)),
        ]
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]

        #[test]
        fn a_valid_template_gives_each_filling_in_each_round(
            pieces in prop::collection::vec(piece(), 0..5),
            rounds in 0..4usize,
        ) {
            let mut template = format!("for i in 0..{rounds}: {{i}} ");
            let mut expected: Vec<String> = (0..rounds).map(|i| format!("{i} ")).collect();
            for (text, options) in &pieces {
                template += text;
                expected = expected
                    .iter()
                    .flat_map(|start| options.iter().map(move |option| format!("{start}{option}")))
                    .collect();
            }
            prop_assert_eq!(all(&template), Ok(expected));
        }

        #[test]
        fn a_hole_that_is_never_closed_is_refused(
            pieces in prop::collection::vec(piece(), 0..4),
            rest in "[a-z0-9|. ]{0,6}",
        ) {
            let start: String = pieces.into_iter().map(|(text, _)| text).collect();
            prop_assert_eq!(all(&format!("{start}{{{rest}")), Err(TemplateError::Unclosed));
        }
    }
}

//! The small language in which a spec generates its cases.
//!
//! `for r in 0..n: set {r} {X|O}` is a loop over lines with holes. A hole, like a loop, lists choices with `|`. Each is
//! a range, a sum of numbers and variables, or a word.

use oorandom::Rand64;

/// The most lines and loop rounds that one check may come to.
const BUDGET: usize = 1_000_000;
const MAX_DEPTH: usize = 16;
const MAX_BYTES: usize = 64 << 20;

pub type Variables = Vec<(String, String)>;

pub struct Expander {
    /// With this, a hole takes one choice at random. Without, it takes each in turn.
    pub random: Option<Rand64>,
    spent: usize,
    bytes: usize,
}

impl Expander {
    pub fn new(random: Option<Rand64>) -> Expander {
        Expander {
            random,
            spent: 0,
            bytes: 0,
        }
    }

    pub fn spend(&mut self, amount: usize) -> Result<(), String> {
        self.spent = self.spent.saturating_add(amount);
        if self.spent > BUDGET || self.bytes > MAX_BYTES {
            return Err("this check comes to more than 1,000,000 steps or 64 MiB".into());
        }
        Ok(())
    }

    pub fn pick(&mut self, count: usize) -> usize {
        self.random
            .as_mut()
            .map_or(0, |random| random.rand_range(0..count as u64) as usize)
    }

    /// `variables` with one more, for each value of a clause such as `n in 2..5|9`.
    pub fn bind(&mut self, clause: &str, variables: &Variables) -> Result<Vec<Variables>, String> {
        let (name, values) = clause
            .split_once(" in ")
            .ok_or("write a loop as `NAME in CHOICES`, such as `n in 2..5`")?;
        if variables.len() >= MAX_DEPTH {
            return Err(format!("loops are nested more than {MAX_DEPTH} deep"));
        }
        let values = self.choices(values, variables, true)?;
        Ok(values
            .into_iter()
            .map(|value| [&variables[..], &[(name.trim().to_owned(), value)]].concat())
            .collect())
    }

    /// Adds the lines that one template stands for.
    pub fn expand(
        &mut self,
        template: &str,
        variables: &Variables,
        lines: &mut Vec<String>,
    ) -> Result<(), String> {
        if template.contains(['\n', '\r', '\0']) {
            return Err("a step is one line".into());
        }
        if let Some((clause, body)) = template
            .strip_prefix("for ")
            .and_then(|rest| rest.split_once(": "))
        {
            return self
                .bind(clause, variables)?
                .iter()
                .try_for_each(|inner| self.expand(body, inner, lines));
        }
        let mut rest = template;
        while let Some((first, after)) = rest.split_once("; ") {
            self.fill(first, variables, lines)?;
            if after.starts_with("for ") && after.contains(": ") {
                return self.expand(after, variables, lines);
            }
            rest = after;
        }
        self.fill(rest, variables, lines)
    }

    fn fill(
        &mut self,
        mut rest: &str,
        variables: &Variables,
        lines: &mut Vec<String>,
    ) -> Result<(), String> {
        let mut starts = vec![String::new()];
        while !rest.is_empty() {
            let (mut options, after) = if rest.starts_with("{{") || rest.starts_with("}}") {
                (vec![rest[..1].to_owned()], &rest[2..])
            } else if let Some(open) = rest.strip_prefix('{') {
                let (hole, after) = open
                    .split_once('}')
                    .ok_or("a `{` is not closed. Write `{{` for the character itself")?;
                (self.choices(hole, variables, false)?, after)
            } else {
                let end = rest
                    .char_indices()
                    .skip(1)
                    .find(|(_, c)| "{}".contains(*c))
                    .map_or(rest.len(), |(at, _)| at);
                (vec![rest[..end].to_owned()], &rest[end..])
            };
            if options.is_empty() {
                return Err("a hole has nothing to choose from".into());
            } else if self.random.is_some() && options.len() > 1 {
                options = vec![options.swap_remove(self.pick(options.len()))];
            }
            let longest = |texts: &[String]| texts.iter().map(String::len).max().unwrap_or(0);
            let total = starts.len().saturating_mul(options.len());
            self.bytes = self.bytes.saturating_add(
                total.saturating_mul(longest(&options))
                    + (total - starts.len()).saturating_mul(longest(&starts)),
            );
            self.spend(total - starts.len())?;
            starts = starts
                .iter()
                .flat_map(|start| options.iter().map(move |option| format!("{start}{option}")))
                .collect();
            rest = after;
        }
        lines.append(&mut starts);
        self.spend(1)
    }

    fn choices(
        &mut self,
        text: &str,
        variables: &Variables,
        is_loop: bool,
    ) -> Result<Vec<String>, String> {
        let mut values = Vec::new();
        for choice in text.split('|').map(str::trim) {
            if let Some((from, to)) = choice.split_once("..") {
                let bound = |text| {
                    sum(text, variables)
                        .ok_or_else(|| format!("`{choice}` is not a range of numbers"))
                };
                let range = bound(from)?..bound(to)?;
                if is_loop || self.random.is_none() {
                    self.spend(range.end.saturating_sub(range.start).max(0) as usize)?;
                    values.extend(range.map(|number| number.to_string()));
                } else if let Some(width @ 1..) = range.end.checked_sub(range.start) {
                    values.push((range.start + self.pick(width as usize) as i64).to_string());
                }
            } else if let Some(value) = lookup(choice, variables) {
                values.push(value.to_owned());
            } else if let Some(number) = sum(choice, variables) {
                values.push(number.to_string());
            } else if is_loop || text.contains('|') {
                values.push(choice.to_owned());
            } else {
                let known =
                    crate::support::text::suggest(choice, variables.iter().map(|(name, _)| name));
                return Err(format!(
                    "`{choice}` is neither a variable nor a sum: {known}. Write `{{{{` for a brace"
                ));
            }
        }
        self.spend(usize::from(is_loop) * values.len())?;
        Ok(values)
    }
}

fn lookup<'a>(name: &str, variables: &'a Variables) -> Option<&'a str> {
    variables
        .iter()
        .rev()
        .find(|(known, _)| known == name)
        .map(|(_, value)| value.as_str())
}

/// Whole numbers and variables, joined by `+`, `-` and `*`.
fn sum(text: &str, variables: &Variables) -> Option<i64> {
    let product = |term: &str| {
        term.split('*')
            .map(str::trim)
            .try_fold(1i64, |product, factor| {
                product.checked_mul(lookup(factor, variables).unwrap_or(factor).parse().ok()?)
            })
    };
    let signed = text.trim().replace('-', "+-");
    signed
        .strip_prefix("+-")
        .map_or(signed.clone(), |rest| format!("-{rest}"))
        .split('+')
        .try_fold(0i64, |total, term| match term.strip_prefix('-') {
            Some(term) => total.checked_sub(product(term)?),
            None => total.checked_add(product(term)?),
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(template: &str) -> Result<Vec<String>, String> {
        let mut lines = Vec::new();
        Expander::new(None)
            .expand(template, &vec![("n".into(), "3".into())], &mut lines)
            .map(|()| lines)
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
        assert!(all("{m}").unwrap_err().contains("did you mean `n`"));
        assert!(all("{n").unwrap_err().contains("not closed"));
        assert!(
            all("for i in 0..99999999999: x")
                .unwrap_err()
                .contains("1,000,000")
        );
        assert!(
            all(&"{0..10}".repeat(12))
                .unwrap_err()
                .contains("1,000,000")
        );
    }

    proptest::proptest! {
        #![proptest_config(crate::support::testing::seeded())]
        #[test]
        fn any_template_gives_single_lines_or_an_error(template in r"(for i in |: |; |[{}|n+*\-é ]|\.\.|[0-9]){0,14}") {
            proptest::prop_assert!(all(&template).unwrap_or_default().iter().all(|line| !line.contains('\n')));
        }
    }
}

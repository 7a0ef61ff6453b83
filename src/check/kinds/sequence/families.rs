//! Turns a spec's families of sequences into concrete sequences with their answers.

use super::step::{Step, answer_text, requests_of};
use crate::check::resolver::Resolver;
use crate::check::template::{Expander, Variables};
use crate::spec::At;
use crate::support::error::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::HashSet;
use std::fmt::Display;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "SequenceFamily")]
pub struct Family {
    /// Nested loops such as "n in 2..6". Each round is one sequence.
    #[serde(default, rename = "for")]
    loops: Vec<At<String>>,
    /// The first steps. "STEP -> ANSWER" gives the answer; otherwise the reference does.
    #[serde(default)]
    steps: Vec<At<String>>,
    /// Steps that follow, picked at random.
    random: Option<Random>,
    /// The last steps.
    #[serde(default)]
    then: Vec<At<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "RandomSteps")]
struct Random {
    /// The steps to pick from.
    steps: At<Vec<At<String>>>,
    /// How many to pick for each sequence.
    length: u32,
    /// How many such sequences to make.
    count: u32,
}

/// Each sequence once, shortest first.
pub fn sequences(families: &[Family], resolver: &Resolver) -> Result<Vec<Vec<Step>>> {
    let mut expander = Expander::default();
    let mut sequences = Vec::new();
    for family in families {
        // Each family has its own stream, so that editing one changes no other.
        expander.random = Some(resolver.random());
        sequences.extend(family.generate(&mut expander, resolver)?);
    }

    let mut seen = HashSet::new();
    sequences.retain(|steps| !steps.is_empty() && seen.insert(steps.clone()));
    sequences.sort_by_key(Vec::len);
    if sequences.is_empty() {
        let help = "give it `cases` with `steps`: points need evidence";
        return Err(resolver.error("this check has no steps", help));
    }

    // With no reference, a spec may give only some answers. The other steps then accept any.
    let lacks_some = sequences.iter().flatten().any(|step| step.answer.is_none());
    let lacks_all = sequences.iter().flatten().all(|step| step.answer.is_none());
    if lacks_all || (lacks_some && resolver.oracle.reference.is_some()) {
        fill_in_answers(&mut sequences, resolver)?;
    }
    Ok(sequences)
}

impl Family {
    fn generate(&self, expander: &mut Expander, resolver: &Resolver) -> Result<Vec<Vec<Step>>> {
        let rounds = self.rounds(expander, resolver)?;
        if let Some(random) = &self.random
            && random.steps.is_empty()
        {
            let problem = "there is nothing to pick from";
            return Err(resolver.error_at(random.steps.span(), problem, "list some steps"));
        }

        let per_round = self.random.as_ref().map_or(1, |random| random.count);
        let mut sequences = Vec::new();
        for variables in &rounds {
            for _ in 0..per_round {
                sequences.push(self.one_sequence(variables, expander, resolver)?);
            }
        }
        Ok(sequences)
    }

    /// The variables in each round of the innermost loop.
    fn rounds(&self, expander: &mut Expander, resolver: &Resolver) -> Result<Vec<Variables>> {
        let mut rounds = vec![Variables::default()];
        for clause in &self.loops {
            let mut inner = Vec::new();
            for outer in &rounds {
                let found = expander.rounds(clause, outer);
                inner.extend(found.map_err(|why| invalid(resolver, clause, why))?);
            }
            rounds = inner;
        }
        Ok(rounds)
    }

    fn one_sequence(
        &self,
        variables: &Variables,
        expander: &mut Expander,
        resolver: &Resolver,
    ) -> Result<Vec<Step>> {
        let picks = self
            .random
            .as_ref()
            .map_or(0, |random| random.length as usize);
        if let Err(why) = expander.spend(1 + picks) {
            return Err(resolver.error(why.to_string(), "use fewer or shorter sequences"));
        }

        let mut templates: Vec<&At<String>> = self.steps.iter().collect();
        if let Some(random) = &self.random {
            for _ in 0..picks {
                templates.push(&random.steps[expander.pick(random.steps.len())]);
            }
        }
        templates.extend(&self.then);

        let mut lines = Vec::new();
        for template in templates {
            let expanded = expander.expand(template, variables, &mut lines);
            expanded.map_err(|why| invalid(resolver, template, why))?;
        }
        Ok(lines.iter().map(|line| Step::parse(line)).collect())
    }
}

fn invalid(resolver: &Resolver, template: &At<String>, why: impl Display) -> Error {
    resolver.error_at(
        template.span(),
        "this template is not valid",
        why.to_string(),
    )
}

/// Fills in the reference's answers, and checks those that the spec gives against them.
fn fill_in_answers(sequences: &mut [Vec<Step>], resolver: &Resolver) -> Result<()> {
    let mut requests = Vec::new();
    for steps in sequences.iter() {
        requests.extend(requests_of(steps));
        requests.push("reset".into());
    }
    let transcript = resolver.reference_answers(resolver.program(), &requests)?;

    let mut start = 0;
    for steps in sequences {
        for (index, step) in steps.iter_mut().enumerate() {
            let given = answer_text(transcript.answer(start + index).unwrap_or_default());
            if let Some(said) = &step.answer
                && *said != given
            {
                let problem = format!(
                    "the reference answers `{}` with `{given}`, and the spec says `{said}`",
                    step.request
                );
                return Err(resolver.error(problem, "mend the one that is wrong"));
            }
            step.answer = Some(given);
        }
        start += steps.len() + 1;
    }
    Ok(())
}

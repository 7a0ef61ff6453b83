//! A spec's families of sequences → concrete sequences with their answers, shortest first.

use super::{Step, answer_text};
use crate::check::Resolver;
use crate::check::template::{Expander, Variables};
use crate::spec::At;
use crate::support::error::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::HashSet;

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

pub fn resolve(families: &[Family], resolver: &Resolver) -> Result<Vec<Vec<Step>>> {
    let mut expander = Expander::new(None);
    let mut cases = Vec::new();
    for family in families {
        // Each family has its own stream, so that editing one changes no other.
        expander.random = Some(resolver.random());
        family.generate(&mut expander, resolver, &mut cases)?;
    }
    let mut seen = HashSet::new();
    cases.retain(|steps| !steps.is_empty() && seen.insert(steps.clone()));
    cases.sort_by_key(Vec::len);
    if cases.is_empty() {
        return Err(resolver.error(
            "this check has no steps",
            "give it `cases` with `steps`: points need evidence",
        ));
    }
    let steps = || cases.iter().flatten();
    if steps().any(|step| step.1.is_none())
        && (resolver.oracle.reference.is_some() || steps().all(|step| step.1.is_none()))
    {
        answer(&mut cases, resolver)?;
    }
    Ok(cases)
}

impl Family {
    fn generate(
        &self,
        expander: &mut Expander,
        resolver: &Resolver,
        cases: &mut Vec<Vec<Step>>,
    ) -> Result<()> {
        let wrong = |at: &At<String>, why: String| {
            resolver.error_at(at.span(), "this template is not valid", why)
        };
        let too_many = |why: String| resolver.error(why, "use fewer or shorter sequences");
        let mut rounds = vec![Variables::new()];
        for clause in &self.loops {
            let inner = rounds
                .iter()
                .map(|outer| expander.bind(clause, outer))
                .collect::<Result<Vec<_>, _>>();
            rounds = inner.map_err(|why| wrong(clause, why))?.concat();
        }
        if let Some(random) = self
            .random
            .as_ref()
            .filter(|random| random.steps.is_empty())
        {
            return Err(resolver.error_at(
                random.steps.span(),
                "there is nothing to pick from",
                "list some steps",
            ));
        }
        for variables in &rounds {
            for _ in 0..self.random.as_ref().map_or(1, |random| random.count) {
                let mut templates: Vec<&At<String>> = self.steps.iter().collect();
                expander
                    .spend(
                        1 + self
                            .random
                            .as_ref()
                            .map_or(0, |random| random.length as usize),
                    )
                    .map_err(too_many)?;
                if let Some(random) = &self.random {
                    templates.extend(
                        (0..random.length)
                            .map(|_| &random.steps[expander.pick(random.steps.len())]),
                    );
                }
                let mut lines = Vec::new();
                for template in templates.into_iter().chain(&self.then) {
                    expander
                        .expand(template, variables, &mut lines)
                        .map_err(|why| wrong(template, why))?;
                }
                let step = |line: &String| match line.split_once(" ->") {
                    Some((request, answer)) => {
                        Step(request.into(), Some(answer.trim_start().into()))
                    }
                    None => Step(line.clone(), None),
                };
                cases.push(lines.iter().map(step).collect());
            }
        }
        Ok(())
    }
}

/// Fills in the reference's answers, and checks those that the spec gives against them.
fn answer(cases: &mut [Vec<Step>], resolver: &Resolver) -> Result<()> {
    let script = |steps: &Vec<Step>| {
        steps
            .iter()
            .map(|step| step.0.clone())
            .chain(["reset".into()])
            .collect::<Vec<_>>()
    };
    let transcript = resolver.reference_answers(
        resolver.program(),
        &cases.iter().flat_map(script).collect::<Vec<_>>(),
    )?;
    let mut at = 0;
    for steps in cases {
        for (index, Step(request, expected)) in steps.iter_mut().enumerate() {
            let given = answer_text(transcript.answer(at + index).unwrap_or_default());
            if let Some(expected) = expected.as_ref().filter(|expected| **expected != given) {
                let problem = format!(
                    "the reference answers `{request}` with `{given}`, and the spec says `{expected}`"
                );
                return Err(resolver.error(problem, "mend the one that is wrong"));
            }
            *expected = Some(given);
        }
        at += steps.len() + 1;
    }
    Ok(())
}

//! Tries the cases of a table on the reference, and takes the answers that they lack from it.

use super::answer::{Answer, Effects, Outcome};
use super::bench::{Bench, Ran, Trial, Tried, completed};
use super::compare::Rules;
use super::judge::{Calls, Case, answer_of};
use super::script::Script;
use super::terms::Term;
use crate::language::calls::protocol::Reply;
use crate::language::calls::{ErrorNames, Value, counts_as};
use crate::results::{CallFault, Judged, Mistake, Reason, Verdict};
use crate::support::text;
use serde::{Deserialize, Serialize};

pub const PROBES: &str = "A case has literals, variables, calls and generators. In Python, call \
                          an operator as its method, such as `s.__contains__(3)`. For more than \
                          that, write a probe: see the manual's probes.md";

/// Why the reference cannot answer a case.
#[derive(Serialize, Deserialize)]
pub struct Refusal {
    pub case: usize,
    pub problem: String,
    pub help: String,
}

/// The reference, as it is asked for the answers of a table.
pub struct Oracle<'a> {
    pub calls: &'a Calls,
    pub bench: Bench<'a>,
    /// The check is for its language, so it must cope with the cases that have an arrow too.
    pub is_judged: bool,
    /// Every language of the check can raise an error.
    pub has_errors: bool,
}

impl<'a> Oracle<'a> {
    pub fn answers(&self) -> Judged<Result<Vec<Case>, Refusal>> {
        let mut cases = self.calls.cases.clone();
        let mut trials = Vec::new();
        for (group, case) in self.calls.cases.iter().enumerate() {
            trials.extend(case.draws.iter().map(|(script, _)| Trial {
                group,
                script,
                watched: watched(case, script),
            }));
        }

        let mut tried = self.as_if_alone(trials)?.into_iter();
        for (number, case) in cases.iter_mut().enumerate() {
            let own = Vec::from_iter(tried.by_ref().take(case.draws.len()).flatten());
            if let Err((problem, help)) = self.answer(case, &own) {
                return Ok(Err(Refusal {
                    case: number,
                    problem,
                    help,
                }));
            }
        }
        Ok(Ok(cases))
    }

    /// If the order of the trials changes an answer, each gets a process of its own.
    fn as_if_alone(&self, mut trials: Vec<Trial>) -> Judged<Vec<Option<Tried<'a>>>> {
        let forwards = self.bench.try_all(&trials)?;
        let is_asked = self.calls.cases.iter().any(|it| it.answered_by.is_some());
        if !is_asked
            || trials.len() == 1
            || forwards
                .iter()
                .any(|it| it.as_ref().and_then(completed).is_none())
        {
            return Ok(forwards);
        }

        trials.reverse();
        let backwards = self.bench.try_all(&trials)?;
        let rules = Rules::default();
        let is_steady = forwards.iter().zip(backwards.iter().rev()).all(|pair| {
            let [a, b] =
                [pair.0, pair.1].map(|it| it.as_ref().and_then(completed).map(|ran| &ran.response));
            a.zip(b).is_some_and(|(a, b)| {
                a.printed == b.printed
                    && match (&a.reply, &b.reply) {
                        (Ok(Reply::Shown(a)), Ok(Reply::Shown(b))) => {
                            a == b || rules.same(&Value::list(a.clone()), &Value::list(b.clone()))
                        }
                        (a, b) => a == b,
                    }
            })
        });
        if is_steady {
            return Ok(forwards);
        }

        let mut alone = Vec::new();
        for trial in trials.into_iter().rev() {
            alone.extend(self.bench.try_all(&[trial])?);
        }
        Ok(alone)
    }

    /// The error is a problem, and its cure.
    fn answer(&self, case: &mut Case, tried: &[Tried]) -> Result<(), (String, String)> {
        let mut runs = Vec::new();
        for (tried, (_, answer)) in tried.iter().zip(&case.draws) {
            let failure = self
                .calls
                .examiner(&self.bench, case)
                .examine(tried, answer)
                .err();
            let is_refused = failure
                .as_deref()
                .is_some_and(|it| self.is_judged && cannot_be_made(it));
            match completed(tried)
                .filter(|ran| answer_of(ran, &Effects::default()).is_some() && !is_slip(ran))
            {
                Some(ran) if self.is_judged || case.answered_by.is_some() => {
                    check_comparable(ran, answer)?;
                    runs.push(ran);
                }
                None if is_refused || case.answered_by.is_some() => {
                    return Err(failed(failure.as_deref()));
                }
                _ => {}
            }
        }

        let Some((_, effects)) = &mut case.answered_by else {
            return Ok(());
        };
        *effects = effects_of(&runs, &case.draws);
        for ((script, answer), ran) in case.draws.iter_mut().zip(runs) {
            let all = Effects {
                arguments: places_in(script),
                ..effects.clone()
            };
            let taken = if effects.are_none() { &*effects } else { &all };
            *answer = answer_of(ran, taken).ok_or_else(|| failed(None))?;
            answer
                .arguments
                .retain(|(place, _)| effects.arguments.contains(place));

            if matches!(answer.outcome, Outcome::Raises(_)) && !self.has_errors {
                let help = "narrow its arguments, or leave that language out of `languages`";
                return Err((
                    "the reference raises an error here, and C has none".into(),
                    help.into(),
                ));
            }
        }
        Ok(())
    }
}

fn places_in(script: &Script) -> Vec<usize> {
    script
        .changeable_arguments()
        .into_iter()
        .map(|(place, _)| place)
        .collect()
}

fn watched(case: &Case, script: &Script) -> Vec<usize> {
    if case.answered_by.is_some() {
        places_in(script)
    } else {
        Vec::new()
    }
}

/// A function that returns something may sort its argument or print a trace on the way, and a
/// hand-in need not do the same.
fn effects_of(runs: &[&Ran], draws: &[(Script, Answer)]) -> Effects {
    let rules = Rules {
        is_loose: true,
        has_numbers_for_truths: true,
        ..Rules::default()
    };
    let mut effects = Effects::default();
    for (ran, (script, _)) in runs.iter().zip(draws) {
        let Ok(Reply::Shown(shown)) = &ran.response.reply else {
            continue;
        };
        if ran.steps.value.of(shown) != Value::Null {
            return Effects::default();
        }

        effects.is_void =
            matches!(ran.bound.0.last(), Some((_, Term::Call(it))) if it.callee.is_void);
        effects.prints |= !ran.response.printed.is_empty();
        for ((place, before), view) in script
            .changeable_arguments()
            .into_iter()
            .zip(&ran.steps.arguments)
        {
            if !rules.same(&before, &view.of(shown)) && !effects.arguments.contains(&place) {
                effects.arguments.push(place);
            }
        }
    }
    effects.arguments.sort_unstable();
    effects
}

/// An error such as a `NameError` is a bug of the reference's, and no answer.
fn is_slip(ran: &Ran) -> bool {
    match &ran.response.reply {
        Ok(Reply::Raised(raised)) => !counts_as(None, &raised.classes, ErrorNames::Python),
        _ => false,
    }
}

fn cannot_be_made(verdict: &Verdict) -> bool {
    matches!(
        verdict.reason,
        Reason::Wrong(Mistake::Call(
            CallFault::Missing { .. }
                | CallFault::NeedsObject { .. }
                | CallFault::Unfit { .. }
                | CallFault::Private { .. }
        ))
    )
}

fn check_comparable(ran: &Ran, answer: &Answer) -> Result<(), (String, String)> {
    let Ok(Reply::Shown(shown)) = &ran.response.reply else {
        return Ok(());
    };
    let value = ran.steps.value.of(shown);
    let is_compared = match &answer.outcome {
        Outcome::Gives(expected) => !Rules {
            is_loose: true,
            ..Rules::default()
        }
        .same(expected, &value),
        Outcome::Raises(_) => false,
        Outcome::Anything => answer.prints.is_none(),
    };

    for leaf in value.leaves() {
        if let (Value::Opaque(what), true) = (leaf, is_compared) {
            let what = text::escape(what);
            let problem = format!("the reference gives {what}, which cannot be compared");
            let help = "end the case with a method or a field of it. Of a pointer in C, take \
                        `f(…)[:count]`; of a generator in Python, `list(f(…))`. Or write a \
                        probe: see the manual's probes.md";
            return Err((problem, help.into()));
        }
    }
    Ok(())
}

fn failed(verdict: Option<&Verdict>) -> (String, String) {
    let Some(verdict) = verdict else {
        return (
            "the reference gives no answer to this case".into(),
            PROBES.into(),
        );
    };
    let mut help = verdict.explain().detail_lines();
    if matches!(
        verdict.reason,
        Reason::Wrong(Mistake::Call(CallFault::Unfit { .. }))
    ) {
        help.push(
            "If a case cannot write its arguments, write a probe: see the manual's probes.md"
                .into(),
        );
    }
    help.extend(
        help.is_empty()
            .then(|| "mend the case, or the reference".to_owned()),
    );
    (
        format!("in the reference, {}", verdict.explain().headline()),
        help.join("\n"),
    )
}

//! A frozen table of calls, and how a hand-in is judged by it.

use super::answer::{Answer, Effects, Outcome};
use super::bench::{Bench, Ran, Trial, Tried, completed};
use super::compare::Rules;
use super::feedback::Examiner;
use super::names::Names;
use super::script::Script;
use super::{sameness, shrink};
use crate::check::kinds::output::Comparison;
use crate::check::run::Subject;
use crate::language::Language;
use crate::language::calls::Value;
use crate::language::calls::protocol::Reply;
use crate::results::{Judged, Status, Verdict};
use crate::store::Files;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Each costs a process of the hand-in's, and one of the reference's.
const MAX_SHRINKINGS: usize = 40;

static NO_NAMES: Names = Names::new();

#[derive(Clone, Serialize, Deserialize)]
pub struct Calls {
    pub(super) cases: Vec<Case>,
    /// By the language's name.
    pub(super) names: BTreeMap<String, Names>,
    pub(super) tolerance: Option<f64>,
    pub(super) comparison: Comparison,
    pub(super) files: Files,
}

/// One check.
#[derive(Clone, Serialize, Deserialize)]
pub struct Case {
    /// Set if it has generators.
    pub template: Option<Script>,
    /// Set if the reference answers: its language, and what is taken from it.
    pub answered_by: Option<(Language, Effects)>,
    /// The smallest comes first.
    pub draws: Vec<(Script, Answer)>,
}

/// A draw, by the places of its case and of itself.
type Place = (usize, usize);

impl Calls {
    pub(super) fn bench<'a>(&'a self, subject: &'a Subject) -> Judged<Bench<'a>> {
        let names = self.names.get(subject.runner.track().language.name());
        Bench::new(subject, names.unwrap_or(&NO_NAMES), &self.files)
    }

    pub(super) fn examiner<'a, 'b>(
        &'a self,
        bench: &'a Bench<'b>,
        case: &Case,
    ) -> Examiner<'a, 'b> {
        let references = case
            .answered_by
            .as_ref()
            .and_then(|(language, _)| language.built_in());
        let mut sides = vec![bench.caller.traits()];
        sides.extend(references.map(|it| it.caller.traits()));

        let rules = Rules {
            tolerance: self.tolerance,
            is_loose: sides.iter().any(|it| it.is_typed()),
            has_numbers_for_truths: sides.iter().any(|it| it.is_procedural),
            has_numbers_for_letters: bench.caller.traits().is_procedural,
        };
        Examiner {
            bench,
            rules,
            comparison: &self.comparison,
        }
    }

    pub(super) fn verdicts(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
        let bench = self.bench(subject)?;
        let mut places = Vec::new();
        for (number, case) in self.cases.iter().enumerate() {
            places.extend((0..case.draws.len()).map(|draw| (number, draw)));
        }

        let tried = self.try_places(&bench, &places)?;
        let mut verdicts = vec![Verdict::passed(); self.cases.len()];
        for ((number, draw), failure) in self.first_failures(&bench, &places, &tried)? {
            (_, verdicts[number]) = self.shrunk(&bench, &self.cases[number], draw, failure)?;
        }
        sameness::drop_slips_by_chance(&mut verdicts);
        sameness::diagnose(&sameness::constant_functions(&tried), &mut verdicts);
        Ok(verdicts)
    }

    /// The smallest script of one case that fails when it is tried alone.
    pub(super) fn failing_script(&self, bench: &Bench, number: usize) -> Judged<Script> {
        let case = &self.cases[number];
        let places = Vec::from_iter((0..case.draws.len()).map(|draw| (number, draw)));
        let tried = self.try_places(bench, &places)?;
        match self.first_failures(bench, &places, &tried)?.pop() {
            Some(((_, draw), failure)) => Ok(self.shrunk(bench, case, draw, failure)?.0),
            None => Ok(case.draws[0].0.clone()),
        }
    }

    fn try_places<'a>(
        &self,
        bench: &Bench<'a>,
        places: &[Place],
    ) -> Judged<Vec<Option<Tried<'a>>>> {
        let trials = places.iter().map(|&(number, draw)| {
            let (script, answer) = &self.cases[number].draws[draw];
            trial(number, script, answer)
        });
        bench.try_all(&Vec::from_iter(trials))
    }

    fn failure_at(
        &self,
        bench: &Bench,
        (number, draw): Place,
        tried: Option<&Tried>,
    ) -> Option<Box<Verdict>> {
        let case = &self.cases[number];
        self.examiner(bench, case)
            .examine(tried?, &case.draws[draw].1)
            .err()
    }

    /// Of each case that has one. A case is judged as if it had the process to itself: if the
    /// failures change with their order, each is tried alone.
    fn first_failures(
        &self,
        bench: &Bench,
        places: &[Place],
        tried: &[Option<Tried>],
    ) -> Judged<Vec<(Place, Box<Verdict>)>> {
        let mut failures = Vec::new();
        for (&place, tried) in places.iter().zip(tried) {
            if let Some(verdict) = self.failure_at(bench, place, tried.as_ref()) {
                failures.push((
                    place,
                    verdict,
                    tried
                        .as_ref()
                        .and_then(completed)
                        .map(|it| it.response.clone()),
                ));
            }
        }

        let doubtful = Vec::from_iter(
            failures
                .iter()
                .rev()
                .filter(|it| it.2.is_some() && places.len() > 1),
        );
        let again = self.try_places(bench, &Vec::from_iter(doubtful.iter().map(|it| it.0)))?;
        let depends_on_order = doubtful.iter().zip(&again).any(|((.., first), second)| {
            let second = second.as_ref().and_then(completed).map(|it| &it.response);
            first.as_ref().map(|it| (&it.reply, &it.printed))
                != second.map(|it| (&it.reply, &it.printed))
        });

        let mut first: Vec<(Place, Box<Verdict>)> = Vec::new();
        for (place, verdict, response) in failures {
            if first
                .last()
                .is_some_and(|(earlier, _)| earlier.0 == place.0)
            {
                continue;
            }
            let verdict = if depends_on_order && response.is_some() {
                self.failure_at(bench, place, self.try_places(bench, &[place])?[0].as_ref())
            } else {
                Some(verdict)
            };
            first.extend(verdict.map(|it| (place, it)));
        }
        Ok(first)
    }

    /// The smallest draw that fails in the same way, and its verdict. The mark does not rest on it.
    fn shrunk(
        &self,
        bench: &Bench,
        case: &Case,
        draw: usize,
        mut failure: Box<Verdict>,
    ) -> Judged<(Script, Verdict)> {
        let mut script = case.draws[draw].0.clone();
        let is_quick = matches!(
            failure.status(),
            Status::Wrong | Status::Crashed | Status::MemoryError
        );
        let (Some(template), true) = (&case.template, is_quick) else {
            return Ok((script, *failure));
        };
        let subject = bench.subject;
        let reference = match (subject.reference, &case.answered_by) {
            (Some(runner), Some(_)) => Some(Subject::new(runner, "", subject.limits)),
            _ => None,
        };
        let oracle = reference.as_ref().map(|it| self.bench(it)).transpose()?;

        for _ in 0..MAX_SHRINKINGS {
            let smaller = with_answers(case, shrink::smaller(template, &script), oracle.as_ref())?;
            let trials = Vec::from_iter(
                smaller
                    .iter()
                    .map(|(script, answer)| trial(0, script, answer)),
            );

            let examiner = self.examiner(bench, case);
            let each = smaller.iter().zip(bench.try_all(&trials)?);
            let mut failing =
                each.filter_map(|(it, tried)| Some((it, examiner.examine(&tried?, &it.1).err()?)));
            let Some((draw, verdict)) = failing.find(|(_, it)| it.status() == failure.status())
            else {
                break;
            };
            (script, failure) = (draw.0.clone(), verdict);
        }
        Ok((script, *failure))
    }
}

fn trial<'a>(group: usize, script: &'a Script, answer: &Answer) -> Trial<'a> {
    let watched = answer.arguments.iter().map(|(place, _)| *place).collect();
    Trial {
        group,
        script,
        watched,
    }
}

/// Those of the scripts whose answers can be had.
fn with_answers(
    case: &Case,
    scripts: Vec<Script>,
    oracle: Option<&Bench>,
) -> Judged<Vec<(Script, Answer)>> {
    let Some((_, effects)) = &case.answered_by else {
        return Ok(scripts
            .into_iter()
            .map(|it| (it, case.draws[0].1.clone()))
            .collect());
    };
    let Some(oracle) = oracle else {
        return Ok(Vec::new());
    };

    let trials = scripts.iter().map(|script| Trial {
        group: 0,
        script,
        watched: effects.arguments.clone(),
    });
    let tried = oracle.try_all(&Vec::from_iter(trials))?;
    let answers = tried
        .iter()
        .map(|it| answer_of(completed(it.as_ref()?)?, effects));

    // An error is an answer only in a case in which the author has seen the reference raise one.
    let raises = |it: &Answer| matches!(it.outcome, Outcome::Raises(_));
    let may_raise = case.draws.iter().any(|(_, it)| raises(it));
    let answered = scripts.iter().cloned().zip(answers);
    let answered = answered.filter_map(|(script, answer)| {
        Some((script, answer.filter(|it| may_raise || !raises(it))?))
    });
    Ok(answered.collect())
}

/// What the reference did, as an answer. The trial must have watched `effects.arguments`. `None` if
/// an earlier step than the last raised an error.
pub fn answer_of(ran: &Ran, effects: &Effects) -> Option<Answer> {
    let mut arguments = Vec::new();
    let outcome = match ran.response.reply.as_ref().ok()? {
        Reply::Raised(raised) if ran.steps.calls.last() == Some(&raised.step) => {
            Outcome::Raises(raised.classes.first().cloned())
        }
        Reply::Shown(shown) if effects.are_none() => Outcome::Gives(ran.steps.value.of(shown)),
        Reply::Shown(shown) => {
            let values = ran.steps.arguments.iter().map(|view| view.of(shown));
            arguments = effects.arguments.iter().copied().zip(values).collect();
            Outcome::Anything
        }
        _ => return None,
    };
    let prints = effects
        .prints
        .then(|| Value::Text(ran.response.printed.clone()));
    Some(Answer {
        outcome,
        arguments,
        prints,
    })
}

//! Works out the cases of a table: it reads them, draws their arguments and asks the reference.

use super::answer::{Answer, Effects, Outcome};
use super::bench::{Bench, Ran, Trial, Tried};
use super::bind::{Declared, Names};
use super::compare::Rules;
use super::generate;
use super::judge::{Calls, Case, answer_of, completed};
use super::parse::{self, Need};
use super::script::Script;
use super::shrink;
use crate::check::resolver::{self, Resolver};
use crate::check::run::{Runner, Subject};
use crate::language::calls::protocol::Reply;
use crate::language::calls::{Callable, Caller, ErrorNames, Role, Value, counts_as};
use crate::language::{Language, Track};
use crate::results::{CallFault, Judged, Mistake, Reason, Verdict};
use crate::spec::{At, Span};
use crate::store::{Digest, overlay};
use crate::support::error::{Error, Result};
use crate::support::text::{self, letters};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashSet};

const PROBES: &str = "A case has literals, variables, calls and generators. For more than that, \
                      write a probe: see the manual's probes.md";

/// The most values that the draws of one case may come to.
const MAX_VALUES: usize = 2_000_000;

/// What the course's own code defines in one language.
struct Course<'a> {
    language: &'a Language,
    caller: &'static dyn Caller,
    /// The reference's come first, and then the starter's.
    callables: Vec<Callable>,
    /// The check is for this language. If not, only the reference is in it.
    is_judged: bool,
}

/// Why the reference cannot answer a case.
#[derive(Serialize, Deserialize)]
struct Refusal {
    case: usize,
    problem: String,
    help: String,
}

pub struct Table<'a> {
    resolver: &'a Resolver<'a>,
    texts: &'a [At<String>],
    courses: Vec<Course<'a>>,
}

impl<'a> Table<'a> {
    pub fn new(resolver: &'a Resolver, texts: &'a [At<String>]) -> Result<Table<'a>> {
        let mut courses = Vec::new();
        for track in &resolver.spec.tracks {
            let is_judged = resolver.check.languages.contains(&track.language);
            let reference = resolver
                .oracle
                .reference
                .filter(|it| it.track().language == track.language);
            match track.language.built_in() {
                Some(built_in) if is_judged || reference.is_some() => courses.push(Course {
                    language: &track.language,
                    caller: built_in.caller,
                    callables: callables_of(built_in.caller, track, reference)?,
                    is_judged,
                }),
                None if is_judged => {
                    let problem = format!("calls cannot be made in {}", track.language);
                    let help = "they can in c, cpp, java, python and rust. Name those in `languages`, \
                                or write a probe";
                    return Err(resolver.error(problem, help));
                }
                _ => {}
            }
        }
        Ok(Table {
            resolver,
            texts,
            courses,
        })
    }

    /// Fills in the cases and the names. A case with generators is drawn `count` times.
    pub fn resolve(&self, mut calls: Calls, count: usize) -> Result<Calls> {
        let all = self.courses.iter().flat_map(|it| &it.callables);
        let defined = BTreeSet::from_iter(
            all.filter(|it| it.role != Role::Method && !it.header.is_empty())
                .map(|it| it.name.clone()),
        );

        let mut random = self.resolver.random();
        let mut needs = Vec::new();
        for text in self.texts {
            let parsed = parse::parse(text, &defined)
                .map_err(|flaw| self.error(text, flaw.span, flaw.problem, PROBES))?;
            for (need, span) in &parsed.needs {
                self.check_need(text, need, span)?;
            }
            calls
                .cases
                .push(self.drawn(text, &parsed, count, &mut random)?);
            needs.push(parsed.needs);
        }

        for course in &self.courses {
            let names = needs.iter().flatten().filter_map(|(need, _)| match need {
                Need::Name(name) => Some((name.clone(), self.declared(course, name))),
                _ => None,
            });
            calls
                .names
                .insert(course.language.to_string(), Names::from_iter(names));
        }
        self.with_reference(calls)
    }

    fn error(&self, text: &At<String>, span: Span, problem: impl AsRef<str>, help: &str) -> Error {
        self.resolver.error_at(
            self.resolver.spec.source.span_within(text, span),
            problem,
            help,
        )
    }

    fn check_need(&self, text: &At<String>, need: &Need, span: &Span) -> Result<()> {
        for course in self.courses.iter().filter(|it| it.is_judged) {
            let traits = course.caller.traits();
            let lacks = match need {
                Need::Errors if traits.errors.is_none() => "errors to raise",
                Need::Python if traits.is_typed => "such function: it is Python's",
                Need::Labels(name)
                    if traits.is_typed
                        && (traits.has_reflection || name.starts_with(char::is_lowercase)) =>
                {
                    "arguments by name"
                }
                _ => continue,
            };
            let problem = format!("{} has no {lacks}", course.language);
            let help = "move this case to a [[test.check]] whose `languages` leaves that out, or write a probe";
            return Err(self.error(text, span.clone(), problem, help));
        }
        Ok(())
    }

    /// Its answers are yet to come from the reference, if it has no arrow.
    fn drawn(
        &self,
        text: &At<String>,
        parsed: &parse::Case,
        count: usize,
        random: &mut oorandom::Rand64,
    ) -> Result<Case> {
        let template = parsed.script.is_generated().then(|| parsed.script.clone());
        let count = if template.is_some() { count } else { 1 };
        let largest = parsed
            .script
            .exprs()
            .map(generate::largest_size)
            .fold(0, usize::saturating_add);
        if largest.saturating_mul(count) > MAX_VALUES {
            let problem = "the draws of this case could come to more than 2,000,000 values";
            return Err(self.resolver.error_at(
                text.span(),
                problem,
                "lower `count`, or the sizes",
            ));
        }

        let mut scripts = Vec::new();
        let mut seen = HashSet::new();
        for _ in 0..count {
            let Some(script) = generate::draw_script(&parsed.script, random) else {
                let problem = "a set or a map here needs more different items than can be drawn";
                return Err(self
                    .resolver
                    .error_at(text.span(), problem, "widen their range"));
            };
            if seen.insert(Digest::of(&script)) {
                scripts.push(script);
            }
        }
        scripts.sort_by_cached_key(shrink::size);

        let answered_by = match (&parsed.answer, self.resolver.oracle.reference) {
            (Some(_), _) => None,
            (None, Some(reference)) if reference.track().language.built_in().is_some() => {
                Some((reference.track().language.clone(), Effects::default()))
            }
            (None, _) => {
                let help = "write `-> ANSWER` after it, or add `reference = \"FOLDER\"` at the top of the spec";
                return Err(self
                    .resolver
                    .error_at(text.span(), "this case has no answer", help));
            }
        };
        let answer = parsed.answer.clone().unwrap_or(Answer {
            outcome: Outcome::Anything,
            arguments: Vec::new(),
            prints: None,
        });
        let draws = scripts.into_iter().map(|it| (it, answer.clone())).collect();
        Ok(Case {
            template,
            answered_by,
            draws,
        })
    }

    /// In a spec of several languages, each has its own usual spelling of a name.
    fn declared(&self, course: &Course, written: &str) -> Declared {
        let is_type = |name: &str| name.starts_with(char::is_uppercase);
        let has_others = self.resolver.spec.tracks.len() > 1;
        let mut own = course.callables.iter();
        let exact = own.clone().find(|it| it.name == written);
        let alike = own.find(|it| {
            letters(&it.name) == letters(written) && is_type(&it.name) == is_type(written)
        });

        match exact.or(alike.filter(|_| has_others)) {
            Some(found) => Declared {
                name: found.name.clone(),
                header: Some(found.header.clone()).filter(|it| !it.is_empty()),
                file: Some(found.file.clone()),
            },
            None => Declared {
                name: match written {
                    _ if !has_others || is_type(written) || written.starts_with('_') => {
                        written.to_owned()
                    }
                    _ => (course.caller.traits().usual_name)(written),
                },
                header: None,
                file: None,
            },
        }
    }

    /// Every case is tried on the reference, so that one which cannot be made is refused now.
    fn with_reference(&self, mut calls: Calls) -> Result<Calls> {
        let Some(reference) = self.resolver.oracle.reference else {
            return Ok(calls);
        };
        let is_judged = self
            .resolver
            .check
            .languages
            .contains(&reference.track().language);
        if !is_judged && calls.cases.iter().all(|it| it.answered_by.is_none()) {
            return Ok(calls);
        }

        let has_errors = self
            .courses
            .iter()
            .all(|it| !it.is_judged || it.caller.traits().errors.is_some());
        let key = super::workshop::key_of(reference).map(|it| (it, &calls, is_judged, has_errors));
        let answered = self.resolver.remember(key, || {
            let subject = Subject::new(reference, "", self.resolver.check.limits);
            let oracle = Oracle {
                calls: &calls,
                bench: calls.bench(&subject)?,
                is_judged,
                has_errors,
            };
            oracle.answers().map(resolver::Answer::Lasting)
        })?;

        calls.cases = answered.map_err(|it: Refusal| {
            self.resolver
                .error_at(self.texts[it.case].span(), it.problem, it.help)
        })?;
        for (text, case) in self.texts.iter().zip(&calls.cases) {
            let raises = case
                .draws
                .iter()
                .all(|(_, it)| matches!(it.outcome, Outcome::Raises(_)));
            if raises && case.answered_by.is_some() {
                self.resolver.warn(format!(
                    "in {}, the reference raises an error for `{}`, and so must every hand-in. \
                     If that is meant, write `-> raises` after it",
                    self.resolver.check.name,
                    text::clip(text.as_str(), 60)
                ));
            }
        }
        Ok(calls)
    }
}

fn callables_of(
    caller: &dyn Caller,
    track: &Track,
    reference: Option<&dyn Runner>,
) -> Result<Vec<Callable>> {
    let mut callables = Vec::new();
    for files in reference
        .map(Runner::files)
        .into_iter()
        .chain([&track.starter])
    {
        callables.extend(caller.callables(&overlay([files, &track.provided]))?);
    }
    Ok(callables)
}

/// The reference, as it is asked for the answers of a table.
struct Oracle<'a> {
    calls: &'a Calls,
    bench: Bench<'a>,
    /// The check is for its language, so it must cope with the cases that have an arrow too.
    is_judged: bool,
    /// Every language of the check can raise an error.
    has_errors: bool,
}

impl<'a> Oracle<'a> {
    fn answers(&self) -> Judged<Result<Vec<Case>, Refusal>> {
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
                prints: effects.prints,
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
        tolerance: None,
    };
    let mut effects = Effects::default();
    for (ran, (script, _)) in runs.iter().zip(draws) {
        let Ok(Reply::Shown(shown)) = &ran.response.reply else {
            continue;
        };
        if ran.steps.value.of(shown) != Value::Null {
            return Effects::default();
        }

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
    matches!(&ran.response.reply, Ok(Reply::Raised(it)) if !counts_as(None, &it.classes, ErrorNames::Python))
}

fn cannot_be_made(verdict: &Verdict) -> bool {
    matches!(
        verdict.reason,
        Reason::Wrong(Mistake::Call(
            CallFault::Missing { .. } | CallFault::NeedsObject { .. } | CallFault::Unfit { .. }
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

    match value.leaves().into_iter().find(|it| matches!(it, Value::Opaque(_))) {
        Some(Value::Opaque(what)) if is_compared => Err((
            format!("the reference gives {}, which cannot be compared", text::escape(what)),
            "end the case with a method or a field of it. Of a pointer in C, take `f(…)[:count]`; of a \
             generator in Python, `list(f(…))`. Or write a probe: see the manual's probes.md"
                .into(),
        )),
        _ => Ok(()),
    }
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

//! Works out the cases of a table: it reads them, draws their arguments and asks the reference.

use super::answer::{Answer, Effects, Outcome};
use super::generate;
use super::judge::{Calls, Case};
use super::names::{Declared, Names};
use super::oracle::{Oracle, PROBES, Refusal};
use super::parse::{self, Need};
use super::shrink;
use crate::check::resolver::{self, Resolver};
use crate::check::run::{Runner, Subject};
use crate::language::calls::{Callable, Caller, Role, Signature};
use crate::language::{Language, Track};
use crate::spec::{At, Span};
use crate::store::{Digest, overlay};
use crate::support::error::{Error, Result};
use crate::support::text::{self, letters};
use std::collections::{BTreeSet, HashSet};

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

impl Course<'_> {
    fn signatures_of(&self, name: &str) -> Vec<Signature> {
        let mut signatures = Vec::new();
        for callable in self.callables.iter().filter(|it| it.name == name) {
            let signature = callable.signature();
            if !signatures.contains(&signature) {
                signatures.push(signature);
            }
        }
        signatures
    }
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
                Need::Python if traits.is_typed() => "such function: it is Python's",
                Need::Labels(name)
                    if traits.is_typed()
                        && (traits.has_reflection || name.starts_with(char::is_lowercase)) =>
                {
                    "arguments by name"
                }
                _ => continue,
            };
            let problem = format!("{} has no {lacks}", course.language);
            let help = "move this case to a [[test.check]] whose `languages` leaves that out, \
                        or write a probe";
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
                let help = "write `-> ANSWER` after it, or add `reference = \"FOLDER\"` \
                            at the top of the spec";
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

        let found = if has_others { exact.or(alike) } else { exact };
        match found {
            Some(found) => Declared {
                name: found.name.clone(),
                header: Some(found.header.clone()).filter(|it| !it.is_empty()),
                file: Some(found.file.clone()),
                signatures: course.signatures_of(&found.name),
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
                signatures: Vec::new(),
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
            self.warn_of_answers(text, case);
        }
        Ok(calls)
    }

    /// Of those from the reference that the author is unlikely to mean.
    fn warn_of_answers(&self, text: &str, case: &Case) {
        let Some((_, effects)) = &case.answered_by else {
            return;
        };
        let (check, text) = (&self.resolver.check.name, text::clip(text, 60));
        let mut answers = case.draws.iter().map(|(_, it)| &it.outcome);

        if answers.all(|it| matches!(it, Outcome::Raises(_))) {
            self.resolver.warn(format!(
                "in {check}, the reference raises an error for `{text}`, and so must every \
                 hand-in. If that is meant, write `-> raises` after it"
            ));
        } else if effects.show_nothing() {
            self.resolver.warn(format!(
                "in {check}, `{text}` returns nothing, so any hand-in passes it that does not \
                 fail. End it with a step that looks at what has changed"
            ));
        }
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

//! Holds what came of a trial to its answer, and explains a difference.

use super::answer::{Answer, Outcome};
use super::bench::{Bench, Ran, Tried};
use super::compare::Rules;
use super::fields::{by_constructors, in_constructors_order, missing_field};
use super::obstacles::does_not_compile;
use super::session::Ended;
use super::show::{NARROW, Speller};
use super::terms::{BoundCall, Term};
use crate::build;
use crate::check::kinds::output::{Comparison, explain, number_slip};
use crate::check::run::Printed;
use crate::language::calls::protocol::{PassedOver, Raised, Reply};
use crate::language::calls::{ErrorNames, Value, counts_as};
use crate::results::{
    Bug, BuildFailure, CallFault, Crash, Diagnosis, Judged, Location, Mistake, NumberSlip, Reason,
    Target, Verdict,
};
use crate::store::Blob;
use crate::support::text::{clip, escape};

pub struct Examiner<'a, 'b> {
    pub bench: &'a Bench<'b>,
    pub rules: Rules,
    /// For what a call prints.
    pub comparison: &'a Comparison,
}

/// One trial that ran.
struct Examination<'a, 'b> {
    examiner: &'a Examiner<'a, 'b>,
    ran: &'a Ran<'a>,
    speller: Speller<'a>,
}

impl Examiner<'_, '_> {
    pub fn examine(&self, tried: &Tried, answer: &Answer) -> Judged<()> {
        match tried {
            Tried::Unbound(unbound) => self.bench.unbound(unbound).fail(),
            Tried::Broken(broken) => does_not_compile(broken).fail(),
            Tried::NotBuilt(verdict) => Err(verdict.clone()),
            Tried::Ran(ran) => {
                let speller = Speller::new(&ran.bound, self.bench.caller);
                Examination {
                    examiner: self,
                    ran,
                    speller,
                }
                .against(answer)
            }
        }
    }
}

impl Examination<'_, '_> {
    fn against(&self, answer: &Answer) -> Judged<()> {
        let response = &self.ran.response;
        let judged = match &response.reply {
            Ok(Reply::Shown(shown)) => self.returned(shown, answer),
            Ok(Reply::Raised(raised)) => self.raised(raised, answer),
            Ok(Reply::Missing { step, others }) => {
                return self
                    .examiner
                    .bench
                    .missing(self.call_at(*step).map_or("", |it| &it.written), others)
                    .fail();
            }
            Ok(Reply::Unfit { step }) => match self.call_at(*step) {
                Some(call) => self
                    .examiner
                    .bench
                    .unfit(&call.written, &call.callee)
                    .fail(),
                None => Verdict::of(Crash::WroteToAnswers).fail(),
            },
            Ok(Reply::Unloaded(statement)) => return self.unloaded(statement).fail(),
            Ok(Reply::Started | Reply::Ready(_)) => Verdict::of(Crash::WroteToAnswers).fail(),
            Err(Ended::InCall(verdict)) => Err(verdict.clone()),
            Err(Ended::Loading(verdict)) => return loading_failed(verdict).fail(),
            Err(Ended::InStub(code)) => {
                let broken = self.ran.session.workshop.exiting_with(*code);
                return broken
                    .map_or(
                        Verdict::of(Crash::EndedEarly { code: *code }),
                        does_not_compile,
                    )
                    .fail();
            }
        };

        let judged = judged.and_then(|()| self.printed_as(answer));
        judged.map_err(|verdict| Box::new(self.with_context(*verdict)))
    }

    fn call_at(&self, step: usize) -> Option<&BoundCall> {
        let place = self.ran.steps.calls.iter().position(|it| *it == step)?;
        self.ran.bound.calls().get(place).copied()
    }

    /// The name of the last function that is called, and the last step as code.
    fn subject(&self) -> (String, String) {
        let calls = self.ran.bound.calls();
        let last = calls.iter().rfind(|it| !it.callee.entry.starts_with(':'));
        let code = self.speller.last().map(|it| self.speller.term(it, ""));
        (
            escape(last.map_or("", |it| &it.callee.name)),
            clip(code.unwrap_or_default(), NARROW),
        )
    }

    fn shown(&self, value: &Value) -> String {
        let value = &in_constructors_order(value, &self.examiner.bench.makers);
        let of_type = self.speller.last().map(|it| self.speller.type_of(it));
        clip(
            self.speller.value(value, &of_type.unwrap_or_default()),
            NARROW,
        )
    }

    /// Such as "return 3" or "raise ValueError".
    fn wanted(&self, outcome: &Outcome) -> Option<String> {
        let caller = self.examiner.bench.caller;
        match outcome {
            Outcome::Gives(value) => Some(format!("give {}", self.shown(value))),
            Outcome::Anything => None,
            Outcome::Raises(name) => {
                let own = caller
                    .traits()
                    .errors
                    .zip(name.as_deref())
                    .and_then(|(it, name)| it.own_name(name));
                Some(format!(
                    "{} {}",
                    caller.notation().raise(),
                    escape(own.unwrap_or("an error"))
                ))
            }
        }
    }

    fn returned(&self, shown: &[Value], answer: &Answer) -> Judged<()> {
        let (rules, got) = (self.examiner.rules, self.ran.steps.value.of(shown));
        let is_right = match &answer.outcome {
            Outcome::Gives(expected) => rules.same(
                &by_constructors(expected, &got, &self.examiner.bench.makers),
                &got,
            ),
            Outcome::Raises(_) => false,
            Outcome::Anything => true,
        };
        if !is_right {
            return self.wrong_value(&got, answer)?.fail();
        }

        for ((place, expected), view) in answer.arguments.iter().zip(&self.ran.steps.arguments) {
            let got = view.of(shown);
            if !rules.same(expected, &got) {
                return self.wrong_argument(*place, expected, &got)?.fail();
            }
        }
        Ok(())
    }

    fn wrong_value(&self, got: &Value, answer: &Answer) -> Judged<Verdict> {
        let (function, call) = self.subject();
        let wanted = self.wanted(&answer.outcome).unwrap_or_default();
        let Outcome::Gives(expected) = &answer.outcome else {
            return Ok(Verdict::of(CallFault::Gave {
                function,
                call,
                got: self.shown(got),
                wanted,
            }));
        };

        let is_call = matches!(self.speller.last(), Some(Term::Call(_)));
        let fault = if is_call && answer.prints.is_none() && self.has_printed(expected) {
            CallFault::PrintedInstead { function, call }
        } else if is_call {
            CallFault::Gave {
                function,
                call,
                got: self.shown(got),
                wanted,
            }
        } else {
            CallFault::Left {
                function,
                what: call,
                got: self.shown(got),
                expected: self.shown(expected),
            }
        };
        let mut verdict = Verdict::of(fault);
        verdict.diagnosis = self.slip_in_number(expected, got);
        self.with_difference(verdict, expected, got)
    }

    fn slip_in_number(&self, expected: &Value, got: &Value) -> Option<Diagnosis> {
        let [expected, got] = [expected, got].map(|it| self.speller.value(it, ""));
        let slip = number_slip(&expected, &got)?;
        matches!(slip, NumberSlip::FractionLost | NumberSlip::Overflow).then_some(Diagnosis {
            bug: Bug::Number(slip),
            place: self.called(),
        })
    }

    /// Where the last function that is called is defined.
    fn called(&self) -> Option<Location> {
        let calls = self.ran.bound.calls();
        let last = calls.iter().rfind(|it| !it.callee.entry.starts_with(':'))?;
        self.ran
            .session
            .workshop
            .place(&last.callee.file, last.callee.line)
    }

    fn wrong_argument(&self, place: usize, expected: &Value, got: &Value) -> Judged<Verdict> {
        let ((function, call), last) = (self.subject(), self.ran.bound.calls().pop());
        let of_type = last.and_then(|it| it.callee.parameters.get(*it.places.get(place)?));
        let [got_text, expected_text] = [got, expected]
            .map(|it| clip(self.speller.value(it, of_type.map_or("", |it| it)), NARROW));

        let what = match last.map_or(1, |it| it.places.len()) {
            1 => format!("after {call}, its argument"),
            _ => format!(
                "after {call}, argument {}",
                last.map_or(place, |it| it.places[place]) + 1
            ),
        };
        let fault = CallFault::Left {
            function,
            what,
            got: got_text,
            expected: expected_text,
        };
        self.with_difference(Verdict::of(fault), expected, got)
    }

    /// Says where values differ, if that cannot be seen at a glance.
    fn with_difference(&self, verdict: Verdict, expected: &Value, got: &Value) -> Judged<Verdict> {
        let width = self
            .speller
            .value(expected, "")
            .len()
            .max(self.speller.value(got, "").len());
        let (path, expected, got) = self.examiner.rules.first_difference(expected, got);
        if let Some(field) = missing_field(expected, got) {
            let field = escape(field);
            return Ok(verdict.text(format!("No field `{field}` is public, or has a getter.")));
        }
        if width < NARROW / 2 {
            return Ok(verdict);
        }

        if let (Value::Text(expected), Value::Text(got), "") = (expected, got, path.as_str()) {
            let [expected, got] = [expected, got].map(|it| Blob::new(it.clone()));
            let diff = explain(&Target::Stdout, &Comparison::default(), &expected, &got)?;
            return Ok(diff
                .into_iter()
                .flat_map(|it| it.details)
                .take(1)
                .fold(verdict, Verdict::with));
        }
        let place = if path.is_empty() {
            "It".to_owned()
        } else {
            format!("Item {}", clip(&path, 200))
        };
        Ok(match (expected.length(), got.length()) {
            (Some(wanted), Some(own)) if wanted != own => verdict.text(format!(
                "{place} has a length of {own}, and should have {wanted}."
            )),
            _ if path.is_empty() => verdict,
            _ => {
                let [got, expected] =
                    [got, expected].map(|it| clip(self.speller.value(it, ""), NARROW));
                verdict.text(format!("{place} is {got}, and should be {expected}."))
            }
        })
    }

    /// Whether what was printed ends with the answer, however a language would print that.
    fn has_printed(&self, expected: &Value) -> bool {
        let printed = words(&String::from_utf8_lossy(&self.ran.response.printed));
        let mut wanted = Vec::new();
        for leaf in expected.leaves() {
            wanted.extend(words(
                &leaf
                    .as_string()
                    .unwrap_or_else(|| self.speller.value(leaf, "")),
            ));
        }

        let is_like = |(a, b): (&String, &String)| match (a.parse::<f64>(), b.parse::<f64>()) {
            (Ok(a), Ok(b)) => (a - b).abs() <= 1e-5 * a.abs().max(1.0),
            _ => a == b,
        };
        let has_all = (1..=printed.len()).contains(&wanted.len()) && *expected != Value::Null;
        has_all && wanted.iter().rev().zip(printed.iter().rev()).all(is_like)
    }

    fn raised(&self, raised: &Raised, answer: &Answer) -> Judged<()> {
        let caller = self.examiner.bench.caller;
        let language = caller.traits().errors.unwrap_or(ErrorNames::Cpp);
        let is_last = self.ran.steps.calls.last() == Some(&raised.step);
        if let (Outcome::Raises(name), true) = (&answer.outcome, is_last)
            && counts_as(name.as_deref(), &raised.classes, language)
        {
            return Ok(());
        }

        // In `w.spend(3); w.balance -> 7`, the answer is not that of the call.
        let is_answers_call = is_last
            && (matches!(self.speller.last(), Some(Term::Call(_)))
                || matches!(answer.outcome, Outcome::Raises(_)));
        let call = self.call_at(raised.step);
        let crash = Crash::Raised {
            function: escape(call.map_or("", |it| &it.callee.name)),
            call: call.map_or_else(
                || self.subject().1,
                |it| clip(self.speller.call(it), NARROW),
            ),
            class: clip(raised.classes.first().map_or("", |it| it), 60),
            message: clip(&raised.message, 160),
            wanted: if is_answers_call {
                self.wanted(&answer.outcome)
            } else {
                None
            },
        };
        let workshop = &self.ran.session.workshop;
        let places = raised.places.iter();
        let places = places.filter_map(|(file, line)| workshop.place(file, *line));

        let subject = self.examiner.bench.subject;
        let mut verdict = subject.placed(Verdict::of(crash), places.collect());
        verdict.may_not_repeat = build::may_be_the_machine(&raised.message);
        verdict.fail()
    }

    fn printed_as(&self, answer: &Answer) -> Judged<()> {
        let Some(Value::Text(expected)) = &answer.prints else {
            return Ok(());
        };
        let (expected, got) = (
            Blob::new(expected.clone()),
            Blob::new(self.ran.response.printed.clone()),
        );
        explain(&Target::Stdout, self.examiner.comparison, &expected, &got)?
            .map_or(Ok(()), Verdict::fail)
    }

    fn unloaded(&self, statement: &PassedOver) -> Verdict {
        let (file, message) = (escape(&statement.file), clip(&statement.message, 160));
        let mut verdict = Verdict::of(BuildFailure::LoadingFailed {
            file: Some(file),
            message,
        })
        .at(self
            .ran
            .session
            .workshop
            .place(&statement.file, statement.line))
        .text(format!(
            "Line {} runs when the file is loaded, before any call. This case needs what it makes.",
            statement.line
        ));
        verdict.may_not_repeat = build::may_be_the_machine(&statement.message);
        verdict
    }

    /// Adds the case as code unless the summary has it all, and what else may help.
    fn with_context(&self, mut verdict: Verdict) -> Verdict {
        let statements = self.speller.statements();
        verdict = verdict.of_size(statements.iter().map(String::len).sum());
        verdict.called = self.called();

        let names_the_call = matches!(
            verdict.reason,
            Reason::Crashed(Crash::Raised { .. })
                | Reason::Wrong(Mistake::Call(
                    CallFault::Gave { .. }
                        | CallFault::Left { .. }
                        | CallFault::PrintedInstead { .. }
                ))
        );
        if !names_the_call || statements.len() > 1 || statements[0].chars().count() > NARROW {
            verdict = verdict.lines("the case", statements);
        }
        if matches!(verdict.reason, Reason::Crashed(Crash::EndedEarly { .. })) {
            verdict = verdict.text("A function must return, and not end the program.");
        }

        let response = &self.ran.response;
        let mut printed = Printed {
            stdout: String::from_utf8_lossy(&response.printed).into(),
            stderr: response.stderr.clone(),
        };
        if matches!(verdict.reason, Reason::Wrong(Mistake::Output(_))) {
            printed.stdout.clear();
        }
        verdict = printed.add_to(verdict);

        let skipped = response.passed_over.iter().take(3);
        let skipped =
            skipped.map(|it| clip(format!("{}:{}: {}", it.file, it.line, it.message), 120));
        verdict.lines("passed over while loading", skipped.collect())
    }
}

fn loading_failed(cause: &Verdict) -> Verdict {
    let (file, message) = (
        cause.location.as_ref().map(|it| it.file.clone()),
        cause.reason.to_string(),
    );
    let verdict = Verdict {
        reason: BuildFailure::LoadingFailed { file, message }.into(),
        details: Vec::new(),
        ..cause.clone()
    };
    verdict.text("Code outside any function runs first, so no call was made.")
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| c.is_whitespace() || "[](){},:='\"".contains(c));
    words
        .filter(|it| !it.is_empty())
        .map(str::to_lowercase)
        .collect()
}

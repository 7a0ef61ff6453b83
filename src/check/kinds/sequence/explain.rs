//! Explains a failing sequence: the calls, what came back, and a picture of the state.

use super::play::{Fault, Sequence, Symptom};
use super::shrink::Example;
use super::step::{Step, answer_text, reply_of, requests_of};
use crate::check::run::{Printed, Subject};
use crate::results::{Figure, Mistake, Reply, Status, Verdict};
use crate::spec::draw;
use crate::support::text;

const MAX_CALLS: usize = 24;

/// A step counts as so many bytes, when examples are put in the order of their size.
const STEP_SIZE: usize = 16;

/// `printed` is by the run of all the sequences.
pub fn explain(case: &Sequence, subject: &Subject, example: Example, printed: Printed) -> Verdict {
    let (fault, size) = (&example.fault, example.fault.steps.len() * STEP_SIZE);
    let mut requests = requests_of(&fault.steps);
    if matches!(fault.symptom, Symptom::Overall(_)) {
        requests.push("reset".into());
    }
    let printed = match fault.status() {
        Status::Crashed | Status::MemoryError => subject.printed_by(&requests, true),
        Status::Wrong if !printed.is_empty() => subject.printed_by(&requests, false),
        _ => printed,
    };

    let mut verdict = of_fault(case, subject, example.fault).of_size(size);
    if example.is_right_alone {
        verdict = verdict.text(
            "These steps go wrong only after others on earlier objects. \
             Something may be static, global or not initialised.",
        );
    }
    printed.add_to(verdict)
}

fn of_fault(case: &Sequence, subject: &Subject, Fault { steps, symptom }: Fault) -> Verdict {
    let (last, earlier) = steps.split_last().expect("no sequence is empty");
    let mut calls: Vec<String> = earlier.iter().map(|step| answered(subject, step)).collect();
    let last_call = subject.call(&last.request);
    let expected = last.answer.as_deref().unwrap_or_default();

    let (verdict, figures) = match symptom {
        Symptom::WrongAnswer(got) => {
            calls.push(format!("{last_call}    ← wrong"));
            wrong_answer(case, subject, &steps, last, &got)
        }
        Symptom::Ended(verdict) => {
            calls.push(match reply_of(expected) {
                Reply::Error(error) => {
                    format!("{last_call}    ← here; the reference raises {error}")
                }
                Reply::Nothing | Reply::Value(_) => format!("{last_call}    ← here"),
            });
            (*verdict, Vec::new())
        }
        Symptom::Overall(verdict) => {
            calls.push(answered(subject, last));
            (*verdict, Vec::new())
        }
    };
    verdict.lines("", without_middle(calls)).figures(figures)
}

/// A call that got its answer, which is shown if it is one short word.
fn answered(subject: &Subject, step: &Step) -> String {
    let call = subject.call(&step.request);
    match &step.answer {
        Some(answer) if (1..12).contains(&answer.len()) && !answer.contains(' ') => {
            format!("{call}    → {}", text::escape(answer))
        }
        _ => call,
    }
}

fn without_middle(mut calls: Vec<String>) -> Vec<String> {
    if calls.len() > MAX_CALLS {
        let middle = MAX_CALLS / 2..calls.len() - MAX_CALLS / 2;
        let note = format!("⟦{} cut⟧", text::count(middle.len(), "step"));
        calls.splice(middle, [note]);
    }
    calls
}

/// The verdict, and the figures that go under the calls.
fn wrong_answer(
    case: &Sequence,
    subject: &Subject,
    steps: &[Step],
    last: &Step,
    got: &str,
) -> (Verdict, Vec<Figure>) {
    let expected = last.answer.as_deref().unwrap_or_default();
    let call = subject.call(&last.request);
    let operation = without_arguments(subject, &last.request);

    let both = vec![
        draw(case.grid.as_ref(), "got", got),
        draw(case.grid.as_ref(), "expected", expected),
    ];
    if both.iter().any(is_grid) {
        return (Verdict::of(Mistake::DrawnAnswer { call, operation }), both);
    }

    let mistake = Mistake::Answer {
        call,
        operation,
        got: reply_of(got),
        expected: reply_of(expected),
    };
    (Verdict::of(mistake), pictures(case, subject, steps))
}

/// A request's call with `…` for each argument.
fn without_arguments(subject: &Subject, request: &str) -> String {
    let operation = request.split(' ').next().unwrap_or_default();
    let call = subject.call(&format!("{operation} … … … …"));
    call.trim_end_matches([' ', '…']).to_owned()
}

fn is_grid(figure: &Figure) -> bool {
    figure.rows.len() > 1
}

/// The answers to the `draw` requests after these steps. They are the reference's if it is at hand,
/// and else the student's own.
fn pictures(case: &Sequence, subject: &Subject, steps: &[Step]) -> Vec<Figure> {
    let reference = subject.in_reference();
    let (asked, remark) = match &reference {
        Some(reference) => (reference, ", as it should be"),
        None => (subject, ""),
    };

    let mut figures = Vec::new();
    for request in &case.draw {
        let Some(state) = answer_after(asked, steps, request) else {
            continue;
        };
        let figure = draw(
            case.grid.as_ref(),
            &(subject.call(request) + remark),
            &state,
        );
        // A state that is too broken to fit the grid would only confuse.
        if case.grid.is_none() || is_grid(&figure) {
            figures.push(figure);
        }
    }
    figures
}

fn answer_after(subject: &Subject, steps: &[Step], request: &str) -> Option<String> {
    let mut requests = requests_of(steps);
    requests.push(request.to_owned());
    let transcript = subject.probe(&requests).ok()?;
    transcript.answer(steps.len()).map(answer_text)
}

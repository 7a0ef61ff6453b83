//! A failing sequence → its explanation: the calls, what came back, and a picture of the state.

use super::{Fault, Sequence, Sort, Step, answer_text};
use crate::check::Subject;
use crate::results::{Figure, Verdict};
use crate::spec::draw;
use crate::support::text;

const MAX_CALLS: usize = 24;

pub fn explain(check: &Sequence, subject: &Subject, Fault { steps, sort }: Fault) -> Verdict {
    // Each step but the last got its answer, which is shown if it is one short word.
    let call = |(index, Step(request, answer)): (usize, &Step)| {
        let is_shown = |answer: &&String| (1..12).contains(&answer.len()) && !answer.contains(' ');
        let is_done = index + 1 < steps.len() || matches!(sort, Sort::Whole(_));
        let answer = answer.as_ref().filter(is_shown).filter(|_| is_done);
        subject.call(request)
            + &answer.map_or(String::new(), |answer| {
                format!("    → {}", text::escape(answer))
            })
    };
    let mut calls: Vec<String> = steps.iter().enumerate().map(call).collect();
    let mut mark_last = |note: &str| {
        calls
            .last_mut()
            .into_iter()
            .for_each(|call| *call += &format!("    ← {note}"))
    };
    let (verdict, figures) = match (sort, steps.last()) {
        (Sort::Answer(got), Some(Step(request, expected))) => {
            let (call, expected) = (
                subject.call(request),
                expected.as_deref().unwrap_or_default(),
            );
            let both = vec![
                draw(check.grid.as_ref(), "got", &got),
                draw(check.grid.as_ref(), "expected", expected),
            ];
            let operation = request.split(' ').next().unwrap_or_default();
            let cause = format!(
                "{} gives a wrong answer",
                subject
                    .call(&format!("{operation} … … … …"))
                    .trim_end_matches([' ', '…'])
            );
            mark_last("wrong");
            if both.iter().any(|figure| figure.rows.len() > 1) {
                (
                    Verdict::wrong(format!("{call} is not what it should be")).cause(cause),
                    both,
                )
            } else {
                let quoted = |value: &str| {
                    if value.is_empty() {
                        "nothing".into()
                    } else if let Some(error) = value.strip_prefix("raises ") {
                        format!("the error {}", text::clip(error, 60))
                    } else {
                        format!("`{}`", text::clip(value, 80))
                    }
                };
                let summary = format!(
                    "{call} gives {}, and should give {}",
                    quoted(&got),
                    quoted(expected)
                );
                (
                    Verdict::wrong(summary).cause(cause),
                    pictures(check, subject, &steps),
                )
            }
        }
        (Sort::Ended(verdict), last) => {
            let expected = last
                .and_then(|step| step.1.as_ref())
                .filter(|expected| expected.starts_with("raises "));
            mark_last(&expected.map_or("here".into(), |expected| {
                format!("here; the reference {}", text::clip(expected, 60))
            }));
            (*verdict, Vec::new())
        }
        (Sort::Whole(verdict), _) => (*verdict, Vec::new()),
        (Sort::Answer(_), None) => unreachable!("a wrong answer has its step"),
    };
    if calls.len() > MAX_CALLS {
        let cut = MAX_CALLS / 2..calls.len() - MAX_CALLS / 2;
        calls.splice(
            cut.clone(),
            [format!("⟦{} cut⟧", text::count(cut.len(), "step"))],
        );
    }
    verdict.lines("", calls).figures(figures)
}

/// The answers to the `draw` requests after these steps: the reference's if it is at hand, else the student's own.
fn pictures(check: &Sequence, subject: &Subject, steps: &[Step]) -> Vec<Figure> {
    let reference = subject.reference();
    let picture = |request: &String| {
        let requests: Vec<String> = steps
            .iter()
            .map(|step| step.0.clone())
            .chain([request.clone()])
            .collect();
        let transcript = reference
            .as_ref()
            .unwrap_or(subject)
            .probe(&requests)
            .ok()?;
        let label = subject.call(request)
            + if reference.is_some() {
                ", as it should be"
            } else {
                ""
            };
        Some(draw(
            check.grid.as_ref(),
            &label,
            &answer_text(transcript.answer(steps.len())?),
        ))
    };
    // A state that is too broken to fit the grid would only confuse.
    check
        .draw
        .iter()
        .filter_map(picture)
        .filter(|figure| check.grid.is_none() || figure.rows.len() > 1)
        .collect()
}

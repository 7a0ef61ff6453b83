//! Has a probe compare values, and holds its answers to the laws.
//!
//! Value `i` is built twice, into the probe's slots `2i` and `2i + 1`, so that it can be compared
//! with a copy of itself.

use super::laws::{self, Compared, Law, Pair, Relation};
use super::map::{self, Question};
use super::sampling::Sorting;
use crate::check::run::{Subject, Transcript};
use crate::results::{Judged, Mistake, Operators, OrderFault, Verdict};
use crate::spec::{Grid, draw};
use crate::store::Blob;
use crate::support::error::Result;
use crate::support::text;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;

/// Up to this many values, every pair is compared.
const ALL_PAIRS: usize = 256;

/// It is sent twice at the end. The second time may leave no more memory allocated than the first.
const LEAK_ROUND: [&str; 4] = ["compare 0 1", "compare 0 2", "compare 2 0", ".live"];

#[derive(Clone, Serialize, Deserialize)]
pub struct Order {
    /// One on each line, simplest first.
    pub(super) values: Blob,
    pub(super) laws: Vec<Law>,
    pub(super) steps: Vec<String>,
    pub(super) grid: Option<Grid>,
}

impl Order {
    pub(super) fn examine(&self, subject: &Subject) -> Judged<()> {
        let text = self.values.text()?;
        Trial::of(self, subject, text.split('\n').collect(), &Trace::default()).all()
    }

    /// The fewest requests that are known to show the failure.
    pub(super) fn failing_requests(&self, subject: &Subject) -> Result<Vec<String>> {
        let (text, whole, few) = (self.values.text()?, Trace::default(), Trace::default());
        let _ = Trial::of(self, subject, text.split('\n').collect(), &whole).all();

        let mut blamed = whole.blamed.take();
        blamed.dedup();
        let trial = Trial::of(
            self,
            subject,
            blamed.iter().map(String::as_str).collect(),
            &few,
        );
        let fails_alone = !blamed.is_empty() && trial.all().is_err();
        Ok(if fails_alone { few } else { whole }.requests.take())
    }
}

/// What a trial did last.
#[derive(Default)]
struct Trace {
    requests: RefCell<Vec<String>>,
    /// The values that its failure shows.
    blamed: RefCell<Vec<String>>,
}

/// Some values of a case, as they are put to one program.
struct Trial<'a> {
    case: &'a Order,
    subject: &'a Subject<'a>,
    values: Vec<&'a str>,
    trace: &'a Trace,
}

impl<'a> Trial<'a> {
    fn of(
        case: &'a Order,
        subject: &'a Subject,
        values: Vec<&'a str>,
        trace: &'a Trace,
    ) -> Trial<'a> {
        Trial {
            case,
            subject,
            values,
            trace,
        }
    }

    fn all(&self) -> Judged<()> {
        if self.values.len() <= ALL_PAIRS {
            self.every_pair()?;
        } else {
            self.by_sorting()?;
        }

        // The map comes last, since a broken law of the order says more than a lost key does.
        if self.case.laws.contains(&Law::Keys) {
            self.in_a_map()?;
        }
        Ok(())
    }

    fn every_pair(&self) -> Judged<()> {
        let mut pairs = Vec::new();
        for b in 0..self.values.len() {
            pairs.extend((0..b).map(|a| (a, b)));
        }
        let relation = self.compare(&pairs)?;

        if self.case.laws.contains(&Law::Transitive)
            && let Some(triple) = laws::first_intransitive(&relation, self.values.len())
        {
            return self.broken(OrderFault::NotTransitive, &triple).fail();
        }
        Ok(())
    }

    fn by_sorting(&self) -> Judged<()> {
        let sorting = self.sort()?;
        let pairs = sorting.pairs_to_compare(&self.values);
        let relation = self.compare(&pairs)?;

        if !self.case.laws.contains(&Law::Transitive) {
            return Ok(());
        }
        let Some(cycle) = sorting.cycle(&pairs, &relation) else {
            return Ok(());
        };

        // The few values of the cycle break a law among themselves, unless the answers change.
        let few = Trial {
            values: cycle.iter().map(|&index| self.values[index]).collect(),
            ..*self
        };
        few.every_pair()?;
        few.broken(OrderFault::Inconstant, &[0, cycle.len() - 1])
            .fail()
    }

    fn in_a_map(&self) -> Judged<()> {
        let questions = map::questions(self.values.len());
        let transcript = self.ask(questions.iter().map(Question::request).collect())?;

        for (index, question) in (self.first_question()..).zip(&questions) {
            let Some(answer) = transcript.answer(index) else {
                let Some(failure) = transcript.failure.clone() else {
                    break;
                };
                let verdict = failure.text("It happened while this value was used as a map's key:");
                return self.with_values(verdict, &[question.value()]).fail();
            };
            if let Some((fault, shown)) = question.fault(answer, self.values.len()) {
                return self.broken(fault, &shown).fail();
            }
        }
        self.subject.got_through(&transcript, &[])
    }

    fn sort(&self) -> Judged<Sorting> {
        let transcript = self.ask(vec!["sort".into()])?;
        self.subject.got_through(&transcript, &[])?;

        let answer = transcript.answer(self.first_question()).unwrap_or_default();
        let mut sorted = Vec::new();
        for slot in String::from_utf8_lossy(answer).split(' ') {
            if let Ok(slot) = slot.parse::<usize>() {
                sorted.push(slot / 2);
            }
        }
        match Sorting::new(sorted, self.values.len()) {
            Some(sorting) => Ok(sorting),
            None => self.broken(OrderFault::DamagesMemory, &[]).fail(),
        }
    }

    /// The index of the first request after those that build the values.
    fn first_question(&self) -> usize {
        self.case.steps.len() + 2 * self.values.len()
    }

    /// Builds the values, and then asks the questions.
    fn ask(&self, questions: Vec<String>) -> Judged<Transcript> {
        let mut requests = self.case.steps.clone();
        for value in &self.values {
            let request = format!("value {value}");
            requests.extend([request.clone(), request]);
        }
        requests.extend(questions);
        let transcript = self.subject.probe(&requests);
        self.trace.requests.replace(requests);
        let transcript = transcript?;

        let building = self.case.steps.len()..self.first_question();
        if building.contains(&transcript.len())
            && let Some(failure) = transcript.failure.clone()
        {
            let slot = transcript.len() - building.start;
            let verdict = failure.text("It happened while this value was built:");
            return self.with_values(verdict, &[slot / 2]).fail();
        }
        Ok(transcript)
    }

    /// Compares each value with itself and its copy, and each pair both ways.
    fn compare(&self, pairs: &[Pair]) -> Judged<Relation> {
        let slots = self.slots_to_compare(pairs);
        let mut questions: Vec<String> = slots
            .iter()
            .map(|(a, b)| format!("compare {a} {b}"))
            .collect();
        if self.values.len() > 1 {
            questions.extend(text::owned(LEAK_ROUND.repeat(2)));
        }
        let transcript = self.ask(questions)?;

        let relation = self.read_relation(&transcript, &slots)?;
        self.subject.got_through(&transcript, &[])?;

        if self.subject.is_sanitized() {
            let first_live = self.first_question() + slots.len() + LEAK_ROUND.len() - 1;
            if let Err(leak) = transcript.no_leak(first_live, first_live + LEAK_ROUND.len()) {
                return leak.text("It happens in a == b or a < b.").fail();
            }
        }
        Ok(relation)
    }

    fn slots_to_compare(&self, pairs: &[Pair]) -> Vec<Pair> {
        let mut slots = Vec::new();
        for index in 0..self.values.len() {
            let (own, copy) = (2 * index, 2 * index + 1);
            slots.extend([(own, own), (own, copy), (copy, own)]);
        }
        for &(a, b) in pairs {
            slots.extend([(2 * a, 2 * b), (2 * b, 2 * a)]);
        }
        slots
    }

    /// Fails at the first answer that breaks a law, or that never came.
    fn read_relation(&self, transcript: &Transcript, slots: &[Pair]) -> Judged<Relation> {
        let mut relation = Relation::with_capacity(slots.len());
        for (index, &(slot_a, slot_b)) in (self.first_question()..).zip(slots) {
            let (a, b) = (slot_a / 2, slot_b / 2);
            let Some(answer) = transcript.answer(index) else {
                let Some(failure) = transcript.failure.clone() else {
                    break;
                };
                let verdict = failure.text("It happened in a == b or a < b:");
                return self.with_values(verdict, &[a, b]).fail();
            };

            let compared = Compared {
                equal: answer.contains(&b'='),
                less: answer.contains(&b'<'),
            };
            relation.insert((a, b), compared);
            for law in &self.case.laws {
                if let Some(fault) = law.broken_by(&relation, (a, b), || self.difference(a, b)) {
                    return self.broken(fault, &[a.min(b), a.max(b)]).fail();
                }
            }
        }
        Ok(relation)
    }

    fn difference(&self, a: usize, b: usize) -> Option<String> {
        let grid = self.case.grid.as_ref()?;
        grid.sole_difference(self.values[a], self.values[b])
    }

    fn broken(&self, fault: OrderFault, shown: &[usize]) -> Verdict {
        let operators = Operators {
            equal: self.name_of("operator=="),
            less: self.name_of("operator<"),
        };
        self.with_values(Verdict::of(Mistake::Order(fault, operators)), shown)
    }

    /// The spec's `calls` may have the language's own name for an operator.
    fn name_of(&self, operator: &str) -> String {
        let own_name = self.subject.runner.track().calls.get(operator);
        own_name.map_or(operator.to_owned(), text::escape)
    }

    /// Draws up to three values, as a, b and c.
    fn with_values(&self, verdict: Verdict, shown: &[usize]) -> Verdict {
        let blamed = shown.iter().map(|&index| self.values[index].to_owned());
        self.trace.blamed.replace(blamed.collect());

        let mut figures = Vec::new();
        for (&index, name) in shown.iter().zip(["a", "b", "c"]) {
            figures.push(draw(self.case.grid.as_ref(), name, self.values[index]));
        }
        verdict.figures(figures)
    }
}

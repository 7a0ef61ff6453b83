//! The `order` check: is `==` true exactly for the same value, and `<` a strict total order? Any such order passes.

mod laws;
mod values;

use crate::check::run::Transcript;
use crate::check::{Kind, Resolver, Subject};
use crate::results::{Judged, Verdict};
use crate::spec::{At, Grid, draw};
use crate::store::Blob;
use crate::support::error::Result;
use laws::{Law, Outcome, Pair, Relation};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Up to this many values, every pair is compared.
const ALL_PAIRS: usize = 256;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    /// The values, as the probe spells them. A hole such as {a|b} stands for each of its choices.
    #[serde(default)]
    values: Vec<At<String>>,
    /// More values: some given ones, and all that differ from one of them in one character.
    neighbours: Option<values::Neighbours>,
    /// More values: those of the nodes of one of the reference's graphs.
    from_graph: Option<values::FromGraph>,
    /// The laws to hold the values to. The default is all of them.
    laws: Option<Vec<Law>>,
    /// Requests to send before the values.
    #[serde(default)]
    steps: Vec<String>,
    /// The [grid] table by which values are drawn.
    show: Option<At<String>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Order {
    /// One on each line, simplest first.
    values: Blob,
    laws: Vec<Law>,
    steps: Vec<String>,
    grid: Option<Grid>,
}

impl Kind for Order {
    type Keys = Keys;

    fn resolve(keys: &Keys, resolver: &Resolver) -> Result<Vec<(Option<String>, Order)>> {
        let values = Blob::new(values::gather(keys, resolver)?.join("\n"));
        let laws = keys.laws.clone().unwrap_or(Law::ALL.into());
        if laws.is_empty() {
            return Err(resolver.error(
                "`laws` is empty",
                "list at least one, or leave the key out for all",
            ));
        }
        Ok(vec![(
            None,
            Order {
                values,
                laws,
                steps: keys.steps.clone(),
                grid: resolver.grid(keys.show.as_ref())?,
            },
        )])
    }

    fn judge(&self, subject: &Subject) -> Judged<()> {
        let text = self.values.text()?;
        let values: Vec<&str> = text.split('\n').collect();
        let judged = if values.len() <= ALL_PAIRS {
            self.every_pair(subject, &values)
        } else {
            self.by_sorting(subject, &values)
        };
        // The spec may have the language's own names for the two operators.
        let names = subject
            .builder
            .language
            .calls
            .iter()
            .filter(|(own, _)| own.starts_with("operator"));
        let rename = |text: &str| {
            names
                .clone()
                .fold(text.to_owned(), |text, (own, name)| text.replace(own, name))
        };
        judged.or_else(|verdict| {
            Verdict {
                summary: rename(&verdict.summary),
                cause: verdict.cause.as_deref().map(rename),
                ..*verdict
            }
            .fail()
        })
    }
}

impl Order {
    fn every_pair(&self, subject: &Subject, values: &[&str]) -> Judged<()> {
        let pairs: Vec<Pair> = (0..values.len())
            .flat_map(|b| (0..b).map(move |a| (a, b)))
            .collect();
        let relation = self.compare(subject, values, &pairs)?;
        match laws::first_cycle(&relation, values.len())
            .filter(|_| self.laws.contains(&Law::Transitive))
        {
            Some(cycle) => self
                .with_values(laws::not_transitive(), values, &cycle)
                .fail(),
            None => Ok(()),
        }
    }

    /// The probe sorts the values by its own order. Then pairs at each doubling distance in that order, and pairs that
    /// differ in one character, are compared. Any that disagree with the sorting lie on a short cycle.
    fn by_sorting(&self, subject: &Subject, values: &[&str]) -> Judged<()> {
        let (transcript, first) = self.ask(subject, values, vec!["sort".into()])?;
        transcript.finished(subject, &[])?;
        let answer =
            String::from_utf8_lossy(transcript.answer(first).unwrap_or_default()).into_owned();
        let sorted: Vec<usize> = answer
            .split(' ')
            .filter_map(|slot| slot.parse::<usize>().ok())
            .map(|slot| slot / 2)
            .collect();
        let mut rank: Vec<usize> = (0..sorted.len()).collect();
        rank.sort_by_key(|&place| sorted[place]);
        if !rank.iter().map(|&place| sorted[place]).eq(0..values.len()) {
            return Verdict::wrong("comparing values damages the program's memory").fail();
        }
        let distances = std::iter::successors(Some(1), |distance| Some(distance * 2))
            .take_while(|&distance| distance < values.len());
        let ladder = distances.flat_map(|distance| {
            sorted
                .iter()
                .copied()
                .zip(sorted[distance..].iter().copied())
        });
        let mut pairs: Vec<Pair> = ladder
            .chain(values::near_pairs(values))
            .map(|(a, b)| (a.min(b), a.max(b)))
            .collect();
        pairs.sort_by_key(|&(a, b)| (b, a));
        pairs.dedup();
        let relation = self.compare(subject, values, &pairs)?;
        let by_rank = pairs
            .iter()
            .map(|&(a, b)| (rank[a].min(rank[b]), rank[a].max(rank[b])));
        let against = by_rank
            .filter(|&(low, high)| relation[&(sorted[high], sorted[low])].less)
            .min_by_key(|(low, high)| high - low);
        let Some((mut low, high)) = against.filter(|_| self.laws.contains(&Law::Transitive)) else {
            return Ok(());
        };
        let mut cycle = vec![values[sorted[low]]];
        while low < high {
            low += 1 << (high - low - 1).max(1).ilog2();
            cycle.push(values[sorted[low]]);
        }
        self.every_pair(subject, &cycle)?;
        let verdict = Verdict::wrong(
            "operator< does not always give the same answer for the same two values",
        );
        self.with_values(verdict, &cycle, &[0, cycle.len() - 1])
            .fail()
    }

    /// Value `i` is built twice, into slots `2i` and `2i + 1`. Gives the index of the answer to the first of `more`.
    fn ask(
        &self,
        subject: &Subject,
        values: &[&str],
        more: Vec<String>,
    ) -> Judged<(Transcript, usize)> {
        let mut requests = self.steps.clone();
        requests.extend(
            values
                .iter()
                .flat_map(|value| [format!("value {value}"), format!("value {value}")]),
        );
        let first = requests.len();
        requests.extend(more);
        let mut transcript = subject.probe(&requests)?;
        if let Some(built) = transcript
            .len()
            .checked_sub(self.steps.len())
            .filter(|_| transcript.len() < first)
            && let Some(failure) = transcript.failure.take()
        {
            return self
                .with_values(
                    failure.text("It happened while this value was built:"),
                    values,
                    &[built / 2],
                )
                .fail();
        }
        Ok((transcript, first))
    }

    /// Compares each value with itself and its twin, and each pair both ways, and holds the answers to the laws.
    fn compare(&self, subject: &Subject, values: &[&str], pairs: &[Pair]) -> Judged<Relation> {
        let own = (0..values.len())
            .flat_map(|i| [(2 * i, 2 * i), (2 * i, 2 * i + 1), (2 * i + 1, 2 * i)]);
        let slots: Vec<Pair> = own
            .chain(
                pairs
                    .iter()
                    .flat_map(|&(a, b)| [(2 * a, 2 * b), (2 * b, 2 * a)]),
            )
            .collect();
        let mut requests: Vec<String> = slots
            .iter()
            .map(|(a, b)| format!("compare {a} {b}"))
            .collect();
        let again = ["compare 0 1", "compare 0 2", "compare 2 0", ".live"];
        requests.extend(
            again
                .iter()
                .chain(&again)
                .filter(|_| values.len() > 1)
                .map(|request| request.to_string()),
        );
        let (mut transcript, first) = self.ask(subject, values, requests)?;
        let mut relation = Relation::with_capacity(slots.len());
        for (index, &(a, b)) in slots.iter().enumerate() {
            let (a, b) = (a / 2, b / 2);
            let Some(answer) = transcript.answer(first + index) else {
                let Some(failure) = transcript.failure.take() else {
                    break;
                };
                return self
                    .with_values(
                        failure.text("It happened in a == b or a < b:"),
                        values,
                        &[a, b],
                    )
                    .fail();
            };
            let outcome = Outcome {
                equal: answer.contains(&b'='),
                less: answer.contains(&b'<'),
            };
            relation.insert((a, b), outcome);
            let difference = || self.grid.as_ref()?.sole_difference(values[a], values[b]);
            if let Some(verdict) = laws::broken(
                &self.laws,
                a == b,
                outcome,
                relation.get(&(b, a)).copied(),
                difference,
            ) {
                return self
                    .with_values(verdict, values, &[a.min(b), a.max(b)])
                    .fail();
            }
        }
        transcript.finished(subject, &[])?;
        if subject.sanitize {
            let end = first + slots.len() + 2 * again.len() - 1;
            transcript
                .no_leak(end - again.len(), end)
                .map_err(|leak| leak.text("It happens in a == b or a < b."))?;
        }
        Ok(relation)
    }

    fn with_values(&self, verdict: Verdict, values: &[&str], which: &[usize]) -> Verdict {
        verdict.figures(
            which
                .iter()
                .zip(["a", "b", "c"])
                .map(|(&i, name)| draw(self.grid.as_ref(), name, values[i]))
                .collect(),
        )
    }
}

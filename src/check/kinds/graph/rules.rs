//! Holds a graph to a check's rules. The first wrong node is the one nearest the start, and its path explains it.

use super::Graph;
use super::dump::{Dump, NULL};
use crate::check::run::unescape;
use crate::results::{Figure, Judged, Verdict};
use crate::spec::draw;
use crate::support::text::{self, count};
use std::collections::HashMap;

pub const COUNTED: [&str; 3] = ["node", "edge", "end"];

fn say(own: &Option<String>, default: &str) -> Verdict {
    Verdict::wrong(own.as_deref().unwrap_or(default))
}

impl Graph {
    pub fn inspect(&self, graph: &Dump, reference: Option<&Dump>) -> Judged<()> {
        let safe = self
            .pruned
            .as_ref()
            .zip(reference)
            .map(|(pruned, game)| pruned.safe_states(game));
        let twins = reference.map_or_else(
            || vec![usize::MAX; graph.len()],
            |reference| graph.twins_in(reference),
        );
        let inspector = Inspector {
            check: self,
            graph,
            reference,
            safe,
            twins,
        };
        inspector.start()?;
        inspector.nodes()?;
        inspector.whole()
    }
}

struct Inspector<'a> {
    check: &'a Graph,
    graph: &'a Dump<'a>,
    reference: Option<&'a Dump<'a>>,
    /// For a pruned graph, which of the reference's nodes are safe.
    safe: Option<Vec<bool>>,
    /// For each node, the reference's node of the same value.
    twins: Vec<usize>,
}

impl Inspector<'_> {
    fn start(&self) -> Judged<()> {
        let Some(reference) = self.reference else {
            return Ok(());
        };
        let wanted = reference
            .labels
            .first()
            .filter(|_| self.safe.as_ref().is_none_or(|safe| safe[0]));
        let summary = match (self.graph.labels.first(), wanted) {
            (got, wanted) if got == wanted => return Ok(()),
            (None, _) => "the graph is empty: its start is null",
            (_, None) => "the graph should be empty, with a null start",
            _ => "the graph starts at the wrong value",
        };
        let both = [("got", self.graph.labels.first()), ("expected", wanted)];
        Verdict::wrong(summary)
            .figures(
                both.into_iter()
                    .filter_map(|(name, label)| Some(self.figure(name, label?)))
                    .collect(),
            )
            .fail()
    }

    fn nodes(&self) -> Judged<()> {
        let graph = self.graph;
        let mut first_of_twin = vec![usize::MAX; self.reference.map_or(0, Dump::len)];
        let mut first_of_label = HashMap::new();
        for node in 0..graph.len() {
            let first = match first_of_twin.get_mut(self.twins[node]) {
                Some(first) => first,
                None => first_of_label.entry(graph.labels[node]).or_insert(node),
            };
            *first = node.min(*first);
            if self.check.unique && *first != node {
                let verdict = say(
                    &self.check.wording.duplicate,
                    "two nodes hold the same value",
                );
                let verdict = verdict
                    .text(format!("one is {}", self.place(*first)))
                    .text(format!("the other is {}", self.place(node)));
                return verdict
                    .figures(vec![self.figure("both", graph.labels[node])])
                    .fail();
            }
            if graph.successors(node).any(|next| next == NULL as usize) {
                return self.at(
                    Verdict::wrong("a successor is null"),
                    node,
                    "has a null successor".into(),
                    Vec::new(),
                );
            }
            if graph.successors(node).any(|next| next >= graph.len()) {
                let verdict = Verdict::wrong("the graph is far too large, or has no end");
                return verdict
                    .text(format!(
                        "The walk was stopped after {}.",
                        count(graph.len(), "node")
                    ))
                    .fail();
            }
            if let Some(reference) = self
                .reference
                .filter(|reference| self.twins[node] < reference.len())
            {
                self.successors(node, reference)?;
            }
        }
        Ok(())
    }

    fn successors(&self, node: usize, reference: &Dump) -> Judged<()> {
        let (words, twin) = (&self.check.wording, self.twins[node]);
        let sorted = |mut nodes: Vec<usize>| {
            nodes.sort_unstable();
            nodes
        };
        let has = sorted(
            self.graph
                .successors(node)
                .map(|next| self.twins[next])
                .collect(),
        );
        let all = sorted(reference.successors(twin).collect());
        if has == all && self.safe.is_none() {
            return Ok(());
        }
        let safe = |next: usize| self.safe.as_ref().is_none_or(|safe| safe[next]);
        let wanted: Vec<usize> = all.iter().copied().filter(|&next| safe(next)).collect();
        let tally = format!(
            "has {}; it should have {}",
            count(has.len(), "successor"),
            if wanted.is_empty() {
                "none".into()
            } else {
                wanted.len().to_string()
            }
        );
        let own = |name, wrong: &dyn Fn(usize) -> bool| -> Vec<Figure> {
            let nodes = self
                .graph
                .successors(node)
                .filter(|&next| wrong(self.twins[next]));
            nodes
                .take(2)
                .map(|next| self.figure(name, self.graph.labels[next]))
                .collect()
        };
        let lacking = wanted
            .iter()
            .filter(|next| has.binary_search(next).is_err());
        let missing: Vec<Figure> = lacking
            .take(2)
            .map(|&next| self.figure("missing", reference.labels[next]))
            .collect();
        let (extra, unsafe_moves) = (
            own("extra", &|next| all.binary_search(&next).is_err()),
            || own("kept", &|next| !safe(next)),
        );
        let repeats = |nodes: &[usize], next: usize| {
            nodes.partition_point(|&n| n <= next) - nodes.partition_point(|&n| n < next)
        };
        let pruned = self.check.pruned.as_ref();
        if all.is_empty() && !has.is_empty() {
            self.at(
                say(&words.past_end, "the graph goes on where it should end"),
                node,
                tally,
                Vec::new(),
            )
        } else if !extra.is_empty() {
            self.at(
                say(&words.extra, "a successor is wrong"),
                node,
                "has a successor that it should not".into(),
                [extra, missing].concat(),
            )
        } else if has.iter().any(|&next| !safe(next)) {
            let verdict = say(
                &words.unsafe_move,
                "a move is kept after which the opponent can reach a forbidden state",
            );
            self.at(verdict, node, tally, unsafe_moves())
        } else if has
            .iter()
            .any(|&next| repeats(&has, next) > repeats(&all, next))
        {
            self.at(
                Verdict::wrong("a successor is listed twice"),
                node,
                tally,
                own("twice", &|next| repeats(&has, next) > 1),
            )
        } else if has == wanted {
            Ok(())
        } else if has.is_empty() {
            self.at(
                say(&words.early_end, "the graph ends where it should go on"),
                node,
                tally,
                Vec::new(),
            )
        } else if pruned.is_some_and(|pruned| reference.has_tag(twin, &pruned.opponent)) {
            self.at(
                say(&words.opponent_move, "a move of the opponent is missing"),
                node,
                tally,
                missing,
            )
        } else if let Some(pruned) = pruned {
            if pruned.keep_safe {
                self.at(
                    say(&words.safe_move, "a safe move is missing"),
                    node,
                    tally,
                    missing,
                )
            } else {
                Ok(())
            }
        } else {
            self.at(
                say(&words.missing, "a successor is missing"),
                node,
                tally,
                missing,
            )
        }
    }

    fn whole(&self) -> Judged<()> {
        if let Some(Err((node, back))) = self.check.acyclic.then(|| self.graph.ends_first()) {
            let target = vec![self.figure("back to", self.graph.labels[back])];
            return self.at(
                Verdict::wrong("the graph has a cycle"),
                node,
                "leads back to one on the way to it".into(),
                target,
            );
        }
        for ((wanted, got), what) in self
            .check
            .counts
            .into_iter()
            .zip(self.graph.counts())
            .zip(COUNTED)
        {
            if let Some(wanted) = wanted.filter(|&wanted| wanted != got) {
                let summary = format!(
                    "the graph has {}; it should have {}",
                    count(got, what),
                    text::grouped(wanted as u64)
                );
                return Verdict::wrong(summary)
                    .cause(format!("the graph has the wrong number of {what}s"))
                    .fail();
            }
        }
        Ok(())
    }

    fn at(&self, verdict: Verdict, node: usize, fact: String, others: Vec<Figure>) -> Judged<()> {
        let figures = [
            vec![self.figure("this node", self.graph.labels[node])],
            others,
        ]
        .concat();
        verdict
            .text(format!("{}, this node {fact}", self.place(node)))
            .figures(figures)
            .fail()
    }

    /// "at the start", or "after" and the steps that lead to the node.
    fn place(&self, node: usize) -> String {
        let step = |pair: &[usize]| {
            let [from, to] = [pair[0], pair[1]].map(|node| value(self.graph.labels[node]));
            self.check
                .grid
                .as_ref()
                .and_then(|grid| grid.step(&from, &to))
                .unwrap_or_else(|| format!("→ {}", text::clip(to, 40)))
        };
        let path = self.graph.path_to(node);
        let skipped = path.len().saturating_sub(21);
        let steps: Vec<String> = path[skipped..].windows(2).map(step).collect();
        match skipped {
            _ if steps.is_empty() => "at the start".into(),
            0 => format!("after {}", steps.join(" ")),
            _ => format!("after ⟦{} cut⟧ {}", count(skipped, "step"), steps.join(" ")),
        }
    }

    fn figure(&self, name: &str, label: &[u8]) -> Figure {
        draw(self.check.grid.as_ref(), name, &value(label))
    }
}

fn value(label: &[u8]) -> String {
    String::from_utf8_lossy(&unescape(label)).into_owned()
}

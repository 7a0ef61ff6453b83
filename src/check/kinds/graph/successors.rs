//! Compares a node's successors with those of its twin, the reference's node of the same value.

use super::case::Graph;
use super::showing::NodeFault;
use crate::check::run::Dump;
use crate::results::{Figure, GraphFault};
use crate::support::text::count;

/// The most successors that are drawn under one label.
const MAX_DRAWN: usize = 2;

/// A student's graph, matched to the reference's by value.
pub struct Matching<'a> {
    case: &'a Graph,
    graph: &'a Dump<'a>,
    pub reference: &'a Dump<'a>,
    /// For each of the student's nodes, its twin or [`Dump::NO_TWIN`].
    pub twins: Vec<usize>,
    /// For a pruned graph, which of the reference's nodes are safe.
    safe: Option<Vec<bool>>,
}

/// The successors of a node and of its twin. Each list is of the reference's nodes, and is sorted.
struct Successors {
    has: Vec<usize>,
    possible: Vec<usize>,
    /// The possible ones that are safe.
    wanted: Vec<usize>,
}

impl<'a> Matching<'a> {
    pub fn new(case: &'a Graph, graph: &'a Dump, reference: &'a Dump) -> Matching<'a> {
        Matching {
            case,
            graph,
            reference,
            twins: graph.twins_in(reference),
            safe: case
                .pruned
                .as_ref()
                .map(|pruning| pruning.safe_states(reference)),
        }
    }

    /// Of a graph that is not pruned, every node is safe.
    pub fn is_safe(&self, twin: usize) -> bool {
        self.safe.as_ref().is_none_or(|safe| safe[twin])
    }

    /// Each of the node's successors must be in the dump.
    pub fn fault_in_successors(&self, node: usize) -> Option<NodeFault> {
        let twin = self.twins[node];
        if twin == Dump::NO_TWIN {
            return None;
        }

        let has = sorted(self.graph.successors(node).map(|next| self.twins[next]));
        let possible = sorted(self.reference.successors(twin));
        if has == possible && self.safe.is_none() {
            return None;
        }

        let wanted = possible.iter().copied().filter(|&next| self.is_safe(next));
        let successors = Successors {
            wanted: wanted.collect(),
            has,
            possible,
        };
        let fault = self.classify(twin, &successors)?;
        Some(self.explain(fault, node, &successors))
    }

    fn classify(&self, twin: usize, successors: &Successors) -> Option<GraphFault> {
        let Successors {
            has,
            possible,
            wanted,
        } = successors;
        if possible.is_empty() && !has.is_empty() {
            return Some(GraphFault::PastEnd);
        }
        if has.iter().any(|&next| times(possible, next) == 0) {
            return Some(GraphFault::ExtraSuccessor);
        }
        if has.iter().any(|&next| !self.is_safe(next)) {
            return Some(GraphFault::UnsafeMove);
        }
        if has
            .iter()
            .any(|&next| times(has, next) > times(possible, next))
        {
            return Some(GraphFault::RepeatedSuccessor);
        }
        if has == wanted {
            return None;
        }
        if has.is_empty() {
            return Some(GraphFault::EarlyEnd);
        }

        // It has some of the wanted successors, but not all.
        let Some(pruning) = &self.case.pruned else {
            return Some(GraphFault::MissingSuccessor);
        };
        if self.reference.has_tag(twin, &pruning.opponent) {
            return Some(GraphFault::MissingOpponentMove);
        }
        pruning.keep_safe.then_some(GraphFault::MissingSafeMove)
    }

    fn explain(&self, fault: GraphFault, node: usize, successors: &Successors) -> NodeFault {
        let mut fact = tally(successors);
        let others = match fault {
            GraphFault::ExtraSuccessor => {
                fact = "has a successor that it should not".into();
                let extra =
                    self.draw_own("extra", node, |twin| times(&successors.possible, twin) == 0);
                [extra, self.draw_missing(successors)].concat()
            }
            GraphFault::UnsafeMove => self.draw_own("kept", node, |twin| !self.is_safe(twin)),
            GraphFault::RepeatedSuccessor => {
                self.draw_own("twice", node, |twin| times(&successors.has, twin) > 1)
            }
            GraphFault::PastEnd | GraphFault::EarlyEnd => Vec::new(),
            _ => self.draw_missing(successors),
        };
        NodeFault {
            fault,
            fact,
            others,
        }
    }

    /// The node's successors for whose twins `is_wrong` holds.
    fn draw_own(&self, label: &str, node: usize, is_wrong: impl Fn(usize) -> bool) -> Vec<Figure> {
        self.graph
            .successors(node)
            .filter(|&next| is_wrong(self.twins[next]))
            .take(MAX_DRAWN)
            .map(|next| self.case.figure(label, self.graph, next))
            .collect()
    }

    fn draw_missing(&self, successors: &Successors) -> Vec<Figure> {
        let wanted = successors.wanted.iter().copied();
        wanted
            .filter(|&next| times(&successors.has, next) == 0)
            .take(MAX_DRAWN)
            .map(|next| self.case.figure("missing", self.reference, next))
            .collect()
    }
}

fn tally(Successors { has, wanted, .. }: &Successors) -> String {
    let should_have = match wanted.len() {
        0 => "none".into(),
        number => number.to_string(),
    };
    format!(
        "has {}; it should have {should_have}",
        count(has.len(), "successor")
    )
}

fn sorted(nodes: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut nodes: Vec<usize> = nodes.collect();
    nodes.sort_unstable();
    nodes
}

/// How often a node stands in a sorted list.
fn times(sorted: &[usize], node: usize) -> usize {
    sorted.partition_point(|&other| other <= node) - sorted.partition_point(|&other| other < node)
}

//! Holds a graph to a check's rules. The first wrong node is the one nearest the start, and its
//! path explains it.

use super::case::{Graph, Miscount};
use super::showing::NodeFault;
use super::successors::Matching;
use crate::check::run::Dump;
use crate::results::{GraphFault, Judged, Verdict};
use crate::support::text::count;
use std::collections::HashMap;

impl Graph {
    pub fn inspect(&self, graph: &Dump, reference: Option<&Dump>) -> Judged<()> {
        let matching = reference.map(|reference| Matching::new(self, graph, reference));
        if let Some(matching) = &matching {
            self.inspect_start(graph, matching)?;
        }

        let mut seen = SeenValues::new(matching.as_ref());
        for node in 0..graph.len() {
            if self.unique
                && let Some(first) = seen.earlier_with_value_of(graph, node)
            {
                return self.duplicate(graph, first, node).fail();
            }
            self.inspect_links(graph, node)?;
            if let Some(matching) = &matching
                && let Some(found) = matching.fault_in_successors(node)
            {
                return self.verdict_at(graph, node, found).fail();
            }
        }
        self.inspect_whole(graph)
    }

    fn inspect_start(&self, graph: &Dump, matching: &Matching) -> Judged<()> {
        // Where the start itself is not safe, there is no strategy, and so no graph.
        let reference = matching.reference;
        let has_start = graph.len() > 0;
        let needs_start = reference.len() > 0 && matching.is_safe(0);
        let fault = match (has_start, needs_start) {
            (false, false) => return Ok(()),
            (false, true) => GraphFault::Empty,
            (true, false) => GraphFault::NotEmpty,
            (true, true) if graph.labels[0] == reference.labels[0] => return Ok(()),
            (true, true) => GraphFault::WrongStart,
        };

        let mut figures = Vec::new();
        if has_start {
            figures.push(self.figure("got", graph, 0));
        }
        if needs_start {
            figures.push(self.figure("expected", reference, 0));
        }
        self.verdict(fault).figures(figures).fail()
    }

    fn duplicate(&self, graph: &Dump, first: usize, second: usize) -> Verdict {
        self.verdict(GraphFault::Duplicate)
            .text(format!("one is {}", self.place(graph, first)))
            .text(format!("the other is {}", self.place(graph, second)))
            .figures(vec![self.figure("both", graph, second)])
    }

    /// Each successor must be a node of the dump.
    fn inspect_links(&self, graph: &Dump, node: usize) -> Judged<()> {
        if graph.successors(node).any(|next| next == Dump::NULL) {
            let found = NodeFault {
                fault: GraphFault::NullSuccessor,
                fact: "has a null successor".into(),
                others: Vec::new(),
            };
            return self.verdict_at(graph, node, found).fail();
        }
        if graph.successors(node).any(|next| next >= graph.len()) {
            let stopped = format!("The walk was stopped after {}.", count(graph.len(), "node"));
            return self.verdict(GraphFault::TooLarge).text(stopped).fail();
        }
        Ok(())
    }

    fn inspect_whole(&self, graph: &Dump) -> Judged<()> {
        if self.acyclic
            && let Err(cycle) = graph.ends_first()
        {
            let found = NodeFault {
                fault: GraphFault::Cycle,
                fact: "leads back to one on the way to it".into(),
                others: vec![self.figure("back to", graph, cycle.back_to)],
            };
            return self.verdict_at(graph, cycle.from, found).fail();
        }
        if let Some(Miscount { what, got, wanted }) = self.first_miscount(graph) {
            return self.verdict(GraphFault::Count { what, got, wanted }).fail();
        }
        Ok(())
    }
}

/// The first node with each value. A value that the reference has is known by its twin there, which
/// is much quicker than hashing it.
struct SeenValues<'a> {
    twins: &'a [usize],
    by_twin: Vec<usize>,
    by_label: HashMap<&'a [u8], usize>,
}

impl<'a> SeenValues<'a> {
    fn new(matching: Option<&'a Matching>) -> SeenValues<'a> {
        SeenValues {
            twins: matching.map_or(&[], |matching| &matching.twins),
            by_twin: vec![usize::MAX; matching.map_or(0, |matching| matching.reference.len())],
            by_label: HashMap::new(),
        }
    }

    /// Each node must be passed once, in order.
    fn earlier_with_value_of(&mut self, graph: &Dump<'a>, node: usize) -> Option<usize> {
        let twin = self.twins.get(node).copied().unwrap_or(Dump::NO_TWIN);
        let first = match self.by_twin.get_mut(twin) {
            Some(first) => first,
            None => self.by_label.entry(graph.labels[node]).or_insert(node),
        };
        *first = node.min(*first);
        (*first != node).then_some(*first)
    }
}

//! Shows a student where a node is in their graph.

use super::case::Graph;
use crate::check::run::Dump;
use crate::results::{Figure, GraphFault, Verdict};
use crate::spec::draw;
use crate::support::text::{self, count};

/// The most steps of a path that are shown.
const MAX_STEPS: usize = 20;

impl Graph {
    pub(super) fn figure(&self, label: &str, dump: &Dump, node: usize) -> Figure {
        draw(self.grid.as_ref(), label, &dump.value(node))
    }

    /// "at the start", or "after" and the steps that lead to the node.
    pub(super) fn place(&self, dump: &Dump, node: usize) -> String {
        let path = dump.path_to(node);
        let skipped = (path.len() - 1).saturating_sub(MAX_STEPS);
        let steps: Vec<String> = path[skipped..]
            .windows(2)
            .map(|pair| self.step(&dump.value(pair[0]), &dump.value(pair[1])))
            .collect();

        if steps.is_empty() {
            "at the start".into()
        } else if skipped == 0 {
            format!("after {}", steps.join(" "))
        } else {
            format!("after ⟦{} cut⟧ {}", count(skipped, "step"), steps.join(" "))
        }
    }

    fn step(&self, from: &str, to: &str) -> String {
        let as_a_move = self.grid.as_ref().and_then(|grid| grid.step(from, to));
        as_a_move.unwrap_or_else(|| format!("→ {}", text::clip(to, 40)))
    }

    /// The verdict for a fault at one node, with the way to it and a drawing of it.
    pub(super) fn verdict_at(&self, dump: &Dump, node: usize, found: NodeFault) -> Verdict {
        let mut figures = vec![self.figure("this node", dump, node)];
        figures.extend(found.others);
        self.verdict(found.fault)
            .text(format!(
                "{}, this node {}",
                self.place(dump, node),
                found.fact
            ))
            .figures(figures)
    }
}

/// What is wrong at one node.
pub struct NodeFault {
    pub fault: GraphFault,
    /// What follows "this node".
    pub fact: String,
    /// What is drawn beside the node.
    pub others: Vec<Figure>,
}

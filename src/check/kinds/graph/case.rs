//! A case of a `graph` check.

use super::pruning::Pruning;
use crate::check::run::{Bounds, Dump};
use crate::results::{Counted, GraphFault, Mistake, Verdict};
use crate::spec::{Grid, Wording};
use crate::store::Blob;
use crate::support::text::on_one_line;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Graph {
    /// The last of them dumps the graph.
    pub(super) steps: Vec<String>,
    pub(super) then: Vec<String>,
    /// In the order of [`Counted::ALL`].
    pub(super) counts: [Option<usize>; 3],
    pub(super) unique: bool,
    pub(super) acyclic: bool,
    /// The reference's dump: of this graph, or with `pruned` of the whole game.
    pub(super) reference: Option<Blob>,
    pub(super) pruned: Option<Pruning>,
    pub(super) counters: Bounds,
    pub(super) grid: Option<Grid>,
    pub(super) wording: Wording,
}

/// A count that is not what the check says.
pub struct Miscount {
    pub what: Counted,
    pub got: usize,
    pub wanted: usize,
}

impl Graph {
    pub(super) fn first_miscount(&self, dump: &Dump) -> Option<Miscount> {
        for (what, wanted) in Counted::ALL.into_iter().zip(self.counts) {
            let Some(wanted) = wanted else {
                continue;
            };
            let got = dump.count(what);
            if got != wanted {
                return Some(Miscount { what, got, wanted });
            }
        }
        None
    }

    /// The verdict for a fault, in the assignment's own words if it has any.
    pub(super) fn verdict(&self, fault: GraphFault) -> Verdict {
        let wording = &self.wording;
        let own_words = match fault {
            GraphFault::PastEnd => &wording.past_end,
            GraphFault::EarlyEnd => &wording.early_end,
            GraphFault::MissingSuccessor => &wording.missing,
            GraphFault::ExtraSuccessor => &wording.extra,
            GraphFault::Duplicate => &wording.duplicate,
            GraphFault::MissingOpponentMove => &wording.opponent_move,
            GraphFault::UnsafeMove => &wording.unsafe_move,
            GraphFault::MissingSafeMove => &wording.safe_move,
            _ => &None,
        };
        let own_words = own_words.as_deref().map(on_one_line);
        Verdict::of(Mistake::Graph { fault, own_words })
    }

    /// A plain case and a pruned one, with every rule on.
    #[cfg(any(test, fuzzing))]
    pub fn for_fuzzing() -> [Graph; 2] {
        let plain = Graph {
            counts: [Some(3); 3],
            unique: true,
            acyclic: true,
            grid: serde_json::from_str(r#"{"rows": "/", "caption": "c"}"#).ok(),
            ..Graph::default()
        };
        let pruning = Pruning {
            of: String::new(),
            forbidden: "f".into(),
            opponent: "t".into(),
            keep_safe: true,
        };
        let pruned = Graph {
            pruned: Some(pruning),
            unique: false,
            ..plain.clone()
        };
        [plain, pruned]
    }
}

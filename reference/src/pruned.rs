//! The pruned graph: the part of the complete graph in which X cannot win.

use crate::board::BoardState;
use crate::complete::CompleteStateGraph;
use crate::course::{NodeId, Player, StateGraph};

/// All that can be reached from the empty board through safe states: X keeps every move, O every safe reply.
#[derive(Clone)]
pub struct PrunedStateGraph(CompleteStateGraph);

impl PrunedStateGraph {
    /// Builds the graph, or says why this size has none.
    pub fn try_new(size: usize) -> Result<Self, String> {
        let complete = CompleteStateGraph::try_new(size)?;
        let safe = safe_states(&complete);
        let mut keep = vec![false; complete.node_count()];
        keep[0] = safe[0];
        // Edges lead to higher ids, so a node's turn comes after that of all its parents.
        for node in 0..complete.node_count() {
            if keep[node] {
                complete
                    .moves(node)
                    .for_each(|next| keep[next] = safe[next]);
            }
        }
        Ok(PrunedStateGraph(complete.subgraph(&keep)))
    }

    /// The number of nodes. Their ids are `0..node_count()`.
    pub fn node_count(&self) -> usize {
        self.0.node_count()
    }
}

/// For each node, whether O can keep X from winning. It works back from the ends of the games.
fn safe_states(graph: &CompleteStateGraph) -> Vec<bool> {
    let mut safe = vec![false; graph.node_count()];
    for node in (0..graph.node_count()).rev() {
        let board = graph.board(node);
        let mut moves = graph.moves(node);
        safe[node] = match board.whose_turn() {
            _ if moves.len() == 0 => !board.has_won(Player::X),
            Player::X => moves.all(|next| safe[next]),
            Player::O => moves.any(|next| safe[next]),
        };
    }
    safe
}

impl StateGraph for PrunedStateGraph {
    /// Panics where [`PrunedStateGraph::try_new`] refuses.
    fn new(size: usize) -> Self {
        Self::try_new(size).unwrap_or_else(|reason| panic!("{reason}"))
    }

    fn start(&self) -> Option<NodeId> {
        self.0.start()
    }

    fn board(&self, node: NodeId) -> BoardState {
        self.0.board(node)
    }

    fn successors(&self, node: NodeId) -> Vec<NodeId> {
        self.0.successors(node)
    }
}

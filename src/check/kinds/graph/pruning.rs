//! A two-player game's graph, pruned so that the opponent can never reach a forbidden state.

use super::Dump;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pruning {
    /// The reference's program that gives the whole game for the same steps. The graph must be a part of that.
    pub of: String,
    /// The tag of the states that must never be reached.
    pub forbidden: String,
    /// The tag of the states in which the opponent moves. There, every move must be kept.
    pub opponent: String,
    /// Every safe move of the other side must be kept too. Otherwise one is enough.
    #[serde(default)]
    pub keep_safe: bool,
}

impl Pruning {
    pub fn problem_with(&self, game: &Dump) -> Option<String> {
        let unused = [&self.forbidden, &self.opponent]
            .into_iter()
            .find(|tag| !(0..game.len()).any(|node| game.has_tag(node, tag)));
        unused
            .map(|tag| format!("has no node with the tag `{tag}`"))
            .or(game.ends_first().err().map(|_| "has a cycle".into()))
    }

    /// For each state, whether the opponent can be kept from every forbidden one.
    pub fn safe_states(&self, game: &Dump) -> Vec<bool> {
        let mut safe = vec![false; game.len()];
        for node in game.ends_first().unwrap_or_default() {
            let mut moves = game.successors(node);
            let needs_all = moves.len() == 0 || game.has_tag(node, &self.opponent);
            let holds = if needs_all {
                moves.all(|next| safe[next])
            } else {
                moves.any(|next| safe[next])
            };
            safe[node] = holds && !game.has_tag(node, &self.forbidden);
        }
        safe
    }
}

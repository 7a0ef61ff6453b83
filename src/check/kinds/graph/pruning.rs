//! A two-player game's graph, pruned so that the opponent can never reach a forbidden state.

use crate::check::run::Dump;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pruning {
    /// The reference's program that gives the whole game for the same steps. The graph must be a
    /// part of that.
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
    /// What keeps the reference's graph from being such a game.
    pub fn problem_with(&self, game: &Dump) -> Option<String> {
        for tag in [&self.forbidden, &self.opponent] {
            if !(0..game.len()).any(|node| game.has_tag(node, tag)) {
                return Some(format!("has no node with the tag `{tag}`"));
            }
        }
        game.ends_first().is_err().then(|| "has a cycle".into())
    }

    /// For each state, whether the opponent can be kept from every forbidden one.
    pub fn safe_states(&self, game: &Dump) -> Vec<bool> {
        let mut safe = vec![false; game.len()];
        for node in game.ends_first().unwrap_or_default() {
            let mut moves = game.successors(node);
            let needs_all = game.is_end(node) || game.has_tag(node, &self.opponent);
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

//! What the two drivers share. Provided by the course.

use crate::board::BoardState;
use crate::course::{NodeId, Player};
use std::hash::{BuildHasher, RandomState};

pub fn draw(board: &BoardState) {
    for row in 0..board.size() {
        let cell = |col| {
            board
                .get(row, col)
                .map_or("-".to_string(), |player| format!("{player:?}"))
        };
        println!(
            "{}",
            (0..board.size()).map(cell).collect::<Vec<_>>().join(" ")
        );
    }
    println!();
}

pub fn outcome(board: &BoardState) -> &'static str {
    match (
        board.has_won(Player::X),
        board.has_won(Player::O),
        board.is_full(),
    ) {
        (true, _, _) => "X wins.",
        (_, true, _) => "O wins.",
        (_, _, true) => "A draw.",
        _ => "The game is not over, but the graph has no move from here.",
    }
}

/// One of `nodes` at random, unless there are none.
pub fn pick(nodes: &[NodeId]) -> Option<NodeId> {
    let random = RandomState::new().hash_one(0) as usize;
    nodes.get(random.checked_rem(nodes.len())?).copied()
}

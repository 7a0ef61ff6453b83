//! A board as one word of rows and a letter for the turn: "X-/-- o" has one X, and O is to move.

use crate::board::BoardState;
use crate::course::Player;

pub fn mark(player: Option<Player>) -> char {
    match player {
        Some(Player::X) => 'X',
        Some(Player::O) => 'O',
        None => '-',
    }
}

pub fn text(board: &BoardState) -> String {
    let size = board.size().min(64);
    let rows: Vec<String> = (0..size)
        .map(|row| (0..size).map(|col| mark(board.get(row, col))).collect())
        .collect();
    format!(
        "{} {}",
        rows.join("/"),
        mark(Some(board.whose_turn())).to_ascii_lowercase()
    )
}

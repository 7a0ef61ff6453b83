//! A tic-tac-toe board of any size, with the player to move.

use crate::course::Player;

/// The cells and the turn. It need not be a position that a game can reach.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoardState {
    size: usize,
    /// Row by row.
    cells: Vec<Option<Player>>,
    turn: Player,
}

impl BoardState {
    /// An empty board of `size` by `size` cells, with X to move.
    pub fn new(size: usize) -> Self {
        BoardState {
            size,
            cells: vec![None; size * size],
            turn: Player::X,
        }
    }

    /// The number of rows, which is also the number of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The mark in a cell, if it has one.
    pub fn get(&self, row: usize, col: usize) -> Option<Player> {
        self.cells[self.index(row, col)]
    }

    /// Marks a cell, and leaves the turn alone.
    pub fn set(&mut self, row: usize, col: usize, player: Player) {
        let index = self.index(row, col);
        self.cells[index] = Some(player);
    }

    /// The player to move.
    pub fn whose_turn(&self) -> Player {
        self.turn
    }

    /// Passes the turn to the other player.
    pub fn toggle_turn(&mut self) {
        self.turn = self.turn.other();
    }

    /// Whether every cell has a mark.
    pub fn is_full(&self) -> bool {
        self.cells.iter().all(Option::is_some)
    }

    /// Whether `player` holds a whole row, a whole column or one of the two long diagonals.
    pub fn has_won(&self, player: Player) -> bool {
        let span = || 0..self.size;
        let holds = |row, col| self.get(row, col) == Some(player);
        span().any(|row| span().all(|col| holds(row, col)))
            || span().any(|col| span().all(|row| holds(row, col)))
            || span().all(|i| holds(i, i))
            || span().all(|i| holds(i, self.size - 1 - i))
    }

    fn index(&self, row: usize, col: usize) -> usize {
        assert!(
            row.max(col) < self.size,
            "cell ({row}, {col}) is off the board"
        );
        row * self.size + col
    }
}

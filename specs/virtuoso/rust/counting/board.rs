//! The course's board for counting work. It is no model solution: it holds at most 5 by 5 cells.

use crate::course::Player;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoardState {
    /// Two bits a cell, row by row, which keeps a slow search for duplicates affordable.
    cells: u64,
    size: usize,
    turn: Player,
}

impl BoardState {
    pub fn new(size: usize) -> Self {
        BoardState {
            cells: 0,
            size,
            turn: Player::X,
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn get(&self, row: usize, col: usize) -> Option<Player> {
        [None, Some(Player::X), Some(Player::O)]
            [(self.cells >> (2 * (row * self.size + col)) & 3) as usize]
    }

    pub fn set(&mut self, row: usize, col: usize, player: Player) {
        fairmark::count("set", 1);
        let shift = 2 * (row * self.size + col);
        self.cells = self.cells & !(3 << shift) | (player as u64 + 1) << shift;
    }

    pub fn whose_turn(&self) -> Player {
        self.turn
    }

    pub fn toggle_turn(&mut self) {
        self.turn = self.turn.other();
    }

    pub fn is_full(&self) -> bool {
        self.cells.count_ones() as usize == self.size * self.size
    }

    pub fn has_won(&self, player: Player) -> bool {
        let n = self.size;
        let line = |first: usize, step: usize| {
            (0..n).all(|i| self.cells >> (2 * (first + i * step)) & 3 == player as u64 + 1)
        };
        (0..n).any(|i| line(i * n, 1) || line(i, n)) || line(0, n + 1) || line(n - 1, n - 1)
    }
}

//! The game-tree assignment's board: cells row by row, 1 for X, -1 for O and 0 for empty.

use std::fmt::{self, Display};

/// A square board. The turn follows from the cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TttBoard {
    side: usize,
    cells: Vec<i32>,
}

impl TttBoard {
    /// The board of this side with these cells.
    pub fn new(side: usize, cells: Vec<i32>) -> Self {
        TttBoard { side, cells }
    }

    /// 1 if X is to move, and -1 if O is. X starts.
    pub fn turn(&self) -> i32 {
        if self.cells.iter().sum::<i32>() == 0 {
            1
        } else {
            -1
        }
    }

    /// The boards that follow when `turn` moves, won or not. The i-th fills the i-th empty cell.
    pub fn possible_next_boards(&self, turn: i32) -> Vec<TttBoard> {
        let empty = (0..self.cells.len()).filter(|&cell| self.cells[cell] == 0);
        empty.map(|cell| self.with(cell, turn)).collect()
    }

    /// This board with one cell changed.
    pub fn with(&self, cell: usize, mark: i32) -> TttBoard {
        let mut board = self.clone();
        board.cells[cell] = mark;
        board
    }

    /// Whether `player` holds a whole row, column or long diagonal.
    pub fn has_won(&self, player: i32) -> bool {
        let n = self.side;
        let holds =
            |first: usize, step: usize| (0..n).all(|i| self.cells[first + i * step] == player);
        (0..n).any(|i| holds(i * n, 1) || holds(i, n)) || holds(0, n + 1) || holds(n - 1, n - 1)
    }
}

/// As `{0,0,1,-1}`.
impl Display for TttBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut before = "{";
        for cell in &self.cells {
            f.write_str(before)?;
            cell.fmt(f)?;
            before = ",";
        }
        f.write_str("}")
    }
}

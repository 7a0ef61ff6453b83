//! Searches that prune by alpha and beta, and the slips that go with that.
//!
//! What such a search gets wrong depends on the order in which it meets boards, so each slip is
//! tried in every common way of writing the search.

use crate::position::{Board, Cells, LINES, Position, each_cell, sort_from_the_centre};
use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    /// Every value is remembered as exact, though one from outside the window is only a bound.
    RemembersBounds,
    /// A value is not remembered after a cut-off, but is when no move reached alpha.
    RemembersUpperBounds,
    /// The next board is searched with `(-alpha, -beta)`.
    WindowNotExchanged,
    /// The next board is searched with `(alpha, beta)`.
    WindowUnchanged,
}

pub const SLIPS: [Slip; 4] = [
    Slip::RemembersBounds,
    Slip::RemembersUpperBounds,
    Slip::WindowNotExchanged,
    Slip::WindowUnchanged,
];

#[derive(Clone, Copy, Debug)]
enum Order {
    Rising,
    Falling,
    CentreThenCorners,
}

#[derive(Clone, Copy, Debug)]
enum Scores {
    /// A win is 1, and the first window is from -1 to 1.
    FillTheWindow,
    /// A win is 1, and the first window is wider than any score.
    WithinTheWindow,
    /// A win scores more the sooner it comes.
    PreferQuickWins,
}

#[derive(Clone, Copy, Debug)]
pub struct Pruning {
    slip: Option<Slip>,
    order: Order,
    scores: Scores,
    /// It returns alpha, and not the best value that it saw.
    returns_alpha: bool,
    /// Each move from the board that was asked about is searched with the whole window.
    restarts_at_the_root: bool,
}

impl Pruning {
    pub fn every_way(slip: Option<Slip>) -> Vec<Pruning> {
        let mut ways = Vec::new();
        for order in [Order::Rising, Order::Falling, Order::CentreThenCorners] {
            for scores in [
                Scores::FillTheWindow,
                Scores::WithinTheWindow,
                Scores::PreferQuickWins,
            ] {
                for returns_alpha in [false, true] {
                    ways.extend([false, true].map(|restarts_at_the_root| Pruning {
                        slip,
                        order,
                        scores,
                        returns_alpha,
                        restarts_at_the_root,
                    }));
                }
            }
        }
        ways
    }

    pub fn is_wrong_on(self, position: &Position) -> bool {
        let widest = match self.scores {
            Scores::FillTheWindow => 1,
            Scores::WithinTheWindow | Scores::PreferQuickWins => 100,
        };
        let mut known = HashMap::new();
        let mut search = |board| self.value(board, -widest, widest, &mut known);

        let value = if self.restarts_at_the_root {
            let next_boards = self.next_boards(position.board).into_iter();
            next_boards.map(|next| -search(next)).max().unwrap()
        } else {
            search(position.board)
        };
        value.signum() != position.outcome
    }

    /// The value of `board` for the player to move.
    fn value(self, board: Board, mut alpha: i8, beta: i8, known: &mut HashMap<Board, i8>) -> i8 {
        if board.has_any(&LINES, -board.turn()) {
            return match self.scores {
                Scores::PreferQuickWins => -1 - board.empty().count_ones() as i8,
                Scores::FillTheWindow | Scores::WithinTheWindow => -1,
            };
        }
        if board.empty() == 0 {
            return 0;
        }
        if let Some(&value) = known.get(&board) {
            return value;
        }

        let mut best = i8::MIN;
        for next in self.next_boards(board) {
            let (next_alpha, next_beta) = match self.slip {
                Some(Slip::WindowNotExchanged) => (-alpha, -beta),
                Some(Slip::WindowUnchanged) => (alpha, beta),
                _ => (-beta, -alpha),
            };
            best = best.max(-self.value(next, next_alpha, next_beta, known));
            alpha = alpha.max(best);
            if alpha >= beta {
                break;
            }
        }

        let value = if self.returns_alpha { alpha } else { best };
        let remembers = match self.slip {
            Some(Slip::RemembersBounds) => true,
            Some(Slip::RemembersUpperBounds) => alpha < beta,
            _ => false,
        };
        if remembers {
            known.insert(board, value);
        }
        value
    }

    fn next_boards(self, board: Board) -> Vec<Board> {
        let mut cells: Vec<Cells> = each_cell(board.empty());
        match self.order {
            Order::Rising => {}
            Order::Falling => cells.reverse(),
            Order::CentreThenCorners => sort_from_the_centre(&mut cells),
        }
        let cells = cells.into_iter();
        cells.map(|cell| board.with(cell, board.turn())).collect()
    }
}
